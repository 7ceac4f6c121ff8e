// Evaluates an expression to a value. Calls and operators have files of their own.
import type * as Oxc from 'oxc-parser';
import { setterOf } from '../heap/lookup.js';
import { readVariable } from '../heap/variables.js';
import { functionScope, type Scope } from '../values/scope.js';
import { evaluateCall, evaluateTaggedTemplate } from './call-expressions.js';
import { superOf } from './classes.js';
import { closureOf } from './declared.js';
import { evaluateTest } from './defaults.js';
import { branch, noteDecision, transform } from '../values/force.js';
import { spreadOf } from '../heap/lists.js';
import { copyInto, define, readMember } from '../heap/members.js';
import { importMeta, requireModule } from './modules.js';
import {
  evaluateAssignment,
  evaluateBinary,
  evaluateLogical,
  evaluateUnary,
  evaluateUpdate,
} from './operator-expressions.js';
import { childrenOf, keyName, nameOf, placeOf, sourceOf, unwrap, type Node } from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import { withType } from '../types/types.js';
import {
  ABSENT,
  constant,
  isNullish,
  item,
  text,
  unknown,
  within,
  type Item,
  type Part,
  type Value,
} from '../values/values.js';

export const propertyKey = (tracer: Tracer, scope: Scope, key: Node, isComputed: boolean): string | Value =>
  keyName(key, isComputed) ?? evaluate(tracer, scope, key);

export function evaluateItems(tracer: Tracer, scope: Scope, nodes: readonly (Node | null)[]): Item[] {
  const items: Item[] = [];
  for (const node of nodes) {
    const place = node ? placeOf(scope.module, node) : undefined;
    if (node?.type !== 'SpreadElement') {
      items.push(item(node ? evaluate(tracer, scope, node) : ABSENT, undefined, place));
      continue;
    }
    items.push(...spreadOf(tracer, evaluate(tracer, scope, node.argument), place));
  }
  return items;
}

export function evaluatePart(tracer: Tracer, scope: Scope, node: Node): Part {
  const isWrittenOut = node.type === 'Literal' || node.type === 'TemplateLiteral';
  return {
    value: evaluate(tracer, scope, node),
    place: placeOf(scope.module, node),
    expression: isWrittenOut ? undefined : sourceOf(scope.module, node),
    source: isWrittenOut ? undefined : { node, scope },
  };
}

export function evaluateTemplate(
  tracer: Tracer,
  scope: Scope,
  node: Oxc.TemplateLiteral,
  form: 'cooked' | 'raw',
): Value {
  const place = placeOf(scope.module, node);
  const literalAt = (index: number): Value => constant(node.quasis[index]?.value[form] ?? '', place);
  if (node.expressions.length === 0) return literalAt(0);
  const parts: Part[] = [];
  for (const [index, quasi] of node.quasis.entries()) {
    if (quasi.value.raw !== '') parts.push({ value: literalAt(index), place });
    const expression = node.expressions[index];
    if (expression) parts.push(evaluatePart(tracer, scope, expression));
  }
  return text(parts);
}

/** Settings objects are large and mostly unread, so their properties wait until they are. */
const LARGE_OBJECT = 12;

/** What a constructor makes may live as long as its instance, whose methods may write to it. */
function isPartOfInstance(scope: Scope): boolean {
  const { receiver } = functionScope(scope);
  return receiver?.kind === 'dictionary' && receiver.isUnderConstruction === true;
}

function evaluateObject(tracer: Tracer, scope: Scope, { properties }: Oxc.ObjectExpression): Value {
  const object = tracer.dictionary();
  if (tracer.context.frame.depth === 0 || isPartOfInstance(scope)) object.module = scope.module;
  const isDeferred = tracer.context.frame.isLoading && properties.length > LARGE_OBJECT;
  for (const property of properties) {
    if (property.type === 'SpreadElement') {
      copyInto(tracer, object, evaluate(tracer, scope, property.argument));
      continue;
    }
    const { kind } = property as { kind: string };
    const key = propertyKey(tracer, scope, property.key, property.computed);
    const compute = (): Value => evaluate(tracer, scope, property.value);
    define(
      object,
      kind === 'set' && typeof key === 'string' ? setterOf(key) : key,
      isDeferred ? tracer.lazy(compute) : compute(),
      kind === 'get',
    );
  }
  return object;
}

/** Lets the host overrule a value by the name that it is read under. */
function asRead(tracer: Tracer, scope: Scope, node: Node, value: Value): Value {
  const name = nameOf(node);
  if (name === undefined || !tracer.host.knowsName(name)) return value;
  return tracer.host.reinterpret(sourceOf(scope.module, node), value);
}

function evaluateMember(tracer: Tracer, scope: Scope, node: Oxc.MemberExpression): Value {
  const object = evaluate(tracer, scope, node.object);
  const key = propertyKey(tracer, scope, node.property, node.computed);
  if (!node.optional && unwrap(node.object).type !== 'MemberExpression')
    return readMember(tracer, object, key);
  return transform(tracer, object, (plain) => (isNullish(plain) ? ABSENT : readMember(tracer, plain, key)));
}

