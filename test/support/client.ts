import path from 'node:path';
import type { Files } from './folder.js';

const CLIENT_FILE = 'supplied-client.js';

const CLIENT = `import { Cluster } from 'ioredis';
export const redis = new Cluster([{ host: 'localhost', port: 7000 }], {
  slotsRefreshInterval: 5000,
  redisOptions: { commandTimeout: 1000 },
});
`;

const USES_CLIENT = /(?<![\w$./'"-])redis\s*[.,)[]/;
const DECLARES_CLIENT = /\b(?:const|let|var|import)\s+(?:redis\b|\{[^}]*\bredis\b[^}]*\})/;

/** The import that a file lacks, if it uses `redis` without declaring it. It goes last, so no position moves. */
export function clientImport(name: string, code: string): string {
  if (!/\.[cm]?[jt]sx?$/.test(name) || !USES_CLIENT.test(code) || DECLARES_CLIENT.test(code)) return '';
  return `\nimport { redis } from './${path.posix.relative(path.posix.dirname(name), CLIENT_FILE)}';\n`;
}

/** Supplies `redis`, an ioredis Cluster, to the files that use it without declaring it. */
export function withClient(files: Files): Files {
  const result = { ...files };
  for (const [name, content] of Object.entries(files)) {
    if (typeof content !== 'string' || !clientImport(name, content)) continue;
    result[name] = content + clientImport(name, content);
    result[CLIENT_FILE] = CLIENT;
  }
  return result;
}
