// Whether a list or a batch lasts from one iteration of a loop to the next, where its place alone says otherwise.
import type * as Oxc from 'oxc-parser';
import { findVariable } from '../heap/variables.js';
import type { EvaluationContext } from '../values/context.js';
import type { Scope } from '../values/scope.js';
import { evaluate } from './expressions.js';
import { force } from '../values/force.js';
import { childrenOf, nameOf, perNode, type Node } from '../../syntax/nodes.js';
import { numberOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { peek } from '../values/values.js';

const isZero = (node: Node | undefined): boolean => node?.type === 'Literal' && node.value === 0;

/** The variable in `keys = []`, `batch = redis.multi()`, `keys.length = 0`, `keys.clear()` or `keys.splice(0)`. */
function resetBy(node: Node): Node | undefined {
  if (node.type === 'AssignmentExpression' && node.operator === '=') {
    const { left, right } = node;
    if (left.type === 'MemberExpression')
      return nameOf(left) === 'length' && isZero(right) ? left.object : undefined;
    const isNew =
      right.type === 'ArrayExpression'
        ? right.elements.length === 0
        : 'arguments' in right && right.arguments.length === 0;
    return isNew && !isChainOn(right, nameOf(left)) ? left : undefined;
  }
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const [name, [first, second]] = [nameOf(node), node.arguments];
  return name === 'clear' || (name === 'splice' && isZero(first) && !second) ? node.callee.object : undefined;
}

const isChainOn = (node: Node, name: string | undefined): boolean =>
  node.type === 'Identifier'
    ? node.name === name
    : (node.type === 'CallExpression' && isChainOn(node.callee, name)) ||
      (node.type === 'MemberExpression' && isChainOn(node.object, name));

const skipsAhead = (node: Node): boolean =>
  node.type === 'ContinueStatement' ||
  childrenOf(node).some((child) => !child.type.endsWith('Expression') && skipsAhead(child));

interface Reset {
  readonly name: string;
  /** The test of the `if` that it stands in. */
  readonly test?: Node;
}

function resetsAmong(statements: readonly Node[], test?: Node): Reset[] {
  return statements.flatMap((statement) => {
    if (statement.type === 'IfStatement' && statement.consequent.type === 'BlockStatement' && !test)
      return resetsAmong(statement.consequent.body, statement.test);
    const target = statement.type === 'ExpressionStatement' ? resetBy(statement.expression) : undefined;
    return target?.type === 'Identifier' ? { name: target.name, test } : [];
  });
}

const resetsIn = perNode((body: Node): Reset[] => {
  const statements = body.type === 'BlockStatement' ? body.body : [];
  const skip = statements.findIndex(skipsAhead);
  return resetsAmong(statements.slice(0, skip < 0 ? undefined : skip));
});

/** `batch.length >= size`, where the size is 1. */
const isFullWithOne = (tracer: Tracer, scope: Scope, test: Node): boolean =>
  test.type === 'BinaryExpression' &&
  /^(>=|===?)$/.test(test.operator) &&
  nameOf(test.left) === 'length' &&
  numberOf(tracer, evaluate(tracer, scope, test.right)) === 1;

/** At the start of an iteration: makes what the body renews count as made in this iteration. */
export function resetCarried(tracer: Tracer, scope: Scope, body: Node): void {
  for (const { name, test } of resetsIn(body)) {
    const variable = findVariable(tracer, scope, name);
    if (!variable || !tracer.mayWrite(variable.scope.born)) continue;
    if (test && !isFullWithOne(tracer, scope, test)) continue;
    const value = force(tracer, variable.value);
    if (value.kind === 'list') value.born = tracer.context;
    if (value.kind === 'native') value.onReset?.();
  }
}

/** What `batch ??= …` or `if (!batch) batch = …` makes in a loop is made once, and serves all later iterations. */
export function contextOfAssignment(
  tracer: Tracer,
  scope: Scope,
  { left, operator }: Oxc.AssignmentExpression,
): EvaluationContext {
  const { context } = tracer;
  if (context.iterations.length === 0) return context;
  if (left.type === 'MemberExpression' && (operator === '??=' || operator === '||=')) {
    const chunks = peek(evaluate(tracer, scope, left.object));
    return chunks.kind === 'list' ? { ...context, iterations: chunks.born.iterations } : context;
  }
  const variable = left.type === 'Identifier' ? findVariable(tracer, scope, left.name) : undefined;
  if (!variable) return context;
  const isUnset =
    operator === '??=' ||
    context.path.some(({ test, holds }) => !holds && peek(test) === peek(variable.value));
  return isUnset
    ? { ...context, iterations: context.iterations.slice(0, variable.scope.born.iterations.length) }
    : context;
}
