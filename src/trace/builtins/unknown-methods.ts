// Calls a method on a value that could not be traced.
import { isNamedLikeList } from '../../guesses/calls.js';
import { changesReceiver } from '../../syntax/signatures.js';
import { implementationsOf } from '../entry/implementations.js';
import { argument, elementOf } from '../heap/lists.js';
import { writtenMember } from '../heap/lookup.js';
import { equals } from '../heap/operators.js';
import { callValue } from '../interpreter/calls.js';
import { callOpaque, callOutside, letEscape } from '../interpreter/opaque.js';
import { callWired } from '../providers/wired-calls.js';
import { mayBeArray, resultTyped, typeOfShapes } from '../types/types.js';
import type { Call } from '../values/call.js';
import { distribute } from '../values/force.js';
import type { Tracer } from '../values/tracer.js';
import { ABSENT, peek, type Unknown, type Value } from '../values/values.js';
import { callListMethod, isListMethod } from './arrays.js';
import { environment } from './globals.js';
import { fedHash } from './hashes.js';
import { callPromiseMethod } from './promises.js';
import { callTextMethod, isTextMethod } from './strings.js';

const looksLikeList = ({ shapes, label }: Unknown): boolean => mayBeArray(shapes) ?? isNamedLikeList(label);

function callByName(tracer: Tracer, receiver: Unknown, name: string, call: Call): Value | undefined {
  const [isForList, isForText] = [isListMethod(name, call), isTextMethod(name)];
  const isText =
    isForText && (!isForList || typeOfShapes(receiver.shapes) === 'string' || !looksLikeList(receiver));
  if (isText) return callTextMethod(tracer, receiver, name, call);
  // Maps and many other things have these too.
  const needsArrayType = name === 'keys' || name === 'values' || name === 'entries';
  if (!isForList || (needsArrayType && !mayBeArray(receiver.shapes))) return undefined;
  if (changesReceiver(name)) letEscape(tracer, receiver, call, name, true);
  return callListMethod(tracer, tracer.list([elementOf(tracer, receiver)]), name, call);
}

export function callUnknownMethod(tracer: Tracer, receiver: Unknown, name: string, call: Call): Value {
  const written = writtenMember(tracer, receiver, name, () => ABSENT);
  if (peek(written).kind === 'closure') return callValue(tracer, written, call);
  const wired = callWired(tracer, receiver, name, call, environment(tracer));
  if (wired) return wired;
  const implementation = implementationsOf(tracer, receiver, name);
  if (implementation)
    return distribute(tracer, implementation, (plain) =>
      tracer.semantics.callMethod(tracer, plain, name, call),
    );
  if (name === 'equals' && call.args.length === 1) return equals(tracer, receiver, argument(tracer, call, 0));
  if (receiver.origin === 'digest' && name === 'update') return callOutside(tracer, receiver, call, name);
  if (receiver.origin === 'digest' && name === 'digest')
    return callOpaque(tracer, fedHash(tracer, receiver, call), call, name);
  return (
    callPromiseMethod(tracer, receiver, name, call) ??
    tracer.host.callOnUnknown(receiver, name, call) ??
    callByName(tracer, receiver, name, call) ??
    resultTyped(tracer, receiver, name, callOpaque(tracer, receiver, call, name))
  );
}
