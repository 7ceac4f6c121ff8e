// Finds concrete ids for which two keys land in different slots.
import { possiblyEqual } from './holes.js';
import { fill, isHole, type Hole, type HolePiece, type Pattern } from './pattern.js';
import { slotOf } from './slot.js';

/** Values for the holes of two keys, the keys that they give, and two different slots. */
export interface Witness {
  readonly patterns: readonly [Pattern, Pattern];
  readonly values: readonly { readonly hole: Hole; readonly value: string }[];
  readonly keys: readonly [string, string];
  readonly slots: readonly [number, number];
}

/** Two different keys share a slot once in 16,384 times, so a few sets of values are plenty. */
const ATTEMPTS = 8;

function chooseValues(pieces: readonly HolePiece[], first: number): Witness['values'] {
  const chosen: { hole: Hole; value: string }[] = [];
  let next = first;
  for (const { hole, domain } of pieces) {
    if (chosen.some((other) => other.hole.id === hole.id)) continue;
    // Holes that may be equal get one value, so that the witness does not lean on their difference.
    const fits = (value: string): boolean =>
      chosen.every((other) => other.value !== value || possiblyEqual(other.hole, hole));
    const shared = chosen.map(({ value }) => value).find(fits);
    const number = shared === undefined ? next++ : 0;
    chosen.push({ hole, value: shared ?? domain?.[(number - 1) % domain.length] ?? String(number) });
  }
  return chosen;
}

export function findWitness(a: Pattern, b: Pattern): Witness | undefined {
  const pieces = [...a, ...b].filter(isHole);
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const values = chooseValues(pieces, attempt);
    const valueOf = ({ hole }: HolePiece): string =>
      values.find((own) => own.hole.id === hole.id)?.value ?? '';
    const keys = [fill(a, valueOf), fill(b, valueOf)] as const;
    const slots = [slotOf(keys[0]), slotOf(keys[1])] as const;
    if (slots[0] !== slots[1]) return { patterns: [a, b], values, keys, slots };
  }
  return undefined;
}
