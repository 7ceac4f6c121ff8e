// Starts a routine: finds the scope that it closes over, its `this`, and arguments to call it with.
import { accessesOf } from '../../index/accesses.js';
import { withAddedMethods } from './added-methods.js';
import { wiredCall, withIds } from './generic-calls.js';
import { classIn, scopeAround } from './outer-scopes.js';
import { openScope } from '../heap/variables.js';
import { invoke } from '../interpreter/calls.js';
import { construct, evaluateStaticFields } from '../interpreter/classes.js';
import { closureOf } from '../interpreter/declared.js';
import { evaluate } from '../interpreter/expressions.js';
import { Cache, PairCache } from '../values/cache.js';
import { rootContext, type EvaluationContext } from '../values/context.js';
import { force } from '../values/force.js';
import { itemAt, flatten } from '../heap/lists.js';
import { mergedScope } from '../heap/merged-scopes.js';
import { instanceOfModule, loadModule, runModule } from '../interpreter/modules.js';
import { execute } from '../interpreter/statements.js';
import { nameOfDefinition, ownerOf } from '../../syntax/naming.js';
import { encloses, isClass, isFunction, type CallableNode, type Node } from '../../syntax/nodes.js';
import { outlineOf, type CallSite, type Routine, type NodePath } from '../../syntax/outline.js';
import { ancestorsOf, pathIn, type ModulePath } from '../../syntax/node-paths.js';
import { sliceOf } from '../../index/slice.js';
import { functionScope, type Scope } from '../values/scope.js';
import type { Shape } from '../values/shape.js';
import { fromTheStart } from '../values/time.js';
import type { CallCapture, Tracer } from '../values/tracer.js';
import { ABSENT, choose, freshBoolean, item, peek, unknown } from '../values/values.js';
import type { Closure, Unknown, Value } from '../values/values.js';

const unobserved = (): EvaluationContext => rootContext({ isObserved: false }, true);

/** It opens a scope of its own for each iteration. */
const isForLoop = ({ type }: Node): boolean => type.startsWith('For');

const OPENED_AROUND = new Cache<Node | Routine, Map<Node, Scope[]>>();

/** Runs the code around a routine, unobserved, and gives the scopes that this opens. */
function activateAround(tracer: Tracer, routine: Routine): Map<Node, Scope[]> {
  const { parent, module, nodePath } = routine;
  const statement = module.program.body.find((node) => encloses(node, routine.node));
  if (!parent || !statement) return new Map();
  if (
    isClass(parent.node) &&
    ownerOf(routine)?.kind !== 'object' &&
    nodePath.parent?.parent?.node.type === 'ClassBody'
  ) {
    const { scope } = classOfRoutine(tracer, parent);
    return new Map([[parent.node, [scope]]]);
  }
  const isTopLevel = !parent.parent;
  let isNested = false;
  for (let step = nodePath.parent; step; step = step.parent)
    isNested ||= isFunction(step.node) || isForLoop(step.node);
  if (isTopLevel && !isNested) return new Map();
  return OPENED_AROUND.get(tracer, isTopLevel ? statement : parent, () => {
    const [outer, scopes] = [tracer.openedScopes, new Map<Node, Scope[]>()];
    const scope = loadModule(tracer, module);
    const start = isTopLevel ? undefined : prepare(tracer, parent);
    tracer.openedScopes = scopes;
    tracer.at(unobserved(), () =>
      start
        ? start(true)
        : execute(
            tracer,
            isForLoop(statement) ? scope : openScope(tracer, statement, module, scope),
            statement,
          ),
    );
    tracer.openedScopes = outer;
    scopes.delete(module.program);
    return scopes;
  });
}

const ROUTINE_SCOPES = new Cache<Routine, Scope>();

function scopeOfRoutine(tracer: Tracer, routine: Routine): Scope {
  return ROUTINE_SCOPES.get(tracer, routine, () => {
    const scopes = fromTheStart(tracer, () => activateAround(tracer, routine));
    return tracer.at(unobserved(), () =>
      scopeAround(tracer, routine, routine.nodePath, (node) => mergedScope(scopes.get(node))),
    );
  });
}

export const classOfRoutine = (tracer: Tracer, routine: Routine): Closure =>
  tracer.at(unobserved(), () =>
    classIn(tracer, scopeOfRoutine(tracer, routine), routine.node as CallableNode),
  );

/** Such a call is made when its class is defined, and not by any function. */
const isInDecorator = ({ routine, node }: CallSite): boolean =>
  isClass(routine.node) &&
  [...ancestorsOf(pathIn(routine.module, node))].some((outer) => outer.node.type === 'Decorator');

