// Analyses a part of a project again, for a file that is being typed in.
import { indexBy } from '../keys/collections.js';
import type { Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { encloses } from '../syntax/nodes.js';
import { replay, type RecordedRun } from './callers/recorded-runs.js';
import { definitionsAmong } from './record/definitions.js';
import { allDefinitions } from './callers/definitions.js';
import type { Analysis } from './model.js';
import type { Definition } from './record/observations.js';
import { Runner, type Run } from './runs/runs.js';
import { analyseRoutines, distinct, NotingRunner, type Part } from './callers/routines.js';
import { Watchlist } from './discovery/watchlist.js';

import { assemble, candidatesOf, rootsOf, watchlistOf, type Assembly } from './analyse.js';

/** What is worked out for the whole project before any file is analysed. */
export interface Groundwork {
  readonly candidates: readonly string[];
  readonly watchlist: Watchlist;
  readonly definitions: readonly Definition[];
}

export const groundworkOf = (project: Project): Groundwork =>
  project.derive('groundwork', () => ({
    candidates: candidatesOf(project),
    watchlist: watchlistOf(project),
    definitions: allDefinitions(project),
  }));

/**
 * The analysis of just the routines that hold some calls, on the groundwork of an earlier text.
 * There is none if that groundwork has passed over one of their files.
 */
export function analyseAround(
  project: Project,
  groundwork: Groundwork,
  calls: readonly Place[],
): Assembly | undefined {
  const { candidates, watchlist, definitions } = groundwork;
  const parts: Part[] = [];
  for (const [file, places] of indexBy(calls, (call) => call.file)) {
    const roots = rootsOf(project, file, watchlist);
    const holders = new Set(
      places.map((place) =>
        roots
          .filter(({ node }) => encloses(node, place))
          .sort((a, b) => a.node.start - b.node.start)
          .at(-1),
      ),
    );
    const wanted = roots.filter((root) => holders.has(root));
    if (wanted.length > 0 && !candidates.includes(file)) return undefined;
    const runner = new NotingRunner(project, watchlist, definitionsAmong(project, definitions));
    parts.push(analyseRoutines(runner, wanted));
  }
  return assemble(project, parts);
}

/** If some runs come out as before: what they show without their callers, apart from the sites that are not proved. */
export function replayAll(
  project: Project,
  { watchlist, definitions }: Groundwork,
  recorded: readonly RecordedRun[],
): Analysis | undefined {
  const runner = new Runner(project, watchlist, definitionsAmong(project, definitions));
  const own: Run[] = [];
  for (const earlier of recorded) {
    const run = replay(runner, earlier);
    if (!run) return undefined;
    if (earlier.chain.length === 0) own.push(run);
  }
  return {
    project,
    sites: own
      .flatMap(({ sites }) => sites)
      .flatMap(({ site, isDoubtful }) =>
        site.verdict.status === 'proved' && !isDoubtful ? { ...site, callers: [] } : [],
      ),
    commands: distinct(own.flatMap(({ commands }) => commands).flatMap(({ commands }) => commands)),
    connections: own.flatMap(({ connections }) => connections),
    skipped: [],
  };
}
