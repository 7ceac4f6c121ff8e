import fc from 'fast-check';
import { holesOf } from '../../src/keys/pattern.js';
import { attempt, keysOf, run, touched } from './helpers.js';

const times = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');

test('an endless loop is evaluated and left', () => {
  expect(touched(`while true do redis.call('GET', 'a') end`)).toEqual(['a']);
  expect(touched(`for i = 1, 1e12 do redis.call('GET', 'a') end`)).toEqual(['a']);
});

test.each([
  ['a string that doubles', `local key = 'a' ${times(60, () => 'key = key .. key')}`],
  ['an empty string that doubles', `local key = '' ${times(60, () => 'key = key .. key')}`],
  ['string.rep', `local key = string.rep('a', 1e9)`],
  ['40 branches', `local key = '' ${times(40, (at) => `if redis.call('PING') then key = key .. ${at} end`)}`],
])('%s gives a key that is not known', (_name, lua) => {
  const keys = keysOf(`${lua} redis.call('GET', key)`);
  expect(keys.length).toBeGreaterThan(0);
  for (const { pattern } of keys) expect(['unseen', 'cut']).toContain(holesOf(pattern)[0]?.origin);
});

test.each([
  ['recursion', `local function f() f() f() end f()`, 'calls itself'],
  [
    'calls that double',
    `local function f() end ${times(60, () => 'local g = f local function f() g() g() end')} f()`,
    'steps',
  ],
  ['a long chain of operators', `return 1 ${'+ 1 '.repeat(5000)}`, 'nested steps'],
  ['a pattern that backtracks', `string.find(string.rep('a', 200), '${'a*'.repeat(20)}b')`, 'steps'],
  ['a pattern of many options', `string.find(string.rep('a', 40), '${'a?'.repeat(40)}b')`, 'steps'],
  [
    'a list that doubles',
    `local t = { 1 } ${times(60, () => 'for _, v in ipairs(t) do t[#t + 1] = v end')}`,
    'steps',
  ],
  ['many locals', times(3000, () => 'local a'), 'local variables'],
  ['many tests', times(4000, () => `if redis.call('PING') then end`), 'undecided tests'],
])('%s is a doubt', (_name, lua, doubt) => {
  expect(run(lua).doubts).toEqual([expect.stringContaining(doubt)]);
});

test.each([
  ['nested too deeply', `return ${'('.repeat(100_000)}1${')'.repeat(100_000)}`],
  ['longer than', ' '.repeat(2_000_000)],
])('a script is refused when it is %s', (problem, lua) => {
  expect(attempt(lua)).toEqual({ problem: expect.stringContaining(problem) });
});

test('thresholds that each have a default do not use up the conditions', () => {
  const lua = `local room = ARGV[1]
    ${times(12, () => `room = math.min(room, 9) - tonumber(redis.call('PING') or ARGV[1]) if room <= 0 then return end`)}
    redis.call('GET', 'a')`;
  expect(run(lua, [], ['<x>'])).toMatchObject({
    commands: [{ name: 'ping' }, ...Array(11).fill({}), { name: 'get' }],
    doubts: [],
  });
});

test('no mixture of values and library functions crashes', () => {
  const words = (list: string) => fc.constantFrom(...list.split(/\s+/));
  const leaf =
    words(`nil true 0 1 -1 2.5 1e99 (0/0) '' 'GET' 'SCAN' 'ZUNION' '%' '[' '[z-a]' '(.-)' ')' '%s%d' 'é'
    KEYS ARGV KEYS[1] KEYS[9] ARGV[1] ARGV[3] #ARGV {} t a f ... <hole> redis`);
  const builtin =
    words(`redis.call string.sub string.find string.match string.gsub string.gmatch string.format
    string.rep table.insert table.remove table.concat table.sort unpack select next pairs ipairs pcall assert
    tonumber tostring type math.min cjson.decode redis.register_function f`);
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc
        .tuple(builtin, fc.array(tie('expression'), { maxLength: 4 }))
        .map(([name, args]) => `${name}(${args})`),
      fc
        .tuple(tie('expression'), words('.. + * % == < and or'), tie('expression'))
        .map((parts) => `(${parts.join(' ')})`),
      fc.tuple(tie('expression'), tie('expression')).map(([table, key]) => `(${table})[${key}]`),
    ),
  }));
  const check = ([a, b, c, d]) => {
    const lua = `local t, a = { 'x', KEYS[1] }, ARGV[1] local function f(x) return x, t end
      for k, v in ${a} do t[${b}] = v a = ${c} end
      for i = ${b}, ${c} do redis.call('DEL', a, ${d}) end`;
    expect(attempt(lua, ['k:{<id>}'], ['<x>', '...<y>'])).toHaveProperty('commands');
  };
  fc.assert(fc.property(fc.tuple(expression, expression, expression, expression), check), {
    seed: 1,
    numRuns: 1000,
  });
});
