import { contains, placeId } from '../src/keys/pattern.js';
import type { Site } from '../src/sites/model.js';
import type { Finding, Rule } from './rule.js';

type MessageId = 'unproved' | 'skipped';

/** The call that a site is reported in: its own, or that of a wrapper's caller. */
const callOf = ({ place, reportAt }: Site): string => placeId(contains(place, reportAt) ? place : reportAt);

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
    const seen = new Set(sites.filter(({ verdict }) => verdict.status === 'fails').map(callOf));
    const findings: Finding<MessageId>[] = skipped.map(({ file, problem }) => ({
      place: { file, start: 0, end: 0 },
      messageId: 'skipped',
      data: { problem },
    }));
    for (const site of sites) {
      const { verdict, operation, reportAt } = site;
      if (verdict.status !== 'unproved' || seen.has(callOf(site))) continue;
      seen.add(callOf(site));
      findings.push({ place: reportAt, messageId: 'unproved', data: { operation, reason: verdict.reason } });
    }
    return findings;
  },
};
