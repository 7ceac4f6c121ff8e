// Which of the branches that code is written on a cluster guard closes.
import { LIMITS } from '../../limits.js';
import { perObject } from '../../keys/collections.js';
import { namesClusterOrStandalone } from '../../guesses/guards.js';
import { lastName } from '../../guesses/words.js';
import type { Project } from '../../project/project.js';
import { conditionOf, evaluate, evaluateEquality, scopeAt, type Tracer } from '../../trace/index.js';
import type { SourceModule } from '../../syntax/loader.js';
import { branchingOf, type Branch, type Branching } from '../../syntax/branches.js';
import { pathIn, routineAround } from '../../syntax/node-paths.js';
import type { Node } from '../../syntax/nodes.js';
import { isBundle } from '../discovery/receiver-evidence.js';
import { namesWrittenIn } from './guards.js';
import { namesOfGuards, type ShownGuards } from './shown-guards.js';
import { query } from '../../syntax/queries.js';

/** The outcome of a test, evaluated where it stands, if that is settled. */
export function outcomeOf(
  tracer: Tracer,
  module: SourceModule,
  { test, label }: Pick<Branch, 'test' | 'label'>,
): boolean | undefined {
  const nodePath = pathIn(module, test);
  const routine = routineAround(nodePath);
  if (!routine) return undefined;
  tracer.observe(routine, LIMITS.steps);
  const decide = (): unknown => {
    const scope = scopeAt(tracer, routine, nodePath);
    const value = evaluate(tracer, scope, test);
    return conditionOf(tracer, label ? evaluateEquality(tracer, scope, test, value, label) : value);
  };
  const outcome = tracer.attempt(2 * LIMITS.stepsOfTest, decide, () => undefined);
  return typeof outcome === 'boolean' ? outcome : undefined;
}

const namesGuard = (text: string, names: readonly string[]): boolean =>
  namesClusterOrStandalone(text) || names.some((name) => text.includes(name));

const mayBranch = query('may branch', (project: Project, file: string, names: readonly string[]): boolean => {
  const text = project.readText(file) ?? '';
  return namesGuard(text, names) && !isBundle(text);
});

export class GuardedBranches {
  private readonly truths = new Map<Node, boolean | undefined>();

  constructor(
    private readonly project: Project,
    private readonly shownGuards: () => ShownGuards,
    /** For the server that is premised, or for the other kind. */
    private readonly openTracer: (isAsPremised: boolean) => Tracer,
  ) {}

  /** Told by the text, so that most files need not be parsed or walked. */
  mayBeIn(file: string): boolean {
    return mayBranch(this.project, file, this.namesOfGuards());
  }

  readonly of = perObject((module: SourceModule): Branching =>
    this.project.derive(`branching ${module.file}`, () => {
      // The answer holds syntax trees, so it must end with this parse of the file.
      this.project.load(module.file);
      const names = this.namesOfGuards();
      return branchingOf(module.program, (test) => namesGuard(namesWrittenIn(test).join(' '), names));
    }),
  );

  /** The branches that a function, a class or an assignment is on. */
  around(module: SourceModule, node: Node): readonly Branch[] {
    return (this.mayBeIn(module.file) ? this.of(module).ofNodes.get(node) : undefined) ?? [];
  }

  isClosed(module: SourceModule, branches: readonly Branch[]): boolean {
    return branches.some((branch) => this.guardOf(module, branch) === !branch.holds);
  }

  isSure(module: SourceModule, branches: readonly Branch[]): boolean {
    return branches.length > 0 && branches.every((branch) => this.guardOf(module, branch) === branch.holds);
  }

  /** A test's truth, if it is a guard. One that is the same with any server reads state that other code may change. */
  private guardOf(module: SourceModule, branch: Branch): boolean | undefined {
    const node = branch.label ?? branch.test;
    if (!this.truths.has(node)) {
      const truth = outcomeOf(this.openTracer(true), module, branch);
      const isGuard = truth !== undefined && truth !== outcomeOf(this.openTracer(false), module, branch);
      this.truths.set(node, isGuard ? truth : undefined);
    }
    return this.truths.get(node);
  }

  private namesOfGuards(): string[] {
    return [...this.project.configuration.clusterFlags.map(lastName), ...namesOfGuards(this.shownGuards())];
  }
}
