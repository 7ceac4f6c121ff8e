import path from 'node:path';
import { createProject } from '../../src/project/open.js';
import { writeProject } from '../support/folder.js';

function load(name: string, text: string): any {
  const root = writeProject({ [name]: text });
  return createProject(root).load(path.join(root, name));
}

const sourceOf = (module: any, node: any) => module.text.slice(node.start, node.end);

test.each([
  ['a.js', "const view = <b>it's {x}</b>;"],
  ['a.js', 'if (done) return;\nmodule.exports = 1;'],
  ['a.js', 'await ready();'],
  ['a.mjs', 'for await (const a of b) await (c);'],
  ['a.js', 'function f(id: string) {}'],
  ['a.cjs', '#!/usr/bin/env node\nwith (a) { var await = 010; }'],
  ['a.ts', '@Injectable() export class A { constructor(@Inject(B) private b: B) {} c = <T>d; }'],
  ['a.cts', 'import a = require("a"); export = a;'],
  ['a.tsx', 'const a = <T,>(b: T) => <p />;'],
  ['a.d.ts', 'export const client: Redis;'],
])('parses %s: %s', (name, text) => {
  const module = load(name, text);
  expect(sourceOf(module, module.program.body.at(-1))).toBe(text.slice(module.program.body.at(-1).start));
});

test('offsets count UTF-16 units after a byte-order mark, and parentheses leave no node', () => {
  const root = writeProject({ 'a.ts': '\uFEFF// é\r\n\r\n"🔑", (key);' });
  const file = path.join(root, 'a.ts');
  const project = createProject(root);
  const module: any = project.load(file);
  const node = module.program.body[0].expression.expressions[1];
  expect([node.type, sourceOf(module, node)]).toEqual(['Identifier', 'key']);
  expect(project.positionOf({ file, ...node })).toEqual({ line: 3, column: 8 });
});

test('JSON is one expression statement, with its offsets', () => {
  const module = load('a.json', '{ "🔑": "user:", "n": [-1] }\n');
  const [{ type, expression }, ...rest] = module.program.body;
  expect([type, rest]).toEqual(['ExpressionStatement', []]);
  expect(expression.properties.map(({ value }: any) => sourceOf(module, value))).toEqual(['"user:"', '[-1]']);
});

test.each(['a.vue', 'a.svelte'])('%s gives its script blocks in place', (name) => {
  const module = load(
    name,
    `<!-- <script>no(</script> --><p>🔑</p><script>first // end</script>
     <script setup lang="ts" generic="T extends A<B>">(second as T)</script>
     <script type="application/ld+json">{ "a": 1, "b": 2 }</script>`,
  );
  const expressions = module.program.body.flatMap((node: any) => node.expression ?? []);
  expect(expressions.map((node: any) => sourceOf(module, node))).toEqual(['first', 'second as T']);
});

test.each([
  ['a.ts', 'a;\r\nb;\r\nconst = ;', /^it does not parse \(line 3: Unexpected token\)$/],
  ['a.json', '{ "a": }', /^it does not parse \(line 1/],
  ['a.css', 'a {}', /^it is not JavaScript, TypeScript or JSON$/],
])('says why %s cannot be used', (name, text, problem) => {
  expect(load(name, text).problem).toMatch(problem);
});

test('refuses a 20 MB file', () => {
  expect(load('a.js', 'a;\n'.repeat(7e6))).toEqual({ problem: 'it is larger than 4 MiB' });
});

describe('depth', () => {
  const nest = ([open, middle, close = '']: string[], n: number) =>
    open!.repeat(n) + middle + close.repeat(n);
  const DEEP = [
    ['(', 'a', ')'],
    ['[")",', 'a', ']'],
    ['f(function(){', '', '});'],
    ['`${', 'a', '}`'],
    ['"a" +\n', 'a'],
    ['"a"\n+ ', 'a'],
    ['', 'a', '\n.b()'],
    ['', 'a', '[0]'],
    ['', 'a', '``'],
    ['', 'a', ' instanceof a'],
    ['', 'a', ' > a'],
    ['', 'a', ' != a'],
    ['!', 'a'],
    ['new ', 'a'],
    ['a ? a : ', 'a'],
    ['a => ', 'a'],
    ['a = ', 'a'],
    ['a ** ', 'a'],
    ['if (a) ', 'b'],
    ['if (a)\n', 'b'],
    ['if (a) b;\nelse ', 'b'],
    ['if (a) b;\nelse /* or */ ', 'b'],
    ['<a>', '', '</a>'],
  ];

  test.each(DEEP.map((shape) => [shape]))('turns away 100,000 of %j', (shape) => {
    expect(load('a.tsx', nest(shape, 1e5))).toEqual({ problem: 'it nests too deeply to be parsed' });
  });

  test.each(DEEP.map((shape) => [shape]))('parses 200 of %j', (shape) => {
    expect(load('a.tsx', nest(shape, 200)).problem).toBeUndefined();
  });

  test.each([
    'a = b.c\n',
    'a = b.c // note\n',
    'if (a) { b() } else { c() }\n',
    'if(a){b()}else{c()}',
    'function a(b=1){}',
    'a = "((" + /[(]\\(/ + `((${b}((`; // ((\n',
  ])('parses 13,000 statements like %j', (statement) => {
    expect(load('a.js', statement.repeat(13_000)).problem).toBeUndefined();
  });

  test('parses a table of 2,000 ranges that is written as comparisons', () => {
    expect(load('a.js', `${'1<=c&&c<=2||'.repeat(2000)}false`).problem).toBeUndefined();
  });

  test('an unclosed string is scanned once', () => {
    expect(load('a.js', "'\\".repeat(1e6)).problem).toMatch(/does not parse/);
  });

  test.each([
    ['a = <ul>', '<li id="a">b</li><br />', '</ul>'],
    ['switch (a) {', 'case 1: ', '}'],
  ])('parses a wide %j', (before, item, after) => {
    expect(load('a.jsx', before + item.repeat(3000) + after).problem).toBeUndefined();
  });
});
