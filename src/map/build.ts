import { fill } from '../keys/pattern.js';
import { relativePath } from '../project/paths.js';
import { entriesOf } from './entries.js';
import { mapGroups } from './groups.js';
import { hotSpotsOf } from './hot-spots.js';
import type { KeyMap } from './model.js';
import type { Template } from './sample/matcher.js';
import { byLocation, byText, type Scope } from './scope.js';
import { byStatus, mapSite, multiKeySites } from './sites.js';
import { workList } from './work.js';

/** No source text holds half of a surrogate pair on purpose. */
const HOLE = '\ud800';

function skippedFiles({ analysis, files, cwd }: Scope): KeyMap['skipped'] {
  return analysis.skipped
    .filter(({ file }) => files.has(file))
    .map(({ file, problem }) => ({ file: relativePath(cwd, file), problem }));
}

/** One map of all the scopes, and the templates that match a sample to its families. */
export function buildMap(scopes: readonly Scope[]): { map: KeyMap; templates: Template[] } {
  const entries = scopes.flatMap(entriesOf).sort((a, b) => byText(a.mapped.pattern, b.mapped.pattern));
  const ids = new Map(entries.flatMap(({ family }, id) => (family ? [[family, id] as const] : [])));
  const map: KeyMap = {
    version: 1,
    work: workList(scopes),
    groups: scopes
      .flatMap((scope) => mapGroups(scope, ids))
      .sort(
        (a, b) =>
          byStatus(a, b) || b.ties.length - a.ties.length || (a.families[0] ?? 0) - (b.families[0] ?? 0),
      ),
    hotSpots: hotSpotsOf(entries),
    families: entries.map(({ mapped }, id) => ({ id, ...mapped })),
    sites: scopes
      .flatMap((scope) => multiKeySites(scope).map((site) => mapSite(scope, site)))
      .sort((a, b) => byStatus(a, b) || byLocation(a, b)),
    skipped: scopes.flatMap(skippedFiles),
  };
  const templates = entries.flatMap(({ patterns }, family) =>
    [...new Set(patterns.map((pattern) => fill(pattern, () => HOLE)))].map((text) => ({
      family,
      texts: text.split(/\ud800/u),
    })),
  );
  return { map, templates };
}
