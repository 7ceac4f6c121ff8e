import { testKeys } from './table.js';

describe('concatenation', () => {
  testKeys([
    ['`a:{${id}}:b`', 'a:{<id>}:b'],
    ["'a:' + id + ':' + user.name", 'a:<id>:<user.name>'],
    ["1 + 2 + ':a'", '3:a'],
    ["'a:' + 1 + 2", 'a:12'],
    ["'a:'.concat(id, ':', other)", 'a:<id>:<other>'],
    ["['a', id].join(':')", 'a:<id>'],
    ["['a', id].join()", 'a,<id>'],
    ["['a', null, undefined, id].join(':')", 'a:::<id>'],
    ["new Array(3).join('x')", 'xx'],
    ["['a', flag && 'b', 'c'].filter(Boolean).join(':')", 'a:b:c a:c'],
    ["[other, 'a', user.name].filter((part) => String(part).trim()).join(':')", '<other>:a:<user.name>'],
    ["`a:${[id, 'b']}`", 'a:<id>,b'],
    ['`a:${{}}`', 'a:[object Object]'],
    ['`a:${true}:${null}`', 'a:true:null'],
    ['String.raw`a\\n${id}`', 'a\\n<id>'],
    ["format('%s:{%d}:%%', 'a', id)", 'a:{<id>}:%', "import { format } from 'node:util';"],
    ["let key = 'a';\nkey += ':' + id;\nkey", 'a:<id>'],
  ]);
});

describe('string methods', () => {
  testKeys([
    ['`A:{${id}}`.toLowerCase()', 'a:{<id>}'],
    ["' a '.trim()", 'a'],
    ["'7'.padStart(3, '0')", '007'],
    ["'ab'.repeat(2)", 'abab'],
    ['`old:{${id}}`.slice(4)', '{<id>}'],
    ['`{${id}}:old`.slice(0, -4)', '{<id>}'],
    ["'a:{ID}'.replace('ID', id)", 'a:{<id>}'],
    ["'a:%:%'.replaceAll('%', id)", 'a:<id>:<id>'],
    ["'a:{id}'.replace(/\\{(\\w+)\\}/g, (_, name) => ({ id })[name])", 'a:<id>'],
    ["`a:{${id}}`.replace(/[{}]/g, '')", 'a:<id>'],
    ["`a:${id}:b`.split(':')[1]", '<id>'],
    ["`a:${id}`.startsWith('a:') ? 'yes' : 'no'", 'yes'],
    ["`a:${id}`.endsWith(':b') ? 'yes' : 'no'", 'yes no'],
    ["`a:{${id}}`.includes('{') ? 'yes' : 'no'", 'yes'],
    ["/^a:/.test('a:b') ? 'yes' : 'no'", 'yes'],
    ["/\\{.+\\}/.test(`a:{${id}}`) ? 'yes' : 'no'", 'yes'],
    ["`a:{${id}}`.indexOf('{') === -1 ? 'no' : 'yes'", 'yes'],
    ["`a:${id}`.includes('{') ? 'yes' : 'no'", 'no'],
    ["`${other}`.includes('{') ? 'yes' : 'no'", 'yes no'],
    ['`b:{${/\\{([^}]+)\\}/.exec(`a:{${id}}`)[1]}}`', 'b:{<id>}'],
    ["`a:${id}`.match(/\\{(.+?)\\}/)?.[1] ?? 'none'", 'none'],
    ["/^a:\\d+$/.test(`a:${id}`) ? 'yes' : 'no'", 'yes no'],
    ['Buffer.from(`a:${id}`)', 'a:<id>'],
    ["`a:${encodeURIComponent('b c')}`", 'a:b%20c'],
  ]);
});

describe('operators', () => {
  testKeys([
    ["flag ? 'a' : 'b'", 'a b'],
    ["`${flag ? 'a' : 'b'}:${flag ? 'c' : 'd'}`", 'a:c b:d'],
    ["undefined ?? 'a'", 'a'],
    ["'' || 'a'", 'a'],
    ["`a:${user.name ?? 'anon'}`", 'a:anon a:<user.name>'],
    ["`a:${id}` === `b:${id}` ? 'yes' : 'no'", 'no'],
    ["`a:${id}` === 'a:' + id ? 'yes' : 'no'", 'yes'],
    ["1 == '1' && null == undefined && 0 != null ? 'yes' : 'no'", 'yes'],
    ["typeof `${id}` === 'string' ? 'yes' : 'no'", 'yes'],
    ["'a' in { a: 1 } ? 'yes' : 'no'", 'yes'],
    ['`a:${7 % 4}:${Math.floor(7 / 2)}`', 'a:3:3'],
    ["let key;\nkey ??= 'a';\nkey ||= 'b';\nkey", 'a'],
  ]);
});
