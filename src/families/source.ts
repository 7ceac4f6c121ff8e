// The few questions about a key that only the code around it answers.
import type { Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { declarationsOf } from '../trace/syntax/declarations.js';
import { annotationOf, childrenOf, encloses, isFunction, keyName, nameOf } from '../trace/syntax/nodes.js';
import type { Node } from '../trace/syntax/nodes.js';
import { outlineOf, type Routine } from '../trace/syntax/outline.js';

const spanOf = ({ file }: Place, { start, end }: Node): Place => ({ file, start, end });

export function textAt(project: Project, { file, start, end }: Place): string {
  const module = project.load(file);
  return 'problem' in module ? '' : module.text.slice(start, end);
}

/** The nodes around a place, innermost first. A place in a file that is not JavaScript has none. */
function nodesAround(project: Project, place: Place): Node[] {
  const module = /\.(lua|json)$/.test(place.file) ? undefined : project.load(place.file);
  if (!module || 'problem' in module) return [];
  const nodes: Node[] = [];
  let node: Node | undefined = module.program;
  for (; node; node = childrenOf(node).find((child) => encloses(child, place))) nodes.push(node);
  return nodes.reverse();
}

/** The code around a place that is analysed on its own. */
export function routineAt(project: Project, place: Place): Routine | undefined {
  const module = project.load(place.file);
  if ('problem' in module) return undefined;
  const { routineOf } = outlineOf(module);
  return nodesAround(project, place).flatMap((node) => routineOf.get(node) ?? [])[0];
}

/** The innermost function around a place, else its module. */
export function functionAt(project: Project, place: Place): Place {
  const nodes = nodesAround(project, place);
  const node = nodes.find(isFunction) ?? nodes.at(-1);
  return node ? spanOf(place, node) : place;
}

const JOINING_CALL = /^(join|concat|format|replace(All)?)$/;
const LEADS_TO_CALL = /^(ArrayExpression|MemberExpression|TemplateElement|Literal|TS\w+Expression)$/;

function joinsText(node: Node): boolean {
  if (node.type === 'TemplateLiteral') return node.expressions.length > 0;
  if (node.type === 'CallExpression') return JOINING_CALL.test(nameOf(node) ?? '');
  return (
    (node.type === 'BinaryExpression' || node.type === 'AssignmentExpression') &&
    node.operator.startsWith('+')
  );
}

/** The whole template, sum or `join` that has a place as one of its parts. */
export function concatenationAt(project: Project, place: Place): Place | undefined {
  let outermost: Node | undefined;
  for (const node of nodesAround(project, place)) {
    if (joinsText(node)) outermost = node;
    else if (!encloses(place, node) && !LEADS_TO_CALL.test(node.type)) break;
  }
  return outermost && spanOf(place, outermost);
}

/** Whether two places are in two branches of one `if`, `?:` or `switch`. */
export function areAlternatives(project: Project, a: Place, b: Place): boolean {
  const common = a.file === b.file ? nodesAround(project, a).find((node) => encloses(node, b)) : undefined;
  return /^(IfStatement|ConditionalExpression|SwitchStatement)$/.test(common?.type ?? '');
}

/** The text in which a parameter or local variable can be used, if one of that name is in scope at a place. */
export function reachOfLocal(project: Project, place: Place, name: string): string | undefined {
  for (const scope of nodesAround(project, place).slice(0, -1)) {
    const declaration = declarationsOf(scope).values.get(name);
    if (!declaration) continue;
    const node = declaration.type === 'given' ? declaration.pattern : declaration;
    if (!('end' in node) || node.end > place.start) return undefined;
    return textAt(project, { ...place, start: node.end, end: scope.end });
  }
  return undefined;
}

function membersOfType(nodes: readonly Node[], type: Node | undefined): readonly Node[] | undefined {
  if (type?.type === 'TSTypeLiteral') return type.members;
  if (type?.type !== 'TSTypeReference' || type.typeName.type !== 'Identifier') return undefined;
  const { name } = type.typeName;
  const [declared, merged] = nodes.flatMap((node) => declarationsOf(node).types.get(name) ?? []);
  if (!declared || merged) return undefined;
  if (declared.type === 'TSTypeAliasDeclaration') return membersOfType([], declared.typeAnnotation);
  return declared.extends.length === 0 ? declared.body.body : undefined;
}

/** Whether a place is a parameter whose type, written in the same file, is an object of plain data. */
export function isPlainObjectAt(project: Project, place: Place): boolean {
  const name = textAt(project, place);
  if (!/^[\w$]+$/.test(name)) return false;
  const nodes = nodesAround(project, place);
  const [declaration] = nodes.flatMap((node) => declarationsOf(node).values.get(name) ?? []);
  if (declaration?.type !== 'given' || declaration.pattern.type !== 'Identifier') return false;
  const members = membersOfType(nodes, annotationOf(declaration.pattern)) ?? [];
  const isData = (member: Node): boolean =>
    member.type === 'TSPropertySignature' && !/^(toString|length|_.*)$/.test(keyName(member.key) ?? '');
  return members.length > 0 && members.every(isData);
}
