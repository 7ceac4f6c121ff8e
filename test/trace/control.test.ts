import { testKeys } from './table.js';

describe('statements', () => {
  testKeys([
    ["let key = 'a';\nif (flag) key = 'b';\nkey", 'b a'],
    ["let key = 'a';\nif (flag) { key = 'b'; return; }\nkey", 'a'],
    ["let key = 'a';\n{ let key = 'b'; }\nkey", 'a'],
    [
      "let key;\nswitch ('b') { case 'a': key = 'c'; break; case 'b': case 'd': key = 'e'; break; default: key = 'f'; }\nkey",
      'e',
    ],
    ["let key = '';\nswitch (1) { case 1: key += 'a'; case 2: key += 'b'; }\nkey", 'ab'],
    ["let key;\ntry { key = 'a'; } finally { key += 'b'; }\nkey", 'ab'],
    ['const keys = [];\nfor (let i = 0; i < 2; i++) keys.push(`a:${i}`);\nkeys', 'a:0 a:1'],
    ['const keys = [];\nfor (const one of ids) keys.push(`a:${one}`);\nkeys', 'a:<one>…'],
    ['const keys = [];\nfor (const name in { a: 1, b: 2 }) keys.push(name);\nkeys', 'a b'],
    [
      "const keys = [];\nfor (const name of ['a', 'b', 'c']) { if (name === 'b') continue; keys.push(name); }\nkeys",
      'a c',
    ],
    [
      "const keys = [];\nfor (const name of ['a', 'b', 'c']) { if (name === 'b') break; keys.push(name); }\nkeys",
      'a',
    ],
    ['const keys = [];\nlet i = 0;\nwhile (i < other) keys.push(`a:${i++}`);\nkeys', 'a:<i>…'],
    ["let key = 'a';\ndo { key = 'b'; } while (false);\nkey", 'b'],
    ['let keys = [];\nfor (const one of ids) keys = [...keys, `a:${one}`];\nkeys', 'a:<one>…'],
  ]);
});

describe('functions', () => {
  testKeys([
    ['keyOf(id)', 'a:<id>', 'const keyOf = (part) => `a:${part}`;'],
    ['keyOf()', 'a:b', "function keyOf(part = 'b') { return `a:${part}`; }"],
    ["keyOf('a', id)", 'a:<id>', "const keyOf = (...parts) => parts.join(':');"],
    [
      "keyOf('a', id)",
      'a:<id>',
      "function keyOf() { return Array.prototype.slice.call(arguments).join(':'); }",
    ],
    ["under('a')(id)", 'a:<id>', 'const under = (prefix) => (part) => `${prefix}:${part}`;'],
    ["keyOf.bind(null, 'a')(id)", 'a:<id>', 'const keyOf = (prefix, part) => `${prefix}:${part}`;'],
    [
      "keyOf.call({ prefix: 'a' }, id)",
      'a:<id>',
      'function keyOf(part) { return `${this.prefix}:${part}`; }',
    ],
    ['await keyOf(id)', 'a:<id>', 'const keyOf = async (part) => `a:${part}`;'],
    ['await Promise.resolve(id).then((part) => `a:${part}`)', 'a:<id>'],
    ["await new Promise((resolve) => resolve('a'))", 'a'],
    ['let key;\nother(function () { key = `a:${this.id}`; });\nkey', 'a:<this.id>'],
    ['[...keys()]', 'a b', "function* keys() { yield 'a'; yield* ['b']; }"],
    ['key`a:${id}`', 'a:{<id>}', 'const key = (texts, part) => `${texts[0]}{${part}}`;'],
    ["let prefix = 'a';\nconst keyOf = () => prefix;\nconst key = keyOf();\nprefix = 'b';\nkey", 'a'],
    [
      "const names = { key: 'a' };\nconst key = read(names);\nnames.key = 'b';\nkey",
      'a',
      'const read = ({ key }) => key;',
    ],
    [
      "const parts = ['a'];\nconst key = join(parts);\nparts.push('b');\nkey",
      'a',
      "const join = (parts) => parts.join(':');",
    ],
  ]);
});

