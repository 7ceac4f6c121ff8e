// Decides which calls run at once and which wait until their result is needed. Most never run.
import type * as Oxc from 'oxc-parser';
import { callMethod, callValue, type Call } from './calls.js';
import { callSuper, constructValue } from './classes.js';
import { evaluate, evaluateItems, evaluateTemplate, propertyKey } from './expressions.js';
import { alternatives, distribute, force } from './force.js';
import { LIMITS } from './limits.js';
import { pair } from './lists.js';
import { readMember } from './members.js';
import { callOpaque, runIgnoredCallbacks } from './opaque.js';
import { functionScope, type Scope } from './scope.js';
import { declarationsOf } from './syntax/declarations.js';
import {
  encloses,
  isFunction,
  nameOf,
  placeOf,
  sourceOf,
  unwrap,
  type CallNode,
  type Node,
} from './syntax/nodes.js';
import { ADDING_METHODS, assignedIn, callsIn } from './syntax/outline.js';
import { literalOf } from './text.js';
import type { Tracer } from './tracer.js';
import {
  ABSENT,
  constant,
  item,
  isNullish,
  NEVER,
  peek,
  unknown,
  unseen,
  type Closure,
  type Plain,
  type Value,
} from './values.js';

const CHANGES_ITS_ARGUMENT =
  /^(assign|definePropert(y|ies)|inherits|_*(export(Star|_star)?|extends|publicField|define_?[pP]roperty|classPrivateFieldSet)|merge|defaults|extend)$/;
