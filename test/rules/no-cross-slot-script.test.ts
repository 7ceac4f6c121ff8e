import { noCrossSlotScript as rule } from '../../rules/no-cross-slot-script.js';
import { testRule } from '../support/rule-tester.js';
import { underlined } from '../support/underlined.js';

testRule(rule, {
  valid: [
    "redis.eval('return 1', 2, `a:{${userId}}`, `b:{${userId}}`);",
    "redis.eval(\"return redis.call('get', ARGV[1])\", 1, 'a', 'b');",
  ],
  invalid: [
    {
      code: "redis.eval('return 1', 2, 'a', 'b');",
      errors: [{ messageId: 'crosses', column: 32, endColumn: 35 }],
    },
  ],
});

test.each([
  [
    'a named script',
    [
      "redis.defineCommand('swap', { numberOfKeys: 2, lua: 'return 1' });",
      'redis.swap(`a:${userId}`, `b:${userId}`);',
    ].join('\n'),
  ],
  ['an empty key', "redis.eval('return 1', 2, `sent:{${id}}`, has ? `paid:{${id}}` : '');"],
  ['a function over two entities', "redis.fcall('transfer', 2, `balance:{${from}}`, `balance:{${to}}`);"],
])('the message for %s', (_, code) => {
  expect(underlined(rule, code)).toMatchSnapshot();
});
