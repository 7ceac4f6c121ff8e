// Expressions with an operator. What the operators do to values is in heap/operators.ts.
import type * as Oxc from 'oxc-parser';
import { mayNameModeConstant, namesTopology, topologyNamedBy } from '../../guesses/guards.js';
import { isIdName } from '../../guesses/keys.js';
import { hasMember } from '../heap/members.js';
import { add, equals, operate, typeOf } from '../heap/operators.js';
import { isNullishValue, withFallback } from '../values/nullish.js';
import type { Scope } from '../values/scope.js';
import { deleteMember, targetOf } from './bindings.js';
import { isInstanceOf } from './classes.js';
import { evaluate, evaluatePart } from './expressions.js';
import { branch, transform } from '../values/force.js';
import { braceSearch } from '../values/marks.js';
import { contextOfAssignment } from './loop-resets.js';
import { EQUALITIES, nameOf, placeOf, sourceOf, unwrap, type Node } from '../../syntax/nodes.js';
import { literalOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  constant,
  negate,
  text,
  TRUE,
  type Part,
  type Unknown,
  type Value,
} from '../values/values.js';

function evaluateSum(tracer: Tracer, scope: Scope, node: Oxc.BinaryExpression): Value {
  // Along the left edge in a loop: a script may be a thousand lines joined by `+`.
  const terms: Node[] = [];
  let first: Node = node;
  for (; first.type === 'BinaryExpression' && first.operator === '+'; first = first.left)
    terms.push(first.right);
  const [place, label] = [placeOf(scope.module, node), sourceOf(scope.module, node)];
  let sum = evaluatePart(tracer, scope, first);
  let ownParts: Part[] | undefined;
  for (const term of terms.reverse()) {
    const part = evaluatePart(tracer, scope, term);
    if (ownParts) {
      ownParts.push(part);
      continue;
    }
    const value = add(tracer, sum, part, label);
    if (value.kind === 'text') ownParts = [...value.parts];
    sum = { value, place };
  }
  return ownParts ? text(ownParts) : sum.value;
}

/** `Cluster` for `Mode.Cluster`, and `cluster` for `MODE_CLUSTER`. */
function enumMemberName(node: Node): string | undefined {
  if (node.type === 'Identifier') return topologyNamedBy(node.name);
  const isOfEnum = node.type === 'MemberExpression' && /^[A-Z]/.test(nameOf(node.object) ?? '');
  return isOfEnum ? nameOf(node) : undefined;
}

/** `CLUSTER`, `MODE_CLUSTER` and `Modes.cluster`. */
function isModeConstant(node: Node): boolean {
  if (node.type === 'Identifier') return mayNameModeConstant(node.name);
  return node.type === 'MemberExpression' && namesTopology(enumMemberName(node) ?? '');
}

const SHORT_CIRCUITS = new Set(['&&', '||', '??']);

/** `subject === other`, where `value` is what the subject gave. The host may settle it by its spelling. */
export function evaluateEquality(
  tracer: Tracer,
  scope: Scope,
  subject: Node,
  value: Value,
  other: Node,
  isLoose = false,
): Value {
  const right = evaluate(tracer, scope, other);
  // An import is worth following only where its name promises a mode.
  const atHand = right.kind === 'constant' ? right.value : undefined;
  const literal = atHand ?? (isModeConstant(other) ? literalOf(tracer, right) : undefined);
  const word = typeof literal === 'string' ? literal : enumMemberName(other);
  const enumName = other.type === 'MemberExpression' ? sourceOf(scope.module, other.object) : nameOf(other);
  const settled =
    word === undefined
      ? undefined
      : tracer.host.compareToText(sourceOf(scope.module, subject), word, enumName);
  // `id[0] === '{'`.
  if ((word === '{' || word === '}') && literalOf(tracer, value) === undefined)
    return braceSearch(value, word);
  return settled ?? equals(tracer, value, right, isLoose);
}

export function evaluateBinary(
  tracer: Tracer,
  scope: Scope,
  node: Oxc.BinaryExpression | Oxc.PrivateInExpression,
): Value {
  if (node.operator === '+') return evaluateSum(tracer, scope, node);
  if (EQUALITIES.has(node.operator)) {
    const isReversed =
      node.left.type === 'Literal' || (isModeConstant(node.left) && node.right.type !== 'Literal');
    const [subject, other] = isReversed ? [node.right, node.left] : [node.left, node.right];
    const isLoose = node.operator === '==' || node.operator === '!=';
    const isEqual = evaluateEquality(
      tracer,
      scope,
      subject,
      evaluate(tracer, scope, subject),
      other,
      isLoose,
    );
    return node.operator.startsWith('!') ? negate(isEqual) : isEqual;
  }
  const left = evaluate(tracer, scope, node.left);
  const right = evaluate(tracer, scope, node.right);
  if (node.operator === 'in') return hasMember(tracer, right, left);
  if (node.operator === 'instanceof') return tracer.lazy(() => isInstanceOf(tracer, left, right));
  return operate(tracer, node.operator, left, right, sourceOf(scope.module, node));
}

