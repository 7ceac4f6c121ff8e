import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { createProject } from '../../src/project/open.js';
import { type Files, writeProject } from '../support/folder.js';

/** A path from the root, `missing`, or `package NAME SUBPATH`. */
function resolveIn(root: string, specifier: string, importer = 'src/main.ts') {
  const project = createProject(root);
  const found = project.resolve(specifier, path.join(root, importer));
  if (found.kind === 'package') return `package ${found.name} ${found.subpath}`.trim();
  return found.kind === 'file' ? project.relativePath(found.file) : 'missing';
}

const empty = (...names: string[]): Files => Object.fromEntries(names.map((name) => [name, '']));

describe('in one package', () => {
  const root = writeProject({
    'package.json': {
      name: 'app',
      exports: { './keys': './dist/keys.js' },
      imports: { '#built/*': './dist/*.js', '#keys': './src/keys.ts', '#kv': 'ioredis' },
      dependencies: { redis6: 'npm:redis@6', redis: '4', linked: 'file:./vendor/linked' },
    },
    'tsconfig.json': '{ /* ours */ "extends": ["./base.json", "@absent/tsconfig"], }',
    'base.json': { compilerOptions: { baseUrl: 'src', paths: { '@/*': ['./*'], '@app/*': ['./*'] } } },
    'web/jsconfig.json': { compilerOptions: { paths: { '@/*': ['./lib/*'] } } },
    'broken/tsconfig.json': '{ oops',
    'vendor/linked/package.json': { name: 'linked' },
    'node_modules/there/index.js': '',
    ...empty('src/keys.ts', 'src/both.ts', 'src/both.js', 'src/types.d.ts', 'src/data.json', 'src/a.lua'),
    ...empty('src/lib/index.js', 'src/lib.d.ts', 'src/redis.ts', 'src/esm.mts', 'web/lib/keys.js'),
    ...empty('broken/a.ts', 'vendor/linked/index.js', 'src/guide.md'),
  });

  test.each([
    ['./keys', 'src/keys.ts'],
    ['./keys.js', 'src/keys.ts'],
    ['./esm.mjs', 'src/esm.mts'],
    ['./both.js', 'src/both.ts'],
    ['./types', 'src/types.d.ts'],
    ['./types.js', 'src/types.d.ts'],
    ['./lib', 'src/lib/index.js'],
    ['./data.json', 'src/data.json'],
    ['./a.lua?raw', 'src/a.lua'],
    ['../dist/keys.js', 'src/keys.ts'],
    ['@/keys', 'src/keys.ts'],
    ['keys', 'src/keys.ts'],
    ['#keys', 'src/keys.ts'],
    ['#built/keys', 'src/keys.ts'],
    ['app/keys', 'src/keys.ts'],
    ['linked', 'vendor/linked/index.js'],
    ['#kv', 'package ioredis'],
    ['redis', 'package redis'],
    ['redis6/dist', 'package redis dist'],
    ['node:fs/promises', 'package fs promises'],
    ['there', 'package there'],
    ['../node_modules/there/index.js', 'package there index.js'],
    ['@not/installed/a/b', 'package @not/installed a/b'],
    ...['./no', '@/no', '~/no', '#no', '@app/no', 'app/no', '', './\0'].map((name) => [name, 'missing']),
  ])('%j is %s', (specifier, expected) => {
    expect(resolveIn(root, specifier!)).toBe(expected);
  });

  test.each([
    ['src/main.js', './both', 'src/both.js'],
    ['web/main.js', '@/keys', 'web/lib/keys.js'],
    ['broken/main.ts', './a', 'broken/a.ts'],
    ['src/guide.md/0.js', './keys', 'src/keys.ts'],
  ])('from %s, %s is %s', (importer, specifier, expected) => {
    expect(resolveIn(root, specifier, importer)).toBe(expected);
  });

  test('paths keep the spelling of a root that is a link', () => {
    const link = path.join(writeProject({}), 'link');
    symlinkSync(root, link, 'junction');
    expect(resolveIn(link, './keys')).toBe('src/keys.ts');
  });
});

describe('a workspace member', () => {
  const workspace = (manifest: object, files: Files, more: Files = {}) =>
    writeProject({
      'package.json': { workspaces: ['kv', 'app'] },
      'app/package.json': {},
      'kv/package.json': { name: '@acme/kv', ...manifest },
      ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`kv/${name}`, content])),
      ...more,
    });
  const rootDir = { 'tsconfig.build.json': '{ "compilerOptions": { "outDir": "gen", "rootDir": "code" }, }' };

  test.each<[string, object, string, Files?]>([
    ['', {}, 'index.js'],
    ['', { main: 'dist/index.js' }, 'src/index.ts'],
    ['', { main: 'dist/src/main.js' }, 'src/main.ts'],
    ['', { main: 'build/cjs/main.cjs' }, 'src/main.js'],
    ['', { main: 'dist/kv.umd.js' }, 'src/index.ts'],
    ['', { main: 'gen/main.js' }, 'code/main.ts', rootDir],
    ['', { main: 'lib/index.js' }, 'lib/index.js', empty('src/index.js')],
    ['', { main: 'lib/index.js' }, 'src/index.ts', empty('lib/index.js')],
    ['', { types: 'api.d.ts' }, 'api.d.ts'],
    ['', { exports: { '@acme/source': './x/y.ts', default: './dist/z.js' } }, 'x/y.ts'],
    ['/keys', { exports: { './*': { require: './dist/commonjs/*/index.js' } } }, 'src/keys/index.ts'],
    ['/dist/keys', {}, 'src/keys.ts'],
    ['/keys', {}, 'keys.js'],
  ])('%j of %j is %s', (subpath, manifest, source, files = {}) => {
    const root = workspace(manifest, { [source]: '', ...files });
    expect(resolveIn(root, `@acme/kv${subpath}`, 'app/main.ts')).toBe(`kv/${source}`);
  });

  test('gives its source when it is installed and built', () => {
    const root = workspace(
      { main: 'dist/a.js' },
      { ...empty('dist/a.js', 'src/a.js'), '.gitignore': 'dist' },
    );
    mkdirSync(path.join(root, 'node_modules/@acme'), { recursive: true });
    symlinkSync(path.join(root, 'kv'), path.join(root, 'node_modules/@acme/kv'), 'junction');
    expect(resolveIn(root, '@acme/kv', 'app/main.ts')).toBe('kv/src/a.js');
  });

  test('is found from a member that has its own project file', () => {
    const root = workspace({}, empty('index.js'), { 'app/redis-cluster.config.json': {} });
    expect(resolveIn(path.join(root, 'app'), '@acme/kv')).toBe('../kv/index.js');
  });

  test.each([
    ['^4.0.0', 'package redis'],
    ['^1.0.0', 'kv/index.js'],
    ['workspace:*', 'kv/index.js'],
  ])('that shares a published name is, for %s, %s', (redis, expected) => {
    const root = workspace({ name: 'redis', version: '1.2.0' }, empty('index.js'), {
      'app/package.json': { dependencies: { redis } },
    });
    expect(resolveIn(root, 'redis', 'app/main.ts')).toBe(expected);
  });
});
