// Where evaluation stands: in which call, under which conditions, in which loops.
import type { Call } from './call.js';
import type { Closure, Complete, Constraint, Item, Iteration } from './values.js';
import type { Slice } from '../../index/slice.js';

/** One activation of a function or of a module's top level. */
export interface Frame {
  readonly closure?: Closure;
  readonly caller?: Frame;
  readonly call?: Call;
  readonly depth: number;
  /** Whether this is the code under analysis, rather than something that it uses. */
  readonly isObserved: boolean;
  /** A module that runs only so that its exports exist. */
  readonly isLoading?: boolean;
  /** Set where only some statements bear on the calls that the run is for. */
  readonly slice?: Slice;
  readonly start: Pick<EvaluationContext, 'path' | 'iterations'>;
  readonly returns: Item[];
  readonly yields: Item[];
  breaks: number;
  isDone?: boolean;
}

/** Whether a frame is that of the function under analysis, or of a caller that is run for what it passes. */
export const isFollowed = ({ isObserved, slice }: Frame): boolean => isObserved || slice !== undefined;

/** The nearest followed frame: a frame itself, or the one that it works for. */
export const followedFrame = (frame: Frame | undefined): Frame | undefined =>
  !frame || isFollowed(frame) ? frame : followedFrame(frame.caller);

/** A run of another function, made only to learn what it writes to one variable or property. */
export interface SpeculativeRun {
  readonly target: object;
  readonly name?: string;
  readonly written: Item[];
}

export interface EvaluationContext {
  readonly frame: Frame;
  readonly path: readonly Constraint[];
  readonly iterations: readonly Iteration[];
  /** What is made now outlives the function under analysis: module state, or the instance it runs on. */
  readonly isShared: boolean;
  readonly speculation?: SpeculativeRun;
}

const START = { path: [], iterations: [] };

export const frameOf = (traits: Omit<Frame, 'returns' | 'yields' | 'breaks' | 'isDone'>): Frame =>
  ({
    closure: traits.closure,
    caller: traits.caller,
    call: traits.call,
    depth: traits.depth,
    isObserved: traits.isObserved,
    isLoading: traits.isLoading,
    slice: traits.slice,
    start: traits.start,
    returns: [],
    yields: [],
    breaks: 0,
    isDone: undefined,
  }) satisfies Complete<Frame>;

/** A context outside any call. */
export function rootContext(
  { isObserved, isLoading, slice }: Pick<Frame, 'isObserved' | 'isLoading' | 'slice'>,
  isShared: boolean,
): EvaluationContext {
  const frame = frameOf({ isObserved, isLoading, slice, depth: 0, start: START });
  return { frame, path: START.path, iterations: START.iterations, isShared, speculation: undefined };
}
