// Atomic steps over two of the declared boundaries.
import { distinctBy, groupBy } from '../keys/collections.js';
import { placeId, samePlace, type Pattern, type Place } from '../keys/pattern.js';
import type { Analysis, Site } from '../sites/model.js';
import { boundaryFinder } from './boundaries.js';
import { productionOf } from './production.js';
import { areAlternatives } from './source.js';
import { commandFinder, isAtomicStep } from './steps.js';

interface Touched {
  readonly pattern: Pattern;
  /** The argument that carries the key. Absent when Lua builds it. */
  readonly place?: Place;
}

export interface Member extends Touched {
  readonly boundary: string;
}

export interface Join {
  readonly site: Site;
  readonly members: readonly [Member, Member];
}

function pairIn(analysis: Analysis, keys: readonly Touched[]): Join['members'] | undefined {
  const members = distinctBy(
    keys.flatMap((key) => {
      const boundary = boundaryFinder(analysis)(key.pattern)?.boundary;
      return boundary === undefined ? [] : [{ ...key, boundary }];
    }),
    ({ boundary, place }) => `${boundary} ${place ? placeId(place) : ''}`,
  );
  // Two spellings of one argument, like keys in two branches, never go out together.
  const mayMeet = ({ place: a }: Member, { place: b }: Member): boolean =>
    !a || !b || !(samePlace(a, b) || areAlternatives(analysis.project, a, b));
  for (const first of members) {
    const second = members.find((other) => other.boundary !== first.boundary && mayMeet(first, other));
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
