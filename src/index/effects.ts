// A function's summary: what it may do to its parameters, to `this` and to the variables that it captures.
import { addTo } from '../keys/collections.js';
import { LIMITS } from '../limits.js';
import { declarationsOf } from '../syntax/declarations.js';
import {
  isFunction,
  keyName,
  nameOf,
  perNode,
  type CallNode,
  type FunctionNode,
  type Node,
} from '../syntax/nodes.js';
import { changesFirstArgument, changesReceiver, signatureOfMethod } from '../syntax/signatures.js';
import { Variables, variablesOf, walk } from '../syntax/variables.js';
import {
  accessesOf,
  below,
  copiedElementsIn,
  elementsIn,
  elementsOfReceiver,
  referencesIn,
  type Access,
  type Action,
  type PropertyPath,
  type Reference,
} from './accesses.js';

/** The position of a parameter, or the name of a captured variable or `this`. */
export type Root = number | string;

export type Effect = Action & { readonly path: PropertyPath };

interface Captured {
  readonly name: string;
  readonly isAssigned: boolean;
  readonly effects: readonly Effect[];
}

export interface Summary {
  readonly effects: ReadonlyMap<Root, readonly Effect[]>;
  /** The variables around it that it does something with, and `this`. */
  readonly captured: readonly Captured[];
  /** Where a call in the function finds its callee, if that is in a captured variable or `this`. */
  calleeOf(call: CallNode): Reference | undefined;
}

interface Origin {
  readonly root: Root;
  readonly path: PropertyPath;
}

/** The way from a value to each variable that a pattern takes out of it. */
function sharesIn(pattern: Node | null, path: PropertyPath = []): Reference[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [{ variable: pattern.name, path }];
    case 'AssignmentPattern':
      return sharesIn(pattern.left, path);
    case 'RestElement':
      return sharesIn(pattern.argument, path);
    case 'TSParameterProperty':
      return sharesIn(pattern.parameter, path);
    case 'Property':
      return sharesIn(pattern.value, [...path, keyName(pattern.key, pattern.computed)]);
    case 'ObjectPattern':
      return (pattern.properties as Node[]).flatMap((part) => sharesIn(part, path));
    case 'ArrayPattern':
      return (pattern.elements as (Node | null)[]).flatMap((part) => sharesIn(part, [...path, undefined]));
    default:
      return [];
  }
}

/** In `[key, value]`, the second may be the element itself, of a map or of `Object.entries`. */
function takersOf(pattern: Node): Node[] {
  const value = pattern.type === 'ArrayPattern' ? pattern.elements[1] : undefined;
  return value ? [pattern, value] : [pattern];
}

/** Stands for the elements of a variable that holds a copy of a collection. */
const elementsOf = (variable: string): string => `${variable} []`;

/** The patterns that a node binds to objects which are already there. */
function bindingsIn(node: Node): { readonly pattern: Node; readonly sources: readonly Reference[] }[] {
  if (node.type === 'VariableDeclarator') return [{ pattern: node.id, sources: referencesIn(node.init) }];
  if (node.type === 'AssignmentExpression')
    return [{ pattern: node.left, sources: referencesIn(node.right) }];
  if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration') {
    const sources = elementsIn(node.right);
    return node.left.declarations.flatMap(({ id }) => takersOf(id)).map((pattern) => ({ pattern, sources }));
  }
  if (node.type !== 'CallExpression' || !signatureOfMethod(nameOf(node))?.visitsElements) return [];
  const [callback] = node.arguments;
  const parameters = callback && isFunction(callback) ? callback.params.slice(0, 2) : [];
  return parameters.flatMap(takersOf).map((pattern) => ({ pattern, sources: elementsOfReceiver(node) }));
}

class Summariser implements Summary {
  readonly effects = new Map<Root, Effect[]>();
  readonly captured: readonly Captured[];
  private readonly variables: Variables;
  /** What each local variable may hold. */
  private readonly aliases = new Map<string, Reference[]>();
  private readonly origins = new Map<string, readonly Origin[]>();