const ITERATES = /^(forEach|each|map|flatMap|reduce)$/;
const WRITES_TO_THIS = /\bthis\.[\w#$]+\s*(=[^=]|\.(push|add|set)\()/;
const IS_LOGGING = /^(console|log|logger|debug)$/i;

/** Whether a function that is handed on does something that the analysis must see. */
export function hasEffects(tracer: Tracer, { node, scope: { module } }: Closure): boolean {
  if (tracer.ambushes.some(({ site }) => site.routine.module === module && encloses(node, site.node)))
    return true;
  const { frame, isShared, rehearsal } = tracer.moment;
  // A run that only looks for one call's arguments has no use for the other calls around it.
  if (!isShared || rehearsal || tracer.openedScopes) {
    for (const { name, receiver } of callsIn(module, node)) {
      if (ADDING_METHODS.has(name) || tracer.host.watches(name, receiver, module)) return true;
    }
  }
  const isOuter = (name: string): boolean => !declarationsOf(node).values.has(name);
  return (
    (frame.isObserved || tracer.ambushes.at(-1)?.site.routine.module === module) &&
    assignedIn(node).some(isOuter)
  );
}

/** Whether a value is, or directly holds, something that the host keeps track of. */
function isTracked(deferred: Value, depth = 0): boolean {
  const value = peek(deferred);
  if (value.kind === 'native') return value.onEscape !== undefined;
  if (depth > 2) return false;
  if (value.kind === 'choice') return isTracked(value.yes, depth + 1) || isTracked(value.no, depth + 1);
  return (
    value.kind === 'dictionary' &&
    !value.builtBy &&
    depth === 0 &&
    value.entries.some((entry) => isTracked(entry.value, 1))
  );
}

/** Whether a call is handed something that the analysis must see it use. */
function needsArguments(tracer: Tracer, call: Call, name: string): boolean {
  return call.args.some(({ value: deferred }) => {
    const value = peek(deferred);
    if (value.kind !== 'closure') return false;
    return ITERATES.test(name)
      ? call.isDiscarded === true || hasEffects(tracer, value)
      : !tracer.moment.frame.isLoading && hasEffects(tracer, value);
  });
}

/** A call whose result is dropped is there to change something, perhaps a list or a batch in a variable. */
function mayChangeArgument(tracer: Tracer, scope: Scope, call: Call, node: CallNode): boolean {
  if (!call.isDiscarded || tracer.moment.frame.isLoading) return false;
  return node.arguments.some((argument, index) => {
    const { kind } = peek(call.args[index]?.value ?? ABSENT);
    if (argument.type !== 'Identifier') return false;
    if (kind === 'list' || kind === 'dictionary') return true;
    return (kind === 'lazy' || kind === 'choice') && !isImported(scope, argument.name);
  });
}

function isImported(scope: Scope, name: string): boolean {
  const declaration = scope.declarations.values.get(name);
  return declaration
    ? declaration.type === 'import'
    : scope.parent !== undefined && isImported(scope.parent, name);
}

/** Runs a call for what it may do to its arguments. One that takes long counts as unseen code. */
const tryOut = (tracer: Tracer, callee: Callee, call: Call): Value =>
  tracer.attempt(
    LIMITS.stepsOfSideCall,
    () => callee.dispatch(call),
    () => callOpaque(tracer, unseen(call.label, 'it takes too long to follow'), call),
  );

/** Whether a callee that is at hand may change the variables or the object of its caller. */
function changesCaller(tracer: Tracer, deferred: Value, call: Call): boolean {
  const callee = peek(deferred);
  if (callee.kind === 'native') return call.isDiscarded === true;
  if (callee.kind !== 'closure') return false;
  const { frame } = callee.scope.born;
  if (frame.depth > 0 && !frame.isDone && callee.scope.node.type !== 'ClassDeclaration') return true;
  const self = call.receiver && peek(call.receiver);
  const isOwn =
    self?.kind === 'dictionary' &&
    (self.born.frame.isObserved || self === functionScope(call.scope ?? callee.scope).receiver);
  const source = (): string => callee.scope.module.text.slice(callee.node.start, callee.node.end);
  return (
    isOwn &&
    call.isDiscarded === true &&
    (self.isUnderConstruction === true || tracer.moment.frame.isObserved) &&
    WRITES_TO_THIS.test(source())
  );
}

/** A receiver that may be an unset global is whatever the other alternatives say it is. */
function callOnAlternatives(
  tracer: Tracer,
  receiver: Value,
  name: string,
  call: Call,
  isOptional: boolean,
): Value {
  const isAmbient = (value: Plain): boolean => value.kind === 'unknown' && value.isAmbient === true;
  const choices = alternatives(tracer, receiver);
  const isKnown = choices.some((value) => !isNullish(value) && !isAmbient(value));
  if (choices.every(isNullish) && !isOptional && tracer.moment.frame.isObserved) {
    // The code would throw here, so something that we cannot see has set the receiver.
    return callMethod(
      tracer,
      unknown('input', call.label.replace(/\??\.[^.]*$/, ''), { isAmbient: true }),
      name,
      call,
    );
  }
  return distribute(tracer, receiver, (plain) => {
    if (isKnown && isAmbient(plain)) return NEVER;
    return isOptional && isNullish(plain) ? ABSENT : callMethod(tracer, plain, name, call);
  });
}

interface Callee {
  /** The function, where it is at hand without any work. */
  readonly known: Value;
  readonly receiver?: Value;
  dispatch(call: Call): Value;
}

function isMadeHere(scope: Scope, name: string): boolean {
  const declaration = scope.declarations.values.get(name);
  if (!declaration) return scope.parent?.born.frame.isObserved === true && isMadeHere(scope.parent, name);
  return declaration.type === 'VariableDeclarator' && declaration.init?.type === 'NewExpression';
}

function methodCallee(tracer: Tracer, scope: Scope, node: Oxc.MemberExpression): Callee {
  const object = evaluate(tracer, scope, node.object);
  const key = propertyKey(tracer, scope, node.property, node.computed);
  if (node.object.type === 'Super') {
    const known = readMember(tracer, object, key);
    return {
      known,
      receiver: functionScope(scope).receiver,
      dispatch: (call) => callValue(tracer, known, call),
    };
  }
  const dispatch = (call: Call): Value => {
    if (typeof key === 'string') return callOnAlternatives(tracer, object, key, call, node.optional);
    return distribute(tracer, key, (computed) => {
      const name = literalOf(tracer, computed);
      if (name !== undefined) return callOnAlternatives(tracer, object, String(name), call, node.optional);
      return distribute(tracer, object, (plain) =>
        plain.kind === 'native'
          ? callMethod(tracer, plain, '', call)
          : callValue(tracer, readMember(tracer, plain, computed), call),
      );
    });
  };
  // An object that this function has made may be changed by its methods.
  const made =
    node.object.type === 'Identifier' &&
    tracer.moment.frame.isObserved &&
    isMadeHere(scope, node.object.name);
  const isOwn =
    (made ? force(tracer, object) : node.object.type === 'ThisExpression' ? peek(object) : ABSENT).kind ===
    'dictionary';
  return { known: isOwn ? readMember(tracer, object, key) : ABSENT, receiver: object, dispatch };
}

function calleeOf(tracer: Tracer, scope: Scope, node: CallNode): Callee {
  const callee = node.callee.type === 'ChainExpression' ? node.callee.expression : node.callee;
  const inner = unwrap(callee);
  if (node.type === 'CallExpression' && inner.type === 'MemberExpression')
    return methodCallee(tracer, scope, inner);
  const known = evaluate(tracer, scope, callee);
  return {
    known,
    dispatch: (call) => (node.type === 'NewExpression' ? constructValue : callValue)(tracer, known, call),
  };
}

function isWatched(tracer: Tracer, scope: Scope, callee: Node, name: string, call: Call): boolean {
  const { isObserved, isLoading } = tracer.moment.frame;
  if (isLoading || !(isObserved || call.isDiscarded)) return false;
  const { host } = tracer;
  const receiver = callee.type === 'MemberExpression' ? (nameOf(callee.object) ?? '') : undefined;
  const isIndirect = receiver !== undefined && /^(call|apply)$/.test(name);
  return (
    host.watches(name, receiver, scope.module) ||
    (isIndirect && host.watches(receiver, undefined, scope.module))
  );
}

export function evaluateCall(tracer: Tracer, scope: Scope, node: CallNode, isDiscarded: boolean): Value {
  const { module } = scope;
  const written = unwrap(node.callee);
  const name = nameOf(written) ?? '';
  const callee = written.type === 'Super' ? undefined : calleeOf(tracer, scope, node);
  const call = {
    args: evaluateItems(tracer, scope, node.arguments),
    receiver: callee?.receiver,
    place: placeOf(module, node),
    scope,
    node,
    label: sourceOf(module, written),
    isUrgent: false,
    isDiscarded,
  };
  if (!callee) return callSuper(tracer, scope, call);

  const isLog = written.type === 'MemberExpression' && IS_LOGGING.test(nameOf(written.object) ?? '');
  const { isObserved, isNeeded } = tracer.moment.frame;
  const receiver = peek(callee.receiver ?? ABSENT);
  const takesTracked = !isLog && call.args.some(({ value }) => isTracked(value));
  const isIdle = isNeeded?.(node) === false && !takesTracked && !isTracked(receiver, 1);
  const isUrgent =
    takesTracked ||
    tracer.ambushes.some((ambush) => ambush.site.node === node) ||
    isFunction(written) ||
    (!isIdle &&
      (changesCaller(tracer, callee.known, call) || (!isLog && needsArguments(tracer, call, name))));
  const isTried = !isUrgent && !isIdle && !isLog && mayChangeArgument(tracer, scope, call, node);
  call.isUrgent = isUrgent || isTried;
  const isChange =
    (ADDING_METHODS.has(name) && callee.receiver !== undefined) || CHANGES_ITS_ARGUMENT.test(name);
  const isOnContainer =
    receiver.kind === 'list' ||
    isTracked(receiver, 1) ||
    (receiver.kind === 'dictionary' && receiver.isMap === true);
  if (isObserved) tracer.reached.add(node);

  let result: Value;
  if (isUrgent || (!isIdle && (isChange || isOnContainer || isWatched(tracer, scope, written, name, call))))
    result = callee.dispatch(call);
  else result = isTried ? tryOut(tracer, callee, call) : tracer.lazyCall(() => callee.dispatch(call));
  if (call.isUrgent && !ITERATES.test(name)) runIgnoredCallbacks(tracer, call);
  const setting = name === 'get' ? node.arguments[0] : undefined;
  const spelling = setting?.type === 'Literal' && typeof setting.value === 'string' ? setting.value : name;
  if (node.type === 'NewExpression' || !tracer.host.knowsName(spelling)) return result;
  return tracer.host.reinterpret(spelling === name ? call.label : spelling, result, call);
}

export function evaluateTaggedTemplate(
  tracer: Tracer,
  scope: Scope,
  { tag, quasi }: Oxc.TaggedTemplateExpression,
): Value {
  const name = nameOf(tag) ?? '';
  // Tags that only mark a language, or strip indentation, leave the text as it is.
  if (/^(raw|lua|dedent|stripIndents?|outdent)$/i.test(name))
    return evaluateTemplate(tracer, scope, quasi, name === 'raw' ? 'raw' : 'cooked');
  const place = placeOf(scope.module, quasi);
  const texts = pair(tracer, ...quasi.quasis.map(({ value: { cooked } }) => constant(cooked ?? '', place)));
  const args = [item(texts), ...evaluateItems(tracer, scope, quasi.expressions)];
  const callee = evaluate(tracer, scope, tag);
  return tracer.lazyCall(() => callValue(tracer, callee, { args, place, scope, label: name }));
}
