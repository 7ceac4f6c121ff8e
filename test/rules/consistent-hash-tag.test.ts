import { consistentHashTag as rule } from '../../rules/consistent-hash-tag.js';
import { faults } from '../support/faults.js';
import { lint } from '../support/lint.js';
import { get, run } from '../support/programs.js';
import { testRule } from '../support/rule-tester.js';

const [NEW, OLD] = ['`cart:{${id}}:items`', '`cart:${id}:items`'];
const WRITER = `export const save = (id) => redis.set(${NEW}, '[]');`;
const WRAPPERS = 'const read = (key) => redis.get(key), write = (key) => redis.set(key, 1);';
const FACTORY = "import { Cluster } from 'ioredis'; const open = (host) => new Cluster([{ host }]);";
const injected = (name: string, call: string) =>
  `import type { Cluster } from 'ioredis'; export class ${name} { constructor(private db: Cluster) {} run(id) { return this.db.${call}; } }`;

testRule(rule, {
  valid: [
    WRITER + get('`cart:{${user.id}}:items`', 'user'),
    WRITER + get('`cart:${id}:total`'),
    WRITER + get('`cart:${hashTag}:items`', 'hashTag'),
    WRITER + run("await redis.keys('cart:*:items');"),
    WRITER + run(`await redis.spublish(${OLD}, 'changed');`),
    run('await redis.set(`${kind}:{${id}}`, 1); await redis.get(`${a}:${b}`);', 'kind, id, a, b'),
    // One builder, with a switch.
    `const key = (id) => (redis.isCluster ? ${NEW} : ${OLD});` +
      run('await redis.set(key(id), 1); await redis.get(key(id));'),
    `const key = (id) => (process.env.TAGS ? ${NEW} : ${OLD});` +
      run('await redis.set(key(id), 1); await redis.get(key(id));'),
    // Migrations.
    WRITER + run(`return (await redis.get(${NEW})) ?? redis.get(${OLD});`),
    WRITER + run(`return redis.get(${NEW}).then((items) => items ?? redis.get(${OLD}));`),
    WRITER + run(`for (const key of [${NEW}, ${OLD}]) await redis.del(key);`),
    WRITER + run(`await Promise.all([${NEW}, ${OLD}].map((key) => redis.del(key)));`),
    run(`await redis.set(${NEW}, await redis.get(${OLD})); await redis.del(${OLD});`),
    WRAPPERS + run(`return (await read(${NEW})) ?? read(${OLD});`),
    `const readNew = (id) => redis.get(${NEW}), readOld = (id) => redis.get(${OLD});` +
      run('return (await readNew(id)) ?? readOld(id);'),
    `export async function migrateCart(id) { await redis.set(${NEW}, await redis.get(${OLD})); }`,
    run(`await redis.hset(${NEW}, 'a', 1); await redis.hset(${OLD}, 'a', 1);`),
    // Alike by chance.
    run('await redis.incr(`hits:{${id}}`); await redis.get(`hits:${day}`);', 'id, day'),
    run('await redis.del(`orders:{${id}}`); await redis.del(`orders:${step}`);', "id, step: 'a' | 'b'"),
    run('await redis.hgetall(`user:{${id}}`); await redis.get(`user:${email}`);', 'id, email'),
    // Other keyspaces.
    `${FACTORY} const a = open('a'), b = open('b');` + run(`await a.set(${NEW}, 1); await b.get(${OLD});`),
    "import { Cluster } from 'ioredis'; const a = new Cluster([]), b = new Cluster([]);" +
      run(`await a.set(${NEW}, 1); await b.get(${OLD});`),
    { code: get(OLD), filename: 'cart.test.ts', files: { 'save.ts': WRITER } },
  ],
  invalid: [
    ...faults('untagged', [
      WRITER + get("'cart:' + user.id + ':items'", 'user'),
      WRITER + get("['cart', id, 'items'].join(':')"),
      WRITER + get('`cart:${key}:items`', 'key'),
      WRITER + run(`await redis.eval('return 1', 1, ${OLD});`),
      WRITER + run(`await redis.eval("return redis.call('get', 'cart:' .. ARGV[1] .. ':items')", 0, id);`),
      run(`if (!(await redis.get(${OLD}))) await redis.set(${NEW}, '[]');`),
      run('await redis.set(`cart:{${a}:${b}}`, 1); await redis.get(`cart:${a}:${b}`);', 'a, b'),
      run("await redis.set('{billing}:rates', 1); await redis.get('billing:rates');"),
      'const key = (id, part) => `cart:{${id}}:${part}`;' +
        run(`await redis.set(key(id, 'items'), 1); await redis.get(${OLD});`),
      `${WRAPPERS} export const a = (id) => read(${NEW}); export const b = (id) => read(${OLD});`,
      `app.get('/a', ({ id }) => redis.get(${NEW})); app.get('/b', ({ id }) => redis.get(${OLD}));`,
      run('await redis.spublish(`room:{${id}}`, 1); await redis.ssubscribe(`room:${id}`);'),
      run(`await redis.hset(${NEW}, 'a', 1); await redis.hset(${OLD}, 'b', 1);`),
      run('await redis.incr(`count:{${from}}`); await redis.incr(`count:${to}`);', 'from, to'),
      `const readNew = (id) => redis.get(${NEW}), readOld = (id) => redis.get(${OLD});` +
        'export const both = async (id) => (await readNew(id)) ?? readOld(id); export const one = (id) => readOld(id);',
      FACTORY + run(`await open().set(${NEW}, 1); await open().get(${OLD});`),
      `${FACTORY} const a = open(), b = a.duplicate();` + run(`await a.set(${NEW}, 1); await b.get(${OLD});`),
      { code: get(OLD), files: { 'save.ts': WRITER } },
      {
        code: injected('Reader', `get(${OLD})`),
        files: { 'writer.ts': injected('Writer', `set(${NEW}, 1)`) },
      },
    ]),
    ...faults('otherTag', [
      WRITER + `export const drop = (id) => redis.del(${NEW});` + get('`{cart:${id}}:items`'),
    ]),
  ],
});

test('reports the untagged builder once, and names the tagged one', () => {
  const files = {
    'save.ts': WRITER,
    'keys.ts': "const CART = 'cart:'; export const key = (id) => CART + id + ':items';",
    'main.ts': "import { key } from './keys';" + run('await redis.get(key(id)); await redis.ttl(key(id));'),
  };
  expect(lint(files, { rules: [rule] })).toMatchObject([
    { file: 'keys.ts', text: "CART + id + ':items'", message: expect.stringContaining('(save.ts:1)') },
  ]);
});
