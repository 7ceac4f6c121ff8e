// What docs/configuration.md says that each field does to the analysis.
import path from 'node:path';
import { withClient } from '../support/client.js';
import { command } from '../support/command.js';
import { eslintIn } from '../support/eslint.js';
import { writeProject, type Files } from '../support/folder.js';
import { analysisOf } from '../support/lint.js';
import { BROKEN_KEYS, CALLER, RULE, shop } from '../support/shop.js';

const verdicts = (files: Files | string, config: object = {}) =>
  analysisOf(files, config).sites.map(({ verdict }) => verdict.status);

const APART = '`a:${id}`, `b:${id}`';
const STANDALONE = "import Redis from 'ioredis'; const redis = new Redis();";
const inFunction = (body: string, before = '') =>
  `${before}\nexport async function f(id, ctx, config) { ${body} }`;

describe('topology: single-endpoint', () => {
  const config = { topology: 'single-endpoint' };

  test.each([
    `redis.pipeline().get(\`a:\${id}\`).get(\`b:\${id}\`).exec()`,
    "redis.keys('a:*')",
    "redis.scan(0, 'MATCH', 'a:*')",
  ])('frees %s', (call) => {
    expect(verdicts(inFunction(call, STANDALONE))).toEqual(['fails']);
    expect(verdicts(inFunction(call, STANDALONE), config).filter((status) => status !== 'proved')).toEqual(
      [],
    );
  });

  test.each([
    `redis.mget(${APART})`,
    'redis.multi().get(`a:${id}`).get(`b:${id}`).exec()',
    `redis.eval('return 1', 2, ${APART})`,
  ])('still refuses %s', (call) => {
    expect(verdicts(inFunction(call, STANDALONE), config)).toContain('fails');
  });

  test.each([
    'redis.isCluster',
    'redis instanceof Redis.Cluster',
    'process.env.REDIS_CLUSTER_ENABLED',
    'config.sharded',
  ])('takes the other branch of %s', (guard) => {
    const code = `import Redis from 'ioredis';
        export const f = (redis: Redis | Redis.Cluster, id, config) => ${guard} ? undefined : redis.mget(${APART});`;
    const flags = { clusterFlags: ['config.sharded'] };
    expect(verdicts(code, flags)).toEqual(['proved']);
    expect(verdicts(code, { ...flags, ...config })).toEqual(['fails']);
  });
});

describe('standaloneClients: skip', () => {
  const config = { standaloneClients: 'skip' };

  test.each([
    ['ioredis', STANDALONE, `redis.mget(${APART})`],
    [
      'node-redis',
      "import { createClient } from 'redis'; const redis = createClient();",
      `redis.mGet([${APART}])`,
    ],
    ['a database', "import Redis from 'ioredis';", 'new Redis({ db: 2 })'],
    ['a script', STANDALONE, "redis.eval(\"redis.call('get', 'x')\", 1, `a:${id}`)"],
    ['a queue', `import { Queue } from 'bullmq'; ${STANDALONE}`, "new Queue('mail', { connection: redis })"],
    ['a lock', `import Redlock from 'redlock'; ${STANDALONE}`, `new Redlock([redis]).acquire([${APART}], 1)`],
  ])('leaves out %s on a standalone client', (_, client, call) => {
    expect(verdicts(inFunction(call, client))).toContain('fails');
    expect(verdicts(inFunction(call, client), config).filter((status) => status !== 'proved')).toEqual([]);
  });

  test.each([
    'const redis = new Redis.Cluster([]);',
    'const redis = process.env.NODE_ENV === "production" ? new Redis.Cluster([]) : new Redis();',
    'declare const redis: Redis | Redis.Cluster;',
  ])('keeps %s', (client) => {
    expect(
      verdicts(inFunction(`redis.mget(${APART})`, `import Redis from 'ioredis'; ${client}`), config),
    ).toEqual(['fails']);
  });

  test('leaves out the keys of such a client too', () => {
    expect(analysisOf(inFunction('redis.get(`{global}:${id}`)', STANDALONE), config).commands).toEqual([]);
  });
});

