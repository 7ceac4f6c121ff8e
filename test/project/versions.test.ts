import path from 'node:path';
import { createProject, projectAt } from '../../src/project/open.js';
import { type Files, writeProject } from '../support/folder.js';

function versionIn(files: Files, file = 'a.js') {
  const root = writeProject(files);
  return projectAt(path.join(root, file)).versionOf('redis', path.join(root, file));
}

const wanting = (redis: string): Files => ({ 'package.json': { dependencies: { redis } } });
const yarn = (...entries: string[][]) => entries.map(([head, line]) => `${head}:\n  ${line}\n`).join('\n');

test.each([
  ['^4.2.1', '4.2.1'],
  ['5.x || 4', '4.0.0'],
  ['npm:redis@~3.1', '3.1.0'],
  ['*', undefined],
  ['latest', undefined],
  ['github:redis/node-redis', undefined],
])('the lowest of %s is %s', (range, expected) => {
  expect(versionIn(wanting(range))).toBe(expected);
});

test.each<[string, Files]>([
  [
    'installed',
    {
      'node_modules/redis/package.json': { version: '4.6.0' },
      'yarn.lock': yarn(['redis@^4', 'version "4.1.0"']),
    },
  ],
  ['npm 1', { 'package-lock.json': { dependencies: { redis: { version: '4.6.0' } } } }],
  ['npm 3', { 'package-lock.json': { packages: { 'node_modules/redis': { version: '4.6.0' } } } }],
  ['pnpm 5', { 'pnpm-lock.yaml': 'specifiers:\n  redis: ^4\n\ndependencies:\n  redis: 4.6.0_a@1.0.0\n' }],
  [
    'pnpm 6',
    {
      'pnpm-lock.yaml':
        'dependencies:\r\n  redis:\r\n    specifier: ^4.0.0\r\n    version: 4.6.0(a@1.0.0)\r\n',
    },
  ],
  [
    'Yarn 1',
    { 'yarn.lock': yarn(['redis@^3', 'version "3.1.2"'], ['redis@^4, redis@^4.5', 'version "4.6.0"']) },
  ],
  [
    'Yarn 4',
    { 'yarn.lock': yarn(['"redis@npm:^3"', 'version: 3.1.2'], ['"redis@npm:^4"', 'version: 4.6.0']) },
  ],
  ['Yarn resolution', { 'yarn.lock': yarn(['"redis@npm:4.6.0"', 'version: 4.6.0']) }],
])('the %s version comes before the range', (_, files) => {
  expect(versionIn({ ...wanting('^4'), ...files })).toBe('4.6.0');
});

describe('in a workspace', () => {
  const members = (a: string, b: string): Files => ({
    'package.json': { workspaces: ['a', 'b'] },
    'a/package.json': { dependencies: { redis: a } },
    'b/package.json': { devDependencies: { redis: b } },
  });
  const importer = (name: string, version: string) =>
    `  ${name}:\n    dependencies:\n      '@a/redis':\n        version: 9.0.0\n      redis:\n        version: ${version}\n\n`;
  const npm = { 'node_modules/redis': { version: '4.6.0' }, 'b/node_modules/redis': { version: '5.1.0' } };

  test.each<[string, Files]>([
    ['npm', { 'package-lock.json': { packages: npm } }],
    [
      'pnpm',
      { 'pnpm-lock.yaml': `importers:\n\n${importer('a', '4.6.0')}${importer('b', '5.1.0')}packages:\n` },
    ],
    [
      'catalogs',
      {
        ...members('catalog:', 'catalog:next'),
        'pnpm-workspace.yaml':
          'packages: [a, b]\ncatalog: { redis: ^4.6.0 }\ncatalogs: { next: { redis: 5.1 } }',
      },
    ],
  ])('each member has its own version, by %s', (_, files) => {
    const versions = ['a/x.js', 'b/x.js'].map((file) => versionIn({ ...members('4', '5'), ...files }, file));
    expect(versions).toEqual(['4.6.0', '5.1.0']);
  });

  test('a member depends on what it or the root lists, and knows its own folder', () => {
    const root = writeProject({
      'package.json': { private: true, main: 'x.js', workspaces: ['*'], dependencies: { kv: 'npm:redis@6' } },
      'a/package.json': { main: 'x.js', peerDependencies: { ioredis: '5' } },
      'a/esm/package.json': { type: 'module' },
      'b/package.json': {},
    });
    const project = createProject(root);
    const facts = ['x.js', 'a/esm/x.js', 'b/x.js']
      .map((name) => path.join(root, name))
      .map((file) => [
        project.relativePath(project.packageDirectory(file)),
        project.dependsOn('ioredis', file),
        project.versionOf('redis', file),
        project.isPublished(file),
      ]);
    expect(facts).toEqual([
      ['', false, '6.0.0', false],
      ['a', true, '6.0.0', true],
      ['b', false, '6.0.0', false],
    ]);
  });
});

test("another project's installation says nothing", () => {
  const outer = { 'node_modules/redis/package.json': { version: '6.0.0' } };
  expect(versionIn({ ...outer, 'app/package.json': {} }, 'app/a.js')).toBeUndefined();
});
