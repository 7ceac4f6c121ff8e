// The branches that a module's functions are written on, or are picked on by name.
import type * as Oxc from 'oxc-parser';
import { addTo } from '../../keys/collections.js';
import { childrenOf, isClass, isFunction, nameOf, type Node } from './nodes.js';
import type { Trail } from './outline.js';

/** Control comes here only if `test` has the truth `holds`. In a `switch`, it is compared with `label`. */
export interface Branch {
  readonly test: Node;
  readonly label?: Node;
  readonly holds: boolean;
  /** Where the test is evaluated. */
  readonly trail: Trail;
}

export interface Branching {
  readonly ofDefinitions: ReadonlyMap<Node, readonly Branch[]>;
  /** For each use of a name as a value, as in `flag ? each : all`, if all uses of that name are on branches. */
  readonly ofPicks: ReadonlyMap<string, readonly (readonly Branch[])[]>;
}

function leaves(statement: Node | undefined): boolean {
  if (statement?.type === 'BlockStatement') return leaves(statement.body.at(-1));
  return /^(Return|Throw|Break|Continue)Statement$/.test(statement?.type ?? '');
}

/** A case that ends in a jump does not fall into another, so the others run only if it does not match. */
const branchesOfCase = (trail: Trail, { discriminant, cases }: Oxc.SwitchStatement, own: Node): Branch[] =>
  cases.flatMap((other) =>
    other !== own && other.test && leaves(other.consequent.at(-1))
      ? { test: discriminant, label: other.test, holds: false, trail }
      : [],
  );

function branchesInto(trail: Trail, child: Node): Branch[] {
  const { node } = trail;
  switch (node.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
      return child === node.test ? [] : [{ test: node.test, holds: child === node.consequent, trail }];
    case 'LogicalExpression':
      return child === node.right && node.operator !== '??'
        ? [{ test: node.left, holds: node.operator === '&&', trail }]
        : [];
    default:
      return [];
  }
}

/** What holds for the statements after `if (flag) return`. */
function branchesAfter(trail: Trail): Branch[] {
  const { node } = trail;
  const isExit = node.type === 'IfStatement' && !node.alternate && leaves(node.consequent);
  return isExit ? [{ test: node.test, holds: false, trail }] : [];
}

/** Whether a name stands where it is defined or assigned, or is a property's. */
function isLabel(node: Node, parent: Node): boolean {
  if (parent.type === 'AssignmentExpression') return node === parent.left;
  if (parent.type === 'MemberExpression') return node === parent.property;
  return ('id' in parent && node === parent.id) || ('key' in parent && node === parent.key);
}

const isOwnName = (node: Node): boolean =>
  node.type === 'Identifier' || (node.type === 'MemberExpression' && node.object.type === 'ThisExpression');

/** Only the tests that `isOfInterest` accepts make branches. */
export function branchingOf(program: Oxc.Program, isOfInterest: (test: Node) => boolean): Branching {
  const ofDefinitions = new Map<Node, readonly Branch[]>();
  const ofPicks = new Map<string, (readonly Branch[])[]>();
  const usedFreely = new Set<string>();
  const noteUse = (node: Node, parent: Node, branches: readonly Branch[]): void => {
    const name = isOwnName(node) && !isLabel(node, parent) ? nameOf(node) : undefined;
    if (name === undefined) return;
    if (branches.length === 0) usedFreely.add(name);
    else if (parent.type !== 'CallExpression' || node !== parent.callee) addTo(ofPicks, name, branches);
  };
  const extended = (branches: readonly Branch[], more: Branch[]): readonly Branch[] =>
    more.length === 0
      ? branches
      : [...branches, ...more.filter(({ test, label }) => isOfInterest(label ?? test))];

  const pending: (readonly [Trail, readonly Branch[]])[] = [[{ node: program }, []]];
  for (const [parent, around] of pending) {
    const outer = parent.node;
    let later = around;
    for (const node of childrenOf(outer)) {
      const trail = { node, parent };
      const isCase = outer.type === 'SwitchStatement' && node.type === 'SwitchCase';
      // A declared function is hoisted above the exits before it.
      const branches = extended(
        node.type === 'FunctionDeclaration' ? around : later,
        isCase ? branchesOfCase(parent, outer, node) : branchesInto(parent, node),
      );
      if (branches.length > 0 && (isFunction(node) || isClass(node))) ofDefinitions.set(node, branches);
      noteUse(node, outer, branches);
      pending.push([trail, branches]);
      if (outer.type !== 'IfStatement') later = extended(later, branchesAfter(trail));
    }
  }
  for (const name of usedFreely) ofPicks.delete(name);
  return { ofDefinitions, ofPicks };
}
