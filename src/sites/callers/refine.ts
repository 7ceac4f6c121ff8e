// Lets callers decide a site that its own function leaves open, or that they could make safe.
import { groupBy } from '../../keys/collections.js';
import type { Doubt } from '../../keys/compare.js';
import { hidingHoles } from '../../keys/hidden-tags.js';
import { placeId, samePlace, show, contains } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { eachCaller, eachHandover } from '../../index/callers.js';
import { subtypesOf } from '../../index/subtypes.js';
import { nameOfDefinition, ownerOf } from '../../syntax/naming.js';
import { isClass } from '../../syntax/nodes.js';
import type { CallSite, Routine } from '../../syntax/outline.js';
import type { Exploration } from './exploration.js';
import type { Site, Verdict } from '../model.js';
import type { SiteObservation } from '../record/observations.js';
import { combine, refinementOf, statusOf, worstOf, type Branches, type Refinement } from './refinements.js';
import { NOT_RUN, visit } from './walk.js';
import { reasonFor, REASONS } from '../record/reasons.js';
import { PROVED, unproved } from '../record/recorder.js';
import { holesHidingTags } from '../record/suppliers.js';
import { LIMITS } from '../../limits.js';
import { dependsOnClient } from '../clients/evidence.js';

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
function refinementsOf(
  child: Exploration,
  seen: SiteObservation,
  own: SiteObservation | undefined,
  idDepth: number,
): Refinement[] {
  if (!own) return [{ ...refinementOf(child, seen, PROVED), isUnreached: true }];
  const override = overrideIn(own.site, seen.site);
  return override ? [refinementOf(child, own, unproved(reasonFor(override)))] : refineAt(child, own, idDepth);
}

/** A command that only callers name may turn out to be a script or a scan. */
const isSameCall = ({ id, site }: SiteObservation, other: SiteObservation): boolean =>
  id === other.id ||
  (site.kind === 'command' && site.keys.length === 0 && samePlace(site.place, other.site.place));

/** Whether the last callers have all left the site unproved for one reason, as when they pass the same client. */
function isStuck({ byCaller }: Branches): boolean {
  const reasons = byCaller
    .slice(-LIMITS.alikeCallers)
    .map(({ results: [first] }) =>
      first?.site.verdict.status === 'unproved' ? first.site.verdict.reason : '',
    );
  return reasons.length === LIMITS.alikeCallers && reasons.every((reason) => reason && reason === reasons[0]);
}

function followCallers(
  node: Exploration,
  seen: SiteObservation,
  supplier: Routine,
  sites: Iterable<CallSite>,
  idDepth: number,
  isIdOnly: boolean,
): Branches {
  const branches: Branches = { byCaller: [] };
  const isGlance = isIdOnly || seen.isDoubtful === true || seen.site.kind === 'unsupported';
  let count = 0;
  for (const caller of seen.passesOn && !isGlance ? node.runThroughEach(supplier, sites) : sites) {
    // A method with a common name, on an object that few of its users can be seen to hold.
    if (++count - branches.byCaller.length > LIMITS.strangers && !seen.passesOn)
      return { ...branches, gap: branches.gap ?? REASONS.unseenCallers };
    const isTooMany =
      isGlance &&
      (count > LIMITS.callersOfIds ||
        (seen.isDoubtful ? node.spent.steps : isIdOnly ? 0 : node.spent.inVain) > LIMITS.stepsOfDoubt);
    const { child, link } = isTooMany ? NOT_RUN : visit(node, supplier, caller, isGlance ? 'glance' : 'full');
    const own = worstOf(child?.run.sites.filter((other) => isSameCall(seen, other)) ?? []);
    // An id that is this hard to trace comes from data, and changes nothing.
    if (isIdOnly && (link === 'stopped' || own?.isGivenUp))
      return { byCaller: [{ caller, results: [refinementOf(node, seen)] }] };
    if (!child) return { ...branches, gap: REASONS.tooManyCallers };
    if (link === 'stopped') branches.gap = REASONS.tooManyCallers;
    if (link === 'unknown') branches.gap ??= REASONS.unseenCallers;
    const isGuardedOff = link === 'none' && seen.site.verdict.status === 'fails' && child.isGuardedOff;
    if (link !== 'found' && !isGuardedOff) continue;
    const results = refinementsOf(child, seen, isGuardedOff ? undefined : own, idDepth + (isIdOnly ? 1 : 0));
    branches.byCaller.push({ caller, results });
    const hasOneVerdict = !seen.passesOn || (isClass(supplier.node) && seen.site.kind !== 'queue');
    if (hasOneVerdict && results.some((result) => statusOf(result) === 'fails')) break;
    if (isClass(supplier.node) && isStuck(branches)) break;
  }
  return branches;
}

/** A proof in a method holds for its own class. A subclass may spell the keys otherwise, or add some. */
function refineForSubclasses(node: Exploration, seen: SiteObservation): Refinement[] {
  const { project } = node.runner;
  const owner = ownerOf(node.routine);
  const base = owner?.kind === 'instance' && seen.site.keys.length > 0 ? owner.routine : undefined;
  const name = base && nameOfDefinition(base.nodePath);
  if (!base || name === undefined) return [refinementOf(node, seen)];
  const subclasses = subtypesOf(project, { file: base.module.file, name }).flatMap(({ node: type, calls }) =>
    calls.filter((site) => site.node === type),
  );
  const { byCaller } = followCallers(node, seen, base, subclasses, LIMITS.depthOfIds, false);
  const failure = byCaller.flatMap(({ results }) => results).find((result) => statusOf(result) === 'fails');
  return [failure ?? refinementOf(node, seen)];
}

