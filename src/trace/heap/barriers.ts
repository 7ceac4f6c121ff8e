// Before a list, an object or a variable is used, the deferred calls that may have changed it are made.
import type { PropertyPath } from '../../index/accesses.js';
import { LIMITS } from '../../limits.js';
import type { SourceModule } from '../../syntax/loader.js';
import { isFunction, perNode } from '../../syntax/nodes.js';
import { writesWithAliases } from '../../syntax/aliased-writes.js';
import { ANY_FIELD } from '../../syntax/outline.js';
import { followedFrame } from '../values/context.js';
import { resolve } from '../values/deferred.js';
import {
  isExposable,
  NOTHING,
  setResult,
  type Exposed,
  type Exposure,
  type UnfollowedCall,
} from '../values/exposures.js';
import { decide, transform } from '../values/force.js';
import type { Variable } from '../values/scope.js';
import { hasHappened, atTimeOf, inside, isBefore, type Time } from '../values/time.js';
import type { Tracer } from '../values/tracer.js';
import { variantOf, peek, type Dictionary, type List, type Value } from '../values/values.js';
import { isSameList } from '../../keys/collections.js';

/** An exposure, with the way from what its call was given to the property in question. */
export interface Threat {
  readonly exposure: Exposure;
  readonly path: PropertyPath;
}

/** A tracer serves one function after another. */
const isOfThisRun = (tracer: Tracer, { lazy, metIn }: UnfollowedCall): boolean =>
  lazy.context.isShared || metIn === tracer.observed;

/** A call that has been made matters no more, but to an unknown value, whose earlier reads it may follow. */
function liveExposures(tracer: Tracer, holder: Exposed): readonly Exposure[] | undefined {
  if (!holder.exposures) return undefined;
  const isUnknown = 'origin' in holder;
  const isLive = ({ call, member }: Exposure): boolean =>
    isOfThisRun(tracer, call) && !member?.result && (isUnknown || !call.run || !call.lazy.result);
  if (!holder.exposures.every(isLive)) {
    const live = holder.exposures.filter(isLive);
    holder.exposures = live.length > 0 ? live : undefined;
  }
  return holder.exposures;
}

function ownerOf({ heldBy }: Exposed): Exposed | undefined {
  const owner = heldBy && peek(heldBy.owner);
  return owner && isExposable(owner) ? owner : undefined;
}

/** A quick test that most objects fail: whether any call was given it, or one of its owners. */
function isExposed(object: Exposed): boolean {
  let holder: Exposed | undefined = object;
  for (let depth = 0; holder && depth < LIMITS.reachDepth; depth++, holder = ownerOf(holder))
    if (holder.exposures) return true;
  return false;
}

/** The exposures of an object and of each of its owners. A list of them is replaced, never changed. */
function exposuresAlong(object: Exposed): unknown[] {
  const lists = [];
  for (
    let holder: Exposed | undefined = object;
    holder && lists.length < LIMITS.reachDepth;
    holder = ownerOf(holder)
  )
    lists.push(holder.exposures);
  return lists;
}

/** The calls that were given an object or one of its owners. A speculative run and the real one do not meet. */
export function threatsTo(
  tracer: Tracer,
  object: Exposed,
  key: string | undefined,
  isWanted?: (exposure: Exposure) => boolean,
): Threat[] {
  const threats: Threat[] = [];
  let below: PropertyPath = [key];
  for (let holder: Exposed | undefined = object; holder && below.length <= LIMITS.reachDepth;) {
    const path = below;
    liveExposures(tracer, holder)?.forEach((exposure) => {
      if (
        exposure.call.lazy.context.speculation === tracer.context.speculation &&
        isWanted?.(exposure) !== false
      )
        threats.push({ exposure, path: exposure.path.length > 0 ? [...exposure.path, ...path] : path });
    });
    const owner = ownerOf(holder);
    if (owner) below = [holder.heldBy?.key, ...below];
    holder = owner;
  }
  return threats;
}

