import { noUnsupportedCommand as rule } from '../../rules/no-unsupported-command.js';
import { testRule } from '../support/rule-tester.js';
import { underlined } from '../support/underlined.js';

testRule(rule, {
  valid: ['redis.select(0);', "redis.sort('a', 'BY', 'nosort');"],
  invalid: [
    {
      code: 'redis.select(1);',
      errors: [{ messageId: 'database', data: { operation: 'SELECT', database: '1' } }],
    },
    { code: "redis.sort('a', 'GET', 'b:*');", errors: [{ messageId: 'sortPattern' }] },
  ],
});

test.each([
  [
    'an option',
    ["import { Cluster } from 'ioredis';", 'new Cluster([], { redisOptions: { db: 2 } });'].join('\n'),
  ],
  ['SWAPDB', 'redis.swapdb(0, 1);'],
  ['a pattern of SORT', "redis.sort(`items:{${shopId}}`, 'BY', 'price:*');"],
])('the message for %s', (_, code) => {
  expect(underlined(rule, code)).toMatchSnapshot();
});
