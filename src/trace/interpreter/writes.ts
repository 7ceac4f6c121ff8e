// Whether a call may change one property, told from summaries and signatures without running it.
import { lastName } from '../../guesses/words.js';
import type { PropertyPath } from '../../index/accesses.js';
import { ELEMENTS, mayLeadTo, summaryOf, type Effect } from '../../index/effects.js';
import type { SourceModule } from '../../syntax/loader.js';
import {
  callsItsReceiver,
  constructorOf,
  isClass,
  isFunction,
  nameOf,
  unwrap,
  type FunctionNode,
  type Node,
} from '../../syntax/nodes.js';
import {
  addsToReceiver,
  changesFirstArgument,
  changesReceiver,
  onlyReadsArguments,
  signatureOfMethod,
} from '../../syntax/signatures.js';
import { SELF, usesArguments } from '../../syntax/variables.js';
import { readMember } from '../heap/members.js';
import { readVariable } from '../heap/variables.js';
import { PairCache } from '../values/cache.js';
import { alternatives, transform } from '../values/force.js';
import { functionScope, scopeOf } from '../values/scope.js';
import { writeTo } from '../values/exposures.js';
import type { Change, WriteTarget } from '../values/semantics.js';
import type { Tracer } from '../values/tracer.js';
import { peek, unknown, type Closure, type Unknown, type Value } from '../values/values.js';

/** Whether unseen code is known to leave its receiver and its arguments as they are. */
export function onlyReads(callee: Unknown, name: string): boolean {
  let root = callee;
  while (root.owner) root = root.owner;
  const owner =
    callee.packageName ?? root.typedBy ?? callee.owner?.typedBy ?? (root.isAmbient ? root.via : '');
  if (onlyReadsArguments(owner, name)) return true;
  const isMethod = callee.owner !== undefined || callee.via !== name;
  return isMethod && signatureOfMethod(name) !== undefined && !(callee.packageName && changesReceiver(name));
}

/** A call that the host watches leaves its arguments alone too. If it is not the host's, it may change its receiver. */
export function leavesArguments(
  { host }: Tracer,
  callee: Unknown,
  name: string,
  module: SourceModule | undefined,
): boolean {
  const isImport = callee.packageName !== undefined && !callee.from;
  const isWatched = module !== undefined && !isImport && host.watches(name, lastName(callee.label), module);
  return isWatched || onlyReads(callee, name);
}

/** The value at a path. An unknown one stands for all that is below it. */
function valueAt(tracer: Tracer, root: Value, path: PropertyPath): Value {
  return path.reduce<Value>(
    (owner, key) =>
      transform(tracer, owner, (plain) => {
        if (plain.kind === 'unknown') return plain;
        return key === undefined ? unknown('input', 'element') : readMember(tracer, plain, key);
      }),
    root,
  );
}

/** A closure over the variables of a function may share a list with the object that holds it. */
const changesWhatItCaptures = ({ node, scope }: Closure): boolean =>
  isFunction(node) &&
  [...summaryOf(node).effects].some(
    ([root, effects]) =>
      typeof root === 'string' &&
      scopeOf(scope, root)?.parent &&
      effects.some(({ kind }) => kind !== 'store'),
  );

/** Whether `receiver.method(…)` may change the property at a path below the receiver. */
export function methodMayWrite(tracer: Tracer, receiver: Value, method: string, change: Change): boolean {
  const { path, countsUnseen } = change;
  return alternatives(tracer, receiver).some((object) => {
    if (object.kind === 'unknown') return !signatureOfMethod(method) || changesReceiver(method);
    if (object.kind === 'list' || (object.kind === 'dictionary' && object.isMap))
      return method === '' || (changesReceiver(method) && path.length === 1);
    if (object.kind !== 'dictionary' && object.kind !== 'closure') return false;
    if (method === '') return true;
    return alternatives(tracer, readMember(tracer, object, method)).some((callee) => {
      if (callee.kind !== 'closure')
        return callee.kind === 'unknown'
          ? countsUnseen
          : callee.kind === 'native' && callee.bound !== undefined;
      return (
        mayWrite(tracer, callee, writeTo(change, SELF, object)) ||
        (path.at(-1) === ELEMENTS && changesWhatItCaptures(callee))
      );
    });
  });
}

const signatureOf = ({ node }: Closure): FunctionNode | undefined =>
  isClass(node) ? constructorOf(node) : node;

/** An argument of a call, and the property below it that is in question. */
interface Handover extends Omit<WriteTarget, 'root'> {
  readonly name: string;
  readonly position: number | undefined;
  readonly module: SourceModule | undefined;
}

export function calleeMayWrite(tracer: Tracer, callees: Value, handover: Handover): boolean {
  const { name, position, module } = handover;
  return alternatives(tracer, callees).some((callee) => {
    if (callee.kind === 'unknown')
      return handover.countsUnseen && !leavesArguments(tracer, callee, name, module);
    if (callee.kind === 'native')
      return callee.bound !== undefined || (position === 0 && changesFirstArgument(name));
    if (callee.kind !== 'closure') return false;
    const signature = signatureOf(callee);
    const parameter = position === undefined ? undefined : signature?.params[position];
    if (position === undefined || !signature || parameter?.type === 'RestElement') return true;
    if (!parameter) return signature.params.at(-1)?.type === 'RestElement' || usesArguments(signature);
    return mayWrite(
      tracer,
      signature === callee.node ? callee : { ...callee, node: signature },
      writeTo(handover, position, handover.value, handover.receiver),
    );
  });
}

