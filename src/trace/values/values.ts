// The values that evaluation works with, and the operations on them that need no tracer.
// Each kind is made with all of its fields, set or not. Many layouts of one kind would slow every reader down.
import type { Hole, HoleOrigin, Place } from '../../keys/pattern.js';
import type { SourceModule } from '../../syntax/loader.js';
import type { CallableNode } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import type { Call } from './call.js';
import type { EvaluationContext } from './context.js';
import type { Annotated } from './annotation.js';
import type { Exposed } from './exposures.js';
import type { Scope } from './scope.js';
import type { Shape, TypeRef } from './shape.js';
import type { Time } from './time.js';

export type Primitive = string | number | boolean | null | undefined;

export interface Constant {
  readonly kind: 'constant';
  readonly value: Primitive;
  readonly place?: Place;
  /** The last type that it was passed as, of those that may list a few values. */
  readonly type?: TypeRef;
}

export interface Part {
  readonly value: Value;
  readonly place: Place;
  readonly expression?: string;
  /** What was interpolated, for its formula and its declared type. */
  readonly source?: TypeRef;
}

/** A concatenation. */
export interface Text {
  readonly kind: 'text';
  readonly parts: readonly Part[];
}

/** What an unknown boolean asks, so that two spellings of one question get one answer. */
type Question =
  | { readonly test: 'nullish' | 'truthy'; readonly subject: Unknown }
  | { readonly test: 'equals'; readonly subject: Unknown; readonly other: Value }
  | { readonly test: 'several'; readonly loop: string };

export interface Unknown extends Exposed, Annotated {
  readonly kind: 'unknown';
  readonly origin: HoleOrigin;
  label: string;
  /** The label is a stopgap, to be replaced by the name of the first variable that holds the value. */
  isUnnamed?: boolean;
  /** The operation or property name that gives it. With `owner` and `from`, this is its identity. */
  readonly via: string;
  readonly owner?: Unknown;
  readonly from?: readonly Value[];
  /** For the result of a call into unseen code: the function, or the object whose method it is. */
  readonly callee?: Value;
  /** Set when equal inputs need not give an equal value. */
  readonly isFresh?: boolean;
  /** Loops that it changes in, and loops of its inputs that it no longer changes in. */
  readonly loops?: readonly string[];
  readonly settledLoops?: readonly string[];
  readonly offset?: number;
  readonly reason?: string;
  /** The function whose callers supply it. */
  readonly parameterOf?: readonly Routine[];
  /** The package whose exports it was taken or made from. */
  readonly packageName?: string;
  /** Whether its declared type lets it be missing. */
  isOptional?: boolean;
  /** The package that exports its declared type. */
  typedBy?: string;
  shapes?: readonly Shape[];
  readonly question?: Question;
  readonly lengthOf?: Value;
  /** For a test of a whole list: the outcome that says something of every element, and what that is. */
  readonly ofAll?: { readonly holds: boolean; readonly each: PathCondition };
  /** A truth that the host takes for granted. Both branches still run, so that their calls get a verdict. */
  readonly assumed?: boolean;
  /** As a test, it is not known to go both ways. */
  readonly isUncertain?: boolean;
  /** A global that may be unset: where it is one choice among known values, those are meant. */
  readonly isAmbient?: boolean;
  /** A list that may be one of those which code out of sight has grouped. */
  readonly isGroup?: boolean;
  /** It is known to be neither `null` nor `undefined`. */
  readonly isDefined?: boolean;
  /** It is what `new` gave, and so truthy. */
  readonly isBuilt?: boolean;
  /** What a property held before a call that may have changed it. The two are possibly equal. */
  readonly revises?: Unknown;
  /** The values that each property has been seen to have, the first one first. */
  members?: Map<string, { readonly readAt: Time; readonly value: Value }[]>;
  hole?: Hole;
}

