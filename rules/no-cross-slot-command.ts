import type { Rule } from './rule.js';
import { crossings } from './shared/crossings.js';

export const noCrossSlotCommand: Rule<'crosses' | 'partial' | 'lock'> = {
  name: 'no-cross-slot-command',
  description: 'Disallow a command whose keys lie in different hash slots',
  preset: 'recommended',
  severity: 'error',
  messages: {
    crosses: '{{operation}} fails with CROSSSLOT: {{keys}}. {{witness}}. {{remedy}}.',
    partial:
      '{{operation}} reads one node only and gives null for the rest, with no error: {{keys}}. {{witness}}. {{remedy}}.',
    lock: '{{operation}} fails with CROSSSLOT, which it reports as contention for the lock: {{keys}}. {{witness}}. {{remedy}}.',
  },
  check: (analysis) => [
    ...crossings(analysis, 'command', 'crosses').map((finding) =>
      finding.data.operation?.startsWith('JSON.MGET')
        ? { ...finding, messageId: 'partial' as const }
        : finding,
    ),
    ...crossings(analysis, 'lock', 'lock'),
  ],
};
