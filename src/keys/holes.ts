// How two holes relate: the same, possibly equal or independent, also across the iterations of a loop.
import { CUT_FROM_FOUND, type Hole, type HoleOrigin } from './pattern.js';
import { endsInWords, entityNamedBy, spellAlike } from '../guesses/keys.js';

const rootOf = (hole: Hole): Hole => (hole.owner ? rootOf(hole.owner) : hole);

const ownersOf = (hole: Hole): Hole[] => [hole, ...(hole.owner ? ownersOf(hole.owner) : [])];

const owns = (outer: Hole, inner: Hole | undefined): boolean =>
  inner !== undefined && (inner.id === outer.id || owns(outer, inner.owner));

/** The hole and everything that it was computed from. */
export function lineage(hole: Hole): Set<Hole> {
  const found = new Set([hole]);
  for (const member of found) {
    for (let link: Hole | undefined = member; link; link = link.owner) {
      for (const source of link.from) found.add(source);
    }
  }
  return found;
}

const inputs = (hole: Hole): string => hole.from.map(({ id }) => id).join();

/**
 * Whether two different holes may always hold one value, because one comes from the other through code
 * that we cannot see or because an opaque call repeats. Such a pair is never a witness.
 */
export function possiblyEqual(a: Hole, b: Hole): boolean {
  if (
    (a.revises ?? a).id === (b.revises ?? b).id ||
    owns(a, b) ||
    owns(b, a) ||
    refersTo(a, b) ||
    refersTo(b, a)
  )
    return true;
  // Two readings of the clock are close enough that a day or a window apart stays apart.
  const areTimes = a.origin === 'clock' && b.origin === 'clock';
  if ((a.offset ?? 0) !== (b.offset ?? 0) && (areTimes || baseOf(a) === baseOf(b))) return false;
  const [rootA, rootB] = [rootOf(a), rootOf(b)];
  // `order.userId` and `order.user.id` are siblings in name only.
  if (rootA.id === rootB.id) return a.label !== b.label && spellAlike(a.label, b.label);
  if (a.isCutShort ?? b.isCutShort) return true;
  if (rootA.via !== undefined && rootA.via === rootB.via) return sameInputs(rootA, rootB);
  const sources = [...lineage(b)];
  return [...lineage(a)].some((left) => sources.some((right) => owns(left, right) || owns(right, left)));
}

/** `item.orderId` and `order.id`, for an item of that order. */
function refersTo(reference: Hole, { owner, label }: Hole): boolean {
  // In another iteration, such a reference is made from the first.
  const original = reference.owner ? reference : (reference.from[0] ?? reference);
  const entity = entityOf(original);
  return (
    entity !== undefined &&
    owner !== undefined &&
    owns(owner, original.owner?.owner) &&
    endsInWords(label, [entity, 'id'])
  );
}

const baseOf = (hole: Hole): string | undefined => (hole.offset === undefined ? hole : hole.from[0])?.id;

/** Where a second evaluation may give the same value again. A counter or an element does not. */
const MAY_REPEAT = new Set<HoleOrigin>(['call', 'unseen', 'clock']);

function sameInputs(a: Hole, b: Hole): boolean {
  if (a.origin === 'random') return false;
  if (inputs(a) === inputs(b))
    return MAY_REPEAT.has(a.origin) || (a.origin === 'reply' && a.loops.length === 0);
  // One input may be a choice, of which the other is a branch.
  if (a.from.length !== b.from.length)
    return a.from.some(({ id }) => b.from.some((other) => other.id === id));
  return a.from.every((source, index) => {
    const other = b.from[index];
    return other === undefined || possiblyEqual(source, other);
  });
}

/** A repetition, such as a loop, that puts one more key in a list in each iteration. */
export interface Repetition {
  readonly loops: readonly string[];
  /** What the iterations have in common, when their elements were grouped by it. */
  readonly groupedBy?: readonly Hole[];
}

const entityOf = ({ owner, label }: Hole): string | undefined => owner && entityNamedBy(label);

/**
 * Whether rows all refer to one entity, since they were asked for by it or belong to it. So it is with
 * `row.userId` in `sessionsOf(user.id)`, `findByUserId(id)` and `user.sessions`.
 */
export function isLookedUpBy(hole: Hole): boolean {
  const entity = entityOf(hole);
  if (entity === undefined) return false;
  const isFixedAs = (words: readonly string[]) => (source: Hole) =>
    source.loops.length === 0 && endsInWords(source.via ?? source.label, words);
  const owners = ownersOf(hole);
  const asked = owners.flatMap((owner) => [owner, ...owner.from]);
  return owners.some(isFixedAs([entity])) || asked.some(isFixedAs([entity, 'id']));
}

/** What goes into a part of a found key: the key, other parts, and what says where to cut or which to take. */
const IN_CUT = new Set<HoleOrigin>(['scan', 'cut', 'number', 'random']);

/** Whether two holes are one part of two found keys. Those are not taken to share a tag, so their parts are not. */
export const arePartsOfTwoFinds = (a: Hole, b: Hole): boolean =>
  (a.id === `${b.id}'` || b.id === `${a.id}'`) &&
  [...lineage(a)].every(({ origin }) => IN_CUT.has(origin)) &&
  [...lineage(a)].some((source) => rootOf(source).via === CUT_FROM_FOUND);

/** Ids that leave one remainder, as in `id % 8`, differ all the same. */
const isRemainder = ({ via, from }: Hole): boolean =>
  via === '%' && from.every((source) => source.via === undefined);

/** Maps each hole to its counterpart in another iteration. Those that `mayStay` are possibly equal to theirs. */
export function nextIteration(
  { loops, groupedBy = [] }: Repetition,
  mayStay: readonly Hole[],
): (hole: Hole) => Hole {
  const twins = new Map(groupedBy.map((hole) => [hole.id, hole]));
  // Elements that agree in something computed from them may agree in the part that matters.
  const tied = new Set(
    groupedBy.filter((hole) => !isRemainder(hole)).flatMap((hole) => [...lineage(hole)].map(({ id }) => id)),
  );
  const twinOf = (hole: Hole): Hole => {
    if (!hole.loops.some((loop) => loops.includes(loop))) return hole;
    let twin = twins.get(hole.id);
    if (!twin) {
      const isTied =
        (tied.has(hole.id) && !groupedBy.some((shared) => owns(hole, shared))) || mayStay.includes(hole);
      const renamed = {
        ...hole,
        id: `${hole.id}'`,
        revises: hole.revises?.loops.some((loop) => loops.includes(loop))
          ? { ...hole.revises, id: `${hole.revises.id}'` }
          : hole.revises,
      };
      const owner = hole.owner && twinOf(hole.owner);
      if (isTied) twin = { ...renamed, owner: undefined, via: undefined, from: [hole] };
      else if (owner?.id !== hole.owner?.id) twin = { ...renamed, owner };
      else twin = { ...renamed, from: hole.from.map(twinOf) };
      twins.set(hole.id, twin);
    }
    return twin;
  };
  return twinOf;
}
