// Call expressions: finds the callee and the arguments, and makes the call now or later.
import type * as Oxc from 'oxc-parser';
import { keepsItsText, looksUpService } from '../../guesses/calls.js';
import { namesTopology } from '../../guesses/guards.js';
import { signatureOfMethod } from '../../syntax/signatures.js';
import type { Call, WrittenCall } from '../values/call.js';
import { functionScope, type Scope } from '../values/scope.js';
import { runIgnoredCallbacks } from './callbacks.js';
import { callValue } from './calls.js';
import { callSuper, constructValue } from './classes.js';
import { noteTimeSet } from './dates.js';
import { deferCall, type Callee } from './deferred-calls.js';
import { evaluate, evaluateItems, evaluateTemplate, propertyKey } from './expressions.js';
import { alternatives, distribute } from '../values/force.js';
import { itemsOf, pair } from '../heap/lists.js';
import { readMember } from '../heap/members.js';
import { nameOf, placeOf, sourceOf, unwrap, type CallNode } from '../../syntax/nodes.js';
import { literalOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { withType } from '../types/types.js';
import {
  ABSENT,
  constant,
  isNullish,
  item,
  NEVER,
  peek,
  unknown,
  unseen,
  type Plain,
  type Value,
} from '../values/values.js';
import { ownerOf } from '../../syntax/naming.js';
import { scheduleOf } from './scheduling.js';

const LAST_MEMBER = /\??\.[^.]*$/;

const PASSES_OVER_LIST = /^(map|flatMap|filter|forEach)$/;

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
  if (choices.every(isNullish) && !isOptional && tracer.context.frame.isObserved) {
    // The code would throw here, so something that we cannot see has set the receiver.
    const label = call.label.replace(LAST_MEMBER, '');
    // A mixin gets its fields from the object that its callers call it on.
    const parameterOf =
      tracer.observed && ownerOf(tracer.observed)?.kind === 'object' ? [tracer.observed] : [];
    const stranger = choices.includes(NEVER)
      ? unseen(label, 'the code that makes it cannot be followed')
      : unknown('input', label, { isAmbient: true, parameterOf });
    return tracer.semantics.callMethod(tracer, stranger, name, call);
  }
  // One list with conditional items, rather than a list for each branch, keeps their positions in step.
  const areLists = choices.length > 1 && choices.every(({ kind }) => kind === 'list');
  if (areLists && PASSES_OVER_LIST.test(name))
    return tracer.semantics.callMethod(tracer, tracer.list([...itemsOf(tracer, receiver)]), name, call);
  return distribute(tracer, receiver, (plain) => {
    if (isKnown && isAmbient(plain)) return NEVER;
    return isOptional && isNullish(plain) ? ABSENT : tracer.semantics.callMethod(tracer, plain, name, call);
  });
}

interface Target extends Callee {
  readonly receiver: Value | undefined;
}

function methodCallee(tracer: Tracer, scope: Scope, node: Oxc.MemberExpression): Target {
  const object = evaluate(tracer, scope, node.object);
  const key = propertyKey(tracer, scope, node.property, node.computed);
  if (node.object.type === 'Super') {
    const known = readMember(tracer, object, key);
    return {
      value: known,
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
          ? tracer.semantics.callMethod(tracer, plain, '', call)
          : callValue(tracer, readMember(tracer, plain, computed), call),
      );
    });
  };
  const read = (): Value => readMember(tracer, object, key);
  const owner = peek(object);
  const isAtHand = owner.kind === 'dictionary' && !owner.isMap && !owner.born.frame.isLoading;
  return { value: isAtHand ? read() : tracer.lazy(read), receiver: object, dispatch };
}

