// What the rules about crowded tags have in common.
import { roleOf } from '../../src/families/roles.js';
import { tagFaultsOf, type TagFault } from '../../src/families/tag-faults.js';
import { constantText, show, type Piece } from '../../src/keys/pattern.js';
import { slotOf } from '../../src/keys/slot.js';
import type { Analysis } from '../../src/sites/model.js';
import type { Finding } from '../rule.js';
import { quote } from './evidence.js';
import { oncePerPlace } from './once.js';

/** A typed parameter is shown by its name, not by what one caller passes. */
const showByType = (piece: Piece): string =>
  roleOf(piece) === 'category' && piece.expression ? `\${${piece.expression}}` : show([piece]);

function dataOf({ spelling: { pattern, tagged }, id }: TagFault): Record<string, string> {
  const text = constantText(tagged.tag);
  const count = tagged.tag.reduce((product, { domain }) => product * (domain?.length ?? 1), 1);
  return {
    key: quote(show(pattern)),
    tag: `{${tagged.tag.map(showByType).join('')}}`,
    slot: text === undefined ? '' : `${slotOf(`{${text}}`)}`,
    count: count > 1 ? `${count}` : 'a few',
    id: id ? `{${show([id])}}` : 'its id',
  };
}

/** The findings for some kinds of fault, with `{{key}}`, `{{tag}}`, `{{slot}}`, `{{count}}` and `{{id}}`. */
export function tagFindings<Kind extends TagFault['kind']>(
  analysis: Analysis,
  kinds: readonly Kind[],
): Finding<Kind>[] {
  return oncePerPlace(
    kinds.flatMap((messageId) =>
      tagFaultsOf(analysis)
        .filter(({ kind }) => kind === messageId)
        .map((fault) => ({ place: fault.place, messageId, data: dataOf(fault) })),
    ),
  );
}
