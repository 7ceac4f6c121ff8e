import { placeId } from '../keys/pattern.js';
import { analyse } from '../sites/analyse.js';
import type { Site, SiteKind, Verdict } from '../sites/model.js';
import { countSeverity, ERROR, WARNING, type FileResult } from './results.js';
import type { Target } from './targets.js';
import { count } from './terminal.js';

type Status = Verdict['status'];

const KEYLESS: readonly SiteKind[] = ['scan', 'unsupported'];
const BADNESS: Readonly<Record<Status, number>> = { proved: 0, unproved: 1, fails: 2 };

/** One status for each multi-key site. A script's KEYS and its body are one site, with the worse verdict. */
function statusesOf(sites: readonly Site[]): Status[] {
  const statuses = new Map<Site | string, Status>();
  for (const site of sites.filter(({ kind }) => !KEYLESS.includes(kind))) {
    const id = site.kind === 'script' || site.kind === 'script-body' ? placeId(site.place) : site;
    const { status } = site.verdict;
    if (BADNESS[status] >= BADNESS[statuses.get(id) ?? 'proved']) statuses.set(id, status);
  }
  return [...statuses.values()];
}

function usesRedis({ project }: Target): boolean {
  const { sites, commands, connections } = analyse(project);
  return sites.length + commands.length + connections.length > 0;
}

export function describeSites(targets: readonly Target[], isStrict: boolean): string {
  if (!targets.some(usesRedis)) {
    if (targets.some(({ project }) => analyse(project).skipped.length > 0))
      return 'No Redis client found in the files that could be parsed, so nothing was checked.';
    const searched = count(targets.flatMap(({ project }) => project.sourceFiles()).length, 'file');
    return `No Redis client found in ${searched}, so nothing was checked. If there is one, name it under "clients" in redis-cluster.config.json.`;
  }
  const statuses = targets.flatMap(({ project, files }) =>
    statusesOf(analyse(project).sites.filter(({ reportAt }) => files.has(reportAt.file))),
  );
  const total = (wanted: Status): number => statuses.filter((status) => status === wanted).length;
  const hint = total('unproved') > 0 && !isStrict ? ' (see --strict)' : '';
  const verdicts = `${total('proved')} proved, ${total('fails')} cross, ${total('unproved')} unproved`;
  return `${count(statuses.length, 'multi-key site')}: ${verdicts}${hint}`;
}

/** The totals of findings, if there are any. */
export function describeFindings(results: readonly FileResult[]): string | undefined {
  const messages = results.flatMap((result) => result.messages);
  const suppressed = results.flatMap((result) => result.suppressedMessages).length;
  if (messages.length + suppressed === 0) return undefined;
  const totals = `${count(countSeverity(messages, ERROR), 'error')}, ${count(countSeverity(messages, WARNING), 'warning')}`;
  return suppressed > 0 ? `${totals}, ${suppressed} suppressed` : totals;
}
