import { noLostExpiry as rule } from '../../rules/no-lost-expiry.js';
import { suggestedOn, testFaults, testQuiet, using } from '../support/one-node.js';

const WRITER = "export const put = (id) => redis.setex(keyOf(id), 60, 'new');";
const WRAPPERS = `
const cache = {
  async count(key) { return await redis.incr(key); },
  async keep(key, seconds) { await redis.expire(key, seconds); },
  async load(key) { const text = await redis.get(key); return text ? JSON.parse(text) : null; },
  async save(key, value, seconds) {
    if (seconds) await redis.set(key, JSON.stringify(value), 'EX', seconds);
    else await redis.set(key, JSON.stringify(value));
  },
};`;
const lua = (source: string, args = '') => `await redis.eval("${source}", 1, key${args});`;

describe('an expiry on the first hit', () => {
  testFaults(rule, 'firstHit', [
    using('const n = await redis.incr(key); if (n === 1) await «redis.expire(key, 60)»;'),
    using('if (Number(await redis.incr(keyOf(id))) <= 1) «redis.pexpire(keyOf(id), 900)»;'),
    using('const n = await redis.incr(key); if (n > 1) return n; await «redis.expire(key, 60)»;'),
    using(
      'const n = await redis.incr(key); n < 2 && (await «redis.expire(key, 60)»); return redis.ttl(key);',
    ),
    using('if ((await redis.incrby(key, value)) === value) await «redis.expire(key, 60)»;'),
    using('if ((await redis.incrby(key, value)) <= value) await «redis.expire(key, 60)»;'),
    ['bun', using("if ((await redis.send('INCR', [key])) === 1) await «redis.send('EXPIRE', [key, '9'])»;")],
    using("if ((await redis.hincrby(key, 'n', 5)) === 5) await «redis.expire(key, 60)»;"),
    using('redis.incr(key, (error, n) => { if (n == 1) «redis.expire(key, 60)»; });'),
    using('redis.incr(key).then((n) => (n === 1 ? «redis.expire(key, 60)» : n));'),
    using(
      'const [[, n]] = await redis.multi().incr(key).exec(); if (n === 1) await «redis.expire(key, 60)»;',
    ),
    using(
      'const old = await redis.get(key); await redis.incr(key); if (!old) await «redis.expire(key, 60)»;',
    ),
    using('if ((await cache.count(key)) === 1) await «cache.keep(key, 60)»;', WRAPPERS),
    using(
      'if ((await redis.incr(key)) === 1) await «renew(id)»;',
      'const renew = (id) => redis.expire(keyOf(id), 9);',
    ),
    'export async function hit(key) { if ((await redis.incr(key)) === 1) await «redis.expire(key, 60)»; }',
    ['node-redis 4', using('if ((await redis.incrBy(key, 1)) === 1) await «redis.pExpire(key, 60)»;')],
    ['upstash', using('if ((await redis.incr(key)) === 1) await «redis.expire(key, 60)»;')],
    ['vercel', using('if ((await redis.incr(key)) === 1) await «redis.expire(key, 60)»;')],
    ['bun', using('if ((await redis.incr(key)) === 1) await «redis.expire(key, 60)»;')],
  ]);
  testQuiet(rule, [
    using("await redis.incr(key); await redis.expire(key, 60, 'NX');"),
    using('if ((await redis.incr(key)) === 1 || (await redis.ttl(key)) < 0) await redis.expire(key, 60);'),
    using(
      'if ((await redis.incr(key)) === 1) redis.expire(key, 9); else if ((await redis.ttl(key)) === -1) redis.del(key);',
    ),
    using(
      'const n = await redis.incr(key); if (n === 1) redis.expire(key, 9); if (n > 5) redis.expire(key, 900);',
    ),
    using('if ((await redis.incr(key)) <= 5) await redis.expire(key, 60);'),
    using('if ((await redis.incr(key)) === 5) await redis.expire(key, 60);'),
    using('if ((await redis.incr(`count:${id}`)) === 1) await redis.expire(key, 60);'),
    using(lua("if redis.call('incr', KEYS[1]) == 1 then redis.call('expire', KEYS[1], 9) end")),
    using(
      'const old = await redis.get(key); const m = redis.multi().incr(key); if (!old) m.expire(key, 9); m.exec();',
    ),
  ]);
});

