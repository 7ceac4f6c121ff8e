// Calls a value: binds the parameters, runs the body in a new frame, and gathers the result.
import { summaryOf } from '../../index/effects.js';
import { signatureOfMethod } from '../../syntax/signatures.js';
import { openScope } from '../heap/variables.js';
import type { Call } from '../values/call.js';
import { frameOf, type EvaluationContext, type Frame } from '../values/context.js';
import { resolve } from '../values/deferred.js';
import type { Scope } from '../values/scope.js';
import { isCaught, isOnlyProbed } from './captures.js';
import { declarePattern } from './bindings.js';
import { construct } from './classes.js';
import { declaredParameterType } from '../types/field-types.js';
import { alternatives, distribute } from '../values/force.js';
import { documentedType } from '../types/jsdoc.js';
import { LIMITS } from '../../limits.js';
import { flatten, itemAt, itemsFrom } from '../heap/lists.js';
import { exposeToCall } from './deferred-calls.js';
import { callOpaque, callOutside } from './opaque.js';
import { loopsOf, pinToIteration } from '../values/iterations.js';
import { executeAll, recordReturn, type Completion } from './statements.js';
import {
  isClass,
  isFunction,
  keyName,
  nameOf,
  nodesIn,
  perNode,
  type CallableNode,
  type FunctionNode,
  type Node,
} from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import type { Tracer } from '../values/tracer.js';
import { returnTyped, withType } from '../types/types.js';
import {
  variantOf,
  ABSENT,
  constant,
  guarded,
  NEVER,
  peek,
  unseen,
  type Closure,
  type Item,
  type Lazy,
  type Plain,
  type Unknown,
  type Value,
} from '../values/values.js';

function bindParameters(tracer: Tracer, scope: Scope, node: FunctionNode, args: readonly Item[]): void {
  for (const [index, parameter] of node.params.entries()) {
    const value =
      parameter.type === 'RestElement'
        ? tracer.list(itemsFrom(tracer, args, index))
        : itemAt(tracer, args, index);
    declarePattern(
      tracer,
      scope,
      parameter,
      withType(tracer, value, declaredParameterType(tracer, scope, node, index)),
    );
  }
}

function resultOf(
  tracer: Tracer,
  node: FunctionNode,
  { returns, yields }: Frame,
  completion: Completion,
): Value {
  if (node.generator && returns.every(({ value }) => value === ABSENT)) return tracer.list(yields);
  return returns.reduceRight<Value>(
    (later, exit) =>
      guarded(exit.when, pinToIteration(tracer, exit.value, loopsOf(exit), constant('found')), later),
    completion === 'next' ? ABSENT : NEVER,
  );
}

/** Why a function is not run, if it is not. */
function refusal(tracer: Tracer, { node }: Closure): string | undefined {
  const { frame } = tracer.context;
  if (frame.depth >= LIMITS.callDepth) return `it is more than ${LIMITS.callDepth} calls deep`;
  let activations = 0;
  for (let outer: Frame | undefined = frame; outer; outer = outer.caller)
    if (outer.closure?.node === node) activations++;
  return activations >= LIMITS.recursion ? 'it comes from a recursive call' : undefined;
}

export function enterFrame(tracer: Tracer, closure: Closure, call: Call): EvaluationContext {
  const { context, observed } = tracer;
  const { module } = closure.scope;
  const isObserved =
    !context.isShared &&
    module === observed?.module &&
    outlineOf(module).routineOf.get(closure.node) === observed;
  const { depth, isLoading } = context.frame;
  // A callback that is written in a call belongs to the function around it, and so to its slice.
  const { frame: outer } = closure.born;
  const isInline =
    outer.slice && outlineOf(module).routineOf.get(closure.node)?.node !== closure.node && !closure.home;
  const slice = call.slice ?? (isInline ? outer.slice : undefined);
  const frame = frameOf({
    closure,
    call,
    caller: context.frame,
    depth: depth + 1,
    isObserved,
    isLoading,
    slice,
    start: context,
  });
  const { path, iterations, isShared, speculation } = context;
  return { frame, path, iterations, isShared, speculation };
}

