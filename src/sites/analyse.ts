import { indexBy } from '../keys/collections.js';
import { placeId, type Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { isTestFile } from '../index/callers.js';
import { encloses } from '../syntax/nodes.js';
import type { Routine } from '../syntax/outline.js';
import { replay, type RecordedRun } from './callers/recorded-runs.js';
import { openingCallsOf } from './discovery/batch-openers.js';
import { candidateFiles, clientModulesOf, clientNamesOf } from './discovery/candidates.js';
import { definitionsAmong, definitionsIn } from './record/definitions.js';
import { allDefinitions, definitionsNamed } from './callers/definitions.js';
import { commandsWithNames, followEveryCaller, merge, type Followed } from './callers/inventory-callers.js';
import type { Analysis, Inventory, Site } from './model.js';
import type { Definition } from './record/observations.js';
import { isWorse } from './callers/refinements.js';
import { Runner, type Run } from './runs/runs.js';
import { withScriptFallbacks } from './scripts/script-loads.js';
import { analyseRoutines, distinct, NotingRunner, routinesOf, type Part } from './callers/routines.js';
import { methodAliasesOf } from './discovery/taken-methods.js';
import { libraryCallsOf } from './discovery/library-calls.js';
import { Watchlist } from './discovery/watchlist.js';
import { storedQuery } from '../project/queries.js';

export type Assembly = Analysis & Part;

const scriptNamesOf = storedQuery('script names', (project): string[] => [
  ...new Set(allDefinitions(project).flatMap(({ kind, name }) => (kind === 'script' ? [name] : []))),
]);

const wrappedScriptsOf = storedQuery('wrapped scripts', (project): string[] =>
  scriptNamesOf(project).filter((name) => project.filesMentioning(`async ${name}(`).length > 0),
);

const watchlistOf = (project: Project): Watchlist =>
  project.derive(
    'watchlist',
    () =>
      new Watchlist({
        clients: new Set(clientNamesOf(project)),
        clientModules: new Set(clientModulesOf(project)),
        methodAliases: new Set(methodAliasesOf(project)),
        scripts: new Set(scriptNamesOf(project)),
        wrappedScripts: new Set(wrappedScriptsOf(project)),
        libraryCalls: new Set(libraryCallsOf(project)),
        openingCalls: openingCallsOf(project),
        isTest: (file) => isTestFile(project, file),
      }),
  );

/** Keeps the worst site of each kind at each place that a finding would go to. */
function withoutRepeats(sites: readonly Site[]): Site[] {
  const kept = new Map<string, Site>();
  for (const site of sites) {
    const id = `${site.kind} ${placeId(site.reportAt)}`;
    const other = kept.get(id);
    if (!other || isWorse(site.verdict, other.verdict)) kept.set(id, site);
  }
  return [...kept.values()];
}

const candidatesOf = (project: Project): readonly string[] =>
  project.remember('candidates', () => candidateFiles(project, watchlistOf(project)));

/** The routines of a file that may send a command. */
const rootsOf = (project: Project, file: string, watchlist: Watchlist): Routine[] =>
  routinesOf(project, file, ({ name, receiver, routine }) =>
    watchlist.watches(name, receiver, routine.module),
  );

const runnerOf = (project: Project): NotingRunner =>
  new NotingRunner(
    project,
    watchlistOf(project),
    definitionsIn(project, (kind, name) => definitionsNamed(project, kind, name)),
  );

function analyseFile(project: Project, file: string): Part {
  const module = project.load(file);
  const part = analyseRoutines(runnerOf(project), rootsOf(project, file, watchlistOf(project)));
  return 'problem' in module ? { ...part, skipped: [{ file, problem: module.problem }] } : part;
}

function assemble(project: Project, parts: readonly Part[]): Assembly {
  const sites = parts.flatMap((part) => part.sites);
  return {
    project,
    sites: withoutRepeats(withScriptFallbacks(project, sites)),
    commands: parts.flatMap(({ commands }) => commands),
    connections: parts.flatMap(({ connections }) => connections),
    skipped: parts.flatMap(({ skipped }) => skipped),
    openCalls: parts.flatMap(({ openCalls }) => openCalls),
    runs: parts.flatMap(({ runs }) => runs),
  };
}

/** Every Redis call of a project, with its keys and its verdict. The same object until something relevant changes. */
export const analyse = (project: Project): Assembly =>
  project.derive('analysis', () => {
    const parts = candidatesOf(project).map((file) =>
      project.remember(`sites ${file}`, () => analyseFile(project, file)),
    );
    return assemble(project, parts);
  });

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

const inventoryOf = (project: Project, file: string): Followed =>
  followEveryCaller(runnerOf(project), rootsOf(project, file, watchlistOf(project)));

/** The analysis with the keys of every caller, which costs more than a lint run should. */
export function takeInventory(project: Project): Inventory {
  return project.derive('inventory', () => {
    const analysis = analyse(project);
    const followed = merge(
      candidatesOf(project)
        .filter((file) => !isTestFile(project, file))
        .map((file) => project.remember(`inventory ${file}`, () => inventoryOf(project, file))),
    );
    const { gaps, queues } = followed;
    return { ...analysis, commands: distinct(commandsWithNames(followed)), gaps, queues };
  });
}
