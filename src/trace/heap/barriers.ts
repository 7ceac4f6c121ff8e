// Before a list, an object or a variable is used, the deferred calls that may have changed it are made.
import type { PropertyPath } from '../../index/accesses.js';
import { LIMITS } from '../../limits.js';
import type { SourceModule } from '../../syntax/loader.js';
import { isFunction } from '../../syntax/nodes.js';
import { ANY_FIELD, outlineOf } from '../../syntax/outline.js';
import { followedFrame } from '../values/context.js';
import { resolve } from '../values/deferred.js';
import {
  isExposable,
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
  const isUnknown = 'origin' in holder;
  const isLive = ({ call, member }: Exposure): boolean =>
    isOfThisRun(tracer, call) && !member?.result && (isUnknown || !call.run || !call.lazy.result);
  if (holder.exposures?.every(isLive) === false) {
    const live = holder.exposures.filter(isLive);
    holder.exposures = live.length > 0 ? live : undefined;
  }
  return holder.exposures;
}

/** The calls that were given an object or one of its owners. A speculative run and the real one do not meet. */
export function threatsTo(
  tracer: Tracer,
  object: Exposed,
  key: string | undefined,
  isWanted?: (exposure: Exposure) => boolean,
): Threat[] {
  const threats: Threat[] = [];
  const keys = [key];
  for (let holder: Exposed | undefined = object; holder && keys.length <= LIMITS.reachDepth;) {
    for (const exposure of holder.exposures ? (liveExposures(tracer, holder) ?? []) : []) {
      if (
        exposure.call.lazy.context.speculation === tracer.context.speculation &&
        isWanted?.(exposure) !== false
      )
        threats.push({ exposure, path: exposure.path.concat(keys.toReversed()) });
    }
    const owner: Value | undefined = holder.heldBy && peek(holder.heldBy.owner);
    keys.push(holder.heldBy?.key);
    holder = owner && isExposable(owner) ? owner : undefined;
  }
  return threats;
}

/** Whether a call may change the property, as things stand when it is made. If that takes long to tell, it may. */
export function isReal(tracer: Tracer, { exposure, path }: Threat, countsUnseen = true): boolean {
  const {
    call: { lazy },
    isKept,
  } = exposure;
  const ask = (question: () => boolean): boolean =>
    tracer.attempt(
      LIMITS.stepsOfSideCall,
      () => atTimeOf(tracer, lazy, question),
      () => true,
    );
  // A later call on the result may get at the value through that.
  if (isKept && lazy.exposures && ask(isKept)) return true;
  const question = [countsUnseen, ...path].join('.');
  if (exposure.spares?.has(question)) return false;
  const mayWrite = ask(() => exposure.mayWrite({ path, countsUnseen }));
  if (!mayWrite) (exposure.spares ??= new Set()).add(question);
  return mayWrite;
}

function assignsProperty(module: SourceModule | undefined, key: string): boolean {
  const writes = module && outlineOf(module).writes;
  return [`.${key}`, ANY_FIELD].some((name) =>
    writes?.get(name)?.some(({ routine }) => isFunction(routine.node)),
  );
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

/** Makes the earlier calls that may change a property, or with no key any. Gives those into unseen code. */
export function catchUp(
  tracer: Tracer,
  object: List | Dictionary | Variable,
  key?: string,
): readonly UnfollowedCall[] {
  if (!object.exposures && !('heldBy' in object)) return [];
  // Nearly every method is given `this`, so the outline is asked before any summary.
  let isAssigned: boolean | undefined;
  const isSpared = ({ ownCodeIn }: Exposure): boolean =>
    ownCodeIn !== undefined &&
    key !== undefined &&
    'entries' in object &&
    !(isAssigned ??= isAssignedAtHome(object, key)) &&
    !assignsProperty(ownCodeIn, key);
  const assigned = key !== undefined && 'entries' in object ? lastAssignment(tracer, object, key) : undefined;
  const countsUnseen = !('entries' in object) || isOpenToUnseenCode(object);
  let handled: Set<Exposure> | undefined;
  const isDue = (exposure: Exposure): boolean =>
    !handled?.has(exposure) &&
    (exposure.member !== undefined ||
      ((!exposure.call.run || isWaiting(exposure.call)) &&
        !isSpared(exposure) &&
        !(assigned && isBefore(exposure.call.lazy, assigned)) &&
        hasHappened(tracer, exposure.call.lazy)));
  const unseenCalls: UnfollowedCall[] = [];
  // A call that is made exposes the object to the calls that it defers in turn.
  for (let hasRun = true; hasRun;) {
    hasRun = threatsTo(tracer, object, key, isDue)
      .sort(inProgramOrder)
      .some((threat) => {
        const { call, member } = threat.exposure;
        (handled ??= new Set()).add(threat.exposure);
        if (member ?? call.run) return dealWith(tracer, threat, countsUnseen);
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
  for (const name of tracer.context.speculation ? [] : (variable.setters ?? [])) {
    for (const call of tracer.discardedCalls.get(name) ?? [])
      if (isWaiting(call) && hasHappened(tracer, call.lazy)) makeCall(tracer, call);
  }
  catchUp(tracer, variable);
}
