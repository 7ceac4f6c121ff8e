// The ways in which code can change what a variable holds, or hand it to other code that can.
import type * as Oxc from 'oxc-parser';
import { keyName, nameOf, namesIn, unwrap, type CallNode, type Node } from '../syntax/nodes.js';
import { sharesElements, signatureOfMethod } from '../syntax/signatures.js';
import { SELF } from '../syntax/variables.js';

/** Property names, from the outside in. One that is computed is left unset, and may be any. */
export type PropertyPath = readonly (string | undefined)[];

/** `a.b[c]` is the variable `a` with the path `b`, unset. `this` counts as a variable. */
export interface Reference {
  readonly variable: string;
  readonly path: PropertyPath;
}

export type Action =
  /** With an empty path, the variable itself is assigned. */
  | { readonly kind: 'assign' }
  /** Without a `method`, the value itself is called. A computed name is empty. */
  | { readonly kind: 'call'; readonly method?: string }
  /** `inside` is the way to the value within the argument, as for `{ keys }`. A spread hides the position. */
  | {
      readonly kind: 'pass';
      readonly call: CallNode;
      readonly position?: number;
      readonly inside: PropertyPath;
    }
  /** It is returned or put in another object, through which it may be changed later. */
  | { readonly kind: 'store' };

export type Access = Reference & Action;

export const below = ({ variable, path }: Reference, ...steps: PropertyPath): Reference => ({
  variable,
  path: [...path, ...steps],
});

/** The objects that an expression may give without making them. */
export function referencesIn(wrapped: Node | null): Reference[] {
  const node = wrapped && unwrap(wrapped);
  switch (node?.type) {
    case 'Identifier':
      return [{ variable: node.name, path: [] }];
    case 'ThisExpression':
    case 'Super':
      return [{ variable: SELF, path: [] }];
    case 'MemberExpression':
      return referencesIn(node.object).map((owner) => below(owner, keyName(node.property, node.computed)));
    case 'AwaitExpression':
      return referencesIn(node.argument);
    case 'AssignmentExpression':
      return referencesIn(node.left);
    case 'LogicalExpression':
      return [node.left, node.right].flatMap(referencesIn);
    case 'ConditionalExpression':
      return [node.consequent, node.alternate].flatMap(referencesIn);
    case 'CallExpression':
      return signatureOfMethod(nameOf(node))?.givesElement ? elementsOfReceiver(node) : [];
    default:
      return [];
  }
}

/** The elements that an expression puts in a new collection, as `[...list]` and `map.values()` do. */
export function copiedElementsIn(wrapped: Node | null): Reference[] {
  const node = wrapped && unwrap(wrapped);
  if (node?.type === 'ArrayExpression')
    return node.elements.flatMap((element) =>
      element?.type === 'SpreadElement' ? elementsIn(element.argument) : referencesIn(element),
    );
  if (node?.type !== 'CallExpression' || !sharesElements(nameOf(node))) return [];
  const callee = unwrap(node.callee);
  const isStatic = callee.type === 'MemberExpression' && /^(Object|Array)$/.test(nameOf(callee.object) ?? '');
  return isStatic ? elementsIn(node.arguments[0] ?? null) : elementsOfReceiver(node);
}

export const elementsIn = (node: Node | null): Reference[] => [
  ...referencesIn(node).map((collection) => below(collection, undefined)),
  ...copiedElementsIn(node),
];

export function elementsOfReceiver(call: Oxc.CallExpression): Reference[] {
  const callee = unwrap(call.callee);
  return callee.type === 'MemberExpression' ? elementsIn(callee.object) : [];
}

/** The same, with those that a list or an object literal is made of. */
function heldBy(wrapped: Node | null, inside: PropertyPath = []): (Reference & { inside: PropertyPath })[] {
  const node = wrapped && unwrap(wrapped);
  if (node?.type === 'ArrayExpression')
    return node.elements.flatMap((element) => heldBy(element, [...inside, undefined]));
  if (node?.type !== 'ObjectExpression')
    return referencesIn(node).map(({ variable, path }) => ({ variable, path, inside }));
  return node.properties.flatMap((entry) =>
    entry.type === 'Property'
      ? heldBy(entry.value, [...inside, keyName(entry.key, entry.computed)])
      : heldBy(entry.argument, inside),
  );
}

/** The variables and members that a pattern assigns. */
function targetsOf(wrapped: Node | null): Reference[] {
  const node = wrapped && unwrap(wrapped);
  if (node?.type === 'ArrayPattern') return (node.elements as (Node | null)[]).flatMap(targetsOf);
  if (node?.type === 'ObjectPattern') return (node.properties as Node[]).flatMap(targetsOf);
  if (node?.type === 'Property') return targetsOf(node.value);
  if (node?.type === 'RestElement') return targetsOf(node.argument);
  return node?.type === 'AssignmentPattern' ? targetsOf(node.left) : referencesIn(node);
}

const doing = (references: readonly Reference[], action: Action): Access[] =>
  references.map(({ variable, path }) => ({ variable, path, ...action }));

const stored = (value: Node | null): Access[] => doing(heldBy(value), { kind: 'store' });

function accessesOfCall(call: CallNode): Access[] {
  const callee = unwrap(call.callee);
  const called =
    callee.type === 'MemberExpression' && call.type === 'CallExpression'
      ? doing(referencesIn(callee.object), { kind: 'call', method: nameOf(callee) ?? '' })
      : doing(referencesIn(callee), { kind: 'call' });
  const firstSpread = call.arguments.findIndex(({ type }) => type === 'SpreadElement');
  const passed = call.arguments.flatMap((argument, index) => {
    const position = firstSpread < 0 || index < firstSpread ? index : undefined;
    return heldBy(argument).map(({ variable, path, inside }): Access => ({
      variable,
      path,
      kind: 'pass',
      call,
      position,
      inside,
    }));
  });
  return [...called, ...passed];
}

/** What one node does, without the nodes inside it. */
export function accessesOf(node: Node): Access[] {
  switch (node.type) {
    case 'AssignmentExpression':
      return [...doing(targetsOf(node.left), { kind: 'assign' }), ...stored(node.right)];
    case 'UpdateExpression':
      return doing(targetsOf(node.argument), { kind: 'assign' });
    case 'UnaryExpression':
      return node.operator === 'delete' ? doing(targetsOf(node.argument), { kind: 'assign' }) : [];
    case 'CallExpression':
    case 'NewExpression':
      return accessesOfCall(node);
    case 'VariableDeclarator':
      return doing(
        heldBy(node.init).filter(({ inside }) => inside.length > 0),
        { kind: 'store' },
      );
    case 'TSParameterProperty':
      return namesIn(node).map((variable) => ({ variable, path: [], kind: 'store' }));
    case 'ReturnStatement':
      return stored(node.argument);
    case 'ArrowFunctionExpression':
      return stored(node.body);
    default:
      return [];
  }
}