describe('classes', () => {
  testKeys([
    [
      "new Keys('a').of(id)",
      'a:<id>',
      'class Keys { constructor(private prefix: string) {} of(part) { return `${this.prefix}:${part}`; } }',
    ],
    [
      'Keys.of(id)',
      'a:<id>',
      "class Keys { static #prefix = 'a'; static of(part) { return `${Keys.#prefix}:${part}`; } }",
    ],
    [
      'new Own().of(id)',
      'b:<id>',
      "class Base { prefix = 'a'; of(part) { return `${this.prefix}:${part}`; } } class Own extends Base { prefix = 'b'; }",
    ],
    [
      'new Own().key()',
      'a:b',
      "class Base { key() { return 'a'; } } class Own extends Base { key() { return `${super.key()}:b`; } }",
    ],
    [
      "new Key().add('a').add(id).build()",
      'a:<id>',
      "class Key { parts = []; add(part) { this.parts.push(part); return this; } build() { return this.parts.join(':'); } }",
    ],
    ['Keys.prefix', 'a', "class Keys { static prefix; static { this.prefix = 'a'; } }"],
    [
      'new Keys().key()',
      'a',
      "function Keys() { this.own = 'a'; } Keys.prototype.key = function () { return this.own; };",
    ],
    [
      '[Mail.name, new Mail().own()]',
      'Mail',
      'class Base { own() { return this.constructor.name; } } class Mail extends Base {}',
    ],
    ['[Kind.A, `k:${Level.B}`]', 'a k:1', "enum Kind { A = 'a' } enum Level { A, B }"],
    [
      'Keys.of(id)',
      'a:<id>',
      "namespace Keys { const prefix = 'a'; export const of = (part) => `${prefix}:${part}`; }",
    ],
  ]);
});

describe('state that a callback sets', () => {
  const CHOICE = "isReady ? 'a' : 'b'";
  testKeys([
    [CHOICE, 'a b', "let isReady = false; events.on('ready', () => { isReady = true; });"],
    [
      CHOICE,
      'a b',
      "let isReady = false; export function start(events) { events.on('ready', () => { isReady = true; }); }",
    ],
    [
      `const { isReady } = link;\n${CHOICE}`,
      'a b',
      "class Link { isReady = false; constructor() { events.on('ready', () => { this.isReady = true; }); } } const link = new Link();",
    ],
    [
      `const { isReady } = link;\n${CHOICE}`,
      'a b',
      "class Link { isReady = false; start() { events.on('ready', () => { this.isReady = true; }); } } const link = new Link();",
    ],
    ['prefix', 'b a', "let prefix = 'a'; Promise.resolve('b').then((loaded) => { prefix = loaded; });"],
  ]);
});

describe('modules', () => {
  const importing = (statement: string, source: string, name = 'keys.ts') => ({
    'main.ts': statement,
    [name]: source,
  });
  testKeys([
    ['own', 'a', importing("import { key as own } from './keys.js';", "export const key = 'a';")],
    ['all.key', 'a', importing("import * as all from './keys.js';", "export const key = 'a';")],
    ['keyOf()', 'a', importing("import keyOf from './keys.js';", "export default () => 'a';")],
    ["require('./keys').key", 'a', importing('', "module.exports = { key: 'a' };", 'keys.js')],
    ["(await import('./keys.js')).key", 'a', importing('', "export const key = 'a';")],
    ['names.key', 'a', importing("import names from './names.json';", '{ "key": "a" }', 'names.json')],
    ['prefix', 'b a', "let prefix = 'a'; export function setUp() { prefix = 'b'; }"],
    ['prefix', 'b a', "let prefix = 'a'; load().then(() => { prefix = 'b'; });"],
    ['`${process.env.PREFIX ?? "a"}:b`', 'a:b <process.env.PREFIX>:b'],
    [
      'env.PREFIX',
      'a <process.env.PREFIX>',
      "import { z } from 'zod'; const env = z.object({ PREFIX: z.string().default('a') }).parse(process.env);",
    ],
  ]);
});
