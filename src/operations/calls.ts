// Where a function is called or handed on. The index finds the places, and the evaluator says whether they mean it.
import { isDistinctiveName } from '../guesses/calls.js';
import { callersOf, handoverSitesOf } from '../index/callers.js';
import type { Project } from '../project/project.js';
import { isClass } from '../syntax/nodes.js';
import { outlineOf, type CallSite, type Routine } from '../syntax/outline.js';
import { calleeOf, functionAt } from './evaluation.js';
import { argumentsOf, pathIn, type ModulePath } from './node-paths.js';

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

/** Those that do. Where a callee cannot be worked out, its name decides. */
export const callsOf = (project: Project, owner: ModulePath): ModulePath[] | undefined =>
  possibleCallsOf(project, owner)?.flatMap(({ routine, node, name }) => {
    const call = pathIn(routine.module, node);
    const callee = calleeOf(project, call);
    return (callee ? callee.node === owner.node : isDistinctiveName(name)) ? [call] : [];
  });

/** The arguments that pass a function on: the function itself, or whatever stands for it. */
export function handoversOf(project: Project, owner: ModulePath): ModulePath[] {
  if (owner.parent && argumentsOf(owner.parent.node).includes(owner.node)) return [owner];
  const routine = routineAt(owner);
  return (routine ? handoverSitesOf(project, routine) : [])
    .flatMap(({ routine: { module }, node }) => argumentsOf(node).map((argument) => pathIn(module, argument)))
    .filter((argument) => functionAt(project, argument)?.node === owner.node);
}