/** Asks as things stand when a call is made. If the answer takes long, it is yes. */
const askAbout = (tracer: Tracer, { lazy }: UnfollowedCall, question: () => boolean): boolean =>
  tracer.attempt(
    LIMITS.stepsOfSideCall,
    () => atTimeOf(tracer, lazy, question),
    () => true,
  );

/** Whether a call may change the property. */
export function isReal(tracer: Tracer, { exposure, path }: Threat, countsUnseen = true): boolean {
  const { call, isKept } = exposure;
  // A later call on the result may get at the value through that.
  if (isKept && call.lazy.exposures && askAbout(tracer, call, isKept)) return true;
  if (exposure.mayWrite === NOTHING) return false;
  const question = `${countsUnseen}.${path.join('.')}`;
  if (exposure.spares?.has(question)) return false;
  const mayWrite = askAbout(tracer, call, () => exposure.mayWrite({ path, countsUnseen }));
  if (!mayWrite) (exposure.spares ??= new Set()).add(question);
  return mayWrite;
}

/** The properties that the functions of a module assign, without the dot that the outline gives them. */
const assignedProperties = perNode(
  (module: SourceModule): ReadonlySet<string> =>
    new Set(
      [...writesWithAliases(module)].flatMap(([name, writes]) =>
        name.startsWith('.') && writes.some(({ routine }) => isFunction(routine.node)) ? name.slice(1) : [],
      ),
    ),
);

function assignsProperty(module: SourceModule | undefined, key: string): boolean {
  const assigned = module && assignedProperties(module);
  return assigned !== undefined && (assigned.has(key) || assigned.has(ANY_FIELD.slice(1)));
}

/** Whether a function where an object is made, or in one of its classes, assigns a property of this name. */
function isAssignedAtHome({ builtBy, born }: Dictionary, key: string): boolean {
  let type: Value | undefined = builtBy;
  for (let depth = 0; type?.kind === 'closure' && depth < LIMITS.callDepth; depth++) {
    if (assignsProperty(type.scope.module, key)) return true;
    type = type.superclass && peek(type.superclass);
  }
  return assignsProperty(born.frame.closure?.scope.module, key);
}

const isWaiting = ({ lazy, run }: UnfollowedCall): boolean =>
  run !== undefined && !lazy.result && !lazy.isRunning;

const isOnOtherBranch = (tracer: Tracer, { lazy }: UnfollowedCall): boolean =>
  lazy.context.path.some(({ test, holds }) => decide(tracer, test) === !holds);

const inProgramOrder = (a: Threat, b: Threat): number =>
  isBefore(a.exposure.call.lazy, b.exposure.call.lazy) ? -1 : 1;

/** Whether dealing with a threat may have brought others. */
function dealWith(tracer: Tracer, threat: Threat, countsUnseen: boolean): boolean {
  const { call, member } = threat.exposure;
  if (member && !member.isRunning) resolve(tracer, member);
  if (member || !isReal(tracer, threat, countsUnseen) || !isWaiting(call)) return member !== undefined;
  makeCall(tracer, call);
  return true;
}

/** When a property was last assigned for certain. What a call did to it before then is gone. */
function lastAssignment(tracer: Tracer, { entries }: Dictionary, key: string): Time | undefined {
  const last = entries.findLast((entry) => entry.key === key && hasHappened(tracer, entry.time));
  return last?.when.length === 0 && last.iterations.length === 0 ? last.time : undefined;
}

/** Unseen code may change an object of the code under analysis. It leaves what was set up before as it is. */
const isOpenToUnseenCode = ({ builtBy, born, isMap }: Dictionary): boolean =>
  isMap === true || (followedFrame(born.frame) !== undefined && !(builtBy && born.isShared));

