// Nobody keeps a list or a map that is always empty. Where nothing is seen to add to one, something else does.
import { repeatedIn } from '../heap/lists.js';
import { alternatives } from '../values/force.js';
import type { Tracer } from '../values/tracer.js';
import { entryOf, freshBoolean, item, unseen, type Dictionary, type Value } from '../values/values.js';

const REASON = 'the code that adds it was not found';

/** Whether a map has no entry but what `fillIfEmpty` has put there. */
export const isNotSeenFilled = ({ entries }: Dictionary): boolean =>
  entries.every(({ value }) => value.kind === 'unknown' && value.reason === REASON);

/** Puts unknown contents in a long-lived container that is still empty after its known writers. */
export function fillIfEmpty(tracer: Tracer, name: string, container: Value): void {
  for (const plain of alternatives(tracer, container)) {
    const called = freshBoolean(`what adds to \`${name}\``, { isUncertain: true });
    const loop = tracer.identities.of(called);
    const pathCondition = { ...repeatedIn(loop), when: [{ test: called, holds: true }] };
    const part = (label: string): Value => ({ ...unseen(label, REASON), loops: [loop] });
    if (plain.kind === 'list' && plain.items.length === 0)
      plain.items.push(item(part(`${name}[i]`), pathCondition));
    if (plain.kind === 'dictionary' && plain.isMap && plain.entries.length === 0)
      plain.entries.push(entryOf(part('key'), part(`${name}.get()`), pathCondition));
  }
}
