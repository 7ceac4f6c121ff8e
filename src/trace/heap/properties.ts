// Listing the properties of an object, which is kept as a log of writes and removals.
import { groupBy } from '../../keys/collections.js';
import { Cache } from '../values/cache.js';
import { force } from '../values/force.js';
import { hasHappened } from '../values/time.js';
import { catchUp } from './barriers.js';
import { elementOf, expand, itemsOf } from './lists.js';
import { asValue, isSetterKey, readOwn, regroup } from './lookup.js';
import { indexOf } from '../values/iterations.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  ALWAYS,
  constant,
  FALSE,
  guarded,
  negate,
  onlyIf,
  TRUE,
  unknown,
  within,
  type Dictionary,
  type Entry,
  type PathCondition,
  type Plain,
  type Property,
  type Unknown,
  type Value,
} from '../values/values.js';
import { equals } from './operators.js';

/** The properties that are left when one is deleted. */
function without(
  tracer: Tracer,
  properties: readonly Property[],
  removal: PathCondition,
  key: Value,
): Property[] {
  return properties.flatMap((property) => {
    const isRemoved = guarded(removal.when, equals(tracer, property.key, key), FALSE);
    const test = force(tracer, negate(isRemoved));
    if (test.kind === 'constant') return test.value ? property : [];
    return onlyIf(test, property);
  });
}

function writtenBy(tracer: Tracer, entry: Entry): readonly Property[] {
  const { key, when, iterations } = entry;
  if (key === undefined) return entriesOf(tracer, entry.value).map((inner) => within(entry, inner));
  if (typeof key === 'string')
    return isSetterKey(key) ? [] : [{ key: constant(key), value: entry.value, when, iterations: [] }];
  const value = regroup(tracer, entry, iterations, key);
  // Copies, to tell a later pass over the entries from the loop that wrote them.
  return [{ key, value, when, iterations: iterations.map((iteration) => ({ ...iteration })) }];
}

/** A name that is written several times is one property, which is there if any of the writes has happened. */
function merged(tracer: Tracer, object: Dictionary, writes: [Property, ...Property[]]): Property {
  const [first] = writes;
  if (first.key.kind !== 'constant') return first;
  const value = readOwn(tracer, object, first.key, () => (object.base ? first.value : ABSENT));
  if (writes.length === 1) return { ...first, value };
  const test = writes.reduce<Value>((rest, { when }) => guarded(when, TRUE, rest), FALSE);
  return { ...first, when: test === TRUE ? [] : [{ test, holds: true }], value };
}

function ofDictionary(tracer: Tracer, object: Dictionary): Property[] {
  catchUp(tracer, object);
  let writes = object.base && !object.builtBy ? [...entriesOf(tracer, object.base)] : [];
  for (const entry of object.entries.filter(({ time }) => hasHappened(tracer, time))) {
    if (entry.isRemoval && entry.key !== undefined)
      writes = without(tracer, writes, entry, asValue(entry.key));
    else writes.push(...writtenBy(tracer, entry));
  }
  const nameOf = (write: Property): unknown =>
    write.key.kind === 'constant' ? String(write.key.value) : write;
  return groupBy(writes, nameOf).map((group) => merged(tracer, object, group));
}

const PROPERTY_NAMES = new Cache<Unknown, Unknown>();

function ofUnknown(tracer: Tracer, object: Unknown): Property {
  const { origin, label, reason } = object;
  const names = PROPERTY_NAMES.get(tracer, object, () =>
    unknown(origin, `Object.keys(${label})`, { via: 'keys', from: [object], reason }),
  );
  const { value: key, when, iterations } = elementOf(tracer, names);
  return { key, value: tracer.semantics.readMember(tracer, object, key), when, iterations };
}

export function propertiesOf(tracer: Tracer, object: Plain): Property[] {
  if (object.kind === 'dictionary') return ofDictionary(tracer, object);
  if (object.kind === 'unknown') return [ofUnknown(tracer, object)];
  if (object.kind === 'native')
    return (object.names?.() ?? []).map((name) => ({
      ...ALWAYS,
      key: constant(name),
      value: tracer.lazy(() => tracer.semantics.readMember(tracer, object, name)),
    }));
  if (object.kind !== 'list') return [];
  return itemsOf(tracer, object).map((entry, index) => ({ ...entry, key: indexOf(entry, index) }));
}

/** The properties of an object, or the entries of a map. */
export const entriesOf = (tracer: Tracer, object: Value): readonly Property[] =>
  expand(tracer, object, (plain) => propertiesOf(tracer, plain));
