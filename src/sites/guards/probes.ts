// Code that tries a call to learn whether the server takes it, and does without it if not.
import type * as Oxc from 'oxc-parser';
import { isProbeName } from '../../guesses/guards.js';
import { holesOf, type HoleOrigin } from '../../keys/pattern.js';
import type { ModuleLoader, SourceModule } from '../../syntax/loader.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { bindingAt, pathIn } from '../../syntax/node-paths.js';
import { encloses, nodesIn, perNode, unwrap, type Node } from '../../syntax/nodes.js';
import { callsIn, outlineOf } from '../../syntax/outline.js';
import { canFail } from '../discovery/receiver-evidence.js';
import type { Site } from '../model.js';
import { handlerOf, looksForCrossSlot } from './fallbacks.js';
import { withDefinitions } from './forks.js';
import { assignmentsFor } from './server-answers.js';

/** A handler calls a function that sorts errors, which calls another. */
const DEPTH = 3;

/** Some code, with what it uses of its module, and what that uses. */
function reachOf(module: SourceModule, roots: readonly Node[]): Node[] {
  const found = new Set(roots);
  let latest = roots;
  for (let depth = 0; depth < DEPTH; depth++) {
    latest = [...new Set(latest.flatMap((node) => withDefinitions(module, node)))].filter(
      (node) => !found.has(node),
    );
    for (const node of latest) found.add(node);
  }
  return [...found];
}

/** `this.canBatch = false`, or the like with a variable of the module. */
function setsFlag(module: SourceModule, node: Node): boolean {
  if (node.type !== 'AssignmentExpression' || node.operator !== '=' || unwrap(node.right).type !== 'Literal')
    return false;
  const { left } = node;
  return left.type !== 'Identifier' || !bindingAt(pathIn(module, left), left.name)?.scope.parent;
}

/** Whether the handler of a call looks for CROSSSLOT, and keeps a note for later calls. */
export function switchesOff(loader: ModuleLoader, module: SourceModule, span: Oxc.Span): boolean {
  const call = pathIn(module, span);
  const handler = handlerOf(call);
  if (!handler) return false;
  const isNamedNearby = loader.mentions(module.file, 'CROSSSLOT');
  const parts = (isNamedNearby ? reachOf(module, [handler]) : [handler]).filter(
    (part) => !encloses(part, call.node),
  );
  return (
    nodesIn(parts).some((node) => setsFlag(module, node)) && looksForCrossSlot(loader, module, handler, parts)
  );
}

/** The calls whose errors are swallowed, in functions that are named as probes. */
const probesIn = perNode((module: SourceModule): Node[] =>
  outlineOf(module)
    .routines.filter(({ nodePath }) => isProbeName(nameOfDefinition(nodePath) ?? ''))
    .flatMap(({ node }) => [...callsIn(module, node)])
    .filter(({ name, node }) => {
      const handler = canFail(name) ? handlerOf(pathIn(module, node)) : undefined;
      return handler !== undefined && nodesIn(handler).every(({ type }) => type !== 'ThrowStatement');
    })
    .map(({ node }) => node),
);

const FROM_DATA = new Set<HoleOrigin>(['input', 'reply', 'scan']);

/** A probe makes its keys up. */
export const isProbe = (module: SourceModule, { place, keys }: Pick<Site, 'place' | 'keys'>): boolean =>
  probesIn(module).some(({ start, end }) => start === place.start && end >= place.end) &&
  keys.every(({ pattern }) => holesOf(pattern).every(({ origin }) => !FROM_DATA.has(origin)));

/** Whether a test is made from what a probe has found. */
export function readsProbe(module: SourceModule, test: Node): boolean {
  const probes = probesIn(module);
  if (probes.length === 0) return false;
  const sources = reachOf(module, [test, ...assignmentsFor(module, test)]);
  return probes.some((probe) => sources.some((source) => encloses(source, probe)));
}
