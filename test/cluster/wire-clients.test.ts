// The clients whose methods take the arguments of the wire.
import { CLIENTS, STANDALONE_CLIENTS } from '../generated/clients.js';
import { expectBoth, snippet, testKeyPairs } from './snippet.js';

describe.each(['ioredis 5', 'ioredis 6', 'iovalkey'])('%s', (name) => {
  const client = CLIENTS[name];

  describe('argument shapes', () => {
    testKeyPairs(
      client,
      `redis.mget(X, Y)
       redis.mget([X, Y])
       redis.mget(X, [Y])
       redis.del([X], [Y])
       redis.mgetBuffer(X, Y)
       redis.del(Buffer.from(X), Buffer.from(Y))
       redis.unlink(X, Y)
       redis.exists(X, Y)
       redis.touch(X, Y)
       redis.watch(X, Y).then(() => Promise.all(redis.nodes().map((node) => node.unwatch())))
       new Promise((resolve) => redis.mget(X, Y, resolve))
       redis.blpop([X, Y], 0.01)
       redis.mset(X, 'c', Y, 'd')
       redis.mset([X, 'c'], [Y, 'd'])
       redis.mset({ [X]: 'c', [Y]: 'd' })
       redis.mset([{ [X]: 'c', [Y]: 'd' }])
       redis.mset(new Map([[X, 'c'], [Y, 'd']]))
       redis.msetnx({ [X]: 'c', [Y]: 'd' })
       redis.zunionstore(X, 1, Y, 'WEIGHTS', 2)
       redis.bitop('AND', X, Y)
       redis.xread('STREAMS', X, Y, 0, 0)
       redis.sort(X, 'STORE', Y)
       redis.eval('return 1', 2, X, Y, 'c')
       redis.eval('return 1', 2, [X, Y])
       redis.eval(['return 1', '2', X, Y])`,
    );
    testKeyPairs(
      client,
      `redis.del([[X, Y]])
       redis.del(new Set([X, Y]))
       redis.hset(X, Y, 'c')
       redis.publish(X, Y)
       redis.eval('return 1', 1, X, Y)
       Promise.all([redis.get(X), redis.get(Y)])`,
      'works',
    );
  });

  describe('raw commands', () => {
    testKeyPairs(
      client,
      `redis.call('MGET', X, Y)
       redis.call('mget', [X, Y])
       redis.callBuffer('mget', X, Y)
       redis.send_command('mget', X, Y)
       redis.sendCommand(new library.Command('mget', [X, Y]))`,
    );
  });

  describe('batches', () => {
    testKeyPairs(
      client,
      `redis.multi().get(X).get(Y).exec()
       redis.multi([['get', X], ['get', Y]]).exec()
       redis.multi().mget(X, Y).exec()
       redis.multi().call('GET', X).call('get', Y).exec()
       redis.multi().get(X).eval('return 1', 1, Y).exec()
       redis.pipeline().get(X).get(Y).exec()
       redis.pipeline([['get', X], ['get', Y]]).exec()
       redis.pipeline().mget(X, Y).exec()
       redis.pipeline().multi().get(X).get(Y).exec().exec()`,
    );
    testKeyPairs(client, `redis.multi().get(X).publish(Y, 'c').exec()`, 'works');

    test('a transaction needs one slot, not just one node', () =>
      expectBoth(snippet(client, 'redis.multi().get(b).get(n).exec()'), 'fails'));
  });

  describe('named scripts', () => {
    testKeyPairs(
      client,
      `redis.defineCommand('two', { numberOfKeys: 2, lua: 'return 1' }); return redis.two(X, Y, 'c')
       redis.defineCommand('two', { numberOfKeys: 2, lua: 'return 1' }); return redis.twoBuffer([X, Y])
       redis.defineCommand('two', { numberOfKeys: 2, lua: 'return 1' }); return redis.pipeline().two(X, Y).exec()
       redis.defineCommand('some', { lua: 'return 1' }); return redis.some(2, X, Y, 'c')`,
    );
    testKeyPairs(
      client,
      `redis.defineCommand('one', { numberOfKeys: 1, lua: 'return 1' }); return redis.one(X, Y)`,
      'works',
    );

    test('the `scripts` option', () =>
      expectBoth(
        snippet(client, 'redis.both(a, b)', "scripts: { both: { numberOfKeys: 2, lua: 'return 1' } }"),
        'fails',
      ));
  });

  const TOUCHES_ARGUMENT = `'#!lua\\nredis.call("EXISTS", KEYS[1]) redis.call("EXISTS", ARGV[1])'`;

  test.each([
    ["keyPrefix: '{p}:'", 'redis.mget(a, b)', 'works'],
    ["redisOptions: { keyPrefix: '{p}:' }", 'redis.mget(a, b)', 'works'],
    ["keyPrefix: 'p:', redisOptions: { keyPrefix: '{p}:' }", 'redis.mget(a, b)', 'fails'],
    ["keyPrefix: 'p:'", 'redis.mget(t, u)', 'works'],
    ["keyPrefix: 'p:'", 'redis.mget(b, t)', 'fails'],
    ["keyPrefix: '{p'", "redis.mget('}a', '}b')", 'works'],
    ["keyPrefix: '{p}:'", 'redis.multi().get(a).get(b).exec()', 'works'],
    ["keyPrefix: '{p}:'", "redis.eval('return 1', 2, a, b)", 'works'],
    ["keyPrefix: '{p}:'", `redis.eval(${TOUCHES_ARGUMENT}, 1, t, u)`, 'fails'],
    ["keyPrefix: '{p}:'", "redis.call('mget', a, b)", 'works'],
    ["keyPrefix: '{p}:'", "redis.call('MGET', a, b)", name === 'iovalkey' ? 'fails' : 'works'],
    ["keyPrefix: '{p}:'", "redis.call('EVAL', 'return 1', 2, a, b)", name === 'iovalkey' ? 'fails' : 'works'],
    ["keyPrefix: '{p}:'", "redis.sendCommand(new library.Command('mget', [a, b]))", 'fails'],
    [
      "keyPrefix: '{p}:'",
      'const copy = redis.duplicate(); return copy.mget(a, b).finally(() => copy.disconnect())',
      'works',
    ],
    [
      "keyPrefix: '{p}:'",
      "const copy = redis.duplicate([], { keyPrefix: 'p:' }); return copy.mget(a, b).finally(() => copy.disconnect())",
      'fails',
    ],
    ['enableAutoPipelining: true', 'Promise.all([redis.get(a), redis.get(b)])', 'works'],
    ['enableAutoPipelining: true', 'redis.mget(a, b)', 'fails'],
  ] as const)('with %s, %s %s', (options, code, expected) =>
    expectBoth(snippet(client, code, options), expected),
  );

  test.each([
    ['redis.select(0)', 'works'],
    ['redis.select(1)', 'fails'],
    ['redis.move(b, 1)', 'fails'],
    ['redis.swapdb(0, 1)', 'fails'],
    ["redis.sort(b, 'BY', 'nosort')", 'works'],
    ["redis.sort(b, 'BY', 'weight:*')", 'fails'],
  ] as const)('%s %s', (code, expected) => expectBoth(snippet(client, code), expected));
});

