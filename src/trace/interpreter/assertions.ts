// What the code has made sure of by the time that it goes on: by an assertion, a helper that throws, or a test
// of a whole list.
import type * as Oxc from 'oxc-parser';
import { isNamedLikeCheck } from '../../guesses/calls.js';
import { equals } from '../heap/operators.js';
import type { Call } from '../values/call.js';
import { isFollowed } from '../values/context.js';
import type { Scope } from '../values/scope.js';
import { invoke } from './calls.js';
import { evaluate, evaluateItems } from './expressions.js';
import { decide, force, constraintsFor } from '../values/force.js';
import { LIMITS } from '../../limits.js';
import { loopsOf } from '../values/iterations.js';
import {
  comparesValues,
  isFunction,
  nameOf,
  nodesIn,
  perNode,
  placeOf,
  sourceOf,
  unwrap,
  type Node,
} from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import { hasEffects } from './scheduling.js';
import {
  freshBoolean,
  conjunction,
  peek,
  TRUE,
  type Closure,
  type Constraint,
  type PathCondition,
  type Value,
} from '../values/values.js';

const ASSERTS = /^(assert|invariant|assert\.(ok|equal|strictEqual))$/;

/** The call that is all of a statement. */
export function callOf(statement: Node): Oxc.CallExpression | undefined {
  if (statement.type !== 'ExpressionStatement') return undefined;
  const { expression } = statement;
  const call = expression.type === 'AwaitExpression' ? expression.argument : expression;
  return call.type === 'CallExpression' ? call : undefined;
}

function calleeName(statement: Node): string {
  const call = callOf(statement);
  const callee = call && unwrap(call.callee);
  const name = (callee && nameOf(callee)) ?? '';
  return callee?.type === 'MemberExpression' && nameOf(callee.object) === 'assert' ? `assert.${name}` : name;
}

/** A check that is awaited mostly loads data, so its name alone is no reason to run it. */
const isNamedCheck = (statement: Node, name: string): boolean =>
  isNamedLikeCheck(name) &&
  statement.type === 'ExpressionStatement' &&
  statement.expression.type !== 'AwaitExpression';

/** Whether a statement may be there to throw unless something holds. */
export function makesSure(statement: Node): boolean {
  if (statement.type === 'ForOfStatement') return isCheck(statement.body) && comparesValues(statement.body);
  const name = calleeName(statement);
  return ASSERTS.test(name) || isNamedCheck(statement, name);
}

const callAt = (tracer: Tracer, scope: Scope, node: Oxc.CallExpression): Call => ({
  args: evaluateItems(tracer, scope, node.arguments),
  receiver: node.callee.type === 'MemberExpression' ? evaluate(tracer, scope, node.callee.object) : undefined,
  place: placeOf(scope.module, node),
  label: sourceOf(scope.module, node.callee),
});

/** The constraints that a function's own `throw` statements leave for its caller. */
function assuredByHelper(
  tracer: Tracer,
  callee: Value,
  call: Call,
  fits: (helper: Closure) => boolean,
): readonly Constraint[] {
  const run = (): readonly Constraint[] => {
    const helper = force(tracer, callee);
    if (helper.kind !== 'closure' || !fits(helper)) return [];
    let assured: readonly Constraint[] = [];
    const onEnd = (constraints: readonly Constraint[]): void => {
      assured = constraints.every(({ isAssured }) => isAssured) ? constraints : [];
    };
    invoke(tracer, helper, { ...call, onEnd });
    return assured;
  };
  return tracer.attempt(LIMITS.stepsOfSideCall, run, () => []);
}

/** Whether a function's `throw` stops a statement that calls it. */
const throwsInto = ({ expression }: Oxc.ExpressionStatement, { node }: Closure): boolean =>
  isFunction(node) && (!node.async || expression.type === 'AwaitExpression');

/** Whether code is there to test and throw: it is short, and throws. */
const isCheck = perNode((root: Node): boolean => {
  const nodes = nodesIn(root);
  return nodes.length <= LIMITS.nodesOfCheck && nodes.some(({ type }) => type === 'ThrowStatement');
});

/** A variable, or a member of one: reading it has no effect and costs next to nothing. */
const isPath = (wrapped: Node): boolean => {
  const node = unwrap(wrapped);
  if (node.type === 'MemberExpression') return !node.computed && isPath(node.object);
  return node.type === 'Identifier' || node.type === 'ThisExpression';
};

/** Any call that is made for its effect may be a check. An imported function is read only if a verdict asks. */
function assuredByAnyCall(
  tracer: Tracer,
  scope: Scope,
  statement: Oxc.ExpressionStatement,
  node: Oxc.CallExpression,
): readonly Constraint[] {
  if (!isPath(node.callee) || !node.arguments.every(isPath)) return [];
  const callee = peek(evaluate(tracer, scope, node.callee));
  const fits = (helper: Closure): boolean =>
    throwsInto(statement, helper) && isCheck(helper.node) && !hasEffects(tracer, helper);
  if (callee.kind === 'closure')
    return fits(callee) ? assuredByHelper(tracer, callee, callAt(tracer, scope, node), fits) : [];
  if (callee.kind !== 'lazy' || callee.isCall) return [];
  const call = callAt(tracer, scope, node);
  const test = tracer.lazyCall(() => conjunction(assuredByHelper(tracer, callee, call, fits)));
  return [{ test, holds: true, isAssured: true }];
}

/** What holds once a statement has not thrown. */
export function assuredBy(
  tracer: Tracer,
  scope: Scope,
  statement: Oxc.ExpressionStatement,
): readonly Constraint[] {
  const node = callOf(statement);
  if (!node) return [];
  const name = calleeName(statement);
  if (ASSERTS.test(name)) return assuredByAssertion(tracer, scope, node, name);
  if (!isFollowed(tracer.context.frame)) return [];
  if (!isNamedCheck(statement, name)) return assuredByAnyCall(tracer, scope, statement, node);
  const fits = (helper: Closure): boolean => throwsInto(statement, helper);
  return assuredByHelper(tracer, evaluate(tracer, scope, node.callee), callAt(tracer, scope, node), fits);
}

/** `assert(test)`, `invariant(test)` or `assert.equal(a, b)`. */
function assuredByAssertion(
  tracer: Tracer,
  scope: Scope,
  node: Oxc.CallExpression,
  name: string,
): readonly Constraint[] {
  const [first = TRUE, second = first] = node.arguments
    .slice(0, 2)
    .map((argument) => evaluate(tracer, scope, argument));
  const test = /equal$/i.test(name) ? equals(tracer, first, second) : first;
  return decide(tracer, test) === undefined
    ? constraintsFor(test, true).map((constraint) => ({ ...constraint, isAssured: true }))
    : [];
}

/** The constraint that a loop leaves behind if each of its iterations throws unless some constraints hold. */
export const assuredOfAll = (each: PathCondition): Constraint => ({
  test: freshBoolean('every iteration', { ofAll: { holds: true, each } }),
  holds: true,
  isAssured: true,
});

/** What the tests of whole lists on the way here say of an item that repeats in some loops. */
export function knownOfEach({ context }: Tracer, loops: readonly string[]): Constraint[] {
  return (loops.length === 0 ? [] : context.path).flatMap((constraint) => {
    const test = peek(constraint.test);
    const claim = test.kind === 'unknown' ? test.ofAll : undefined;
    return claim?.holds === constraint.holds && loopsOf(claim.each).every((loop) => loops.includes(loop))
      ? claim.each.when
      : [];
  });
}
