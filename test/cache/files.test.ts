import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import * as build from '../../src/project/cache/build-digest.js';
import { cacheFolderFor } from '../../src/project/cache/folder.js';
import { MAX_CACHE_BYTES } from '../../src/project/limits.js';
import { command } from '../support/command.js';
import { eslintIn } from '../support/eslint.js';
import { writeFiles, writeProject, type Files } from '../support/folder.js';
import { BROKEN_KEYS, CALLER, SAFE_KEYS, shop } from '../support/shop.js';
import { runWith } from './support.js';

jest.mock('../../src/project/cache/build-digest.js', () => {
  const { buildDigest } = jest.requireActual<typeof build>('../../src/project/cache/build-digest.js');
  return { buildDigest: jest.fn(buildDigest) };
});

const COUNTER = "import { redis } from './client.js';\nexport const count = () => redis.incr('visits');";

function setUp(more: Files = {}) {
  const root = writeProject({ ...shop(BROKEN_KEYS), 'src/counter.ts': COUNTER, ...more });
  const cache = path.join(writeProject({}), 'cache');
  const files = () => readdirSync(cache).map((name) => path.join(cache, name));
  return { root, cache, files, run: (where = root) => runWith(cache, where) };
}

function copyOf(root: string) {
  const copy = writeProject({});
  cpSync(root, copy, { recursive: true });
  return copy;
}

const environment = { ...process.env };
afterEach(() => void (process.env = { ...environment }));

describe('a run evaluates', () => {
  test('nothing if nothing has changed, here or in a new checkout', () => {
    const { root, run } = setUp();
    const first = run();
    expect(first.evaluated).toContain('src/user.ts');
    expect(run()).toEqual({ results: first.results, analysed: [], evaluated: [] });
    expect(run(copyOf(root)).evaluated).toEqual([]);
  });

  test('only what read a changed file', () => {
    const { root, run } = setUp();
    run();
    writeFiles(root, { 'src/keys.ts': SAFE_KEYS, 'src/new.ts': 'export {};' });
    expect(run().analysed).toEqual(['src/user.ts']);
    writeFiles(root, { 'src/counter.ts': `${COUNTER}\n` });
    expect(run().analysed).toEqual(['src/counter.ts']);
  });

  test('no other user of a client for an edit of a file that calls its `set`', () => {
    const setter = "import { redis } from './client.js';\nexport const reset = () => redis.set('visits', 0);";
    const { root, run } = setUp({ 'src/reset.ts': setter });
    run();
    writeFiles(root, { 'src/reset.ts': `${setter}\n` });
    expect(run().analysed).toEqual(['src/reset.ts']);
  });

  test('nothing for an edited file that was only searched, and gives the same answer', () => {
    const other = (more: string) => `export const load = (table) => table.loadUser(1);\n${more}`;
    const { root, run } = setUp({ 'src/other.ts': other('') });
    run();
    writeFiles(root, { 'src/other.ts': other('export const size = 1;') });
    expect(run().analysed).toEqual([]);
  });

  test('all again for another build of the linter', () => {
    const { run } = setUp();
    const first = run();
    jest.mocked(build.buildDigest).mockReturnValueOnce('rebuilt');
    expect(run()).toEqual(first);
  });
});

test("a key that spells the project's path is not moved with the project", () => {
  const { root, run } = setUp();
  writeFiles(root, { 'src/counter.ts': COUNTER.replace("'visits'", JSON.stringify(`${root}/visits`)) });
  run();
  const copy = copyOf(root);
  expect(run(copy).results).toEqual(runWith('off', copy).results);
});

test('the map follows an edit, and the paths that are named', async () => {
  const { root, cache } = setUp();
  const expectSameMap = async (...paths: string[]) => {
    const args = ['map', '--format', 'json', ...paths];
    const cached = await command(copyOf(root), ...args, '--cache-location', cache);
    expect(cached).toEqual(await command(copyOf(root), ...args, '--no-cache'));
    return cached.stdout;
  };
  const maps = [await expectSameMap(), await expectSameMap(), await expectSameMap('src/counter.ts')];
  writeFiles(root, { 'src/keys.ts': SAFE_KEYS });
  expect(new Set([...maps, await expectSameMap()]).size).toBe(3);
});

