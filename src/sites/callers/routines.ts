// Analyses some routines of one file, each on its own and then under its callers.
import { groupBy } from '../../keys/collections.js';
import { placeId, signature, type Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { nameOfDefinition } from '../../syntax/naming.js';
import { outlineOf, type Routine } from '../../syntax/outline.js';
import type { CallChain } from '../../trace/index.js';
import type { Analysis, Command } from '../model.js';
import type { Refinable } from '../record/observations.js';
import { Runner, type Run } from '../runs/runs.js';
import { collect } from './collect.js';
import { withContexts } from './contexts.js';
import { Exploration } from './exploration.js';
import { record, type RecordedRun } from './recorded-runs.js';
import { refineByCallers } from './refine.js';

/** A call whose verdict a new caller could change, and the name of the function that this caller would call. */
export interface OpenCall {
  readonly place: Place;
  readonly supplier: string;
}

export interface Part extends Omit<Analysis, 'project'> {
  readonly openCalls: readonly OpenCall[];
  readonly runs: readonly RecordedRun[];
}

export const groupById = <T extends Refinable>(items: readonly T[]): T[][] => groupBy(items, ({ id }) => id);

export function routinesOf(
  project: Project,
  file: string,
  isWanted: (call: Routine['calls'][number]) => boolean,
): Routine[] {
  const module = project.load(file);
  return 'problem' in module ? [] : outlineOf(module).routines.filter(({ calls }) => calls.some(isWanted));
}

export function distinct(commands: readonly Command[]): Command[] {
  const describe = ({ name, place, luaLine, keys, callers = [], globs, client }: Command): string =>
    [
      name,
      placeId(place),
      luaLine,
      // The keys of a scan lack the prefix that tells one client from another.
      globs && client.id,
      ...callers.map(placeId),
      ...keys.map(
        ({ pattern }) =>
          signature(pattern).replace(/#\d+/g, '') + pattern.map((piece) => placeId(piece.place)).join(),
      ),
    ].join();
  return groupBy(commands, describe).map((alike) => ({
    ...(alike.at(-1) ?? alike[0]),
    contexts: alike.flatMap(({ contexts }) => contexts),
  }));
}

/** Notes the runs that give verdicts, and the open calls of every run. */
export class NotingRunner extends Runner {
  readonly openCalls = new Map<string, OpenCall>();
  readonly runs: RecordedRun[] = [];

  override run(routine: Routine, callChain: CallChain, maxSteps?: number, isJudging = true): Run {
    const run = super.run(routine, callChain, maxSteps, isJudging);
    if (isJudging) this.runs.push(record(run, routine, callChain, maxSteps));
    for (const { site, suppliers } of run.sites) {
      for (const supplier of suppliers.flatMap(({ nodePath }) => nameOfDefinition(nodePath) ?? [])) {
        this.openCalls.set(`${supplier} ${placeId(site.place)}`, { place: site.place, supplier });
      }
    }
    return run;
  }
}

export function analyseRoutines(runner: NotingRunner, routines: readonly Routine[]): Part {
  const roots = routines.map((routine) => new Exploration(runner, routine));
  const connections = roots.flatMap(({ run }) => run.connections);
  // Verdicts come first, since the search for callers has a budget.
  const sites = roots.flatMap(refineByCallers);
  const commands = roots.flatMap((root) =>
    groupById(root.run.commands)
      .flatMap((own) => collect(root, own, (run) => run.commands, 'keys'))
      .flatMap((seen) => withContexts(root, seen)),
  );
  return {
    sites,
    connections,
    commands: distinct(commands),
    skipped: [],
    openCalls: [...runner.openCalls.values()],
    runs: runner.runs,
  };
}
