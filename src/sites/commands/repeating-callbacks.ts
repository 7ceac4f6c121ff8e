// Unseen code may call a callback for each of many rows, whatever it is named.
import { hashedPart } from '../../keys/hash-tag.js';
import { holesOf, type Hole, type Place } from '../../keys/pattern.js';
import { mayDifferIn, peek, type Frame, type Tracer } from '../../trace/index.js';
import type { Batch } from '../record/batch.js';
import type { KeyCandidate } from '../record/keys.js';

const rootOf = (hole: Hole): Hole => (hole.owner ? rootOf(hole.owner) : hole);

/** The callback, entered since a batch was opened, whose argument decides the slot of some keys. */
export function repeatingCallback(
  { context }: Tracer,
  { born }: Batch,
  keys: readonly KeyCandidate[],
): Place | undefined {
  for (let frame: Frame | undefined = context.frame; frame && frame !== born.frame; frame = frame.caller) {
    for (const { value } of frame.call?.args ?? []) {
      const given = peek(value);
      if (given.kind !== 'unknown' || !mayDifferIn.get(given)) continue;
      const holes = keys.flatMap(({ pattern }) => holesOf(hashedPart(pattern)));
      const isItsOwn = holes.some((hole) => rootOf(hole).id === given.hole?.id);
      if (isItsOwn && !isInside(born.frame, frame)) return mayDifferIn.get(given);
    }
  }
  return undefined;
}

const isInside = (inner: Frame | undefined, outer: Frame): boolean =>
  inner !== undefined && (inner === outer || isInside(inner.caller, outer));
