// A variable or field that outlives one call may have been written by any other function that can reach it.
// Before it is first used, those functions are run speculatively to see what they put there.
import { LIMITS } from '../../limits.js';
import { invoke } from '../interpreter/calls.js';
import { afterAllIterations } from '../interpreter/carried-state.js';
import { ancestry } from '../interpreter/classes.js';
import {
  followedFrame,
  rootContext,
  type EvaluationContext,
  type Frame,
  type SpeculativeRun,
} from '../values/context.js';
import type { Scope, Variable } from '../values/scope.js';
import { asOfThen, hasBeenSet, hasWrittenLast } from './earlier-state.js';
import { allowForElementWrites, type Reach } from './element-writes.js';
import { captureCalls, closureOfRoutine, receiverOf } from './entries.js';
import { genericCall } from './generic-calls.js';
import { importerWritesTo, memberAfterImporters, variableAfterImporters } from './importers.js';
import { scopeAround } from './outer-scopes.js';
import { fillIfEmpty } from './unseen-additions.js';
import { alternatives, transform } from '../values/force.js';
import { itemsOf, repeatedIn } from '../heap/lists.js';
import { loadModule } from '../interpreter/modules.js';
import { writesWithAliases } from '../../syntax/aliased-writes.js';
import { nameOfDefinition, ownerOf } from '../../syntax/naming.js';
import {
  encloses,
  isClass,
  isFunction,
  isSameExpression,
  nameOf,
  nodesIn,
  unwrap,
  type Node,
} from '../../syntax/nodes.js';
import { isEmptyContainer, outlineOf, type Routine, type Write } from '../../syntax/outline.js';
import { SELF } from '../../syntax/variables.js';
import { namesOfThis } from '../../index/references.js';
import type { Tracer } from '../values/tracer.js';
import {
  entryOf,
  ABSENT,
  ALWAYS,
  choose,
  freshBoolean,
  guarded,
  unknown,
  unseen,
  type Dictionary,
  type Entry,
  type Unknown,
  type Value,
} from '../values/values.js';

interface Subject {
  readonly name: string;
  readonly writes: readonly Write[];
  /** It may start as an empty container, which code that is not found may fill. */
  readonly mayBeFilled: boolean;
  /** The scope that a writer closes over, as far as it is known. */
  scopeFor(write: Write): Scope;
  /** The functions that can reach it. */
  reach(): Reach;
  readonly receiver?: Value;
  /** For a field: what stands for the members of its object that nothing visible sets. */
  readonly rest?: Unknown;
  /** What a speculative run of an assignment watches. */
  readonly watched: Omit<SpeculativeRun, 'written'>;
  /** Gives the variable or field a value for one speculative run, if any, and a way to put it back as it was. */
  checkpoint(start?: Value): () => void;
}

/** A writer that adds to something may be called any number of times. */
const loopOf = ({ routine }: Write): string => `${routine.module.file}:${routine.node.start}`;

/** `list = [...list, more]` and `list = list.concat(more)`. */
function extendsList({ node, target }: Write): boolean {
  const value = node.type === 'AssignmentExpression' ? unwrap(node.right) : undefined;
  const isCopy =
    value?.type === 'ArrayExpression' || (value?.type === 'CallExpression' && nameOf(value) === 'concat');
  return isCopy && nodesIn(value).some((part) => isSameExpression(part, target));
}

function speculate(
  tracer: Tracer,
  subject: Subject,
  write: Write,
  speculation: SpeculativeRun,
  start?: Value,
): void {
  const { routine } = write;
  const isRepeated = write.kind === 'add' || extendsList(write);
  const loop = loopOf(write);
  const shared = rootContext({ isObserved: false }, true);
  const { closure, call } = tracer.at(shared, () => {
    const scopes = new Map<Node, Scope>();
    for (let scope: Scope | undefined = subject.scopeFor(write); scope; scope = scope.parent)
      scopes.set(scope.node, scope);
    const scope = scopeAround(tracer, routine, routine.nodePath, (node) => scopes.get(node));
    const receiver = subject.receiver ?? receiverOf(tracer, routine, scope);
    const own = closureOfRoutine(tracer, routine, scope, receiver);
    const known = isRepeated ? undefined : captureCalls(tracer, routine)[0]?.call;
    return {
      closure: own,
      call: {
        ...(known ?? genericCall(own, isRepeated ? { loops: [loop] } : { parameterOf: [routine] })),
        receiver,
      },
    };
  });
  const pathCondition = isRepeated
    ? { ...repeatedIn(loop), when: [{ test: freshBoolean('called'), holds: true }] }
    : ALWAYS;
  const undo = subject.checkpoint(start);
  try {
    tracer.at({ ...shared, speculation }, () =>
      tracer.under(pathCondition, () => invoke(tracer, closure, call)),
    );
  } finally {
    // The run may outlive a limit that is reached here, and must not take the start for all that is ever there.
    undo();
  }
}

