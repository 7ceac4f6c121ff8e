import { samePlace, show, type Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import type { Handle } from './handle.js';
import type { Definition } from './observations.js';

/** What other files have set up: named scripts, function libraries and the queues' common prefix. */
export interface Definitions {
  /** True in the pass that collects them, in which nothing is judged. */
  readonly areBeingCollected: boolean;
  all(kind: Definition['kind'], name: string): readonly Definition[];
  lookUp(kind: Definition['kind'], name: string, handle: Handle, call: Place): Definition | undefined;
}

export const COLLECTING: Definitions = {
  areBeingCollected: true,
  all: () => [],
  lookUp: () => undefined,
};

function closeness(
  project: Project,
  { builtThrough, place }: Definition,
  handle: Handle,
  call: Place,
): number {
  const shared = builtThrough.findIndex((step, index) => {
    const other = handle.builtThrough[index];
    return !other || !samePlace(step, other);
  });
  const sameClient = shared < 0 ? builtThrough.length : shared;
  const samePackage = project.packageDirectory(place.file) === project.packageDirectory(call.file);
  return 4 * sameClient + (place.file === call.file ? 2 : 0) + (samePackage ? 1 : 0);
}

/** Holes keep their ids only within one run, so those of a definition must not meet another run's. */
const detached = (key: string, value: unknown): unknown => {
  if (key === 'id') return `defined ${String(value)}`;
  return key === 'from' ? [] : key === 'owner' ? undefined : value;
};

/** Those of one name, as text, so that their users stay current when the definitions of others change. */
export const spellDefinitions = (
  list: readonly Definition[],
  kind: Definition['kind'],
  name: string,
): string =>
  JSON.stringify(
    list.filter((found) => found.kind === kind && found.name === name),
    detached,
  );

/** For a list that is at hand, such as that of an earlier text. */
export const definitionsAmong = (project: Project, list: readonly Definition[]): Definitions =>
  definitionsIn(project, (kind, name) => spellDefinitions(list, kind, name));

export function definitionsIn(
  project: Project,
  spelled: (kind: Definition['kind'], name: string) => string,
): Definitions {
  const parsed = new Map<string, Definition[]>();
  const all = (kind: Definition['kind'], name: string): Definition[] => {
    const text = spelled(kind, name);
    const definitions = parsed.get(text) ?? (JSON.parse(text) as Definition[]);
    parsed.set(text, definitions);
    return definitions;
  };
  const lookUp = (
    kind: Definition['kind'],
    name: string,
    handle: Handle,
    call: Place,
  ): Definition | undefined => {
    const scored = all(kind, name).map((definition) => ({
      definition,
      score: closeness(project, definition, handle, call),
    }));
    const best = Math.max(...scored.map(({ score }) => score));
    const [first, ...others] = scored
      .filter(({ score }) => score === best)
      .map(({ definition }) => definition);
    // A package that ships two builds defines each script twice.
    const isSame = ({ place, count, source }: Definition): boolean =>
      first !== undefined &&
      (samePlace(place, first.place) ||
        (count === first.count && show(source ?? []) === show(first.source ?? [])));
    if (!first || others.every(isSame)) return first;
    return {
      ...first,
      source: undefined,
      count: others.every(({ count }) => count === first.count) ? first.count : 'unknown',
    };
  };
  return { areBeingCollected: false, all, lookUp };
}