export interface Choice {
  readonly kind: 'choice';
  readonly test: Value;
  readonly yes: Value;
  readonly no: Value;
}

/** A value that is worked out only if something needs it. Most calls and imports never are. */
export interface Lazy extends Exposed, Time {
  readonly kind: 'lazy';
  readonly compute: () => Value;
  readonly context: EvaluationContext;
  /** What it stands for while it is being worked out. */
  readonly meanwhile?: Value;
  /** How many deferred values it was made in. */
  readonly depth: number;
  /** It is part of how things are before the function under analysis starts. */
  readonly isTimeless: boolean;
  /** Working it out runs a function, which may lead anywhere. */
  isCall?: boolean;
  name?: string;
  isRunning?: boolean;
  result?: Value;
}

export interface Constraint {
  readonly test: Value;
  readonly holds: boolean;
  /** The other outcome throws, so nothing that runs later needs to allow for it. */
  readonly isAssured?: boolean;
}

/** One iteration of a loop, standing for all of them. */
export interface Iteration {
  readonly loops: readonly string[];
  /** The key under which the iterations' values were collected. */
  readonly groupedBy?: Value;
}

/** When, and how many times over, something was put in a list or an object. */
export interface PathCondition {
  readonly when: readonly Constraint[];
  readonly iterations: readonly Iteration[];
}

export interface Item extends PathCondition {
  readonly value: Value;
  /** The value is a list whose items belong here. */
  readonly isSpread?: boolean;
  /** The argument or element that put it here. */
  readonly place?: Place;
}

/** An array or a set. */
export interface List extends Exposed {
  readonly kind: 'list';
  items: Item[];
  born: EvaluationContext;
  readonly isSet?: boolean;
  /** A loop has looked for its last element before adding one, as it does to go on filling a chunk. */
  holdsChunks?: boolean;
  /** The index that it was last picked by, as a bucket in `buckets[id % 8]`. */
  pickedBy?: Value;
  /** The list that it shows as one of many, and that list's key in a map. What is added to it belongs there too. */
  readonly viewOf?: { readonly list: List; readonly key?: Value };
}

/** One write to an object. Without a key, it copies all properties of the value. */
export interface Entry extends PathCondition {
  readonly key?: string | Value;
  readonly value: Value;
  readonly isGetter?: boolean;
  readonly isRemoval?: boolean;
  /** It replaces what an earlier iteration put under its key, and gathers nothing. */
  readonly replaces?: boolean;
  time?: Time;
}

/** An object, a class instance or a map. */
export interface Dictionary extends Exposed {
  readonly kind: 'dictionary';
  entries: Entry[];
  readonly born: EvaluationContext;
  readonly isMap?: boolean;
  /** For a map: the `V` of `new Map<K, V>()`. */
  entryType?: TypeRef;
  /** Where members that it lacks are looked up. */
  prototype?: Value;
  /** The class or function that built it. */
  builtBy?: Closure;
  /** The module whose functions may write to it long after it was made. */
  module?: SourceModule;
  /** The native object that a subclass of a native class also is. */
  base?: Value;
  /** Stands for members that nothing visible sets. */
  rest?: Unknown;
  isUnderConstruction?: boolean;
  /** Spares each write to most objects a search of all earlier writes. */
  hasSetters?: boolean;
  /** The members whose writers in other functions have been allowed for. */
  opened?: Set<string>;
  /** The record that it shows as one of many. */
  readonly viewOf?: Dictionary;
}

/** What `bind` has fixed of a function. */
export interface Bound {
  readonly closure: Closure;
  readonly receiver: Value;
  readonly args: readonly Value[];
}

/** A function or a class, with the scope that it closes over. */
export interface Closure {
  readonly kind: 'closure';
  readonly node: CallableNode;
  readonly scope: Scope;
  readonly born: EvaluationContext;
  /** For a method: its class. */
  readonly home?: Closure;
  statics?: Dictionary;
  superclass?: Value;
  wasCalled?: boolean;
}

