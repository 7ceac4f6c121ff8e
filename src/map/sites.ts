import { patternsAt } from '../families/groups.js';
import { contains, placeId, show } from '../keys/pattern.js';
import type { Site } from '../sites/model.js';
import type { MappedSite, Status } from './model.js';
import { locate, type Scope } from './scope.js';

const WORST_FIRST: readonly Status[] = ['crosses', 'unproved', 'proved'];

export const byStatus = (a: { verdict: Status }, b: { verdict: Status }): number =>
  WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict);

export const statusOf = ({ verdict: { status } }: Site): Status => (status === 'fails' ? 'crosses' : status);

/** An operation as a label: without the article that it has in a message. */
export const operationOf = ({ operation }: Site): string => operation.replace(/^The /, '');

/** The multi-key sites, as a lint run counts them: a script's KEYS and its Lua are one, with the worse verdict. */
export function multiKeySites({ analysis, files }: Scope): Site[] {
  const kept = new Map<Site | string, Site>();
  const rank = (site: Site): number => WORST_FIRST.indexOf(statusOf(site));
  for (const site of analysis.sites) {
    if (site.kind === 'scan' || site.kind === 'unsupported' || !files.has(site.reportAt.file)) continue;
    const id = site.kind === 'script' || site.kind === 'script-body' ? placeId(site.place) : site;
    const other = kept.get(id);
    if (!other || rank(site) < rank(other)) kept.set(id, site);
  }
  return [...kept.values()];
}

export function mapSite(scope: Scope, site: Site): MappedSite {
  const { place, client, verdict, reportAt, callers } = site;
  const caller = callers.find((call) => contains(call, reportAt));
  return {
    ...locate(scope, place),
    endLine: locate(scope, { ...place, start: place.end }).line,
    kind: site.kind,
    operation: operationOf(site),
    verdict: statusOf(site),
    reason: verdict.status === 'unproved' ? verdict.reason : undefined,
    caller: caller && locate(scope, caller),
    client: client && {
      ...locate(scope, client.place),
      library: client.library,
      version: client.version,
      mode: client.mode,
    },
    keys: [...new Set(patternsAt(site).map(show))],
  };
}
