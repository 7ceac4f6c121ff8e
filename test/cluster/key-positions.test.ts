import { isMultiKey, keyPositions } from '../../src/redis/commands.js';
import { connectToNode } from './connect.js';

const node = connectToNode();

/** Arguments, and the commands that take them. `""` is an empty argument. */
const EXAMPLES = {
  'a b c':
    'del exists mget pfcount pfmerge sdiff sdiffstore sinter sinterstore sunion sunionstore touch unlink watch',
  'a b': 'copy lcs rename renamenx rpoplpush',
  'a b 0': 'blpop brpop brpoplpush bzpopmax bzpopmin smove',
  'a b LEFT RIGHT': 'lmove',
  'a b LEFT RIGHT 0': 'blmove',
  'a b 0 -1': 'zrangestore',
  'a b FROMMEMBER m BYRADIUS 1 km': 'geosearchstore',
  'AND a b c': 'bitop',
  'a x b y': 'mset msetnx',
  '2 a x b y EX 5': 'msetex',
  '2 a b': 'sintercard zdiff zinter zintercard zunion',
  '2 a b LEFT': 'lmpop',
  '2 a b MIN': 'zmpop',
  '0 2 a b LEFT': 'blmpop',
  '0 2 a b MIN': 'bzmpop',
  'script 2 a b x': 'eval eval_ro evalsha evalsha_ro fcall fcall_ro',
  'a 2 b c': 'zdiffstore',
  'a 2 b c WEIGHTS 1 3': 'zinterstore zunionstore',
  'COUNT 1 STREAMS a b 0 $': 'xread',
  'GROUP g c NOACK streams a b > >': 'xreadgroup',
  'a 1 2 3 km COUNT 4 STORE b': 'georadius',
  'a m 3 km STOREDIST b': 'georadiusbymember',
  'a BY w* LIMIT 0 1 GET store STORE b STORE c': 'sort',
  'a BY w* GET o*': 'sort_ro',
  'host 1 a 0 5': 'migrate',
  'host 1 "" 0 5 REPLACE KEYS a b': 'migrate',
};

const calls = Object.entries(EXAMPLES).flatMap(([line, names]) =>
  names.split(' ').map((name) => ({ name, args: line.split(' ').map((word) => word.replace('""', '')) })),
);

/** GETKEYS leaves out channels, though their slots count. */
const SHARDED_CHANNELS = ['ssubscribe', 'sunsubscribe'];

let commands;
beforeAll(async () => {
  const table = await node.call('COMMAND');
  commands = table.map(([name, , flags, first, last]) => ({
    name,
    first,
    isMultiKey: flags.includes('movablekeys') || first !== last,
  }));
});

test('every multi-key command of the server is known as one and has an example', () => {
  const names = commands.filter((command) => command.isMultiKey).map(({ name }) => name);
  expect(names.length).toBeGreaterThan(50);
  expect(names.filter((name) => !isMultiKey(name))).toEqual(['sort_ro']);
  expect(names.filter((name) => !calls.some((call) => call.name === name)).sort()).toEqual(SHARDED_CHANNELS);
});

test('keyPositions equals COMMAND GETKEYS', async () => {
  for (const { name, args } of calls.filter((call) => commands.some(({ name }) => name === call.name))) {
    const keys = await node.call('COMMAND', 'GETKEYS', name, ...args);
    expect([name, keyPositions(name, args).map((at) => args[at])]).toEqual([name, keys]);
  }
});

test('every other command has its one key, or none, where the server says', () => {
  for (const { name, first } of commands.filter((command) => !command.isMultiKey)) {
    expect([name, keyPositions(name, ['a', 'b', 'c'])]).toEqual([name, first > 0 ? [first - 1] : []]);
  }
});
