// Picks the advice for two keys that cross.
import { findTag } from './hash-tag.js';
import { holesOf, type Hole, type Pattern } from './pattern.js';

/** The way out of a crossing. */
export type Remedy =
  /** The keys belong to one entity, named by `hole`; without one they are a handful of fixed keys. */
  | { readonly kind: 'tag'; readonly hole?: Hole }
  /** A batch over many entities. */
  | { readonly kind: 'split' }
  /** An atomic step over two entities, which no tag can fix. */
  | { readonly kind: 'redesign' };

const isId = ({ origin }: Hole): boolean =>
  origin !== 'environment' && origin !== 'clock' && origin !== 'scan';

/** The id that two keys have in common, preferring one that is a tag already. */
export function sharedId(a: Pattern, b: Pattern): Hole | undefined {
  const shared = holesOf(a).filter((hole) => isId(hole) && holesOf(b).some(({ id }) => id === hole.id));
  const [tagA = [], tagB = []] = [a, b].map((key) => holesOf(findTag(key)?.tag ?? []));
  const tagged = shared.find(({ id }) => [...tagA, ...tagB].some((hole) => hole.id === id));
  // Keys that are each tagged with an entity of their own are meant to spread.
  return tagged ?? (tagA.length > 0 && tagB.length > 0 ? undefined : shared[0]);
}

export function remedyFor([a, b]: readonly [Pattern, Pattern], isAtomic: boolean): Remedy {
  const hole = sharedId(a, b);
  if (hole) return { kind: 'tag', hole };
  if (!isAtomic) return { kind: 'split' };
  return holesOf([...a, ...b]).some(isId) ? { kind: 'redesign' } : { kind: 'tag' };
}