describe('a bare SET', () => {
  testFaults(rule, 'stripped', [
    using("await «redis.set(key, 1, 'XX')»;", WRITER),
    using('if (JSON.parse(await redis.get(key))) await «redis.set(key, 1)»;', WRITER),
    using(
      'const old = await redis.get(key); if (old === null) return; await «redis.set(key, old + 1)»;',
      WRITER,
    ),
    using("if (!(await redis.exists(key))) throw new Error('gone'); await «redis.getset(key, 1)»;", WRITER),
    using("if (await redis.get(key)) await «redis.set(key, 1)»; else await redis.set(key, 1, 'EX', 9);"),
    using('const old = await cache.load(key); if (old) await «cache.save(key, old)»;', WRITER + WRAPPERS),
    using(
      `await «redis.eval("if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('set', KEYS[1], 2) end", 1, key, value)»;`,
      WRITER,
    ),
    using(
      `await «redis.eval("if redis.call('exists', KEYS[1]) == 1 then redis.call('set', KEYS[1], 2) end", 1, key)»;`,
      WRITER,
    ),
    ['node-redis 4', using('await «redis.set(key, 1, { XX: true })»;', WRITER.replace('setex', 'setEx'))],
    [
      'node-redis 5',
      using("await «redis.set(key, 1, { condition: 'XX' })»;", WRITER.replace('setex', 'setEx')),
    ],
    ['upstash', using('await «redis.set(key, 1, { xx: true })»;', WRITER)],
  ]);
  testQuiet(rule, [
    using("await redis.set(key, 1, 'XX');"),
    using('await redis.set(key, 1);', WRITER),
    using("await redis.set(key, 1, 'XX', 'KEEPTTL');", WRITER),
    using("await redis.set(key, 1, 'XX', ...value);", WRITER),
    using('if (!(await redis.get(key))) await redis.set(key, 1);', WRITER),
    using('if (await redis.get(`other:${id}`)) await redis.set(key, 1);', WRITER),
    using("await redis.multi().set(key, 1, 'XX').expire(key, 9).exec();", WRITER),
    using("if (await redis.get(key)) ttl ? redis.set(key, 1, 'EX', ttl) : redis.set(key, 1);", WRITER),
    using(
      "const left = await redis.ttl(key); if (left > 0) redis.setex(key, left, 1); else redis.set(key, 1, 'XX');",
    ),
    using('const old = await cache.load(key); if (old) await cache.save(key, old, 60);', WRITER + WRAPPERS),
    using('const old = await cache.load(key); if (old) await cache.save(key, old, ttl);', WRITER + WRAPPERS),
    using(lua("if not redis.call('get', KEYS[1]) then redis.call('set', KEYS[1], 2) end"), WRITER),
  ]);
});

describe('EXPIRE before the write', () => {
  testFaults(rule, 'early', [
    using('await «redis.expire(key, 60)»; await redis.sadd(key, value);'),
    using('await «redis.multi().expire(key, 60)».hset(key, value).exec();'),
    using('await «redis.expire(key, 60)»; await redis.set(key, value);', WRITER),
    using(`await «redis.eval("redis.call('expire', KEYS[1], 9) redis.call('incr', KEYS[1])", 1, key)»;`),
  ]);
  testQuiet(rule, [
    using('await redis.expire(key, 60); await redis.incr(key);', WRITER),
    using('await redis.sadd(key, 1); await redis.expire(key, 60); await redis.sadd(key, 2);'),
    using('await redis.expire(key, 60); await redis.sadd(key, 1); await redis.expire(key, 60);'),
    using('await redis.expire(key, 0); await redis.sadd(key, 1);'),
    using('if (value) await redis.expire(key, 60); else await redis.sadd(key, 1);'),
    using('if (!(await redis.expire(key, 60))) await redis.sadd(key, 1);'),
    'export async function add(key) { await redis.expire(key, 60); await redis.sadd(key, 1); }',
  ]);
});

describe('a time in the wrong unit', () => {
  testFaults(rule, 'unit', [
    using("await «redis.set(key, 1, 'EX', value.getTime() - Date.now())»;"),
    using('await «redis.expire(key, Math.max(1, ttl - Date.now()))»;'),
    using('await «redis.setex(key, 24 * 60 * 60 * 1000, 1)»;'),
    using('await «redis.expire(key, ttl * 1000)»;'),
    using('await «redis.expire(key, 15 * 60 * 1000)»;'),
    using('await «redis.expire(key, 5 * MINUTE)»;', 'const MINUTE = 1000 * 60;'),
    using("await «redis.expire(key, ms('90s'))»;", "import ms from 'ms';"),
    using('await «redis.expire(key, Math.floor(Date.now() / 1000) + 60)»;'),
    using('await «redis.expireat(key, Date.now() + ttl)»;'),
    using('await «redis.pexpire(key, Math.ceil((ttl - Date.now()) / 1000))»;'),
    using('await «redis.pexpire(key, await redis.ttl(`other:${id}`))»;'),
    using('await «cache.save(key, 1, 3_600_000)»;', WRAPPERS),
    using("await redis.set(key, 1, 'PX', ttl); await «redis.expire(`other:${id}`, ttl)»;"),
    using(`await «redis.eval("redis.call('expire', KEYS[1], ARGV[1])", 1, key, ttl - Date.now())»;`),
    ['node-redis 4', using('await «redis.set(key, 1, { EX: ttl - Date.now() })»;')],
    ['node-redis 4', using('await «redis.expireAt(key, Date.now() + ttl)»;')],
  ]);
  testQuiet(rule, [
    using("await redis.set(key, 1, 'EX', Math.ceil((ttl - Date.now()) / 1000));"),
    using('await redis.expire(key, ttl - Math.floor(Date.now() / 1000));'),
    using('await redis.expire(key, (ttl - Date.now()) * 0.001);'),
    using('await redis.expire(key, (ttl - Date.now()) / value);'),
    using('await redis.expireat(key, Math.floor(Date.now() / 1000) + ttl);'),
    using('await redis.pexpireat(key, Date.now() + ttl * 1000); await redis.pexpire(key, ttl * 1000);'),
    using('await redis.expire(key, 100 * 365 * 86400); await redis.expire(key, 300000);'),
    using('await redis.expire(key, value.timeoutMs); await redis.expire(key, ttl - value.now());'),
    using('if (value) await redis.pexpire(key, ttl); else await redis.expire(key, ttl);'),
    using(`let time = 500; switch (value.toLowerCase()) { case 'm': time *= 120; break; case 'h': time *= 60; break; }
      await redis.expire(key, time);`),
    using('await redis.expire(key, (15 * 60 * 1000) / 1000); await redis.pexpire(key, 15 * 60 * 1000);'),
    using('await redis.expire(key, 1000); await redis.expire(key, 24 * 3600);'),
    using(
      "await redis.expire(key, ms('1h') / 1000); await redis.pexpire(key, ms('1h'));",
      "import ms from 'ms';",
    ),
    using('await redis.expire(key, 3600 + Math.floor(Math.random() * 1000));'),
    using(
      'if (value) await short(key, ttl); else await long(key, ttl);',
      'const short = (key, time) => redis.pexpire(key, time), long = (key, time) => redis.expire(key, time);',
    ),
    using('await redis.pexpire(key, 60); await redis.expire(key, 60);'),
    ['node-redis 4', using('await redis.expireAt(key, new Date(Date.now() + ttl));')],
  ]);
});

