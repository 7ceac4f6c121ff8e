// Decides which calls run at once and which wait until their result or their effects are needed. Most never run.
import { assignsVariable, isPlainWrite, summaryOf, type Summary } from '../../index/effects.js';
import { LIMITS } from '../../limits.js';
import { addingCallsIn } from '../../syntax/aliased-writes.js';
import {
  callsItsReceiver,
  comparesValues,
  encloses,
  isClass,
  isFunction,
  nameOf,
  unwrap,
  type Node,
} from '../../syntax/nodes.js';
import { callsIn, isCollection } from '../../syntax/outline.js';
import { changesFirstArgument, changesReceiver, signatureOfMethod } from '../../syntax/signatures.js';
import type { Call, WrittenCall } from '../values/call.js';
import { isFollowed } from '../values/context.js';
import { scopeOf } from '../values/scope.js';
import type { Tracer } from '../values/tracer.js';
import { ABSENT, peek, type Closure, type Value } from '../values/values.js';
import { isAwaited } from './captures.js';

/**
 * `eager` runs the callee's body. `dispatched` makes the call, which a built-in or the host answers at once,
 * while a function's body may still wait. `deferred` leaves all for later.
 */
type Schedule = 'eager' | 'dispatched' | 'deferred';

/** Whether a value, or one of its nearest alternatives, passes a test. Nothing is worked out. */
function isAtHand(deferred: Value, test: (value: Value) => boolean, depth = 0): boolean {
  const value = peek(deferred);
  if (value.kind !== 'choice') return test(value);
  return (
    depth < LIMITS.glanceDepth &&
    (isAtHand(value.yes, test, depth + 1) || isAtHand(value.no, test, depth + 1))
  );
}

/** Something that the host keeps track of, such as a batch. The host must see each use of it in order. */
const isTracked = (value: Value): boolean => value.kind === 'native' && value.onEscape !== undefined;

/** Whether a value is tracked, or is an object, a list or a function that has a tracked one within reach. */
function reachesTracked(deferred: Value, depth = 0): boolean {
  const inner = (part: Value): boolean => depth < LIMITS.glanceDepth && reachesTracked(part, depth + 1);
  return isAtHand(deferred, (value) => {
    if (value.kind === 'closure') return value.scope.born.frame.depth > 0 && capturesAny(value, inner);
    if (value.kind === 'native' && value.bound)
      return [value.bound.closure, value.bound.receiver, ...value.bound.args].some(inner);
    if (value.kind === 'list') return !value.born.isShared && value.items.some((entry) => inner(entry.value));
    if (value.kind !== 'dictionary') return isTracked(value);
    const isLocal = value.builtBy
      ? isFollowed(value.born.frame) || !value.born.isShared
      : !value.born.frame.isLoading;
    return isLocal && value.entries.some((entry) => inner(entry.value));
  });
}

const capturedIn = ({ node }: Closure): Summary['captured'] =>
  isFunction(node) ? summaryOf(node).captured : [];

/** Whether a test holds for something that a closure calls or hands on, of the variables around it. */
const capturesAny = (closure: Closure, test: (value: Value) => boolean): boolean =>
  capturedIn(closure).some(({ name }) => {
    const variable = scopeOf(closure.scope, name)?.variables.get(name);
    return variable !== undefined && test(variable.value);
  });

export const assignsCapturedVariable = (closure: Closure): boolean =>
  capturedIn(closure).some(({ isAssigned }) => isAssigned);

/** Whether a function that is handed on does something that the analysis must see. */
export function hasEffects(tracer: Tracer, closure: Closure, depth = 0): boolean {
  const {
    node,
    scope: { module },
  } = closure;
  if (tracer.captures.some(({ site }) => site.routine.module === module && encloses(node, site.node)))
    return true;
  const { frame, isShared, speculation } = tracer.context;
  // A run that only looks for one call's arguments has no use for the other calls around it.
  if (!isShared || speculation || tracer.openedScopes) {
    for (const { name, receiver } of callsIn(module, node))
      if (tracer.host.watches(name, receiver, module)) return true;
    const writes = capturedIn(closure).some(({ effects }) =>
      effects.some((effect) => isPlainWrite(effect) && !assignsVariable(effect)),
    );
    const matters = (value: Value): boolean =>
      value.kind === 'closure' &&
      value.born.frame.depth > 0 &&
      depth < LIMITS.glanceDepth &&
      hasEffects(tracer, value, depth + 1);
    if (
      writes ||
      capturesAny(
        closure,
        (value) => (tracer.hasTracked && reachesTracked(value)) || isAtHand(value, matters),
      )
    )
      return true;
  }
  const isInCaller = tracer.captures.at(-1)?.site.routine.module === module;
  return (frame.isObserved || isInCaller) && assignsCapturedVariable(closure);
}