/** Whether callers could put a tag before the keys. Otherwise they only hand on ids and a client, however far. */
const hangsOnSetting = ({ site }: SiteObservation): boolean =>
  site.kind === 'queue' || holesHidingTags(site.verdict, site.keys).length > 0;

/** What a function is lent, such as a client or keys, shows only where it is handed over. */
function* callersFor(project: Project, supplier: Routine, isIdOnly: boolean): Generator<CallSite> {
  yield* eachCaller(project, supplier);
  if (!isIdOnly && !isClass(supplier.node)) yield* eachHandover(project, supplier);
}

function refineAt(node: Exploration, seen: SiteObservation, idDepth: number): Refinement[] {
  const { status } = seen.site.verdict;
  // Any caller may stand behind a guard, and a subclass may override what a method calls.
  const owner = ownerOf(node.routine);
  const innermost = [node.routine, ...[...node.callChain.values()].map(({ routine }) => routine)].findLast(
    (routine) => !node.callChain.has(routine),
  );
  const structural = [
    innermost,
    owner?.kind === 'instance' && seen.site.keys.length > 0 ? owner.routine : undefined,
  ].filter((routine) => routine !== undefined);
  // Once a fault has outlasted one caller's ids, whatever else it hangs on is that caller's data.
  const deciders = status === 'fails' && idDepth > 0 ? [] : seen.suppliers;
  const idSuppliers =
    status === 'fails' && idDepth < LIMITS.depthOfIds
      ? [...seen.suppliers, ...seen.idSuppliers, ...structural]
      : [];
  const suppliers = [...new Set([...deciders, ...idSuppliers])].filter(
    (routine) => !node.callChain.has(routine),
  );
  for (const supplier of suppliers) {
    const isIdOnly = !deciders.includes(supplier);
    const branches = followCallers(
      node,
      seen,
      supplier,
      callersFor(node.runner.project, supplier, isIdOnly),
      idDepth,
      isIdOnly,
    );
    if (branches.byCaller.length > 0) return combine(node, seen, supplier, branches, isIdOnly);
    if (branches.gap === REASONS.tooManyCallers && !isIdOnly && status === 'fails' && hangsOnSetting(seen))
      return [refinementOf(node, seen, unproved(branches.gap))];
  }
  if ((status === 'proved' || seen.isDormant) && node.callChain.size === 0)
    return refineForSubclasses(node, seen);
  // Tests are no evidence of a fault, but they can show how the code is meant to be set up.
  for (const supplier of status === 'fails' && node.callChain.size === 0 ? suppliers : []) {
    const { byCaller } = followCallers(
      node,
      { ...seen, passesOn: undefined },
      supplier,
      eachCaller(node.runner.project, supplier, { inTests: true }),
      LIMITS.depthOfIds,
      true,
    );
    // A test that hands in a mock shows nothing.
    const results = byCaller.flatMap((branch) => branch.results).filter(({ isUnreached }) => !isUnreached);
    if (results.length > 0 && results.every((result) => statusOf(result) === 'proved'))
      return [refinementOf(node, seen, unproved(REASONS.testCallers))];
  }
  return [refinementOf(node, seen)];
}

/** Whether a call deserves a warning even if nothing shows its receiver to be Redis. */
function looksLikeRedis(project: Project, { operation, keys, place }: SiteObservation['site']): boolean {
  const areSpelled = keys.length > 1 && keys.every(({ pattern }) => /^[\w{}-]+:(?!\/)/.test(show(pattern)));
  return /^(MGET|MSET|MULTI)$/.test(operation) || (areSpelled && dependsOnClient(project, place.file));
}

/** The sites that one call gives: itself, or one for each caller whose keys cross in it. */
function refineSite(node: Exploration, seen: SiteObservation): Site[] {
  const worthAWarning = looksLikeRedis(node.runner.project, seen.site);
  return refineAt(node, seen, 0)
    .filter((refinement) => !refinement.isDoubtful || (worthAWarning && statusOf(refinement) === 'unproved'))
    .map(({ site }) => site);
}

/** The sites of one routine. Lua cannot be judged before its KEYS are, so one call gives one finding. */
export function refineByCallers(root: Exploration): Site[] {
  const openScripts = new Map<string, Verdict['status']>();
  return groupBy(root.run.sites, ({ id }) => id)
    .flatMap((own) => worstOf(own) ?? [])
    .flatMap((seen) => {
      const { kind, place } = seen.site;
      const ofKeys = kind === 'script-body' ? openScripts.get(placeId(place)) : undefined;
      if (ofKeys === 'fails') return [];
      const sites = refineSite(root, seen);
      const open = sites.find(
        ({ verdict, reportAt }) => verdict.status !== 'proved' && contains(place, reportAt),
      );
      if (kind === 'script' && open) openScripts.set(placeId(place), open.verdict.status);
      return sites.filter(({ verdict }) => verdict.status !== ofKeys);
    });
}