/** A value whose behaviour is given by code of ours: a built-in, or something that the host knows. */
export interface Native extends Annotated {
  readonly kind: 'native';
  readonly label: string;
  readonly member?: (name: string) => Value | undefined;
  readonly method?: (name: string, call: Call) => Value | undefined;
  readonly call?: (call: Call) => Value;
  readonly bound?: Bound;
  /** Its members are the project's own, as those of a module's namespace are. */
  readonly holdsOwnCode?: true;
  readonly construct?: (call: Call) => Value;
  /** The members that `Object.keys` lists. */
  readonly names?: () => readonly string[];
  /** The list that iterating it gives. */
  readonly elements?: () => Value;
  /** Answers `value instanceof this`. */
  readonly hasInstance?: (value: Value) => Value;
  /** Set by `Tracer.track` on a value that calls change. Told when it goes to code that cannot be followed. */
  readonly onEscape?: (call: Call, callee: Value) => void;
  /** As for a list. */
  pickedBy?: Value;
  /** Told when an iteration of a loop starts that will end by replacing it. */
  readonly onReset?: () => void;
  /** Where it stands for every item of a list: the one at an index. */
  readonly pinned?: (index: Value) => Value;
  readonly regex?: { readonly pattern: string; readonly flags: string };
}

export type Value = Constant | Text | Unknown | Choice | Lazy | List | Dictionary | Closure | Native;

/** A value that is neither deferred nor a choice. */
export type Plain = Exclude<Value, Lazy | Choice>;

export const constant = (value: Primitive, place?: Place, type?: TypeRef): Constant => ({
  kind: 'constant',
  value,
  place,
  type,
});

export const TRUE = constant(true);
export const FALSE = constant(false);
/** The `undefined` that nobody wrote: a missing argument, property or return value. */
export const ABSENT = constant(undefined);
/** The result of something that throws. A choice forgets such a branch. */
export const NEVER = constant(undefined);

export const ALWAYS: PathCondition = { when: [], iterations: [] };

export const isNullish = (value: Value): boolean =>
  value.kind === 'constant' && (value.value === undefined || value.value === null);

export function choose(test: Value, yes: Value, no: Value): Value {
  if (yes === no || no === NEVER) return yes;
  if (yes === NEVER) return no;
  if (test.kind === 'constant') return test.value ? yes : no;
  return { kind: 'choice', test, yes, no };
}

export const negate = (test: Value): Value => choose(test, FALSE, TRUE);

/** The boolean that is true when all constraints hold. */
export const conjunction = (constraints: readonly Constraint[]): Value =>
  constraints.reduceRight<Value>(
    (rest, { test, holds }) => (holds ? choose(test, rest, FALSE) : choose(test, FALSE, rest)),
    TRUE,
  );

/** `value` where all constraints hold, else `otherwise`. */
export const guarded = (when: readonly Constraint[], value: Value, otherwise: Value): Value =>
  choose(conjunction(when), value, otherwise);

export const item = (value: Value, pathCondition: PathCondition = ALWAYS, place?: Place): Item => ({
  value,
  when: pathCondition.when,
  iterations: pathCondition.iterations,
  place,
  isSpread: undefined,
});

export const entryOf = (
  key: Key | undefined,
  value: Value,
  { when, iterations }: PathCondition = ALWAYS,
  isGetter?: boolean,
): Entry => ({
  key,
  value,
  when,
  iterations,
  isGetter,
  isRemoval: undefined,
  replaces: undefined,
  time: undefined,
});

export const constraintOn = (test: Value, holds: boolean, isAssured?: boolean): Constraint => ({
  test,
  holds,
  isAssured,
});

export const onlyIf = <T extends PathCondition>(test: Value, entry: T): T =>
  within({ when: [{ test, holds: true }], iterations: [] }, entry);

