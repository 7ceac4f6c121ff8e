// Puts a call off, and notes it on all that it may change.
import { isPlainWrite, summaryOf } from '../../index/effects.js';
import { addTo } from '../../keys/collections.js';
import { LIMITS } from '../../limits.js';
import { callsItsReceiver, isFunction, nameOf } from '../../syntax/nodes.js';
import { signatureOfMethod } from '../../syntax/signatures.js';
import { SELF } from '../../syntax/variables.js';
import type { Call } from '../values/call.js';
import { expose, exposureTo, NOTHING, writeTo, type Exposure } from '../values/exposures.js';
import type { Tracer } from '../values/tracer.js';
import { isCertain, peek, unseen, type Item, type Lazy, type Value } from '../values/values.js';
import { runIgnoredCallbacks } from './callbacks.js';
import { callOpaque } from './opaque.js';
import { calleeMayWrite, keepsArgument, mayWrite, methodMayWrite, visitorMayWrite } from './writes.js';

export interface Callee {
  /** The function, deferred unless it is at hand without any work. */
  readonly value: Value;
  dispatch(call: Call): Value;
}

/** Runs a call for its effects. One that takes long counts as unseen code. */
function runBounded(tracer: Tracer, callee: Callee, deferred: Call): Value {
  const call = { ...deferred, isEager: true };
  const run = (): Value => {
    const value = callee.dispatch(call);
    if (!signatureOfMethod(call.node && nameOf(call.node.callee))?.visitsElements)
      runIgnoredCallbacks(tracer, call, true);
    return value;
  };
  const tooLong = unseen(call.label, 'it takes too long to follow');
  const giveUp = (): Value => callOpaque(tracer, tooLong, call, call.receiver && '');
  if (!tracer.context.isShared) return tracer.attempt(LIMITS.stepsOfSideCall, run, giveUp);
  // Code that sets a program up may start all of it, one call after another.
  const { steps, stepsInSetUp } = tracer;
  const result =
    stepsInSetUp < LIMITS.stepsOfSetUp ? tracer.attempt(LIMITS.stepsOfSideCall, run, giveUp) : giveUp();
  tracer.stepsInSetUp = stepsInSetUp + tracer.steps - steps;
  return result;
}

const isSingle = (entry: Item): boolean => !entry.isSpread && isCertain(entry);

/** `result` is the deferred result of the call. */
export function exposeToCall(tracer: Tracer, result: Lazy, callee: Callee, call: Call): Lazy {
  const { frame } = tracer.context;
  const [{ receiver, node }, known] = [call, peek(callee.value)];
  const subject = receiver && known.kind !== 'closure' ? peek(receiver) : known;
  const isBuiltIn =
    subject.kind === 'native'
      ? !subject.bound && !subject.holdsOwnCode
      : subject.kind === 'text' || subject.kind === 'constant';
  if (isBuiltIn || (frame.isLoading && frame.depth === 0)) return result;

  const name = (node && nameOf(node.callee)) ?? '';
  const ownEffects =
    known.kind === 'closure' && isFunction(known.node) ? summaryOf(known.node).effects.get(SELF) : undefined;
  const mayBeAsync = known.kind !== 'closure' || (isFunction(known.node) && known.node.async);
  const unfollowed = {
    mayBeAsync,
    setsUp: call.isDiscarded && ownEffects?.some(isPlainWrite),
    lazy: result,
    label: call.label,
    run: () => runBounded(tracer, callee, call),
    metIn: tracer.observed,
  };
  const module = call.scope?.module;
  const ownCodeIn = known.kind === 'closure' ? known.scope.module : module;
  const exposeTo = (value: Value, writes: Exposure['mayWrite'], traits?: Partial<Exposure>): void =>
    expose(tracer, value, exposureTo(unfollowed, writes, traits));
  if (frame.isObserved && call.isDiscarded) addTo(tracer.discardedCalls, name, unfollowed);
  exposeTo(callee.value, NOTHING, { ownCodeIn });
  if (receiver && known.kind === 'closure') {
    if (ownEffects)
      exposeTo(receiver, (change) => mayWrite(tracer, known, writeTo(change, SELF, receiver)), {
        ownCodeIn,
      });
  } else if (receiver && subject.kind !== 'list')
    exposeTo(receiver, (change) => methodMayWrite(tracer, receiver, name, change), { ownCodeIn });

  const callback = signatureOfMethod(name)?.visitsElements ? call.args[0]?.value : undefined;
  if (receiver && callback)
    exposeTo(receiver, (change) => visitorMayWrite(tracer, receiver, name, callback, change));

  const isIndirect = known.kind !== 'closure' && (callsItsReceiver(name) || name === 'bind');
  const firstUnsure = call.args.findIndex((entry) => !isSingle(entry));
  for (const [index, { value }] of call.args.entries()) {
    if (value.kind === 'constant' || value.kind === 'text') continue;
    const position = firstUnsure < 0 || index < firstUnsure ? index : undefined;
    exposeTo(
      value,
      (change) =>
        isIndirect ||
        calleeMayWrite(tracer, callee.value, {
          path: change.path,
          countsUnseen: change.countsUnseen,
          name,
          position,
          module,
          value,
          receiver,
        }),
      { isKept: () => keepsArgument(tracer, callee.value, position) },
    );
  }
  return result;
}

export const deferCall = (tracer: Tracer, callee: Callee, call: Call): Lazy =>
  exposeToCall(
    tracer,
    tracer.lazyCall(() => callee.dispatch(call)),
    callee,
    call,
  );
