import { requireClusterClient as rule } from '../../rules/require-cluster-client.js';
import { faults } from '../support/faults.js';
import { testRule } from '../support/rule-tester.js';

const io = (code: string) => `import Redis, { Cluster } from 'ioredis'; ${code}`;
const PLAIN = io('export const client = new Redis(process.env.REDIS_URL);');

testRule(rule, {
  valid: [
    io("export const client = process.env.NODE_ENV === 'production' ? new Cluster(nodes) : new Redis(url);"),
    io(
      'export function connect(hosts) { if (hosts.length > 1) { return new Cluster(hosts); } return new Redis(hosts[0]); }',
    ),
    io(`export class Presence { constructor(options) {
      if (options instanceof Redis || options instanceof Cluster) this.client = options;
      else if (Array.isArray(options)) this.client = new Cluster(options);
      else this.client = new Redis(options); } }
      export const presence = new Presence(6379);`),
    io('export const client = new Cluster(nodes);'),
    io('export const client = new Redis.Cluster(nodes);'),
    io("export const client = process.env.REDIS_CLUSTER === 'true' ? new Cluster(nodes) : new Redis(url);"),
    io(
      'export function connect(options) { if (options.cluster) return new Cluster(options.nodes); return new Redis(options); }',
    ),
    io(`const single = () => new Redis(url);
      export function connect() { if (config.redis.clusterEnabled) return new Cluster(nodes); return single(); }`),
    io('export const perNode = (nodes) => nodes.map(({ host, port }) => new Redis(port, host));'),
    io("export const client = new Redis({ sentinels: [{ host, port }], name: 'main' });"),
    io("const events = new Redis(url); events.subscribe('news'); events.on('message', show);"),
    io('const pubClient = new Redis(url); server.adapter(createAdapter(pubClient, pubClient.duplicate()));'),
    "import { createCluster } from 'redis'; export const client = createCluster({ rootNodes });",
    "import { createClient } from '@supabase/supabase-js'; export const client = createClient(url);",
    "import { Redis } from '@upstash/redis'; export const client = new Redis({ url });",
    "import Redis from 'ioredis-mock'; export const client = new Redis();",
    { code: PLAIN, config: { topology: 'single-endpoint' } },
    { code: PLAIN, config: { standaloneClients: 'skip' } },
    `import { RedisContainer } from '@testcontainers/redis'; ${PLAIN}`,
    { code: PLAIN, filename: 'cache.test.ts' },
    { code: PLAIN, filename: 'e2e/helpers/keys.ts', files: { 'e2e/package.json': { private: true } } },
    { code: PLAIN, filename: 'examples/basic/index.ts' },
    io(`export class Bus { private out = new Redis(url);
      send(text) { this.out.publish('news', text); } close() { this.out.removeAllListeners(); this.out.quit(); } }`),
    io(
      'export async function connect() { try { return await ready(new Cluster(nodes)); } catch { return new Redis(url); } }',
    ),
    io('export const openSingle = () => new Redis(url), openSharded = () => new Cluster(nodes);'),
    io('export const createClient = () => new Redis(url), createClusterClient = () => new Cluster(nodes);'),
    io('export const connectToNode = ({ host, port }) => new Redis(port, host);'),
  ],
  invalid: faults('standalone', [
    PLAIN,
    `// Not for 'vitest'.\n${PLAIN}`,
    // The sides are swapped.
    io('export const client = process.env.REDIS_CLUSTER ? new Redis(url) : new Cluster(nodes);'),
    io('export const openSingle = () => new Redis(url);'),
    io('export const openCache = () => new Redis(url), openMain = () => new Cluster(nodes);'),
    io("export const client = new Redis(url); client.publish('up', '1');"),
    "const IORedis = require('ioredis'); module.exports = new IORedis(6379, host);",
    "import Valkey from 'iovalkey'; export class Cache { client = new Valkey({ host }); }",
    "import { createClient } from 'redis'; export const client = await createClient({ url }).connect();",
    "import * as lib from 'redis'; export const connect = () => lib.createClient();",
    "import { GlideClient } from '@valkey/valkey-glide'; export const client = await GlideClient.createClient({ addresses });",
    io('if (isRedisCluster) { main = new Cluster(nodes); sessions = new Redis(url); }'),
    io(`const single = () => new Redis(url);
      export const main = isRedisCluster ? new Cluster(nodes) : single();
      export const sessions = single();`),
    io("const publisher = new Redis(url); export const post = (id) => publisher.set(`post:${id}`, '1');"),
  ]),
});