function calleeOf(tracer: Tracer, scope: Scope, node: CallNode): Target {
  const callee = node.callee.type === 'ChainExpression' ? node.callee.expression : node.callee;
  const inner = unwrap(callee);
  if (node.type === 'CallExpression' && inner.type === 'MemberExpression')
    return methodCallee(tracer, scope, inner);
  const known = evaluate(tracer, scope, callee);
  return {
    value: known,
    receiver: undefined,
    dispatch: (call) => (node.type === 'NewExpression' ? constructValue : callValue)(tracer, known, call),
  };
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
    isEager: false,
    isDiscarded,
    slice: undefined,
    onEnd: undefined,
  };
  if (!callee) return callSuper(tracer, scope, call);

  const schedule = scheduleOf(tracer, call, callee.value);
  call.isEager = schedule === 'eager';
  const { isObserved } = tracer.context.frame;
  const dispatch = (made: Call): Value => {
    const value = callee.dispatch(made);
    if (isObserved) tracer.reached.add(node);
    return value;
  };
  const result =
    schedule === 'deferred' ? deferCall(tracer, { value: callee.value, dispatch }, call) : dispatch(call);
  if (isDiscarded) noteTimeSet(tracer, call);
  // A list that ignores its callback is empty. A library's `each(list, callback)` is only out of sight.
  const isListMethod =
    signatureOfMethod(name)?.visitsElements && peek(call.args[0]?.value ?? ABSENT).kind === 'closure';
  if (!isListMethod) runIgnoredCallbacks(tracer, call);
  return asCalled(tracer, call, name, asRequested(tracer, call, name, result));
}

/** `container.resolve<Cluster>('kv')` is asked for a value of a type. */
function asRequested(tracer: Tracer, { scope, node }: WrittenCall, name: string, result: Value): Value {
  const type = looksUpService(name) ? node.typeArguments?.params[0] : undefined;
  return withType(tracer, result, type && { node: type, scope });
}

/** `['standalone', 'sentinel'].includes(mode)`, where the host settles each comparison. */
function asChoiceOfModes({ host }: Tracer, { node, scope }: WrittenCall): Value | undefined {
  const [callee, [subject]] = [unwrap(node.callee), node.arguments];
  const list = callee.type === 'MemberExpression' ? unwrap(callee.object) : undefined;
  if (list?.type !== 'ArrayExpression' || !subject) return undefined;
  const words = list.elements.map((element) => (element?.type === 'Literal' ? String(element.value) : ''));
  if (!words.some(namesTopology)) return undefined;
  const answers = words.map((word) => host.compareToText(sourceOf(scope.module, unwrap(subject)), word));
  const holding = answers.find((answer) => answer?.kind === 'unknown' && answer.assumed === true);
  return holding ?? (answers.includes(undefined) ? undefined : answers[0]);
}

/** Lets the host overrule a result by the function's name, or by the setting's in `config.get('name')`. */
function asCalled(tracer: Tracer, call: WrittenCall, name: string, result: Value): Value {
  const { node } = call;
  const isOneOf = name === 'includes' ? asChoiceOfModes(tracer, call) : undefined;
  if (isOneOf) return isOneOf;
  const setting = name === 'get' ? node.arguments[0] : undefined;
  const spelling = setting?.type === 'Literal' && typeof setting.value === 'string' ? setting.value : name;
  if (node.type === 'NewExpression' || !tracer.host.knowsName(spelling, true)) return result;
  return tracer.host.reinterpret(spelling === name ? call.label : spelling, result, call);
}

export function evaluateTaggedTemplate(
  tracer: Tracer,
  scope: Scope,
  { tag, quasi }: Oxc.TaggedTemplateExpression,
): Value {
  const name = nameOf(tag) ?? '';
  if (keepsItsText(name)) return evaluateTemplate(tracer, scope, quasi, name === 'raw' ? 'raw' : 'cooked');
  const place = placeOf(scope.module, quasi);
  const texts = pair(tracer, ...quasi.quasis.map(({ value: { cooked } }) => constant(cooked ?? '', place)));
  const args = [item(texts), ...evaluateItems(tracer, scope, quasi.expressions)];
  const callee = evaluate(tracer, scope, tag);
  return tracer.lazyCall(() => callValue(tracer, callee, { args, place, scope, label: name }));
}
