// Follows an expression backwards, through variables, properties, helpers and callers, to where its value comes from.
import { visitsElements } from '../guesses/lists.js';
import type { Project } from '../project/project.js';
import { bindingAt, type Binding } from '../syntax/node-paths.js';
import {
  encloses,
  isFunction,
  keyName,
  nameOf,
  namesIn,
  returnedBy,
  unwrap,
  type Node,
} from '../syntax/nodes.js';
import { outlineOf } from '../syntax/outline.js';
import { calleeOf } from './evaluation.js';
import { callsOf, handoversOf } from './calls.js';
import { argumentsOf, inside, parametersOf, pathIn, type ModulePath } from './node-paths.js';

/** The value at a path of properties in an expression. */
export interface Projection {
  readonly nodePath: ModulePath;
  readonly path: readonly string[];
  /** The call whose result led into this function, and whose arguments alone its parameters hold. */
  readonly entry?: { readonly callee: Node; readonly call: Projection };
}

/** A flow whose node is a use of a parameter. Its path starts at the argument, before any destructuring. */
export interface Parameter extends Projection {
  readonly pattern: Node;
  readonly owner: ModulePath;
}

/** What a search has found, or where it goes on. With neither, it ends on this way. */
export interface Step<T> {
  readonly result?: T;
  readonly next?: readonly Projection[];
}

/** Each method may take over a step, or leave it to the general rules. */
export interface Search<T> {
  inExpression(flow: Projection): Step<T> | undefined;
  /** `subject` is the variable and the path in it. */
  inVariable?(subject: readonly string[], scope: ModulePath, use: ModulePath): Step<T> | undefined;
  inParameter?(parameter: Parameter): Step<T> | undefined;
}

/** The step of a path that stands for any element of a list. */
export const ELEMENT = '[]';
const MAX_STEPS = 400;

export const into = (flow: Projection, node: Node, path = flow.path): Projection => ({
  ...flow,
  nodePath: inside(flow.nodePath, node),
  path,
});

/** The properties that lead to a variable in a destructuring pattern. */
function propertiesTo(pattern: Node, name: string): string[] {
  if (pattern.type === 'AssignmentPattern') return propertiesTo(pattern.left, name);
  if (pattern.type === 'ArrayPattern') return [ELEMENT];
  if (pattern.type !== 'ObjectPattern') return [];
  const property = pattern.properties.find((own) => namesIn(own).includes(name));
  if (property?.type !== 'Property') return [];
  return [keyName(property.key, property.computed) ?? ELEMENT, ...propertiesTo(property.value, name)];
}

/** The list whose elements a callback is given, as in `list.map(callback)` and `map(list, callback)`. */
export function listIteratedWith({ node, parent }: ModulePath): ModulePath | undefined {
  if (parent?.node.type !== 'CallExpression') return undefined;
  const [first, second] = parent.node.arguments;
  const callee = unwrap(parent.node.callee);
  if (!visitsElements(nameOf(callee) ?? '')) return undefined;
  if (first && node === second) return inside(parent, first);
  return node === first && callee.type === 'MemberExpression' ? inside(parent, callee.object) : undefined;
}

function intoCallee(project: Project, call: Projection): Projection[] {
  const callee = calleeOf(project, call.nodePath);
  if (!callee) return [];
  const entry = { callee: callee.node, call };
  return returnedBy(callee.node).map((result) => ({
    nodePath: pathIn(callee.module, result),
    path: call.path,
    entry,
  }));
}

/** What is assigned to a variable or a field within a scope. */
const assignedTo = (name: string, { module, node: scope }: ModulePath): ModulePath[] =>
  (outlineOf(module).writes.get(name) ?? []).flatMap(({ node, kind }) =>
    kind === 'assign' && node.type === 'AssignmentExpression' && encloses(scope, node)
      ? [pathIn(module, node.right)]
      : [],
  );

