import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { ESLint } from 'eslint';
import { command } from '../support/command.js';
import { eslintIn, lintFolder } from '../support/eslint.js';
import { REPOSITORY, writeFiles, writeProject } from '../support/folder.js';
import { BROKEN_KEYS, CALLER, RULE, shop } from '../support/shop.js';

const FIXTURES = path.join(REPOSITORY, 'fixtures');

function findingsOf(results: ESLint.LintResult[]) {
  // Copied, because ESLint's objects come from outside Jest's realm.
  const plain: ESLint.LintResult[] = JSON.parse(JSON.stringify(results));
  const ours = ({ ruleId }: { ruleId: string | null }) => ruleId?.startsWith('redis-cluster/');
  return plain
    .map(({ filePath, messages, suppressedMessages }) => ({
      filePath,
      messages: messages.filter(ours),
      suppressedMessages: suppressedMessages.filter(ours),
    }))
    .filter(({ messages, suppressedMessages }) => messages.length + suppressedMessages.length > 0)
    .sort((a, b) => a.filePath.localeCompare(b.filePath));
}

/** Checks that both give the same findings, down to ranges and suggestions, and returns them. */
async function agreedFindings(root: string, preset: 'recommended' | 'strict' = 'recommended') {
  const { stdout } = await command(root, '--format', 'json', ...(preset === 'strict' ? ['--strict'] : []));
  const findings = findingsOf(JSON.parse(stdout));
  expect(findings).toEqual(findingsOf(await lintFolder(eslintIn(root, preset), root)));
  return findings;
}

describe('on the fixtures', () => {
  test.each(['recommended', 'strict'] as const)(
    'the demo, with %s',
    async (preset) => {
      expect(await agreedFindings(path.join(FIXTURES, 'demo'), preset)).not.toEqual([]);
    },
    60_000,
  );

  test.each(readdirSync(path.join(FIXTURES, 'cases')))(
    'the cases of %s, each a project of its own',
    async (group) => {
      const root = writeProject({});
      for (const name of readdirSync(path.join(FIXTURES, 'cases', group))) {
        writeFiles(root, { [`${name}/package.json`]: {} });
        cpSync(path.join(FIXTURES, 'cases', group, name), path.join(root, name), { recursive: true });
      }
      await agreedFindings(root, 'strict');
    },
    60_000,
  );
});

const before = (comment: string) => CALLER.replace('  return', `  ${comment}\n  return`);

test.each([
  ['no comment', CALLER, 1],
  ['CRLF and a byte-order mark', `\uFEFF${CALLER.replaceAll('\n', '\r\n')}`, 1],
  [
    'wide characters and line separators',
    `/* 🔑\u2028é\r */${CALLER.replace('return', '/* 日本🔑 */ return')}`,
    1,
  ],
  ['disable-next-line', before(`// eslint-disable-next-line ${RULE} -- one node only`), 0],
  ['disable-next-line for all rules', before('// eslint-disable-next-line'), 0],
  ['the same with CRLF', before('// eslint-disable-next-line').replaceAll('\n', '\r\n'), 0],
  ['the same with a reason', before('// eslint-disable-next-line -- known'), 0],
  [
    'disable-line in a list',
    CALLER.replace('));', `)); // eslint-disable-line no-console, acme/other, ${RULE}`),
    0,
  ],
  ['disable for the file', `/* eslint-disable */\n${CALLER}`, 0],
  ['disable, then enable', `/* eslint-disable */\n${before(`/* eslint-enable ${RULE} */`)}`, 1],
  ['another rule disabled', before('// eslint-disable-next-line no-console'), 1],
  ['a directive in a string', `const note = '/* eslint-disable */';\n${CALLER}`, 1],
  ['the rule turned off', `/* eslint ${RULE}: off */\n${CALLER}`, 0],
  ['the rule turned down', `/* eslint ${RULE}: warn */\n${CALLER}`, 1],
])('with %s', async (_, caller, count) => {
  const findings = await agreedFindings(writeProject({ ...shop(BROKEN_KEYS), 'src/user.ts': caller }));
  expect(findings.flatMap(({ messages }) => messages)).toHaveLength(count);
});

test('with a comment that turns a strict rule on', async () => {
  const caller = `/* eslint redis-cluster/require-provable-slot: error */\n${CALLER.replace('./keys.js', './missing.js')}`;
  const findings = await agreedFindings(writeProject({ ...shop(BROKEN_KEYS), 'src/user.ts': caller }));
  expect(findings).toMatchObject([{ messages: [{ ruleId: 'redis-cluster/require-provable-slot' }] }]);
});
