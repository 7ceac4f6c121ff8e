import path from 'node:path';
import { asCode, partsOf } from '../../src/map/prose.js';
import { command } from '../support/command.js';
import { REPOSITORY, writeProject } from '../support/folder.js';
import { HOSTILE, HOSTILE_PROJECT, SHOWN } from './hostile.js';
import { mapAt, projectOf } from './support.js';

const DEMO = path.join(REPOSITORY, 'fixtures/demo');

const render = async (root: string, format: string, ...args: string[]) =>
  (await command(root, 'map', '--format', format, ...args)).stdout;

test.each(['table', 'markdown'])("the demo's map as %s", async (format) => {
  expect(await render(DEMO, format)).toMatchSnapshot();
});

test("the demo's map fits the schema", async () => {
  expect((await mapAt(DEMO)).work[0].cause).toBe('`profileKey()` and `settingsKey()` make 2 commands cross');
});

test('Markdown is the same wherever the project lies, and in whatever order paths are given', async () => {
  const files = {
    'a/package.json': {},
    'a/main.ts': "import { Cluster } from 'ioredis';\nnew Cluster([]).mget('x', 'y');",
    'b/package.json': {},
    'b/main.ts': "import { Cluster } from 'ioredis';\nnew Cluster([]).mget('x', 'y');",
  };
  const first = await render(writeProject(files), 'markdown', 'a', 'b');
  expect(first).toContain('b/main.ts:2');
  expect(await render(writeProject(files), 'markdown', 'b', 'a')).toBe(first);
});

test('a table that is wider than the screen is printed as records, with nothing cut', async () => {
  const key = 'k'.repeat(200);
  expect(await render(projectOf(`redis.get('${key}');`), 'table')).toContain(
    `Key families\n  Pattern   ${key}\n  Type      string\n  Built at  main.ts:1\n  Readers   GET main.ts:1\n`,
  );
});

test('a project without Redis says that nothing was checked', async () => {
  expect(await command(writeProject({ 'main.ts': 'export {};' }), 'map')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('No Redis client found'),
  });
});

describe('text from the source stays text', () => {
  const hostile = (format: string) => render(projectOf(HOSTILE_PROJECT), format, '--sample', 'keys.txt');

  test.each(['table', 'markdown', 'json'])('%s has nothing that steers a terminal', async (format) => {
    expect(await hostile(format)).not.toMatch(/[^\n\P{Cc}]|\p{Bidi_Control}/u);
  });

  test('the table spells it out', async () => {
    expect(await hostile('table')).toContain(`${SHOWN}:\${id}`);
  });

  test('JSON keeps it exactly', async () => {
    expect(JSON.parse(await hostile('json')).hotSpots[0].name).toBe(HOSTILE);
  });

  test('in Markdown it opens no tag, ends no cell and no label', async () => {
    const markdown = await hostile('markdown');
    expect(new Set(markdown.match(/<[^>]*>/g))).toEqual(new Set(['<code>', '</code>', '<br>']));
    for (const table of markdown.match(/(^\|.*\n)+/gm))
      expect(
        new Set(
          table
            .trim()
            .split('\n')
            .map((row) => row.split('|').length),
        ).size,
      ).toBe(1);
    expect(markdown).toMatch(/^ {2}key0\["#60;#47;script[^"`|]*"\]$/m);
    const decoded = markdown.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    expect(decoded).toContain(`<code>${SHOWN}:\${id}</code> and \`other:\${id}\` make 1 command cross`);
  });

  test.each(['a', 'a`b', '`', '``a`', ' a '])('%j comes back whole from a sentence', (code) => {
    expect(partsOf(`${asCode(code)} and ${asCode('b')}`)).toEqual(['', { code }, ' and ', { code: 'b' }, '']);
  });
});
