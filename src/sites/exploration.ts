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

export class Exploration {
  private readonly children = new Map<CallSite, Exploration>();
  private result?: Run;

  constructor(
    readonly runner: Runner,
    readonly routine: Routine,
    readonly context: Context = new Map(),
    readonly spent = { runs: 0, steps: 0 },
  ) {}

  get run(): Run {
    if (!this.result) {
      this.result = this.runner.run(this.routine, this.context);
      this.spent.runs++;
      this.spent.steps += this.result.steps;
    }
    return this.result;
  }

  callersOf(supplier: Routine): Callers {
    return callersOf(this.runner.project, supplier);
  }

  /** The run in which `supplier` is called from `site`, unless the budget is spent. */
  through(supplier: Routine, site: CallSite): Exploration | undefined {
    let child = this.children.get(site);
    if (
      !child &&
      this.context.size < MAX_DEPTH &&
      this.spent.runs < MAX_RUNS &&
      this.spent.steps < MAX_STEPS
    ) {
      child = new Exploration(
        this.runner,
        this.routine,
        new Map([...this.context, [supplier, site]]),
        this.spent,
      );
      this.children.set(site, child);
    }
    return child;
  }
}

const MAX_COLLECTING_DEPTH = 4;
/** Past this, only callers in files that spell a hash tag are followed for their keys. */
const MAX_COLLECTING_STEPS = 20_000;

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
      const child = isWorthIt ? node.through(supplier, site) : undefined;
      return child?.run.link === 'found'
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
