import { spelledAt } from '../src/families/assembly.js';
import { mismatchesOf } from '../src/families/mismatches.js';
import type { Rule } from './rule.js';
import { quoteKey, whereIs } from './shared/evidence.js';
import { oncePerPlace } from './shared/once.js';

export const consistentHashTag: Rule<'untagged' | 'otherTag'> = {
  name: 'consistent-hash-tag',
  description: 'Require one spelling of the hash tag for all keys of a family',
  preset: 'recommended',
  severity: 'error',
  messages: {
    untagged:
      '{{key}} lacks the hash tag of {{usual}} ({{where}}). Braces are part of a key, so what is written under one is not found under the other. Build both with one function.',
    otherTag:
      '{{key}} has its braces elsewhere than {{usual}} ({{where}}). Braces are part of a key, so what is written under one is not found under the other. Build both with one function.',
  },
  check: (analysis) =>
    oncePerPlace(
      mismatchesOf(analysis).map(({ spelling, usual }) => ({
        place: spelledAt(analysis.project, spelling),
        messageId: spelling.tagged ? 'otherTag' : 'untagged',
        data: {
          key: quoteKey(spelling.pattern),
          usual: quoteKey(usual.pattern),
          where: whereIs(analysis.project, usual.place),
        },
      })),
    ),
};
