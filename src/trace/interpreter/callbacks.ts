// Functions that are handed to code which is not seen to call them.
import { callsBackOften, callsBackOnce } from '../../guesses/calls.js';
import { groupsElements } from '../../guesses/lists.js';
import { lastName } from '../../guesses/words.js';
import { summaryOf } from '../../index/effects.js';
import type { Place } from '../../keys/pattern.js';
import { Annotation } from '../values/annotation.js';
import { callBack, type Call } from '../values/call.js';
import { functionScope, scopeOf } from '../values/scope.js';
import { callValue } from './calls.js';
import { given } from '../values/force.js';
import { itemsOf, repeatedIn } from '../heap/lists.js';
import { perhaps } from '../heap/overwrites.js';
import { declarationsOf } from '../../syntax/declarations.js';
import { encloses, isFunction, namesIn, placeOf } from '../../syntax/nodes.js';
import { assignedIn, callsIn } from '../../syntax/outline.js';
import { namesOfThis } from '../../index/references.js';
import type { Tracer } from '../values/tracer.js';
import { assignsCapturedVariable, callbacksIn, hasEffects } from './scheduling.js';
import {
  ABSENT,
  ALWAYS,
  freshBoolean,
  item,
  peek,
  unknown,
  type Closure,
  type Value,
} from '../values/values.js';

/** For an argument that unseen code passes: its callback, which may be called again with another. */
export const mayDifferIn = new Annotation<Place>();

/** Whether a function has called something that groups, before it hands a callback to code out of sight. */
function followsGrouping({ context: { frame } }: Tracer, { node, scope: { module } }: Closure): boolean {
  const before = callsIn(module, { start: frame.closure?.node.start ?? node.start, end: node.start });
  return [...before].some(({ name }) => groupsElements(name));
}

function runCallback(tracer: Tracer, callback: Closure, call: Call): Value {
  const { node } = callback;
  const loop = `${callback.scope.module.file}:${node.start}`;
  const name = lastName(call.label);
  const pathCondition = callsBackOften(name) ? repeatedIn(loop) : ALWAYS;
  const from = call.args.map(({ value }) => value).filter((value) => peek(value).kind !== 'closure');
  const isGroup = followsGrouping(tracer, callback);
  const args = (isFunction(node) ? node.params : []).map((_, index) =>
    unknown('input', 'argument', {
      via: `${loop} ${index}`,
      from: pathCondition === ALWAYS ? from : [],
      loops: pathCondition.iterations[0]?.loops,
      isUnnamed: true,
      isGroup,
    }),
  );
  if (pathCondition === ALWAYS && !callsBackOnce(name, isFunction(node) ? node.params.flatMap(namesIn) : []))
    for (const value of args) mayDifferIn.set(value, placeOf(callback.scope.module, node));
  const list = call.args[0] && peek(call.args[0].value);
  // Unseen code may give a `function` any `this`.
  const receiver = unknown('input', 'this', { isFresh: true });
  const run = (values: Value[]): Value =>
    callValue(tracer, callback, {
      ...call,
      node: undefined,
      receiver,
      args: values.map((value) => item(value)),
      isEager: true,
    });
  // `async.each(list, callback)` and its many relatives.
  if (pathCondition === ALWAYS || name === 'on' || !list || list.kind === 'closure')
    return tracer.under(pathCondition, () => run(args));
  for (const entry of itemsOf(tracer, list)) tracer.under(entry, () => run([entry.value, ...args.slice(1)]));
  return ABSENT;
}

const setsField = ({ node, scope: { module } }: Closure): boolean =>
  isFunction(node) &&
  [...namesOfThis(module)].some((self) =>
    summaryOf(node)
      .effects.get(self)
      ?.some(({ kind, path }) => kind === 'assign' && path.length === 1),
  );

const assignsLocalVariable = ({ node, scope }: Closure): boolean =>
  assignedIn(node).some((name) => !declarationsOf(node).values.has(name) && scopeOf(scope, name)?.parent);

/** Whether a callback sets a variable or a field that code elsewhere will read, as `on('ready', …)` does. */
function setsSharedState({ context, openedScopes }: Tracer, callback: Closure, call: Call): boolean {
  // This run is for the functions nested in this one, which may be called before or after the callback.
  if (openedScopes && assignsLocalVariable(callback)) return true;
  const self = functionScope(call.scope ?? callback.scope).receiver;
  const isSettingUp =
    context.speculation !== undefined || (self?.kind === 'dictionary' && self.isUnderConstruction === true);
  return (
    ((isSettingUp || context.frame.isLoading === true) && assignsCapturedVariable(callback)) ||
    (isSettingUp && setsField(callback))
  );
}

/** Runs a callback that may or may not have run by the time that its writes are read. */
function runSomeTime(tracer: Tracer, callback: Closure, call: Call): void {
  const { receiver, label } = call;
  const hasRun = freshBoolean(`the callback of \`${label}\``, { isUncertain: true });
  const result = receiver && lastName(label) === 'then' ? receiver : undefined;
  tracer.under(given(hasRun, true), () =>
    result
      ? callBack(tracer, callback, [result], { ...call, isEager: true })
      : runCallback(tracer, callback, call),
  );
}

/** Runs the callbacks, written in a call, that matter and that the callee was not seen to call. */
export function runIgnoredCallbacks(tracer: Tracer, call: Call, areAllNeeded = false): void {
  for (const callback of callbacksIn(call)) {
    if (callback.wasCalled) continue;
    const isWrittenInCall =
      callback.scope.module === call.scope?.module && call.node && encloses(call.node, callback.node);
    if (!isWrittenInCall) continue;
    if (areAllNeeded || (call.isEager && !tracer.context.frame.isLoading && hasEffects(tracer, callback)))
      perhaps(tracer, call.label, () => runCallback(tracer, callback, call));
    else if (setsSharedState(tracer, callback, call)) runSomeTime(tracer, callback, call);
  }
}
