import { requireProvableSlot as rule } from '../../rules/require-provable-slot.js';
import { testRule } from '../support/rule-tester.js';
import { lint } from '../support/lint.js';

testRule(rule, {
  valid: [
    "redis.mget('{a}1', '{a}2');",
    "redis.mget('a', 'b');",
    "redis.eval(lua, 2, 'a', 'b');",
    {
      code: 'redis.mget(`${process.env.NS}:a`, `${process.env.NS}:b`);',
      config: { values: { 'process.env.NS': '{a}' } },
    },
  ],
  invalid: [
    {
      code: 'export const load = (keys: string[]) => redis.mget(keys);',
      errors: [{ messageId: 'unproved', column: 41 }],
    },
    {
      code: 'export const run = (lua: string, keys: string[]) => redis.eval(lua, keys.length, ...keys);',
      errors: [{ messageId: 'unproved' }],
    },
  ],
});

test.each([
  ['a prefix', 'redis.mget(`${process.env.NS}:a`, `${process.env.NS}:b`);', /`values`.*"process\.env\.NS"/],
  ['a receiver', "import { store } from '@acme/cache'; store.mget('a', 'b');", /`clients`.*"store"/],
  [
    'an import',
    "import { key } from './gone'; redis.mget(key(1), key(2));",
    /'\.\/gone' does not resolve.*`paths`/,
  ],
  [
    'shared state in plain words',
    "let ns = '{a}'; export const reset = () => { ns = 'b'; }; export const run = () => redis.mget(`${ns}:a`, `${ns}:b`);",
    /depending on what last set `ns`, which/,
  ],
  [
    'the prefix, rather than the branch that picks it',
    `import Redis from 'ioredis'; import { settings } from '@acme/settings';
    const kv = new Redis({ keyPrefix: settings.isLocal ? '' : settings.prefix }); kv.mget('a', 'b');`,
    /`settings\.prefix` in .* may or may not hold a hash tag.*"settings\.prefix"/,
  ],
  ['a script', "redis.eval('local a = 1\\nreturn (', 1, 'a');", /does not parse at line 2/],
  [
    'a batch',
    "import { audit } from 'audit'; export function run() { const tx = redis.multi(); audit(tx); tx.exec(); }",
    /goes to `audit`/,
  ],
])('the reason names %s', (_, code, reason) => {
  expect(lint(code, { rules: [rule] })).toMatchObject([{ message: expect.stringMatching(reason) }]);
});

test('names a file that may use Redis and does not parse', () => {
  expect(lint({ 'broken.ts': "redis.mget('a', " }, { rules: [rule] })).toMatchObject([
    { file: 'broken.ts', line: 1, messageId: 'skipped' },
  ]);
});

test('the entry that a reason asks for settles the site', () => {
  const code = "import { store } from '@acme/cache'; export const run = () => store.mget('{a}1', 'b');";
  const [, entry] = /\(("[^"]+": "\w+")\)/.exec(lint(code, { rules: [rule] })[0]!.message)!;
  expect(lint(code, { rules: [rule], config: { clients: JSON.parse(`{${entry}}`) } })).toEqual([]);
});

const moveUnder = (prefix: string): string => `redis.rename(\`\${${prefix}}:a\`, \`\${${prefix}}:b\`)`;

test.each([
  `export const run = () => ${moveUnder('process.env["NS"]')};`,
  'export const run = () => redis.rename(process.env.FROM, `{x}:b`);',
  `export const run = (options) => ${moveUnder('options?.area')};`,
  `export const run = ({ keyPrefix }) => ${moveUnder('keyPrefix')};`,
  `import { getPrefix } from 'acme'; export const run = () => ${moveUnder('getPrefix()')};`,
  `import { AREA } from './gone'; export const run = () => ${moveUnder('AREA')};`,
  `import settings from './gone'; export const run = () => ${moveUnder('settings.area')};`,
])('the value that a reason asks for settles %s', (code) => {
  const [, name] = /\("([^"]+)": "…"\)/.exec(lint(code, { rules: [rule] })[0]!.message)!;
  expect(lint(code, { rules: [rule], config: { values: { [name!]: '{x}' } } })).toEqual([]);
});

test.each([
  "import { Queue } from 'bullmq'; export const open = (name) => new Queue(name);",
  `import config from 'config'; export const run = () => ${moveUnder("config.get('prefix')")};`,
  "import { addPrefix } from 'acme'; export const run = (a, b) => redis.rename(addPrefix(a) + ':a', addPrefix(a) + ':b');",
  "import { keyOf } from './gone'; export const run = (a, b) => redis.rename(keyOf(a), keyOf(b));",
])('no value is asked for where it would replace unrelated ones: %s', (code) => {
  expect(lint(code, { rules: [rule] })).toMatchObject([{ message: expect.not.stringContaining('`values`') }]);
});

test.each(['acme.pool[zone]', "acme.get('kv')", 'new acme.Store()'])(
  'the variable that a reason asks for settles %s',
  (receiver) => {
    const program = (body: string): string =>
      `import acme from 'acme'; import type { Cluster } from 'ioredis'; export function run(zone) { ${body}.mget('{a}1', 'b'); }`;
    expect(lint(program(receiver), { rules: [rule] })[0]!.message).toContain('Keep it in a variable');
    expect(lint(program(`const kv: Cluster = ${receiver}; kv`), { rules: [rule] })).toEqual([]);
    const config = { clients: { kv: 'ioredis' } } as const;
    expect(lint(program(`const kv = ${receiver}; kv`), { rules: [rule], config })).toEqual([]);
  },
);
