import { withoutBraces } from '../src/families/shape.js';
import { show, type Pattern } from '../src/keys/pattern.js';
import type { Witness } from '../src/keys/witness.js';
import type { Site } from '../src/sites/model.js';
import type { Rule } from './rule.js';
import { crossingData } from './shared/crossings.js';
import { describeKeys, describeWitness, quote } from './shared/evidence.js';
import { faultsOf } from './shared/faults.js';

function remedyFor({ operation }: Site, name: Pattern, { keys: [key] }: Witness): string {
  if (/^[^{]*\{\}/.test(key)) return 'Empty braces turn every tag off: replace them with a tag';
  const setting = operation.includes('Bottleneck') ? '`id`' : 'name';
  const bare = name.map((piece) => (piece.hole ? show([piece]) : withoutBraces(piece.text))).join('');
  return `Put its ${setting} in braces, as in ${quote(`{${bare}}`)}`;
}

export const requireQueueHashTag: Rule<'untagged' | 'flow'> = {
  name: 'require-queue-hash-tag',
  description: 'Require a hash tag in the name or prefix of a queue, and one tag for a whole flow',
  preset: 'recommended',
  severity: 'error',
  messages: {
    untagged:
      '{{operation}} fails with CROSSSLOT, since its scripts use several keys at once: {{keys}}. {{witness}}. {{remedy}}, in every process that uses it. That renames the keys, so drain it first.',
    flow: '{{operation}} must be added in one step, which a cluster refuses: {{keys}}. {{witness}}. Give all these queues one tagged `prefix`.',
  },
  check: (analysis) => [
    ...faultsOf(analysis, 'untagged-queue').map(({ site, fault: { name, witness } }) => ({
      place: site.reportAt,
      messageId: 'untagged' as const,
      data: {
        operation: site.operation,
        keys: describeKeys(analysis.project, witness, site.reportAt),
        witness: describeWitness(witness),
        remedy: remedyFor(site, name, witness),
      },
    })),
    ...faultsOf(analysis, 'crosses', 'flow').map(({ site, fault }) => ({
      place: site.reportAt,
      messageId: 'flow' as const,
      data: crossingData(analysis, site, fault.witness),
    })),
  ],
};
