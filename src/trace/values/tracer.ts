// The state of one evaluation: where it stands, what it has worked out, and how much work it has left.
import type { Condition } from '../../keys/condition.js';
import type { Place } from '../../keys/pattern.js';
import type { Call } from './call.js';
import { isFollowed, rootContext, type EvaluationContext, type Frame } from './context.js';
import type { UnfollowedCall } from './exposures.js';
import type { Host } from './host.js';
import { Identities } from './identity.js';
import { limitBehind, LimitExceeded, LIMITS } from '../../limits.js';
import type { ModuleLoader, SourceModule } from '../../syntax/loader.js';
import type { Node } from '../../syntax/nodes.js';
import type { CallSite, Routine } from '../../syntax/outline.js';
import type { Scope } from './scope.js';
import type { Semantics } from './semantics.js';
import type { Spelling } from './text.js';
import type { Time, Version } from './time.js';
import type {
  Closure,
  Complete,
  Constraint,
  Dictionary,
  Item,
  Lazy,
  List,
  Native,
  PathCondition,
  Value,
} from './values.js';

/** For some functions, the one call whose arguments they get. All others get unknown arguments. */
export type CallChain = ReadonlyMap<Routine, CallSite>;

/** Waits for evaluation to reach a call, to take the arguments that it passes to a function. */
export interface CallCapture {
  readonly site: CallSite;
  readonly routine: Routine;
  readonly caught: { readonly closure: Closure; readonly call: Call; readonly context: EvaluationContext }[];
  /** The call went to a value that could not be traced, which may or may not be the function. */
  missedUnknown?: boolean;
  isOver?: boolean;
}

function suffixAfter<T>(shared: readonly T[], list: readonly T[]): readonly T[] {
  let index = 0;
  while (index < shared.length && shared[index] === list[index]) index++;
  return index === 0 ? list : list.slice(index);
}

const extended = <T>(list: readonly T[], more: readonly T[]): readonly T[] =>
  more.length > 0 ? [...list, ...more] : list;

/** The functions that act on it are in the other files of this folder. */
export class Tracer {
  context = rootContext({ isObserved: false }, true);
  /** The function under analysis. */
  observed: Routine | undefined;
  /** The calls of that function that evaluation has made and finished. */
  readonly reached = new Set<Node>();
  /** The branches of that function that its own constants rule out. */
  ruledOut: { readonly branch: Node; readonly test: Node }[] = [];
  /** Set once shared state has changed, after which this tracer is unfit for another function. */
  isDirty = false;
  /** Whether any value has been made whose uses must be seen in order. */
  hasTracked = false;
  readonly captures: CallCapture[] = [];
  /** What follows from the truths that the host has taken for granted. */
  readonly assumptions: Constraint[] = [];
  /** Collects the scopes that a run opens, for the functions nested in it. */
  openedScopes: Map<Node, Scope[]> | undefined;
  /** Functions whose callers could correct a guess, made from a type, about which class a value has. */
  readonly guessedFor = new Set<Routine>();
  readonly identities = new Identities(this);
  readonly modules = new Map<SourceModule, ModuleInstance>();
  /** `null` for one that is being worked out. */
  readonly conditions = new Map<Value, Condition | null>();
  readonly spellings = new Map<Value, Spelling[]>();
  /** The deferred calls that the function under analysis makes for their effects, by the name of the callee. */
  readonly discardedCalls = new Map<string, UnfollowedCall[]>();
  /** The items that each list had before each of its writes. */
  readonly listVersions = new Map<List, Version<() => Item[]>[]>();
  /** The contents of each `Cache`. */
  readonly caches = new Map<object, object>();
  /** The deferred values that are being worked out, outermost first. */
  readonly running: Lazy[] = [];
  steps = 0;
  /** Those of them that went to calls which were made for their effects, outside the function under analysis. */
  stepsInSetUp = 0;
  private deadline: number = LIMITS.steps;
  private failedAttempts = 0;
  private nesting = 0;
  private clock = 0;

  constructor(
    readonly semantics: Semantics,
    readonly loader: ModuleLoader,
    readonly host: Host,
    readonly callChain: CallChain,
  ) {}

  /** Starts the budget for one function anew. */
  observe(routine: Routine, maxSteps: number): void {
    this.deadline = maxSteps;
    this.observed = routine;
    this.reached.clear();
    this.discardedCalls.clear();
    this.ruledOut = [];
    this.steps = 0;
    this.stepsInSetUp = 0;
    this.failedAttempts = 0;
  }

  /** Lets work go on for some steps after a run has had to stop. */
  resume(steps: number): void {
    this.abandonRunning(0);
    this.context = rootContext({ isObserved: false }, true);
    this.nesting = 0;
    this.failedAttempts = 0;
    this.deadline = this.steps + steps;
  }

  /** Lets the deferred values that a stop cut short be worked out again. */
  private abandonRunning(from: number): void {
    for (const lazy of this.running.splice(from)) lazy.isRunning = false;
  }

  step(): void {
    if (++this.steps > this.deadline) throw new LimitExceeded(`it took more than ${this.deadline} steps`);
  }

