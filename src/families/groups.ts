import type { Pattern } from '../keys/pattern.js';
import type { Site } from '../sites/model.js';
import { indexBy } from '../keys/collections.js';
import { perAnalysis } from './per-analysis.js';
import { familiesOf } from './families.js';
import type { Family, Group } from './model.js';
import { productionOf } from './production.js';

/** The keys of a site, with those that its Lua builds. */
export const patternsAt = ({ keys, undeclared = [] }: Site): Pattern[] => [
  ...keys.map(({ pattern }) => pattern),
  ...undeclared.map(({ key }) => key),
];

/** Every family is in one group, alone if no call ties it to another. */
export const groupsOf = perAnalysis((analysis): readonly Group[] => {
  const families = familiesOf(analysis);
  const ties = productionOf(analysis).sites.flatMap((site) =>
    patternsAt(site).flatMap((key) => {
      const family = families.familyOf(key, site);
      return family ? [{ site, family }] : [];
    }),
  );
  const [bySite, byFamily] = [indexBy(ties, ({ site }) => site), indexBy(ties, ({ family }) => family)];
  const placed = new Set<Family>();
  return families.all.flatMap((first) => {
    if (placed.has(first)) return [];
    const [members, sites] = [new Set([first]), new Set<Site>()];
    for (const member of members) {
      placed.add(member);
      for (const { site } of byFamily.get(member) ?? []) {
        if (sites.has(site)) continue;
        sites.add(site);
        for (const { family } of bySite.get(site) ?? []) members.add(family);
      }
    }
    return [{ families: [...members], sites: [...sites] }];
  });
});
