// Most of a function that calls Redis has nothing to do with the call. This finds, by its variables alone, the
// loops and statements that can be left out.
import { addTo, firstAtOrAfter } from '../keys/collections.js';
import {
  childrenOf,
  encloses,
  isFunction,
  nameOf,
  namesIn,
  perNode,
  type CallNode,
  type Node,
} from '../syntax/nodes.js';
import { changesReceiver, signatureOfMethod } from '../syntax/signatures.js';
import { SELF, Variables, variablesOf, walk } from '../syntax/variables.js';
import { accessesOf } from './accesses.js';
import { isPlainWrite } from './effects.js';
import { sharingsIn } from './sharing.js';

const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;

const holdsFunction = (node: Node): boolean =>
  isFunction(node) || (node.type === 'CallExpression' && node.arguments.some(isFunction));

/** One `router.post('/path', handler)` has no bearing on the handler of the next. */
function registersHandler(node: Node): boolean {
  const [first, ...others] = node.type === 'CallExpression' ? node.arguments : [];
  return (first?.type === 'Literal' || first?.type === 'ObjectExpression') && others.some(holdsFunction);
}

/** The variables that a node may give a value, or whose contents it may change. */
function definedBy(node: Node, isDiscarded: boolean): string[] {
  switch (node.type) {
    case 'VariableDeclarator':
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return namesIn(node.id);
    default:
      return accessesOf(node).flatMap((access) => {
        // `this.logger.info(…)` is no change to `this`, as `this.add(…)` may be.
        const isCommand =
          isDiscarded &&
          access.kind === 'call' &&
          access.method !== undefined &&
          (access.variable !== SELF || access.path.length === 0);
        return isPlainWrite(access) || (isCommand && !registersHandler(node)) ? access.variable : [];
      });
  }
}

const onlyBinds = (node: Node): boolean =>
  /Declarat(or|ion)$/.test(node.type) ||
  (node.type === 'AssignmentExpression' && node.left.type === 'Identifier') ||
  (node.type === 'UpdateExpression' && node.argument.type === 'Identifier');

interface Driver {
  readonly node: Node;
  /** The parts that decide whether, and with what, the code inside it runs. */
  readonly sources: readonly Node[];
}

/** The name of the function that a node declares. */
function localFunctionOf(node: Node): Node | null {
  const isLocal =
    node.type === 'FunctionDeclaration' ||
    (node.type === 'VariableDeclarator' && node.init && isFunction(node.init));
  return isLocal ? node.id : null;
}

function driverOf(node: Node): Driver | undefined {
  // What a local function does happens wherever it is called or handed on.
  const name = localFunctionOf(node);
  if (name) return { node, sources: [name] };
  if (LOOP.test(node.type) && 'body' in node)
    return { node, sources: childrenOf(node).filter((child) => child !== node.body) };
  if (node.type === 'CallExpression' && node.arguments.some(isFunction))
    return { node, sources: childrenOf(node).filter((child) => !isFunction(child)) };
  return undefined;
}

/** The part of a node that picks which of the others run. */
function testOf(node: Node): Node | undefined {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return node.test;
  if (node.type === 'SwitchStatement') return node.discriminant;
  return node.type === 'LogicalExpression' ? node.left : undefined;
}

const LEAVES = /^(Return|Throw|Break|Continue)Statement$/;

const PASSES_RESULT_ON = /^(Await|Chain|Logical|Unary)Expression$/;

/** Whether a node's result may go unused, given the nodes above it whose results may. */
const mayBeDiscarded = (node: Node, parent: Node, discarded: ReadonlySet<Node>): boolean =>
  parent.type === 'ExpressionStatement' ||
  (parent.type === 'ArrowFunctionExpression' && node === parent.body) ||
  (discarded.has(parent) && PASSES_RESULT_ON.test(parent.type));

interface Index {
  readonly variables: Variables;
  /** The nodes that may define or change each variable. */
  readonly byName: Map<string, Node[]>;
  /** The variables that are taken from another, and so may hold the same object. */
  readonly aliases: Map<string, string[][]>;
  /** The variables through which an object may be changed, as against those that only get another. */
  readonly mutated: Set<string>;
  /** The variables that each call's result goes into, directly or along a chain of calls. */
  readonly holders: Map<Node, string[]>;
  /** The outermost call of the expression that a node is in. It may be handed the node's result. */
  readonly users: Map<Node, Node>;
  /** The loops, local functions, and calls that take a callback: what drives the code inside them. */
  readonly drivers: Driver[];
  readonly branches: { readonly node: Node; readonly test: Node }[];
  /** The statements that keep what follows them from running. */
  readonly exits: Node[];
  /** The calls that each variable is given to, or is the receiver or callee of. */
  readonly handovers: Map<string, Node[]>;
}

