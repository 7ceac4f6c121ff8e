// Classes: their members, their construction, `super` and `instanceof`.
import type * as Oxc from 'oxc-parser';
import { finishSetUp } from '../heap/barriers.js';
import { readOwn, setterOf } from '../heap/lookup.js';
import { openScope, readVariable } from '../heap/variables.js';
import type { Call } from '../values/call.js';
import { functionScope, type Scope } from '../values/scope.js';
import { isCaught } from './captures.js';
import { enterFrame, invoke } from './calls.js';
import { closureOf } from './declared.js';
import { evaluate, propertyKey } from './expressions.js';
import { distribute, force } from '../values/force.js';
import { define, readMember, writeEntry } from '../heap/members.js';
import { callOpaque } from './opaque.js';
import { execute } from './statements.js';
import { constructorOf, isClass, isFunction, namesIn, placeOf } from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  FALSE,
  NEVER,
  peek,
  TRUE,
  truth,
  unknown,
  unseen,
  variantOf,
  type Closure,
  type Dictionary,
  type Plain,
  type Unknown,
  type Value,
} from '../values/values.js';

type ClassClosure = Closure & { readonly node: Oxc.Class };

const isClassClosure = (value: Value): value is ClassClosure =>
  value.kind === 'closure' && isClass(value.node);

function superclassOf(tracer: Tracer, closure: Closure): Value | undefined {
  const parent = isClass(closure.node) ? closure.node.superClass : null;
  if (parent)
    closure.superclass ??= tracer.at(closure.born, () =>
      tracer.lazy(() => evaluate(tracer, closure.scope, parent)),
    );
  return closure.superclass;
}

/** A class and the classes of the project that it extends. */
export function ancestry(tracer: Tracer, closure: Closure): Closure[] {
  const chain = new Set([closure]);
  for (const link of chain) {
    const deferred = superclassOf(tracer, link);
    const parent = deferred && force(tracer, deferred);
    if (parent?.kind === 'closure') chain.add(parent);
  }
  return [...chain];
}

/** A scope inside a class's body in which `this` is a given value. */
function memberScope(tracer: Tracer, closure: Closure, receiver: Value): Scope {
  const { node, scope: outer } = closure;
  const scope = openScope(tracer, isClass(node) ? node.body : node, outer.module, outer);
  return Object.assign(scope, { receiver, closure });
}

function defineMembers(
  tracer: Tracer,
  closure: ClassClosure,
  statics: Dictionary,
  prototype: Dictionary,
): void {
  for (const member of closure.node.body.body) {
    if (member.type === 'MethodDefinition' && member.kind !== 'constructor' && member.value.body) {
      const key = propertyKey(tracer, closure.scope, member.key, member.computed);
      // Symbols, which is what most computed method names are, are never looked up.
      if (typeof key !== 'string') continue;
      define(
        member.static ? statics : prototype,
        member.kind === 'set' ? setterOf(key) : key,
        closureOf(tracer, closure.scope, member.value, closure),
        member.kind === 'get',
      );
    } else if (member.type === 'PropertyDefinition' && member.static && member.value) {
      const { value } = member;
      const key = propertyKey(tracer, closure.scope, member.key, member.computed);
      define(
        statics,
        key,
        tracer.lazy(() => evaluate(tracer, memberScope(tracer, closure, closure), value)),
      );
    } else if (member.type === 'StaticBlock') {
      execute(tracer, memberScope(tracer, closure, closure), member);
    }
  }
}

/** Runs the first values of static fields for what they send or build. Their readers work them out on demand. */
export function evaluateStaticFields(tracer: Tracer, closure: Closure): void {
  for (const member of isClassClosure(closure) ? closure.node.body.body : []) {
    if (member.type === 'PropertyDefinition' && member.static && member.value)
      evaluate(tracer, memberScope(tracer, closure, closure), member.value);
  }
}

/** The properties of a function or class itself, `prototype` among them. */
export function staticsOf(tracer: Tracer, closure: Closure): Dictionary {
  return tracer.at(closure.born, () => {
    if (closure.statics) return closure.statics;
    const [statics, prototype] = [tracer.dictionary(), tracer.dictionary()];
    closure.statics = statics;
    statics.module = closure.scope.module;
    define(statics, 'prototype', prototype);
    const parent = superclassOf(tracer, closure);
    statics.prototype = parent;
    prototype.prototype = parent && tracer.lazy(() => readMember(tracer, parent, 'prototype'));
    if (isClassClosure(closure)) defineMembers(tracer, closure, statics, prototype);
    return statics;
  });
}

const isOpenToAll = ({ key, readonly, accessibility }: Oxc.PropertyDefinition): boolean =>
  !readonly && (accessibility ?? 'public') === 'public' && key.type !== 'PrivateIdentifier';

function initialiseFields(tracer: Tracer, closure: ClassClosure, instance: Dictionary): void {
  const scope = memberScope(tracer, closure, instance);
  for (const member of closure.node.body.body) {
    if (member.type !== 'PropertyDefinition' || member.static) continue;
    const wired =
      member.decorators.length > 0 ? tracer.semantics.wiredField(tracer, closure, member) : undefined;
    const value = wired ?? (member.value && evaluate(tracer, scope, member.value));
    if (!value) continue;
    // In an object that was handed in, a blank public field is one that something else fills in.
    const isBlank = value.kind === 'constant' && !value.value;
    if (isBlank && isOpenToAll(member) && instance.rest?.label !== 'this') continue;
    writeEntry(tracer, instance, propertyKey(tracer, scope, member.key, member.computed), value);
  }
}

