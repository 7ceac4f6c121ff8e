// The ways in which one variable comes to hold the objects of another, so that a change through it changes both.
import { isFunction, nameOf, namesIn, nodesIn, unwrap, type Node } from '../syntax/nodes.js';
import { addsToReceiver } from '../syntax/signatures.js';
import { SELF } from '../syntax/variables.js';

/** The variable that an expression starts from: `a` for `a.b().c`. */
function rootOf(wrapped: Node): string[] {
  const node = unwrap(wrapped);
  if (node.type === 'MemberExpression')
    return node.object.type === 'ThisExpression' ? [SELF] : rootOf(node.object);
  if (node.type === 'CallExpression') return rootOf(node.callee);
  if (node.type === 'LogicalExpression' || node.type === 'AssignmentExpression') return rootOf(node.left);
  if (node.type === 'AwaitExpression' || node.type === 'SpreadElement') return rootOf(node.argument);
  return namesIn(node);
}

const isLiteral = ({ type }: Node): boolean => type === 'ObjectExpression' || type === 'ArrayExpression';

/** The variables whose objects a value may be, hold or capture. */
function sharedWith(wrapped: Node): string[] {
  const node = unwrap(wrapped);
  switch (node.type) {
    case 'NewExpression':
    case 'CallExpression':
      return [
        ...sharedWith(node.callee),
        ...node.arguments.flatMap((argument) =>
          isLiteral(argument) ? sharedWith(argument) : namesIn(argument),
        ),
      ];
    case 'MemberExpression':
      return sharedWith(node.object);
    case 'AwaitExpression':
    case 'SpreadElement':
      return sharedWith(node.argument);
    case 'LogicalExpression':
      return [node.left, node.right].flatMap(sharedWith);
    case 'ConditionalExpression':
      return [node.consequent, node.alternate].flatMap(sharedWith);
    case 'ThisExpression':
      return [SELF];
    default:
      return isLiteral(node)
        ? nodesIn(node).flatMap((part) => (part.type === 'ThisExpression' ? SELF : namesIn(part)))
        : rootOf(node);
  }
}

export interface Sharing {
  readonly sources: readonly string[];
  readonly holders: readonly string[];
  /** Where the holders are in scope. */
  readonly within: Node;
}

/** What one node shares, without the nodes inside it. */
export function sharingsIn(node: Node): Sharing[] {
  switch (node.type) {
    case 'VariableDeclarator':
      return node.init ? [{ sources: sharedWith(node.init), holders: namesIn(node.id), within: node }] : [];
    case 'AssignmentExpression':
      return [{ sources: sharedWith(node.right), holders: rootOf(node.left), within: node }];
    case 'ForOfStatement': {
      const { left, right, body } = node;
      const patterns = left.type === 'VariableDeclaration' ? left.declarations.map(({ id }) => id) : [left];
      return [{ sources: sharedWith(right), holders: patterns.flatMap(namesIn), within: body }];
    }
    case 'CallExpression': {
      const name = nameOf(node);
      if (name === 'set' || addsToReceiver(name ?? ''))
        return [{ sources: node.arguments.flatMap(sharedWith), holders: rootOf(node), within: node }];
      return node.arguments.filter(isFunction).map((callback) => ({
        sources: sharedWith(node),
        holders: callback.params.flatMap(namesIn),
        within: callback.body ?? callback,
      }));
    }
    default:
      return [];
  }
}
