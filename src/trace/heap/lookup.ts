// An object is a log of writes. Reading a key searches it from the latest, allowing for keys that are not known.
import { FOUND_AMONG_MANY, NOWHERE, type Place } from '../../keys/pattern.js';
import { LIMITS } from '../../limits.js';
import { Cache } from '../values/cache.js';
import { bareCall } from '../values/call.js';
import { conditionOf } from '../values/conditions.js';
import { alternatives, branch, transform } from '../values/force.js';
import { matchParts } from '../values/marks.js';
import { loopsOf, pinToIteration, substitute, type Bindings } from '../values/iterations.js';
import { isNullishValue } from '../values/nullish.js';
import { literalOf, mapSpellings, spell, type FlatPart } from '../values/text.js';
import { hasHappened } from '../values/time.js';
import type { Tracer } from '../values/tracer.js';
import { declaresMember } from '../types/types.js';
import {
  ABSENT,
  choose,
  constant,
  FALSE,
  guarded,
  peek,
  TRUE,
  unknown,
  within,
  type Dictionary,
  type Entry,
  type Item,
  type Iteration,
  type Key,
  type Native,
  type PathCondition,
  type Unknown,
  type Value,
} from '../values/values.js';
import { catchUp } from './barriers.js';
import { caughtUp } from './list-versions.js';
import { equals } from './operators.js';

export const asValue = (key: Key): Value => (typeof key === 'string' ? constant(key) : key);

/** A word at the start of several, such as the name of a command, stays there however much is added. */
const isLeadingWord = (entry: Item, index: number, items: readonly Item[]): boolean =>
  index === 0 && items.length > 1 && peek(entry.value).kind === 'constant';

/**
 * What a loop has left under a key, as it is found under `pickedBy`. A list that was filled there holds the values
 * of every iteration with that key.
 */
export function regroup(
  tracer: Tracer,
  { value, replaces }: Entry,
  iterations: readonly Iteration[],
  groupedBy: Value,
  pickedBy = groupedBy,
): Value {
  const gathered = replaces ? [] : iterations.map(({ loops }) => ({ loops, groupedBy }));
  const repeated = (entry: Item, index: number, items: readonly Item[]): Item =>
    isLeadingWord(entry, index, items) ? entry : within({ when: [], iterations: gathered }, entry);
  const visit = (part: Value, depth: number): Value =>
    transform(tracer, part, (plain) => {
      if (plain.kind === 'list') {
        const items = caughtUp(tracer, plain).items.map(repeated);
        return { ...plain, items, pickedBy, viewOf: { list: plain, key: groupedBy } };
      }
      // A record that is stored again with changes contains itself.
      if (plain.kind !== 'dictionary' || plain.builtBy || depth >= LIMITS.reachDepth) return plain;
      catchUp(tracer, plain);
      const inner = (entry: Entry): Entry => ({ ...entry, value: visit(entry.value, depth + 1) });
      return { ...plain, entries: plain.entries.map(inner), viewOf: plain };
    });
  return iterations.length > 0 ? visit(value, 0) : value;
}

const pastIterations = (tracer: Tracer, { iterations }: PathCondition): Iteration[] =>
  iterations.filter((iteration) => !tracer.context.iterations.includes(iteration));

/** What the holes of a stored key must be for it to spell a wanted one, if its literal text allows that. */
function bindingsFor(
  tracer: Tracer,
  stored: readonly FlatPart[],
  wanted: readonly FlatPart[],
  place: Place,
): Bindings | undefined {
  const pieces = matchParts(stored, wanted, place);
  const holes = stored.filter(({ value }) => value.kind === 'unknown');
  return (
    pieces && new Map(holes.map(({ value }, index) => [tracer.identities.of(value), pieces[index] ?? value]))
  );
}

/** The value of an entry, given that its key turns out to be the wanted one. That makes a cache transparent. */
function valueUnder(tracer: Tracer, value: Value, stored: Value, wanted: Value): Value {
  const [pattern, other] =
    isText(tracer, stored) && isText(tracer, wanted) ? spell(tracer, stored, NOWHERE) : [];
  if (!pattern || other) return value;
  return mapSpellings(tracer, wanted, NOWHERE, (parts) => {
    const bindings = bindingsFor(tracer, pattern.parts, parts, NOWHERE);
    return bindings ? substitute(tracer, value, bindings) : value;
  });
}

const isText = (tracer: Tracer, key: Value): boolean =>
  alternatives(tracer, key).every(({ kind }) => kind === 'text' || kind === 'constant' || kind === 'unknown');

/** Whether two keys name one property, and the value that the entry then gives. */
function matchEntry(tracer: Tracer, entry: Entry, stored: Value, wanted: Value): [Value, Value] {
  const iterations = pastIterations(tracer, entry);
  const [a, b] = [literalOf(tracer, stored), literalOf(tracer, wanted)];
  if (a !== undefined && b !== undefined) return [String(a) === String(b) ? TRUE : FALSE, entry.value];
  if (a !== undefined) return [equals(tracer, wanted, constant(a)), entry.value];
  const value = regroup(tracer, entry, iterations, stored, wanted);
  if (tracer.identities.of(stored) === tracer.identities.of(wanted)) return [TRUE, value];
  if (conditionOf(tracer, equals(tracer, stored, wanted, true)) === false) return [FALSE, value];
  // What is gathered under keys is there to be found again.
  const isUncertain = iterations.length > 0 && peek(value).kind === 'list' ? undefined : true;
  const via = iterations.length > 0 ? FOUND_AMONG_MANY : 'found';
  const isHit = unknown('input', 'key', { via, from: [stored, wanted], isUncertain });
  const found = transform(tracer, value, (plain) => {
    // A list or an object may be added to, so it must stay the very one.
    if (plain.kind === 'list') return plain;
    const known = plain.kind === 'dictionary' ? plain : valueUnder(tracer, plain, stored, wanted);
    return pinToIteration(tracer, known, loopsOf({ iterations }), wanted);
  });
  return [isHit, found];
}

