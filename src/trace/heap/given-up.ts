// A value that leads too far is given up, once, so that it does not take the rest of its function with it.
import { Cache } from '../values/cache.js';
import { expose } from '../values/exposures.js';
import { loopsOf } from '../values/iterations.js';
import type { Tracer } from '../values/tracer.js';
import { ABSENT, unseen, type Unknown, type Value } from '../values/values.js';

const STAND_INS = new Cache<undefined, Map<Value, Unknown>>();

const standInsOf = (tracer: Tracer): Map<Value, Unknown> => STAND_INS.get(tracer, undefined, () => new Map());

function giveUp(tracer: Tracer, value: Value, loops: readonly string[]): Unknown {
  // What is done to the stand-in is not seen to reach the value.
  const call = { lazy: tracer.lazy(() => ABSENT), label: 'code that takes too long', metIn: tracer.observed };
  expose(tracer, value, { call, path: [], mayWrite: ({ countsUnseen }) => countsUnseen });
  // The code that was not followed may have grouped a list by slot.
  const standIn = { ...unseen('value', 'it takes too long to follow'), loops, isGroup: true };
  standInsOf(tracer).set(value, standIn);
  return standIn;
}

/** Reads a value within some steps, or else an unknown one in its place, which changes in `loops`. */
export const unlessTooCostly = <T>(
  tracer: Tracer,
  value: Value,
  steps: number,
  read: (value: Value) => T,
  loops?: readonly string[],
): T =>
  tracer.attempt(
    steps,
    () => read(standInsOf(tracer).get(value) ?? value),
    () => read(giveUp(tracer, value, loops ?? loopsOf(tracer.context))),
  );