describe("another client's options", () => {
  testFaults(rule, 'misspelled', [
    using('await «redis.set(key, 1, { EX: 9 })»;'),
    ['node-redis 4', using("await «redis.set(key, 1, 'EX', 9)»;")],
    ['node-redis 4', using('await «redis.set(key, 1, { ex: ttl, NX: true })»;')],
    ['node-redis 4', using("await «redis.set(key, 1, { expiration: { type: 'EX', value: 9 } })»;")],
    ['node-redis 5', using("await «redis.set(key, 1, 'KEEPTTL')»;")],
    ['node-redis 4', using('await «redis.set(key, 1, { ttl })»;')],
    ['glide', using('await «redis.set(key, 1, { EX: 9 })»;')],
    ['upstash', using('await «redis.set(key, 1, { EX: 9 })»;')],
  ]);
  testQuiet(rule, [
    using("if (value) await redis.set(key, 1, { EX: 9 }); else await redis.set(key, 1, 'EX', 9);"),
    ['node-redis 3', using("await redis.set(key, 1, 'EX', 9);")],
    ['node-redis 4', using('await redis.set(key, 1, { EX: ttl, ttl });')],
    ['none', 'export const put = (redis, id) => redis.set(keyOf(id), 1, { ttl: 60 * 1000 });'],
    ['node-redis 5', using("redis.legacy().set(key, 1, 'EX', 9);")],
    ['node-redis 5', using('await redis.set(key, 1, { EX: 9 }); await redis.set(key, 1, { EX: 9, ex: 9 });')],
    ['node-redis 4', using("await redis.sendCommand(['SET', key, '1', 'EX', '9']);")],
    ['upstash', using('await redis.set(key, 1, { ex: 9 }); await redis.set(key, 1, { keepTtl: true });')],
    ['none', 'export const put = (redis, id) => redis.set(keyOf(id), 1, { EX: 9 });'],
    ['none', using('const redis = new Redis(); await redis.set(key, { ex: 9 });')],
  ]);
});

test.each([
  ['ioredis', "redis.set(key, 1, 'XX')", "redis.set(key, 1, 'KEEPTTL', 'XX')"],
  ['upstash', 'redis.set(key, 1, { xx: true })', 'redis.set(key, 1, { keepTtl: true, xx: true })'],
  ['ioredis', 'redis.set(key, 1, { NX: true, EX: ttl })', "redis.set(key, 1, 'EX', ttl, 'NX')"],
  ['node-redis 4', "redis.set(key, 1, 'PX', ttl, 'NX')", 'redis.set(key, 1, { PX: ttl, NX: true })'],
  ['ioredis', "redis.set(key, 1, 'EX', ttl * 1000)", "redis.set(key, 1, 'PX', ttl * 1000)"],
  ['ioredis', 'redis.expire(key, Date.now() + 9)', 'redis.pexpireat(key, Date.now() + 9)'],
  ['node-redis 4', 'redis.setEx(key, ttl * 1000, 1)', 'redis.pSetEx(key, ttl * 1000, 1)'],
  ['node-redis 4', 'redis.expireAt(key, Date.now())', 'redis.pExpireAt(key, Date.now())'],
] as const)('on %s, %s becomes %s', (client, before, after) => {
  expect(suggestedOn(rule, client, using(before, WRITER))).toBe(using(after, WRITER));
});
