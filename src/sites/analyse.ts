import { placeId } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { isTestFile } from '../index/callers.js';
import type { Routine } from '../syntax/outline.js';
import { openingCallsOf } from './discovery/batch-openers.js';
import { candidateFiles, clientModulesOf, clientNamesOf } from './discovery/candidates.js';
import { definitionsIn } from './record/definitions.js';
import { allDefinitions, definitionsNamed } from './callers/definitions.js';
import { commandsWithNames, followEveryCaller, merge, type Followed } from './callers/inventory-callers.js';
import type { Analysis, Inventory, Site } from './model.js';
import { isWorse } from './callers/refinements.js';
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

export const watchlistOf = (project: Project): Watchlist =>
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

export const candidatesOf = (project: Project): readonly string[] =>
  project.remember('candidates', () => candidateFiles(project, watchlistOf(project)));

/** The routines of a file that may send a command. */
export const rootsOf = (project: Project, file: string, watchlist: Watchlist): Routine[] =>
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

export function assemble(project: Project, parts: readonly Part[]): Assembly {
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