const indexOf = perNode((root: Node): Index => {
  const variables = variablesOf(root);
  const index: Index = {
    variables,
    byName: new Map(),
    aliases: new Map(),
    mutated: new Set(),
    holders: new Map(),
    users: new Map(),
    drivers: [],
    branches: [],
    exits: [],
    handovers: new Map(),
  };
  const [discarded, functions] = [new Set<Node>(), new Set<string>()];
  const calls: CallNode[] = [];
  walk(root, (node, parent) => {
    if (mayBeDiscarded(node, parent, discarded)) discarded.add(node);
    const defined = variables.named(definedBy(node, discarded.has(node)), node);
    for (const name of defined) addTo(index.byName, name, node);
    if (!onlyBinds(node)) for (const name of defined) index.mutated.add(name);
    for (const { sources, holders, within } of sharingsIn(node)) {
      const names = variables.named(holders, within);
      for (const name of variables.named(sources, node)) addTo(index.aliases, name, names);
    }
    const holders =
      parent.type === 'VariableDeclarator' || parent.type === 'AssignmentExpression'
        ? variables.named(definedBy(parent, false), parent)
        : index.holders.get(parent);
    if (holders && !isFunction(node)) index.holders.set(node, holders);
    const user = index.users.get(parent) ?? (parent.type === 'CallExpression' ? parent : undefined);
    if (user && !isFunction(node)) index.users.set(node, user);
    if (node.type === 'CallExpression' || node.type === 'NewExpression') calls.push(node);
    if (localFunctionOf(node)) for (const name of defined) functions.add(name);
    const driver = driverOf(node);
    if (driver) index.drivers.push(driver);
    const test = testOf(node);
    if (test) index.branches.push({ node, test });
    if (LEAVES.test(node.type)) index.exits.push(node);
  });
  for (const call of calls.filter((node) => !registersHandler(node))) {
    const given = accessesOf(call).filter(
      (access) => access.kind !== 'call' || !signatureOfMethod(access.method),
    );
    for (const name of variables.named(
      given.map(({ variable }) => variable),
      call,
    ))
      addTo(functions.has(name) ? index.byName : index.handovers, name, call);
  }
  return index;
});

/** What changes the variables that some tests read. Left out, it would leave a test decided by a first value. */
function changesBehind(tests: readonly Node[], { variables, byName, aliases, mutated }: Index): Node[] {
  const names = new Set(tests.flatMap((test) => variables.usedIn(test)));
  const changes: Node[] = [];
  for (const name of names) {
    for (const alias of aliases.get(name)?.flat() ?? [])
      if (alias !== SELF && mutated.has(alias)) names.add(alias);
    for (const node of byName.get(name) ?? []) {
      if (node.type === 'VariableDeclarator') for (const source of variables.usedIn(node)) names.add(source);
      else if (node.type !== 'CallExpression' || changesReceiver(nameOf(node))) changes.push(node);
    }
  }
  return changes.filter(({ type }) => !type.endsWith('Declaration'));
}

/** The part of a routine that can bear on some calls. */
export interface Slice {
  /** Whether a statement or a call is in it. */
  has(node: Node): boolean;
  /** Where the last of the calls ends, or the loop or the callback that may come back to it. */
  readonly end: number;
}

const slicesOf = perNode<Node, Map<string, Slice>>(() => new Map());

export function sliceOf(root: Node, targets: readonly Node[]): Slice {
  const known = slicesOf(root);
  const id = targets.map(({ start, end }) => `${start}-${end}`).join();
  const slice = known.get(id) ?? { has: bearsOn(root, targets), end: endOf(root, targets) };
  known.set(id, slice);
  return slice;
}

const endOf = (root: Node, targets: readonly Node[]): number =>
  [
    ...targets,
    ...indexOf(root)
      .drivers.map(({ node }) => node)
      .filter(overlapsAny(targets)),
  ].reduce((last, { end }) => Math.max(last, end), 0);

function bearsOn(root: Node, targets: readonly Node[]): (statement: Node) => boolean {
  const index = indexOf(root);
  const { variables, byName, aliases, mutated, holders, users, handovers, drivers, branches, exits } = index;
  const [kept, names] = [new Set<Node>(), new Set<string>()];
  const waiting = new Set(drivers);
  const keep = (node: Node): void => {
    if (kept.has(node)) return;
    kept.add(node);
    for (const name of variables.usedIn(node)) names.add(name);
    for (const driver of waiting) {
      if (!encloses(driver.node, node)) continue;
      waiting.delete(driver);
      for (const name of driver.sources.flatMap((source) => variables.usedIn(source))) names.add(name);
    }
  };
  const isChanged = (alias: string): boolean => (byName.get(alias)?.length ?? 0) > 1;
  const followed = new Set<string>();
  const follow = (name: string): void => {
    if (followed.has(name)) return;
    followed.add(name);
    for (const alias of aliases.get(name)?.flat() ?? []) {
      if (mutated.has(alias)) names.add(alias);
      follow(alias);
    }
  };
  for (const target of targets) {
    keep(users.get(target) ?? target);
    for (const name of holders.get(target)?.filter(isChanged) ?? []) names.add(name);
  }
  let tests: Node[] = [];
  for (let size = 0; size < kept.size;) {
    ({ size } = kept);
    for (const name of names) {
      for (const node of byName.get(name) ?? []) keep(node);
      const others = aliases.get(name)?.flat() ?? [];
      follow(name);
      for (const call of [name, ...others].flatMap((own) => handovers.get(own) ?? [])) keep(call);
    }
    const matters = overlapsAny([...kept, ...exits]);
    tests = branches.filter(({ node }) => matters(node)).map(({ test }) => test);
    for (const change of changesBehind(tests, index)) keep(change);
  }
  // What a test reads may have been filled by a call too.
  const fillers = tests
    .flatMap((test) => variables.usedIn(test))
    .flatMap((name) => handovers.get(name) ?? []);
  return overlapsAny([...kept, ...fillers]);
}

function overlapsAny(nodes: Iterable<Node>): (node: Node) => boolean {
  const spans: Node[] = [];
  for (const node of [...nodes].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (node.end > (spans.at(-1)?.end ?? 0)) spans.push(node);
  }
  return ({ start, end }) =>
    (spans[firstAtOrAfter(spans, start + 1, (span) => span.end)]?.start ?? end) < end;
}
