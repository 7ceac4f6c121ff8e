// What the rules about crowded tags have in common.
import { labelOf, nameIn, roleOf } from '../../src/families/roles.js';
import { callsOverManyIds } from '../../src/families/steps.js';
import { tagFaultsOf, type TagFault } from '../../src/families/tag-faults.js';
import { findTag } from '../../src/keys/hash-tag.js';
import { constantText, show, type Pattern, type Piece } from '../../src/keys/pattern.js';
import { slotOf } from '../../src/keys/slot.js';
import type { Analysis } from '../../src/sites/model.js';
import { isAtomic } from '../../src/sites/remedies.js';
import type { Finding } from '../rule.js';
import { quote, whereIs } from './evidence.js';
import { oncePerPlace } from './once.js';

/** Shows what varies by its name, not by what one caller passes. */
function showDesign(pattern: Pattern, chosen: Pattern): string {
  const varies = (piece: Piece): boolean =>
    piece.expression !== undefined && (roleOf(piece) !== 'fixed' || chosen.includes(piece));
  return pattern.map((piece) => (varies(piece) ? `\${${labelOf(piece)}}` : show([piece]))).join('');
}

/** What else must change, if some call counts on the tag to keep several ids in one slot. */
function consequenceOf(analysis: Analysis, outline: string): string {
  const site = callsOverManyIds(analysis).get(outline);
  if (!site) return '';
  const remedy = isAtomic(site) ? 'redesign it as one step for each id' : 'send its keys one by one';
  const name = site.kind === 'pipeline' ? 'The pipeline' : site.operation;
  return ` ${name} at ${whereIs(analysis.project, site.place)} will then span slots: ${remedy}.`;
}

/** The id to tag instead. Pages are many, but the first takes most of the load. */
const adviceFor = (id: Piece | undefined): string =>
  id && roleOf(id) === 'id' && !/\bpage( n\w+)?$/.test(nameIn(labelOf(id)))
    ? `{\${${labelOf(id)}}}`
    : 'an id';

function dataOf(analysis: Analysis, { kind, spelling, id }: TagFault): Record<string, string> {
  const { before, tag, after } = spelling.tagged;
  const chosen = kind === 'category' ? tag : [];
  const text = constantText(tag);
  const count = tag.reduce((product, { domain }) => product * (domain?.length ?? 1), 1);
  const braced = `{${kind === 'catchAll' ? show(tag) : showDesign(tag, chosen)}}`;
  return {
    key: quote(showDesign(before, []) + braced + showDesign(after, [])),
    tag: braced,
    slot: text === undefined ? '' : `${slotOf(`{${text}}`)}`,
    count: count > 1 ? `${count}` : 'a few',
    id: adviceFor(id),
    consequence: findTag(after)
      ? ' Only the first tag of a key counts, so removing it restores the key’s own.'
      : consequenceOf(analysis, spelling.outline),
  };
}

/** The findings for some kinds of fault, with the data that `dataOf` names. */
export function tagFindings<Kind extends TagFault['kind']>(
  analysis: Analysis,
  kinds: readonly Kind[],
): Finding<Kind>[] {
  return oncePerPlace(
    kinds.flatMap((messageId) =>
      tagFaultsOf(analysis)
        .filter(({ kind }) => kind === messageId)
        .map((fault) => ({ place: fault.place, messageId, data: dataOf(analysis, fault) })),
    ),
  );
}
