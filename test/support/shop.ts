// A project in which one file builds the keys and another reads them with MGET.

export const RULE = 'redis-cluster/no-cross-slot-command';

export const SAFE_KEYS = `export const profileKey = (id: string) => \`user:{\${id}}:profile\`;
export const settingsKey = (id: string) => \`user:{\${id}}:settings\`;
`;

export const BROKEN_KEYS = SAFE_KEYS.replaceAll('{${id}}', '${id}');

export const CALLER = `import { redis } from './client.js';
import { profileKey, settingsKey } from './keys.js';

export function loadUser(userId: string) {
  return redis.mget(profileKey(userId), settingsKey(userId));
}
`;

export const shop = (keys: string) => ({
  'src/client.ts': "import { Cluster } from 'ioredis';\n\nexport const redis = new Cluster([]);\n",
  'src/keys.ts': keys,
  'src/user.ts': CALLER,
});
