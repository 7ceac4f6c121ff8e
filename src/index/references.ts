// The references to a variable, a property, a definition or an import in one file, and where each one leads.
import { addTo, firstAtOrAfter } from '../keys/collections.js';
import { declarationsOf, exportsOf } from '../syntax/declarations.js';
import type { SourceModule } from '../syntax/loader.js';
import { inside, type ModulePath } from '../syntax/node-paths.js';
import {
  childrenOf,
  encloses,
  extentOf,
  isClass,
  isFunction,
  keyName,
  nameOf,
  perNode,
} from '../syntax/nodes.js';
import type { Node } from '../syntax/nodes.js';
import { flowsFrom, flowsInto, RESULT, thisAt, variableAt } from './flows.js';
import type { Flow, Holder, Location, Steps } from './flows.js';

/** The nodes of a module in source order, but for those that `isOfInterest` rules out, with all that is in them. */
function pathsIn(module: SourceModule, isOfInterest: (node: Node, parent: Node) => boolean): ModulePath[] {
  const paths: ModulePath[] = [];
  const pending: ModulePath[] = [{ module, node: module.program }];
  for (let at = pending.pop(); at; at = pending.pop()) {
    paths.push(at);
    for (const child of childrenOf(at.node).reverse())
      if (isOfInterest(child, at.node)) pending.push(inside(at, child));
  }
  return paths;
}

/** Tells whether the text of a node holds one of some words. Nothing, if the module has none of them. */
function searchFor({ text }: SourceModule, words: readonly string[]): ((node: Node) => boolean) | undefined {
  const offsets: number[] = [];
  for (const word of words)
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) offsets.push(at);
  if (offsets.length === 0) return undefined;
  offsets.sort((a, b) => a - b);
  return (node) => {
    const { start, end } = extentOf(node);
    return (offsets[firstAtOrAfter(offsets, start, (offset) => offset)] ?? end) < end;
  };
}

/** The nodes whose text holds one of some words. */
export function pathsOver(module: SourceModule, ...words: string[]): ModulePath[] {
  const holdsWord = searchFor(module, words);
  return holdsWord ? pathsIn(module, holdsWord) : [];
}

/** All nodes of the functions and top-level statements whose text holds one of some words. */
export function pathsNear(module: SourceModule, ...words: string[]): ModulePath[] {
  const holdsWord = searchFor(module, words);
  const isUnit = (node: Node, parent: Node): boolean => isFunction(node) || parent === module.program;
  return holdsWord ? pathsIn(module, (node, parent) => !isUnit(node, parent) || holdsWord(node)) : [];
}

const isSame = (a: Holder | undefined, b: Holder): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Whether an identifier reads a variable, rather than declaring one or naming a property. */
function isRead({ node, parent }: ModulePath): boolean {
  const outer = parent?.node;
  if (!outer || /^(Import\w*Specifier|RestElement|ArrayPattern|CatchClause|JSXAttribute)$/.test(outer.type))
    return false;
  if ('id' in outer && outer.id === node) return false;
  if (isFunction(outer)) return outer.body === node;
  if (outer.type === 'Property' && outer.shorthand) return outer.value === node;
  return !(('key' in outer && outer.key === node) || ('label' in outer && outer.label === node));
}

/** What is declared with a class as its type holds an instance of that class. */
function flowsOfType(reference: ModulePath): Flow[] {
  const declared = reference.parent?.node.type === 'TSTypeAnnotation' ? reference.parent.parent : undefined;
  if (!declared) return [];
  const { node, parent } = declared;
  const name = node.type === 'PropertyDefinition' ? keyName(node.key) : keyName(node);
  const isField = node.type === 'PropertyDefinition' || parent?.node.type === 'TSParameterProperty';
  const owner = isField ? thisAt(declared) : undefined;
  const read = [RESULT];
  if (owner && name !== undefined)
    return [{ kind: 'store', read, into: { holder: owner.holder, steps: [...owner.steps, name] } }];
  return node.type === 'Identifier' ? flowsInto(declared, { read, within: [] }) : [];
}

const exportAs = (read: Steps, steps: Steps): Flow => ({
  kind: 'store',
  read,
  into: { holder: { kind: 'exports' }, steps },
});

function flowsOfVariable(module: SourceModule, variable: Holder & { kind: 'variable' }): Flow[] {
  const { name, scope } = variable;
  const flows = [...(scope < 0 ? exportsOf(module.program).named : [])].flatMap(([exported, local]) =>
    local === name ? exportAs([], [exported]) : [],
  );
  for (const at of pathsOver(module, name)) {
    const { node, parent } = at;
    const isNamed = (node.type === 'Identifier' || node.type === 'JSXIdentifier') && node.name === name;
    if (!isNamed || !isRead(at) || !isSame(variableAt(at, name), variable)) continue;
    flows.push(...(parent?.node.type === 'TSTypeReference' ? flowsOfType(parent) : flowsFrom(at)));
  }
  return flows;
}

/** Whether an object is a global or a built-in collection, whose methods are not the project's. */
function isBuiltIn(at: ModulePath, object: Node): boolean {
  return (
    object.type === 'Identifier' && Object.hasOwn(globalThis, object.name) && !variableAt(at, object.name)
  );
}

