// Links, special files and files that go away. None may stall the run, end it, or lead it out of the project.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { withClient } from '../support/client.js';
import { command } from '../support/command.js';
import { writeProject } from '../support/folder.js';
import { BROKEN_KEYS, CALLER, shop } from '../support/shop.js';
import { runInChild, strictReport } from './child.js';

const CROSSES = '1 multi-key site: 0 proved, 1 cross, 0 unproved';
const UNPROVED = '1 multi-key site: 0 proved, 0 cross, 1 unproved';

const onPosix = process.platform === 'win32' ? describe.skip : describe;
const makeFifo = (root: string, name: string) => execFileSync('mkfifo', [path.join(root, name)]);
const link = (root: string, name: string, target: string) => fs.symlinkSync(target, path.join(root, name));

onPosix('symbolic links', () => {
  test('loops are not followed', () => {
    const root = writeProject(shop(BROKEN_KEYS));
    link(root, 'src/up', '..');
    link(root, 'src/a.ts', 'b.ts');
    link(root, 'src/b.ts', 'a.ts');
    link(root, 'src/tsconfig.json', 'tsconfig.json');
    expect(strictReport(root)).toContain(CROSSES);
  });

  test('an import of a loop is unproved', () => {
    const root = writeProject(shop(BROKEN_KEYS));
    fs.rmSync(path.join(root, 'src/keys.ts'));
    link(root, 'src/keys.ts', 'keys.ts');
    expect(strictReport(root)).toMatch(new RegExp(`does not resolve[^]*${UNPROVED}`));
  });

  test('a project that is reached through one gives the same report', () => {
    const [root, other] = [writeProject(shop(BROKEN_KEYS)), writeProject({})];
    link(other, 'app', root);
    expect(runInChild(other, ['app']).stdout.replaceAll('app/', '')).toBe(runInChild(root, []).stdout);
  });
});

onPosix('a FIFO, whose reader would wait forever,', () => {
  test.each(['src/other.ts', '.gitignore', 'tsconfig.json', 'package-lock.json', 'pnpm-workspace.yaml'])(
    'is not opened as %s',
    (name) => {
      const root = writeProject(shop(BROKEN_KEYS));
      makeFifo(root, name);
      expect(strictReport(root)).toContain(CROSSES);
    },
  );

  test('is not opened as an import', () => {
    const root = writeProject(shop(BROKEN_KEYS));
    fs.rmSync(path.join(root, 'src/keys.ts'));
    makeFifo(root, 'src/keys.ts');
    expect(strictReport(root)).toContain(UNPROVED);
  });

  test.each([
    ['redis-cluster.config.json', []],
    ['src/other.ts', ['src/other.ts']],
  ])('is refused as %s', (name, args) => {
    const root = writeProject(shop(BROKEN_KEYS));
    makeFifo(root, name);
    expect(runInChild(root, args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not a regular file'),
    });
  });
});

onPosix("a script's path", () => {
  const LUA = "redis.call('get', 'secret')";
  const projectReading = (file: string) =>
    writeProject(
      withClient({
        'inside.lua': LUA,
        'main.ts': `import { readFileSync } from 'node:fs';
          export const run = (id) => redis.eval(readFileSync(${JSON.stringify(file)}, 'utf8'), 1, \`user:{\${id}}\`);`,
      }),
    );
  const outside = () => path.join(writeProject({ 'outside.lua': LUA }), 'outside.lua');

  function expectUnread(root: string) {
    const report = strictReport(root);
    expect(report).toContain(UNPROVED);
    expect(report).not.toContain('secret');
  }

  test('is read inside the project', () => {
    expect(strictReport(projectReading('inside.lua'))).toMatch(new RegExp(`secret[^]*${CROSSES}`));
  });

  test('is not read if it names a FIFO', () => {
    const root = projectReading('pipe.lua');
    makeFifo(root, 'pipe.lua');
    expectUnread(root);
  });

  test('is not read if it leaves the project', () => {
    const file = outside();
    expectUnread(projectReading(file));
    expectUnread(projectReading(path.join('..', path.basename(path.dirname(file)), 'outside.lua')));
  });

  test('is not read if a link takes it out of the project', () => {
    const root = projectReading('link.lua');
    link(root, 'link.lua', outside());
    expectUnread(root);
  });

  test.each(['.', '\0', 'a'.repeat(5000)])('is not read if it can name no file (%#)', (file) => {
    expectUnread(projectReading(file));
  });
});

// Permissions do not stop root, and a race cannot be timed, so the system's answers are staged.
describe('when the system refuses', () => {
  afterEach(() => jest.restoreAllMocks());

  function refuse(method: 'readFileSync' | 'readdirSync', target: string, code: string) {
    const real = fs[method] as (...args: unknown[]) => unknown;
    jest.spyOn(fs, method).mockImplementation(((name: unknown, ...rest: unknown[]) => {
      if (name === target) throw Object.assign(new Error(code), { code, syscall: 'open' });
      return real(name, ...rest);
    }) as never);
  }

  const withSecondCaller = () =>
    writeProject({ ...shop(BROKEN_KEYS), 'src/admin/user.ts': CALLER.replaceAll('./', '../') });

  describe.each([
    ['may not be read', 'EACCES'],
    ['vanishes after it is listed', 'ENOENT'],
  ])('what %s', (_, code) => {
    test.each([
      ['readFileSync', 'src/admin/user.ts'],
      ['readdirSync', 'src/admin'],
    ] as const)('is named, and the rest is checked (%s)', async (method, name) => {
      const root = withSecondCaller();
      refuse(method, path.join(root, name), code);
      expect(await command(root)).toMatchObject({
        stdout: expect.stringContaining(CROSSES),
        stderr: `redis-cluster-lint: ${name} was not checked: it cannot be read.\n`,
      });
    });

    test('leaves the sites that need it unproved', async () => {
      const root = writeProject(shop(BROKEN_KEYS));
      refuse('readFileSync', path.join(root, 'src/keys.ts'), code);
      expect((await command(root, '--strict')).stdout).toMatch(new RegExp(`cannot be read[^]*${UNPROVED}`));
    });
  });
});
