import { readFileSync } from 'node:fs';
import path from 'node:path';
import { command } from '../support/command.js';
import { REPOSITORY, writeProject } from '../support/folder.js';
import { BROKEN_KEYS, RULE, SAFE_KEYS, shop } from '../support/shop.js';

const CART = `import { redis } from './client.js';
import { profileKey, settingsKey } from './keys.js';
import { unseen } from './missing.js';
export function save(id: string) {
  const batch = redis.multi();
  batch.del(profileKey(id));
  batch.del(settingsKey(id));
  return batch.exec();
}
export const one = (id: string) => redis.get(profileKey(id) + '\\x1b[2J');
const drop = (...keys: string[]) => redis.del(...keys);
export const dropAll = (ids: string[]) => drop(...ids.map(settingsKey));
export const unproved = () => redis.mget(unseen.a, unseen.b);
export const script = (id: string) => redis.eval("return redis.call('get', 'other')", 1, profileKey(id));
`;

async function explain(position: string, keys = SAFE_KEYS) {
  const manifest = { dependencies: { ioredis: '^5.4.1' } };
  const root = writeProject({ ...shop(keys), 'src/cart.ts': CART, 'package.json': manifest });
  const { status, stdout } = await command(root, 'explain', position);
  expect(status).toBe(0);
  return stdout;
}

const headings = (output: string) => output.match(/^\S.*? at \S+/gm);

test('the example in the documentation is real', async () => {
  const page = readFileSync(path.join(REPOSITORY, 'docs/cli.md'), 'utf8');
  expect(await explain('src/user.ts:5')).toBe(/explain src\/user.ts:5\n([^]*?)```/.exec(page)![1]);
});

test('a call that fails shows its builders and its finding', async () => {
  const output = await explain('src/user.ts:5:10', BROKEN_KEYS);
  expect(output).toMatch(/:profile`: no hash tag is written\n.*\n {4}built at {3}src\/keys.ts:1 /);
  expect(output).toMatch(new RegExp(`Fails on a cluster.\n  MGET .*CROSSSLOT.* \\(${RULE}\\)\n$`));
});

test.each([
  ['a command of a transaction', 'src/cart.ts:6', ['MULTI at src/cart.ts:5']],
  ["a wrapper's caller", 'src/cart.ts:12', ['DEL at src/cart.ts:11']],
  ['a single-key command', 'src/cart.ts:10', ['GET at src/cart.ts:10']],
  ['a script', 'src/cart.ts:14', ['EVAL (its KEYS) at src/cart.ts:14', 'EVAL (its Lua) at src/cart.ts:14']],
  [
    'a builder',
    'src/keys.ts:2',
    ['DEL at src/cart.ts:11', 'MGET at src/user.ts:5', 'MULTI at src/cart.ts:5'],
  ],
])('the line of %s', async (_, position, expected) => {
  expect(headings(await explain(position))?.sort()).toEqual(expected);
});

test.each([
  [10, ':profile\\u001b[2J`'],
  [12, 'Called from src/cart.ts:12'],
  [13, 'Unproved: `unseen.a`'],
  [14, 'Lua line 1 touches `other`, which is not in KEYS'],
])('line %i shows %s', async (line, expected) => {
  expect(await explain(`src/cart.ts:${line}`)).toContain(expected);
});

describe('every call with the name of a command', () => {
  const ACCOUNTS = `import fs from 'node:fs';
import { redis } from './client.js';
export const a = () => fs.rename('a', 'b', () => {});
export const b = (node) => node.exists();
export const c = (files) => files.copy('a', 'b');
export const d = () => new Map().get('a');
export const e = () => redis.ping();
export const f = (ctx) => ctx.redis.del('a', 'b');
export const g = () => (process.env.REDIS_CLUSTER ? null : redis.mget('a', 'b'));
export const h = (options) => (options.useCluster ? null : redis.mget('a', 'b'));
export const i = () => { if (!redis.isCluster) redis.get('a'); };
export const j = (store) => store.del({ id: 1 }, 'b');
`;
  const root = writeProject({ ...shop(SAFE_KEYS), 'src/calls.js': ACCOUNTS });

  test.each([
    [3, "Not Redis: `fs` comes from Node's `node:fs`."],
    [4, 'Not Redis: the command needs arguments, and the call has none.'],
    [5, 'Not Redis: `files` cannot be traced, and nothing about it points to Redis.'],
    [6, 'Not Redis: `new Map()` is a map or an object of the project.'],
    [7, 'It takes no key.'],
    [8, '`ctx.redis` is named after Redis (a guess)'],
    [9, 'Guard: `process.env.REDIS_CLUSTER` is taken to be true on a cluster, because it names both Redis'],
    [10, '`options.useCluster` is taken to be true on a cluster, because it names a cluster (a guess'],
    [11, 'Not a multi-key call. Its key is not in the map'],
    [12, 'Not Redis: the command takes no object or function as its first argument.'],
  ])('line %i shows %s', async (line, expected) => {
    const { status, stdout } = await command(root, 'explain', `src/calls.js:${line}`);
    expect(stdout).toContain(expected);
    expect(status).toBe(0);
  });
});
