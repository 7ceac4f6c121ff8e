// One walk over a module that lists its functions, calls and writes, so that no one else has to search it.
import type * as Oxc from 'oxc-parser';
import { addTo, firstAtOrAfter } from '../keys/collections.js';
import type { SourceModule } from './loader.js';
import { isWrapped } from './naming.js';
import {
  callsItsReceiver,
  childrenOf,
  isClass,
  isFunction,
  keyName,
  nameOf,
  namesIn,
  perNode,
  unwrap,
  type CallableNode,
  type CallNode,
  type Node,
} from './nodes.js';
import { addsToReceiver, copiesIntoFirstArgument } from './signatures.js';

/** A node and the way up from it. */
export interface NodePath {
  readonly node: Node;
  readonly parent?: NodePath;
}

/**
 * Code that is analysed on its own: a module's top level, a function, or a class's construction.
 * A function that is written as a call's argument belongs to the routine around it.
 */
export interface Routine {
  readonly module: SourceModule;
  readonly node: CallableNode | Oxc.Program;
  readonly nodePath: NodePath;
  readonly parent?: Routine;
  readonly calls: CallSite[];
}

export interface CallSite {
  readonly routine: Routine;
  /** A class stands here as a caller of the constructor that it extends. */
  readonly node: CallNode | Oxc.Class;
  /** The function or method called; empty when its name is computed. */
  readonly name: string;
  /** The name that the receiver ends in. */
  readonly receiver?: string;
  /** The routine that is looked for is an argument here, and the callee may call it. */
  readonly isHandover?: boolean;
}

export interface Write {
  readonly routine: Routine;
  readonly node: Node;
  /** The variable or member that is assigned, or that holds the list or object that is added to. */
  readonly target: Node;
  readonly kind: 'assign' | 'update' | 'add';
}

export interface Outline {
  readonly routines: Routine[];
  readonly routineOf: Map<Node, Routine>;
  /** In source order. */
  readonly calls: CallSite[];
  /** By variable name, or by property name after a dot. */
  readonly writes: Map<string, Write[]>;
  /** Names given to methods by `bind` or `promisify`, with the method's own name. */
  readonly aliases: Map<string, string>;
  /** For each name that is given a value: whether that is always a built-in collection. */
  readonly collections: Map<string, boolean>;
  /** The names that are given an empty list, set or map. */
  readonly emptied: Set<string>;
}

/** In `writes`: a field of `this` whose name is computed, as by `Object.assign(this, values)`. */
export const ANY_FIELD = '.';

/** Nodes with no function, call or write inside them. */
const LEAVES = new Set([
  'Identifier',
  'Literal',
  'TemplateElement',
  'ImportDeclaration',
  'TSTypeAnnotation',
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSTypeParameterInstantiation',
]);

/** The operators that store their right side as it is. */
const PLAIN_ASSIGNMENTS = new Set(['=', '??=', '||=', '&&=']);

const COLLECTION = /^((Weak)?(Map|Set)|Headers|URLSearchParams|FormData|LRU(Cache)?|QuickLRU|TTLCache)$/;

/** Whether a function is a constructor, an argument or called on the spot, and so is no routine of its own. */
function isInline({ node, parent }: NodePath): boolean {
  if (!parent) return false;
  const outer = parent.node;
  if (outer.type === 'MethodDefinition') return outer.kind === 'constructor';
  if (unwrap(outer) === node || (outer.type === 'MemberExpression' && outer.object === node)) {
    return isInline({ node: outer, parent: parent.parent });
  }
  return outer.type === 'CallExpression' || outer.type === 'NewExpression';
}

/** The method in `client.del.bind(client)` or `promisify(client.del)`. */
function boundMethod(wrapped: Node): string | undefined {
  const node = unwrap(wrapped);
  if (node.type !== 'CallExpression') return node.type === 'MemberExpression' ? nameOf(node) : undefined;
  const callee = unwrap(node.callee);
  if (nameOf(callee) === 'bind' && callee.type === 'MemberExpression') return boundMethod(callee.object);
  return nameOf(callee) === 'promisify' && node.arguments[0] ? boundMethod(node.arguments[0]) : undefined;
}

export const isEmptyContainer = (node: Node): boolean =>
  node.type === 'NewExpression'
    ? node.arguments.length === 0 && /^(Set|Map)$/.test(nameOf(node.callee) ?? '')
    : node.type === 'ArrayExpression' && node.elements.length === 0;

class Outliner {
  readonly outline: Outline = {
    routines: [],
    routineOf: new Map(),
    calls: [],
    writes: new Map(),
    aliases: new Map(),
    collections: new Map(),
    emptied: new Set(),
  };

  constructor(private readonly module: SourceModule) {
    const nodePath = { node: module.program };
    // A stack of our own, since a long `+` chain is deeper than the call stack.
    const pending: [NodePath, Routine][] = [[nodePath, this.addRoutine(module.program, nodePath)]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const routine = this.visit(...next);
      for (const node of childrenOf(next[0].node).reverse()) {
        if (!LEAVES.has(node.type)) pending.push([{ node, parent: next[0] }, routine]);
      }
    }
  }

