// What the code has made sure of by the time that it goes on: by an assertion, or by a test of a whole list.
import type * as Oxc from 'oxc-parser';
import { invoke } from './calls.js';
import { evaluate, evaluateItems } from './expressions.js';
import { decide, force, guardsFor } from './force.js';
import { LIMITS } from './limits.js';
import { equals } from './operators.js';
import { loopsOf } from './rounds.js';
import type { Scope } from './scope.js';
import { isFunction, nameOf, placeOf, sourceOf, textAt, unwrap, type Node } from './syntax/nodes.js';
import type { Tracer } from './tracer.js';
import { isFollowed } from './urgency.js';
import { coinToss, peek, TRUE, type Guard, type Presence } from './values.js';

const ASSERTS = /^(assert|invariant|assert\.(ok|equal|strictEqual))$/;
/** A function of the project that may be there to throw. */
const CHECKS = /^[#_]?(assert|ensure|check|verify|validate|require)[A-Z]/;

/** A body that starts with `if (a !== b) throw …`. */
const THROWS_IF_UNEQUAL = /^[^;]*!==[^;]*\bthrow\b/;

function calleeName(statement: Node): string {
  const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  const callee = call?.type === 'CallExpression' ? unwrap(call.callee) : undefined;
  const name = (callee && nameOf(callee)) ?? '';
  return callee?.type === 'MemberExpression' && nameOf(callee.object) === 'assert' ? `assert.${name}` : name;
}

/** Whether a statement may be there to throw unless something holds. */
export const makesSure = ({ module }: Scope, statement: Node): boolean =>
  statement.type === 'ForOfStatement'
    ? THROWS_IF_UNEQUAL.test(textAt(module, statement.body))
    : [ASSERTS, CHECKS].some((names) => names.test(calleeName(statement)));

/** The guards that a function's own `throw` statements leave for its caller. */
function assuredByHelper(tracer: Tracer, scope: Scope, node: Oxc.CallExpression): readonly Guard[] {
  const helper = force(tracer, evaluate(tracer, scope, node.callee));
  if (helper.kind !== 'closure' || !isFunction(helper.node) || helper.node.async) return [];
  let assured: readonly Guard[] = [];
  invoke(tracer, helper, {
    args: evaluateItems(tracer, scope, node.arguments),
    receiver:
      node.callee.type === 'MemberExpression' ? evaluate(tracer, scope, node.callee.object) : undefined,
    place: placeOf(scope.module, node),
    label: sourceOf(scope.module, node.callee),
    onEnd: (guards) => (assured = guards.every(({ isAssured }) => isAssured) ? guards : []),
  });
  return assured;
}

/** What holds once a statement has not thrown. */
export function assuredBy(
  tracer: Tracer,
  scope: Scope,
  statement: Oxc.ExpressionStatement,
): readonly Guard[] {
  const [node, name] = [statement.expression, calleeName(statement)];
  if (node.type !== 'CallExpression') return [];
  if (CHECKS.test(name) && isFollowed(tracer.moment.frame))
    return tracer.attempt(
      LIMITS.stepsOfSideCall,
      () => assuredByHelper(tracer, scope, node),
      () => [],
    );
  if (!ASSERTS.test(name)) return [];
  const [first = TRUE, second = first] = node.arguments
    .slice(0, 2)
    .map((argument) => evaluate(tracer, scope, argument));
  const test = /equal$/i.test(name) ? equals(tracer, first, second) : first;
  return decide(tracer, test) === undefined
    ? guardsFor(test, true).map((guard) => ({ ...guard, isAssured: true }))
    : [];
}

/** The guard that a loop leaves behind if each of its rounds throws unless some guards hold. */
export const assuredOfAll = (each: Presence): Guard => ({
  test: coinToss('every round', { ofAll: { holds: true, each } }),
  holds: true,
  isAssured: true,
});

/** What the tests of whole lists on the way here say of an item that repeats in some loops. */
export function knownOfEach({ moment }: Tracer, loops: readonly string[]): Guard[] {
  return (loops.length === 0 ? [] : moment.path).flatMap((guard) => {
    const test = peek(guard.test);
    const claim = test.kind === 'unknown' ? test.ofAll : undefined;
    return claim?.holds === guard.holds && loopsOf(claim.each).every((loop) => loops.includes(loop))
      ? claim.each.when
      : [];
  });
}
