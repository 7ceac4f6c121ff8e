// Nothing is dropped: a Redis call that a run did not finish is safe only if its branch is ruled out for good.
import { lastName } from '../../guesses/words.js';
import { placeId } from '../../keys/pattern.js';
import { BATCH_OPENERS } from '../../redis/batches.js';
import { encloses, nameOf, placeOf, type Node } from '../../syntax/nodes.js';
import type { CallSite, Routine } from '../../syntax/outline.js';
import type { Tracer } from '../../trace/index.js';
import { dependsOnClient } from '../clients/evidence.js';
import { canFail, evidenceOfName, importsQueue } from '../discovery/receiver-evidence.js';
import { namesWrittenIn } from '../guards/guards.js';
import type { Verdict } from '../model.js';
import type { SiteObservation } from '../record/observations.js';
import { REASONS } from '../record/reasons.js';
import { PROVED, unproved } from '../record/recorder.js';
import { isFixed } from './dead-code.js';
import type { Setup } from './host.js';
import { methodUseOf, type MethodUse, type Receivers } from './receivers.js';
import type { Run } from './run.js';

export interface MissedCall {
  readonly call: CallSite;
  /** The test that rules its branch out. */
  readonly test?: Node;
}

/** The calls of a routine that its run did not finish. A batch is finished only when the run is. */
export const missedCalls = (
  { reached, ruledOut }: Tracer,
  { calls }: Routine,
  wasStopped: boolean,
): MissedCall[] =>
  calls
    .filter(({ node, name }) => !reached.has(node) || (wasStopped && BATCH_OPENERS.includes(name)))
    .map((call) => ({ call, test: ruledOut.find(({ branch }) => encloses(branch, call.node))?.test }));

/** Without a run, less is known of a receiver, so one that may be a client counts in a package that has one. */
function isOnClient(receivers: Receivers, use: MethodUse): boolean {
  const { setup } = receivers;
  const { belief, client, isOpen } = receivers.accountFor(use);
  if (client?.mode === 'standalone' && setup.project.configuration.standaloneClients === 'skip') return false;
  if (belief !== 'tentative' && !isOpen) return belief !== 'not Redis';
  return (
    evidenceOfName(use.method) === 'perhaps' &&
    setup.watchlist.mayBeClient(nameOf(use.receiver) ?? '') &&
    dependsOnClient(setup.project, use.routine.module.file)
  );
}

/** Whether a call could fail on a cluster. */
function isAtStake(receivers: Receivers, { routine, node, name, receiver }: CallSite): boolean {
  const { watchlist } = receivers.setup;
  if (!('callee' in node) || !watchlist.watches(name, receiver, routine.module)) return false;
  if (/^(Queue|Worker)$/.test(name)) return importsQueue(routine.module);
  if (!canFail(name) && !watchlist.isScript(name)) return false;
  const use = methodUseOf(routine, node, name);
  return use ? isOnClient(receivers, use) : evidenceOfName(name) === 'only Redis';
}

/** Whether a test reads something that `values` has settled. */
function isConfigured({ project }: Setup, test: Node): boolean {
  const names = Object.keys(project.configuration.values).map(lastName);
  return namesWrittenIn(test).some((name) => names.includes(name));
}

function siteAt({ module }: Routine, node: Node, name: string, verdict: Verdict): SiteObservation {
  const place = placeOf(module, node);
  const site = {
    kind: 'command',
    operation: `\`${name}\``,
    place,
    reportAt: place,
    keys: [],
    verdict,
  } as const;
  return { id: `command ${placeId(place)}`, site, suppliers: [], idSuppliers: [] };
}

const NOT_FOLLOWED =
  'The method is taken off its client and goes to code that is not followed. Wrap it in a function that calls it with its keys.';

/** The sites for the calls that a run has left out, and for the methods that it did not follow to a call. */
export function unjudgedSites(
  receivers: Receivers,
  routine: Routine,
  missed: readonly MissedCall[],
  run: Run,
): SiteObservation[] {
  const { setup } = receivers;
  const { module } = routine;
  const judged = new Set(run.sites.map(({ site }) => placeId(site.place)));
  const isJudged = (node: Node): boolean => judged.has(placeId(placeOf(module, node)));
  const verdictOn = ({ test }: MissedCall): Verdict => {
    if (run.stop !== undefined || !test) return unproved(run.stop ?? REASONS.notReached);
    return isFixed(module, test) || isConfigured(setup, test) ? PROVED : unproved(REASONS.ruledOut);
  };
  const calls = missed
    .filter(({ call }) => !isJudged(call.node) && isAtStake(receivers, call))
    .map((own) => siteAt(routine, own.call.node, own.call.name, run.isCovered ? PROVED : verdictOn(own)));
  const methods = setup.watchlist
    .takenMethodsOf(routine)
    .filter(({ escapesTo }) => escapesTo && !run.sites.some(({ site }) => encloses(escapesTo, site.place)))
    .filter((taken) => isOnClient(receivers, taken))
    .map(({ node, method }) =>
      siteAt(routine, node, method, run.isCovered ? PROVED : unproved(NOT_FOLLOWED)),
    );
  return [...calls, ...methods];
}