/** Tells whether an exposure can bear on a property as it is now, before any summary is read. */
function bearingOn(
  tracer: Tracer,
  object: List | Dictionary | Variable,
  key: string | undefined,
): (exposure: Exposure) => boolean {
  const isField = key !== undefined && 'entries' in object;
  const assigned = isField ? lastAssignment(tracer, object, key) : undefined;
  let isAssigned: boolean | undefined;
  // Nearly every method is given `this`, so the outline is asked first.
  const isSpared = (ownCodeIn: SourceModule | undefined): boolean =>
    isField &&
    ownCodeIn !== undefined &&
    !(isAssigned ??= isAssignedAtHome(object, key)) &&
    !assignsProperty(ownCodeIn, key);
  return ({ call, member, ownCodeIn }) =>
    member !== undefined ||
    ((!call.run || isWaiting(call)) &&
      !isSpared(ownCodeIn) &&
      !(assigned && isBefore(call.lazy, assigned)) &&
      hasHappened(tracer, call.lazy));
}

const NO_CALLS: readonly UnfollowedCall[] = [];

/** Makes the earlier calls that may change a property, or with no key any. Gives those into unseen code. */
export const catchUp = (
  tracer: Tracer,
  object: List | Dictionary | Variable,
  key?: string,
): readonly UnfollowedCall[] => (isExposed(object) ? dealWithAll(tracer, object, key) : NO_CALLS);

function dealWithAll(
  tracer: Tracer,
  object: List | Dictionary | Variable,
  key: string | undefined,
): UnfollowedCall[] {
  const bears = bearingOn(tracer, object, key);
  const countsUnseen = !('entries' in object) || isOpenToUnseenCode(object);
  let handled: Set<Exposure> | undefined;
  const isDue = (exposure: Exposure): boolean => !handled?.has(exposure) && bears(exposure);
  const unseenCalls: UnfollowedCall[] = [];
  // A call that is made exposes the object to the calls that it defers in turn.
  for (let isChanged = true; isChanged;) {
    const threats = threatsTo(tracer, object, key, isDue).sort(inProgramOrder);
    const before = exposuresAlong(object);
    isChanged = threats.some((threat) => {
      const { call, member } = threat.exposure;
      if (member ? member.result : !bears(threat.exposure)) return false;
      (handled ??= new Set()).add(threat.exposure);
      if (member ?? call.run)
        return dealWith(tracer, threat, countsUnseen) && !isSameList(before, exposuresAlong(object));
      if (!isOnOtherBranch(tracer, call) && isReal(tracer, threat, countsUnseen)) unseenCalls.push(call);
      return false;
    });
  }
  return unseenCalls;
}

/** The value of a property after a call that may have changed it. Only an id from outside can be told to differ. */
export const revised = (tracer: Tracer, earlier: Value, loops?: readonly string[]): Value =>
  transform(tracer, earlier, (plain) =>
    plain.kind === 'unknown' && plain.assumed === undefined
      ? variantOf(plain, { revises: plain.revises ?? plain, loops })
      : plain,
  );

/**
 * Ends the construction of an object that outlives the run. The methods that set it up are run. What others do, such
 * as one that starts a loop, is allowed for like that of any method (entry/shared-state.ts).
 */
export function finishSetUp(tracer: Tracer, instance: Dictionary): void {
  for (const { call } of instance.exposures ?? []) if (call.setsUp && isWaiting(call)) makeCall(tracer, call);
  instance.exposures = undefined;
}

function makeCall(tracer: Tracer, { lazy, run }: UnfollowedCall): void {
  if (run) setResult(tracer, lazy, inside(tracer, lazy, run));
}

/** A module's variable is given to nobody, so the calls that may set it are found by its setters. */
export function catchUpOnVariable(tracer: Tracer, variable: Variable): void {
  if (variable.setters && !tracer.context.speculation) {
    for (const name of variable.setters)
      for (const call of tracer.discardedCalls.get(name) ?? [])
        if (isWaiting(call) && hasHappened(tracer, call.lazy)) makeCall(tracer, call);
  }
  catchUp(tracer, variable);
}
