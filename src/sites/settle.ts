// Lets callers decide a site that its own function leaves open, or that they could make safe.
import type { Doubt } from '../keys/compare.js';
import { hidingHoles } from '../keys/hidden-tags.js';
import { show, type Place } from '../keys/pattern.js';
import { callersOf, eachCaller, isPrivate } from '../trace/callers.js';
import { nameOfDefinition, ownerOf } from '../trace/syntax/naming.js';
import { isClass, placeOf } from '../trace/syntax/nodes.js';
import type { CallSite, Routine } from '../trace/syntax/outline.js';
import type { Exploration } from './exploration.js';
import { mayHoldGuard } from './guards.js';
import type { Site, Verdict } from './model.js';
import type { SiteObservation } from './observations.js';
import { reasonFor, REASONS } from './reasons.js';
import { PROVED, unproved } from './recorder.js';

/** How many callers deep a fault is checked against those that supply only its ids. */
const MAX_ID_DEPTH = 2;
const MAX_ID_CALLERS = 16;

const SEVERITY = { proved: 0, unproved: 1, fails: 2 };

export const isWorse = (a: Verdict, b: Verdict): boolean => SEVERITY[a.status] > SEVERITY[b.status];

interface Outcome {
  readonly site: Site;
  /** The finding has moved to a caller. */
  readonly isAtCaller?: boolean;
  readonly isDoubtful?: boolean;
  /** It is proved only in that these callers never come to the call. */
  readonly isUnreached?: boolean;
}

/** One call that a run meets several times is as bad as its worst time. */
export function worstOf(observations: readonly SiteObservation[]): SiteObservation | undefined {
  return observations.reduce<SiteObservation | undefined>((worst, next) => {
    if (!worst || isWorse(next.site.verdict, worst.site.verdict)) return next;
    return isWorse(worst.site.verdict, next.site.verdict)
      ? worst
      : { ...worst, suppliers: [...new Set([...worst.suppliers, ...next.suppliers])] };
  }, undefined);
}

const placeOfCall = ({ routine, node }: CallSite): Place =>
  placeOf(routine.module, isClass(node) ? (node.superClass ?? node) : node);

const outcomeOf = (
  { context }: Exploration,
  { site, isDoubtful }: SiteObservation,
  verdict = site.verdict,
): Outcome => ({
  site: { ...site, verdict, callers: [...context.values()].map(placeOfCall) },
  isDoubtful,
});

const statusOf = ({ site }: Outcome): Verdict['status'] => site.verdict.status;

/** Whether code outside the project can call a routine. */
function isPublic({ runner: { project } }: Exploration, routine: Routine): boolean {
  const isMember = ownerOf(routine) !== undefined || isClass(routine.node);
  return (
    isMember &&
    project.isPublished(routine.module.file) &&
    !isPrivate(project, routine) &&
    !nameOfDefinition(routine.trail)?.startsWith('_')
  );
}

interface Branches {
  readonly outcomes: { readonly caller: CallSite; readonly results: Outcome[] }[];
  /** Why these callers may not be all. */
  gap?: string;
}

/** The environment variable by which a caller overrides the default that a fault was found with. */
function overrideIn(
  { verdict, keys }: SiteObservation['site'],
  before: SiteObservation['site'],
): Doubt | undefined {
  const witnessOf = (own: Verdict): string | undefined =>
    own.status === 'fails' && 'witness' in own.fault
      ? own.fault.witness?.patterns.map(show).join()
      : undefined;
  const variableIn = (own: Site['keys']): Doubt | undefined =>
    own.flatMap(({ pattern: key }) =>
      hidingHoles(key).flatMap(({ hole }) =>
        hole.origin === 'environment' ? ({ kind: 'hidden-tag', hole, key } as const) : [],
      ),
    )[0];
  const isSameFault = witnessOf(verdict) !== undefined && witnessOf(verdict) === witnessOf(before.verdict);
  return isSameFault && !variableIn(before.keys) ? variableIn(keys) : undefined;
}

/** What becomes of a site under one caller. Without an observation, that caller never sends it to Redis. */
function outcomesOf(
  child: Exploration,
  seen: SiteObservation,
  own: SiteObservation | undefined,
  idDepth: number,
): Outcome[] {
  if (!own) return [{ ...outcomeOf(child, seen, PROVED), isUnreached: true }];
  const override = overrideIn(own.site, seen.site);
  return override ? [outcomeOf(child, own, unproved(reasonFor(override)))] : settleAt(child, own, idDepth);
}

function followCallers(
  node: Exploration,
  seen: SiteObservation,
  supplier: Routine,
  sites: Iterable<CallSite>,
  idDepth: number,
  isIdOnly: boolean,
): Branches {
  const branches: Branches = { outcomes: [] };
  let count = 0;
  for (const caller of sites) {
    const isGlance = isIdOnly || seen.site.kind === 'unsupported';
    const child =
      isGlance && ++count > MAX_ID_CALLERS
        ? undefined
        : node.through(supplier, caller, isGlance ? 'glance' : 'full');
    const own = worstOf(child?.run.sites.filter(({ id }) => id === seen.id) ?? []);
    // An id that is this hard to trace comes from data, and changes nothing.
    if (isIdOnly && (child?.run.wasStopped || own?.isGivenUp))
      return { outcomes: [{ caller, results: [outcomeOf(node, seen)] }] };
    if (!child) return { ...branches, gap: REASONS.tooManyCallers };
    if (child.run.wasStopped) branches.gap = REASONS.tooManyCallers;
    else if (child.run.link === 'unknown') branches.gap ??= REASONS.unseenCallers;
    const isGuardedOff =
      child.run.link === 'none' && seen.site.verdict.status === 'fails' && child.isGuardedOff;
    if ((child.run.link !== 'found' && !isGuardedOff) || child.run.wasStopped) continue;
    const results = outcomesOf(child, seen, isGuardedOff ? undefined : own, idDepth + (isIdOnly ? 1 : 0));
    branches.outcomes.push({ caller, results });
    if ((!seen.passesOn || isClass(supplier.node)) && results.some((result) => statusOf(result) === 'fails'))
      break;
  }
  return branches;
}