function fromSpread(tracer: Tracer, copy: Entry, key: Key, receiver: Value, earlier: () => Value): Value {
  const fallback = tracer.lazy(earlier);
  return transform(tracer, copy.value, (plain) => {
    if (plain.kind === 'dictionary') {
      catchUp(tracer, plain, typeof key === 'string' ? key : undefined);
      // An object that may be copied into itself gives only what it had before.
      const count = plain.entries.includes(copy) ? plain.entries.indexOf(copy) : plain.entries.length;
      return lookUp(tracer, plain.entries, key, receiver, count, earlier);
    }
    if (plain.kind !== 'unknown' && plain.kind !== 'native') return earlier();
    if (plain.kind === 'unknown' && typeof key === 'string' && declaresMember(plain, key) === false)
      return earlier();
    const member = tracer.semantics.readMember(tracer, plain, key);
    return transform(tracer, fallback, (other) =>
      other === ABSENT ? member : choose(isNullishValue(tracer, member), other, member),
    );
  });
}

/** The position of the latest among `count` writes that is not plainly to another key. */
function lastCandidate(entries: readonly Entry[], key: Key, count: number): number {
  let index = count - 1;
  if (typeof key !== 'string') return index;
  while (typeof entries[index]?.key === 'string' && entries[index]?.key !== key) index--;
  return index;
}

/**
 * In `const db = global.db ?? connect(); global.db = db`, the variable is worked out after the write has been
 * seen, yet its read comes first. A speculative run stands for some later time.
 */
function isStillToCome({ context }: Tracer, { value, key }: Entry): boolean {
  const written = peek(value);
  if (written.kind !== 'lazy' || key === undefined) return false;
  return written.isRunning === true && !written.meanwhile && !context.speculation;
}

/** Reads a key from the first `count` writes to an object, latest first. */
function lookUp(
  tracer: Tracer,
  entries: readonly Entry[],
  key: Key,
  receiver: Value,
  count: number,
  missing: () => Value,
): Value {
  const index = lastCandidate(entries, key, count);
  const entry = entries[index];
  if (!entry) return missing();
  tracer.enter();
  let before: Value | undefined;
  const earlier = (): Value => (before ??= lookUp(tracer, entries, key, receiver, index, missing));
  if (!hasHappened(tracer, entry.time) || isStillToCome(tracer, entry)) return tracer.leave(earlier());
  const unless = (value: Value): Value =>
    entry.when.length === 0 ? value : guarded(entry.when, value, earlier());
  const { key: stored } = entry;
  if (stored === undefined) return tracer.leave(unless(fromSpread(tracer, entry, key, receiver, earlier)));
  if (stored === key && typeof key === 'string') {
    const loops = loopsOf({ iterations: pastIterations(tracer, entry) });
    const value = entry.isGetter
      ? tracer.lazy(() =>
          tracer.semantics.call(tracer, entry.value, { ...bareCall(tracer, entry.value, []), receiver }),
        )
      : pinToIteration(tracer, entry.value, loops, constant('last'));
    return tracer.leave(unless(value));
  }
  const compare = (): Value => {
    const [isHit, value] = matchEntry(tracer, entry, asValue(stored), asValue(key));
    return branch(
      tracer,
      isHit,
      () => unless(value),
      () => tracer.lazy(earlier),
    );
  };
  return tracer.leave(tracer.lazy(compare));
}

export function readInherited(
  tracer: Tracer,
  holder: Dictionary,
  key: Key,
  receiver: Value,
  missing: () => Value,
): Value {
  return lookUp(tracer, holder.entries, key, receiver, holder.entries.length, () => {
    if (!holder.prototype) return missing();
    return transform(tracer, holder.prototype, (parent) => {
      const next = parent.kind === 'closure' ? tracer.semantics.staticsOf(tracer, parent) : parent;
      if (next.kind !== 'dictionary') return missing();
      tracer.enter();
      return tracer.leave(readInherited(tracer, next, key, receiver, missing));
    });
  });
}

/** A key as a string, where it is a constant that is at hand. */
export function simplify(key: Key): Key {
  const value = typeof key === 'string' ? undefined : peek(key);
  return value?.kind === 'constant' ? String(value.value) : key;
}

/** Reads an object's own property, or a map's entry. */
export const readOwn = (
  tracer: Tracer,
  object: Dictionary,
  key: Key,
  missing: () => Value = () => ABSENT,
): Value => {
  const simple = simplify(key);
  catchUp(tracer, object, typeof simple === 'string' && !object.isMap ? simple : undefined);
  return lookUp(tracer, object.entries, simple, object, object.entries.length, missing);
};

const OVERLAYS = new Cache<Unknown | Native, Dictionary>();

/** Where the properties go that code writes to a value which we did not make. */
export const overlayOf = (tracer: Tracer, value: Unknown | Native): Dictionary =>
  OVERLAYS.get(tracer, (value.kind === 'unknown' ? value.revises : undefined) ?? value, () =>
    tracer.at({ ...tracer.context, path: [], iterations: [], isShared: true }, () => tracer.dictionary()),
  );

export const writtenMember = (
  tracer: Tracer,
  value: Unknown | Native,
  key: Key,
  missing: () => Value,
): Value => readOwn(tracer, overlayOf(tracer, value), key, missing);

/** The key under which a property's setter is kept, which no property has. */
export const setterOf = (name: string): string => `\0${name}`;

export const isSetterKey = (key: string): boolean => key.startsWith(setterOf(''));
