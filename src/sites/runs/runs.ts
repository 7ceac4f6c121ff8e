// Runs a routine, on its own or as some chain of callers would run it.
import { limitBehind, LIMITS } from '../../limits.js';
import { placeId } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { runRoutine, type CallChain, type Tracer } from '../../trace/index.js';
import { isClass, placeOf, type Node } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { judgeBatches } from '../commands/batches.js';
import { Reachability } from '../record/reachability.js';
import { takesOneKey } from '../discovery/receiver-evidence.js';
import type { Definitions } from '../record/definitions.js';
import { offClusterOf, premisesOf, RedisHost, type Setup } from './host.js';
import { isGuess, type Premises } from '../guards/flags.js';
import type { OffCluster } from '../guards/off-cluster.js';
import { REASONS } from '../record/reasons.js';
import { PROVED, type Recorder } from '../record/recorder.js';
import { withLateWrites } from './late-writes.js';
import {
  withDormantSites,
  withFallbacks,
  withUnreadGuards,
  withOtherClusters,
  withProbes,
  withoutGuesses,
  type Rerun,
} from './premises.js';
import { Receivers } from './receivers.js';
import type { Run } from './run.js';
import { missedCalls, unjudgedSites, type MissedCall } from './unjudged.js';
import type { Watchlist } from '../discovery/watchlist.js';

export type { Run };

const idOf = ({ module }: Routine, node: Node): string => placeId(placeOf(module, node));

interface Order {
  readonly routine: Routine;
  readonly callChain: CallChain;
  readonly maxSteps: number;
  readonly isJudging: boolean;
}

export class Runner {
  /** By call chain. Each serves one routine after another for as long as they leave its shared state alone. */
  private readonly spares = new Map<string, RedisHost>();
  private stepsInVain = 0;
  private readonly setup: Setup;
  private readonly receivers: Receivers;
  private readonly premises: Premises;
  private readonly offCluster: OffCluster;
  private readonly offClusterWithoutGuesses: OffCluster;

  constructor(
    readonly project: Project,
    private readonly watchlist: Watchlist,
    private readonly definitions: Definitions,
  ) {
    this.setup = { project, watchlist, definitions };
    this.receivers = new Receivers(this.setup);
    this.premises = premisesOf(project);
    this.offCluster = offClusterOf(this.setup, this.premises);
    this.offClusterWithoutGuesses = offClusterOf(this.setup, { ...this.premises, reversed: 'guesses' });
  }

  /** Whether the last call of a chain goes to its routine on a server that is no cluster. */
  linksWithoutCluster(routine: Routine, callChain: CallChain, maxSteps: number): boolean {
    const host = new RedisHost(this.setup, callChain, { isClusterOn: false });
    return this.runOn(host, { routine, callChain, maxSteps, isJudging: false }).link === 'found';
  }

  run(routine: Routine, callChain: CallChain, maxSteps = this.budgetFor(routine), isJudging = true): Run {
    const order = { routine, callChain, maxSteps, isJudging };
    const { run: written, missed } = this.runAsWritten(order);
    let run = this.covered(written, order, this.offCluster);
    if (!isJudging || this.definitions.areBeingCollected) return run;
    const rerun: Rerun = (change) => {
      const other = this.runOn(new RedisHost(this.setup, callChain, { ...this.premises, ...change }), order);
      return change.reversed === 'guesses'
        ? this.covered(other, order, this.offClusterWithoutGuesses)
        : other;
    };
    if (this.premises.isClusterOn && !run.isCovered) {
      run = withOtherClusters(run, rerun);
      if (callChain.size === 0) run = withDormantSites(run, routine, rerun);
    }
    run = withUnreadGuards(withoutGuesses(run, routine, rerun), routine);
    run = withLateWrites(withProbes(run, routine, callChain, this.project), routine);
    const unjudged = callChain.size === 0 ? unjudgedSites(this.receivers, routine, missed, run) : [];
    return withFallbacks({ ...run, sites: [...run.sites, ...unjudged] }, routine, this.project);
  }

  private covered(run: Run, { routine, callChain }: Order, offCluster: OffCluster): Run {
    const outermost = [...callChain.values()].at(-1)?.routine ?? routine;
    const isAtStake = run.sites.some(({ site }) => site.verdict.status !== 'proved');
    return run.link === 'found' && offCluster.covers(outermost, isAtStake) ? neverMade(run) : run;
  }

