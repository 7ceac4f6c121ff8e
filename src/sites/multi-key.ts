import { addTo } from '../keys/collections.js';
import { placeId } from '../keys/pattern.js';
import type { Site, Verdict } from './model.js';

const WORST_FIRST: readonly Verdict['status'][] = ['fails', 'unproved', 'proved'];

/** What a user counts as one site, worst verdict first: a script's KEYS and its Lua are judged apart. */
export type MultiKeySite = readonly [Site, ...Site[]];

export function multiKeySites(sites: readonly Site[]): MultiKeySite[] {
  const parts = new Map<Site | string, Site[]>();
  for (const site of sites) {
    if (site.kind === 'scan' || site.kind === 'unsupported') continue;
    addTo(parts, site.kind === 'script' || site.kind === 'script-body' ? placeId(site.place) : site, site);
  }
  const rank = ({ verdict }: Site): number => WORST_FIRST.indexOf(verdict.status);
  return Array.from(parts.values(), (own) => own.sort((a, b) => rank(a) - rank(b)) as [Site, ...Site[]]);
}
