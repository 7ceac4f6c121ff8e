// Small questions about single nodes of a syntax tree.
import type * as Oxc from 'oxc-parser';
import { visitorKeys } from 'oxc-parser';
import { perObject } from '../keys/collections.js';
import type { Place } from '../keys/pattern.js';
import type { SourceModule } from './loader.js';

export type Node = Oxc.Node;
export type NodeOf<Type extends Node['type']> = Node & { readonly type: Type };
export type FunctionNode = Oxc.Function | Oxc.ArrowFunctionExpression;
export type CallableNode = FunctionNode | Oxc.Class;
export type CallNode = Oxc.CallExpression | Oxc.NewExpression;

export const isFunction = (node: Node): node is FunctionNode =>
  node.type === 'FunctionDeclaration' ||
  node.type === 'FunctionExpression' ||
  node.type === 'ArrowFunctionExpression';

export const isClass = (node: Node): node is Oxc.Class =>
  node.type === 'ClassDeclaration' || node.type === 'ClassExpression';

export const encloses = (outer: Oxc.Span, inner: Oxc.Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;

/** A node's span with its decorators, which stand before it in `@Module() export class App {}`. */
export function extentOf(node: Node): Oxc.Span {
  const decorated = 'declaration' in node ? node.declaration : node;
  const first = decorated && 'decorators' in decorated ? decorated.decorators?.[0] : undefined;
  return first && first.start < node.start ? { start: first.start, end: node.end } : node;
}

export const placeOf = ({ file }: SourceModule, { start, end }: Oxc.Span): Place => ({ file, start, end });

export const textAt = ({ text }: SourceModule, { start, end }: Oxc.Span): string => text.slice(start, end);

const MAX_LABEL_LENGTH = 60;

/** A node's source on one short line. */
export function sourceOf({ text }: SourceModule, { start, end }: Oxc.Span): string {
  const source =
    end - start > MAX_LABEL_LENGTH ? `…${text.slice(end - MAX_LABEL_LENGTH, end)}` : text.slice(start, end);
  return source.includes('\n') ? source.replace(/\s*\n\s*/g, '') : source;
}

/** Calls a function with each child of a node, in source order. */
export function forEachChild(node: Node, visit: (child: Node, parent: Node) => void): void {
  visitorKeys[node.type]?.forEach((key) => {
    const child = (node as unknown as Record<string, Node | (Node | null)[] | null | undefined>)[key];
    if (Array.isArray(child)) child.forEach((element) => element && visit(element, node));
    else if (child) visit(child, node);
  });
}

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}

/** One node or several, and all that is in them, each before its children. */
export function nodesIn(
  roots: Node | readonly Node[],
  isEntered: (node: Node) => boolean = () => true,
): Node[] {
  const nodes = 'type' in roots ? [roots] : [...roots];
  const add = (child: Node): unknown => nodes.push(child);
  for (const node of nodes) if (isEntered(node)) forEachChild(node, add);
  return nodes;
}

/** Looks through casts, `!`, `?.` chains and the `(0, f)` of compiled code. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
    case 'TSNonNullExpression':
    case 'TSInstantiationExpression':
    case 'ChainExpression':
      return unwrap(node.expression);
    case 'SequenceExpression':
      return node.expressions[0]?.type === 'Literal' && node.expressions[1]
        ? unwrap(node.expressions[1])
        : node;
    default:
      return node;
  }
}

/** The name of a property, when it is written out. */
export function keyName(key: Node, isComputed = false): string | undefined {
  if (key.type === 'Literal') return String(key.value);
  if (key.type === 'PrivateIdentifier') return `#${key.name}`;
  return key.type === 'Identifier' && !isComputed ? key.name : undefined;
}

/** The name that an expression ends in: `b` for `a.b`, `await a.b()` and `b`. */
export function nameOf(wrapped: Node): string | undefined {
  const node = unwrap(wrapped);
  switch (node.type) {
    case 'Identifier':
      return node.name;
    case 'MemberExpression':
      return keyName(node.property, node.computed);
    case 'CallExpression':
      return nameOf(node.callee);
    case 'AwaitExpression':
      return nameOf(node.argument);
    default:
      return undefined;
  }
}

