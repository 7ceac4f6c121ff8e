// What the declaration of a variable says about the key that names it.
import type { Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { declarationsOf } from '../trace/syntax/declarations.js';
import { annotationOf, childrenOf, isFunction, keyName, type Node } from '../trace/syntax/nodes.js';
import { nodesAround, textAt } from './source.js';

interface Local {
  /** The parameter or the declarator. */
  readonly node: Node;
  /** The function, block or loop that declares it, and the nodes around that. */
  readonly scopes: readonly [Node, ...Node[]];
}

/** The parameter or local variable that a name means at a place. */
export function localAt(project: Project, place: Place, name: string): Local | undefined {
  const nodes = nodesAround(project, place);
  for (const [index, scope] of nodes.slice(0, -1).entries()) {
    const declaration = declarationsOf(scope).values.get(name);
    if (!declaration) continue;
    const node = declaration.type === 'given' ? declaration.pattern : declaration;
    return 'end' in node && node.end <= place.start
      ? { node, scopes: [scope, ...nodes.slice(index + 1)] }
      : undefined;
  }
  return undefined;
}

export function isUnused({ node: declaration, scopes: [scope] }: Local, name: string): boolean {
  const pending = [scope];
  for (const node of pending) {
    if (node.type === 'Identifier' && node.name === name) return false;
    for (const child of childrenOf(node)) if (child.end > declaration.end) pending.push(child);
  }
  return true;
}

/** The variable that is all that a place holds. */
function variableAt(project: Project, place: Place): Local | undefined {
  const name = textAt(project, place);
  return /^[\w$]+$/.test(name) ? localAt(project, place, name) : undefined;
}

/** Whether a place holds the element of a `for…of` loop, or the parameter of a callback. */
export function isElementAt(project: Project, place: Place): boolean {
  const [scope, parent] = variableAt(project, place)?.scopes ?? [];
  return (
    scope !== undefined &&
    (scope.type === 'ForOfStatement' || (isFunction(scope) && parent?.type === 'CallExpression'))
  );
}

const annotationOfLocal = ({ node }: Local): Node | undefined =>
  node.type === 'Identifier' ? annotationOf(node) : undefined;

/** The type of a parameter, as it is written. */
export function typeNameAt(project: Project, place: Place, name: string): string {
  const local = localAt(project, place, name);
  const type = local && annotationOfLocal(local);
  return type ? textAt(project, { ...place, start: type.start, end: type.end }) : '';
}

function membersOfType(scopes: readonly Node[], type: Node | undefined): readonly Node[] | undefined {
  if (type?.type === 'TSTypeLiteral') return type.members;
  if (type?.type !== 'TSTypeReference' || type.typeName.type !== 'Identifier') return undefined;
  const { name } = type.typeName;
  const [declared, merged] = scopes.flatMap((node) => declarationsOf(node).types.get(name) ?? []);
  if (!declared || merged) return undefined;
  if (declared.type === 'TSTypeAliasDeclaration') return membersOfType([], declared.typeAnnotation);
  return declared.extends.length === 0 ? declared.body.body : undefined;
}

/** A string has a `length`, and a branded string a marker such as `__brand`. */
const isData = (member: Node): boolean =>
  member.type === 'TSPropertySignature' && !/^(toString|length|__.*)$/.test(keyName(member.key) ?? '');

/** Whether a place holds a parameter whose type, written in the same file, is an object of plain data. */
export function isPlainObjectAt(project: Project, place: Place): boolean {
  const local = variableAt(project, place);
  const members = (local && membersOfType(local.scopes, annotationOfLocal(local))) ?? [];
  return members.length > 0 && members.every(isData);
}
