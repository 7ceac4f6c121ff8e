import type { Rule } from './rule.js';
import { crossingData, crossings } from './shared/crossings.js';
import { faultsOf } from './shared/faults.js';

export const noCrossSlotTransaction: Rule<'crosses' | 'watch'> = {
  name: 'no-cross-slot-transaction',
  description: 'Disallow a transaction whose keys lie in different hash slots',
  preset: 'recommended',
  severity: 'error',
  messages: {
    crosses: '{{operation}} fails with CROSSSLOT: {{keys}}. {{witness}}. {{remedy}}.',
    watch:
      'WATCH cannot protect this transaction when its key is on another node, and no error says so: {{keys}}. {{witness}}. {{remedy}}.',
  },
  check: (analysis) => [
    ...crossings(analysis, 'transaction', 'crosses'),
    ...faultsOf(analysis, 'watch').map(({ site, fault }) => ({
      place: site.reportAt,
      messageId: 'watch' as const,
      data: crossingData(analysis, site, fault.witness),
    })),
  ],
};
