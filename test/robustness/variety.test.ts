// Ordinary differences between source trees change no finding, in the command or in ESLint.
import path from 'node:path';
import { command } from '../support/command.js';
import { eslintIn, lintFolder } from '../support/eslint.js';
import { writeProject, type Files } from '../support/folder.js';
import { BROKEN_KEYS, CALLER, RULE, shop } from '../support/shop.js';

type Results = { filePath: string; messages: any[] }[];

/** Each finding with the text that its lines and columns mark, and its message without file names. */
function marked(results: Results, root: string, files: Files) {
  return results.flatMap(({ filePath, messages }) =>
    messages.map(({ ruleId, message, line, column, endColumn }) => {
      const source = files[path.relative(root, filePath).replaceAll(path.sep, '/')] as string;
      const lines = source.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
      return {
        ruleId,
        message: message.replace(/ \([^()]+:\d+\)/g, ''),
        text: lines[line - 1]!.slice(column - 1, endColumn - 1),
      };
    }),
  );
}

async function byCommand(files: Files, folder = '.') {
  const root = writeProject(files);
  const { stdout, stderr } = await command(path.join(root, folder), '--format', 'json');
  expect(stderr).not.toContain('was not checked');
  return marked(JSON.parse(stdout), root, files);
}

async function byEslint(files: Files) {
  const root = writeProject(files);
  return marked(await lintFolder(eslintIn(root), root), root, files);
}

const PLAIN = shop(BROKEN_KEYS);
const everyFile = (change: (text: string) => string, rename = (name: string) => name): Files =>
  Object.fromEntries(Object.entries(PLAIN).map(([name, text]) => [rename(name), change(text)]));
const caller = (name: string, text: string): Files => ({
  ...PLAIN,
  'src/user.ts': '',
  [`src/${name}`]: text,
});
const withExtension = (letter: string) =>
  everyFile(
    (text) => text.replaceAll('.js', `.${letter}js`),
    (name) => name.replace('.ts', `.${letter}ts`),
  );
const aliased = (tsconfig: string, more: Files = {}) => ({
  ...caller('user.ts', CALLER.replace('./keys.js', '@/keys')),
  'tsconfig.json': tsconfig,
  ...more,
});
const PATHS = '"compilerOptions": { "paths": { "@/*": ["./src/*"] } }';

let expected: Awaited<ReturnType<typeof byCommand>>;
beforeAll(async () => {
  expected = await byCommand(PLAIN);
});

test('the plain project has one finding, on a key', () => {
  expect(expected).toEqual([
    {
      ruleId: RULE,
      message: expect.stringContaining('CROSSSLOT'),
      text: expect.stringMatching(/^\w+Key\(userId\)$/),
    },
  ]);
});

test.each<[string, Files]>([
  ['CRLF', everyFile((text) => text.replaceAll('\n', '\r\n'))],
  ['CR alone', everyFile((text) => text.replaceAll('\n', '\r'))],
  ['a byte-order mark', everyFile((text) => `\uFEFF${text}`)],
  ['a byte-order mark on the line of the call', everyFile((text) => `\uFEFF${text.replaceAll('\n', ' ')}`)],
  ['blank lines and tabs', everyFile((text) => text.replaceAll('\n', '\n\n\t'))],
  ['a shebang', everyFile((text) => `#!/usr/bin/env node\n${text}`)],
  ['emoji before the key', caller('user.ts', CALLER.replace('mget(', 'mget(/* 🔑👩‍👩‍👧 é 日本 */ '))],
  ['JSX', caller('user.tsx', CALLER.replace(/return (.*);/, "return <p title='a'>it's {$1}</p>;"))],
  [
    'JSX in a .js file',
    caller('user.js', CALLER.replace(': string', '').replace(/return (.*);/, 'return <>{$1}</>;')),
  ],
  [
    'decorators',
    caller(
      'user.ts',
      `${CALLER.replace('export function loadUser(', '@Injectable() export class Users { @Get() load(@Param() ')}}`,
    ),
  ],
  ['.mts', withExtension('m')],
  ['.cts', withExtension('c')],
  [
    'spaces, accents and brackets in paths',
    everyFile(String, (name) => name.replace('src', 'my café/[id] #1 100%')),
  ],
  ['a tsconfig with comments', aliased(`\uFEFF// ours\r\n{ /* aliases */ ${PATHS}, }`)],
  [
    'a tsconfig that extends a missing package',
    aliased(`{ "extends": "@acme/tsconfig/base.json", ${PATHS} }`),
  ],
  [
    'a tsconfig that extends a missing file',
    aliased(`{ "extends": "./.generated/tsconfig.json", ${PATHS} }`),
  ],
  [
    'a tsconfig that refers to a missing project',
    aliased(`{ "references": [{ "path": "./gone" }], ${PATHS} }`),
  ],
  [
    'a tsconfig that extends another',
    aliased('{ "extends": "./base.json" }', { 'base.json': `{ ${PATHS} }` }),
  ],
  ['a tsconfig that extends itself', { ...PLAIN, 'tsconfig.json': { extends: './tsconfig.json' } }],
  ['a tsconfig that does not parse', { ...PLAIN, 'tsconfig.json': '{ "compilerOptions": ' }],
  ['an empty tsconfig', { ...PLAIN, 'tsconfig.json': '' }],
  ['a package.json with a byte-order mark', { ...PLAIN, 'package.json': '\uFEFF{ "name": "a" }\r\n' }],
])('with %s', async (_, files) => {
  expect(await byCommand(files)).toEqual(expected);
  expect(await byEslint(files)).toEqual(expected);
});

test.each([
  [
    'user.vue',
    `<template>\r\n<p title="a > b">🔑 it's</p></template>\r\n<script setup lang="ts">${CALLER}</script>`,
  ],
  [
    'user.svelte',
    `<svelte:head><script src="a.js" /></svelte:head><script lang="ts">${CALLER}</script>{#if a}b{/if}`,
  ],
])('with the script block of %s', async (name, text) => {
  expect(await byCommand(caller(name, text))).toEqual(expected);
});

test('a package.json that does not parse is named, since it keeps imports from resolving', async () => {
  const { stderr } = await command(writeProject({ ...PLAIN, 'package.json': '{ "name": ' }));
  expect(stderr).toContain('package.json was not checked: it is not valid JSON');
});
