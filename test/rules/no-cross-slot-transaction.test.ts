import { noCrossSlotTransaction as rule } from '../../rules/no-cross-slot-transaction.js';
import { testRule } from '../support/rule-tester.js';
import { underlined } from '../support/underlined.js';

testRule(rule, {
  valid: [
    'redis.multi().incr(`a:{${userId}}`).incr(`b:{${userId}}`).exec();',
    "redis.pipeline().incr('a').incr('b').exec();",
  ],
  invalid: [
    {
      code: ['const tx = redis.multi();', "tx.incr('a');", "tx.incr('b');", 'tx.exec();'].join('\n'),
      errors: [{ messageId: 'crosses', line: 3, column: 9 }],
    },
    {
      code: ["redis.watch('a');", "redis.multi().incr('b').exec();"].join('\n'),
      errors: [{ messageId: 'watch', line: 2 }],
    },
  ],
});

test.each([
  ['keys of one entity', 'redis.multi().incr(`a:${userId}`).incr(`b:${userId}`).exec();'],
  ['an index of all entities', "redis.multi().del(`user:{${userId}}`).srem('users', userId).exec();"],
  ['two entities', 'redis.multi().decr(`balance:{${from}}`).incr(`balance:{${to}}`).exec();'],
  [
    'a loop',
    ['const tx = redis.multi();', 'for (const id of ids) tx.del(`user:${id}`);', 'tx.exec();'].join('\n'),
  ],
  [
    'keys from a scan, which no constant tag should join',
    [
      'const tx = redis.multi();',
      "for (const key of await redis.keys('user:*')) tx.del(key);",
      'tx.exec();',
    ].join('\n'),
  ],
  [
    'a key that a helper adds',
    [
      "const log = (tx) => tx.rpush('log', 1);",
      'const tx = redis.multi().incr(`a:${userId}`);',
      'log(tx);',
      'tx.exec();',
    ].join('\n'),
  ],
  [
    'WATCH',
    ['await redis.watch(`stock:${sku}`);', 'await redis.multi().incr(`sold:${sku}`).exec();'].join('\n'),
  ],
])('the message for %s', (_, code) => {
  expect(underlined(rule, code)).toMatchSnapshot();
});
