// A promise is the value that it gives: time does not change a key.
import { callBack, type Call } from '../values/call.js';
import { distribute } from '../values/force.js';
import { anyOf, argument, itemsOf } from '../heap/lists.js';
import { recordOf } from '../heap/members.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  freshBoolean,
  guarded,
  item,
  nativeFunction,
  NEVER,
  unknown,
  type Item,
  type Native,
  type Value,
} from '../values/values.js';

export function callPromiseMethod(tracer: Tracer, value: Value, name: string, call: Call): Value | undefined {
  if (name === 'catch' || name === 'finally') return value;
  if (name !== 'then') return undefined;
  return distribute(tracer, argument(tracer, call, 0), (handler) =>
    handler.kind === 'constant' ? value : callBack(tracer, handler, [value], call),
  );
}

/** Runs something that delivers its result to a callback, and gives that result. */
export function awaitCallback(tracer: Tracer, resultAt: number, start: (callback: Native) => void): Value {
  const { context } = tracer;
  const results: Item[] = [];
  const deliver = (call: Call): Value => {
    results.push(item(argument(tracer, call, resultAt), tracer.since(context)));
    return ABSENT;
  };
  start(tracer.track(nativeFunction('resolve', deliver)));
  if (results.length === 0) return unknown('call', 'result', { isFresh: true, isUnnamed: true });
  return results.reduceRight<Value>((later, { value, when }) => guarded(when, value, later), NEVER);
}

export function promiseGlobal(tracer: Tracer): Native {
  const method = (name: string, call: Call): Value | undefined => {
    const first = argument(tracer, call, 0);
    if (name === 'all' || name === 'resolve') return first;
    if (name === 'reject') return NEVER;
    if (name === 'race' || name === 'any')
      return anyOf(tracer, itemsOf(tracer, first), freshBoolean('winner'));
    if (name !== 'allSettled') return undefined;
    return tracer.lazy(() =>
      tracer.list(
        itemsOf(tracer, first).map((entry) => ({
          ...entry,
          value: recordOf(tracer, { value: entry.value, status: freshBoolean('status') }),
        })),
      ),
    );
  };
  const construct = (call: Call): Value =>
    awaitCallback(tracer, 0, (resolve) =>
      callBack(tracer, argument(tracer, call, 0), [resolve, nativeFunction('reject', () => ABSENT)], {
        ...call,
        isEager: true,
      }),
    );
  return { kind: 'native', label: 'Promise', method, construct };
}
