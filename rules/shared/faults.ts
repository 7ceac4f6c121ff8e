import type { Analysis, Fault, Site, SiteKind } from '../../src/sites/model.js';

/** The sites that fail in one way, each with its fault. */
export function faultsOf<Kind extends Fault['kind']>(
  { sites }: Analysis,
  kind: Kind,
  siteKind?: SiteKind,
): { site: Site; fault: Fault & { kind: Kind } }[] {
  return sites.flatMap((site) =>
    site.verdict.status === 'fails' &&
    site.verdict.fault.kind === kind &&
    (siteKind ?? site.kind) === site.kind
      ? [{ site, fault: site.verdict.fault as Fault & { kind: Kind } }]
      : [],
  );
}
