import { curedWith } from '../src/families/wrappers.js';
import { distinctBy } from '../src/keys/collections.js';
import { contains, placeId } from '../src/keys/pattern.js';
import type { Analysis, Site } from '../src/sites/model.js';
import { offersRemedy } from '../src/sites/record/reasons.js';
import { isAtomic, mayBlock } from '../src/sites/remedies.js';
import type { Finding, Rule } from './rule.js';
import { capitalised, splitAdvice } from './shared/advice.js';
import { describeKeys, whereIs } from './shared/evidence.js';
import { faultsOf } from './shared/faults.js';

type MessageId = 'unproved' | 'inWrapper' | 'skipped';

/** The call that a site is reported in: its own, or that of a wrapper's caller. */
const callOf = ({ place, reportAt }: Site): string => placeId(contains(place, reportAt) ? place : reportAt);

/** What settles any site of a kind. */
function usualRemedy(site: Site): string {
  if (site.kind === 'scan') return 'Run it on each primary';
  if (site.kind === 'queue' || site.kind === 'flow') return 'Write a hash tag in its name or prefix';
  if (site.kind === 'script-body') return 'Pass all its keys in KEYS, with one hash tag';
  if (site.kind === 'unsupported') return 'Give it constant arguments';
  return isAtomic(site) && !mayBlock(site)
    ? 'Write one hash tag in all its keys'
    : capitalised(splitAdvice(site));
}

const explained = (site: Site, reason: string): string =>
  reason.replace(/^(?!Lua |Redis )[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()) +
  (offersRemedy(reason) ? '' : ` ${usualRemedy(site)}.`);

/** Where a wrapper has the one finding of its callers, a lint of a caller's file alone must not look like a proof. */
function pointersToWrappers(analysis: Analysis): Finding<MessageId>[] {
  const elsewhere = faultsOf(analysis, 'crosses').filter(
    ({ site }) => curedWith(analysis, site) && site.reportAt.file !== site.place.file,
  );
  return distinctBy(elsewhere, ({ site }) => callOf(site)).map(({ site, fault }) => ({
    place: site.reportAt,
    messageId: 'inWrapper',
    data: { wrapper: whereIs(analysis.project, site.place), keys: describeKeys(fault.witness) },
  }));
}

export const requireProvableSlot: Rule<MessageId> = {
  name: 'require-provable-slot',
  description: 'Require that every multi-key call can be shown to be safe on a cluster',
  preset: 'strict',
  severity: 'error',
  messages: {
    unproved: '{{operation}} may fail on a cluster: {{reason}}',
    inWrapper:
      'This call is not safe on a cluster: {{keys}}, and they are sent together at {{wrapper}}. Fix the finding there, which cures all its callers.',
    skipped: 'This file may use Redis but was left out: {{problem}}.',
  },
  check(analysis) {
    const { sites, skipped } = analysis;
    // A script has two sites, its KEYS and its Lua. One message for the call is enough.
    const failing = sites.filter(({ verdict }) => verdict.status === 'fails');
    const seen = new Set(
      failing.map((site) => (curedWith(analysis, site) ? placeId(site.place) : callOf(site))),
    );
    const findings: Finding<MessageId>[] = skipped.map(({ file, problem }) => ({
      place: { file, start: 0, end: 0 },
      messageId: 'skipped',
      data: { problem },
    }));
    for (const site of sites) {
      const { verdict, operation, reportAt } = site;
      if (verdict.status !== 'unproved' || seen.has(callOf(site))) continue;
      seen.add(callOf(site));
      findings.push({
        place: reportAt,
        messageId: 'unproved',
        data: { operation, reason: explained(site, verdict.reason) },
      });
    }
    return [...findings, ...pointersToWrappers(analysis)];
  },
};