const onePerRoutine = (writes: readonly Write[]): Write[] => [
  ...new Map(writes.map((write) => [write.routine, write])).values(),
];

const mayBeText = (tracer: Tracer, value: Value): boolean =>
  alternatives(tracer, value).some(
    (plain) => plain.kind === 'text' || (plain.kind === 'constant' && typeof plain.value === 'string'),
  );

/** A field that only a method sets is not set by unseen code as well. */
const beforeWriters = (tracer: Tracer, { rest }: Subject, initial: Value): Value =>
  rest
    ? transform(tracer, initial, (plain) =>
        plain.kind === 'unknown' && plain.owner === rest ? ABSENT : plain,
      )
    : initial;

function afterAssignments(tracer: Tracer, subject: Subject, initial: Value): Value {
  // What `prefix += name` makes must not contain itself.
  const start = subject.writes.some((write) => write.kind === 'update' || extendsList(write))
    ? initial
    : undefined;
  let value: Value | undefined;
  for (const write of onePerRoutine(subject.writes.filter(({ kind }) => kind !== 'add'))) {
    const speculation = { ...subject.watched, written: [] as SpeculativeRun['written'] };
    speculate(tracer, subject, write, speculation, start);
    if (write.kind === 'update' && speculation.written.some((written) => !mayBeText(tracer, written.value)))
      return unknown('number', subject.name, { isFresh: true });
    if (extendsList(write)) {
      const items = speculation.written.flatMap((written) => itemsOf(tracer, written.value));
      const grown = afterAllIterations(tracer, initial, tracer.list(items), repeatedIn(loopOf(write)));
      value = value ? choose(freshBoolean('called'), grown, value) : grown;
      continue;
    }
    const hasRun = hasWrittenLast(tracer, subject.name);
    for (const written of speculation.written) {
      value = guarded(
        [
          { test: hasBeenSet(tracer, hasRun, initial, written.value), holds: true },
          ...written.when.map((constraint) => asOfThen(tracer, constraint)),
        ],
        written.value,
        value ?? beforeWriters(tracer, subject, initial),
      );
    }
  }
  return value ?? initial;
}

function afterWriters(tracer: Tracer, subject: Subject, initial: Value): Value {
  const compute = (): Value => {
    if (onePerRoutine(subject.writes).length > LIMITS.writers)
      return unseen(subject.name, 'too many functions write to it');
    // Additions come first, since an assignment may keep some of what they put there.
    const additions = onePerRoutine(subject.writes.filter(({ kind }) => kind === 'add'));
    for (const target of additions.length > 0 ? alternatives(tracer, initial) : []) {
      const isContainer = target.kind === 'list' || (target.kind === 'dictionary' && !target.builtBy);
      // By now the container may have been swapped for another, as a buffer is before it is sent.
      for (const write of isContainer ? additions : [])
        speculate(tracer, subject, write, { target, written: [] }, target);
    }
    // Those that have run have shown what they do.
    const isOther = (routine: Routine): boolean => additions.every((write) => write.routine !== routine);
    if (additions.length > 0)
      allowForElementWrites(tracer, initial, () => {
        const reach = subject.reach();
        return { ...reach, routines: reach.routines.filter(isOther) };
      });
    if (subject.mayBeFilled) fillIfEmpty(tracer, subject.name, initial);
    return afterAssignments(tracer, subject, initial);
  };
  const giveUp = (): Value => unseen(subject.name, 'the functions that write to it take too long to follow');
  return tracer.at(rootContext({ isObserved: false }, true), () =>
    tracer.lazyCall(() => tracer.attempt(LIMITS.stepsOfWriters, compute, giveUp), true, initial),
  );
}

