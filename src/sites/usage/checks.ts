// Whether a function makes sure that a value holds no brace.
import { addTo } from '../../keys/collections.js';
import type { Project } from '../../project/project.js';
import { encloses, nameOf, namesIn, perNode, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { calleeOf, functionNamedBy, variableOf } from './links.js';
import { ELEMENT } from './sources.js';
import {
  argumentsOf,
  dottedName,
  inside,
  nodesIn,
  parametersOf,
  receiverOf,
  spotIn,
  textOf,
  type Spot,
} from './spots.js';

/** A variable and a path of properties in it, within the scope that declares the variable. */
export interface Subject {
  readonly path: readonly string[];
  readonly scope: Spot;
  /** Where the value goes on towards the tag. Absent in a helper that has returned by then. */
  readonly use?: Pick<Node, 'start' | 'end'>;
  readonly depth?: number;
}

const MAX_HELPERS_DEEP = 3;

const SEARCHES = /^(test|match|exec|search|includes|indexOf|has)$/;
const VISITS = /^(forEach|some|every|find|map)$/;
/** Calls that cannot be looked into, and whose names say that they vouch for all that they are given. */
const VOUCHES = /[vV]alid|^(safeP|p)arse(Async|Int)?$|^(assert|check|ensure|verify|is)[A-Z]|^Number$/;
const ONLY_TESTS_PRESENCE = /(String|Empty|Blank|Nil|Null|Defined|Undefined|Array|Present)$|^JSON\./;
/** A brace, or a class of characters. */
const MAY_RULE_OUT_BRACES = /[{}[|]|\\[wWdDpP]/;

function operandsOf(node: Node): readonly Node[] {
  if (node.type === 'BinaryExpression') return /^[!=]==?$/.test(node.operator) ? [node.left, node.right] : [];
  if (node.type === 'ForOfStatement') return [node.right];
  const receiver = receiverOf(node);
  return receiver ? [receiver, ...argumentsOf(node)] : argumentsOf(node);
}

/** The calls, loops and comparisons of a scope, by the variable or the property that they are applied to. */
const testsIn = perNode((scope: Node): Map<string | undefined, Node[]> => {
  const tests = new Map<string | undefined, Node[]>();
  const holdsValues = ({ type }: Node): boolean => /^((Object|Array)Expression|Property)$/.test(type);
  for (const node of nodesIn(scope)) {
    const values = operandsOf(node).flatMap((operand) => nodesIn(operand, holdsValues));
    for (const name of new Set(values.map(dottedName))) addTo(tests, name, node);
  }
  return tests;
});

/** A comparison with an id that is trusted, or a refusal of all but some words. */
function isTellingComparison(operator: string, sides: readonly Node[]): boolean {
  const literal = sides.find((side) => side.type === 'Literal');
  if (literal) return operator.startsWith('!') && Boolean(literal.value);
  return sides.every((side) => nameOf(side) !== 'undefined');
}

/** The text of a literal, or of the literal that a constant holds. */
function literalText(spot: Spot, node: Node): string | undefined {
  const declaration = node.type === 'Identifier' ? variableOf(spot, node.name)?.declaration : undefined;
  const value = declaration?.type === 'VariableDeclarator' ? declaration.init : node;
  return value?.type === 'Literal' ? textOf(spot.module, value) : undefined;
}

/** Whether a search or a replacement may be for braces. One whose pattern is out of sight is taken to be. */
export function looksForBraces(call: Spot): boolean {
  const pattern = operandsOf(call.node)
    .slice(0, 2)
    .map((node) => literalText(call, node))
    .find(Boolean);
  return pattern === undefined || MAY_RULE_OUT_BRACES.test(pattern);
}

const vouchesByName = (callee: Node): boolean =>
  VOUCHES.test(nameOf(callee) ?? '') && !ONLY_TESTS_PRESENCE.test(dottedName(callee) ?? '');

/** Whether a helper or a loop checks the value that it binds to a pattern. */
function isCheckedAs(project: Project, pattern: Node | undefined, subject: Subject): boolean {
  const { path, depth = 0 } = subject;
  return namesIn(pattern ?? null).some((own) => {
    const inner = pattern?.type === 'ObjectPattern' ? path : [own, ...path];
    return (
      inner[0] === own &&
      depth < MAX_HELPERS_DEEP &&
      isChecked(project, { ...subject, path: inner, depth: depth + 1 })
    );
  });
}

/** `name` is what the test is applied to, and `subject.path` goes on from there. */
function isCheckedBy(project: Project, test: Spot, name: string, subject: Subject): boolean {
  const { node } = test;
  const { path, use } = subject;
  const inElement = path[0] === ELEMENT ? path.slice(1) : path;
  if (node.type === 'BinaryExpression')
    return path.length === 0 && isTellingComparison(node.operator, [node.left, node.right]);
  if (node.type === 'ForOfStatement') {
    const variable = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
    return isCheckedAs(project, variable, { ...subject, path: inElement, scope: test });
  }
  if (node.type !== 'CallExpression') return false;
  const isEarlier = !use || node.end <= use.start;
  const inHelper = (scope: Spot): Subject => ({
    ...subject,
    scope,
    use: isEarlier ? undefined : { start: 0, end: 0 },
  });
  const [method, [callback]] = [nameOf(node) ?? '', node.arguments];
  if (
    callback &&
    VISITS.test(method) &&
    dottedName(callback) !== name &&
    callback.type !== 'ObjectExpression'
  ) {
    const visitor = functionNamedBy(project, inside(test, callback));
    if (!visitor) return vouchesByName(callback);
    return isCheckedAs(project, parametersOf(visitor)[0], { ...inHelper(visitor), path: inElement });
  }
  const helper = calleeOf(project, test);
  if (helper) {
    const index = node.arguments.findIndex((one) => dottedName(one) === name);
    const parameter = parametersOf(helper).find(
      ({ type }, at) => at === index || (at < index && type === 'RestElement'),
    );
    const inner = parameter?.type === 'RestElement' ? [ELEMENT, ...path] : path;
    return isCheckedAs(project, parameter, { ...inHelper(helper), path: inner });
  }
  // The call that carries the value to the tag is no check, whatever it is called.
  if (use && encloses(node, use)) return false;
  if (SEARCHES.test(method)) return path.length === 0 && looksForBraces(test);
  // An id that a database has found is one that the application gave out.
  return vouchesByName(unwrap(node.callee)) || (isEarlier && method.startsWith('find'));
}

/** Whether a scope tests a value, or hands it or an object around it to something that does. */
export function isChecked(project: Project, subject: Subject): boolean {
  const { path, scope } = subject;
  return path.some((_, index) => {
    const [name, rest] = [path.slice(0, index + 1).join('.'), path.slice(index + 1)];
    return (testsIn(scope.node).get(name) ?? []).some((test) =>
      isCheckedBy(project, spotIn(scope.module, test), name, { ...subject, path: rest }),
    );
  });
}
