// A call as its callee sees it.
import { NOWHERE, type Place } from '../../keys/pattern.js';
import { placeOf, type CallNode } from '../../syntax/nodes.js';
import type { Frame } from './context.js';
import type { Scope } from './scope.js';
import type { Tracer } from './tracer.js';
import { type Complete, item, peek, type Constraint, type Item, type Value } from './values.js';

export interface Call {
  readonly args: readonly Item[];
  readonly receiver?: Value;
  readonly place: Place;
  readonly scope?: Scope;
  readonly node?: CallNode;
  /** The callee as it is written. */
  readonly label: string;
  /** The function must run now, for its effects, rather than when its result is needed. */
  readonly isEager?: boolean;
  readonly isDiscarded?: boolean;
  /** For a call that starts a run: which of the function's statements the run needs. */
  readonly slice?: Frame['slice'];
  /** Told under which constraints the function comes to its end. */
  readonly onEnd?: (constraints: readonly Constraint[]) => void;
}

/** A call that no source spells out. */
export const unwrittenCall = (args: readonly Item[], place: Place, isEager?: boolean): Call =>
  ({
    args,
    receiver: undefined,
    place,
    scope: undefined,
    node: undefined,
    label: 'function',
    isEager,
    isDiscarded: undefined,
    slice: undefined,
    onEnd: undefined,
  }) satisfies Complete<Call>;

/** The call of a getter or the like. */
export function bareCall(tracer: Tracer, callee: Value, args: readonly Value[]): Call {
  const known = peek(callee);
  const place =
    known.kind === 'closure' ? placeOf(known.scope.module, known.node) : tracer.context.frame.call?.place;
  return unwrittenCall(
    args.map((value) => item(value)),
    place ?? NOWHERE,
  );
}

/** Calls a function that was handed to a built-in or to the host, as part of that call. */
export const callBack = (
  tracer: Tracer,
  callback: Value,
  args: readonly Value[],
  outer: Call,
  receiver?: Value,
): Value =>
  tracer.semantics.call(tracer, callback, {
    ...outer,
    node: undefined,
    receiver,
    args: args.map((value) => item(value)),
  });

/** A call as the source spells it. */
export type WrittenCall = Call & { readonly scope: Scope; readonly node: CallNode };
