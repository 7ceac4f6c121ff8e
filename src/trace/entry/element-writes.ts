// A function may write to the records and lists inside a long-lived container, and never name the container as a target.
import type { PropertyPath } from '../../index/accesses.js';
import { summaryOf, type Effect } from '../../index/effects.js';
import { isFunction } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { addsToReceiver } from '../../syntax/signatures.js';
import { append } from '../heap/list-writes.js';
import { readMember, writeToOneOfMany } from '../heap/members.js';
import { alternatives } from '../values/force.js';
import type { Tracer } from '../values/tracer.js';
import { freshBoolean, item, onlyIf, peek, unseen, type Plain, type Value } from '../values/values.js';

/** The functions that can reach a container, and the way to it from what they capture. */
export interface Reach {
  readonly routines: readonly Routine[];
  readonly root: string;
  readonly path: readonly string[];
}

/** The records and lists that a container holds. */
function partsOf(container: Plain): Value[] {
  const held =
    container.kind === 'list' ? container.items : container.kind === 'dictionary' ? container.entries : [];
  return held.map(({ value }) => peek(value)).filter(({ kind }) => /^(list|dictionary|choice)$/.test(kind));
}

function apply(tracer: Tracer, part: Value, effect: Effect, path: PropertyPath): void {
  const [step, ...rest] = path;
  for (const plain of alternatives(tracer, part)) {
    if (plain.kind === 'list' && effect.kind === 'call' && path.length === 0) {
      const isAdded = freshBoolean('what other functions add to it', { isUncertain: true });
      append(tracer, plain, [
        onlyIf(isAdded, item(unseen('key', 'another function adds it to one of many lists'))),
      ]);
    } else if (plain.kind === 'dictionary' && !plain.builtBy && step !== undefined) {
      if (effect.kind === 'assign' && rest.length === 0) writeToOneOfMany(tracer, plain, step);
      else apply(tracer, readMember(tracer, plain, step), effect, rest);
    }
  }
}

/** Leaves in doubt what such functions may have changed. */
export function allowForElementWrites(tracer: Tracer, container: Value, reach: () => Reach): void {
  const parts = alternatives(tracer, container).flatMap(partsOf);
  if (parts.length === 0) return;
  const { routines, root, path } = reach();
  const isInElement = (effect: Effect): boolean =>
    (effect.kind === 'assign' || (effect.kind === 'call' && addsToReceiver(effect.method))) &&
    effect.path.length > path.length &&
    [...path, undefined].every((step, index) => effect.path[index] === step);
  const effects = routines.flatMap(({ node }) =>
    isFunction(node) ? (summaryOf(node).effects.get(root) ?? []) : [],
  );
  for (const effect of effects.filter(isInElement))
    for (const part of parts) apply(tracer, part, effect, effect.path.slice(path.length + 1));
}