function shortCircuit(tracer: Tracer, operator: string, left: Value, right: () => Value): Value {
  if (operator === '&&') return branch(tracer, left, right, () => left);
  const isMissing = operator === '||' ? negate : (value: Value): Value => isNullishValue(tracer, value);
  return withFallback(tracer, left, isMissing, right);
}

/** The operands of `a || b || c`, which parses as `(a || b) || c`. */
function operandsOf(node: Oxc.LogicalExpression): Node[] {
  const operands: Node[] = [];
  let first: Node = node;
  for (; first.type === 'LogicalExpression' && first.operator === node.operator; first = first.left)
    operands.push(first.right);
  return [first, ...operands.reverse()];
}

/** Grouped from the right, where each operand is asked about once. */
export function evaluateLogical(
  tracer: Tracer,
  scope: Scope,
  node: Oxc.LogicalExpression,
  isDiscarded: boolean,
  [left = node.left, ...rest] = operandsOf(node),
): Value {
  const { operator } = node;
  const [right = node.right] = rest;
  const value = evaluate(tracer, scope, left);
  const fallback = (): Value =>
    rest.length > 1
      ? evaluateLogical(tracer, scope, node, isDiscarded, rest)
      : evaluate(tracer, scope, right, isDiscarded);
  if (operator === '&&' || right.type !== 'Literal' || right.value !== '')
    return shortCircuit(tracer, operator, value, fallback);
  // `values[i] ?? ''` is for the end of the list, and `id ?? ''` for the type checker. Verdicts are for ids that are there.
  const isElement =
    left.type === 'MemberExpression' && left.computed && !/^(Template)?Literal$/.test(left.property.type);
  const isThere = ({ origin, label }: Unknown): boolean =>
    origin !== 'environment' && ((isElement && !label.endsWith(']')) || isIdName(label));
  return transform(tracer, value, (plain) =>
    plain.kind === 'unknown' && isThere(plain) ? plain : shortCircuit(tracer, operator, plain, fallback),
  );
}

export function evaluateAssignment(tracer: Tracer, scope: Scope, node: Oxc.AssignmentExpression): Value {
  const target = targetOf(tracer, scope, node.left);
  const store = (value: Value): Value => {
    target.write(value);
    return value;
  };
  const operator = node.operator.slice(0, -1);
  const right = (): Value =>
    tracer.at(contextOfAssignment(tracer, scope, node), () => evaluate(tracer, scope, node.right));
  if (operator === '') return store(right());
  if (SHORT_CIRCUITS.has(operator))
    return shortCircuit(tracer, operator, target.read(), () => store(right()));
  const label = sourceOf(scope.module, node.left);
  if (operator !== '+') return store(operate(tracer, operator, target.read(), right(), label));
  const left = { value: target.read(), place: placeOf(scope.module, node.left), expression: label };
  return store(add(tracer, left, evaluatePart(tracer, scope, node.right), label));
}

export function evaluateUpdate(tracer: Tracer, scope: Scope, node: Oxc.UpdateExpression): Value {
  const target = targetOf(tracer, scope, node.argument);
  const before = target.read();
  const after = operate(
    tracer,
    '-',
    before,
    constant(node.operator === '++' ? -1 : 1),
    sourceOf(scope.module, node.argument),
  );
  target.write(after);
  return node.prefix ? after : before;
}

export function evaluateUnary(tracer: Tracer, scope: Scope, node: Oxc.UnaryExpression): Value {
  const operand = evaluate(tracer, scope, node.argument);
  const label = sourceOf(scope.module, node);
  switch (node.operator) {
    case '!':
      return negate(operand);
    case 'typeof':
      return typeOf(tracer, operand);
    case 'void':
      return ABSENT;
    case 'delete': {
      const target = unwrap(node.argument);
      if (target.type === 'MemberExpression') deleteMember(tracer, scope, target);
      return TRUE;
    }
    case '+':
      return operand;
    case '-':
      return operate(tracer, '-', constant(0), operand, label);
    case '~':
      return operate(tracer, '^', operand, constant(-1), label);
  }
}