/** Whether something is there exactly once, on every path. */
export const isCertain = ({ when, iterations }: PathCondition): boolean =>
  when.length === 0 && iterations.length === 0;

/** Puts something under further conditions and in further loops. */
export function within<T extends PathCondition>(outer: PathCondition, inner: T): T {
  if (isCertain(outer)) return inner;
  return {
    ...inner,
    when: [...outer.when, ...inner.when],
    iterations: [...outer.iterations, ...inner.iterations],
  };
}

/** Holds the maker of a value to naming every field. */
export type Complete<T> = T & Record<keyof T, unknown>;

type Traits = Omit<Unknown, 'kind' | 'origin' | 'label' | 'via'> & { readonly via?: string };

export const unknown = (origin: HoleOrigin, label: string, traits: Traits = {}): Unknown =>
  ({
    kind: 'unknown',
    origin,
    label,
    via: traits.via ?? label,
    isUnnamed: traits.isUnnamed,
    owner: traits.owner,
    from: traits.from,
    callee: traits.callee,
    isFresh: traits.isFresh,
    loops: traits.loops,
    settledLoops: traits.settledLoops,
    offset: traits.offset,
    reason: traits.reason,
    parameterOf: traits.parameterOf,
    packageName: traits.packageName,
    isOptional: traits.isOptional,
    typedBy: traits.typedBy,
    shapes: traits.shapes,
    question: traits.question,
    lengthOf: traits.lengthOf,
    ofAll: traits.ofAll,
    assumed: traits.assumed,
    isUncertain: traits.isUncertain,
    isAmbient: traits.isAmbient,
    isGroup: traits.isGroup,
    isDefined: traits.isDefined,
    isBuilt: traits.isBuilt,
    revises: traits.revises,
    members: traits.members,
    hole: traits.hole,
    exposures: traits.exposures,
    heldBy: traits.heldBy,
    annotations: undefined,
  }) satisfies Complete<Unknown>;

/** The same unknown but for some traits, with nothing of what has been worked out from it. */
export const variantOf = (value: Unknown, traits: Traits): Unknown =>
  unknown(value.origin, value.label, { ...value, hole: undefined, members: undefined, ...traits });

/** A value that the analysis gave up on. The reason completes "… is unknown because …". */
export const unseen = (label: string, reason: string, from?: readonly Value[]): Unknown =>
  unknown('unseen', label, { reason, from, isFresh: from === undefined, isUncertain: true });

/** A test that can go either way, whatever other tests do. */
export const freshBoolean = (label: string, traits: Traits = {}): Unknown =>
  unknown('random', label, { isFresh: true, ...traits });

/** A boolean that the host takes for granted. */
export const assume = (truth: boolean, label: string): Unknown => unknown('input', label, { assumed: truth });

export const nativeFunction = (label: string, call: (call: Call) => Value): Native => ({
  kind: 'native',
  label,
  call,
});

/** Looks through deferred values that have been worked out already. */
export function peek(value: Value): Value {
  let current = value;
  while (current.kind === 'lazy' && current.result) current = current.result;
  return current;
}

/** Whether a name is one that compilers make up, such as `_a`, `_ref` and `_x2`. */
export const isTemporary = (name: string): boolean => /^_([a-z]|ref)\d*$/.test(name);

/** Gives a computed value the name of the variable that first holds it, for messages. */
export function nameValue(value: Value, name: string): void {
  if (isTemporary(name)) return;
  const current = peek(value);
  if (current.kind === 'lazy') current.name ??= name;
  if (current.kind !== 'unknown' || !current.isUnnamed) return;
  current.label = name;
  current.isUnnamed = false;
}

export const text = (parts: readonly Part[]): Text => ({ kind: 'text', parts });

export const truth = (holds: boolean): Value => (holds ? TRUE : FALSE);

export type Key = string | Value;

export interface Property extends PathCondition {
  readonly key: Value;
  readonly value: Value;
}