/** `process.env.NAME!` says that the variable is set, so no default stands in for it. */
const assertedSet = (tracer: Tracer, value: Value): Value =>
  value.kind === 'unknown' && value.origin === 'environment'
    ? { ...value, hole: tracer.identities.holeOf(value), isDefined: true }
    : value;

function evaluateLiteral(scope: Scope, node: Node & { type: 'Literal' }): Value {
  if ('regex' in node) return { kind: 'native', label: 'RegExp', regex: node.regex };
  return constant(
    typeof node.value === 'bigint' ? Number(node.value) : node.value,
    placeOf(scope.module, node),
  );
}

function evaluateYield(tracer: Tracer, scope: Scope, node: Oxc.YieldExpression): Value {
  const value = node.argument ? evaluate(tracer, scope, node.argument) : ABSENT;
  const { yields, start } = tracer.context.frame;
  for (const entry of node.delegate ? spreadOf(tracer, value) : [item(value)])
    yields.push(within(tracer.since(start), entry));
  if (node.delegate && node.argument) return tracer.semantics.delegated(tracer, scope, node.argument, value);
  // Compiled `async` functions wait with `yield`.
  return value;
}

function evaluateNode(tracer: Tracer, scope: Scope, node: Node, isDiscarded: boolean): Value {
  const valueOf = (child: Node): Value => evaluate(tracer, scope, child, isDiscarded);
  switch (node.type) {
    case 'Literal':
      return evaluateLiteral(scope, node);
    case 'TemplateLiteral':
      return evaluateTemplate(tracer, scope, node, 'cooked');
    case 'Identifier':
      if (node.name === 'undefined') return constant(undefined, placeOf(scope.module, node));
      return asRead(tracer, scope, node, readVariable(tracer, scope, node.name));
    case 'MemberExpression':
      return asRead(tracer, scope, node, evaluateMember(tracer, scope, node));
    case 'CallExpression':
    case 'NewExpression':
      return evaluateCall(tracer, scope, node, isDiscarded);
    case 'TaggedTemplateExpression':
      return evaluateTaggedTemplate(tracer, scope, node);
    case 'ThisExpression':
      return functionScope(scope).receiver ?? ABSENT;
    case 'Super':
      return superOf(tracer, scope);
    case 'ArrayExpression':
      return tracer.list(evaluateItems(tracer, scope, node.elements));
    case 'ObjectExpression':
      return evaluateObject(tracer, scope, node);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
    case 'ClassExpression':
    case 'ClassDeclaration':
      return closureOf(tracer, scope, node);
    case 'BinaryExpression':
      return evaluateBinary(tracer, scope, node);
    case 'LogicalExpression':
      return evaluateLogical(tracer, scope, node, isDiscarded);
    case 'ConditionalExpression':
      return branch(
        tracer,
        noteDecision(tracer, evaluateTest(tracer, scope, node), node),
        () => valueOf(node.consequent),
        () => valueOf(node.alternate),
      );
    case 'AssignmentExpression':
      return evaluateAssignment(tracer, scope, node);
    case 'UpdateExpression':
      return evaluateUpdate(tracer, scope, node);
    case 'UnaryExpression':
      return evaluateUnary(tracer, scope, node);
    case 'SequenceExpression':
      return (
        node.expressions
          .map((child, index, { length }) =>
            evaluate(tracer, scope, child, isDiscarded || index < length - 1),
          )
          .at(-1) ?? ABSENT
      );
    case 'AwaitExpression':
      return valueOf(node.argument);
    case 'YieldExpression':
      return evaluateYield(tracer, scope, node);
    case 'TSAsExpression':
    case 'TSTypeAssertion':
      return withType(tracer, valueOf(node.expression), { node: node.typeAnnotation, scope });
    case 'TSNonNullExpression':
      return assertedSet(tracer, valueOf(node.expression));
    case 'ChainExpression':
    case 'TSSatisfiesExpression':
    case 'TSInstantiationExpression':
      return valueOf(node.expression);
    case 'ImportExpression': {
      const specifier = evaluate(tracer, scope, node.source);
      return tracer.lazy(() => requireModule(tracer, scope.module, specifier));
    }
    case 'MetaProperty':
      return importMeta(tracer, scope.module);
    default:
      // JSX, whose value is of no interest but whose expressions may be.
      for (const child of childrenOf(node)) evaluate(tracer, scope, child);
      return unknown('call', node.type, { isFresh: true });
  }
}

/** `isDiscarded` says that the expression is there for its effects alone. */
export function evaluate(tracer: Tracer, scope: Scope, node: Node, isDiscarded = false): Value {
  tracer.enter();
  return tracer.leave(evaluateNode(tracer, scope, node, isDiscarded));
}
