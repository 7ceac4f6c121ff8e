// A proof may hang on what a run takes for granted. Running again under other premises shows whether it does.
import { lastName } from '../../guesses/words.js';
import { hasFallback } from '../guards/fallbacks.js';
import { isGuess, type Guard, type Premises } from '../guards/flags.js';
import { namesWrittenIn } from '../guards/guards.js';
import { isNamedForOneServer } from '../guards/one-server.js';
import { isProbe, readsProbe, switchesOff } from '../guards/probes.js';
import { mayAskServer } from '../guards/server-answers.js';
import type { SiteObservation } from '../record/observations.js';
import { REASONS } from '../record/reasons.js';
import { PROVED, unproved } from '../record/recorder.js';
import type { ModuleLoader } from '../../syntax/loader.js';
import type { Routine } from '../../syntax/outline.js';
import type { CallChain } from '../../trace/index.js';
import { isBehindSafetyTest, testsBefore } from './dead-code.js';
import type { Run } from './run.js';

/** The same run under other premises. */
export type Rerun = (change: Partial<Premises>) => Run;

const isProved = ({ site }: SiteObservation): boolean => site.verdict.status === 'proved';

const failsOnBuiltCluster = ({ site: { verdict, client } }: SiteObservation): boolean =>
  verdict.status === 'fails' && client?.mode === 'cluster' && client.isBuilt === true;

/** Puts some sites of another run in the place of those that this one has proved, or has not come to. */
function overruled(run: Run, other: Run, sites: readonly SiteObservation[]): Run {
  const own = run.link === 'found' ? run.sites : [];
  const worse = sites.filter(({ id }) => own.every((seen) => seen.id !== id || isProved(seen)));
  const steps = run.steps + other.steps;
  if (worse.length === 0 || other.link !== 'found') return { ...run, steps };
  const kept = (run.link === 'found' ? own : other.sites).filter(({ id }) =>
    worse.every((seen) => seen.id !== id),
  );
  return { ...run, steps, link: 'found', sites: [...kept, ...worse] };
}

/** The reason names the guess that stands before the call, where there are several. */
function reasonBehind(guesses: readonly Guard[], routine: Routine, { site }: SiteObservation): string {
  const names = testsBefore(routine, site.place).flatMap(namesWrittenIn);
  const guess = guesses.findLast(({ label }) => names.includes(lastName(label))) ?? guesses.at(-1);
  const subject = guess ? `\`${guess.label}\`` : 'the test that picks this code';
  const remedy =
    guess?.holds && !guess.label.includes(' ')
      ? 'List it'
      : 'Keep that test in a variable that is true on a cluster, and list that';
  return `It is safe only if ${subject} is about Redis Cluster, which nothing but its name suggests. ${remedy} under \`clusterFlags\` in redis-cluster.config.json.`;
}

/** A guess from a name cannot prove a call. A faint one counts for nothing beside a client that is always a cluster. */
export function withoutGuesses(run: Run, routine: Routine, rerun: Rerun): Run {
  const mayRestOnGuess = run.isCovered || run.guards.some(isGuess);
  if (!mayRestOnGuess || (run.link === 'found' && !run.sites.some(isProved))) return run;
  const other = rerun({ reversed: 'guesses' });
  const guesses = other.guards.filter(isGuess);
  if (guesses.length === 0 && !run.isCovered) return run;
  const areFaint = guesses.length > 0 && guesses.every(({ basis }) => basis === 'faint');
  const doubted = (seen: SiteObservation): SiteObservation => ({
    ...seen,
    site: { ...seen.site, keyPrefix: undefined, verdict: unproved(reasonBehind(guesses, routine, seen)) },
    suppliers: [...new Set([...other.suppliersOfGuesses, ...seen.suppliers])],
    passesOn: undefined,
  });
  const open = other.sites.filter((seen) => !isProved(seen));
  return overruled(
    run,
    other,
    open.map((seen) => (areFaint && failsOnBuiltCluster(seen) ? seen : doubted(seen))),
  );
}

/** A setting that picks one client does not guard the calls on another, which is a cluster either way. */
export function withOtherClusters(run: Run, rerun: Rerun): Run {
  const isAtStake = run.sites.some(
    ({ isDormant, site }) => isDormant === true && site.client?.isBuilt === true,
  );
  if (!isAtStake || !run.guards.some(({ basis }) => basis === 'client')) return run;
  const other = rerun({ reversed: 'clients' });
  return overruled(run, other, other.sites.filter(failsOnBuiltCluster));
}