  constructor(private readonly node: FunctionNode) {
    this.variables = variablesOf(node);
    const nodes: Node[] = [node];
    walk(node, (inner) => nodes.push(inner));
    for (const inner of nodes) this.addAliases(inner);
    for (const inner of nodes) for (const access of accessesOf(inner)) this.addEffect(access, inner);
    this.captured = [...this.effects].flatMap(([name, effects]) =>
      typeof name === 'string' ? { name, effects, isAssigned: effects.some(assignsVariable) } : [],
    );
  }

  calleeOf(call: CallNode): Reference | undefined {
    const [only, second] = referencesIn(call.callee).flatMap((callee) =>
      this.originsOf(this.at(callee, call)),
    );
    return typeof only?.root === 'string' && !second ? { variable: only.root, path: only.path } : undefined;
  }

  private at({ variable, path }: Reference, node: Node): Reference {
    return { variable: this.variables.named([variable], node)[0] ?? variable, path };
  }

  /** A variable of a block or a callback is named with its place. */
  private isCaptured(variable: string): boolean {
    return (
      !variable.includes(' ') && variable !== 'arguments' && !declarationsOf(this.node).values.has(variable)
    );
  }

  private addAliases(node: Node): void {
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier') {
      const copy = this.at({ variable: node.id.name, path: [] }, node);
      for (const source of copiedElementsIn(node.init))
        addTo(this.aliases, elementsOf(copy.variable), this.at(source, node));
    }
    for (const { pattern, sources } of bindingsIn(node)) {
      for (const share of sources.length > 0 ? sharesIn(pattern) : []) {
        for (const source of sources)
          addTo(this.aliases, this.at(share, pattern).variable, below(this.at(source, node), ...share.path));
      }
    }
  }

  private addEffect(access: Access, node: Node): void {
    const reference = this.at(access, node);
    const isRebinding = access.kind === 'assign' && access.path.length === 0;
    if (isRebinding && !this.isCaptured(reference.variable)) return;
    for (const { root, path } of this.originsOf(reference)) addTo(this.effects, root, { ...access, path });
  }

  private originsOf({ variable, path }: Reference): Origin[] {
    let origins = this.origins.get(variable);
    if (!origins) {
      // `node = node.next` comes back to itself.
      this.origins.set(variable, []);
      const aliased = (this.aliases.get(variable) ?? []).flatMap((source) => this.originsOf(source));
      origins = this.isCaptured(variable)
        ? [{ root: variable, path: [] }]
        : [...this.parameterOrigins(variable), ...aliased].slice(0, LIMITS.aliases);
      this.origins.set(variable, origins);
    }
    const own = origins.map((origin) => ({ root: origin.root, path: [...origin.path, ...path] }));
    const isInCopy = path.length > 0 && this.aliases.has(elementsOf(variable));
    return isInCopy
      ? [...own, ...this.originsOf({ variable: elementsOf(variable), path: path.slice(1) })]
      : own;
  }

  private parameterOrigins(variable: string): Origin[] {
    return this.node.params.flatMap((pattern, root) =>
      sharesIn(pattern).flatMap((share) => (share.variable === variable ? { root, path: share.path } : [])),
    );
  }
}

export const summaryOf = perNode((node: FunctionNode): Summary => new Summariser(node));

export const assignsVariable = ({ kind, path }: Effect): boolean => kind === 'assign' && path.length === 0;

/** An assignment, or a call of a built-in that changes its receiver or its first argument. */
export function isPlainWrite(action: Action): boolean {
  if (action.kind === 'pass')
    return (
      action.position === 0 &&
      action.inside.length === 0 &&
      changesFirstArgument(nameOf(action.call.callee) ?? '')
    );
  return action.kind === 'assign' || (action.kind === 'call' && changesReceiver(action.method));
}

/** The last step of a path that asks about what a list holds. */
export const ELEMENTS = '[]';

/** Whether two paths may name the same property, as far as the first one goes. */
export const mayLeadTo = (path: PropertyPath, wanted: PropertyPath): boolean =>
  path.length <= wanted.length &&
  path.every(
    (step, index) => step === undefined || (wanted[index] ?? step) === step || wanted[index] === ELEMENTS,
  );
