import { touched } from './helpers.js';

const GET = `local function get(key) return redis.call('GET', key) end\n`;
const check = (lua: string, expected: string[], argv = ['<x>', '<y>'], keys = ['k1', 'k2']) =>
  expect(touched(GET + lua, keys, argv).sort()).toEqual(expected.toSorted());

describe('calls', () => {
  test.each([
    [`local r = redis.call; r('del', KEYS[1], 'a')`, ['k1', 'a']],
    [`local r = server or redis; r.pcall('GET', 'a')`, ['a']],
    [`redis['call']('SET', 'a', 'b')`, ['a']],
    [`pcall(redis.call, 'GET', 'a')`, ['a']],
    [`pcall(function() error('no') end) get 'a'`, ['a']],
    [`error('no') get 'a'`, []],
    [`local function unused() get('a') end`, []],
    [`local function two() return 'a', 'b' end local a, b = two() get(b)`, ['b']],
    [`local function all(name, ...) redis.call(name, ...) end all('DEL', 'a', 'b')`, ['a', 'b']],
    [`local function last(...) return select(select('#', ...), ...) end get(last('a', 'b'))`, ['b']],
    [`local t = { p = 'a:' } function t:key(id) return self.p .. id end get(t:key(1))`, ['a:1']],
    [`local k = 'a' local function f() get(k) end local k = 'b' f()`, ['a']],
    [`redis.call(unpack({ 'RENAME', 'a', 'b' }))`, ['a', 'b']],
    [`redis.call('ZUNIONSTORE', 'a', #KEYS, unpack(KEYS))`, ['a', 'k1', 'k2']],
    [`redis.call('PUBLISH', 'a', 1) redis.call('SPUBLISH', 'b', 1)`, ['b']],
  ])('%s', (lua, expected) => check(lua, expected));
});

describe('branches', () => {
  test.each([
    [`if ARGV[1] == 'a' then get('a') elseif ARGV[1] == 'b' then get('b') else get('c') end`, ['b'], ['b']],
    [`if tonumber(ARGV[1]) > 0 then get('a') end`, [], ['0']],
    [`if ARGV[1] ~= '' then get(ARGV[1]) end`, [], ['']],
    [`if ARGV[1] == '' then return end get(ARGV[1])`, [], ['']],
    [`if ARGV[1] == '' then get('a') end`, [], ['p:<x>']],
    [`if ARGV[2] then get('a') end`, [], ['<x>']],
    [`get(ARGV[2] or 'a')`, ['a'], ['<x>']],
    [`if #KEYS > 2 then get('a') end`, [], []],
    [`if type(ARGV[1]) == 'table' then get('a') end`, [], ['<x>']],
  ])('decides %s', (lua, expected, argv) => check(lua, expected, argv));

  test.each([
    [`local k = 'a' if ARGV[1] == '1' then k = 'b' end get(k)`, ['a', 'b']],
    [`get(ARGV[1] == '1' and 'a' or 'b')`, ['a', 'b']],
    [`local k = '' if ARGV[1] == '1' then k = 'a' end if k ~= '' then get(k) end`, ['a']],
    [`local k = '' if ARGV[1] == '1' then k = 'a' end if ARGV[1] == '1' then get(k) end`, ['a']],
    [`local k = '' if ARGV[1] == '1' then k = 'a' end if ARGV[1] == '2' then get(k .. 'b') end`, ['b']],
    [
      `local a, b, k = get('a'), get('b'), ''
       if a and b then k = 'c' end
       if not (a and b) then return end
       get(k)`,
      ['a', 'b', 'c'],
    ],
    [
      `local function f() if get('a') then return 'b', 1 end return 'c', 2 end local k, n = f() get(k .. n)`,
      ['a', 'b1', 'c2'],
    ],
    [`local t = { k = 'a' } if ARGV[1] == '1' then t.k = 'b' end get(t.k)`, ['a', 'b']],
    [`local name = ARGV[1] == '1' and 'GET' or 'PUBLISH' redis.call(name, 'a')`, ['a']],
  ])('follows both sides of %s', (lua, expected) => check(lua, expected));
});

