// Functions, classes and fields that a cluster guard keeps from being used, as in `isCluster ? oneByOne : allAtOnce`.
import { perObject } from '../keys/collections.js';
import { lastName } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { isTestFile } from '../trace/callers.js';
import { conditionOf } from '../trace/conditions.js';
import { scopeAround } from '../trace/entries.js';
import { evaluate } from '../trace/expressions.js';
import { LIMITS } from '../trace/limits.js';
import type { SourceModule } from '../trace/loader.js';
import { evaluateEquality } from '../trace/operator-expressions.js';
import { branchingOf, nameOfModule, type Branch, type Branching } from '../trace/syntax/branches.js';
import { nameOfDefinition, ownerOf } from '../trace/syntax/naming.js';
import { isClass, textAt, type Node } from '../trace/syntax/nodes.js';
import { outlineOf, type Routine, type Write } from '../trace/syntax/outline.js';
import type { Tracer } from '../trace/tracer.js';
import type { Unknown } from '../trace/values.js';
import { isBundle } from './clues.js';
import { GUARD_WORD } from './guards.js';
import { hasClusterTwin } from './standalone-twins.js';

const buildsOnItself = ({ routine, node, target }: Write, name: string): boolean =>
  routine.module.text
    .slice(target.end, node.end)
    .split(/[^\w$#]/)
    .includes(name);

export class OffCluster {
  private readonly isClusterOn: boolean;

  constructor(
    private readonly project: Project,
    private readonly openTracer: (isClusterOn: boolean) => Tracer,
  ) {
    this.isClusterOn = project.configuration.topology === 'cluster';
  }

  /** Whether a routine, or one that it is written in, is never used. */
  readonly covers = perObject((routine: Routine): boolean => {
    const { module, node, trail, parent } = routine;
    if (this.isClusterOn && hasClusterTwin(this.project, routine)) return true;
    if (!parent) return this.isPassedOver(module, nameOfModule(module.file));
    const name = nameOfDefinition(trail);
    return (
      this.isOff(module, this.branchesOf(module, node)) ||
      (name !== undefined && (this.isPassedOver(module, name) || this.isReplaced(routine, name))) ||
      this.covers(parent)
    );
  });

  /** Whether a constructor assigns a field of `this`, and only on the other side of a guard. */
  isLeftUnset(module: SourceModule, { label, via }: Unknown): boolean {
    const writes = label === `this.${via}` ? outlineOf(module).writes.get(`.${via}`) : undefined;
    const isOff = ({ routine, node }: Write): boolean =>
      isClass(routine.node) && this.isOff(module, this.branchesOf(module, node));
    return writes?.every(isOff) === true;
  }

  /** As by a constructor's `if (isCluster) this.clear = this.clearEach`. */
  private isReplaced(routine: Routine, name: string): boolean {
    const { module } = routine;
    const owner = ownerOf(routine);
    if (owner?.kind !== 'instance') return false;
    const isSure = (branch: Branch): boolean => this.isOff(module, [{ ...branch, holds: !branch.holds }]);
    return (outlineOf(module).writes.get(`.${name}`) ?? []).some(
      (write) =>
        write.routine === owner.routine &&
        textAt(module, write.target) === `this.${name}` &&
        this.branchesOf(module, write.node)?.every(isSure) === true &&
        !buildsOnItself(write, name),
    );
  }

  /** Whether a name is used as a value, and all its uses are on the other side of a guard. */
  private isPassedOver(home: SourceModule, name: string): boolean {
    const { project } = this;
    const users = project
      .filesMentioning(name)
      .filter((file) => file !== home.file && !isTestFile(project, file));
    const isPickedAtHome = this.mayBranch(home.file) && this.branchingIn(home).picked.has(name);
    // Names that nothing picks are told by the text alone, with no file parsed for them.
    if (users.length === 0 ? !isPickedAtHome : !users.every((file) => this.mayBranch(file))) return false;
    let isPicked = false;
    for (const file of [home.file, ...users]) {
      const module = project.load(file);
      if ('problem' in module) return false;
      const { ofUses, picked } = this.branchingIn(module);
      if (ofUses.get(name)?.every((branches) => this.isOff(module, branches)) === false) return false;
      isPicked ||= picked.has(name);
    }
    return isPicked;
  }

  /** A test that fails with any server is no guard: it reads a variable that other code may change. */
  private isOff(module: SourceModule, branches: readonly Branch[] = []): boolean {
    return branches.some(
      (branch) =>
        this.isClosed(module, branch, this.isClusterOn) && !this.isClosed(module, branch, !this.isClusterOn),
    );
  }

  private isClosed(
    module: SourceModule,
    { test, label, holds, trail }: Branch,
    isClusterOn: boolean,
  ): boolean {
    const [tracer, top] = [this.openTracer(isClusterOn), outlineOf(module).routineOf.get(module.program)];
    if (!top) return false;
    tracer.observe(top, LIMITS.steps);
    const decide = (): boolean => {
      const scope = scopeAround(tracer, top, trail, () => undefined);
      const value = evaluate(tracer, scope, test);
      return (
        conditionOf(tracer, label ? evaluateEquality(tracer, scope, test, value, label) : value) === !holds
      );
    };
    return tracer.attempt(LIMITS.stepsOfTest, decide, () => false);
  }

  private namesGuard(text: string): boolean {
    const { clusterFlags } = this.project.configuration;
    return GUARD_WORD.test(text) || clusterFlags.some((flag) => text.includes(lastName(flag)));
  }

  private mayBranch(file: string): boolean {
    return this.project.derive(`may branch ${file}`, () => {
      const text = this.project.readText(file) ?? '';
      return this.namesGuard(text) && !isBundle(text);
    });
  }

  private branchesOf(module: SourceModule, node: Node): readonly Branch[] | undefined {
    return this.mayBranch(module.file) ? this.branchingIn(module).ofNodes.get(node) : undefined;
  }

  private branchingIn(module: SourceModule): Branching {
    return this.project.derive(`branching ${module.file}`, () => {
      // The answer holds syntax trees, so it must end with this parse of the file.
      this.project.load(module.file);
      return branchingOf(module.program, (test) => this.namesGuard(textAt(module, test)));
    });
  }
}
