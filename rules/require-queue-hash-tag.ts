import { show } from '../src/keys/pattern.js';
import type { Rule } from './rule.js';
import { crossings } from './shared/crossings.js';
import { describeKeys, describeWitness, quote } from './shared/evidence.js';
import { faultsOf } from './shared/faults.js';
import { TAG_MESSAGE } from './shared/tag-suggestion.js';

export const requireQueueHashTag: Rule<'untagged' | 'flow' | 'tag'> = {
  name: 'require-queue-hash-tag',
  description: 'Require a hash tag in the name or prefix of a queue, and one tag for a whole flow',
  preset: 'recommended',
  severity: 'error',
  hasSuggestions: true,
  messages: {
    untagged:
      '{{operation}} fails with CROSSSLOT, since its scripts use several keys at once: {{keys}}. {{witness}}. Put the name in braces, as in {{tagged}}, for every producer and worker. That renames the keys, so drain it first.',
    flow: '{{operation}} fails with CROSSSLOT, since it is added in one step: {{keys}}. {{witness}}. Give all of its queues one tagged `prefix`.',
    ...TAG_MESSAGE,
  },
  check: (analysis) => [
    ...faultsOf(analysis, 'untagged-queue').map(({ site, fault: { name, witness } }) => ({
      place: site.reportAt,
      messageId: 'untagged' as const,
      data: {
        operation: site.operation,
        keys: describeKeys(analysis.project, witness, site.reportAt),
        witness: describeWitness(witness),
        tagged: quote(`{${show(name)}}`),
      },
    })),
    ...crossings(analysis, 'flow', 'flow'),
  ],
};
