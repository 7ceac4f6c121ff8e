// Runs the code around a call again, under its callers, for what the analysis had no reason to find out.
import type { Place } from '../keys/pattern.js';
import { memoise } from '../project/memo.js';
import type { Project } from '../project/project.js';
import { placeOf } from '../syntax/nodes.js';
import type { Routine } from '../syntax/outline.js';
import { definitionsAmong } from '../sites/record/definitions.js';
import { Exploration } from '../sites/callers/exploration.js';
import { walkCallers } from '../sites/callers/walk.js';
import { Runner, type Run } from '../sites/runs/runs.js';
import { Watchlist } from '../sites/discovery/watchlist.js';
import { routineAround } from '../syntax/node-paths.js';
import { pathAt } from './node-paths.js';

const MAX_CALLERS_DEEP = 4;

export interface Question<T> {
  /** What a run saw of the call. Nothing means that the call is not made there. */
  pick(run: Run): readonly T[];
  /** Whether further callers could still change an answer. */
  isOpen(answer: T): boolean;
}

export interface Answer<T> {
  readonly seen: T;
  /** The outermost call that it took to know. */
  readonly caller?: Place;
}

/** The functions whose callers hand a routine its values: itself, then its class or its factory. */
const suppliersOf = (routine: Routine): Routine[] =>
  routine.parent ? [routine, ...suppliersOf(routine.parent)] : [];

function answersOf<T>(root: Exploration, question: Question<T>): readonly Answer<T>[] {
  return walkCallers<Answer<T>>(root, {
    look: 'full',
    maxDepth: MAX_CALLERS_DEEP,
    answersIn: ({ run, callChain }) => {
      const site = [...callChain.values()].at(-1);
      const caller = site && placeOf(site.routine.module, site.node);
      return question.pick(run).map((seen) => ({ seen, caller }));
    },
    suppliersOf: ({ routine, callChain }, answers) =>
      answers.some(({ seen }) => question.isOpen(seen))
        ? [routine, ...[...callChain.values()].map((site) => site.routine)].flatMap(suppliersOf)
        : [],
  });
}

/** What the call at a place does under each chain of callers, followed for as long as the question is open. */
export type Rerun = <T>(place: Place, question: Question<T>) => Answer<T>[];

/** The calls of one function share its runs, so a `Rerun` must not outlive the check that it is made for. */
export function rerunIn(project: Project): Rerun {
  const runner = new Runner(project, new Watchlist(), definitionsAmong(project, []));
  const explorationOf = memoise((routine: Routine) => new Exploration(runner, routine));
  return (place, question) => {
    const nodePath = pathAt(project, place);
    const routine = nodePath && routineAround(nodePath);
    return routine ? [...answersOf(explorationOf(routine), question)] : [];
  };
}
