// After `assert(test)`, the test holds.
import { evaluate } from './expressions.js';
import { decide, guardsFor } from './force.js';
import { equals } from './operators.js';
import type { Scope } from './scope.js';
import { nameOf, unwrap, type Node } from './syntax/nodes.js';
import type { Tracer } from './tracer.js';
import { TRUE, type Guard } from './values.js';

const ASSERTS = /^(assert|invariant|assert\.ok)$/;
const ASSERTS_EQUAL = /^assert\.(strictEqual|equal)$/;

/** What holds once an expression statement has not thrown. */
export function assuredBy(tracer: Tracer, scope: Scope, node: Node): Guard[] {
  if (node.type !== 'CallExpression') return [];
  const callee = unwrap(node.callee);
  const name =
    callee.type === 'MemberExpression'
      ? `${nameOf(callee.object)}.${nameOf(callee)}`
      : (nameOf(callee) ?? '');
  if (!ASSERTS.test(name) && !ASSERTS_EQUAL.test(name)) return [];
  const [first = TRUE, second = first] = node.arguments
    .slice(0, 2)
    .map((argument) => evaluate(tracer, scope, argument));
  const test = ASSERTS.test(name) ? first : equals(tracer, first, second);
  return decide(tracer, test) === undefined
    ? guardsFor(test, true).map((guard) => ({ ...guard, isAssured: true }))
    : [];
}
