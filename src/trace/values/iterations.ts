// A value that was made in a loop stands for every iteration. This file gets at the value of one iteration.
import { lineage } from '../../keys/holes.js';
import type { Hole } from '../../keys/pattern.js';
import { transform } from './force.js';
import type { Tracer } from './tracer.js';
import {
  variantOf,
  constant,
  text,
  unknown,
  type Item,
  type PathCondition,
  type Plain,
  type Unknown,
  type Value,
} from './values.js';

export const loopsOf = ({ iterations }: Pick<PathCondition, 'iterations'>): string[] =>
  iterations.flatMap(({ loops }) => loops);

export const changesIn = (tracer: Tracer, value: Value, loops: readonly string[]): boolean =>
  loops.length > 0 && tracer.identities.loopsOf(value).some((loop) => loops.includes(loop));

/** A copy of a text, list or plain object with something done to each part. */
function mapParts(tracer: Tracer, value: Plain, change: (part: Value) => Value): Plain {
  const changed = <T extends { readonly value: Value }>(part: T): T => ({
    ...part,
    value: tracer.lazy(() => change(part.value)),
  });
  if (value.kind === 'text') return text(value.parts.map(changed));
  if (value.kind === 'list') return { ...tracer.list(value.items.map(changed)), viewOf: { list: value } };
  return value.kind === 'dictionary' && !value.builtBy
    ? { ...value, entries: value.entries.map(changed), viewOf: value }
    : value;
}

/** Gives each unknown in a value that changes in some loops another identity, which does not. */
function replaceInLoops(
  tracer: Tracer,
  value: Value,
  loops: readonly string[],
  identityOf: (value: Unknown) => Pick<Unknown, 'via' | 'from' | 'loops' | 'isUnnamed'>,
  which?: Value,
): Value {
  return transform(tracer, value, (plain) => {
    if (which && plain.kind === 'native' && plain.pinned) return plain.pinned(which);
    if (!changesIn(tracer, plain, loops)) return plain;
    if (plain.kind !== 'unknown')
      return mapParts(tracer, plain, (part) => replaceInLoops(tracer, part, loops, identityOf, which));
    const { origin, label, shapes, reason } = plain;
    return unknown(origin, label, { settledLoops: loops, shapes, reason, ...identityOf(plain) });
  });
}

/** Pins a value that changes in some loops to the one iteration that `which` names. */
export const pinToIteration = (
  tracer: Tracer,
  value: Value,
  loops: readonly string[],
  which: Value,
): Value =>
  loops.length === 0
    ? value
    : replaceInLoops(tracer, value, loops, (plain) => ({ via: 'round', from: [plain, which] }), which);

/** What some unknown values turn out to be, by their identities. */
export type Bindings = ReadonlyMap<string, Value>;

/** A value as it is where some of the unknowns that it was made of are known. */
export function substitute(tracer: Tracer, value: Value, bindings: Bindings): Value {
  const { identities } = tracer;
  const isBound = (hole: Hole): boolean => [...lineage(hole)].some(({ id }) => bindings.has(id));
  const again = (part: Value): Value => substitute(tracer, part, bindings);
  return transform(tracer, value, (plain) => {
    if (!identities.holesIn(plain).some(isBound)) return plain;
    if (plain.kind !== 'unknown') return mapParts(tracer, plain, again);
    const bound = bindings.get(identities.of(plain));
    if (bound || plain.isFresh || plain.owner) return bound ?? plain;
    return variantOf(plain, { from: plain.from?.map(again) });
  });
}

/** The index that goes with an item. */
export function indexOf(pathCondition: PathCondition, position: number): Value {
  const loops = loopsOf(pathCondition);
  return loops.length === 0
    ? constant(position)
    : unknown('number', 'index', { via: `index ${loops.join()} ${position}`, loops, isUnnamed: true });
}

/** An item as a pass over its list meets it inside another pass over that list: not as the very same element. */
export function metAgain(tracer: Tracer, entry: Item): Item {
  const active = loopsOf(tracer.context);
  const loops = entry.iterations
    .flatMap((iteration) => (iteration.groupedBy ? [] : iteration.loops))
    .filter((loop) => active.includes(loop));
  if (loops.length === 0) return entry;
  const renamed = (loop: string): string => (loops.includes(loop) ? `${loop} again ${active.length}` : loop);
  const again = (value: Value): Value =>
    replaceInLoops(tracer, value, loops, (plain) => ({
      via: 'again',
      from: [plain],
      loops: loops.map(renamed),
      isUnnamed: true,
    }));
  return {
    ...entry,
    value: again(entry.value),
    when: entry.when.map((constraint) => ({
      ...constraint,
      test: tracer.lazy(() => again(constraint.test)),
    })),
    iterations: entry.iterations.map((iteration) => ({ ...iteration, loops: iteration.loops.map(renamed) })),
  };
}
