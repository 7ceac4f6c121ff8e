// Groups the families that multi-key calls tie together.
import { hashedPart } from '../keys/hash-tag.js';
import { show, type Pattern } from '../keys/pattern.js';
import type { Site } from '../sites/model.js';
import { distinctBy, indexBy } from '../keys/collections.js';
import { perAnalysis } from './per-analysis.js';
import { familiesOf } from './families.js';
import type { Family, Group } from './model.js';
import { productionOf } from './production.js';

/** The keys of a site, with those that its Lua builds. */
export const patternsAt = ({ keys, undeclared = [] }: Site): Pattern[] => [
  ...keys.map(({ pattern }) => pattern),
  ...undeclared.map(({ key }) => key),
];

/** A proved call ties nothing if no two of its keys hash alike: they are alternatives, or the client splits it. */
function tiesKeys(site: Site): boolean {
  const keys = distinctBy(patternsAt(site), show);
  return (
    site.verdict.status !== 'proved' || distinctBy(keys, (key) => show(hashedPart(key))).length < keys.length
  );
}

/** Every family is in one group, alone if no call ties it to another. */
export const groupsOf = perAnalysis((analysis): readonly Group[] => {
  const families = familiesOf(analysis);
  const ties = productionOf(analysis)
    .sites.filter(tiesKeys)
    .flatMap((site) =>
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
