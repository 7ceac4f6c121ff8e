import { parseSync } from 'oxc-parser';
import { sliceOf } from '../../src/index/slice.js';
import { walk } from '../../src/syntax/variables.js';

/** The calls, by their text, that may bear on the one of `send`. */
function keptCalls(code: string): string[] {
  const { program } = parseSync('a.js', code);
  const calls = [];
  walk(program, (node) => node.type === 'CallExpression' && calls.push(node));
  const textOf = ({ start, end }) => code.slice(start, end);
  const target = calls.find((call) => textOf(call).startsWith('send('));
  const slice = sliceOf(program, [target]);
  return calls.filter((call) => slice.has(call) && !textOf(call).includes('send(')).map(textOf);
}

test.each([
  ['what fills its list', 'const keys = []; keys.push(1); other.push(2); send(keys);', ['keys.push(1)']],
  [
    'what a callback adds to its list',
    'const keys = []; ids.forEach((id) => keys.push(id)); send(keys);',
    ['ids.forEach((id) => keys.push(id))', 'keys.push(id)'],
  ],
  [
    'no list that only has the same name',
    '{ const keys = []; keys.push(1); } const keys = []; send(keys);',
    [],
  ],
  [
    'a call that is given its list',
    'const keys = load; grow(keys); trim(other); send(keys);',
    ['grow(keys)'],
  ],
  ['no other test', "it('a', () => work(1)); it('b', () => send(1));", []],
  ['no other route', "app.get('/a', wrap(() => work(1))); app.get('/b', () => send(1));", []],
])('a call needs %s', (_, code, kept) => {
  expect(keptCalls(code)).toEqual(kept);
});
