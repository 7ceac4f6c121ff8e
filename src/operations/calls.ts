// Where a function is called or handed on. The index finds the places, and the evaluator says whether they mean it.
import { isDistinctiveName } from '../guesses/calls.js';
import { callersOf, handoverSitesOf } from '../index/callers.js';
import type { Project } from '../project/project.js';
import { isClass } from '../syntax/nodes.js';
import { outlineOf, type CallSite, type Routine } from '../syntax/outline.js';
import { calleeOf, functionAt } from './evaluation.js';
import { argumentsOf, deriveAt, pathIn, type ModulePath } from './node-paths.js';

/** Nothing, for a function that is written as an argument. */
function routineAt({ module, node }: ModulePath): Routine | undefined {
  const routine = outlineOf(module).routineOf.get(node);
  return routine?.node === node ? routine : undefined;
}

/** The calls outside tests that may go to a function. */
export function possibleCallsOf(project: Project, owner: ModulePath): CallSite[] | undefined {
  const routine = routineAt(owner);
  return routine && callersOf(project, routine).sites.filter((site) => !isClass(site.node));
}

/** Whether a call does go to a function. Where the callee cannot be worked out, its name decides. */
export function goesTo(project: Project, { routine, node, name }: CallSite, owner: ModulePath): boolean {
  const callee = calleeOf(project, pathIn(routine.module, node));
  return callee ? callee.node === owner.node : isDistinctiveName(name);
}

export const callsOf = (project: Project, owner: ModulePath): readonly ModulePath[] | undefined =>
  deriveAt(project, 'calls of', owner, () =>
    possibleCallsOf(project, owner)
      ?.filter((site) => goesTo(project, site, owner))
      .map(({ routine, node }) => pathIn(routine.module, node)),
  );

/** The arguments that pass a function on: the function itself, or whatever stands for it. */
export function handoversOf(project: Project, owner: ModulePath): readonly ModulePath[] {
  if (owner.parent && argumentsOf(owner.parent.node).includes(owner.node)) return [owner];
  const routine = routineAt(owner);
  return deriveAt(project, 'handovers of', owner, () =>
    (routine ? handoverSitesOf(project, routine) : [])
      .flatMap(({ routine: { module }, node }) =>
        argumentsOf(node).map((argument) => pathIn(module, argument)),
      )
      .filter((argument) => functionAt(project, argument)?.node === owner.node),
  );
}