/** Runs the caller that the context names for a routine, and takes what it passes. */
export function captureCalls(tracer: Tracer, routine: Routine): CallCapture['caught'] {
  const site = tracer.callChain.get(routine);
  if (!site || isClass(site.node)) return [];
  const existing = tracer.captures.find((capture) => capture.routine === routine);
  if (existing) return existing.isOver ? existing.caught : [];
  const capture: CallCapture = { site, routine, caught: [] };
  tracer.captures.push(capture);
  const outer = tracer.openedScopes;
  tracer.openedScopes = undefined;
  if (isInDecorator(site)) {
    const scope = scopeAround(tracer, site.routine, pathIn(site.routine.module, site.node), () => undefined);
    tracer.at(unobserved(), () => evaluate(tracer, scope, site.node));
  } else {
    prepare(tracer, site.routine, [site])(true);
  }
  tracer.openedScopes = outer;
  capture.isOver = true;
  return capture.caught;
}

/** One call that stands for several: each argument is a choice among theirs. */
function merged(tracer: Tracer, caught: CallCapture['caught']): CallCapture['caught'][number] | undefined {
  return caught.reduce<CallCapture['caught'][number] | undefined>((earlier, next) => {
    if (!earlier) return next;
    const [isLater, a, b] = [
      freshBoolean('call'),
      flatten(tracer, next.call.args),
      flatten(tracer, earlier.call.args),
    ];
    const args = (a.length > b.length ? a : b).map((_, index) =>
      item(choose(isLater, itemAt(tracer, a, index), itemAt(tracer, b, index))),
    );
    return { ...next, context: unobserved(), call: { ...next.call, args } };
  }, undefined);
}

/** The methods that an abstract class leaves to others. They are looked up like those of an interface. */
function abstractShapes({ node, scope }: Closure): Shape[] | undefined {
  const members = isClass(node)
    ? node.body.body.filter(({ type }) => type === 'TSAbstractMethodDefinition')
    : [];
  return members.length > 0
    ? [{ kind: 'members', members, scope, name: node.id?.name }, { kind: 'opaque' }]
    : undefined;
}

const INSTANCES = new PairCache<Node, Unknown | undefined, Value>();

const FIRST_HOLDERS = new Cache<Routine, Unknown | undefined>();

/** A typical instance of a class: `this` in its methods, or what a `holder` of its type holds. */
export function instanceOfClass(tracer: Tracer, closure: Closure, holder?: Unknown): Value {
  return INSTANCES.get(tracer, closure.node, holder, () => {
    const routine = outlineOf(closure.scope.module).routineOf.get(closure.node);
    // Two objects of one class are not the same object, so only the first takes the context's caller.
    const isFirst = routine !== undefined && FIRST_HOLDERS.get(tracer, routine, () => holder) === holder;
    const suppliers = holder ? tracer.identities.suppliersOf(tracer.identities.holesIn(holder)) : [];
    const parameterOf = isFirst ? [...suppliers, routine] : suppliers;
    const rest = unknown(holder?.origin ?? 'input', holder?.label ?? 'this', {
      isFresh: true,
      parameterOf,
      loops: holder && tracer.identities.loopsOf(holder),
    });
    rest.shapes = abstractShapes(closure);
    const build = (): Value => {
      const site = isFirst ? tracer.callChain.get(routine) : undefined;
      if (site && isClass(site.node))
        return instanceOfClass(tracer, classOfRoutine(tracer, site.routine), holder);
      const known = isFirst ? merged(tracer, captureCalls(tracer, routine)) : undefined;
      const instance = construct(
        tracer,
        known?.closure ?? closure,
        known?.call ?? wiredCall(tracer, closure, { parameterOf, loops: rest.loops }),
        rest,
      );
      return withAddedMethods(tracer, closure, instance);
    };
    return tracer.at(unobserved(), () => tracer.lazy(build, rest));
  });
}

/** A host that loads a module as a plugin adds members to its exports, and calls them with that as `this`. */
function asOwnObject(tracer: Tracer, { module }: Routine, object: Value, outside: Unknown): Value {
  const { initialExports } = instanceOfModule(tracer, module);
  if (peek(object) === initialExports) initialExports.rest ??= outside;
  return object;
}

/** What `this` is when a routine is called in the ordinary way. */
export function receiverOf(tracer: Tracer, routine: Routine, scope: Scope): Value {
  const owner = ownerOf(routine);
  const outside = unknown('input', 'this', { isFresh: true });
  if (!owner) return outside;
  if (owner.kind === 'object')
    return tracer.lazy(
      () => asOwnObject(tracer, routine, evaluate(tracer, scope, owner.node), outside),
      outside,
    );
  const type = 'routine' in owner ? scope.closure : force(tracer, evaluate(tracer, scope, owner.node));
  if (type?.kind !== 'closure') return outside;
  return owner.kind === 'static' ? type : force(tracer, instanceOfClass(tracer, type));
}

/** The scope at a node of a routine that is not run: its parameters are unknown, and `this` is the usual one. */
export function scopeAt(tracer: Tracer, routine: Routine, nodePath: NodePath): Scope {
  const scope = scopeAround(tracer, routine, nodePath, () => undefined);
  if (isClass(routine.node))
    return { ...scope, receiver: instanceOfClass(tracer, classOfRoutine(tracer, routine)) };
  const outer = scopeAround(tracer, routine, routine.nodePath, () => undefined);
  return { ...scope, receiver: tracer.lazy(() => receiverOf(tracer, routine, outer)) };
}

