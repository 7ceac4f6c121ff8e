// The conditionals that pick a Redis cluster, and those that are about a cluster of worker processes.
import { LIMITS } from '../../limits.js';
import { ownValue } from '../../keys/collections.js';
import { CLIENT_PACKAGES, CONSTRUCTORS, type Mode } from '../../redis/dialects.js';
import type { SourceModule } from '../../syntax/loader.js';
import { inside, pathIn } from '../../syntax/node-paths.js';
import { childrenOf, encloses, isFunction, nodesIn, perNode, type Node } from '../../syntax/nodes.js';
import { callsIn, outlineOf, type CallSite } from '../../syntax/outline.js';
import { importedAt, packageOf } from '../../syntax/imports.js';
import { definitionOf, forksIn, resultsOf, statementsIn, type Decision, type Fork } from './forks.js';

const MODES: Readonly<Record<string, Mode>> = Object.fromEntries(
  Object.values(CONSTRUCTORS).flatMap((modes) => Object.entries(modes)),
);

/** The kind of client that a call builds. A callee whose import cannot be seen goes by the library's name for it. */
function modeBuiltBy({ routine: { module }, node, name }: CallSite): Mode | undefined {
  if (!('callee' in node)) return undefined;
  const imported = importedAt(inside(pathIn(module, node), node.callee));
  if (!imported || imported.specifier.startsWith('.')) return ownValue(MODES, name);
  if (!ownValue(CLIENT_PACKAGES, packageOf(imported))) return undefined;
  return ownValue(MODES, imported.members[0] ?? 'default') === 'cluster'
    ? 'cluster'
    : ownValue(MODES, imported.members.at(-1) ?? 'default');
}

const LISTS_NODES = /^cluster(nodes|slots|shards)$/i;

/** CLUSTER NODES and its kin, after which code builds a client for each node. */
function asksForNodes({ node, name }: CallSite): boolean {
  const words = ('arguments' in node ? node.arguments : [])
    .flatMap((written) => (written.type === 'ArrayExpression' ? childrenOf(written) : written))
    .flatMap((written) => (written.type === 'Literal' ? String(written.value) : []));
  return [name, name + words.join(''), words.join('')].some((text) => LISTS_NODES.test(text));
}

function modesIn(module: SourceModule, side: readonly Node[], depth = 0): Mode[] {
  const own = side
    .flatMap((node) => [...callsIn(module, node)])
    .flatMap((call) => (asksForNodes(call) ? 'cluster' : (modeBuiltBy(call) ?? [])));
  if (own.length > 0 || depth >= LIMITS.definitionsOfFork) return own;
  const definitions = side.flatMap(resultsOf).flatMap((result) => definitionOf(module, result) ?? []);
  const bodies = definitions.flatMap((node) =>
    isFunction(node) && node.body ? statementsIn(node.body) : node,
  );
  return modesIn(module, bodies, depth + 1);
}

/** The forks that build a cluster client, or ask for the nodes of one, on one side only. */
export const clusterForksIn = perNode((module: SourceModule): Decision[] => {
  const { calls } = outlineOf(module);
  const mayBuildCluster = (call: CallSite): boolean =>
    asksForNodes(call) ||
    ((call.node.type === 'NewExpression' || call.name.startsWith('create')) &&
      modeBuiltBy(call) === 'cluster');
  return (calls.some(mayBuildCluster) ? forksIn(module.program) : []).flatMap((fork) => {
    const [onCluster, isOnOther] = [fork.yes, fork.no].map((side) =>
      modesIn(module, side).includes('cluster'),
    );
    return onCluster === isOnOther ? [] : { ...fork, onCluster: onCluster === true };
  });
});

/** Those of them that build a standalone client on the other side. */
export const clientPicksIn = (module: SourceModule): Decision[] =>
  clusterForksIn(module).filter(({ yes, no, onCluster }) => {
    const other = onCluster ? no : yes;
    const calls = other.flatMap((node) => [...callsIn(module, node)]).map(({ node }) => node);
    return modesIn(module, [...other, ...calls]).length > 0;
  });

/** The forks that test or call `node:cluster`. */
export function workerForksIn(module: SourceModule): Fork[] {
  const uses = nodesIn(module.program).filter((node) => {
    const source = node.type === 'Identifier' ? importedAt(pathIn(module, node)) : undefined;
    return source !== undefined && packageOf(source) === 'cluster';
  });
  const usesWorkers = (part: Node): boolean => uses.some((use) => encloses(part, use));
  return forksIn(module.program).filter(({ test, yes, no }) => [test, ...yes, ...no].some(usesWorkers));
}