/** The variables that a pattern binds or assigns. */
export function namesIn(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'TSParameterProperty':
      return namesIn(pattern.parameter);
    case 'Property':
      return namesIn(pattern.value);
    case 'ArrayPattern':
      return (pattern.elements as (Node | null)[]).flatMap(namesIn);
    case 'ObjectPattern':
      return (pattern.properties as Node[]).flatMap(namesIn);
    default:
      return [];
  }
}

export function annotationOf(pattern: Node): Oxc.TSType | undefined {
  if (pattern.type === 'TSParameterProperty') return annotationOf(pattern.parameter);
  if (pattern.type === 'AssignmentPattern') return annotationOf(pattern.left);
  return (pattern as { typeAnnotation?: Oxc.TSTypeAnnotation | null }).typeAnnotation?.typeAnnotation;
}

/** Whether a parameter or a property is declared so that it may be missing. Nothing, if it has no type. */
export function isOptional(node: Node): boolean | undefined {
  if (node.type === 'TSParameterProperty') return isOptional(node.parameter);
  if (node.type === 'AssignmentPattern' || ('optional' in node && node.optional)) return true;
  const type = annotationOf(node);
  const choices = type?.type === 'TSUnionType' ? type.types : [type];
  return type && choices.some((choice) => /^TS(Null|Undefined)Keyword$/.test(choice?.type ?? ''));
}

/** Caches what is worked out from a node, for as long as its tree lives. */
export const perNode = perObject;

/** `f.call(…)` and `f.apply(…)` are calls of `f`. */
export const callsItsReceiver = (method: string | undefined): boolean =>
  method === 'call' || method === 'apply';

export const constructorOf = (node: Oxc.Class): Oxc.Function | undefined =>
  node.body.body.find(
    (member): member is Oxc.MethodDefinition =>
      member.type === 'MethodDefinition' && member.kind === 'constructor' && member.value.body !== null,
  )?.value;

export const EQUALITIES = new Set(['===', '!==', '==', '!=']);

/** Whether there is a test of equality anywhere in a node. */
export const comparesValues = perNode((root: Node): boolean =>
  nodesIn(root).some((node) =>
    node.type === 'BinaryExpression'
      ? EQUALITIES.has(node.operator)
      : node.type === 'CallExpression' && nameOf(node) === 'equals',
  ),
);

/** Whether two expressions are one variable, member or literal, however they are laid out. */
export function isSameExpression(first: Node, second: Node): boolean {
  const [a, b] = [unwrap(first), unwrap(second)];
  if (a.type === 'MemberExpression' && b.type === 'MemberExpression') {
    const name = nameOf(a);
    const isSameKey =
      name === undefined ? b.computed && isSameExpression(a.property, b.property) : name === nameOf(b);
    return isSameKey && isSameExpression(a.object, b.object);
  }
  return (
    a.type === b.type &&
    (a.type === 'ThisExpression' || (keyName(a) !== undefined && keyName(a) === keyName(b)))
  );
}

/** Whether a node is `list.length`. */
export const isLengthOf = (list: Node, node: Node): boolean =>
  node.type === 'MemberExpression' && nameOf(node) === 'length' && isSameExpression(node.object, list);

/** The plain assignment that is all of a statement or a block. */
export function onlyAssignmentIn(statement: Node | null): Oxc.AssignmentExpression | undefined {
  const [only, second] = statement?.type === 'BlockStatement' ? statement.body : [statement];
  const write = only?.type === 'ExpressionStatement' && !second ? only.expression : undefined;
  return write?.type === 'AssignmentExpression' && write.operator === '=' ? write : undefined;
}

/** The expressions that a function returns. */
export const returnedBy = perNode((owner: Node): readonly Node[] => {
  const body = isFunction(owner) ? owner.body : null;
  if (body?.type !== 'BlockStatement') return body ? [body] : [];
  return nodesIn(body, (node) => !isFunction(node)).flatMap((node) =>
    node.type === 'ReturnStatement' && node.argument ? [node.argument] : [],
  );
});
