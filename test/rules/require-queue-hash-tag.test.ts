import { requireQueueHashTag as rule } from '../../rules/require-queue-hash-tag.js';
import { testRule } from '../support/rule-tester.js';
import { underlined } from '../support/underlined.js';

testRule(rule, {
  valid: [
    ["import { FlowProducer, Queue, Worker } from 'bullmq';", "new Queue('{mail}');"].join('\n'),
    [
      "import { FlowProducer, Queue, Worker } from 'bullmq';",
      "new Queue('mail', { prefix: '{jobs}' });",
    ].join('\n'),
    ["import { FlowProducer, Queue, Worker } from 'bullmq';", 'new Queue(process.env.QUEUE);'].join('\n'),
  ],
  invalid: [
    {
      code: [
        "import { FlowProducer, Queue, Worker } from 'bullmq';",
        "new Worker('mail', './send.js');",
      ].join('\n'),
      errors: [{ messageId: 'untagged', line: 2, column: 1 }],
    },
  ],
});

test.each([
  ['a queue', ["import { FlowProducer, Queue, Worker } from 'bullmq';", "new Queue('mail');"].join('\n')],
  [
    'a queue for each tenant',
    ["import { FlowProducer, Queue, Worker } from 'bullmq';", 'new Queue(`mail-${tenantId}`);'].join('\n'),
  ],
  ['an unclosed brace', "import { Queue } from 'bullmq';\nnew Queue('{mail');"],
  ['empty braces', "import { Queue } from 'bullmq';\nnew Queue('{mail}', { prefix: '{}' });"],
  [
    'Bottleneck',
    ["import Bottleneck from 'bottleneck';", "new Bottleneck({ id: 'api', datastore: 'ioredis' });"].join(
      '\n',
    ),
  ],
  [
    'a flow',
    [
      "import { FlowProducer, Queue, Worker } from 'bullmq';",
      "new FlowProducer().add({ name: 'a', queueName: '{x}', children: [{ name: 'b', queueName: '{y}' }] });",
    ].join('\n'),
  ],
  [
    'a parent',
    [
      "import { FlowProducer, Queue, Worker } from 'bullmq';",
      "new Queue('{x}').add('a', {}, { parent: { id: '1', queue: 'bull:{y}' } });",
    ].join('\n'),
  ],
])('the message for %s', (_, code) => {
  expect(underlined(rule, code)).toMatchSnapshot();
});
