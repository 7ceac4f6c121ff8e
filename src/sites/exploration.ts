// A tree of runs of one routine. Each step down fixes which call one more function is reached through.
import { callersOf, type Callers } from '../trace/callers.js';
import type { CallSite, Routine } from '../trace/syntax/outline.js';
import type { Context } from '../trace/tracer.js';
import type { Refinable } from './observations.js';
import type { Run, Runner } from './runs.js';

/** Runs spent on the callers of one routine, and callers of callers followed. */
export const MAX_RUNS = 250;
export const MAX_DEPTH = 8;

export class Exploration {
  private readonly children = new Map<CallSite, Exploration>();
  private result?: Run;

  constructor(
    readonly runner: Runner,
    readonly routine: Routine,
    readonly context: Context = new Map(),
    private readonly budget = { runs: MAX_RUNS },
  ) {}

  get run(): Run {
    return (this.result ??= this.runner.run(this.routine, this.context));
  }

  callersOf(supplier: Routine): Callers {
    return callersOf(this.runner.project, supplier);
  }

  /** The run in which `supplier` is called from `site`, unless the budget is spent. */
  through(supplier: Routine, site: CallSite): Exploration | undefined {
    let child = this.children.get(site);
    if (!child && this.context.size < MAX_DEPTH && this.budget.runs-- > 0) {
      child = new Exploration(
        this.runner,
        this.routine,
        new Map([...this.context, [supplier, site]]),
        this.budget,
      );
      this.children.set(site, child);
    }
    return child;
  }
}

const MAX_COLLECTING_DEPTH = 4;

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
    const children = node
      .callersOf(supplier)
      .sites.flatMap((site) => node.through(supplier, site) ?? [])
      .filter(({ run }) => run.link === 'found');
    if (children.length > 0)
      return children.flatMap((child) =>
        collect(
          child,
          pick(child.run).filter((found) => found.id === id),
          pick,
        ),
      );
  }
  return own;
}
