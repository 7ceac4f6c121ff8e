import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/folder.js';
import { BROKEN_KEYS, CALLER, RULE, SAFE_KEYS, shop } from '../support/shop.js';
import { consumer, shell } from './consumer.js';
import { openEditor } from './language-server.js';

const USER = 'src/user.ts';

describe.each([9, 10])('the language server with ESLint %i', (major) => {
  let root: string;
  let editor: Awaited<ReturnType<typeof openEditor>>;
  const rulesIn = async (file: string) => (await editor.diagnostics(file)).map(({ code }) => code);

  beforeEach(async () => {
    root = consumer(shop(BROKEN_KEYS), major);
    editor = await openEditor(root);
    await editor.open(USER, CALLER);
  });
  afterEach(() => editor.close());

  test('follows the unsaved buffer', async () => {
    expect(await editor.diagnostics(USER)).toMatchObject([{ code: RULE, range: { start: { line: 4 } } }]);
    await editor.type(USER, `\n\n${CALLER}`);
    expect(await editor.diagnostics(USER)).toMatchObject([{ code: RULE, range: { start: { line: 6 } } }]);
    await editor.type(USER, CALLER.replace(', settingsKey(userId)', ''));
    expect(await rulesIn(USER)).toEqual([]);
  });

  test('lints a file that has never been saved', async () => {
    await editor.open('src/new.ts', CALLER);
    expect(await rulesIn('src/new.ts')).toEqual([RULE]);
  });

  test("shows a builder that is saved, deleted, added or renamed at the caller's next lint", async () => {
    expect(await rulesIn(USER)).toEqual([RULE]);
    const [keys, moved] = [path.join(root, 'src/keys.ts'), path.join(root, 'src/moved.ts')];
    const steps: [string, () => void, string[]][] = [
      ['mended', () => writeFiles(root, { 'src/keys.ts': SAFE_KEYS }), []],
      ['broken', () => writeFiles(root, { 'src/keys.ts': BROKEN_KEYS }), [RULE]],
      ['deleted', () => rmSync(keys), []],
      ['added', () => writeFiles(root, { 'src/keys.ts': BROKEN_KEYS }), [RULE]],
      ['renamed away', () => renameSync(keys, moved), []],
      ['renamed back', () => renameSync(moved, keys), [RULE]],
    ];
    for (const [step, change, expected] of steps) {
      change();
      expect([step, await rulesIn(USER)]).toEqual([step, expected]);
    }
  });

  test('offers suggestions', async () => {
    await editor.type(
      USER,
      "import { redis } from './client.js';\nexport const load = (id: string) => redis.mget(`cart:${id}:a`, `cart:${id}:b`);\n",
    );
    const commands = (await editor.actions(USER)).map(({ command }) => command.command);
    expect(commands).toContain('eslint.applySuggestion');
  });
});

test('memory stays flat over 1,000 edits', () => {
  const edits = `import { readFileSync } from 'node:fs';
    import { ESLint } from 'eslint';
    const eslint = new ESLint();
    const text = readFileSync('${USER}', 'utf8');
    async function edit(from, to) {
      for (let n = from; n < to; n++) {
        // Each version is large, so that keeping them would show.
        const edited = text.replaceAll('userId', 'user' + n + 'Id') + '// ' + String(n).padEnd(50_000, '.');
        const [{ errorCount }] = await eslint.lintText(edited, { filePath: '${USER}' });
        if (errorCount !== 1) throw new Error('The finding was lost');
      }
      gc();
      return process.memoryUsage().heapUsed;
    }
    const before = await edit(0, 200);
    console.log(((await edit(200, 1200)) - before) / 2 ** 20);`;
  const root = consumer({ ...shop(BROKEN_KEYS), 'edits.js': edits });
  const { stdout, stderr } = shell(root, 'node --expose-gc edits.js');
  expect(stderr).toBe('');
  expect(Number.parseFloat(stdout)).toBeLessThan(5);
});