describe('loops and lists', () => {
  test.each([
    [`for i = 1, #KEYS do get(KEYS[i] .. ':' .. i) end`, ['k1:1', 'k2:2']],
    [`for i = #KEYS, 2, -1 do get(KEYS[i]) end`, ['k2']],
    [`for i, key in ipairs(KEYS) do get(key .. ARGV[i]) end`, ['k1<x>', 'k2<y>']],
    [`for name, key in pairs({ a = 'b' }) do get(name .. key) end`, ['ab']],
    [`for _, key in next, KEYS do get(key) end`, ['k1', 'k2']],
    [`for i = 1, 3 do if i == 2 then break end get(i) end`, ['1']],
    [`for i = 1, 3 do if i == 2 then break; end get('break;' .. i) end`, ['break;1']],
    [`local i = 1 while KEYS[i] do get(KEYS[i]) i = i + 1 end`, ['k1', 'k2']],
    [`local i = 0 repeat i = i + 1 local done = i == 2 until done get(i)`, ['2']],
    [`for i = 1, ARGV[1] do get('a:' .. i) end`, ['a:<n>']],
    [`local n = 0 while get('a') do n = n + 1 if n > 500 then get('b') end end`, ['a', 'b']],
    [`local t = {} t[#t + 1] = 'a' table.insert(t, 1, 'b') get(t[1]) get(t[2] .. #t)`, ['b', 'a2']],
    [
      `local t = { 'a' } if ARGV[1] == '1' then table.insert(t, 'b') end redis.call('DEL', unpack(t))`,
      ['a', 'b'],
    ],
    [`local t = {} for i = 1, ARGV[1] do t[i] = 'a:' .. i end redis.call('DEL', unpack(t))`, ['a:<n>']],
    [`local first = table.remove(ARGV, 1) get(first .. ARGV[1])`, ['<x><y>']],
    [`redis.call('DEL', unpack({ 'a', 'b', 'c', 'd' }, 2, 3))`, ['b', 'c']],
    [`for _, id in ipairs(redis.call('SMEMBERS', KEYS[1])) do get('a:' .. id) end`, ['k1', 'a:<id>']],
    [`for _, key in ipairs(redis.call('KEYS', 'a:*:b')) do get(key) end`, ['a:<*>']],
    [`redis.call('DEL', unpack(redis.call('SCAN', 0, 'MATCH', ARGV[1] .. '*')[2]))`, ['<x><*>']],
  ])('%s', (lua, expected) => check(lua, expected));

  test.each([
    [`get(ARGV[1])`, ['a']],
    [`get(ARGV[5])`, ['b:<id>']],
    [`for i = 2, #ARGV do get(ARGV[i]) end`, ['b:<id>']],
    [`redis.call('DEL', unpack(ARGV, 2))`, ['b:<id>']],
  ])('with a list of unknown length: %s', (lua, expected) => check(lua, expected, ['a', '...b:<id>']));

  test('counts from the end of a list of unknown length', () => {
    check(`get(ARGV[#ARGV])`, ['b'], ['...a:<id>', 'b']);
  });

  test.each([
    `for i = 1, #ARGV, 2 do get(ARGV[i]) end`,
    `for i, key in ipairs(ARGV) do if i % 2 == 1 then get(key) end end`,
  ])('does not take a value for a key: %s', (lua) => {
    expect(touched(GET + lua, [], ['...a:<id>', '...value'])).not.toContain('value');
  });
});

describe('strings', () => {
  test.each([
    [`string.format('%s:%d:%%', KEYS[1], 5)`, 'q:{<id>}:e:5:%'],
    [`('a:%s'):format(ARGV[1])`, 'a:<x>'],
    [`table.concat({ 'a', ARGV[1], 2 }, ':')`, 'a:<x>:2'],
    [`'a:' .. tostring(tonumber(ARGV[1]))`, 'a:<x>'],
    [`string.rep('a', 2) .. string.upper('b') .. math.floor(2.5)`, 'aaB2'],
    [`string.sub(KEYS[1], 1, #KEYS[1] - 2)`, 'q:{<id>}'],
    [`KEYS[1]:sub(3, -3)`, '{<id>}'],
    [`string.sub(KEYS[1] .. ARGV[1], 0, #KEYS[1])`, 'q:{<id>}:e'],
    [`string.sub(KEYS[1] .. ARGV[1], 1, -2)`, 'q:{<id>}:e<string.sub(…)>'],
    [`string.sub(KEYS[1], 1, string.find(KEYS[1], '}', 1, true))`, 'q:{<id>}'],
    [`string.match(KEYS[1], '{(.-)}')`, '<id>'],
    [`string.match(KEYS[1], '%{([^}]+)%}')`, '<id>'],
    [`string.match(KEYS[1], '%b{}')`, '{<id>}'],
    [`string.match(KEYS[1], '^(.*):')`, 'q:{<id>}'],
    [`string.match(KEYS[1], '{(%d+)}')`, '<string.match(…)>'],
    [`string.match('ab-12', '[a-c]+%-(%d%d?)$')`, '12'],
    [`string.match('a', 'b') or 'none'`, 'none'],
    [`string.match(ARGV[1], '^[^:]+')`, '<string.match(…)>'],
    [`(string.gsub(KEYS[1], ':e$', ':f'))`, 'q:{<id>}:f'],
    [`(string.gsub(KEYS[1], '^(q):', '%1%1-'))`, 'qq-{<id>}:e'],
    [`cjson.decode(ARGV[1]).queue`, '<cjson.decode(x).queue>'],
    [`'\\195\\169\\t\\'日' .. [==[\n\\n]==]`, "é\t'日\\n"],
  ])('%s', (expression, expected) =>
    check(`redis.call('GET', ${expression})`, [expected], ['<x>'], ['q:{<id>}:e']),
  );

  test('gmatch splits known text', () => {
    check(`for key in string.gmatch('a,b', '[^,]+') do get(key) end`, ['a', 'b']);
  });
});
