import { noUndeclaredScriptKeys as rule } from '../../rules/no-undeclared-script-keys.js';
import { testRule } from '../support/rule-tester.js';
import { underlined } from '../support/underlined.js';

testRule(rule, {
  valid: [
    "redis.eval(\"return redis.call('get', KEYS[1] .. ':x')\", 1, `a:{${userId}}`);",
    {
      code: "redis.eval(\"return redis.call('get', KEYS[1])\", 1, 'a');",
      options: [{ allowSameSlot: false }],
    },
  ],
  invalid: [
    {
      code: "redis.eval(\"return redis.call('get', KEYS[1] .. ':x')\", 1, `a:{${userId}}`);",
      errors: [{ messageId: 'undeclared' }],
      options: [{ allowSameSlot: false }],
    },
    {
      code: "redis.eval(\"return redis.call('get', 'b')\", 1, 'a');",
      errors: [{ messageId: 'otherSlot' }],
      options: [{ allowSameSlot: false }],
    },
  ],
});

test.each([
  [
    'a key of the same entity',
    "redis.eval(\"local n = 1\\nreturn redis.call('get', KEYS[1] .. ':x')\", 1, `a:${userId}`);",
  ],
  [
    'a key that all entities share',
    "redis.eval(\"return redis.call('incr', 'total')\", 1, `a:{${userId}}`);",
  ],
  ['fixed keys', "redis.eval(\"return redis.call('incr', ARGV[1])\", 1, 'waiting', 'active');"],
  ['no declared key', 'redis.eval("return redis.call(\'get\', ARGV[1])", 0, `a:${userId}`);'],
  ['keys that it finds', "redis.eval(\"redis.call('del', unpack(redis.call('keys', ARGV[1])))\", 0, 'a:*');"],
  ['KEYS past the count', "redis.eval(\"return redis.call('get', KEYS[2])\", 1, '{a}1', '{a}2');"],
  ['the flag no-cluster', "redis.eval('#!lua flags=no-cluster\\nreturn 1', 1, 'a');"],
])('the message for %s', (_, code) => {
  expect(underlined(rule, code)).toMatchSnapshot();
});
