// Atomic steps over two of the declared boundaries.
import { distinctBy, groupBy } from '../keys/collections.js';
import { placeId, samePlace, type Pattern, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import type { Analysis, Site } from '../sites/model.js';
import { boundaryFinder } from './boundaries.js';
import { productionOf } from './production.js';
import { areAlternatives, isListAt } from './source.js';
import { commandFinder, isAtomicStep } from './steps.js';

interface Touched {
  readonly pattern: Pattern;
  /** The argument that carries the key. Absent when Lua builds it. */
  readonly place?: Place;
}

export interface Member extends Touched {
  readonly boundary: string;
}

interface Join {
  readonly site: Site;
  readonly members: readonly [Member, Member];
}

/** Two spellings of one key, like keys in two branches, never go out together. */
function mayMeet(project: Project, { place: a }: Touched, { place: b }: Touched): boolean {
  if (!a || !b) return true;
  return samePlace(a, b) ? isListAt(project, a) : !areAlternatives(project, a, b);
}

function pairIn(analysis: Analysis, keys: readonly Touched[]): Join['members'] | undefined {
  const members = distinctBy(
    keys.flatMap((key) => {
      const boundary = boundaryFinder(analysis)(key.pattern)?.boundary;
      return boundary === undefined ? [] : [{ ...key, boundary }];
    }),
    ({ boundary, place }) => `${boundary} ${place ? placeId(place) : ''}`,
  );
  for (const first of members) {
    const second = members.find(
      (other) => other.boundary !== first.boundary && mayMeet(analysis.project, first, other),
    );
    if (second) return [first, second];
  }
  return undefined;
}

/** A site's own keys, and those that each other caller gives to the same command. */
const keyListsOf = (analysis: Analysis, site: Site): (readonly Touched[])[] => [
  [...site.keys, ...(site.undeclared ?? []).map(({ key }) => ({ pattern: key }))],
  ...commandFinder(analysis)(site).map(({ keys }) => keys),
];

/** Without the steps that fail: those have a finding already, which names the boundaries too. */
export function joinsOf(analysis: Analysis): Join[] {
  const steps = groupBy(productionOf(analysis).sites.filter(isAtomicStep), ({ place }) => placeId(place));
  return steps
    .filter((sites) => sites.every(({ verdict }) => verdict.status !== 'fails'))
    .flatMap((sites) => {
      const joins = sites.flatMap((site) =>
        keyListsOf(analysis, site).flatMap((keys) => {
          const members = pairIn(analysis, keys);
          return members ? [{ site, members }] : [];
        }),
      );
      return joins.slice(0, 1);
    });
}