describe('clients', () => {
  test.each([
    ['ctx.kv', '', 'ctx.kv'],
    ['ctx.kv', '', 'ctx?.kv!'],
    ['ctx.kv', 'const ctx2 = 1;', 'const { kv } = ctx; kv'],
    ['ctx.backend', '', 'const alias = ctx.backend; alias'],
    ['this.backend', '', 'this.backend'],
    ['backend', '', 'backend'],
    ['getBackend()', "import { getBackend } from '@acme/kv';", 'getBackend()'],
    ['getBackend()', "import { getBackend } from '@acme/kv';", '(await getBackend())'],
    ['@acme/kv', "import backend from '@acme/kv';", 'backend'],
    ['@acme/kv', "const backend = require('@acme/kv');", 'backend'],
    ['@acme/kv#client', "import { client } from '@acme/kv';", 'client'],
    ['@acme/kv#client', "import { client as backend } from '@acme/kv';", 'backend'],
    ['@acme/kv#client', "import * as acme from '@acme/kv';", 'acme.client'],
    ['@acme/kv#client', "const { client } = require('@acme/kv');", 'client'],
  ])('%s names the receiver in: %s %s', (name, before, receiver) => {
    const code = inFunction(`${receiver}.del(${APART})`, before);
    expect(verdicts(code)).not.toContain('fails');
    expect(verdicts(code, { clients: { [name]: 'ioredis' } })).toEqual(['fails']);
  });

  test('an export leaves the other exports alone', () => {
    const code = inFunction(`cache.del(${APART})`, "import { cache } from '@acme/kv';");
    expect(verdicts(code, { clients: { '@acme/kv#client': 'ioredis' } })).not.toContain('fails');
  });

  test.each([
    ['ioredis', 'fails'],
    ['iovalkey', 'fails'],
    ['node-redis', 'fails'],
    ['glide', 'proved'],
  ])('a receiver of %s is judged by what that library does', (library, status) => {
    const { sites } = analysisOf(inFunction(`ctx.kv.del([${APART}])`), { clients: { 'ctx.kv': library } });
    expect(sites).toMatchObject([{ client: { library }, verdict: { status } }]);
  });

  test.each([
    ['ctx.redis', '', 'ctx.redis'],
    ['ctx.redis', '', 'const { redis } = ctx; redis'],
    ['@acme/memory-cache', "import { redis } from '@acme/memory-cache';", 'redis'],
    ['@acme/memory-cache#redis', "import { redis } from '@acme/memory-cache';", 'redis'],
    ['redis', STANDALONE, 'redis'],
  ])('"none" for %s silences: %s %s', (name, before, receiver) => {
    const code = inFunction(`${receiver}.hgetall(id); ${receiver.split('; ').at(-1)}.mget(${APART})`, before);
    expect(verdicts(code)).toHaveLength(1);
    expect(verdicts(code, { clients: { [name]: 'none' } })).toEqual([]);
  });
});

describe('clusterFlags', () => {
  test.each([
    ['config.sharded', 'config.sharded'],
    ['config.sharded', 'this.config?.sharded'],
    ['config.sharded', 'config.sharded === true'],
    ['process.env.KV_SHARDED', 'process.env.KV_SHARDED'],
    ['process.env.KV_SHARDED', "process.env.KV_SHARDED === 'true'"],
    ['process.env.KV_SHARDED', "process.env['KV_SHARDED'] === '1'"],
    ['process.env.KV_SHARDED', "config.get('KV_SHARDED')"],
    ['isSharded()', 'isSharded()'],
  ])('%s makes a guard of %s', (flag, guard) => {
    const around = inFunction(`if (!(${guard})) redis.mget(${APART})`);
    expect(verdicts(around)).toEqual(['fails']);
    expect(verdicts(around, { clusterFlags: [flag] })).toEqual(['proved']);
  });

  test('a flag selects its branch inside a builder, whatever its default', () => {
    const builder =
      'const settings = { sharded: false }; const key = (id, part) => settings.sharded ? `{${id}}:${part}` : `${id}:${part}`;';
    const code = inFunction("redis.mget(key(id, 'a'), key(id, 'b'))", builder);
    expect(verdicts(code)).toEqual(['fails']);
    expect(verdicts(code, { clusterFlags: ['settings.sharded'] })).toEqual(['proved']);
  });

  test('a flag holds when it is destructured', () => {
    const code = inFunction(`const { sharded } = config; if (!sharded) redis.mget(${APART})`);
    expect(verdicts(code, { clusterFlags: ['config.sharded'] })).toEqual(['proved']);
  });
});

