import { CLIENTS, STANDALONE_CLIENTS } from '../generated/clients.js';
import { expectBoth, snippet, testKeyPairs } from './snippet.js';

const SPLITTABLE = `redis.mGet([X, Y])
  redis.MGET([X, Y])
  redis.mSet({ [X]: 'c', [Y]: 'd' })
  redis.mSet([X, 'c', Y, 'd'])
  redis.mSet([[X, 'c'], [Y, 'd']])
  redis.del([X, Y])
  redis.unlink([X, Y])
  redis.exists([X, Y])
  redis.touch([X, Y])`;

const NEVER_SPLIT = `redis.mSetNX({ [X]: 'c', [Y]: 'd' })
  redis.rename(X, Y)
  redis.renameNX(X, Y)
  redis.copy(X, Y)
  redis.sMove(X, Y, 'c')
  redis.lMove(X, Y, 'LEFT', 'RIGHT')
  redis.blMove(X, Y, 'LEFT', 'RIGHT', 0.01)
  redis.rPopLPush(X, Y)
  redis.lcsLen(X, Y)
  redis.zRangeStore(X, Y, 0, 1)
  redis.sortStore(X, Y)
  redis.sUnion([X, Y])
  redis.sInterCard([X, Y])
  redis.zDiffWithScores([X, Y])
  redis.zUnion([X, Y])
  redis.pfCount([X, Y])
  redis.blPop([X, Y], 0.01)
  redis.bzPopMin([X, Y], 0.01)
  redis.lmPop([X, Y], 'LEFT')
  redis.blmPop(0.01, [X, Y], 'LEFT')
  redis.sUnionStore(X, Y)
  redis.zInterStore(X, [Y])
  redis.pfMerge(X, [Y])
  redis.bitOp('AND', X, [Y])
  redis.xRead([{ key: X, id: '0' }, { key: Y, id: '0' }])
  redis.xReadGroup('c', 'd', [{ key: X, id: '>' }, { key: Y, id: '>' }])
  redis.geoRadiusStore(X, { longitude: 0, latitude: 0 }, 1, 'm', Y)
  redis.eval('return 1', { keys: [X, Y], arguments: ['c'] })
  redis.multi().get(X).get(Y).exec()
  redis.multi().mGet([X, Y]).exec()
  redis.multi().get(X).get(Y).execAsPipeline()
  redis.multi().get(X).get(Y).exec(true)
  redis.multi().mGet([X, Y]).execAsPipeline()`;

describe.each(['4', '5', '6.0', '6.1', '6.2', '6.4'])('node-redis %s', (release) => {
  const client = CLIENTS[`node-redis ${release}`];
  const since = (first: number) => Number(release) >= first;

  testKeyPairs(
    client,
    `${SPLITTABLE}\nredis.sendCommand(X, true, ['MGET', X, Y])`,
    since(6.2) ? 'works' : 'fails',
  );

  if (/^(4|5|6\.4)$/.test(release)) {
    testKeyPairs(client, `${NEVER_SPLIT}\nredis.sendCommand(X, true, ['SUNION', X, Y])`);
    testKeyPairs(
      client,
      since(5)
        ? `redis.zUnion([{ key: X, weight: 1 }, { key: Y, weight: 2 }])
           redis.multi().addCommand(X, true, ['GET', X]).get(Y).exec()`
        : `redis.mGet(library.commandOptions({ returnBuffers: true }), [X, Y])
           redis.multi().addCommand(X, ['GET', X]).get(Y).exec()`,
    );
    // The second key is dropped: a bug, but not one of slots.
    testKeyPairs(client, 'redis.del(X, Y)\nredis.sUnion(X, Y)', 'works');

    test.each([
      ['redis.both(a, b)', 'fails'],
      ['redis.both(t, u)', 'works'],
    ] as const)('with defineScript, %s %s', (code, expected) => {
      const build = since(5)
        ? "parseCommand(parser, x, y) { parser.pushKey(x); parser.pushKey(y); parser.push('c'); }"
        : "FIRST_KEY_INDEX: 0, transformArguments: (x, y) => [x, y, 'c']";
      const script = `library.defineScript({ SCRIPT: 'return 1', NUMBER_OF_KEYS: 2, ${build} })`;
      return expectBoth(snippet(client, code, `scripts: { both: ${script} }`), expected);
    });
  }

  test.each([
    ["keyPrefix: '{p}:'", 'redis.sUnion([a, b])', since(6.1) ? 'works' : 'fails'],
    ["keyPrefix: '{p}:'", 'redis.multi().get(a).get(b).exec()', since(6.1) ? 'works' : 'fails'],
    ["keyPrefix: 'p:'", 'redis.sUnion([b, t])', since(6.1) ? 'fails' : 'works'],
    ["keyPrefix: '{p}:'", "redis.sendCommand(a, true, ['SUNION', a, b])", 'fails'],
    ["defaults: { keyPrefix: '{p}:' }", 'redis.sUnion([a, b])', 'fails'],
  ] as const)('with %s, %s %s', (options, code, expected) =>
    expectBoth(snippet(client, code, options), expected),
  );
});

describe('standalone node-redis splits nothing', () => {
  testKeyPairs(
    STANDALONE_CLIENTS['node-redis 6.4'],
    `${SPLITTABLE}
     redis.sendCommand(['MGET', X, Y])
     redis.multi().addCommand(['GET', X]).get(Y).exec()`,
  );
});
