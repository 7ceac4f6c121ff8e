// Functions that a cluster guard keeps from being used, as the second in `isCluster ? oneByOne : allAtOnce`.
import { lastName } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { callersOf } from '../trace/callers.js';
import { conditionOf } from '../trace/conditions.js';
import { scopeAround } from '../trace/entries.js';
import { evaluate } from '../trace/expressions.js';
import { LIMITS } from '../trace/limits.js';
import type { SourceModule } from '../trace/loader.js';
import { evaluateEquality } from '../trace/operator-expressions.js';
import { branchingOf, type Branch, type Branching } from '../trace/syntax/branches.js';
import { nameOfDefinition } from '../trace/syntax/naming.js';
import { keyName, textAt } from '../trace/syntax/nodes.js';
import type { CallSite, Routine, Trail } from '../trace/syntax/outline.js';
import type { Tracer } from '../trace/tracer.js';
import { GUARD_WORD } from './guards.js';

const namesGuard = ({ configuration }: Project, text: string): boolean =>
  GUARD_WORD.test(text) || configuration.clusterFlags.some((flag) => text.includes(lastName(flag)));

const branchingIn = (project: Project, module: SourceModule): Branching =>
  project.derive(`branching ${module.file}`, () => {
    // The answer holds syntax trees, so it must end with this parse of the file.
    project.load(module.file);
    return branchingOf(module.program, (test) => namesGuard(project, textAt(module, test)));
  });

function isClosed(tracer: Tracer, routine: Routine, { test, label, holds, trail }: Branch): boolean {
  const decide = (): boolean => {
    const scope = scopeAround(tracer, routine, trail, () => undefined);
    const value = evaluate(tracer, scope, test);
    return (
      conditionOf(tracer, label ? evaluateEquality(tracer, scope, test, value, label) : value) === !holds
    );
  };
  return tracer.attempt(LIMITS.stepsOfTest, decide, () => false);
}

/** Whether code stands in the entry for a single server of a table that has one for a cluster too. */
function isInStandaloneEntry(trail: Trail): boolean {
  for (let step: Trail | undefined = trail; step; step = step.parent) {
    const [entry, table] = [step.node, step.parent?.node];
    if (entry.type !== 'Property' || table?.type !== 'ObjectExpression') continue;
    const hasCluster = (): boolean =>
      table.properties.some((other) => other.type === 'Property' && keyName(other.key) === 'cluster');
    if (/^(standalone|single)$/.test(keyName(entry.key) ?? '') && hasCluster()) return true;
  }
  return false;
}

/** `openTracer` gives a tracer with cluster mode on or off. */
export function isOffCluster(
  project: Project,
  routine: Routine,
  openTracer: (isClusterOn: boolean) => Tracer,
): boolean {
  const { module, node, trail } = routine;
  if (!routine.parent || !namesGuard(project, module.text)) return false;
  const isClusterOn = project.configuration.topology === 'cluster';
  if (isClusterOn && isInStandaloneEntry(trail)) return true;
  // A test that fails with any server reads a variable that other code may change.
  const isOff = (branches: readonly Branch[] = []): boolean =>
    branches.some(
      (branch) =>
        isClosed(openTracer(isClusterOn), routine, branch) &&
        !isClosed(openTracer(!isClusterOn), routine, branch),
    );
  const { ofDefinitions, ofPicks } = branchingIn(project, module);
  if (isOff(ofDefinitions.get(node))) return true;
  const picks = ofPicks.get(nameOfDefinition(trail) ?? '');
  const isInOwnFile = (site: CallSite): boolean => site.routine.module === module;
  return picks?.every(isOff) === true && callersOf(project, routine).sites.every(isInOwnFile);
}
