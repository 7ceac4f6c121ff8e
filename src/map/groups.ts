import { groupBy } from '../keys/collections.js';
import { familiesOf } from '../families/families.js';
import { groupsOf, patternsAt } from '../families/groups.js';
import type { Family, Group } from '../families/model.js';
import { outlineOf } from '../families/shape.js';
import type { Site } from '../sites/model.js';
import { braced } from './entries.js';
import type { MappedGroup, Tie } from './model.js';
import { byText, inOrder, locate, type Scope } from './scope.js';
import { byStatus, multiKeySites, operationOf, statusOf } from './sites.js';

type Ids = ReadonlyMap<Family | undefined, number>;

const idsOf = (families: readonly (Family | undefined)[], ids: Ids): number[] =>
  [...new Set(families.flatMap((family) => ids.get(family) ?? []))].sort((a, b) => a - b);

function tiesOf(scope: Scope, sites: readonly Site[], ids: Ids): Tie[] {
  const families = familiesOf(scope.analysis);
  const ties = sites.map((site) => ({
    operation: operationOf(site),
    verdict: statusOf(site),
    families: idsOf(
      patternsAt(site).map((key) => families.familyOf(key, site)),
      ids,
    ),
    sites: [locate(scope, site.reportAt)],
  }));
  const nameOf = ({ operation, verdict, families }: Tie): string =>
    `${families.join()} ${operation} ${verdict}`;
  return groupBy(ties, nameOf)
    .map((alike) => ({ ...alike[0], sites: inOrder(alike.flatMap(({ sites }) => sites)) }))
    .sort((a, b) => byStatus(a, b) || byText(nameOf(a), nameOf(b)));
}

/** Each family names its ids in its own way, so tags are compared without those names. */
function sharedTagOf({ families }: Group): string | undefined {
  const tags = families.flatMap(({ spellings }) => spellings.map(({ tagged }) => tagged?.tag));
  const outlines = new Set(tags.map((tag) => tag && outlineOf(tag)));
  return outlines.size === 1 && tags[0] ? braced(tags[0]) : undefined;
}

/** The groups that a mapped site ties together. */
export function mapGroups(scope: Scope, ids: Ids): MappedGroup[] {
  const mapped = new Set(multiKeySites(scope));
  return groupsOf(scope.analysis).flatMap((group) => {
    const ties = tiesOf(
      scope,
      group.sites.filter((site) => mapped.has(site)),
      ids,
    );
    const families = idsOf(group.families, ids);
    if (!ties[0] || families.length === 0) return [];
    return [{ families, sharedTag: sharedTagOf(group), verdict: ties[0].verdict, ties }];
  });
}
