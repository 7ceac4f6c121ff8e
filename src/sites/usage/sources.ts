// Follows an expression backwards, through variables, properties and callers, to where its value comes from.
import type { Project } from '../../project/project.js';
import { declarationsOf, type Declaration } from '../../trace/syntax/declarations.js';
import { isFunction, keyName, nameOf, namesIn, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { ancestorsOf, callsOf, inside, spotIn, type Spot } from './spots.js';

/** The value at a path of properties in an expression. */
export interface Flow {
  readonly spot: Spot;
  readonly path: readonly string[];
}

/** A flow whose spot is a use of a parameter. Its path starts at the argument, before any destructuring. */
export interface Parameter extends Flow {
  readonly pattern: Node;
  readonly owner: Spot;
  /** Absent for a callback. */
  readonly calls?: readonly Spot[];
}

export interface Search<T> {
  /** The flows whose values an expression passes on, where that depends on what is looked for. */
  through(flow: Flow): Flow[];
  /** Whether the scope that declares a variable makes the value in it harmless. */
  isChecked(subject: readonly string[], scope: Spot): boolean;
  inExpression?(flow: Flow): T | undefined;
  inParameter(parameter: Parameter): T | undefined;
}

/** The step of a path that stands for any element of a list. */
const ELEMENT = '[]';
const MAX_STEPS = 200;

export const into = (flow: Flow, node: Node, path = flow.path): Flow => ({
  spot: inside(flow.spot, node),
  path,
});

/** The properties that lead to a variable in a destructuring pattern. */
function pathIn(pattern: Node, name: string): string[] {
  if (pattern.type === 'AssignmentPattern') return pathIn(pattern.left, name);
  if (pattern.type === 'ArrayPattern') return [ELEMENT];
  if (pattern.type !== 'ObjectPattern') return [];
  const property = pattern.properties.find((own) => namesIn(own).includes(name));
  if (property?.type !== 'Property') return [];
  return [keyName(property.key, property.computed) ?? ELEMENT, ...pathIn(property.value, name)];
}

function declarationOf(spot: Spot, name: string): { declaration: Declaration; scope: Spot } | undefined {
  for (const scope of ancestorsOf(spot)) {
    const declaration = declarationsOf(scope.node).values.get(name);
    if (declaration) return { declaration, scope };
  }
  return undefined;
}

function partsOf(flow: Flow): Flow[] | undefined {
  const { node } = flow.spot;
  const [first, ...rest] = flow.path;
  if (unwrap(node) !== node) return [into(flow, unwrap(node))];
  switch (node.type) {
    case 'AwaitExpression':
    case 'SpreadElement':
      return [into(flow, node.argument)];
    case 'MemberExpression':
      return [into(flow, node.object, [nameOf(node) ?? ELEMENT, ...flow.path])];
    case 'LogicalExpression':
      return [into(flow, node.left), into(flow, node.right)];
    case 'ConditionalExpression':
      return [into(flow, node.consequent), into(flow, node.alternate)];
    case 'ObjectExpression': {
      const own = node.properties.findLast((one) => one.type === 'Property' && keyName(one.key) === first);
      if (own?.type === 'Property') return [into(flow, own.value, rest)];
      return node.properties
        .filter(({ type }) => type === 'SpreadElement')
        .map((spread) => into(flow, spread));
    }
    default:
      return undefined;
  }
}

function argumentsFor({ owner: { node }, pattern, path, calls = [] }: Parameter): Flow[] {
  const index = isFunction(node) ? (node.params as Node[]).indexOf(pattern) : -1;
  return calls.flatMap((call) => {
    const argument = 'arguments' in call.node ? call.node.arguments[index] : undefined;
    return argument && pattern.type !== 'RestElement' ? [{ spot: inside(call, argument), path }] : [];
  });
}

function stepFromVariable<T>(project: Project, flow: Flow, name: string, search: Search<T>): Step<T> {
  const found = declarationOf(flow.spot, name);
  if (!found || search.isChecked([name, ...flow.path], found.scope)) return { next: [] };
  const { declaration, scope } = found;
  if (declaration.type === 'VariableDeclarator') {
    const path = [...pathIn(declaration.id, name), ...flow.path];
    if (scope.node.type === 'ForOfStatement')
      return { next: [{ spot: inside(scope, scope.node.right), path: [ELEMENT, ...path] }] };
    return { next: declaration.init ? [{ spot: spotIn(scope.module, declaration.init), path }] : [] };
  }
  if (declaration.type !== 'given' || !isFunction(scope.node)) return { next: [] };
  const { pattern } = declaration;
  const path = [...pathIn(pattern, name), ...flow.path];
  const parameter = { spot: flow.spot, path, pattern, owner: scope, calls: callsOf(project, scope) };
  return { result: search.inParameter(parameter), next: argumentsFor(parameter) };
}

interface Step<T> {
  readonly result?: T;
  readonly next: readonly Flow[];
}

/** The nearest source of a value that the search is after. */
export function findSource<T>(project: Project, start: Spot, search: Search<T>): T | undefined {
  const pending: Flow[] = [{ spot: start, path: [] }];
  for (const flow of pending) {
    const { node } = flow.spot;
    const { result, next }: Step<T> =
      node.type === 'Identifier'
        ? stepFromVariable(project, flow, node.name, search)
        : { result: search.inExpression?.(flow), next: partsOf(flow) ?? search.through(flow) };
    if (result !== undefined) return result;
    pending.push(...next.slice(0, MAX_STEPS - pending.length));
  }
  return undefined;
}
