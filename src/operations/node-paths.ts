// The way from a place in the analysis back to the syntax around it.
import { distinctBy } from '../keys/collections.js';
import { placeId, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { isTestFile } from '../index/callers.js';
import type { SourceModule } from '../syntax/loader.js';
import { ancestorsOf, inside, pathIn, type ModulePath } from '../syntax/node-paths.js';
import { isFunction, nameOf, nodesIn, placeOf, unwrap, type Node } from '../syntax/nodes.js';

export { ancestorsOf, inside, pathIn, type ModulePath };

type Span = Pick<Place, 'start' | 'end'>;

export const placeOfPath = ({ module, node }: ModulePath): Place => placeOf(module, node);

export const textOf = ({ text }: SourceModule, { start, end }: Span): string => text.slice(start, end);

export function pathAt(project: Project, place: Place): ModulePath | undefined {
  const module = /\.[cm]?[jt]sx?$/.test(place.file) ? project.load(place.file) : undefined;
  return !module || 'problem' in module ? undefined : pathIn(module, place);
}

export const functionAround = (nodePath: ModulePath): ModulePath | undefined =>
  [...ancestorsOf(nodePath)].find(({ node }) => isFunction(node));

export const statementsOf = (node: Node): readonly Node[] =>
  node.type === 'BlockStatement' ? node.body : [node];

export const argumentsOf = (node: Node): readonly Node[] => ('arguments' in node ? node.arguments : []);

export const parametersOf = ({ node }: ModulePath): readonly Node[] => (isFunction(node) ? node.params : []);

/** The object of a method call. */
export function receiverOf(node: Node): Node | undefined {
  const callee = node.type === 'CallExpression' ? unwrap(node.callee) : undefined;
  return callee?.type === 'MemberExpression' ? callee.object : undefined;
}

/** `a.b.c` for an expression of that form. */
export function dottedName(wrapped: Node): string | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'ThisExpression') return 'this';
  if (node.type !== 'MemberExpression') return node.type === 'Identifier' ? node.name : undefined;
  return `${dottedName(node.object)}.${nameOf(node)}`;
}

export const oneForEachPlace = <T extends { readonly place: Place }>(items: readonly T[]): T[] =>
  distinctBy(items, ({ place }) => placeId(place));

/** How code is operated matters in production only. */
export const outsideTests = <T extends { readonly place: Place }>(
  project: Project,
  items: readonly T[],
): T[] => items.filter(({ place }) => !isTestFile(project, place.file));

/** The variables and properties that some code names. */
export const namesUsedIn = (roots: Node | readonly Node[]): string[] =>
  nodesIn(roots).flatMap((node) => (node.type === 'Identifier' ? node.name : []));

/** What a literal, or one part of a template, says. For a regular expression, its pattern. */
function textOfLiteral(node: Node): string | undefined {
  if (node.type === 'TemplateElement') return node.value.cooked ?? undefined;
  if (node.type !== 'Literal') return undefined;
  return 'regex' in node ? node.regex.pattern : String(node.value);
}

export const textsIn = (roots: Node | readonly Node[]): string[] =>
  nodesIn(roots).flatMap((node) => textOfLiteral(node) ?? []);

/** The value of a string literal, or the start of a template. */
export function stringIn(node: Node | undefined): string | undefined {
  if (node?.type === 'TemplateLiteral') return node.quasis[0] && textOfLiteral(node.quasis[0]);
  return node?.type === 'Literal' && typeof node.value === 'string' ? node.value : undefined;
}

const tokensOf = (root: Node): string =>
  JSON.stringify([nodesIn(root).map(({ type }) => type), namesUsedIn(root), textsIn(root)]);

/** Whether two expressions differ in nothing but their layout. */
export const isSameCode = (a: Node, b: Node): boolean => a.type === b.type && tokensOf(a) === tokensOf(b);

/** Keeps what is worked out about a node. Nodes are compared by identity, so it ends with this parse of the file. */
export const deriveAt = <T>(project: Project, title: string, nodePath: ModulePath, compute: () => T): T =>
  project.derive(`${title} ${placeId(placeOfPath(nodePath))}`, () => {
    project.load(nodePath.module.file);
    return compute();
  });