function flowsOfMember(module: SourceModule, name: string): Flow[] {
  return pathsOver(module, name).flatMap((at) => {
    const { node, parent } = at;
    if (node.type === 'MemberExpression')
      return nameOf(node) === name && !isBuiltIn(at, node.object) ? flowsFrom(at) : [];
    const isTakenOut = node.type === 'Property' && parent?.node.type === 'ObjectPattern';
    return isTakenOut && keyName(node.key, node.computed) === name ? flowsInto(inside(at, node.value)) : [];
  });
}

function flowsOfDefinition(module: SourceModule, definition: Holder & { kind: 'definition' }): Flow[] {
  const touches = (node: Node): boolean => encloses(extentOf(node), definition) || encloses(definition, node);
  return pathsIn(module, touches).flatMap((at) => {
    const { node, parent } = at;
    const self = node.type === 'ThisExpression' ? thisAt(at) : undefined;
    if (self && isSame(self.holder, definition)) return flowsFrom(at, { read: self.steps, within: [] });
    const isCallable = isFunction(node) || isClass(node);
    if (!isCallable || node.start !== definition.start || node.end !== definition.end) return [];
    // A declaration's name belongs to the scope around it, and an expression's to the function itself.
    const named = node.id && inside(parent && node.type.endsWith('Declaration') ? parent : at, node.id);
    return [...(named ? flowsInto(named) : []), ...flowsFrom(at)];
  });
}

/** Stands for the rest of a specifier that is computed, as in `./jobs/${name}.js`. */
export const ANY_FILE = '\0';

/** A specifier as far as it is written out. */
function specifierOf(node: Node): string {
  if (node.type === 'Literal') return String(node.value);
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.raw).join(ANY_FILE);
  if (node.type === 'BinaryExpression') return specifierOf(node.left) + specifierOf(node.right);
  if (node.type === 'Identifier' && node.name === '__dirname') return '.';
  const isPath = node.type === 'CallExpression' && /^(join|resolve)$/.test(nameOf(node) ?? '');
  return isPath ? node.arguments.map(specifierOf).join('/') : ANY_FILE;
}

function loadedBy(node: Node): Node | undefined {
  if (node.type === 'ImportExpression') return node.source;
  return node.type === 'CallExpression' && keyName(node.callee) === 'require' ? node.arguments[0] : undefined;
}

/** What a module does with each module that it loads, by specifier. */
export const importFlowsOf = perNode((module: SourceModule): ReadonlyMap<string, readonly Flow[]> => {
  const flows = new Map<string, Flow[]>();
  const stepsTo = (name: string): Steps => (name === '*' ? [] : [name]);
  for (const [name, declaration] of declarationsOf(module.program).values) {
    if (declaration.type !== 'import') continue;
    const into: Location = { holder: { kind: 'variable', name, scope: -1 }, steps: [] };
    addTo(flows, declaration.specifier, { kind: 'store', read: stepsTo(declaration.name), into });
  }
  const { named, stars } = exportsOf(module.program);
  for (const [name, source] of named)
    if (typeof source !== 'string') addTo(flows, source.specifier, exportAs(stepsTo(source.name), [name]));
  for (const specifier of stars) addTo(flows, specifier, exportAs([], []));
  for (const at of pathsOver(module, 'require', 'import(', 'import (')) {
    const source = loadedBy(at.node);
    if (source) for (const flow of flowsFrom(at)) addTo(flows, specifierOf(source), flow);
  }
  return flows;
});

function findFlows(module: SourceModule, holder: Holder): readonly Flow[] {
  switch (holder.kind) {
    case 'variable':
      return flowsOfVariable(module, holder);
    case 'member':
      return flowsOfMember(module, holder.name);
    case 'definition':
      return flowsOfDefinition(module, holder);
    case 'import':
      return importFlowsOf(module).get(holder.specifier) ?? [];
    default:
      return [];
  }
}

const knownFlows = perNode<SourceModule, Map<string, readonly Flow[]>>(() => new Map());

/** Every use that a module makes of what a holder has. */
export function flowsOf(module: SourceModule, holder: Holder): readonly Flow[] {
  const [known, key] = [knownFlows(module), JSON.stringify(holder)];
  const flows = known.get(key) ?? findFlows(module, holder);
  known.set(key, flows);
  return flows;
}

/** `this`, and the variables that a module keeps it in, such as `self`. */
export const namesOfThis = perNode((module: SourceModule): ReadonlySet<string> => {
  const names = new Set(['this']);
  // Most modules only read members of `this`, and need no walk.
  for (const { node, parent } of /=\s*this\b(?!\.)/.test(module.text) ? pathsOver(module, 'this') : []) {
    const outer = node.type === 'ThisExpression' ? parent?.node : undefined;
    if (outer?.type === 'VariableDeclarator') names.add(keyName(outer.id) ?? 'this');
    if (outer?.type === 'AssignmentExpression') names.add(keyName(outer.left) ?? 'this');
  }
  return names;
});
