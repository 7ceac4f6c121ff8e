// Nobody keeps a list or a map that is always empty. Where nothing is seen to add to one, something else does.
import { repeatedIn } from '../heap/lists.js';
import { alternatives } from '../values/force.js';
import type { Tracer } from '../values/tracer.js';
import {
  entryOf,
  freshBoolean,
  item,
  unseen,
  type Dictionary,
  type Plain,
  type Value,
} from '../values/values.js';

const REASON = 'the code that adds it was not found';

/** Whether a map has no entry but what `fillIfEmpty` has put there. */
export const isNotSeenFilled = ({ entries }: Dictionary): boolean =>
  entries.every(({ value }) => value.kind === 'unknown' && value.reason === REASON);

/** Allows for any number of items or entries, of which nothing is known. An instance is left to its methods. */
export function addUnseen(tracer: Tracer, container: Plain, name: string, reason: string): void {
  const called = freshBoolean(`what adds to \`${name}\``, { isUncertain: true });
  const loop = tracer.identities.of(called);
  const pathCondition = { ...repeatedIn(loop), when: [{ test: called, holds: true }] };
  const part = (label: string): Value => ({ ...unseen(label, reason), loops: [loop] });
  if (container.kind === 'list') container.items.push(item(part(`${name}[i]`), pathCondition));
  if (container.kind === 'dictionary' && !container.builtBy)
    container.entries.push(
      entryOf(part('key'), part(container.isMap ? `${name}.get()` : `${name}[key]`), pathCondition),
    );
}

const isEmpty = (value: Plain): boolean =>
  value.kind === 'list'
    ? value.items.length === 0
    : value.kind === 'dictionary' && value.isMap === true && value.entries.length === 0;

/** Puts unknown contents in a long-lived container that is still empty after its known writers. */
export function fillIfEmpty(tracer: Tracer, name: string, container: Value): void {
  for (const plain of alternatives(tracer, container).filter(isEmpty)) addUnseen(tracer, plain, name, REASON);
}
