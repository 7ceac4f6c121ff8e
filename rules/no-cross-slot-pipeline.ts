import type { Rule } from './rule.js';
import { crossings } from './shared/crossings.js';

export const noCrossSlotPipeline: Rule<'crosses'> = {
  name: 'no-cross-slot-pipeline',
  description: 'Disallow a pipeline over different hash slots, in a client that sends it to one node',
  preset: 'recommended',
  severity: 'error',
  messages: {
    crosses:
      '{{operation}} goes to one node, and fails when its slots are on two: {{keys}}. {{witness}}. {{remedy}}.',
  },
  check: (analysis) => crossings(analysis, 'pipeline', 'crosses'),
};