describe('only time is lost to a file that is', () => {
  test.each<[string, (file: string) => void]>([
    ['empty', (file) => truncateSync(file)],
    ['cut short', (file) => truncateSync(file, statSync(file).size - 9)],
    ['altered', (file) => writeFileSync(file, readFileSync(file, 'utf8').replaceAll('fails', 'proved'))],
    ['of another program', (file) => writeFileSync(file, '{"version":3}\n[]')],
    [
      'of another project',
      (file) => {
        const other = setUp({ 'redis-cluster.config.json': { topology: 'single-endpoint' } });
        other.run();
        cpSync(other.files()[0], file);
      },
    ],
  ])('%s', (_, damage) => {
    const { run, files } = setUp();
    const first = run();
    files().forEach(damage);
    expect(run()).toEqual(first);
    expect(run().evaluated).toEqual([]);
  });

  test('in the place of the folder', () => {
    const { root, cache, run } = setUp();
    writeFileSync(cache, 'mine');
    expect([run(), run()]).toEqual([runWith('off', root), runWith('off', root)]);
    expect(readFileSync(cache, 'utf8')).toBe('mine');
  });
});

test('the files that were used longest ago make room, and no foreign file does', () => {
  const { cache, run, files } = setUp();
  const stale = path.join(cache, `${'a'.repeat(43)}.${'b'.repeat(43)}.cache`);
  const foreign = path.join(cache, 'notes.cache');
  for (const file of [stale, foreign]) {
    writeFiles(cache, { [path.basename(file)]: '' });
    truncateSync(file, MAX_CACHE_BYTES);
    utimesSync(file, 1, 1);
  }
  run();
  expect([existsSync(stale), existsSync(foreign), files().length]).toEqual([false, true, 2]);
});

describe('the location', () => {
  (process.platform === 'win32' ? test.skip : test)(
    "is the user's cache folder, unless that lies in the checkout",
    () => {
      const checkout = writeProject({ '.git/HEAD': '', 'app/package.json': {} });
      delete process.env.REDIS_CLUSTER_LINT_CACHE;
      process.env.XDG_CACHE_HOME = '/caches';
      expect(cacheFolderFor(checkout)).toBe('/caches/redis-cluster-lint');
      process.env.XDG_CACHE_HOME = path.join(checkout, '.cache');
      expect(cacheFolderFor(path.join(checkout, 'app'))).toBeUndefined();
    },
  );

  test.each([[['.']], [['map']], [['explain', 'src/user.ts:5']]])('is set by a flag of %j', async (args) => {
    const { root, cache, run } = setUp();
    const plain = await command(copyOf(root), ...args);
    expect(await command(root, ...args, '--cache-location', cache)).toEqual(plain);
    expect(run().analysed).toEqual([]);
    expect(await command(copyOf(root), `--cache-location=${cache}`, ...args)).toEqual(plain);
  });

  test('is set by the environment, which --no-cache overrules', async () => {
    const { root, cache } = setUp();
    process.env.REDIS_CLUSTER_LINT_CACHE = cache;
    await command(copyOf(root), '--no-cache');
    expect(existsSync(cache)).toBe(false);
    await command(root);
    expect(existsSync(cache)).toBe(true);
  });

  test('must be named after its flag', async () => {
    const { status, stderr } = await command(setUp().root, '--cache-location', '--strict');
    expect([status, stderr]).toEqual([2, expect.stringContaining('needs a folder')]);
  });
});

test('the plugin shares the cache, but never saves an unsaved buffer', async () => {
  const { root, cache, run } = setUp();
  process.env.REDIS_CLUSTER_LINT_CACHE = cache;
  const lint = (where: string, text: string) =>
    eslintIn(where, 'strict').lintText(text, { filePath: path.join(where, 'src/user.ts') });
  await lint(root, `${CALLER}// unsaved`);
  expect(existsSync(cache)).toBe(false);
  await lint(root, CALLER);
  expect(run().analysed).toEqual([]);
});
