// A tree of runs of one routine. Each step down fixes which call one more function is reached through.
import { callersOf, type Callers } from '../trace/callers.js';
import type { CallSite, Routine } from '../trace/syntax/outline.js';
import type { Context } from '../trace/tracer.js';
import type { Refinable } from './observations.js';
import type { Run, Runner } from './runs.js';
import { mayWriteTag } from './watched.js';

/** For all the callers of one routine: runs, evaluation steps, and callers of callers. */
const MAX_RUNS = 400;
const MAX_STEPS = 400_000;
const MAX_DEPTH = 8;
const STEPS_OF_CALLER = 50_000;
const STEPS_OF_GLANCE = 5000;

export class Exploration {
  private readonly children = new Map<CallSite, Exploration>();
  private result?: Run;

  constructor(
    readonly runner: Runner,
    readonly routine: Routine,
    readonly context: Context = new Map(),
    readonly spent = { runs: 0, steps: 0 },
    private readonly maxSteps?: number,
  ) {}

  get run(): Run {
    if (!this.result) {
      this.result = this.runner.run(this.routine, this.context, this.maxSteps);
      this.spent.runs++;
      this.spent.steps += this.result.steps;
    }
    return this.result;
  }

  callersOf(supplier: Routine): Callers {
    return callersOf(this.runner.project, supplier);
  }

  /** The run in which `supplier` is called from `site`, unless the budget is spent. A glance gives up early. */
  through(supplier: Routine, site: CallSite, isGlance = false): Exploration | undefined {
    const known = this.children.get(site);
    if (known && (isGlance || known.maxSteps !== STEPS_OF_GLANCE || !known.run.wasStopped)) return known;
    const { context, spent } = this;
    if (context.size >= MAX_DEPTH || spent.runs >= MAX_RUNS || spent.steps >= MAX_STEPS) return undefined;
    const deeper = new Map([...context, [supplier, site]]);
    const child = new Exploration(
      this.runner,
      this.routine,
      deeper,
      spent,
      isGlance ? STEPS_OF_GLANCE : STEPS_OF_CALLER,
    );
    this.children.set(site, child);
    return child;
  }
}

const MAX_COLLECTING_DEPTH = 4;
/** Past this, only callers in files that spell a hash tag are followed for their keys. */
const MAX_COLLECTING_STEPS = 10_000;

/** What one call gives under each chain of callers that adds to it; where there is none, what it gives alone. */
export function collect<T extends Refinable>(
  node: Exploration,
  own: readonly T[],
  pick: (run: Run) => readonly T[],
): readonly T[] {
  const id = own[0]?.id;
  const suppliers =
    node.context.size < MAX_COLLECTING_DEPTH ? new Set(own.flatMap((found) => found.suppliers)) : [];
  for (const supplier of suppliers) {
    if (node.context.has(supplier)) continue;
    const results = node.callersOf(supplier).sites.flatMap((site) => {
      const isWorthIt = node.spent.steps < MAX_COLLECTING_STEPS || mayWriteTag(site.routine.module);
      const child = isWorthIt ? node.through(supplier, site, !mayWriteTag(site.routine.module)) : undefined;
      return child?.run.link === 'found' && !child.run.wasStopped
        ? [
            collect(
              child,
              pick(child.run).filter((found) => found.id === id),
              pick,
            ),
          ]
        : [];
    });
    if (results.length > 0) return results.flat();
  }
  return own;
}