describe('standalone ioredis', () => {
  testKeyPairs(
    STANDALONE_CLIENTS.ioredis,
    `redis.mget(X, Y)
     redis.multi().get(X).get(Y).exec()
     redis.pipeline().get(X).get(Y).exec()`,
  );
});

describe('node-redis 3', () => {
  const client = STANDALONE_CLIENTS['node-redis 3'];
  const withCallback = (lines: string) => lines.replace(/redis\..*/g, 'new Promise((done) => $&)');

  testKeyPairs(
    client,
    withCallback(`redis.mget(X, Y, done)
      redis.MGET([X, Y], done)
      redis.del(X, Y, done)
      redis.mset(X, 'c', Y, 'd', done)
      redis.eval('return 1', 2, X, Y, done)
      redis.send_command('mget', [X, Y], done)
      redis.sendCommand('mget', [X, Y], done)
      redis.multi().get(X).get(Y).exec(done)
      redis.multi([['get', X], ['get', Y]]).exec(done)
      redis.batch().get(X).get(Y).exec((error, replies) => done(error ?? replies))`),
  );

  test.each([
    ["prefix: '{b}:'", 'works'],
    ["keyPrefix: '{b}:'", 'fails'],
  ] as const)('with %s, MGET %s', (options, expected) =>
    expectBoth(snippet(client, withCallback('redis.mget(a, b, done)'), options), expected),
  );
});
