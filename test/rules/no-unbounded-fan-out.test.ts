import { noUnboundedFanOut as rule } from '../../rules/no-unbounded-fan-out.js';
import { faults, withPackage } from '../support/faults.js';
import { testRule } from '../support/rule-tester.js';

const GET = 'redis.get(`user:${id}`)';
const all = (list: string) => `await Promise.all(${list}.map((id) => ${GET}));`;
const load = (body: string) => `export async function loadUsers(ids) { ${body} }`;
const LOAD_ONE = `const loadOne = (id) => ${GET};`;
const splitting = (list: string) =>
  withPackage(
    'redis',
    '6.2.0',
    `import { createCluster } from 'redis'; const cluster = createCluster({ rootNodes: [] });
     ${load(`return cluster.mGet(${list}.map((id) => \`user:\${id}\`));`)}`,
  );

testRule(rule, {
  valid: [
    load(all('ids.slice(0, 200)')),
    load(`ids = ids.slice(0, 100); ${all('ids')}`),
    load(`if (ids.length > 200) throw new Error(); ${all('ids')}`),
    load(`if (ids.length > config.maxIds) throw new Error(); ${all('ids')}`),
    load(`assertBudget(ids); ${all('ids')}`),
    `function cap(list) { if (list.length > 100) throw new Error(); } ${load(`cap(ids); ${all('ids')}`)}`,
    load(`for (const part of chunk(ids, 100)) ${all('part')}`),
    load(`for (let i = 0; i < ids.length; i += 50) ${all('ids.slice(i, i + 50)')}`),
    load(`while (ids.length > 0) ${all('ids.splice(0, 50)')}`),
    load(
      `let part = []; for (const one of ids) { part.push(one); if (part.length === 50) { ${all('part')} part = []; } }`,
    ),
    load(`for (const id of ids) await ${GET};`),
    load(`const limit = pLimit(10); await Promise.all(ids.map((id) => limit(() => ${GET})));`),
    load(`await pMap(ids, (id) => ${GET}, { concurrency: 10 });`),
    load('await Promise.all(ids.map((id) => redis.get(`cart:{${tenant}}:${id}`)));'),
    load("await Promise.all(ids.map((id) => redis.sismember('banned', id)));"),
    load('return redis.mget(ids.map((id) => `user:${id}`));'),
    load(all("['a', 'b', 'c']")),
    load(all('Array.from({ length: 16 }, (_, index) => index)')),
    load(all("(await redis.zrevrange('top', 0, 9))")),
    load(all('(await db.user.findMany({ take: 50 }))')),
    load(all('(await db.team.findMany({ where: { members: { some: { userId } } } }))')),
    load(all('(await somewhereElse())')),
    load(all('schema.parse(ids)')),
    load(`const [, keys] = await redis.scan(0); ${all('keys')}`),
    `async function loadUsers(ids) { ${all('ids')} } export const pair = (a, b) => loadUsers([a, b]);`,
    `export async function loadPair(ids: [string, string]) { ${all('ids')} }`,
    `${LOAD_ONE} ${load('for (const id of ids) await loadOne(id);')}`,
    `const loadItem = (cart, id) => redis.get(\`cart:{\${cart}}:\${id}\`); ${load('return ids.map((id) => loadItem(mine, id));')}`,
    `class RedisStore { get(id) { return ${GET}; } } ${load('return ids.map((id) => namesByStoreKey.get(id));')}`,
    `export async function touchAll(other) { const batch = redis.pipeline();
       for (const id of await redis.smembers('ids')) { batch.get(\`user:\${id}\`); other.touchAll(id); } }`,
    load('ids.forEach((id) => redis.spublish(`user:${id}`, "changed"));'),
    { code: load(all('ids.slice(0, 500)')), options: [{ maxKeys: 500 }] },
    { code: load(all('ids')), filename: 'load.test.ts' },
    splitting('ids.slice(0, 100)'),
    `export const limits = { async check({ ids }) { ${all('ids')} } };
     export const handle = (id: string, policy: typeof limits) => policy.check({ ids: [id, 'guest'] });`,
    `const PAGE = 10 * 5; ${load(all('ids.slice(0, PAGE)'))}`,
    load(`const count = ids.length; if (count > 100) throw new Error(); ${all('ids')}`),
    load(`const unique = [...new Set(ids)]; if (unique.length > 100) throw new Error(); ${all('ids')}`),
    load(all('ids.filter((_, index) => index < 100)')),
    load(`await Promise.all(ids.map(async (id) => { await semaphore.acquire(); return ${GET}; }));`),
    `const field = (id, name) => redis.hget(\`user:\${id}\`, name); ${load('return ids.map((name) => field(me, name));')}`,
  ],
  invalid: [
    ...faults('unbounded', [
      `function bySlot(keys) {
  const groups = new Map();
  for (const key of keys) {
    const slot = calculateSlot(key);
    if (!groups.has(slot)) groups.set(slot, []);
    groups.get(slot).push(key);
  }
  return groups;
}
${load('return Promise.all(Array.from(bySlot(ids).values(), (keys) => redis.mget(...keys)));')}`,
      load(`if (ids.length > 100) console.warn('many'); ${all('ids')}`),
      load(`const found = []; let cursor = '0';
  do { const [next, page] = await redis.scan(cursor); cursor = next; found.push(...page); } while (cursor !== '0');
  ${all('found')}`),
      load(all('ids')),
      load(`if (ids.length === 0 || ids.length < 1) return []; ${all('[...new Set(ids)].filter(Boolean)')}`),
      load(
        'const keys = ids.map((id) => `user:{${id}}:name`); return Promise.allSettled(keys.map((key) => redis.get(key)));',
      ),
      load(`const reads = []; for (const id of ids) reads.push(${GET}); return Promise.all(reads);`),
      load(
        `const reads = []; for (let i = 0; i < ids.length; i++) { const id = ids[i]; reads.push(${GET}); }`,
      ),
      load('ids.forEach((id) => redis.del(`user:${id}`));'),
      load(`return Promise.all(Array.from(ids, async (id) => JSON.parse(await ${GET})));`),
      load(`await pMap(ids, (id) => ${GET});`),
      load(`await Promise.all(chunk(ids, 100).map(async (part) => { ${all('part')} }));`),
      load(`const bySlot = new Map();
        for (const id of ids) {
          const key = \`user:\${id}\`; const slot = calculateSlot(key);
          if (!bySlot.has(slot)) bySlot.set(slot, []);
          bySlot.get(slot).push(key);
        }
        return Promise.all([...bySlot.values()].map((keys) => redis.mget(keys)));`),
      load(
        'await Promise.all(ids.map((id) => redis.multi().incr(`u:{${id}}:a`).incr(`u:{${id}}:b`).exec()));',
      ),
      `export const loadAll = (keys: string[]) => Promise.all(keys.map((key) => redis.get(key)));`,
      `export async function notify({ userIds }) { ${all('userIds')} }`,
      `export async function friends(me) { const ids = await redis.smembers(\`friends:\${me}\`); ${all('ids')} }`,
      `export async function feed() { ${all("(await redis.lrange('feed', 0, -1))")} }`,
      `export async function warm() { const users = await db.user.findMany(); ${all('users.map((user) => user.id)')} }`,
      `app.get('/users', async (req) => { ${all("req.query.ids.split(',')")} });`,
      `async function loadUsers(ids) { ${all('ids')} } app.post('/users', (req) => loadUsers(req.body.ids));`,
      `${LOAD_ONE} ${load('return Promise.all(ids.map(loadOne));')}`,
      `export class Users { one(id) { return ${GET}; } many(ids) { return Promise.all(ids.map((id) => this.one(id))); } }`,
      {
        code: load(
          'const pipeline = redis.pipeline(); for (const id of ids) pipeline.get(`user:${id}`); return pipeline.exec();',
        ),
        config: { topology: 'single-endpoint' },
      },
      splitting('ids'),
      {
        code: `import { loadOne } from './one.js'; ${load('return Promise.all(ids.map(loadOne));')}`,
        files: { 'one.ts': `export ${LOAD_ONE}` },
      },
    ]),
    ...faults('overBudget', [
      load(all('ids.slice(0, 201)')),
      `const MAX = 5 * 1000; ${load(all('ids.slice(0, MAX)'))}`,
      `const MAX = 5_000; ${load(`if (ids.length > MAX) throw new Error(); ${all('ids')}`)}`,
      load(`for (const part of chunk(ids, 1000)) ${all('part')}`),
      `const SIZE = 1000; ${load(`for (let i = 0; i < ids.length; i += SIZE) ${all('ids.slice(i, i + SIZE)')}`)}`,
      load(all("(await redis.zrange('top', 0, 999))")),
      { code: load(all('ids.slice(0, 100)')), options: [{ maxKeys: 50 }] },
    ]),
  ],
});