describe('values', () => {
  test.each([
    ['process.env.PREFIX', 'const prefix = process.env.PREFIX'],
    ['process.env.PREFIX', "const prefix = process.env['PREFIX']"],
    ['process.env.PREFIX', 'const { PREFIX: prefix } = process.env'],
    ['process.env.PREFIX', "const prefix = config.get('PREFIX')"],
    ['config.keyPrefix', 'const prefix = config.keyPrefix'],
    ['config.keyPrefix', 'const { keyPrefix: prefix } = config'],
    ['loadPrefix()', 'const prefix = loadPrefix()'],
  ])('%s settles: %s', (name, declaration) => {
    const code = inFunction(`${declaration}; redis.mget(\`\${prefix}:a\`, \`\${prefix}:b\`)`);
    expect(verdicts(code)).toEqual(['unproved']);
    expect(verdicts(code, { values: { [name]: '{app}' } })).toEqual(['proved']);
    expect(verdicts(code, { values: { [name]: 'app' } })).toEqual(['fails']);
  });

  test.each([
    'export const f = (prefix) => redis.mget(`${prefix}:a`, `${prefix}:b`);',
    'export class A { constructor(private prefix) {} f() { return redis.mget(`${this.prefix}:a`, `${this.prefix}:b`); } }',
    'export class A { constructor(options) { this.prefix = options.prefix; } f() { return redis.mget(`${this.prefix}:a`, `${this.prefix}:b`); } }',
    "import settings from './generated.js'; export const f = () => redis.mget(`${settings.prefix}:a`, `${settings.prefix}:b`);",
    "import { getPrefix } from './generated.js'; export const f = () => { const p = getPrefix(); return redis.mget(`${p}:a`, `${p}:b`); };",
    "import { Queue } from 'bullmq'; new Queue('mail', { connection: redis, prefix: process.env.QUEUE_PREFIX });",
  ])('the entry that an unproved site asks for settles it: %s', (code) => {
    const [{ verdict }] = analysisOf(code).sites as any;
    const [, name] = /\("(.+)": "…"\)/.exec(verdict.reason)!;
    expect(verdicts(code, { values: { [name!]: '{app}' } })).toEqual(['proved']);
  });

  test('an import is named as the file knows it', () => {
    const code = inFunction(
      'redis.mget(`${prefix}:a`, `${prefix}:b`)',
      "import { prefix } from '@acme/settings';",
    );
    expect(verdicts(code)).toEqual(['unproved']);
    expect(verdicts(code, { values: { prefix: '{app}' } })).toEqual(['proved']);
  });

  test('a value beats the default in the code', () => {
    const code = inFunction(
      "const prefix = process.env.PREFIX ?? 'app'; redis.mget(`${prefix}:a`, `${prefix}:b`)",
    );
    expect(verdicts(code)).toEqual(['fails']);
    expect(verdicts(code, { values: { 'process.env.PREFIX': '{app}' } })).toEqual(['proved']);
  });

  test('a number and a boolean keep their types', () => {
    const select = inFunction('redis.select(config.database)');
    expect(verdicts(select, { values: { 'config.database': 3 } })).toEqual(['fails']);
    expect(verdicts(select, { values: { 'config.database': 0 } })).not.toContain('fails');
    const branch = inFunction(`if (config.batched) redis.mget(${APART})`);
    expect(verdicts(branch, { values: { 'config.batched': false } })).toEqual(['proved']);
  });

  test('a value beats what the name of a guard says', () => {
    const code = inFunction(`if (!process.env.REDIS_CLUSTER) redis.mget(${APART})`);
    expect(verdicts(code, { values: { 'process.env.REDIS_CLUSTER': '' } })).toEqual(['fails']);
  });
});

describe('ignore', () => {
  const call = inFunction(`redis.mget(${APART})`);
  const FILE = 'redis-cluster.config.json';

  test('leaves out folders and globs, and `!` takes a path back in', () => {
    const files = {
      'scripts/old/a.ts': call,
      'scripts/migrate.ts': call,
      'src/a.spec.ts': call,
      'src/scripts/a.ts': call,
    };
    const { project, sites } = analysisOf(files, {
      ignore: ['scripts', '!scripts/migrate.ts', '**/*.{spec,test}.ts'],
    });
    expect(sites.map(({ place }) => project.relativePath(place.file))).toEqual([
      'scripts/migrate.ts',
      'src/scripts/a.ts',
    ]);
  });

  test('the calls of an ignored file say nothing about other files', () => {
    const files = {
      'read.ts': 'export const readBoth = (prefix) => redis.mget(`${prefix}:a`, `${prefix}:b`);',
      'legacy.ts': "import { readBoth } from './read.js'; readBoth('app');",
    };
    expect(verdicts(files)).toEqual(['fails']);
    expect(verdicts(files, { ignore: ['legacy.ts'] })).toEqual(['unproved']);
  });

  test('an ignored file is still followed as an import', () => {
    expect(verdicts(shop(BROKEN_KEYS), { ignore: ['src/keys.ts', 'src/client.ts'] })).toEqual(['fails']);
  });

  test('an ignored builder gets no finding of its own', async () => {
    const files = withClient({
      'keys.ts': 'export const key = (id) => `{global}:user:${id}`;',
      'main.ts': "import { key } from './keys.js'; export const f = (id) => redis.get(key(id));",
    });
    expect(await command(writeProject(files))).toMatchObject({ status: 1 });
    const root = writeProject({ ...files, [FILE]: { ignore: ['keys.ts'] } });
    expect(await command(root)).toMatchObject({ status: 0 });
    const linted = eslintIn(root).lintText(files['keys.ts'] as string, {
      filePath: path.join(root, 'keys.ts'),
    });
    expect(await linted).toMatchObject([{ messages: [] }]);
  });

  test("holds in ESLint, from the file or from ESLint's settings", async () => {
    const rulesWith = async (files: Files, settings: object = {}) => {
      const root = writeProject({ ...shop(BROKEN_KEYS), ...files });
      const eslint = eslintIn(root, 'recommended', { settings: { 'redis-cluster': settings } });
      const [result] = await eslint.lintText(CALLER, { filePath: path.join(root, 'src/user.ts') });
      return result!.messages.map(({ ruleId }) => ruleId);
    };
    const config = { ignore: ['src/user.ts'] };
    expect(await rulesWith({ [FILE]: config })).toEqual([]);
    expect(await rulesWith({}, config)).toEqual([]);
    expect(await rulesWith({ [FILE]: config }, { ignore: [] })).toEqual([RULE]);
  });
});