/** Runs a function's body. `prologue` runs between its parameters and its first statement. */
export function invoke(
  tracer: Tracer,
  closure: Closure,
  call: Call,
  prologue?: (scope: Scope) => void,
): Value {
  const { node, scope: outer } = closure;
  if (isClass(node)) return construct(tracer, closure, call);
  const reason = refusal(tracer, closure);
  if (reason) return unseen(`${call.label}()`, reason, [closure, ...call.args.map(({ value }) => value)]);
  const context = enterFrame(tracer, closure, call);
  const { frame } = context;
  const args = flatten(tracer, call.args);
  const result = tracer.at(context, () => {
    const scope = openScope(tracer, node, outer.module, outer);
    scope.closure = closure;
    if (node.type !== 'ArrowFunctionExpression') {
      scope.receiver = call.receiver ?? ABSENT;
      scope.arguments = tracer.list([...args]);
    }
    bindParameters(tracer, scope, node, args);
    prologue?.(scope);
    if (node.body?.type !== 'BlockStatement') {
      recordReturn(tracer, scope, node.body);
      return resultOf(tracer, node, frame, 'return');
    }
    const completion = executeAll(tracer, scope, node.body.body);
    if (completion === 'next') call.onEnd?.(tracer.context.path.slice(context.path.length));
    return resultOf(tracer, node, frame, completion);
  });
  frame.isDone = true;
  // A call that a limit cut short does not count.
  closure.wasCalled = true;
  return withType(
    tracer,
    result,
    node.returnType ? { node: node.returnType.typeAnnotation, scope: outer } : documentedType(outer, node),
  );
}

/** Whether a function calls itself from a loop, as a deep merge or copy does. */
const walksTree = perNode((node: CallableNode): boolean => {
  const name = node.id?.name;
  const isLoop = (part: Node): boolean =>
    part.type.startsWith('For') ||
    (part.type === 'CallExpression' && signatureOfMethod(nameOf(part))?.visitsElements === true);
  const callsItself = (part: Node): boolean =>
    part.type === 'CallExpression' && keyName(part.callee) === name;
  return (
    name !== undefined &&
    isFunction(node) &&
    summaryOf(node).effects.has(name) &&
    nodesIn(nodesIn(node, (part) => !isLoop(part)).filter(isLoop)).some(callsItself)
  );
});

/** Whether a walk is over a tree that is not known, and collects nothing in a list. */
function walksInVain(tracer: Tracer, { args }: Call): boolean {
  const kinds = args.flatMap(({ value }) => alternatives(tracer, value)).map(({ kind }) => kind);
  return kinds.includes('unknown') && !kinds.includes('list');
}

function callUnknown(tracer: Tracer, callee: Unknown, call: Call): Value {
  const { owner, via, from } = callee;
  if (owner && !from) return tracer.semantics.callMethod(tracer, owner, via, call);
  // What a package makes of a function, such as a cached version, hands its arguments on.
  for (const input of tracer.captures.length > 0 ? (from ?? []).map(peek) : [])
    if (input.kind === 'closure') isCaught(tracer, input, call);
  const result = callOutside(tracer, callee, call);
  return result.kind === 'unknown' ? returnTyped(tracer, callee, result) : result;
}

function callPlain(tracer: Tracer, callee: Plain, call: Call): Value {
  if (callee.kind === 'native' && callee.call) return callee.call(call);
  if (callee.kind === 'constant') return NEVER;
  if (callee.kind === 'unknown') return callUnknown(tracer, callee, call);
  if (callee.kind !== 'closure') return callOpaque(tracer, callee, call);
  const isWaitedFor = tracer.captures.length > 0 && isCaught(tracer, callee, call);
  if (call.isEager && !isWaitedFor && !isOnlyProbed(tracer, call)) return invoke(tracer, callee, call);
  // A result that is being worked out is needed at once, so the call cannot be passed over.
  const isWanted = tracer.running.at(-1)?.context === tracer.context && call.node !== undefined;
  const result = deferBody(tracer, callee, call);
  if (isWanted || isWaitedFor) return result;
  return exposeToCall(
    tracer,
    result,
    { value: callee, dispatch: (made) => invoke(tracer, callee, made) },
    call,
  );
}

function deferBody(tracer: Tracer, callee: Closure, call: Call): Lazy {
  const run = (): Value => invoke(tracer, callee, call);
  if (walksTree(callee.node))
    return tracer.lazyCall(() => (walksInVain(tracer, call) ? callOpaque(tracer, callee, call) : run()));
  if (isClass(callee.node) || !callee.node.async) return tracer.lazyCall(run);
  // Such a function mostly loads data, and may lead through much of the project to say no more than that.
  const giveUp = (): Value => variantOf(callOpaque(tracer, callee, call), { isUncertain: true });
  return tracer.lazyCall(() => tracer.attempt(LIMITS.stepsOfAsyncCall, () => resolve(tracer, run()), giveUp));
}

export const callValue = (tracer: Tracer, callee: Value, call: Call): Value =>
  distribute(tracer, callee, (plain) => callPlain(tracer, plain, call));
