// A call that is not run may still change what it is given. It is noted on all that it can reach, and whoever uses
// one of those values next deals with the call first (heap/barriers.ts). Most such values are never used again.
import type { PropertyPath } from '../../index/accesses.js';
import { type Root, summaryOf } from '../../index/effects.js';
import { LIMITS } from '../../limits.js';
import type { SourceModule } from '../../syntax/loader.js';
import { isFunction } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { SELF } from '../../syntax/variables.js';
import { followedFrame } from './context.js';
import { functionScope, scopeOf } from './scope.js';
import type { Change, WriteTarget } from './semantics.js';
import type { Tracer } from './tracer.js';
import {
  type Complete,
  peek,
  type Bound,
  type Closure,
  type Dictionary,
  type Key,
  type Lazy,
  type List,
  type Unknown,
  type Value,
} from './values.js';

/** A call that has not been made yet, or one into code that cannot be seen. */
export interface UnfollowedCall {
  /** Its time and context. For a deferred call, also its result. */
  readonly lazy: Lazy;
  readonly label: string;
  /** Makes a deferred call, for its effects. */
  readonly run?: () => Value;
  /** Its callee writes to a field of its own `this`, and the result is dropped. */
  readonly setsUp?: boolean;
  /** It may go on after it has returned. */
  readonly mayBeAsync?: boolean;
  /** The function under analysis when the call was met. */
  readonly metIn: Routine | undefined;
}

export interface Exposure {
  readonly call: UnfollowedCall;
  /** The way from what the call was given to the value that has this exposure. */
  readonly path: PropertyPath;
  /** Whether the call may change the property at a path from what it was given. */
  readonly mayWrite: (change: Change) => boolean;
  /** Set where the call has the value only as `this`: the module of the code that has. */
  readonly ownCodeIn?: SourceModule;
  /** Whether the call's result may hold on to what the call was given. */
  readonly isKept?: () => boolean;
  /** The paths that the call is known to leave alone. */
  spares?: Set<string>;
  /** A deferred member of the value, which is all that the call was given. */
  readonly member?: Lazy;
}

/** What a call can change. */
export interface Exposed {
  exposures?: readonly Exposure[];
  /** The object that it was last read from. */
  heldBy?: { readonly owner: Unknown | Lazy | List | Dictionary; readonly key: string | undefined };
}

const NO_PATH: PropertyPath = [];

export const exposureTo = (
  call: UnfollowedCall,
  mayWrite: Exposure['mayWrite'],
  traits: Partial<Exposure> = {},
): Exposure =>
  ({
    call,
    mayWrite,
    path: traits.path ?? NO_PATH,
    ownCodeIn: traits.ownCodeIn,
    isKept: traits.isKept,
    member: traits.member,
    spares: undefined,
  }) satisfies Complete<Exposure>;

export const writeTo = (
  { path, countsUnseen }: Change,
  root: Root,
  value: Value,
  receiver?: Value,
): WriteTarget => ({ path, countsUnseen, root, value, receiver });

const isSame = (a: Exposure, b: Exposure): boolean =>
  a.call === b.call &&
  a.mayWrite === b.mayWrite &&
  a.member === b.member &&
  a.path.length === b.path.length &&
  a.path.every((key, index) => key === b.path[index]);

/** One exposure may arrive by many ways, through choices and deferred values that share their results. */
function note(target: Exposed, exposure: Exposure): void {
  if (!target.exposures) target.exposures = [exposure];
  else if (!target.exposures.some((other) => isSame(other, exposure)))
    target.exposures = [...target.exposures, exposure];
}

const ANYTHING = (): boolean => true;
export const NOTHING = (): boolean => false;

/** Notes the parts that code may hold by another name too. Others are reached through their owner. */
function exposeParts(tracer: Tracer, owner: List | Dictionary, exposure: Exposure, seen: Value[]): void {
  if (owner.born.frame.isLoading || exposure.path.length >= LIMITS.reachDepth) return;
  const { call, mayWrite, isKept } = exposure;
  const exposePart = (value: Value, key?: Key): void => {
    if (seen.length > LIMITS.reachedParts || isPrimitive(value)) return;
    const path = [...exposure.path, typeof key === 'string' ? key : undefined];
    expose(tracer, value, exposureTo(call, mayWrite, { path, isKept }), seen);
  };
  if (owner.kind === 'list') {
    owner.items.forEach(({ value }) => exposePart(value));
    return;
  }
  const isOpen = !owner.builtBy || followedFrame(owner.born.frame) !== undefined;
  owner.entries.forEach(({ key, value }) => {
    // What is spread into an object is copied, so the original is out of reach.
    if (key !== undefined && (isOpen || peek(value).kind === 'list')) exposePart(value, key);
  });
}

function isPrimitive(deferred: Value): boolean {
  const { kind } = peek(deferred);
  return kind === 'constant' || kind === 'text';
}