  private addRoutine(node: Routine['node'], nodePath: NodePath, parent?: Routine): Routine {
    const routine = { module: this.module, node, nodePath, parent, calls: [] };
    this.outline.routines.push(routine);
    this.outline.routineOf.set(node, routine);
    return routine;
  }

  private visit(nodePath: NodePath, routine: Routine): Routine {
    const { node } = nodePath;
    if (isClass(node)) {
      const own = this.addRoutine(node, nodePath, routine);
      if (node.superClass) this.addCall({ routine: own, node, name: nameOf(node.superClass) ?? '' });
      return own;
    }
    if (isFunction(node)) {
      for (const name of node.params.flatMap(namesIn)) this.outline.collections.set(name, false);
      if (!isInline(nodePath) || isWrapped(nodePath)) return this.addRoutine(node, nodePath, routine);
      this.outline.routineOf.set(node, routine);
    } else if (node.type === 'CallExpression' || node.type === 'NewExpression') {
      this.visitCall(node, routine);
    } else if (node.type === 'AssignmentExpression') {
      const isPlain = PLAIN_ASSIGNMENTS.has(node.operator);
      this.addWrite({ routine, node, target: unwrap(node.left), kind: isPlain ? 'assign' : 'update' });
      this.addName(nameOf(node.left), node.right);
    } else if (node.type === 'UpdateExpression') {
      this.addWrite({ routine, node, target: unwrap(node.argument), kind: 'update' });
    } else if (node.type === 'VariableDeclarator') {
      this.addName(nameOf(node.id), node.init);
    } else if (node.type === 'Property' || node.type === 'PropertyDefinition') {
      this.addName(keyName(node.key, node.computed), node.value);
    }
    return routine;
  }

  private visitCall(node: CallNode, routine: Routine): void {
    const callee = unwrap(node.callee);
    const [first, second] = node.arguments;
    if (first && second && copiesIntoFirstArgument(nameOf(callee) ?? ''))
      this.addWrite({ routine, node, target: unwrap(first), kind: 'add' });
    if (callee.type !== 'MemberExpression') {
      this.addCall({ routine, node, name: callee.type === 'Super' ? 'super' : (nameOf(callee) ?? '') });
      return;
    }
    const name = nameOf(callee) ?? '';
    this.addCall({ routine, node, name, receiver: nameOf(callee.object) ?? '' });
    const method = callsItsReceiver(name) ? unwrap(callee.object) : undefined;
    const receiver = method?.type === 'MemberExpression' ? (nameOf(method.object) ?? '') : undefined;
    if (method) this.addCall({ routine, node, name: nameOf(method) ?? '', receiver });
    if (addsToReceiver(name)) this.addWrite({ routine, node, target: unwrap(callee.object), kind: 'add' });
  }

  private addCall(site: CallSite): void {
    this.outline.calls.push(site);
    site.routine.calls.push(site);
  }

  private addWrite(write: Write): void {
    const { target } = write;
    if (target.type === 'MemberExpression' && nameOf(target) === undefined) {
      this.addWrite({ ...write, target: unwrap(target.object), kind: 'add' });
      return;
    }
    if (target.type === 'ThisExpression') addTo(this.outline.writes, ANY_FIELD, write);
    for (const name of target.type === 'MemberExpression' ? [`.${nameOf(target)}`] : namesIn(target))
      addTo(this.outline.writes, name, write);
  }

  private addName(name: string | undefined, value: Node | null): void {
    const method = name && value?.type === 'CallExpression' ? boundMethod(value) : undefined;
    if (name && method) this.outline.aliases.set(name, method);
    const { collections, emptied } = this.outline;
    if (name && value && isEmptyContainer(unwrap(value))) emptied.add(name);
    const isBuiltIn = value?.type === 'NewExpression' && COLLECTION.test(nameOf(value.callee) ?? '');
    if (name && value && nameOf(value) !== name)
      collections.set(name, isBuiltIn && collections.get(name) !== false);
  }
}

export const outlineOf = perNode((module: SourceModule): Outline => new Outliner(module).outline);

/** Whether a module only ever gives this name to a `Map`, a `Set` or the like. */
export const isCollection = (module: SourceModule, name: string): boolean =>
  outlineOf(module).collections.get(name) === true;

/** The calls written inside a node. */
export function* callsIn(module: SourceModule, { start, end }: Oxc.Span): Generator<CallSite> {
  const { calls } = outlineOf(module);
  let low = firstAtOrAfter(calls, start, ({ node }) => node.start);
  for (let site = calls[low]; site && site.node.start < end; site = calls[++low]) yield site;
}

function assignedBy(node: Node): Node | null {
  if (node.type === 'AssignmentExpression') return node.left;
  return node.type === 'UpdateExpression' ? node.argument : null;
}

/** The variables that are assigned anywhere inside a node. */
export const assignedIn = perNode((root: Node): readonly string[] => {
  const names = new Set<string>();
  const pending = [root];
  for (const node of pending) {
    for (const name of namesIn(assignedBy(node))) names.add(name);
    for (const child of childrenOf(node)) if (!LEAVES.has(child.type)) pending.push(child);
  }
  return [...names];
});
