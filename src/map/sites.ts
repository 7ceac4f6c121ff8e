import { patternsAt } from '../families/groups.js';
import { contains, show } from '../keys/pattern.js';
import type { Site } from '../sites/model.js';
import { multiKeySites, type MultiKeySite } from '../sites/multi-key.js';
import { STATUSES, type MappedSite, type Status } from './model.js';
import { locate, type Scope } from './scope.js';

export const byStatus = (a: { verdict: Status }, b: { verdict: Status }): number =>
  STATUSES.indexOf(a.verdict) - STATUSES.indexOf(b.verdict);

export const statusOf = ({ verdict: { status } }: Site): Status => (status === 'fails' ? 'crosses' : status);

/** An operation as a label: without the article and the quotes that it has in a message. */
export const operationOf = ({ operation }: Site): string =>
  operation.replace(/^The /, '').replace(/`(.*)`/s, '$1');

function mapSite(scope: Scope, parts: MultiKeySite): MappedSite {
  const [site] = parts;
  const { place, client, verdict, reportAt, callers } = site;
  const caller = callers.find((call) => contains(call, reportAt));
  const undeclared = parts.flatMap((part) => part.undeclared ?? []);
  return {
    ...locate(scope, place),
    endLine: locate(scope, { ...place, start: place.end }).line,
    kind: site.kind === 'script-body' ? 'script' : site.kind,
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
    keys: [...new Set(patternsAt({ ...site, undeclared }).map(show))],
  };
}

export const mapSites = (scope: Scope): MappedSite[] =>
  multiKeySites(scope.analysis.sites.filter(({ reportAt }) => scope.files.has(reportAt.file))).map((parts) =>
    mapSite(scope, parts),
  );