  /** Gives the reason if the run had to stop. */
  private execute(recorder: Recorder, routine: Routine, maxSteps: number): string | undefined {
    const { tracer } = recorder;
    tracer.observe(routine, maxSteps);
    const stop = reasonToStop(() => {
      const returned = runRoutine(tracer, routine);
      if (recorder.isJudging) judgeBatches(recorder, recorder.batches, returned);
      if (isBuiltInVain(tracer)) recorder.drain();
    });
    if (stop === undefined || !recorder.isJudging || tracer.callChain.size > 0) return stop;
    // Nothing more can join a batch that was sent before the stop.
    const sent = recorder.batches.filter(({ executedAt }) => executedAt);
    tracer.resume(LIMITS.stepsAfterStop);
    reasonToStop(() => {
      judgeBatches(recorder, sent, []);
    });
    return stop;
  }

  private runOn({ recorder, flags }: RedisHost, { routine, callChain, maxSteps, isJudging }: Order): Run {
    const { tracer } = recorder;
    recorder.isJudging = isJudging;
    recorder.extraSteps = 0;
    const stop = this.execute(recorder, routine, maxSteps);
    reasonToStop(() => recorder.contexts.finish());
    const guards = [...flags.used.values()];
    const suppliersOfGuesses: Routine[] = [];
    reasonToStop(() => {
      const values = recorder.premises.reversed
        ? guards.filter(isGuess).flatMap(({ value }) => value ?? [])
        : [];
      suppliersOfGuesses.push(
        ...recorder.suppliersOf(values.flatMap((value) => tracer.identities.holesIn(value))),
      );
    });
    return {
      ...recorder.drain(),
      link: linkOf(recorder, callChain),
      wasStopped: stop !== undefined,
      stop,
      steps: tracer.steps + recorder.extraSteps,
      guards: guards.map(({ label, holds, basis, because }) => ({ label, holds, basis, because })),
      suppliersOfGuesses,
      isCovered: false,
    };
  }

  private runAsWritten(order: Order): { readonly run: Run; readonly missed: readonly MissedCall[] } {
    const { routine, callChain } = order;
    const canShare = routine.parent !== undefined && !callChain.has(routine);
    const key = [...callChain]
      .map(([callee, site]) => `${idOf(callee, callee.node)} ${idOf(site.routine, site.node)}`)
      .join();
    const host =
      (canShare ? this.spares.get(key) : undefined) ?? new RedisHost(this.setup, callChain, this.premises);
    const { tracer } = host.recorder;
    const run = this.runOn(host, order);
    if (canShare) this.keep(key, tracer.isDirty || run.wasStopped ? undefined : host);
    if (callChain.size > 0) return { run, missed: [] };
    const isFruitful = run.commands.some(({ commands }) => commands.length > 0);
    if (run.wasStopped || !isFruitful) this.stepsInVain += tracer.steps;
    return { run, missed: missedCalls(tracer, routine, run.wasStopped) };
  }

  private keep(key: string, host: RedisHost | undefined): void {
    this.spares.delete(key);
    if (host) this.spares.set(key, host);
    for (const oldest of [...this.spares.keys()].slice(0, -LIMITS.spareTracers)) this.spares.delete(oldest);
  }

  private budgetFor({ calls, module }: Routine): number {
    const mayFail = calls.some(
      ({ name, receiver }) => this.watchlist.watches(name, receiver, module) && !takesOneKey(name),
    );
    if (this.stepsInVain > LIMITS.stepsOfFileInVain) return LIMITS.stepsInBundle;
    return mayFail ? LIMITS.steps : LIMITS.stepsOfSingleKeys;
  }
}

function reasonToStop(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    const limit = limitBehind(error);
    if (limit === undefined) throw error;
    return REASONS.stopped(limit);
  }
}

/** A run whose calls are safe, and add no key or client to the inventory, because they are never made. */
const neverMade = (run: Run): Run => ({
  ...run,
  sites: run.sites.map((seen) => ({
    ...seen,
    site: { ...seen.site, keys: [], verdict: PROVED },
    suppliers: [],
    idSuppliers: [],
  })),
  commands: [],
  connections: [],
  isCovered: true,
});

/** Whether the call chain has a class built on a branch that is never taken, such as the other side of a guard. */
const isBuiltInVain = (tracer: Tracer): boolean =>
  tracer.captures.some(
    ({ routine, caught }) =>
      isClass(routine.node) &&
      caught.length > 0 &&
      !caught.some(({ context }) => new Reachability(tracer, context.path).mayBeReached),
  );

function linkOf({ tracer }: Recorder, callChain: CallChain): Run['link'] {
  const [routine, site] = [...callChain].at(-1) ?? [];
  if (!site || isClass(site.node)) return 'found';
  const capture = tracer.captures.find((candidate) => candidate.routine === routine);
  if (capture?.caught.length) return 'found';
  return capture?.missedUnknown ? 'unknown' : 'none';
}