function exposeCaptured(tracer: Tracer, closure: Closure, call: UnfollowedCall, seen: Value[]): void {
  if (!isFunction(closure.node)) return;
  for (const { name, isAssigned } of summaryOf(closure.node).captured) {
    const variable = name === SELF ? undefined : scopeOf(closure.scope, name)?.variables.get(name);
    if (variable && isAssigned) note(variable, exposureTo(call, ANYTHING));
    const isLexicalThis = name === SELF && closure.node.type === 'ArrowFunctionExpression';
    const value = isLexicalThis ? functionScope(closure.scope).receiver : variable?.value;
    // A module's own state allows for all of its writers (entry/shared-state.ts).
    if (!value || variable?.scope.isOnDemand || seen.length > LIMITS.reachedParts) continue;
    const mayWrite = (change: Change): boolean =>
      (call.run !== undefined || !closure.wasCalled) &&
      tracer.semantics.mayWrite(tracer, closure, writeTo(change, name, value));
    expose(
      tracer,
      value,
      exposureTo(call, mayWrite, { ownCodeIn: name === SELF ? closure.scope.module : undefined }),
      seen,
    );
  }
}

function exposeBound(tracer: Tracer, bound: Bound, call: UnfollowedCall, seen: Value[]): void {
  const { closure, receiver, args } = bound;
  expose(tracer, closure, exposureTo(call, NOTHING), seen);
  for (const value of args) expose(tracer, value, exposureTo(call, ANYTHING), seen);
  const mayWrite = (change: Change): boolean =>
    tracer.semantics.mayWrite(tracer, closure, writeTo(change, SELF, receiver));
  expose(tracer, receiver, exposureTo(call, mayWrite, { ownCodeIn: closure.scope.module }), seen);
}

/**
 * Each field of an instance that was there before the run is a choice among all that its methods write
 * (entry/shared-state.ts). Their order matters only while it is built, and to the function under analysis.
 */
function allowsForItsMethods({ context }: Tracer, value: Value, { call }: Exposure): boolean {
  if (value.kind !== 'dictionary' || !value.builtBy || !context.isShared || followedFrame(value.born.frame))
    return false;
  return !value.isUnderConstruction || call.mayBeAsync === true;
}

export function expose(tracer: Tracer, deferred: Value, exposure: Exposure, seen: Value[] = []): void {
  const value = peek(deferred);
  if (value.kind === 'constant' || value.kind === 'text' || seen.includes(value)) return;
  if (seen.push(value) > LIMITS.reachedParts) return;
  if (value.kind === 'closure') {
    exposeCaptured(tracer, value, exposure.call, seen);
    return;
  }
  if (value.kind === 'native') {
    if (value.bound && exposure.call.run) exposeBound(tracer, value.bound, exposure.call, seen);
    return;
  }
  if (value.kind === 'choice') {
    expose(tracer, value.yes, exposure, seen);
    expose(tracer, value.no, exposure, seen);
    return;
  }
  if (exposure.ownCodeIn && allowsForItsMethods(tracer, value, exposure)) return;
  note(value, exposure);
  if (exposure.member) return;
  if (value.kind === 'list' && value.viewOf) note(value.viewOf.list, exposure);
  if (value.kind === 'dictionary' && value.viewOf) note(value.viewOf, exposure);
  if (value.kind === 'lazy' && value.heldBy) exposeOwners(value, exposure.call);
  if (value.kind === 'list' || value.kind === 'dictionary') exposeParts(tracer, value, exposure, seen);
}

/** A member that is not worked out yet may be reached through its owner in another way. */
function exposeOwners(member: Lazy, call: UnfollowedCall, depth = 0): void {
  const owner = member.heldBy?.owner;
  if (owner?.kind !== 'lazy' || depth >= LIMITS.reachDepth) return;
  const holder = peek(owner);
  if (isExposable(holder)) note(holder, exposureTo(call, NOTHING, { member }));
  if (holder.kind === 'lazy') exposeOwners(holder, call, depth + 1);
}

/** Notes where a value was read from, so that the calls which were given its owner count for it too. */
export function holdIn(deferred: Value, heldBy: NonNullable<Exposed['heldBy']>, depth = 0): void {
  const value = peek(deferred);
  if (value.kind === 'choice' && depth < LIMITS.reachDepth) {
    holdIn(value.yes, heldBy, depth + 1);
    holdIn(value.no, heldBy, depth + 1);
  } else if (isExposable(value) && value !== heldBy.owner) {
    value.heldBy = heldBy;
  }
}

export const isExposable = (value: Value): value is Unknown | Lazy | List | Dictionary =>
  value.kind === 'unknown' || value.kind === 'lazy' || value.kind === 'list' || value.kind === 'dictionary';

/** Gives a deferred value its result, which takes over its exposures. */
export function setResult(tracer: Tracer, lazy: Lazy, result: Value): void {
  lazy.result = result;
  if (lazy.heldBy) holdIn(result, lazy.heldBy);
  if (lazy.exposures) for (const exposure of lazy.exposures) expose(tracer, result, exposure);
}
