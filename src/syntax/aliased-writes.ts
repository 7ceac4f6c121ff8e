// A function may add to a variable or a field under another name: a local, an accessor or a parameter.
import type * as Oxc from 'oxc-parser';
import { addTo, distinctBy, indexBy } from '../keys/collections.js';
import { LIMITS } from '../limits.js';
import type { SourceModule } from './loader.js';
import { nameOfDefinition } from './naming.js';
import { bindingAt, pathIn, type ModulePath } from './node-paths.js';
import { isFunction, keyName, nameOf, perNode, returnedBy, unwrap, type Node } from './nodes.js';
import { outlineOf, type CallSite, type Routine, type Write } from './outline.js';
import { addsToReceiver } from './signatures.js';

/** `key` is its name in the outline's `writes`, where the target does not show it. */
type Addition = Write & { readonly key?: string };

function keyOf({ key, target }: Addition): string | undefined {
  if (key !== undefined) return key;
  if (target.type === 'MemberExpression') return `.${nameOf(target)}`;
  return target.type === 'Identifier' ? target.name : undefined;
}

const identityOf = ({ node, target, key }: Addition): string =>
  [node.start, node.end, target.start, target.end, key].join();

const routinesByName = perNode((module: SourceModule) =>
  indexBy<Routine, string | undefined>(
    outlineOf(module).routines,
    ({ nodePath }) => nameOfDefinition(nodePath) ?? '',
  ),
);

const callsByName = perNode((module: SourceModule) =>
  indexBy<CallSite, string | undefined>(outlineOf(module).calls, ({ name }) => name),
);

const isGetter = ({ nodePath: { parent } }: Routine): boolean =>
  parent !== undefined && 'kind' in parent.node && parent.node.kind === 'get';

/** `getKeys().push(key)` and, for a getter, `this.keys.push(key)`. */
function throughAccessor(module: SourceModule, addition: Addition): Addition[] {
  const { target } = addition;
  const isCall = target.type === 'CallExpression';
  return (routinesByName(module).get(nameOf(isCall ? target.callee : target)) ?? [])
    .filter((routine) => isCall || isGetter(routine))
    .flatMap(({ node }) => returnedBy(node).map((result) => ({ ...addition, target: unwrap(result) })));
}

/** `const keys = this.keys` and `const { keys } = this`. */
function throughLocal(addition: Addition, name: string, { id, init }: Oxc.VariableDeclarator): Addition[] {
  if (!init) return [];
  const target = unwrap(init.type === 'AwaitExpression' ? init.argument : init);
  if (id.type === 'Identifier') return [{ ...addition, target }];
  return (id.type === 'ObjectPattern' ? id.properties : []).flatMap((property) =>
    property.type === 'Property' && nameOf(property.value) === name
      ? { ...addition, target, key: `.${keyName(property.key, property.computed)}` }
      : [],
  );
}

/** Each call of a function that adds to its parameter is an addition to the argument. */
function throughParameter(owner: ModulePath, pattern: Node): Addition[] {
  const position = isFunction(owner.node) ? (owner.node.params as Node[]).indexOf(pattern) : -1;
  const calls = position < 0 ? undefined : callsByName(owner.module).get(nameOfDefinition(owner));
  return (calls ?? []).flatMap(({ routine, node }) => {
    const given = 'arguments' in node ? node.arguments[position] : undefined;
    return given ? { routine, node, target: unwrap(given), kind: 'add' as const } : [];
  });
}

function sourcesOf(module: SourceModule, addition: Addition): Addition[] {
  const { target, key } = addition;
  if (key !== undefined) return [];
  if (target.type !== 'Identifier') return throughAccessor(module, addition);
  const binding = bindingAt(pathIn(module, target), target.name);
  if (binding?.declaration.type === 'given')
    return throughParameter(binding.scope, binding.declaration.pattern);
  return binding?.declaration.type === 'VariableDeclarator'
    ? throughLocal(addition, target.name, binding.declaration)
    : [];
}

const additionsIn = perNode((module: SourceModule): readonly Addition[] => {
  const { calls, writes } = outlineOf(module);
  const toResults = calls.flatMap(({ routine, node, name }) => {
    const callee = 'callee' in node && addsToReceiver(name) ? unwrap(node.callee) : undefined;
    const target = callee?.type === 'MemberExpression' ? unwrap(callee.object) : undefined;
    return target?.type === 'CallExpression' ? { routine, node, target, kind: 'add' as const } : [];
  });
  return [...toResults, ...[...writes.values()].flat().filter(({ kind }) => kind === 'add')];
});

/** The outline's writes, and the additions that reach a variable or a field under another name. */
export const writesWithAliases = perNode((module: SourceModule): ReadonlyMap<string, readonly Write[]> => {
  const writes = new Map(Array.from(outlineOf(module).writes, ([key, own]) => [key, [...own]]));
  let latest = additionsIn(module);
  for (let depth = 0; depth < LIMITS.aliasesOfContainer; depth++) {
    const sources = latest.flatMap((addition) => sourcesOf(module, addition));
    latest = distinctBy(sources, identityOf);
    for (const addition of latest) {
      const key = keyOf(addition);
      if (key !== undefined) addTo(writes, key, addition);
    }
  }
  return writes;
});

/** The calls that add to one of their arguments, through a function of the same module. */
export const addingCallsIn = perNode((module: SourceModule): ReadonlySet<Node> => {
  const direct = new Set(additionsIn(module).map(({ node }) => node));
  const additions = [...writesWithAliases(module).values()].flat().filter(({ kind }) => kind === 'add');
  return new Set(additions.map(({ node }) => node).filter((node) => !direct.has(node)));
});