/** The scope at any node. The function around it is run first, so that callers can say what its parameters are. */
export function scopeInside(tracer: Tracer, nodePath: ModulePath): Scope {
  const { module } = nodePath;
  const { routineOf } = outlineOf(module);
  const parent = [...ancestorsOf(nodePath)].map(({ node }) => routineOf.get(node)).find(Boolean);
  if (!parent) return loadModule(tracer, module);
  if (!isFunction(parent.node)) return scopeAt(tracer, parent, nodePath);
  const scopes = activateAround(tracer, { ...parent, nodePath, parent });
  return scopeAround(tracer, parent, nodePath, (node) => mergedScope(scopes.get(node)));
}

/** The function of a routine, made in a scope, with `this` fixed where an arrow takes it from a class. */
export function closureOfRoutine(tracer: Tracer, routine: Routine, scope: Scope, receiver: Value): Closure {
  const node = routine.node as CallableNode;
  if (isClass(node)) return classIn(tracer, scope, node);
  const home = isClass(scope.node) ? scope.closure : undefined;
  const needsReceiver =
    node.type === 'ArrowFunctionExpression' && (home !== undefined || !functionScope(scope).receiver);
  return closureOf(tracer, needsReceiver ? { ...scope, receiver } : scope, node, home);
}

export const isConstructorFunction = (routine: Routine): boolean =>
  routine.node.type !== 'ArrowFunctionExpression' &&
  !ownerOf(routine) &&
  /^[A-Z]/.test(nameOfDefinition(routine.nodePath) ?? '');

/** Sets up everything around a routine. The function that it returns runs the routine itself. */
function prepare(
  tracer: Tracer,
  routine: Routine,
  targets?: readonly CallSite[],
): (isShared: boolean) => Value[] {
  const { node, module } = routine;
  // What a constructor sets up is used from elsewhere, so it runs whole.
  const slice =
    targets && !isClass(node) && !isConstructorFunction(routine)
      ? sliceOf(
          node,
          targets.map((target) => target.node),
        )
      : undefined;
  if (node.type === 'Program') {
    return (isShared) => {
      const isExport = (part: Node): boolean =>
        accessesOf(part.type === 'ExpressionStatement' ? part.expression : part).some(
          ({ variable }) => variable === 'module' || variable === 'exports',
        );
      const traits = {
        isObserved: !isShared,
        slice: slice && { has: (part: Node) => slice.has(part) || isExport(part), end: Infinity },
      };
      tracer.at(rootContext(traits, isShared), () => {
        runModule(tracer, module);
      });
      return [];
    };
  }
  const site = tracer.callChain.get(routine);
  if (site && isClass(site.node)) return prepare(tracer, site.routine);
  const isBuilt = isClass(node) || isConstructorFunction(routine);
  const starts = site
    ? captureCalls(tracer, routine).map((start) => ({ ...start, call: withIds(tracer, start.call) }))
    : tracer.at(unobserved(), () => {
        const scope = scopeOfRoutine(tracer, routine);
        const receiver = isBuilt ? ABSENT : receiverOf(tracer, routine, scope);
        const closure = closureOfRoutine(tracer, routine, scope, receiver);
        const context = { ...unobserved(), path: scope.born.path };
        return [
          { closure, context, call: { ...wiredCall(tracer, closure, { parameterOf: [routine] }), receiver } },
        ];
      });
  return (isShared) => {
    if (isShared && isClass(node) && !site && starts[0])
      return [force(tracer, instanceOfClass(tracer, starts[0].closure))];
    return starts.map(({ closure, call, context }) =>
      tracer.at({ ...context, isShared }, () =>
        (isBuilt ? construct : invoke)(tracer, closure, { ...call, slice }),
      ),
    );
  };
}

/** Runs a routine as the code under analysis, and gives what it returns. */
export function runRoutine(tracer: Tracer, routine: Routine): Value[] {
  if (!routine.parent) tracer.isDirty = true;
  if (isClass(routine.node) && routine.node.decorators.length > 0) {
    const [{ decorators }, scope] = [routine.node, scopeOfRoutine(tracer, routine)];
    tracer.at(rootContext({ isObserved: true }, false), () =>
      decorators.map(({ expression }) => evaluate(tracer, scope, expression)),
    );
  }
  if (isClass(routine.node)) {
    const closure = classOfRoutine(tracer, routine);
    tracer.at(rootContext({ isObserved: true }, false), () => {
      evaluateStaticFields(tracer, closure);
    });
  }
  const watched = routine.calls.filter(({ name, receiver }) =>
    tracer.host.watches(name, receiver, routine.module),
  );
  return prepare(tracer, routine, watched)(false);
}
