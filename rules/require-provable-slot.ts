import { contains, placeId } from '../src/keys/pattern.js';
import type { Finding, Rule } from './rule.js';

type MessageId = 'unproved' | 'skipped';

export const requireProvableSlot: Rule<MessageId> = {
  name: 'require-provable-slot',
  description: 'Require that every multi-key call can be shown to be safe on a cluster',
  preset: 'strict',
  severity: 'error',
  messages: {
    unproved: '{{operation}} cannot be shown to be safe on a cluster. {{reason}}',
    skipped: 'This file may use Redis but was left out: {{problem}}.',
  },
  check({ sites, skipped }) {
    // A script has two sites, its KEYS and its Lua. One message for the call is enough.
    const seen = new Set(
      sites
        .filter(({ verdict }) => verdict.status === 'fails')
        .map(({ reportAt, place }) => placeId(contains(place, reportAt) ? place : reportAt)),
    );
    const findings: Finding<MessageId>[] = skipped.map(({ file, problem }) => ({
      place: { file, start: 0, end: 0 },
      messageId: 'skipped',
      data: { problem },
    }));
    for (const { verdict, operation, place, reportAt } of sites) {
      if (verdict.status !== 'unproved' || seen.has(placeId(place))) continue;
      seen.add(placeId(place));
      findings.push({ place: reportAt, messageId: 'unproved', data: { operation, reason: verdict.reason } });
    }
    return findings;
  },
};
