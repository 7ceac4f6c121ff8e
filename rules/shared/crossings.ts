// What the cross-slot rules have in common: one finding for each site that crosses, with its way out.
import { boundaryFinder } from '../../src/families/boundaries.js';
import type { Remedy } from '../../src/keys/remedy.js';
import type { Witness } from '../../src/keys/witness.js';
import type { Analysis, Site, SiteKind } from '../../src/sites/model.js';
import { isAtomic, remedyOf } from '../../src/sites/remedies.js';
import type { Finding } from '../rule.js';
import { describeKeys, describeWitness, quote, whereIs } from './evidence.js';
import { faultsOf } from './faults.js';
import { tagSuggestion } from './tag-suggestion.js';

const READS = /^(MGET|EXISTS|JSON\.MGET|XREAD|XREADGROUP)$/;

function splitAdvice({ kind, operation }: Site): string {
  if (kind === 'pipeline') return 'send the commands one by one with Promise.all';
  return `${READS.test(operation) ? 'read' : 'send'} them one by one`;
}

function describeRemedy(site: Site, remedy: Remedy): string {
  const split = splitAdvice(site);
  switch (remedy.kind) {
    case 'tag': {
      const tag = remedy.hole
        ? `Tag both with {\${${remedy.hole.label}}}`
        : 'Give these fixed keys one tag that names what they are for';
      return isAtomic(site) ? tag : `${tag}, or ${split}`;
    }
    case 'split':
      return `${split.replace(/^./, (letter) => letter.toUpperCase())}, or group the keys by slot`;
    case 'redesign':
      return 'They belong to different entities, so no tag fixes this without making a hot shard: redesign it as one step for each entity, each safe to retry';
  }
}

function describeBoundaries(analysis: Analysis, { patterns }: Witness): string {
  const [a, b] = patterns.map((key) => boundaryFinder(analysis)(key)?.boundary);
  if (a === undefined || b === undefined) return '';
  return a === b ? `, within the boundary ${quote(a)}` : `, and the call joins ${quote(a)} and ${quote(b)}`;
}

/** The data for `{{operation}}`, `{{keys}}`, `{{witness}}` and `{{remedy}}`. */
function crossingData(analysis: Analysis, site: Site, witness: Witness): Record<string, string> {
  const { project } = analysis;
  const isElsewhere = site.callers.some(
    (caller) => caller.file === site.reportAt.file && caller.start === site.reportAt.start,
  );
  const [caller] = isElsewhere ? [] : site.callers.slice(-1);
  return {
    operation: isElsewhere ? `${site.operation} (${whereIs(project, site.place)})` : site.operation,
    keys:
      describeKeys(project, witness, site.reportAt) +
      (caller ? `, by way of ${whereIs(project, caller)}` : '') +
      describeBoundaries(analysis, witness),
    witness: describeWitness(witness),
    remedy: describeRemedy(site, remedyOf(site, witness)),
  };
}

/** The finding for a site that crosses, with the suggestion to tag its keys where that is the way out. */
export function crossing<MessageId extends string>(
  analysis: Analysis,
  site: Site,
  witness: Witness,
  messageId: MessageId,
): Finding<MessageId | 'tag'> {
  const remedy = remedyOf(site, witness);
  const tag =
    remedy.kind === 'tag' && remedy.hole && tagSuggestion(analysis, site, remedy.hole, witness.patterns);
  return {
    place: site.reportAt,
    messageId,
    data: crossingData(analysis, site, witness),
    suggestions: tag ? [tag] : [],
  };
}

export const crossings = <MessageId extends string>(
  analysis: Analysis,
  kind: SiteKind,
  messageId: MessageId,
): Finding<MessageId | 'tag'>[] =>
  faultsOf(analysis, 'crosses', kind).map(({ site, fault }) =>
    crossing(analysis, site, fault.witness, messageId),
  );
