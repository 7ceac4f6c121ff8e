// Deferred values are worked out late and in any order. Each still sees the heap as it was where it is written.
import type { Tracer } from './tracer.js';
import { ABSENT, type Lazy } from './values.js';

/** A point in the order of the program: a tick of the clock, inside the deferred value that was being worked out. */
export interface Time {
  readonly within: Lazy | undefined;
  readonly tick: number;
}

const depthOf = ({ within }: Time): number => within?.depth ?? 0;

/** What a timeless value does, such as setting a module up, comes before all that is outside it. */
export function isBefore(first: Time, second: Time): boolean {
  let a = first;
  let b = second;
  while (a.within !== b.within) {
    if (a.within && depthOf(a) >= depthOf(b)) {
      if (a.within.isTimeless) return true;
      a = a.within;
    } else if (b.within) {
      b = b.within;
    }
  }
  return a.tick < b.tick;
}

/** Whether a write has happened by now. One without a time always has. */
export function hasHappened({ running }: Tracer, time: Time | undefined): boolean {
  const within = running.at(-1);
  return !time || !within || time.within === within || isBefore(time, { within, tick: Infinity });
}

/** What a list or a variable held before one write. */
export interface Version<T> {
  readonly until: Time;
  readonly held: T;
}

/** The version that holds now, unless that is the latest. */
export function versionNow<T>(tracer: Tracer, versions: readonly Version<T>[] | undefined): T | undefined {
  if (!versions || hasHappened(tracer, versions.at(-1)?.until)) return undefined;
  return versions.find(({ until }) => !hasHappened(tracer, until))?.held;
}

/** The time to put on a write. A module's own statements and a speculative run have no place in the order. */
export function timeOfWrite(tracer: Tracer): Time | undefined {
  const { frame, speculation } = tracer.context;
  return (speculation ?? (frame.isLoading && frame.depth === 0)) ? undefined : tracer.now();
}

/** Runs an action at the time, and in the context, of a deferred value. */
export function inside<T>(tracer: Tracer, lazy: Lazy, action: () => T): T {
  lazy.isRunning = true;
  tracer.running.push(lazy);
  const result = tracer.at(lazy.context, action);
  tracer.running.pop();
  lazy.isRunning = false;
  return result;
}

/** The same for a question, which leaves the value itself to be worked out. */
export function atTimeOf<T>(
  tracer: Tracer,
  { context, within, tick, depth, isTimeless }: Lazy,
  question: () => T,
): T {
  return inside(
    tracer,
    Object.assign(
      tracer.lazy(() => ABSENT),
      { context, within, tick, depth, isTimeless },
    ),
    question,
  );
}

/** Sets up what is there from the start, however late it is asked for. */
export const fromTheStart = <T>(tracer: Tracer, action: () => T): T =>
  inside(
    tracer,
    Object.assign(
      tracer.lazy(() => ABSENT),
      { isTimeless: true },
    ),
    action,
  );