function isRunning(tracer: Tracer, { node }: Routine): boolean {
  for (let frame: Frame | undefined = tracer.context.frame; frame; frame = frame.caller)
    if (frame.closure?.node === node) return true;
  return false;
}

/** Leaves out the function that is running, whose assignment evaluation is about to see for itself. */
function byOthers(tracer: Tracer, writes: readonly Write[], born: EvaluationContext): readonly Write[] {
  const { speculation } = tracer.context;
  // A speculative run for one field leaves the others as they were, so each needs one of its own.
  if (speculation && born.speculation !== speculation) return writes;
  const others = writes.filter(({ kind, routine }) => kind !== 'assign' || !isRunning(tracer, routine));
  if (others.length < writes.length && !tracer.context.isShared) tracer.isDirty = true;
  return others;
}

/** What the function under analysis, or a caller of it, has just made has had only the calls that it shows. */
function isJustMade({ context }: Tracer, { frame }: EvaluationContext): boolean {
  const maker = followedFrame(frame);
  const user = followedFrame(context.frame);
  // A callback that is written in a function shares its slice.
  const isUsedByMaker = maker === user || (user?.slice !== undefined && user.slice === maker?.slice);
  return maker !== undefined && (isUsedByMaker || (maker === frame && !frame.isDone));
}

/** A call that is handed a container which is just made is noted on it, so other names for it need no search. */
const writesTo = (module: Scope['module'], key: string, isNew: boolean): readonly Write[] =>
  (isNew ? outlineOf(module).writes : writesWithAliases(module)).get(key) ?? [];

/** Code that is still setting a container up sees all that it holds. */
function isSetUp(tracer: Tracer, born: EvaluationContext): boolean {
  for (let frame: Frame | undefined = tracer.context.frame; frame; frame = frame.caller)
    if (frame === born.frame) return false;
  return !isJustMade(tracer, born);
}

/** Whether another function may put a new container in the place of the first, which then stays empty. */
const isReplaced = (writes: readonly Write[]): boolean =>
  writes.some(
    ({ kind, node }) =>
      kind === 'assign' && node.type === 'AssignmentExpression' && !isEmptyContainer(unwrap(node.right)),
  );

/** The functions inside a node whose text has a name. The others cannot reach what it stands for. */
const functionsIn = (module: Scope['module'], outer: Node, name: string): Routine[] =>
  outlineOf(module).routines.filter(
    ({ node }) =>
      node !== outer && encloses(outer, node) && module.text.slice(node.start, node.end).includes(name),
  );

export function openVariable(tracer: Tracer, variable: Variable, name: string): void {
  const { scope } = variable;
  if (variable.isOpen || (scope.parent && !scope.born.frame.isDone)) return;
  const isNew = scope.parent !== undefined && isJustMade(tracer, scope.born);
  if (isNew && variable.value.kind === 'list') return;
  variable.isOpen = true;
  const declared = scope.declarations.values.get(name)?.type;
  if (declared !== 'VariableDeclarator' && declared !== 'given') return;
  if (!scope.parent) variable.value = variableAfterImporters(tracer, scope.module, name, variable.value);
  const isNested = ({ routine: { node } }: Write): boolean =>
    node !== scope.node && isFunction(node) && encloses(scope.node, node);
  const writes = byOthers(tracer, writesTo(scope.module, name, isNew).filter(isNested), scope.born);
  const mayBeFilled =
    outlineOf(scope.module).emptied.has(name) && isSetUp(tracer, scope.born) && !isReplaced(writes);
  if (writes.length === 0 && !mayBeFilled) return;
  variable.setters = writes.flatMap(({ routine }) => nameOfDefinition(routine.nodePath) ?? []);
  const checkpoint = (start?: Value): (() => void) => {
    const { value } = variable;
    variable.value = start ?? value;
    return () => (variable.value = value);
  };
  variable.value = afterWriters(
    tracer,
    {
      name,
      writes,
      mayBeFilled,
      reach: () => ({ routines: functionsIn(scope.module, scope.node, name), root: name, path: [] }),
      scopeFor: () => scope,
      watched: { target: variable },
      checkpoint,
    },
    variable.value,
  );
}

