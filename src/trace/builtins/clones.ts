// `structuredClone` and its likes. A change to the copy leaves the original as it was.
import { LIMITS } from '../../limits.js';
import { itemsOf } from '../heap/lists.js';
import { copyInto, writeEntry } from '../heap/members.js';
import { entriesOf } from '../heap/properties.js';
import { distribute } from '../values/force.js';
import type { Tracer } from '../values/tracer.js';
import { peek, type Value } from '../values/values.js';

const isContainer = (value: Value): boolean => /^(list|dictionary)$/.test(peek(value).kind);

/** Copies a list or a plain object, and to some depth those inside it. */
export function cloneOf(tracer: Tracer, original: Value, depth: number = LIMITS.reachDepth): Value {
  const inner = (value: Value): Value =>
    depth > 1 && isContainer(value) ? cloneOf(tracer, value, depth - 1) : value;
  return distribute(tracer, original, (plain) => {
    if (plain.kind === 'list') {
      const items = itemsOf(tracer, plain).map((entry) => ({ ...entry, value: inner(entry.value) }));
      return tracer.list(items, plain.isSet);
    }
    if (plain.kind !== 'dictionary' || plain.isMap || plain.builtBy) return plain;
    const copy = tracer.dictionary();
    copyInto(tracer, copy, plain);
    for (const property of depth > 1 ? entriesOf(tracer, plain) : []) {
      if (isContainer(property.value))
        tracer.under(property, () => writeEntry(tracer, copy, property.key, inner(property.value)));
    }
    return copy;
  });
}