function partsOf(project: Project, flow: Projection): Projection[] {
  const { node } = flow.nodePath;
  const [first, ...rest] = flow.path;
  if (unwrap(node) !== node) return [into(flow, unwrap(node))];
  switch (node.type) {
    case 'AwaitExpression':
    case 'SpreadElement':
      return [into(flow, node.argument)];
    case 'MemberExpression':
      return [into(flow, node.object, [nameOf(node)?.replace(/^\d+$/, ELEMENT) ?? ELEMENT, ...flow.path])];
    case 'LogicalExpression':
      return node.operator === '&&'
        ? [into(flow, node.right)]
        : [into(flow, node.left), into(flow, node.right)];
    case 'ConditionalExpression':
      return [into(flow, node.consequent), into(flow, node.alternate)];
    case 'CallExpression':
      return intoCallee(project, flow);
    case 'ObjectExpression': {
      const own = node.properties.findLast((one) => one.type === 'Property' && keyName(one.key) === first);
      if (own?.type === 'Property') return [into(flow, own.value, rest)];
      return node.properties
        .filter(({ type }) => type === 'SpreadElement')
        .map((spread) => into(flow, spread));
    }
    default:
      return [];
  }
}

function argumentsAt(call: Projection, { owner, pattern, path }: Parameter): Projection[] {
  const index = parametersOf(owner).indexOf(pattern);
  const given = argumentsOf(call.nodePath.node);
  if (pattern.type !== 'RestElement')
    return given.slice(index, index + 1).map((one) => into(call, one, path));
  return given.slice(index).flatMap((one) => {
    if (one.type === 'SpreadElement') return [into(call, one, path)];
    return path[0] === ELEMENT ? [into(call, one, path.slice(1))] : [];
  });
}

function stepFromParameter<T>(project: Project, flow: Parameter, search: Search<T>): Step<T> {
  const { owner, pattern, path, entry } = flow;
  if (entry?.callee === owner.node) return { next: argumentsAt(entry.call, flow) };
  const isFirst = parametersOf(owner)[0] === pattern;
  const lists = isFirst ? handoversOf(project, owner).flatMap((one) => listIteratedWith(one) ?? []) : [];
  if (lists.length > 0)
    return { next: lists.map((nodePath) => ({ nodePath, path: [ELEMENT, ...path], entry })) };
  return (
    search.inParameter?.(flow) ?? {
      next: callsOf(project, owner)?.flatMap((nodePath) => argumentsAt({ nodePath, path: [] }, flow)),
    }
  );
}

function stepFromDeclaration<T>(
  project: Project,
  flow: Projection,
  name: string,
  { declaration, scope }: Binding,
  search: Search<T>,
): Step<T> {
  if (declaration.type === 'VariableDeclarator') {
    const path = [...propertiesTo(declaration.id, name), ...flow.path];
    if (scope.node.type === 'ForOfStatement')
      return { next: [{ ...flow, nodePath: inside(scope, scope.node.right), path: [ELEMENT, ...path] }] };
    return declaration.init
      ? { next: [{ ...flow, nodePath: pathIn(scope.module, declaration.init), path }] }
      : {};
  }
  if (declaration.type !== 'given' || !isFunction(scope.node)) return {};
  const { pattern } = declaration;
  const path = [...propertiesTo(pattern, name), ...flow.path];
  return stepFromParameter(project, { ...flow, path, pattern, owner: scope }, search);
}

function stepFromVariable<T>(project: Project, flow: Projection, name: string, search: Search<T>): Step<T> {
  const variable = bindingAt(flow.nodePath, name);
  if (!variable) return {};
  const own = search.inVariable?.([name, ...flow.path], variable.scope, flow.nodePath);
  if (own) return own;
  // An earlier assignment may be the one that cleans or cuts the value, so it hides the declaration.
  const latest = assignedTo(name, variable.scope).findLast(
    ({ node }) => node.end <= flow.nodePath.node.start,
  );
  if (latest) return { next: [{ ...flow, nodePath: latest }] };
  return stepFromDeclaration(project, flow, name, variable, search);
}

/** The nearest source of a value that the search is after. */
export function findSource<T>(project: Project, start: ModulePath, search: Search<T>): T | undefined {
  const pending: Projection[] = [{ nodePath: start, path: [] }];
  for (const flow of pending) {
    const { node } = flow.nodePath;
    const { result, next = [] } =
      node.type === 'Identifier'
        ? stepFromVariable(project, flow, node.name, search)
        : (search.inExpression(flow) ?? { next: partsOf(project, flow) });
    if (result !== undefined) return result;
    pending.push(...next.slice(0, MAX_STEPS - pending.length));
  }
  return undefined;
}