const objectOf = ({ target }: Write): Node =>
  unwrap(target.type === 'MemberExpression' ? target.object : target);

function isOnSelf(write: Write): boolean {
  const node = objectOf(write);
  return (
    node.type === 'ThisExpression' ||
    (node.type === 'Identifier' && namesOfThis(write.routine.module).has(node.name))
  );
}

/** The method that a write stands in, however deep in closures. */
const methodAround = (routine: Routine): Routine =>
  routine.parent && routine.node.type === 'ArrowFunctionExpression' && !ownerOf(routine)
    ? methodAround(routine.parent)
    : routine;

function writersOfMember(
  tracer: Tracer,
  object: Dictionary,
  name: string,
): Pick<Subject, 'writes' | 'scopeFor' | 'receiver'> & { readonly modules: readonly Scope['module'][] } {
  const all = (module: Scope['module']): Write[] =>
    writesTo(module, `.${name}`, isJustMade(tracer, object.born)).filter(({ routine }) =>
      isFunction(routine.node),
    );
  if (!object.builtBy) {
    const isStatic = (write: Write): boolean =>
      isOnSelf(write)
        ? ownerOf(methodAround(write.routine))?.kind !== 'instance'
        : /^(Identifier|MemberExpression)$/.test(objectOf(write).type);
    return {
      modules: object.module ? [object.module] : [],
      writes: object.module ? all(object.module).filter(isStatic) : [],
      scopeFor: ({ routine }) => loadModule(tracer, routine.module),
    };
  }
  const classes = ancestry(tracer, object.builtBy);
  const classOf = ({ routine }: Write): (typeof classes)[number] | undefined =>
    classes.find(
      ({ node, scope }) =>
        scope.module === routine.module &&
        (isClass(node) ? encloses(node, routine.node) : ownerOf(methodAround(routine))?.kind === 'prototype'),
    );
  const modules = [...new Set(classes.map(({ scope }) => scope.module))];
  const writes = modules.flatMap(all).filter((write) => isOnSelf(write) && classOf(write));
  return {
    modules,
    writes,
    receiver: object,
    scopeFor: (write) => classOf(write)?.scope ?? loadModule(tracer, write.routine.module),
  };
}

export function openMember(tracer: Tracer, object: Dictionary, name: string, read: () => Value): void {
  if (!(object.builtBy ?? object.module) || object.isUnderConstruction || object.opened?.has(name)) return;
  const isList = (entry: Entry): boolean => entry.key === name && entry.value.kind === 'list';
  if (isJustMade(tracer, object.born) && object.entries.some(isList)) return;
  // A module that is still loading is only setting its objects up.
  if (!object.builtBy && tracer.context.frame.isLoading && tracer.context.frame.depth === 0) return;
  (object.opened ??= new Set()).add(name);
  const distant = importerWritesTo(tracer, object, name);
  if (distant) object.entries.push(entryOf(name, memberAfterImporters(tracer, distant, name, read())));
  const writers = writersOfMember(tracer, object, name);
  const writes = byOthers(tracer, writers.writes, object.born);
  const mayBeFilled =
    writers.modules.some((module) => outlineOf(module).emptied.has(name)) &&
    isSetUp(tracer, object.born) &&
    !isReplaced(writes);
  if (writes.length === 0 && !mayBeFilled) return;
  const checkpoint = (start?: Value): (() => void) => {
    const count = object.entries.length;
    if (start) object.entries.push(entryOf(name, start));
    return () => object.entries.push(...object.entries.splice(count).filter((entry) => entry.key !== name));
  };
  const value = afterWriters(
    tracer,
    {
      scopeFor: writers.scopeFor,
      receiver: writers.receiver,
      name,
      writes,
      mayBeFilled,
      rest: object.rest,
      reach: () => ({
        routines: (object.builtBy ? ancestry(tracer, object.builtBy) : []).flatMap(({ node, scope }) =>
          functionsIn(scope.module, node, name),
        ),
        root: SELF,
        path: [name],
      }),
      watched: { target: object, name },
      checkpoint,
    },
    read(),
  );
  object.entries.push(entryOf(name, value));
}
