// What the configuration keeps from the cluster rules: tests, standalone clients and single connections.
import { rules } from '../../rules/index.js';
import type { Files } from '../support/folder.js';
import { lint } from '../support/lint.js';

const used = rules.filter(({ name }) => !/^(prefer-key-builder|require-command-timeout)$/.test(name));
const recommended = rules.filter(({ preset }) => preset === 'recommended');

const PACKAGE = { 'package.json': { name: 'app', private: true, dependencies: { ioredis: '5.4.1' } } };
const IMPORTS = "import Redis, { Cluster } from 'ioredis'; import { Queue } from 'bullmq';";

const found = (files: Files, config?: object, among = used) =>
  lint({ ...PACKAGE, ...files }, { rules: among, config }).map(({ rule, line }) => `${rule} ${line}`);

describe('tests', () => {
  const CODE = "import { connect } from 'app'; export const clean = () => redis.del('a', 'b');";
  const CROSSES = ['no-cross-slot-command 1'];

  test.each([
    ['cart.test.ts', ''],
    ['src/cart.e2e-spec.ts', ''],
    ['src/__tests__/helpers.ts', ''],
    ['test/support/clean.js', ''],
    ['src/api/__tests__/cart.ts', ''],
    ['cart_test.ts', "describe('cart', () => {});"],
    ['setup.ts', "import { afterEach } from 'vitest';"],
  ])('%s is skipped, unless they are checked', (name, more) => {
    expect(found({ [name]: CODE + more })).toEqual([]);
    expect(found({ [name]: CODE + more }, { tests: 'check' })).toEqual(CROSSES);
  });

  test.each(['ab-test.ts', 'app/api/test/route.ts', 'latest.ts'])('%s is none', (name) => {
    expect(found({ [name]: `${CODE} // Not run by 'vitest'.` })).toEqual(CROSSES);
  });

  test.each([
    ['cart.test.ts', []],
    ['cart.ts', CROSSES],
  ])('a package named testing that %s imports', (user, findings) => {
    const files = {
      'packages/testing/package.json': { name: '@shop/testing', private: true },
      'packages/testing/index.ts': CODE,
      [user]: "import { clean } from '@shop/testing';",
    };
    const workspace = { ...PACKAGE['package.json'], workspaces: ['packages/*'] };
    expect(found({ 'package.json': workspace, ...files })).toEqual(findings);
  });

  test('one that builds a cluster client is checked', () => {
    expect(found({ 'cart.test.ts': `${IMPORTS} new Cluster([]).del('a', 'b');` })).toEqual(CROSSES);
  });
});

/** Ways to get at a client as `cache`. */
const HOLDERS = [
  'const cache = new Redis(process.env.CACHE_URL);',
  'const open = (url) => new Redis(url); const cache = open(process.env.CACHE_URL);',
  'const cache = new Redis({ host: process.env.CACHE_URL ?? "localhost" });',
  'const all = globalThis as { held?: Redis }; const cache = all.held ?? new Redis(process.env.CACHE_URL); all.held = cache;',
  'const cache = (globalThis.redis ??= new Redis(process.env.CACHE_URL));',
  `const all = globalThis as { state?: { held: Redis | null } }; all.state ??= { held: null }; const { state } = all;
   function get() { if (!state.held) state.held = new Redis(process.env.CACHE_URL); return state.held; } const cache = get();`.replace(
    '\n',
    '',
  ),
];

const program = (holder: string) => ({
  'main.ts': `${IMPORTS} ${holder} const main = new Cluster([]); const drop = (client: Redis | Cluster) => client.del('x', 'y');
    export const a = (id) => cache.multi().incr(\`{all}:\${id}\`).incr('b').exec() && cache.keys('*') && drop(cache);
    export const b = () => main.del('a', 'b') && drop(main);`,
});

const ON_CLUSTER = ['no-cross-slot-command 1', 'no-cross-slot-command 3'];

describe.each(HOLDERS)('%s', (holder) => {
  test('is left out with all standalone clients', () => {
    expect(found(program(holder), { standaloneClients: 'skip' })).toEqual(ON_CLUSTER);
  });

  test.each(['process.env.CACHE_URL', 'CACHE_URL'])('is left out as %s', (name) => {
    expect(found(program(holder), { clients: { [name]: 'single-node' } })).toEqual(ON_CLUSTER);
  });

  test('is judged when another is named', () => {
    expect(found(program(holder), { clients: { URL: 'single-node' } })).toContain(
      'no-cross-slot-transaction 2',
    );
  });
});

describe('a connection on a single node', () => {
  const config = { clients: { cache: 'single-node' } };

  test.each(HOLDERS.slice(0, 3))('is named by its variable in %s', (holder) => {
    expect(found(program(holder), config)).toEqual(ON_CLUSTER);
  });

  test('is named by the field that it is handed in as', () => {
    const code = `${IMPORTS} export class Store { constructor(private cache: Redis) {} drop() { return this.cache.del('a', 'b'); } }`;
    expect(found({ 'main.ts': code }, config)).toEqual([]);
  });

  test.each([
    "new Queue('mail', { connection: cache });",
    "new Queue('mail', { connection: { url: process.env.CACHE_URL } });",
  ])('takes its queues along: %s', (queue) => {
    const files = {
      'main.ts': `${IMPORTS} ${HOLDERS[0]} ${queue}\nnew Queue('sms', { connection: new Cluster([]) });`,
    };
    expect(found(files, { clients: { CACHE_URL: 'single-node' } })).toEqual(['require-queue-hash-tag 2']);
  });

  test('still gets the rules that hold on any Redis', () => {
    expect(found({ 'main.ts': `${IMPORTS} ${HOLDERS[0]} cache.del('user:*');` }, config)).toEqual([
      'no-pattern-as-key 1',
    ]);
  });
});

describe('a client that is handed in', () => {
  const STORE = {
    'store.ts':
      "import type Redis from 'ioredis'; export const drop = (client: Redis) => client.del('a', 'b');",
  };
  const config = { standaloneClients: 'skip' };

  test('is standalone where the project has no cluster client', () => {
    expect(found({ ...STORE, 'main.ts': '// No Redis Cluster here.' }, config)).toEqual([]);
  });

  test.each([
    ['the project builds one', { 'main.ts': `${IMPORTS} export const main = new Cluster([]);` }],
    ['the package is published', { 'package.json': { name: 'store', main: 'store.ts' } }],
  ])('may be a cluster client where %s', (_, files) => {
    expect(found({ ...STORE, ...files }, config, recommended)).toEqual(['no-cross-slot-command 1']);
  });
});
