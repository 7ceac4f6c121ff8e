import path from 'node:path';
import type { Rule } from '../../rules/rule.js';
import { messageOf, printable, runRule, settingIn } from '../../rules/run.js';
import { projectFor } from '../../src/project/open.js';
import { analyse } from '../../src/sites/analyse.js';
import type { Analysis } from '../../src/sites/model.js';
import { writeProject } from '../support/folder.js';
import { analysisOf } from '../support/lint.js';

const findingIn = (file: string, key = 'a') => ({
  place: { file, start: 0, end: 1 },
  messageId: 'bad',
  data: { key },
});

const ruleWith = (check: Rule['check'], more: Partial<Rule> = {}): Rule => ({
  name: 'example',
  description: 'An example',
  preset: 'recommended',
  severity: 'error',
  messages: { bad: '`{{key}}` and {{ other }}' },
  check,
  ...more,
});

const newAnalysis = () => analysisOf({});

test('findings are grouped by file', () => {
  const rule = ruleWith(() => [findingIn('/a', '1'), findingIn('/b', '2'), findingIn('/a', '3')]);
  const keys = [...runRule(newAnalysis(), rule)].map(([file, findings]) => [
    file,
    findings.map(({ data }) => data.key),
  ]);
  expect(keys).toEqual([
    ['/a', ['1', '3']],
    ['/b', ['2']],
  ]);
});

test('a rule checks once for each analysis and set of options', () => {
  const check = jest.fn<[], [Analysis, object]>(() => []);
  const rule = ruleWith(check, { options: { properties: {}, defaults: { limit: 1, deep: true } } });
  const analysis = newAnalysis();
  for (const options of [undefined, {}, { limit: 1 }, { limit: 2 }, { limit: 2 }])
    runRule(analysis, rule, options);
  runRule(newAnalysis(), rule);
  expect(check.mock.calls.map(([, options]) => options)).toEqual(
    [1, 2, 1].map((limit) => ({ limit, deep: true })),
  );
});

test('findings follow a file that only the rule reads', () => {
  const root = writeProject({ 'main.ts': '', 'other.ts': '' });
  const other = path.join(root, 'other.ts');
  const rule = ruleWith(({ project }) => [findingIn('/a', project.readText(other))]);
  const keysAfter = (text: string) => runRule(analyse(projectFor(other, text)), rule).get('/a')![0]!.data.key;
  expect(['// one', '// two'].map(keysAfter)).toEqual(['// one', '// two']);
});

test('braces in data are not placeholders', () => {
  const data = { key: 'user:{{other}}:$&', other: '{${id}}' };
  expect(
    messageOf(
      ruleWith(() => []),
      { messageId: 'bad', data },
    ),
  ).toBe('`user:{{other}}:$&` and {${id}}');
});

test('control characters in data are spelled out', () => {
  const [finding] = runRule(
    newAnalysis(),
    ruleWith(() => [findingIn('/a', 'a\x1b[2J\n')]),
  ).get('/a')!;
  expect(finding!.data.key).toBe('a\\u001b[2J\\n');
});

test.each([
  ['\r\t\0', '\\r\\t\\u0000'],
  ['\x7f\x9b', '\\u007f\\u009b'],
  ['\u2028\u202e', '\\u2028\\u202e'],
  ['日本 é 🔑 "\\', '日本 é 🔑 "\\'],
])('printable, case %#', (text, expected) => {
  expect(printable(text)).toBe(expected);
});

test('strict holds every rule, with its own options', () => {
  const options = { properties: {}, defaults: { limit: 9 }, strict: { limit: 1 } };
  const rule = ruleWith(() => [], { preset: 'strict', severity: 'warn', options });
  expect(settingIn('recommended', rule)).toEqual({ rule, severity: 'off' });
  expect(settingIn('strict', rule)).toEqual({ rule, severity: 'warn', options: { limit: 1 } });
});
