// Finds calls that go to many slots at once, one key for each element of a list.
import { distinctBy } from '../keys/collections.js';
import { findTag, hashedPart } from '../keys/hash-tag.js';
import { holesOf, isHole, type Pattern, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { splits } from '../redis/dialects.js';
import { isFunction } from '../syntax/nodes.js';
import type { CallSite } from '../syntax/outline.js';
import type { Analysis, Command, Key } from '../sites/model.js';
import { iterationsAround, iterationWith, type Iteration } from './iterations.js';
import { goesTo, handoversOf, possibleCallsOf } from './calls.js';
import type { Limit } from './list-limits.js';
import { excessOf } from './list-sizes.js';
import { ELEMENT, findSource } from './sources.js';
import {
  ancestorsOf,
  deriveAt,
  isSameCode,
  oneForEachPlace,
  outsideTests,
  pathAt,
  pathIn,
  placeOfPath,
  type ModulePath,
} from './node-paths.js';
import { throughText } from './texts.js';

export interface FanOut extends Limit {
  readonly command: Command;
  /** The list. */
  readonly place: Place;
}

const MAX_CALLERS_DEEP = 2;

const changesSlotEachIteration = (key: Pattern): boolean =>
  holesOf(hashedPart(key)).some(({ loops }) => loops.length > 0);

/** The lists whose elements go into an expression. */
const listsFeeding = (project: Project, start: ModulePath): readonly ModulePath[] =>
  deriveAt(project, 'lists that feed', start, () => {
    const lists: ModulePath[] = [];
    findSource(project, start, {
      inExpression(flow) {
        if (flow.path.includes(ELEMENT)) lists.push(flow.nodePath);
        const next = throughText(flow);
        return next && { next };
      },
      inVariable(path, _, use) {
        if (path.includes(ELEMENT)) lists.push(use);
        return undefined;
      },
    });
    return lists;
  });

/** Whether the part of a key that decides its slot comes from the elements of a list. */
function takesSlotFrom(project: Project, key: Key, list: ModulePath): boolean {
  const isList = ({ module, node }: ModulePath): boolean =>
    module === list.module && isSameCode(node, list.node);
  // Without a tag all of the key counts, whichever caller's spelling the analysis has kept.
  const parts = [...hashedPart(key.pattern).filter(isHole), ...(findTag(key.pattern) ? [] : [key])];
  return parts.some(({ place }) => {
    const nodePath = pathAt(project, place);
    return nodePath && listsFeeding(project, nodePath).some(isList);
  });
}

const concurrent = (iterations: readonly Iteration[]): ModulePath[] =>
  iterations.flatMap(({ list, isConcurrent }) => (isConcurrent ? [list] : []));

/** The lists for whose elements the function around a call runs at once, by being called or handed on. */
function listsOfCallers(project: Project, nodePath: ModulePath, depth = 1): readonly ModulePath[] {
  const owner = [...ancestorsOf(nodePath)].find(
    (outer) => isFunction(outer.node) && iterationWith(outer).length === 0,
  );
  if (!owner) return [];
  const listsAt = (site: CallSite): ModulePath[] => {
    const call = pathIn(site.routine.module, site.node);
    const [lists, goesFurther] = [concurrent(iterationsAround(call)), depth < MAX_CALLERS_DEEP];
    // Working out a callee is the costly part.
    if ((lists.length === 0 && !goesFurther) || !goesTo(project, site, owner)) return [];
    return goesFurther ? [...lists, ...listsOfCallers(project, call, depth + 1)] : lists;
  };
  return deriveAt(project, `lists of callers ${depth}`, owner, () => {
    const sites = possibleCallsOf(project, owner);
    if (!sites) return [];
    return [...concurrent(handoversOf(project, owner).flatMap(iterationWith)), ...sites.flatMap(listsAt)];
  });
}

/** Whether a client, or the endpoint behind it, takes one command or one pipeline to several shards. */
function scatters(
  { configuration }: Project,
  { client: { library, version, mode }, name, batch }: Command,
): boolean {
  if (batch) return library === 'glide' || configuration.topology === 'single-endpoint';
  return library !== undefined && mode !== 'standalone' && splits({ library, version }, name);
}

function scatteredLists(project: Project, command: Command): ModulePath[] {
  const { place, keys, batch } = command;
  const isScattered = scatters(project, command);
  // Keys that must share a slot are for the cross-slot rules, so such a batch counts as one call.
  const call = pathAt(project, batch && !isScattered ? batch : place);
  if (!call) return [];
  const varying = keys.filter(({ pattern }) => changesSlotEachIteration(pattern));
  const isGiven = keys.some(({ pattern }) => hashedPart(pattern).some(isHole));
  const ofCallers = isGiven ? listsOfCallers(project, call) : [];
  const isFedBy = (list: ModulePath): boolean => keys.some((key) => takesSlotFrom(project, key, list));
  const own = iterationsAround(pathAt(project, place) ?? call);
  const isOwn = ({ node }: ModulePath): boolean => own.some(({ list }) => list.node === node);
  const keyLists = isScattered ? varying.filter(({ repeated }) => repeated) : [];
  return [
    ...keyLists.flatMap((key) => pathAt(project, key.place) ?? []),
    ...concurrent(iterationsAround(call)).filter((list) => varying.length > 0 || isFedBy(list)),
    // A caller that is found by its name alone may be this very command.
    ...ofCallers.filter((list) => !isOwn(list) && isFedBy(list)),
  ];
}

export function fanOutsOver({ project, commands }: Analysis, budget: number): FanOut[] {
  const candidates = outsideTests(project, commands)
    .filter(({ name, luaLine }) => luaLine === undefined && !/^s(publish|(un)?subscribe)$/.test(name))
    .flatMap((command) =>
      scatteredLists(project, command).map((list) => ({ command, list, place: placeOfPath(list) })),
    );
  const fanOuts = oneForEachPlace(candidates).flatMap(({ list, ...candidate }) => {
    const excess = excessOf(project, list, budget);
    return excess ? [{ ...excess, ...candidate }] : [];
  });
  // One size in one file is one constant to change.
  return distinctBy(fanOuts, (one) => (one.limit === Infinity ? one : `${one.limit} ${one.source.file}`));
}