/** A fault that a cluster guard keeps from running is safe. One that is off with any server may be switched on. */
export function withDormantSites(run: Run, routine: Routine, rerun: Rerun): Run {
  const dormant = run.sites.filter(
    ({ isDormant, site }) => isDormant && !isBehindSafetyTest(routine, site.place),
  );
  if (dormant.length === 0) return run;
  const otherwise = [...run.sites, ...rerun({ isClusterOn: false }).sites];
  const isAlwaysOff = ({ id }: SiteObservation): boolean =>
    otherwise.length > run.sites.length && otherwise.every((other) => other.id !== id || other.isDormant);
  const sites = run.sites.map((seen) =>
    dormant.includes(seen) && isAlwaysOff(seen)
      ? { ...seen, suppliers: [], site: { ...seen.site, verdict: unproved(REASONS.switchedOff) } }
      : seen,
  );
  return { ...run, sites };
}

/** A client refuses a batch with an error of its own. */
const CAN_FAIL_WITH_CROSSSLOT = new Set(['command', 'script']);

/** A call is safe if its function catches CROSSSLOT and sends the work another way. */
export function withFallbacks(run: Run, { module }: Routine, loader: ModuleLoader): Run {
  const isCaught = (seen: SiteObservation): boolean =>
    !isProved(seen) &&
    CAN_FAIL_WITH_CROSSSLOT.has(seen.site.kind) &&
    hasFallback(loader, module, seen.site.place);
  const sites = run.sites.map((seen) =>
    isCaught(seen)
      ? { ...seen, suppliers: [], idSuppliers: [], site: { ...seen.site, verdict: PROVED } }
      : seen,
  );
  return { ...run, sites };
}

const PROBED =
  'Its keys cross, but the code seems to try such a call and to do without it if it fails. Put it behind a cluster guard, or give its keys one tag.';

/** A fault is in doubt where the code expects it, and may turn the feature off. */
export function withProbes(run: Run, routine: Routine, callChain: CallChain, loader: ModuleLoader): Run {
  const isExpected = ({ site }: SiteObservation): boolean => {
    if (site.verdict.status !== 'fails' || site.verdict.fault.kind !== 'crosses') return false;
    const calls = [{ routine, node: site.place }, ...callChain.values()];
    return (
      isProbe(routine.module, site) ||
      calls.some(
        ({ routine: own, node }) =>
          switchesOff(loader, own.module, node) ||
          testsBefore(own, node).some((test) => readsProbe(own.module, test)),
      )
    );
  };
  const sites = run.sites.map((seen) =>
    isExpected(seen)
      ? { ...seen, suppliers: [], idSuppliers: [], site: { ...seen.site, verdict: unproved(PROBED) } }
      : seen,
  );
  return { ...run, sites };
}

const FOR_ONE_SERVER =
  'Only its name suggests that this code is kept from a cluster. Pick it by a cluster guard, or give its keys one tag.';

const UNREAD_ANSWER =
  'A test before it asks the server for its mode in a way that is not followed. Keep the answer in a variable that is true on a cluster, and list that under `clusterFlags` in redis-cluster.config.json.';

/** A fault is in doubt where a guard that cannot be evaluated may keep it from a cluster. */
export function withUnreadGuards(run: Run, routine: Routine): Run {
  const hasReadAnswer = run.guards.some(({ basis }) => basis === 'probe' || basis === 'configuration');
  const doubtAbout = ({ site: { verdict, client, place } }: SiteObservation): string | undefined => {
    if (verdict.status !== 'fails') return undefined;
    if (isNamedForOneServer(routine, client)) return FOR_ONE_SERVER;
    const asksServer =
      !hasReadAnswer && testsBefore(routine, place).some((test) => mayAskServer(routine.module, test));
    return asksServer ? UNREAD_ANSWER : undefined;
  };
  const sites = run.sites.map((seen) => {
    const doubt = doubtAbout(seen);
    return doubt === undefined ? seen : { ...seen, site: { ...seen.site, verdict: unproved(doubt) } };
  });
  return { ...run, sites };
}