  /** Runs an action that may be given up on, leaving the rest of the run to go on. */
  attempt<T>(allowed: number, action: () => T, otherwise: () => T): T {
    const { deadline, context, nesting } = this;
    // Where several attempts have failed, the next ones mostly lead into the same code.
    const steps = this.failedAttempts < LIMITS.failedAttempts ? allowed : allowed / 4;
    if (this.steps + steps >= deadline) return action();
    this.deadline = this.steps + steps;
    const running = this.running.length;
    try {
      return action();
    } catch (error) {
      if (limitBehind(error) === undefined) throw error;
      this.abandonRunning(running);
      this.failedAttempts++;
      Object.assign(this, { context, nesting });
    } finally {
      this.deadline = deadline;
    }
    return otherwise();
  }

  /** Call `leave` when the nested work is done. Only `attempt` outlives an exception, so it needs no `finally`. */
  enter(): void {
    this.step();
    if (++this.nesting > LIMITS.nesting) throw new LimitExceeded('the code is nested too deeply');
  }

  leave<T>(result: T): T {
    this.nesting--;
    return result;
  }

  at<T>(context: EvaluationContext, action: () => T): T {
    const outer = this.context;
    this.context = context;
    const result = action();
    this.context = outer;
    return result;
  }

  /** Runs an action under further conditions and in further loops. */
  under<T>({ when, iterations }: PathCondition, action: () => T): T {
    const { frame, path, iterations: outer, isShared, speculation } = this.context;
    return this.at(
      { frame, path: extended(path, when), iterations: extended(outer, iterations), isShared, speculation },
      action,
    );
  }

  /** The conditions and loops that have been entered since an earlier context. */
  since(earlier: Pick<EvaluationContext, 'path' | 'iterations'>): PathCondition {
    const constraints = suffixAfter(earlier.path, this.context.path);
    const when =
      constraints.length > 0 ? constraints.filter((constraint) => !constraint.isAssured) : constraints;
    return { when, iterations: suffixAfter(earlier.iterations, this.context.iterations) };
  }

  /** Whether a loop has been entered since an earlier context, so that this may happen many times over. */
  isInLoopSince(earlier: EvaluationContext): boolean {
    return suffixAfter(earlier.iterations, this.context.iterations).length > 0;
  }

  /** Whether a write to something made at `born` takes effect. A speculative run leaves all else as it was. */
  mayWrite(born: EvaluationContext, container?: object): boolean {
    const { speculation, isShared } = this.context;
    if (speculation)
      return born.speculation === speculation || (container === speculation.target && !speculation.name);
    if (born.isShared && !isShared) this.isDirty = true;
    return true;
  }

  /** The places of the calls that lead to this context, innermost first. */
  callStack(): Place[] {
    const places = [];
    for (let frame: Frame | undefined = this.context.frame; frame?.call; frame = frame.caller) {
      places.push(frame.call.place);
    }
    return places;
  }

  now(): Time {
    return { within: this.running.at(-1), tick: ++this.clock };
  }

  lazy(compute: () => Value, meanwhile?: Value): Lazy {
    return this.lazyCall(compute, false, meanwhile);
  }

  lazyCall(compute: () => Value, isCall = true, meanwhile?: Value): Lazy {
    const [within, { context }] = [this.running.at(-1), this];
    return {
      kind: 'lazy',
      compute,
      context,
      meanwhile,
      isCall,
      within,
      tick: ++this.clock,
      depth: (within?.depth ?? 0) + 1,
      isTimeless: context.frame.depth === 0 && !isFollowed(context.frame),
      name: undefined,
      isRunning: false,
      result: undefined,
      exposures: undefined,
      heldBy: undefined,
    } satisfies Complete<Lazy>;
  }

  /** Lets a value be told when it escapes. From now on, a call that can reach it is not put off. */
  track(value: Native, onEscape: NonNullable<Native['onEscape']> = () => undefined): Native {
    this.hasTracked = true;
    return Object.assign(value, { onEscape });
  }

  list(items: Item[], isSet?: boolean): List {
    return {
      kind: 'list',
      items,
      born: this.context,
      isSet,
      holdsChunks: undefined,
      pickedBy: undefined,
      viewOf: undefined,
      exposures: undefined,
      heldBy: undefined,
    } satisfies Complete<List>;
  }

  dictionary(isMap?: boolean): Dictionary {
    return {
      kind: 'dictionary',
      entries: [],
      born: this.context,
      isMap,
      entryType: undefined,
      prototype: undefined,
      builtBy: undefined,
      module: undefined,
      base: undefined,
      rest: undefined,
      isUnderConstruction: undefined,
      hasSetters: undefined,
      opened: undefined,
      viewOf: undefined,
      exposures: undefined,
      heldBy: undefined,
    } satisfies Complete<Dictionary>;
  }
}

export interface ModuleInstance {
  readonly scope: Scope;
  /** CommonJS's `module`. */
  readonly record: Dictionary;
  readonly initialExports: Dictionary;
  hasRun?: boolean;
}
