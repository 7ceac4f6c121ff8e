// After `assert(test)`, the test holds.
import type * as Oxc from 'oxc-parser';
import { evaluate } from './expressions.js';
import { decide, guardsFor } from './force.js';
import { equals } from './operators.js';
import type { Scope } from './scope.js';
import { nameOf, type Node } from './syntax/nodes.js';
import type { Tracer } from './tracer.js';
import { TRUE, type Guard } from './values.js';

const ASSERTS = /^(assert|invariant|assert\.(ok|equal|strictEqual))$/;

function calleeName(statement: Node): string {
  const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  const callee = call?.type === 'CallExpression' ? call.callee : undefined;
  if (callee?.type === 'MemberExpression')
    return nameOf(callee.object) === 'assert' ? `assert.${nameOf(callee)}` : '';
  return (callee && nameOf(callee)) ?? '';
}

export const isAssertion = (statement: Node): boolean => ASSERTS.test(calleeName(statement));

/** What holds once a statement has not thrown. */
export function assuredBy(tracer: Tracer, scope: Scope, statement: Oxc.ExpressionStatement): Guard[] {
  const node = statement.expression;
  if (node.type !== 'CallExpression' || !isAssertion(statement)) return [];
  const [first = TRUE, second = first] = node.arguments
    .slice(0, 2)
    .map((argument) => evaluate(tracer, scope, argument));
  const test = /equal$/i.test(calleeName(statement)) ? equals(tracer, first, second) : first;
  return decide(tracer, test) === undefined
    ? guardsFor(test, true).map((guard) => ({ ...guard, isAssured: true }))
    : [];
}
