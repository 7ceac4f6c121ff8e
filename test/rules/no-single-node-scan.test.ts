import { noSingleNodeScan as rule } from '../../rules/no-single-node-scan.js';
import { testRule } from '../support/rule-tester.js';
import { underlined } from '../support/underlined.js';

testRule(rule, {
  valid: [
    "redis.nodes('master').map((node) => node.keys('*'));",
    "redis.hscan('a', 0);",
    { code: "redis.keys('*');", config: { topology: 'single-endpoint' } },
  ],
  invalid: [
    { code: 'redis.scan(0);', errors: [{ messageId: 'oneNode', column: 1, endColumn: 14 }] },
    { code: 'redis.scanStream();', errors: [{ messageId: 'missingMethod' }] },
  ],
});

test.each([
  ['a pattern', 'redis.keys(`user:{${userId}}:*`);'],
  ['a command without a pattern', 'redis.flushdb();'],
  ['node-redis', ["import { createCluster } from 'redis';", 'createCluster({}).scanIterator();'].join('\n')],
  [
    'GLIDE',
    [
      "import { GlideClient } from '@valkey/valkey-glide';",
      'export const count = (client: GlideClient) => client.dbsize();',
    ].join('\n'),
  ],
])('the message for %s', (_, code) => {
  expect(underlined(rule, code)).toMatchSnapshot();
});
