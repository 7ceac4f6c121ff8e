// A tree of runs of one routine. Each step down fixes which call one more function is reached through.
import { LIMITS } from '../../limits.js';
import type { CallSite, Routine } from '../../syntax/outline.js';
import type { CallChain } from '../../trace/index.js';
import { mayHoldGuard } from '../guards/guards.js';
import type { Run, Runner } from '../runs/runs.js';

/** How closely a caller is looked at. A glance gives up early; for `keys` and `all keys`, nothing is judged either. */
export type Look = 'keys' | 'all keys' | 'glance' | 'full';

const STEPS_FOR: Record<Look, number> = {
  keys: LIMITS.stepsOfGlance,
  glance: LIMITS.stepsOfGlance,
  'all keys': LIMITS.stepsOfCaller,
  full: LIMITS.stepsOfCaller,
};

export class Exploration {
  private readonly children = new Map<CallSite, Exploration>();
  private result?: Run;

  constructor(
    readonly runner: Runner,
    readonly routine: Routine,
    readonly callChain: CallChain = new Map(),
    readonly spent = { steps: 0, inVain: 0, limit: LIMITS.stepsOfCallers },
    private readonly look?: Look,
  ) {}

  get run(): Run {
    return this.start();
  }

  private start(): Run {
    if (!this.result) {
      this.result = this.runner.run(
        this.routine,
        this.callChain,
        this.look && STEPS_FOR[this.look],
        this.look !== 'keys' && this.look !== 'all keys',
      );
      this.spent.steps += this.result.steps + LIMITS.stepsOfStart;
      if (this.result.wasStopped || this.result.link !== 'found')
        this.spent.inVain += this.result.steps + LIMITS.stepsOfStart;
    }
    return this.result;
  }

  /** Whether it is a cluster guard that keeps the last call of the context from its routine. */
  get isGuardedOff(): boolean {
    const mayGuard =
      this.run.guards.length > 0 || [...this.callChain.values()].some(({ routine }) => mayHoldGuard(routine));
    return mayGuard && this.runner.linksWithoutCluster(this.routine, this.callChain, LIMITS.stepsOfGlance);
  }

  private serves(look: Look): boolean {
    if (look === this.look || look === 'keys' || this.look === 'full') return true;
    return this.look === 'glance' && !this.run.wasStopped;
  }

  /** A caller that took too long to reach one of its calls will not reach a later one. */
  private stoppedBefore({ routine, node }: CallSite, look: Look): Exploration | undefined {
    for (const [other, child] of this.children) {
      const isEarlier = other.routine === routine && other.node.start < node.start && child.look === look;
      if (isEarlier && child.result?.wasStopped && child.result.link !== 'found') return child;
    }
    return undefined;
  }

  /** The run in which `supplier` is called from `site`, unless the budget is spent. */
  through(supplier: Routine, site: CallSite, look: Look = 'full'): Exploration | undefined {
    const known = this.children.get(site);
    if (known?.serves(look)) return known;
    const stopped = this.stoppedBefore(site, look);
    if (stopped) return stopped;
    const { callChain, spent } = this;
    if (callChain.size >= LIMITS.depthOfCallers || spent.steps >= spent.limit) return undefined;
    const deeper = new Map([...callChain, [supplier, site]]);
    const child = new Exploration(this.runner, this.routine, deeper, spent, look);
    this.children.set(site, child);
    return child;
  }

  /** Runs every caller now, so that the callers of the first cannot use up the budget of the others. */
  runThroughEach(supplier: Routine, sites: Iterable<CallSite>): CallSite[] {
    const all = [...sites];
    for (const site of all) this.through(supplier, site)?.start();
    return all;
  }
}
