import fc from 'fast-check';
import {
  commandNames,
  countPosition,
  isCommand,
  isMultiKey,
  isReadOnly,
  keyPositions,
  needsText,
  sortPatternPositions,
} from '../../src/redis/commands.js';

/** `?` is an argument whose text is not known, and `""` an empty one. */
const wire = (line: string) =>
  line.split(' ').map((word) => (word === '?' ? undefined : word.replace('""', '')));

describe('keyPositions', () => {
  test.each([
    ['get ?', [0]],
    ['get', []],
    ['mset ? ? ? ?', [0, 2]],
    ['blpop ? ? 0', [0, 1]],
    ['bitop AND ? ? ?', [1, 2, 3]],
    ['rename ?', [0]],
    ['keys ?', []],
    ['scan 0 MATCH ?', []],
    ['publish ? ?', []],
    ['spublish ? ?', [0]],
    ['ssubscribe ? ?', [0, 1]],
    ['eval ? 2 ? ? ?', [2, 3]],
    ['eval ? ? ? ?', undefined],
    ['eval ? 99999999999999999999 ?', [2]],
    ['eval ? -1 ?', []],
    ['eval ? 1.5 ? ?', []],
    ['eval ?', []],
    ['zunionstore ? 2 ? ? WEIGHTS 1 2', [0, 2, 3]],
    ['msetex 2 ? ? ? ? EX 5', [1, 3]],
    ['xread COUNT ? streams ? ? ? ?', [3, 4]],
    ['xreadgroup GROUP streams ? STREAMS ? >', [4]],
    ['xread ? ? ?', undefined],
    ['sort ? BY w* GET o* STORE ?', [0, 6]],
    ['sort ? BY store GET #', [0]],
    ['sort ? ? LIMIT ? ?', [0]],
    ['sort ? ? ?', undefined],
    ['sort_ro ? BY w*', [0]],
    ['georadius ? ? ? ? ? COUNT ? STORE ?', [0, 8]],
    ['georadiusbymember ? ? ? ? STOREDIST ?', [0, 5]],
    ['migrate ? ? ? ? ?', [2]],
    ['migrate ? ? "" ? ? AUTH keys KEYS ? ?', [8, 9]],
    ['xgroup CREATE ? ? $', [1]],
    ['memory stats', []],
    ['object ? ?', undefined],
    ['json.get ? $', [0]],
    ['json.mget ? ? $', [0, 1]],
    ['json.mset ? $ ? ? $ ?', [0, 3]],
    ['ts.madd ? * 1 ? * 2', [0, 3]],
    ['ts.createrule ? ? AGGREGATION avg 1', [0, 1]],
    ['ts.mget FILTER ?', []],
    ['cms.merge ? 2 ? ? WEIGHTS 1 2', [0, 2, 3]],
    ['tdigest.merge ? 1 ? OVERRIDE', [0, 2]],
    ['constructor ?', []],
  ])('%s', (line, expected) => {
    const [name = '', ...args] = wire(line);
    expect(keyPositions(name, args)).toEqual(expected);
  });

  const word = fc.constantFrom(...wire('? "" 0 2 -1 1e9 4294967296 STORE STREAMS KEYS BY constructor usage'));
  const anyCall = [fc.constantFrom(...commandNames), fc.array(word, { maxLength: 9 })] as const;
  const runs = { seed: 1, numRuns: 5000 };

  test('stays within the arguments', () => {
    const isWithin = (name, args) =>
      (keyPositions(name, args) ?? []).every((at) => at >= 0 && at < args.length);
    fc.assert(fc.property(...anyCall, isWithin), runs);
  });

  test('reads no text unless needsText says so', () => {
    const check = (name, args) => {
      fc.pre(!needsText(name));
      expect(keyPositions(name, Array(args.length).fill(undefined))).toEqual(keyPositions(name, args));
    };
    fc.assert(fc.property(...anyCall, check), runs);
  });
});

test('sortPatternPositions leaves out patterns that name no key', () => {
  expect(sortPatternPositions(wire('? BY nosort GET # GET o:*->f get ? STORE *'))).toEqual([6, 8]);
});

test('facts about names', () => {
  expect(['get', 'json.mget', 'GET', 'toString'].filter(isCommand)).toEqual(['get', 'json.mget']);
  const multiKey = ['mget', 'mset', 'bitop', 'eval', 'sort', 'json.mset', 'ssubscribe'];
  expect([...multiKey, 'get', 'sort_ro', 'publish', 'other'].filter(isMultiKey)).toEqual(multiKey);
  expect(['get', 'json.get', 'set', 'json.set', 'other'].filter(isReadOnly)).toEqual(['get', 'json.get']);
  expect(['zunion', 'fcall', 'mget'].map(countPosition)).toEqual([0, 1, undefined]);
});
