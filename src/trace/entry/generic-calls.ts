// The arguments that a routine is started with where no caller gives them.
import { isIdName } from '../../guesses/keys.js';
import { usesArguments } from '../../syntax/variables.js';
import { unwrittenCall, type Call } from '../values/call.js';
import { needsCall } from '../values/deferred.js';
import { force } from '../values/force.js';
import {
  constructorOf,
  isClass,
  isOptional,
  nameOf,
  namesIn,
  placeOf,
  type Node,
} from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import { ABSENT, isTemporary, item, unknown } from '../values/values.js';
import type { Closure, Item, Unknown, Value } from '../values/values.js';

/** A call with an unknown value for each parameter. */
export function genericCall(closure: Closure, traits: Pick<Unknown, 'parameterOf' | 'loops'>): Call {
  const { node, scope } = closure;
  const signature = isClass(node) ? constructorOf(node) : node;
  const parameter = (name: string | undefined, pattern?: Node): Item =>
    item(
      unknown('input', name ?? 'options', {
        parameterOf: traits.parameterOf,
        loops: traits.loops,
        isFresh: true,
        isUnnamed: name === undefined,
        isOptional: pattern && isOptional(pattern),
      }),
    );
  const args = (signature?.params ?? []).map((pattern): Item => {
    const isDestructured = (pattern.type === 'AssignmentPattern' ? pattern.left : pattern).type.endsWith(
      'Pattern',
    );
    return {
      ...parameter(isDestructured ? undefined : namesIn(pattern).find((name) => !isTemporary(name)), pattern),
      isSpread: pattern.type === 'RestElement',
    };
  });
  const takesMore = !signature || (args.length === 0 && usesArguments(node));
  if (takesMore) args.push({ ...parameter('arguments'), isSpread: true });
  return unwrittenCall(args, placeOf(scope.module, node), true);
}

/** The same, with what a framework hands to the parameters that it supplies. */
export function wiredCall(tracer: Tracer, closure: Closure, traits: Parameters<typeof genericCall>[1]): Call {
  const call = genericCall(closure, traits);
  const args = call.args.map((entry, index) =>
    entry.value.kind === 'unknown' && !entry.isSpread
      ? { ...entry, value: tracer.semantics.wiredParameter(tracer, closure, index, entry.value) }
      : entry,
  );
  return { ...call, args };
}

/** An id that a caller reads but nothing visible sets is set elsewhere. Taken as missing, it would make a call look dead. */
export function withIds(tracer: Tracer, call: Call): Call {
  const args = call.args.map((entry, index) => {
    const written = call.node?.arguments[index];
    const name = written && call.args.length === call.node.arguments.length ? nameOf(written) : undefined;
    if (name === undefined || !isIdName(name) || entry.isSpread) return entry;
    const orUnknown = (plain: Value): Value =>
      plain === ABSENT ? unknown('input', name, { isFresh: true }) : plain;
    return {
      ...entry,
      value: tracer.lazyCall(() => orUnknown(force(tracer, entry.value)), needsCall(entry.value)),
    };
  });
  return { ...call, args };
}
