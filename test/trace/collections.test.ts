import { testKeys } from './table.js';

describe('arrays', () => {
  testKeys([
    ["['a', ...['b', 'c']]", 'a b c'],
    ['ids.map((one) => `a:${one}`)', 'a:<one>…'],
    ['ids.flatMap((one) => [`a:${one}`, `b:${one}`])', 'a:<one>… b:<one>…'],
    ["['a', 'b'].map((name, at) => name + at)", 'a0 b1'],
    ["['a', 'b', 'c'].filter((name) => name !== 'b')", 'a c'],
    ["['a', 'b', 'c'].slice(1)", 'b c'],
    ["['a', 'b', 'c'].at(-1)", 'c'],
    ["['a', 'b'].find((name) => name > 'a')", 'b'],
    ["['a'].concat('b', ['c'])", 'a b c'],
    ["[['a'], ['b', ['c']]].flat(2)", 'a b c'],
    ["['b', 'a'].toSorted().join('')", 'ab'],
    ["['a', 'b'].reduce((all, name) => `${all}:${name}`, id)", '<id>:a:b'],
    ["['a', 'b'].reduceRight((all, name) => `${all}:${name}`, 'c')", 'c:b:a'],
    ['Array.from({ length: 2 }, (_, at) => `a:${at}`)', 'a:0 a:1'],
    ['[...Array(2).keys()].map((at) => `a:${at}`)', 'a:0 a:1'],
    ["['a', 'b'].some((name) => name === 'b') ? 'yes' : 'no'", 'yes'],
    ["['a', 'b'].every((name) => name === 'b') ? 'yes' : 'no'", 'no'],
    ["`a:${['a', 'b'].indexOf('b')}`", 'a:1'],
    ["const [first, ...rest] = ['a', 'b', 'c'];\nrest", 'b c'],
  ]);
});

describe('changes to arrays', () => {
  testKeys([
    ["const keys = ['a'];\nkeys.push('b');\nkeys.unshift('c');\nkeys", 'c a b'],
    ["const keys = ['a', 'b', 'c'];\nkeys.pop();\nkeys.shift();\nkeys", 'b'],
    ["const keys = ['a', 'b'];\nif (flag) keys.pop();\nflag ? keys : []", 'a'],
    ["const keys = ['a', 'b', 'c'];\nkeys.splice(1, 1, 'd');\nkeys", 'a d c'],
    ["const keys = ['a', ...ids.map((one) => `b:${one}`)];\nkeys.splice(0, 1);\nkeys", 'b:<one>…'],
    ["const keys = ['a', 'b'];\nkeys[1] = 'c';\nkeys[keys.length] = 'd';\nkeys", 'a c d'],
    ["const keys = ['a'];\nkeys.length = 0;\nkeys.push('b');\nkeys", 'b'],
    ["const keys = ['a', 'b'];\nkeys.length = 1;\nkeys", 'a'],
    ["const keys = ['a', 'b'];\nkeys.reverse();\nkeys[0]", 'b'],
    ["const keys = ['b', 'a'];\nkeys.sort();\nkeys[0]", 'a'],
    [
      'const keys = new Array(ids.length);\nfor (let i = 0; i < ids.length; i++) keys[i] = `a:${ids[i]}`;\nkeys',
      'a:<ids[i]>…',
    ],
    ["const keys = ['a'];\nadd(keys);\nkeys", 'a b', "const add = (list) => list.push('b');"],
  ]);
});

describe('sets and maps', () => {
  testKeys([
    ["[...new Set(['a']).add('b')]", 'a b'],
    ["const keys = new Set(['a', 'b']);\nkeys.delete('a');\n[...keys]", 'b'],
    ["const keys = new Set(['a']);\nkeys.clear();\nkeys.add('b');\n[...keys]", 'b'],
    ["new Set(['a']).has('a') ? 'yes' : 'no'", 'yes'],
    ["new Map([['a', 'b']]).get('a')", 'b'],
    ["[...new Map([['a', 1]]).set('b', 2).keys()]", 'a b'],
    ["const keys = new Map([['a', 1], ['b', 2]]);\nkeys.delete('a');\n[...keys.keys()]", 'b'],
    ["const keys = new Map([['a', 1]]);\nkeys.clear();\nkeys.set('b', 2);\n[...keys.keys()]", 'b'],
    ['new Map(ids.map((one) => [one, `a:{${one}}`])).get(id)', 'a:{<id>}'],
    [
      'keyOf(id)',
      'a:{<id>}',
      'const known = new Map(); function keyOf(part) { if (!known.has(part)) known.set(part, `a:{${part}}`); return known.get(part); }',
    ],
    ['keyOf(id)', 'a:{<id>}', 'const known = {}; const keyOf = (part) => (known[part] ??= `a:{${part}}`);'],
  ]);
});

describe('lodash', () => {
  const LODASH = "import _ from 'lodash';";
  testKeys([
    ["_.map([{ key: 'a' }], 'key')", 'a', LODASH],
    ['_.chain(ids).uniq().map((one) => `a:${one}`).value()', 'a:<one>…', LODASH],
    ["_(['a', 'b']).join(':')", 'a:b', LODASH],
    ['Object.keys(_.mapKeys({ a: 1 }, (value, name) => `${name}:${value}`))', 'a:1', LODASH],
    ["_.get({ a: { b: 'c' } }, 'a.b')", 'c', LODASH],
    ["_.defaults({ a: 'b' }, { a: 'c' }).a", 'b', LODASH],
  ]);
});

describe('objects', () => {
  testKeys([
    ["({ a: { b: 'c' } }).a.b", 'c'],
    ["({ a: 'b', ...{ a: 'c' } }).a", 'c'],
    ["({ a: 'b', c: 'd' })[flag ? 'a' : 'c']", 'd b'],
    ["({ held: 'a', get key() { return this.held; } }).key", 'a'],
    ['Object.keys({ a: 1, [`b:${id}`]: 2 })', 'a b:<id>'],
    ["Object.values({ a: 'b', c: 'd' })", 'b d'],
    ["Object.entries({ a: 'b' }).map((entry) => entry.join(':'))", 'a:b'],
    ["Object.assign({ a: 'b' }, { a: 'c' }).a", 'c'],
    ["Object.assign({ a: 'b' }, other === 'x' && { a: 'c' }).a", 'c b'],
    ["Object.values({ ...{ a: 'b' }, a: 'c' })", 'c'],
    ['const all = { a: 1, b: 2 };\ndelete all.a;\nObject.keys(all)', 'b'],
    ['const { a, ...rest } = { a: 1, b: 2 };\nObject.keys(rest)', 'b'],
    ["const { a: { b = 'c' } = {} } = {};\nb", 'c'],
    ["Object.hasOwn({ a: 1 }, 'a') ? 'yes' : 'no'", 'yes'],
    ['`a:${user?.profile?.id}`', 'a:<user.profile.id>'],
  ]);
});
