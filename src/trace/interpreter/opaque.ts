// Calls into code that cannot be followed.
import { kindOfResult } from '../../guesses/calls.js';
import type { HoleOrigin } from '../../keys/pattern.js';
import { lastName } from '../../guesses/words.js';
import { changesReceiver, signatureOfMethod } from '../../syntax/signatures.js';
import type { Call } from '../values/call.js';
import { exposureTo, expose } from '../values/exposures.js';
import { alternatives, transform } from '../values/force.js';
import { loopsOf } from '../values/iterations.js';
import type { Tracer } from '../values/tracer.js';
import { ABSENT, item, peek, unknown, type Plain, type Unknown, type Value } from '../values/values.js';
import { shiftOf } from './dates.js';
import { leavesArguments, onlyReads } from './writes.js';

/** What a method gives is of the same sort as a receiver of one of these origins. */
const INHERITED_ORIGINS = new Set<HoleOrigin>(['random', 'clock', 'digest', 'number', 'unseen']);

/** Notes that the receiver and the arguments have gone to code that may change them. */
export function letEscape(tracer: Tracer, source: Plain, call: Call, name: string, isMethod: boolean): void {
  const { frame } = tracer.context;
  const isReadOnly = source.kind === 'unknown' && leavesArguments(tracer, source, name, call.scope?.module);
  const isKnown =
    source.kind !== 'unknown' && source.kind !== 'closure' && !call.node?.type.startsWith('New');
  if (!isKnown && !(frame.isLoading && frame.depth === 0)) {
    const changesSource =
      isMethod &&
      (signatureOfMethod(name)
        ? changesReceiver(name)
        : source.kind !== 'unknown' || !onlyReads(source, name));
    const changed = [
      ...(changesSource ? [call.receiver ?? source, source] : []),
      ...(isReadOnly ? [] : call.args.map(({ value }) => value)),
    ];
    const unseenCall = { lazy: tracer.lazy(() => ABSENT), label: call.label, metIn: tracer.observed };
    for (const value of new Set(changed))
      expose(
        tracer,
        value,
        exposureTo(unseenCall, ({ countsUnseen }) => countsUnseen),
      );
  }
  for (const { value } of call.isEager && !isReadOnly ? call.args : []) {
    const known = peek(value);
    if (known.kind !== 'native' && known.kind !== 'choice') continue;
    for (const alternative of alternatives(tracer, known))
      if (alternative.kind === 'native') alternative.onEscape?.(call, source);
  }
}

/** A call whose callee is not known may go to the function that a capture waits for. */
export function noteUnseenCallee({ captures }: Tracer, { node }: Call): void {
  for (const capture of captures) if (capture.site.node === node) capture.missedUnknown = true;
}

/** The result of a function, or of a method of `source`, whose body is out of sight. */
export function callOpaque(tracer: Tracer, source: Plain, call: Call, method?: string): Unknown {
  const name = method ?? (source.kind === 'unknown' && source.owner ? source.via : lastName(call.label));
  letEscape(tracer, source, call, name, method !== undefined);
  noteUnseenCallee(tracer, call);
  const base = source.kind === 'unknown' ? source : undefined;
  const isKept = base && INHERITED_ORIGINS.has(base.origin);
  const origin = kindOfResult(name) ?? (isKept ? base.origin : 'call');
  const isPure =
    origin === 'digest' || origin === 'number' || (origin === 'clock' && base?.origin === 'clock');
  const args = call.args.map(({ value }) => value);
  // A module is not data that a result is computed from.
  const isData = source.kind !== 'native' && method !== undefined && !(base?.packageName && !base.from);
  return unknown(origin, `${call.label}()`, {
    // A bare function is known by its whole spelling, which tells two members of one unseen module apart.
    via: method ?? call.label,
    from: isData ? [source, ...args] : args,
    callee: isPure || source.kind === 'closure' ? undefined : source,
    isFresh: !isPure,
    offset: origin === 'clock' ? shiftOf(name, call, base) : undefined,
    loops: isPure ? undefined : loopsOf(tracer.context),
    reason: base?.reason,
    packageName: base?.packageName,
    isUncertain: origin === 'unseen' || undefined,
    isUnnamed: true,
  });
}

/** A pure function of a choice is a choice among its results, so that a branch elsewhere meets the same hole. */
export function callOutside(tracer: Tracer, source: Plain, call: Call, method?: string): Value {
  const result = callOpaque(tracer, source, call, method);
  const [only, second] = call.args;
  if (result.isFresh || !only || second) return result;
  return transform(tracer, only.value, (plain) =>
    callOpaque(tracer, source, { ...call, args: [item(plain)] }, method),
  );
}
