import { noKeyPrefixMismatch as rule } from '../../rules/no-key-prefix-mismatch.js';
import { testFaults, testQuiet, using } from '../support/one-node.js';

const WRITER = 'export const put = (id) => redis.set(keyOf(id), 1);';
const FROM_ENV = `const prefix = process.env.PREFIX; const redis = new Redis({ keyPrefix: prefix }); ${WRITER}`;
const CLUSTER = `const redis = new Redis.Cluster([], { keyPrefix: 'app:' }); ${WRITER}`;
const QUEUES = "import { Queue, Worker } from 'bullmq'; import Bull from 'bull';";
const STORE = `export class Store {
  constructor(options) { this.redis = new Redis(options); }
  async clear() { await «this.redis.del(await this.redis.keys('note:*'))»; }
}`;

testFaults(rule, 'pattern', [
  ...["'redis://cache:6379/0?keyPrefix=app%3A'", '`${process.env.REDIS_URL}?family=6&keyPrefix=app:`'].map(
    (url): ['none', string] => [
      'none',
      using("return «redis.keys('note:*')»;", `const redis = new Redis(${url}); ${WRITER}`),
    ],
  ),
  ['prefixed', using("return «redis.keys('note:*')»;")],
  ['prefixed', using("return «redis.scan(0, 'MATCH', `${key}:*`)»;")],
  ['prefixed', using("return «redis.scanStream({ match: 'note:*' })»;")],
  [
    'prefixed',
    using(
      "return find(redis, 'note:*');",
      'const find = (client: Redis, pattern) => «client.keys(pattern)»;',
    ),
  ],
  ['prefixed', using(`return «redis.eval("return redis.call('keys', ARGV[1])", 0, 'note:*')»;`)],
  [
    'prefixed',
    "class Notes { constructor(private client: Redis) {} all() { return «this.client.keys('note:*')»; } } new Notes(redis);",
  ],
  ['none', using("return «redis.keys('note:*')»;", FROM_ENV)],
  ['none', using("return redis.nodes('master').map((node) => «node.keys('note:*')»);", CLUSTER)],
]);

testFaults(rule, 'twice', [
  ['prefixed', using("await «redis.del(await redis.keys('app:note:*'))»;")],
  ['prefixed', using("for (const found of await redis.keys('*')) await «redis.get(found)»;")],
  ['prefixed', using("redis.scanStream({ match: 'app:*' }).on('data', (keys) => «redis.unlink(...keys)»);")],
  [
    'prefixed',
    using("await «drop(await redis.keys('app:*'))»;", 'const drop = (keys) => redis.del(...keys);'),
  ],
  [
    'prefixed',
    using(`redis.scanStream({ match: 'app:*' }).on('data', (keys) => {
      const batch = redis.pipeline(); keys.forEach((found) => «batch.del(found)»); batch.exec(); });`),
  ],
  ['none', using('await «redis.del(await redis.keys(`${prefix}note:*`))»;', FROM_ENV)],
]);

testFaults(rule, 'queue', [
  ['prefixed', `${QUEUES} export const mail = «new Queue('{mail}', { connection: redis })»;`],
  [
    'none',
    `${QUEUES} export const mail = «new Worker('{mail}', () => {}, { connection: { keyPrefix: 'a:' } })»;`,
  ],
  ['prefixed', `${QUEUES} export const mail = «new Bull('{mail}', { createClient: () => redis })»;`],
]);

testFaults(rule, 'open', [['none', STORE]], { outsideOptions: true });
testQuiet(
  rule,
  [
    [
      'none',
      `${QUEUES} import { options } from 'settings'; export const mail = new Queue('{mail}', { connection: new Redis(options) });`,
    ],
    [
      'none',
      `import { load } from 'settings'; ${STORE.replace(/[«»]/g, '').replace('Redis(options)', 'Redis(load().redis)')}`,
    ],
  ],
  { outsideOptions: true },
);

testQuiet(rule, [
  using("await redis.del(await redis.keys('note:*'));"),
  ['none', STORE.replace(/[«»]/g, '')],
  [
    'prefixed',
    using("await redis.del((await redis.keys('*:note:*')).map((one) => one.replace('app:', '')));"),
  ],
  ['prefixed', using(`return redis.eval("return redis.call('keys', KEYS[1])", 1, 'note:*');`)],
  ['prefixed', using("return [redis.keys('app:note:*'), redis.keys('*note:*'), redis.keys(value)];")],
  ['prefixed', using('return redis.keys(`${redis.options.keyPrefix}note:*`);')],
  ['prefixed', using("for (const found of await redis.keys('app:*')) await redis.del(found.slice(4));")],
  ['prefixed', using("await redis.del((await redis.keys('*')).map((found) => found.replace('app:', '')));")],
  [
    'prefixed',
    using(
      "for (const found of await redis.keys('*')) redis.del(found.startsWith('app:') ? found.slice(4) : found);",
    ),
  ],
  ['prefixed', using("await new Redis().del(await redis.keys('app:*'));")],
  ['prefixed', using("for (const old of await new Redis(6380).keys('note:*')) await redis.set(old, 1);")],
  ['prefixed', using("await new Redis().set(key, 1); return redis.keys('note:*');")],
  ['none', using("return redis.keys(`${prefix ?? ''}note:*`);", FROM_ENV)],
  [
    'prefixed',
    `${QUEUES} export const mail = new Queue('{mail}', { connection: redis.duplicate({ keyPrefix: '' }) });`,
  ],
  ['none', `${QUEUES} export const mail = new Bull('mail', { redis: { keyPrefix: '{a}' } });`],
]);

testQuiet(
  rule,
  [
    using("await redis.del(await redis.keys('note:*'));"),
    ['none', using("const redis = new Redis(process.env.URL); await redis.del(await redis.keys('note:*'));")],
  ],
  { outsideOptions: true },
);
