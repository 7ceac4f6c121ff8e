import type { Rule } from './rule.js';
import { crossings } from './shared/crossings.js';

export const noCrossSlotScript: Rule<'crosses'> = {
  name: 'no-cross-slot-script',
  description: 'Disallow a script whose KEYS lie in different hash slots',
  preset: 'recommended',
  severity: 'error',
  messages: {
    crosses: '{{operation}} fails with CROSSSLOT before its Lua starts: {{keys}}. {{witness}}. {{remedy}}.',
  },
  check: (analysis) => crossings(analysis, 'script', 'crosses'),
};