/** Whether the callback of `list.map` or its kin may change the property at a path below the list. */
export function visitorMayWrite(
  tracer: Tracer,
  list: Value,
  name: string,
  callback: Value,
  { path }: Change,
): boolean {
  if (path.length < 2 || alternatives(tracer, list).every(({ kind }) => kind === 'unknown')) return false;
  return calleeMayWrite(tracer, callback, {
    path: path.slice(1),
    countsUnseen: false,
    name,
    position: name.startsWith('reduce') ? 1 : 0,
    module: undefined,
    value: unknown('input', 'element'),
    receiver: undefined,
  });
}

function passingMayWrite(
  tracer: Tracer,
  closure: Closure,
  target: WriteTarget,
  effect: Effect & { kind: 'pass' },
): boolean {
  const { node, scope } = closure;
  const name = nameOf(effect.call.callee) ?? '';
  const path = [...effect.inside, ...target.path.slice(effect.path.length)];
  // `batch.push(keys)` stores the list.
  if (addsToReceiver(name) && path.at(-1) === ELEMENTS) return true;
  const found = isFunction(node) ? summaryOf(node).calleeOf(effect.call) : undefined;
  const self =
    node.type === 'ArrowFunctionExpression'
      ? functionScope(scope).receiver
      : target.root === SELF
        ? target.value
        : target.receiver;
  const root = found?.variable === SELF ? self : found && readVariable(tracer, scope, found.variable);
  const written = unwrap(effect.call.callee);
  const owner =
    written.type === 'MemberExpression' ? unknown('input', nameOf(written.object) ?? '') : undefined;
  if (owner && (callsItsReceiver(name) || name === 'bind')) return name !== 'bind' || effect.position !== 0;
  if (!found || !root || found.path.includes(undefined))
    return !leavesArguments(tracer, owner ?? unknown('input', name), name, scope.module);
  const receiver = found.path
    .slice(0, -1)
    .reduce<Value>((object, key = '') => readMember(tracer, object, key), root);
  const method = found.path.at(-1);
  const value =
    effect.inside.length > 0 ? unknown('input', 'argument') : valueAt(tracer, target.value, effect.path);
  const callee = method === undefined ? root : readMember(tracer, receiver, method);
  if (effect.call.type === 'NewExpression' && keepsArgument(tracer, callee, effect.position)) return true;
  return calleeMayWrite(tracer, callee, {
    path,
    countsUnseen: target.countsUnseen,
    name,
    position: effect.position,
    module: scope.module,
    value,
    receiver,
  });
}

function effectMayWrite(tracer: Tracer, closure: Closure, target: WriteTarget, effect: Effect): boolean {
  if (!mayLeadTo(effect.path, target.path)) return false;
  if (effect.kind === 'assign') return effect.path.length > 0;
  const rest = target.path.slice(effect.path.length);
  // Whoever is given the value of a property cannot assign that property.
  if (rest.length === 0) return false;
  if (effect.kind === 'store') return rest.at(-1) === ELEMENTS;
  if (effect.kind === 'pass') return passingMayWrite(tracer, closure, target, effect);
  if (effect.method === undefined) return target.root === SELF;
  return methodMayWrite(tracer, valueAt(tracer, target.value, effect.path), effect.method, {
    path: rest,
    countsUnseen: target.countsUnseen,
  });
}

const ANSWERS = new PairCache<Node, string, { mayWrite: boolean }>();

/** Whether a function may change a property of a parameter, of `this` or of a captured variable. */
export function mayWrite(tracer: Tracer, closure: Closure, target: WriteTarget): boolean {
  const { node } = closure;
  const effects = isFunction(node) ? summaryOf(node).effects.get(target.root) : undefined;
  if (!effects) return false;
  const question = [target.root, peek(target.value).kind, target.countsUnseen, ...target.path].join('.');
  const asked = { mayWrite: false };
  // A function that calls itself finds the answer so far.
  const answer = ANSWERS.get(tracer, node, question, () => asked);
  if (answer !== asked) return answer.mayWrite;
  const ask = (): boolean => {
    tracer.enter();
    return tracer.leave(effects.some((effect) => effectMayWrite(tracer, closure, target, effect)));
  };
  try {
    return (answer.mayWrite = ask());
  } catch (error) {
    answer.mayWrite = true;
    throw error;
  }
}

/** Whether a callee may put an argument in an object, or give it back. */
export const keepsArgument = (tracer: Tracer, callees: Value, position: number | undefined): boolean =>
  alternatives(tracer, callees).some((callee) => {
    const signature = callee.kind === 'closure' ? signatureOf(callee) : undefined;
    const effects =
      signature && position !== undefined ? summaryOf(signature).effects.get(position) : undefined;
    return effects?.some(({ kind, path }) => kind === 'store' && path.length === 0);
  });