function runSuperclass(tracer: Tracer, closure: ClassClosure, instance: Dictionary, call: Call): void {
  distribute(tracer, superclassOf(tracer, closure) ?? ABSENT, (parent) => {
    tracer.enter();
    if (parent.kind === 'closure') runConstructor(tracer, parent, instance, call);
    if (parent.kind === 'native') instance.base = parent.construct?.(call);
    if (instance.base?.kind === 'list') {
      const shapes = instance.base.isSet ? undefined : [{ kind: 'array' } as const];
      instance.base = { ...unseen('this', 'its class extends a built-in list'), shapes };
    }
    return tracer.leave(ABSENT);
  });
  initialiseFields(tracer, closure, instance);
}

function runConstructor(tracer: Tracer, closure: Closure, instance: Dictionary, plainCall: Call): Value {
  const call = { ...plainCall, receiver: instance };
  if (!isClassClosure(closure)) return invoke(tracer, closure, call);
  const node = constructorOf(closure.node);
  if (!node) {
    // The implicit `super(…)` stands in the class, wherever the class is built.
    const place = placeOf(closure.scope.module, closure.node.superClass ?? closure.node);
    const context = enterFrame(tracer, closure, call);
    tracer.at(context, () => runSuperclass(tracer, closure, instance, { ...call, place }));
    context.frame.isDone = true;
    return ABSENT;
  }
  return invoke(tracer, closureOf(tracer, closure.scope, node, closure), call, (scope) => {
    const properties = node.params.filter(({ type }) => type === 'TSParameterProperty');
    for (const name of properties.flatMap(namesIn))
      writeEntry(tracer, instance, name, readVariable(tracer, scope, name));
    if (!closure.node.superClass) initialiseFields(tracer, closure, instance);
  });
}

/** `new closure(...)`. `rest` stands for the members that nothing visible sets. */
export function construct(tracer: Tracer, closure: Closure, call: Call, rest?: Unknown): Value {
  const instance = tracer.dictionary();
  instance.builtBy = closure;
  instance.prototype = readOwn(tracer, staticsOf(tracer, closure), 'prototype');
  instance.rest = rest ?? unknown('input', 'this', { isFresh: true });
  instance.isUnderConstruction = true;
  const result = peek(runConstructor(tracer, closure, instance, call));
  if (tracer.context.isShared) finishSetUp(tracer, instance);
  instance.isUnderConstruction = false;
  return result.kind === 'dictionary' || result.kind === 'native' ? result : instance;
}

export function constructValue(tracer: Tracer, callee: Value, call: Call): Value {
  return distribute(tracer, callee, (plain) => {
    if (plain.kind === 'constant') return NEVER;
    if (plain.kind === 'native' && plain.construct) return plain.construct(call);
    if (plain.kind !== 'closure')
      return variantOf(callOpaque(tracer, plain, call), { isDefined: true, isBuilt: true });
    const isWaitedFor = isCaught(tracer, plain, call);
    return call.isEager && !isWaitedFor
      ? construct(tracer, plain, call)
      : tracer.lazy(() => construct(tracer, plain, call));
  });
}

function homeOf(scope: Scope): Closure | undefined {
  const { closure } = functionScope(scope);
  return closure && isFunction(closure.node) ? closure.home : closure;
}

export function callSuper(tracer: Tracer, scope: Scope, call: Call): Value {
  const [home, instance] = [homeOf(scope), functionScope(scope).receiver];
  if (home && isClassClosure(home) && instance?.kind === 'dictionary')
    runSuperclass(tracer, home, instance, call);
  return ABSENT;
}

/** What `super.member` reads from. */
export function superOf(tracer: Tracer, scope: Scope): Value {
  const [home, instance] = [homeOf(scope), functionScope(scope).receiver];
  const parent = home && superclassOf(tracer, home);
  if (instance?.kind === 'dictionary' && instance.base) return instance.base;
  if (!parent) return ABSENT;
  return instance?.kind === 'closure' ? parent : readMember(tracer, parent, 'prototype');
}

const isErrorClass = (value: Value | undefined): value is Unknown =>
  value?.kind === 'unknown' &&
  value.isAmbient === true &&
  /^(Aggregate|Eval|Range|Reference|Syntax|Type|URI)?Error$/.test(value.label);

/** The class from outside the project that a value is built on: `ABSENT` for none, and nothing where that is not known. */
function outerClassOf(tracer: Tracer, value: Plain): Value | undefined {
  if (value.kind === 'unknown') return value.isBuilt ? value.callee : undefined;
  if (value.kind !== 'dictionary') return value.kind === 'list' ? ABSENT : undefined;
  if (!value.builtBy) return value.prototype || value.base ? undefined : ABSENT;
  const root = ancestry(tracer, value.builtBy).at(-1);
  return root && isClassClosure(root) ? force(tracer, superclassOf(tracer, root) ?? ABSENT) : undefined;
}

function isPlainInstance(tracer: Tracer, value: Plain, type: Plain): Value {
  if (value.kind === 'constant' || value.kind === 'text') return FALSE;
  if (type.kind === 'native' && type.hasInstance) return type.hasInstance(value);
  if (type.kind === 'closure' && value.kind === 'dictionary') {
    return value.builtBy && ancestry(tracer, value.builtBy).some(({ node }) => node === type.node)
      ? TRUE
      : FALSE;
  }
  if (isErrorClass(type)) {
    const outer = outerClassOf(tracer, value);
    if (outer === ABSENT) return FALSE;
    if (isErrorClass(outer)) return truth(type.label === 'Error' || type.label === outer.label);
  }
  return unknown('input', 'instanceof', { from: [value, type], isUncertain: true });
}

export const isInstanceOf = (tracer: Tracer, value: Value, type: Value): Value =>
  distribute(tracer, type, (plainType) =>
    distribute(tracer, value, (plain) => isPlainInstance(tracer, plain, plainType)),
  );
