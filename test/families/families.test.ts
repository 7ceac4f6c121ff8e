import { familiesOf } from '../../src/families/families.js';
import { groupsOf } from '../../src/families/groups.js';
import { show } from '../../src/keys/pattern.js';
import { analysisOf } from '../support/lint.js';
import { get, run } from '../support/programs.js';

const shapesOf = (files: Parameters<typeof analysisOf>[0]) =>
  familiesOf(analysisOf(files)).all.map(({ shape }) => shape);

test('a family holds the keys that differ only in their braces and ids', () => {
  const code = run(
    "await redis.hset(`cart:{${id}}`, 'a', 1); await redis.hget('cart:' + user.id, 'a'); await redis.ttl(`cart:{${id}}`);",
    'id, user',
  );
  const [family, ...others] = familiesOf(analysisOf(code, { boundaries: { cart: ['cart:{*}'] } })).all;
  expect(others).toEqual([]);
  expect(family).toMatchObject({
    shape: 'cart:*',
    boundary: 'cart',
    dataType: 'hash',
    readers: [{ name: 'hget' }, { name: 'ttl' }],
    writers: [{ name: 'hset' }],
  });
  expect(show(family!.tag!)).toBe('${id}');
});

test('a family has no type if its commands disagree', () => {
  const [family] = familiesOf(analysisOf(run("await redis.get('a'); await redis.sadd('a', id);"))).all;
  expect(family?.dataType).toBeUndefined();
});

test('two clients have two families of one shape', () => {
  const clients = "import { Cluster } from 'ioredis'; const a = new Cluster([]), b = new Cluster([]);";
  expect(shapesOf(clients + run('await a.get(`user:${id}`); await b.get(`user:${id}`);'))).toEqual([
    'user:*',
    'user:*',
  ]);
});

test('a client that is handed in joins the one that its package builds', () => {
  const handedIn =
    "import type { Cluster } from 'ioredis';" + run('await db.del(`user:${id}`);', 'db: Cluster, id');
  expect(shapesOf({ 'a.ts': get('`user:${id}`'), 'b.ts': handedIn })).toEqual(['user:*']);
});

test('the keys of tests, and keys that the source does not spell, have no family', () => {
  expect(shapesOf({ 'a.test.ts': get('`user:${id}`'), 'main.ts': get('id') })).toEqual([]);
});

test('calls tie families into groups, also through a third', () => {
  const code = run(
    "await redis.mget('{x}a', '{x}b'); await redis.rename('{x}b', '{x}c'); await redis.get('d');",
  );
  const groups = groupsOf(analysisOf(code)).map(({ families, sites }) => [
    families.map(({ shape }) => shape),
    sites.length,
  ]);
  expect(groups).toEqual([
    [['xa', 'xb', 'xc'], 2],
    [['d'], 0],
  ]);
});
