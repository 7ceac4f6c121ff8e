// Tags that put too much on one shard. A spelling has one such fault at most, and none if it is malformed.
import type { TaggedPattern } from '../keys/hash-tag.js';
import {
  constantText,
  fill,
  isHole,
  placeId,
  show,
  type HolePiece,
  type Piece,
  type Place,
} from '../keys/pattern.js';
import { lastName, wordsOf } from '../keys/words.js';
import { indexBy } from '../keys/collections.js';
import { perAnalysis } from './per-analysis.js';
import { familiesOf } from './families.js';
import { malformationsOf } from './malformed.js';
import type { Spelling } from './model.js';
import { idsIn, roleOf, roleOfLiteral } from './roles.js';
import { outlineOf } from './shape.js';
import { neededTagsOf, outsideOf, type NeededTags } from './steps.js';

type Tagged = Spelling & { readonly tagged: TaggedPattern };

export interface TagFault {
  readonly kind: 'catchAll' | 'constant' | 'category' | 'time' | 'tenant';
  readonly spelling: Tagged;
  /** Where the tag is written. */
  readonly place: Place;
  /** The id that grows outside the tag. Only a catch-all is a fault without one. */
  readonly id?: HolePiece;
}

const CATCH_ALL = /^(globals?|all|any|everything|catch.?all)$/i;
const LITERAL_ID = /^\d+$|(^|[^a-z\d])\d{2,}$|[\da-f]{8}-[\da-f]{4}-/i;
const PARTITION = /^(region|zone|shard|bucket|partition)[^a-z]/i;
const TENANT = /^(tenant|org|organi[sz]ation|workspace|company)( (id|slug))?$/;

const valuesOf = (siblings: readonly Tagged[]): Set<string> =>
  new Set(siblings.map(({ tagged }) => show(tagged.tag)));

/** Whether literal text is one of a few that a condition, or the callers of a `status` parameter, choose from. */
const isChosen = (piece: Piece): boolean =>
  /\?[^?.]/.test(piece.expression ?? '') || roleOfLiteral(piece) === 'category';

/** `siblings` are the spellings that differ from this one in their tag alone, and itself. */
function constantKind(
  { tagged }: Tagged,
  text: string,
  siblings: readonly Tagged[],
): TagFault['kind'] | undefined {
  const grows = idsIn(outsideOf(tagged)).length > 0;
  const isOneOfMany = siblings.some((other) => idsIn(other.tagged.tag).length > 0);
  if (CATCH_ALL.test(text)) return grows || !isOneOfMany ? 'catchAll' : undefined;
  const roles = tagged.tag.map(roleOfLiteral);
  if (isOneOfMany || roles.includes('id') || LITERAL_ID.test(text)) return undefined;
  if (valuesOf(siblings).size === 1) return 'constant';
  if (roles.includes('partition') || PARTITION.test(text)) return undefined;
  return tagged.tag.some(isChosen) ? 'category' : 'constant';
}

const isTenant = ({ hole }: HolePiece): boolean =>
  TENANT.test(wordsOf(lastName(hole.label.replace(/\._?id$/, ''))).join(' '));

function kindOf(spelling: Tagged, siblings: readonly Tagged[]): TagFault['kind'] | undefined {
  const { tag } = spelling.tagged;
  const roles = new Set(tag.map(roleOf));
  if (roles.has('partition')) return undefined;
  if (roles.has('id')) return tag.filter(isHole).every(isTenant) ? 'tenant' : undefined;
  const text = constantText(tag);
  // A setting may differ from one process to the next.
  if (tag.some((piece) => isHole(piece) && roleOf(piece) === 'fixed')) return undefined;
  if (roles.has('time')) return 'time';
  if (roles.has('category')) return 'category';
  return text === undefined ? undefined : constantKind(spelling, text, siblings);
}

function isNeeded(
  { tags, outlines }: NeededTags,
  kind: TagFault['kind'],
  { outline, tagged }: Tagged,
): boolean {
  if (kind === 'catchAll') return false;
  return outlines.has(outline) || (kind !== 'tenant' && tags.has(show(tagged.tag)));
}

/** The braces, unless they are a helper's that wraps ids as well: then the text that is put in them. */
function placeOf({ tagged: { tag, place } }: Tagged, holdingIds: ReadonlySet<string>): Place {
  const isHelper = holdingIds.has(placeId(place)) && constantText(tag) !== undefined;
  return (isHelper ? tag[0]?.place : undefined) ?? place;
}

export const tagFaultsOf = perAnalysis((analysis): readonly TagFault[] => {
  const malformed = malformationsOf(analysis);
  const allowed = new Set(analysis.project.configuration.allowedTags);
  const spellings = familiesOf(analysis).spellings.filter(
    (spelling): spelling is Tagged => spelling.tagged !== undefined && !malformed.has(spelling),
  );
  const holdingIds = new Set(
    spellings.filter(({ tagged }) => idsIn(tagged.tag).length > 0).map(({ place }) => placeId(place)),
  );
  const bySurroundings = indexBy(
    spellings,
    ({ tagged }) => `${outlineOf(tagged.before)}\0${outlineOf(tagged.after)}`,
  );
  return [...bySurroundings.values()].flatMap((siblings) =>
    siblings.flatMap((spelling) => {
      const { tagged } = spelling;
      const kind = kindOf(spelling, siblings);
      const [id] = kind ? idsIn(outsideOf(tagged)) : [];
      if (!kind || (!id && kind !== 'catchAll') || allowed.has(fill(tagged.tag, () => '\0'))) return [];
      return isNeeded(neededTagsOf(analysis), kind, spelling)
        ? []
        : [{ kind, spelling, id, place: placeOf(spelling, holdingIds) }];
    }),
  );
});