/** Whether a call is handed a function that the analysis must see it use. */
function takesCallback(tracer: Tracer, { args, isDiscarded }: Call, name: string): boolean {
  const visitsElements = signatureOfMethod(name)?.visitsElements === true;
  if (!visitsElements && tracer.context.frame.isLoading) return false;
  return args.some(({ value: deferred }) => {
    const value = peek(deferred);
    return (
      value.kind === 'closure' && ((visitsElements && isDiscarded === true) || hasEffects(tracer, value))
    );
  });
}

/** A function that is called where it is written, or the body of a compiled `async` function. */
const runsInlineBody = (callee: Node, name: string): boolean => isFunction(callee) || name === '__awaiter';

/** A function inside one that is still running has its place in that function's code. */
function isLocalFunction(callee: Value): boolean {
  if (callee.kind !== 'closure' || callee.home) return false;
  const { frame } = callee.scope.born;
  return frame.depth > 0 && !frame.isDone && !isClass(callee.node);
}

function isWatched(
  { host, context }: Tracer,
  { scope, isDiscarded }: WrittenCall,
  name: string,
  receiver?: string,
): boolean {
  const { isObserved, isLoading } = context.frame;
  if (isLoading || !(isObserved || isDiscarded)) return false;
  const isIndirect = receiver !== undefined && callsItsReceiver(name);
  return (
    host.watches(name, receiver, scope.module) ||
    (isIndirect && host.watches(receiver, undefined, scope.module))
  );
}

/** `users.every((user) => user.org === org)` may be what puts the keys of a list in one slot. */
const comparesAll = ({ node }: WrittenCall, name: string): boolean =>
  (name === 'every' || name === 'some') && node.arguments.some(comparesValues);

/** `known` is the function that is called, where that is at hand without any work. */
export function scheduleOf(tracer: Tracer, call: WrittenCall, known: Value): Schedule {
  const written = unwrap(call.node.callee);
  const callee = peek(known);
  const self = call.receiver ?? ABSENT;
  const name = nameOf(written) ?? '';
  const receiver = written.type === 'MemberExpression' ? (nameOf(written.object) ?? '') : undefined;
  const { frame, isShared, speculation } = tracer.context;
  const { hasTracked } = tracer;
  const isOnTracked = hasTracked && (isAtHand(self, isTracked) || isTracked(callee));
  const mustRun =
    (hasTracked && call.args.some(({ value }) => reachesTracked(value))) ||
    (hasTracked && !isOnTracked && (reachesTracked(self) || reachesTracked(callee))) ||
    runsInlineBody(written, name) ||
    isAwaited(tracer, call, callee) ||
    // No later run would make a call that a speculative one has put off.
    (speculation !== undefined && addingCallsIn(call.scope.module).has(call.node)) ||
    (!isShared && tracer.host.givesTracked(name, call.scope.module));
  if (mustRun) return 'eager';
  if (comparesAll(call, name) && isFollowed(frame)) return 'dispatched';
  if (frame.slice?.has(call.node) === false && !isOnTracked) return 'deferred';
  if (takesCallback(tracer, call, name) || isLocalFunction(callee)) return 'eager';
  const isAnswered =
    isOnTracked ||
    (callee.kind === 'native' && call.isDiscarded === true) ||
    (receiver !== undefined && changesReceiver(callsItsReceiver(name) ? receiver : name)) ||
    // A later `get` counts on the question having been asked.
    (name === 'has' && isCollection(call.scope.module, receiver ?? '')) ||
    changesFirstArgument(name) ||
    isWatched(tracer, call, name, receiver);
  return isAnswered ? 'dispatched' : 'deferred';
}

/** The functions among the arguments of a call, and among the members of options such as `{ run: () => … }`. */
export function callbacksIn({ args }: Call): Closure[] {
  const callbacks: Closure[] = [];
  const add = (entry: { readonly value: Value }): void => {
    const value = peek(entry.value);
    if (value.kind === 'closure') callbacks.push(value);
  };
  for (const entry of args) {
    const value = peek(entry.value);
    const isOptions = value.kind === 'dictionary' && !value.builtBy && !value.born.frame.isLoading;
    if (isOptions) value.entries.forEach(add);
    else add(entry);
  }
  return callbacks;
}
