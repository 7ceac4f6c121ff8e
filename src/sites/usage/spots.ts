// The way from a place in the analysis back to the syntax around it.
import type { Place } from '../../keys/pattern.js';
import { wordsOf } from '../../keys/words.js';
import type { Project } from '../../project/project.js';
import { callersOf, isTestFile } from '../../trace/callers.js';
import type { SourceModule } from '../../trace/loader.js';
import { nameOfDefinition, ownerOf } from '../../trace/syntax/naming.js';
import { childrenOf, encloses, isClass, perNode, placeOf, type Node } from '../../trace/syntax/nodes.js';
import { outlineOf, type CallSite, type Routine, type Trail } from '../../trace/syntax/outline.js';

/** A trail that knows its module. */
export interface Spot extends Trail {
  readonly module: SourceModule;
  readonly parent?: Spot;
}

type Span = Pick<Place, 'start' | 'end'>;

export const placeOfSpot = ({ module, node }: Spot): Place => placeOf(module, node);

export const textOf = ({ text }: SourceModule, { start, end }: Span): string => text.slice(start, end);

export const inside = (parent: Spot, node: Node): Spot => ({ module: parent.module, node, parent });

const orderedChildren = perNode((node: Node): Node[] => childrenOf(node).sort((a, b) => a.end - b.end));

function childAround(node: Node, span: Span): Node | undefined {
  const children = orderedChildren(node);
  let [low, high] = [0, children.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((children[middle]?.end ?? span.end) < span.end) low = middle + 1;
    else high = middle;
  }
  const child = children[low];
  return child && encloses(child, span) ? child : undefined;
}

/** The smallest node that holds a span. */
export function spotIn(module: SourceModule, span: Span): Spot {
  let spot: Spot = { module, node: module.program };
  for (let node = childAround(spot.node, span); node; node = childAround(node, span))
    spot = inside(spot, node);
  return spot;
}

export function spotAt(project: Project, place: Place): Spot | undefined {
  const module = /\.[cm]?[jt]sx?$/.test(place.file) ? project.load(place.file) : undefined;
  return !module || 'problem' in module ? undefined : spotIn(module, place);
}

/** The nodes around a spot, innermost first. */
export function* ancestorsOf(spot: Spot): Generator<Spot> {
  for (let outer = spot.parent; outer; outer = outer.parent) yield outer;
}

export function nodesIn(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** Callers are found by name, so a method with a one-word name needs a receiver that is named after its owner. */
function isCallOf(routine: Routine, { name, receiver, routine: { module } }: CallSite): boolean {
  const owner = ownerOf(routine);
  if (wordsOf(name).length > 1) return true;
  if (!owner) return receiver === undefined;
  if (receiver === '') return module === routine.module;
  const ownerName =
    'routine' in owner ? nameOfDefinition(owner.routine.trail) : 'name' in owner && owner.name;
  return wordsOf(receiver ?? '').some((word) => ownerName && wordsOf(ownerName).includes(word));
}

/** The calls of a function outside tests; nothing for a function that is written as an argument. */
export function callsOf(project: Project, { module, node }: Spot): Spot[] | undefined {
  const routine = outlineOf(module).routineOf.get(node);
  if (routine?.node !== node) return undefined;
  return callersOf(project, routine)
    .sites.filter((site) => !isClass(site.node) && isCallOf(routine, site))
    .map((site) => spotIn(site.routine.module, site.node));
}

/** How code is operated matters in production only. */
export const outsideTests = <T extends { readonly place: Place }>(
  project: Project,
  items: readonly T[],
): T[] => items.filter(({ place }) => !isTestFile(project, place.file));
