// Whether two keys share a slot, cross, or leave a doubt.
import { findTag, hashedPart } from './hash-tag.js';
import { hidingHoles, isWholeKey } from './hidden-tags.js';
import { arePartsOfTwoFinds, lineage, possiblyEqual } from './holes.js';
import {
  AS_JSON,
  constantText,
  holesOf,
  isHole,
  literalParts,
  signature,
  type Hole,
  type HoleOrigin,
  type Pattern,
} from './pattern.js';
import { findWitness, type Witness } from './witness.js';

/** Why two keys can be shown neither to share a slot nor to cross. */
export type Doubt =
  | { readonly kind: 'hidden-tag'; readonly hole: Hole; readonly key: Pattern }
  | { readonly kind: 'possibly-equal'; readonly holes: readonly [Hole, Hole] }
  | { readonly kind: 'uncertain-branch'; readonly hole: Hole }
  | { readonly kind: 'limit' };

type Comparison =
  | { readonly status: 'same' }
  | { readonly status: 'crosses'; readonly witness: Witness }
  | { readonly status: 'unproved'; readonly doubt: Doubt };

/** Keys with one slot signature share a slot whatever their holes hold. */
export function slotSignature(key: Pattern): string {
  const tagged = findTag(key);
  const hiding = hidingHoles(key);
  if (!tagged) return hiding.length > 0 ? `whole ${signature(key)}` : `hashed ${signature(key)}`;
  return `${hiding.map(({ hole }) => `${hole.id} `).join('')}hashed ${signature(tagged.tag)}`;
}

export function compareKeys(a: Pattern, b: Pattern): Comparison {
  if (slotSignature(a) === slotSignature(b)) return { status: 'same' };
  const mayBeEqual = isStoredKey(a) === isStoredKey(b);
  const doubt =
    hiddenTag(a, b) ?? hiddenTag(b, a) ?? (mayBeEqual ? equalHoles(hashedPart(a), hashedPart(b)) : undefined);
  if (doubt) return { status: 'unproved', doubt };
  const witness = findWitness(a, b);
  // Without a witness, these are fixed keys that happen to land in one slot.
  return witness ? { status: 'crosses', witness } : { status: 'same' };
}

function hiddenTag(key: Pattern, other: Pattern): Doubt | undefined {
  const hole = hidingHoles(key).find(
    ({ hole: own }) => own.origin !== 'cut' || !holesOf(other).some((part) => arePartsOfTwoFinds(own, part)),
  )?.hole;
  return hole && !isStrangerTo(hole, other) ? { kind: 'hidden-tag', hole, key } : undefined;
}

/** The origins of text that is made with no knowledge of the other keys of a call. */
const FROM_ELSEWHERE = new Set<HoleOrigin>(['input', 'reply']);

/** A caller's key or prefix cannot be meant to match an untagged key that is built without it. No tag matches the empty key. */
function isStrangerTo(hole: Hole, other: Pattern): boolean {
  if (constantText(other) === '') return true;
  if (!FROM_ELSEWHERE.has(hole.origin) && hole.via !== AS_JSON) return false;
  if (findTag(other) || hidingHoles(other).length > 0) return false;
  return !holesOf(other).some((part) => [...lineage(part)].some(({ id }) => id === hole.id));
}

const partner = (hole: Hole, others: Hole[]): Hole | undefined =>
  others.find((other) => possiblyEqual(hole, other));

/** The holes that two keys do not share, each with one of the other key that it may stand for. */
function counterparts(a: Pattern, b: Pattern): (readonly [Hole, Hole | undefined])[] {
  const [left, right] = [holesOf(a), holesOf(b)];
  // With the same text around them, only holes in the same position can make the keys equal.
  if (literalParts(a).join('\0') === literalParts(b).join('\0')) {
    return left.flatMap((hole, index) =>
      hole.id === right[index]?.id ? [] : [[hole, partner(hole, right.slice(index, index + 1))] as const],
    );
  }
  const onlyIn = (holes: Hole[], others: Hole[]): Hole[] =>
    holes.filter((hole) => !others.some(({ id }) => id === hole.id));
  return [
    ...onlyIn(left, right).map((hole) => [hole, partner(hole, right)] as const),
    ...onlyIn(right, left).map((hole) => [hole, partner(hole, left)] as const),
  ];
}

/** A key that was read out of another, as from an index, is not that other. */
const isStoredKey = (key: Pattern): boolean => isWholeKey(key) && key[0]?.hole?.origin === 'reply';

function equalHoles(a: Pattern, b: Pattern): Doubt | undefined {
  const pairs = endsAgree(a, b) ? counterparts(a, b) : [];
  // One hole that is free to differ is enough for a witness.
  const [first, second] = pairs.every(([, other]) => other) ? (pairs[0] ?? []) : [];
  return first && second ? { kind: 'possibly-equal', holes: [first, second] } : undefined;
}

/** The text of two patterns at the first point where they stop running in step, from the left. */
function firstParting(a: Pattern, b: Pattern): readonly [string, string] {
  const [left, right] = [literalParts(a), literalParts(b)];
  const [holes, others] = [holesOf(a), holesOf(b)];
  // Where one has fewer holes, one of them may stand for several of the other's and the text between.
  const isInStep = (hole: Hole, other?: Hole): boolean =>
    other !== undefined &&
    (holes.length === others.length ? possiblyEqual(hole, other) : hole.id === other.id);
  const parting = holes.findIndex(
    (hole, index) => left[index] !== right[index] || !isInStep(hole, others[index]),
  );
  const index = parting < 0 ? holes.length : parting;
  return [left[index] ?? '', right[index] ?? ''];
}

const mirrored = (pattern: Pattern): Pattern =>
  pattern
    .map((piece) => (isHole(piece) ? piece : { ...piece, text: piece.text.split('').reverse().join('') }))
    .reverse();

/** Whether the literal text, read from either end, leaves room for two patterns to give one string. */
export function endsAgree(a: Pattern, b: Pattern): boolean {
  return [firstParting(a, b), firstParting(mirrored(a), mirrored(b))].every(
    ([left, right]) => left.startsWith(right) || right.startsWith(left),
  );
}