function combine(
  node: Exploration,
  seen: SiteObservation,
  supplier: Routine,
  { outcomes, gap }: Branches,
  isIdOnly: boolean,
): Outcome[] {
  const results = outcomes.flatMap((branch) => branch.results);
  const isMixed = outcomes.some((branch) => branch.results.every((result) => statusOf(result) === 'proved'));
  const suppliesKeys =
    !isClass(supplier.node) &&
    seen.site.kind !== 'queue' &&
    (seen.passesOn === 'whole' || (seen.passesOn === 'prefixed' && isMixed));
  // Where callers even name the command, what cannot be proved is theirs too.
  const isCallers = (result: Outcome): boolean =>
    statusOf(result) === 'fails' ||
    (suppliesKeys && seen.site.keys.length === 0 && statusOf(result) === 'unproved' && !result.isDoubtful);
  const failures = outcomes.flatMap(({ caller, results: own }) =>
    own
      .filter(isCallers)
      .map((result) =>
        suppliesKeys && !result.isAtCaller
          ? { site: { ...result.site, reportAt: placeOfCall(caller) }, isAtCaller: true }
          : result,
      ),
  );
  const unsettled = results.filter((result) => statusOf(result) === 'unproved' && !isCallers(result));
  const open = unsettled.find((result) => !result.isDoubtful) ?? unsettled[0];
  const [first] = failures;
  if (first && !first.isAtCaller) return [isIdOnly ? outcomeOf(node, seen) : first];
  if (first) return open ? [...failures, open] : failures;
  if (open) return [open];
  if (seen.site.verdict.status === 'proved') return results.slice(0, 1);
  const unseen =
    gap ??
    (callersOf(node.runner.project, supplier).isIncomplete || isPublic(node, supplier)
      ? REASONS.unseenCallers
      : undefined);
  if (unseen === undefined) return results.slice(0, 1);
  // A feature that this project leaves switched off is no safer for those who switch it on.
  const isSwitchedOff =
    results.every(({ isUnreached }) => isUnreached) &&
    !outcomes.some(({ caller }) => mayHoldGuard(caller.routine));
  return [outcomeOf(node, seen, isSwitchedOff ? undefined : unproved(unseen))];
}

function settleAt(node: Exploration, seen: SiteObservation, idDepth: number): Outcome[] {
  const { status } = seen.site.verdict;
  // Any caller may stand behind a guard, and a subclass may override what a method calls.
  const owner = ownerOf(node.routine);
  const innermost = [node.routine, ...[...node.context.values()].map(({ routine }) => routine)].findLast(
    (routine) => !node.context.has(routine),
  );
  const structural = [
    innermost,
    owner?.kind === 'instance' && seen.site.keys.length > 0 ? owner.routine : undefined,
  ].filter((routine) => routine !== undefined);
  // Once a fault has outlasted one caller's ids, whatever else it hangs on is that caller's data.
  const deciders = status === 'fails' && idDepth > 0 ? [] : seen.suppliers;
  const idSuppliers =
    status === 'fails' && idDepth < MAX_ID_DEPTH
      ? [...seen.suppliers, ...seen.idSuppliers, ...structural]
      : [];
  const suppliers = [...new Set([...deciders, ...idSuppliers])].filter(
    (routine) => !node.context.has(routine),
  );
  for (const supplier of suppliers) {
    const isIdOnly = !deciders.includes(supplier);
    const branches = followCallers(
      node,
      seen,
      supplier,
      eachCaller(node.runner.project, supplier),
      idDepth,
      isIdOnly,
    );
    if (branches.outcomes.length > 0) return combine(node, seen, supplier, branches, isIdOnly);
    if (branches.gap === REASONS.tooManyCallers && !isIdOnly && status === 'fails')
      return [outcomeOf(node, seen, unproved(branches.gap))];
  }
  // Tests are no evidence of a fault, but they can show how the code is meant to be set up.
  for (const supplier of status === 'fails' && node.context.size === 0 ? suppliers : []) {
    const { outcomes } = followCallers(
      node,
      { ...seen, passesOn: undefined },
      supplier,
      eachCaller(node.runner.project, supplier, { inTests: true }),
      MAX_ID_DEPTH,
      true,
    );
    // A test that hands in a mock shows nothing.
    const results = outcomes.flatMap((branch) => branch.results).filter(({ isUnreached }) => !isUnreached);
    if (results.length > 0 && results.every((result) => statusOf(result) === 'proved'))
      return [outcomeOf(node, seen, unproved(REASONS.testCallers))];
  }
  return [outcomeOf(node, seen)];
}

/** The sites that one call gives: itself, or one for each caller whose keys cross in it. */
export function settle(node: Exploration, seen: SiteObservation): Site[] {
  const worthAWarning = /^(MGET|MSET|MULTI)$/.test(seen.site.operation);
  return settleAt(node, seen, 0)
    .filter((outcome) => !outcome.isDoubtful || (worthAWarning && statusOf(outcome) === 'unproved'))
    .map(({ site }) => site);
}
