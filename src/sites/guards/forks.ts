// The conditionals of some code, and what their sides give.
import { LIMITS } from '../../limits.js';
import { firstAtOrAfter } from '../../keys/collections.js';
import { leaves } from '../../syntax/branches.js';
import type { SourceModule } from '../../syntax/loader.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { bindingAt, pathIn } from '../../syntax/node-paths.js';
import { childrenOf, nameOf, nodesIn, perNode, unwrap, type Node } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { walk } from '../../syntax/variables.js';

export interface Fork {
  readonly test: Node;
  /** In a `switch`: what the test is compared with. */
  readonly label?: Node;
  readonly yes: readonly Node[];
  /** After an `if` that leaves, the statements that follow it. */
  readonly no: readonly Node[];
}

/** A fork with the outcome of its test on a cluster. */
export type Decision = Fork & { readonly onCluster: boolean };

export const statementsIn = (node: Node): readonly Node[] =>
  node.type === 'BlockStatement' || node.type === 'Program' ? node.body : [node];

function forksAt(node: Node, parent: Node): Fork[] {
  const later = (): Node[] => {
    const statements = statementsIn(parent);
    const next = firstAtOrAfter(statements, node.end, ({ start }) => start);
    return statements.slice(next, next + LIMITS.statementsOfFork);
  };
  if (node.type === 'ConditionalExpression')
    return [{ test: node.test, yes: [node.consequent], no: [node.alternate] }];
  if (node.type === 'IfStatement') {
    const otherwise = leaves(node.consequent) ? later() : [];
    const no = node.alternate ? statementsIn(node.alternate) : otherwise;
    return [{ test: node.test, yes: statementsIn(node.consequent), no }];
  }
  if (node.type !== 'SwitchStatement' || node.cases.length > LIMITS.statementsOfFork) return [];
  const { discriminant: test, cases } = node;
  return cases.flatMap((own) => {
    const others = cases.flatMap((other) => (other === own ? [] : other.consequent));
    const no =
      cases.every((other) => other.test) && leaves(own.consequent.at(-1)) ? [...others, ...later()] : others;
    return own.test ? { test, label: own.test, yes: own.consequent.flatMap(statementsIn), no } : [];
  });
}

/** The forks among the children of a node. */
export const forksBelow = (parent: Node): Fork[] =>
  childrenOf(parent).flatMap((node) => forksAt(node, parent));

const FORKS = new Set(['ConditionalExpression', 'IfStatement', 'SwitchStatement']);

export const forksIn = perNode((root: Node): Fork[] => {
  const forks: Fork[] = [];
  walk(root, (node, parent) => FORKS.has(node.type) && forks.push(...forksAt(node, parent)));
  return forks;
});

/** What an expression or a statement hands on: itself, or what it returns, assigns or declares. */
export function resultsOf(wrapped: Node | null): Node[] {
  const node = wrapped && unwrap(wrapped);
  if (!node) return [];
  switch (node.type) {
    case 'ReturnStatement':
    case 'AwaitExpression':
      return resultsOf(node.argument);
    case 'ExpressionStatement':
      return resultsOf(node.expression);
    case 'AssignmentExpression':
      return resultsOf(node.right);
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ init }) => resultsOf(init));
    default:
      return [node];
  }
}

/** The initial value of a variable, or the function that is called, if this module holds it. */
export function definitionOf(module: SourceModule, result: Node): Node | undefined {
  const node = result.type === 'CallExpression' ? unwrap(result.callee) : result;
  if (node.type === 'MemberExpression' && node.object.type === 'ThisExpression' && node !== result)
    return outlineOf(module).routines.find(({ nodePath }) => nameOfDefinition(nodePath) === nameOf(node))
      ?.node;
  const declaration =
    node.type === 'Identifier' ? bindingAt(pathIn(module, node), node.name)?.declaration : undefined;
  if (declaration?.type === 'VariableDeclarator') return declaration.init ?? undefined;
  return declaration?.type === 'FunctionDeclaration' ? declaration : undefined;
}

/** The text of a string, a regular expression or a piece of a template. */
export function textIn(node: Node): string {
  if (node.type === 'Literal') return 'regex' in node ? node.regex.pattern : String(node.value);
  return node.type === 'TemplateElement' ? node.value.raw : '';
}

/** Some code, with the constants and functions of its module that it uses. */
export const withDefinitions = (module: SourceModule, root: Node): Node[] => [
  root,
  ...nodesIn(root).flatMap((node) =>
    node.type === 'Identifier' || node.type === 'CallExpression' ? (definitionOf(module, node) ?? []) : [],
  ),
];
