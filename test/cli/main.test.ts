import manifest from '../../package.json';
import { command } from '../support/command.js';
import { writeProject } from '../support/folder.js';
import { BROKEN_KEYS, shop } from '../support/shop.js';

test('--version', async () => {
  expect(await command('/', '--version')).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
});

test('--help names the subcommands and flags', async () => {
  const { status, stdout } = await command('/', '--help');
  expect(status).toBe(0);
  for (const word of ['explain FILE:LINE', 'slot KEY...', '--strict', '--format'])
    expect(stdout).toContain(word);
});

test("a subcommand's help is its own", async () => {
  const { stdout } = await command('/', 'slot', '-h');
  expect(stdout).toContain('slot KEY...');
  expect(stdout).toContain('0 is one slot, 1 is several');
  expect(stdout).not.toContain('--strict');
});

const config = (content: string | object) => ({ 'redis-cluster.config.json': content });

test.each([
  [['--stricter'], {}, "Unknown option '--stricter'. See --help."],
  [['--format'], {}, 'argument missing'],
  [
    ['--format', 'constructor'],
    {},
    "--format must be one of stylish, json, sarif, github, not 'constructor'.",
  ],
  [['src', 'scr'], {}, "Cannot read 'scr': there is no such file or folder."],
  [['--strict', 'map'], {}, 'A subcommand comes before the flags'],
  [['src/**/*.ts'], {}, 'Globs are not expanded'],
  [['a\nb'], {}, "Cannot read 'a\\nb'"],
  [['docs'], { 'docs/guide.md': '' }, "Nothing to lint in 'docs'"],
  [['--suppressions-location', 'known.json'], {}, 'Cannot read the suppressions in known.json'],
  [[], { 'eslint-suppressions.json': '{' }, 'Cannot read the suppressions in eslint-suppressions.json'],
  [[], config('{ "topology" }'), 'it is not valid JSON'],
  [[], config({ topology: 'ring' }), 'topology must be'],
  [[], config({ rules: { 'no-such': 'off' } }), '"rules.no-such" is not a rule. The rules are: '],
  [[], config({ rules: { 'no-cross-slot-command': 'fatal' } }), 'no-cross-slot-command'],
  [
    [],
    config({ rules: { 'no-cross-slot-command': ['warn', { depth: 1 }] } }),
    'has no option "depth". Its options are: none',
  ],
  [['slot'], {}, 'Name at least one key'],
  [['explain', 'src/user.ts'], {}, 'Name one position'],
  [['explain', 'src:3'], {}, 'Cannot explain src'],
  [['explain', 'src/user.ts:3'], {}, 'No Redis call or key is known at src/user.ts:3.'],
])('%j with %j gets one line and status 2', async (args, files, expected) => {
  const { status, stdout, stderr } = await command(writeProject({ ...shop(BROKEN_KEYS), ...files }), ...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^redis-cluster-lint: .*\n$/);
  expect(stderr).toContain(expected);
});
