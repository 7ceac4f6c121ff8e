// Follows every caller that supplies a key, and notes where the trail is lost.
import { callersOf } from '../../index/callers.js';
import { indexBy } from '../../keys/collections.js';
import { hidingHoles } from '../../keys/hidden-tags.js';
import { holesOf, literalParts, type Pattern, type Place } from '../../keys/pattern.js';
import { isWorded } from '../../keys/words.js';
import { LIMITS } from '../../limits.js';
import { isFunction, placeOf } from '../../syntax/nodes.js';
import type { CallSite, Routine } from '../../syntax/outline.js';
import { isNamedLikeRedis } from '../../guesses/receivers.js';
import { evidenceOfName } from '../discovery/receiver-evidence.js';
import type { Command, Gap, Site } from '../model.js';
import type { CommandObservation } from '../record/observations.js';
import type { Runner } from '../runs/runs.js';
import { withContexts } from './contexts.js';
import { Exploration } from './exploration.js';
import { queuesOpenedIn } from './inventory-queues.js';

const MAX_LISTED_CALLERS = 8;

/** A caller's name at the end of a key, as `lock('billing')` gives for `lock:${name}`. */
interface Naming {
  /** The key's text without the name, and with it. */
  readonly stem: string;
  readonly name: string;
  readonly unnamed: readonly Command[];
  readonly named: readonly Command[];
}

export interface Followed {
  readonly commands: readonly Command[];
  readonly namings: readonly Naming[];
  readonly gaps: readonly Gap[];
  readonly queues: readonly Site[];
}

export const merge = (parts: readonly Partial<Followed>[]): Followed => ({
  commands: parts.flatMap(({ commands = [] }) => commands),
  namings: parts.flatMap(({ namings = [] }) => namings),
  gaps: parts.flatMap(({ gaps = [] }) => gaps),
  queues: parts.flatMap(({ queues = [] }) => queues),
});

const isEmpty = ({ commands, namings }: Followed): boolean => commands.length + namings.length === 0;

const placeOfCall = ({ routine, node }: CallSite): Place => placeOf(routine.module, node);

const placeOfRoutine = ({ module, node }: Routine): Place => placeOf(module, node);

/** Whether there are steps left for runs that only add to a key that is known. */
const canSpare = ({ spent }: Exploration): boolean =>
  spent.steps < LIMITS.stepsOfRefining && spent.inVain < LIMITS.stepsOfRefiningInVain;

/** One call as one chain of callers runs it. */
class Sighting {
  private readonly observations: readonly CommandObservation[];

  constructor(
    readonly node: Exploration,
    readonly id: string,
  ) {
    this.observations = node.run.commands.filter((observation) => observation.id === id);
  }

  /** Enough to compare keys by. */
  get commands(): Command[] {
    return this.withCallers(this.observations.flatMap(({ commands }) => commands));
  }

  /** With what further callers say of their options, which takes more runs. */
  complete(): Command[] {
    if (!canSpare(this.node)) return this.commands;
    return this.withCallers(this.observations.flatMap((seen) => withContexts(this.node, seen)));
  }

  suppliers(kind: 'headSuppliers' | 'nameSuppliers'): Routine[] {
    const routines = new Set(this.observations.flatMap((seen) => seen[kind]));
    return [...routines].filter((routine) => !this.node.callChain.has(routine));
  }

  private withCallers(commands: readonly Command[]): Command[] {
    const callers = [...this.node.callChain.values()].map(placeOfCall);
    return commands.map((command) => ({ ...command, callers }));
  }
}

/** Such as `reader.releaseLock()`, which only shares its name with a function that takes a key. */
function suppliesNothing({ node: call }: CallSite, { node }: Routine): boolean {
  const hasDefault = isFunction(node) && node.params.some(({ type }) => type === 'AssignmentPattern');
  return isFunction(node) && !hasDefault && 'arguments' in call && call.arguments.length === 0;
}

type Lost = Omit<Gap, 'commands'>;

const unseenCallersOf = (supplier: Routine): Lost => ({
  cause: 'unseen-callers',
  place: placeOfRoutine(supplier),
});

interface Callers {
  readonly seen: Sighting[];
  readonly lost: Lost[];
}

/**
 * Runs all the callers of a function before any is followed further, so that none uses up the others' budget.
 * Where they only add to a key that is known already, they have a small budget, and for a name only a glance.
 */
function runCallers({ node, id }: Sighting, supplier: Routine, need: 'key' | 'prefix' | 'name'): Callers {
  const callers = callersOf(node.runner.project, supplier);
  const runThrough = (site: CallSite): Exploration | undefined => {
    if (need !== 'key' && !canSpare(node)) return undefined;
    const first = node.through(supplier, site, 'keys');
    const isWorthMore = need !== 'name' && node.spent.inVain < LIMITS.stepsOfInventoryInVain;
    return first?.run.wasStopped && isWorthMore ? node.through(supplier, site, 'all keys') : first;
  };
  const { seen, lost }: Callers = { seen: [], lost: [] };
  for (const site of callers.sites.filter((call) => !suppliesNothing(call, supplier))) {
    const child = runThrough(site);
    if (!child || child.run.wasStopped) lost.push({ cause: 'limit', place: placeOfCall(site) });
    else if (child.run.link === 'found') seen.push(new Sighting(child, id));
    else if (child.run.link === 'unknown') lost.push({ cause: 'possible-caller', place: placeOfCall(site) });
  }
  // Where no caller is found, the key stays as open as it is, and so stands for those of any.
  return {
    seen,
    lost: seen.length > 0 && callers.isIncomplete ? [...lost, unseenCallersOf(supplier)] : lost,
  };
}

const textsOf = (commands: readonly Command[]): string[] =>
  commands.flatMap(({ keys }) => keys.map(({ pattern }) => literalParts(pattern).join('\0')));

/** Where a caller has put words in the hole that ended a key. */
function nameAmong(
  before: readonly Command[],
  after: readonly Command[],
): Pick<Naming, 'stem' | 'name'> | undefined {
  const stems = textsOf(before);
  for (const name of textsOf(after).filter((text) => !stems.includes(text))) {
    const stem = stems.find((text) => text.endsWith('\0') && name.startsWith(text.slice(0, -1)));
    if (stem !== undefined && name[stem.length - 1] !== '\0') return { stem, name };
  }
  return undefined;
}

/** The names that callers give to the end of a key. For any other caller the key stays `unnamed`. */
function followName(sighting: Sighting, unnamed: readonly Command[]): Followed {
  const isNear = sighting.node.callChain.size < LIMITS.depthOfNames;
  for (const supplier of isNear ? sighting.suppliers('nameSuppliers') : []) {
    const { seen, lost } = runCallers(sighting, supplier, 'name');
    const parts = seen
      .filter(({ commands }) => commands.length > 0)
      .map((caller) => {
        const found = nameAmong(unnamed, caller.commands);
        return found
          ? { namings: [{ ...found, unnamed, named: caller.complete() }] }
          : followName(caller, unnamed);
      });
    if (parts.length > 0) return merge([...parts, { commands: lost.length > 0 ? unnamed : [] }]);
  }
  return merge([{ commands: unnamed }]);
}

const areSpelled = (commands: readonly Command[]): boolean =>
  commands.every(({ keys }) => keys.some(({ pattern }) => pattern.some(isWorded)));

/** Whether a caller may make a key any key at all, after its prefix. */
function endsOpen(key: Pattern): boolean {
  const last = key.at(-1);
  const isWhole = hidingHoles(key).some((piece) => piece === last) || !key.some(isWorded);
  return isWhole && holesOf(key).some(({ origin }) => origin === 'input');
}

const areKnown = (commands: readonly Command[]): boolean =>
  commands.length > 0 && commands.every(({ keys }) => !keys.some(({ pattern }) => endsOpen(pattern)));

/** A common name such as `get` has too many possible callers to be worth listing. */
const listed = (lost: readonly Lost[], supplier: Routine): readonly Lost[] =>
  lost.length > MAX_LISTED_CALLERS ? [unseenCallersOf(supplier)] : lost;

/** What one call gives under each chain of callers that decides how its keys begin. */
function follow(sighting: Sighting): Followed {
  const { commands } = sighting;
  const isKnown = areKnown(commands);
  const gaps: Gap[] = [];
  for (const supplier of sighting.suppliers('headSuppliers')) {
    const { seen, lost } = runCallers(sighting, supplier, isKnown ? 'prefix' : 'key');
    // A key that is known as it is stands for those of the callers that add nothing, or were not run.
    const helpful = seen.filter((caller) => !isKnown || areSpelled(caller.commands));
    const unseen = lost.filter(({ cause }) => !isKnown || cause !== 'limit');
    if (commands.length > 0) gaps.push(...listed(unseen, supplier).map((gap) => ({ ...gap, commands })));
    const followed = merge([...helpful.map(follow), { gaps }]);
    if (isEmpty(followed)) continue;
    const isWhole = helpful.length === seen.length && unseen.length === lost.length;
    return isWhole ? followed : merge([followed, { commands: sighting.complete() }]);
  }
  return merge([followName(sighting, sighting.complete()), { gaps }]);
}

const looksLikeCommand = ({ name, receiver = '' }: CallSite): boolean =>
  evidenceOfName(name) === 'only Redis' || isNamedLikeRedis(receiver);

function followRoutine(runner: Runner, routine: Routine, spent: Exploration['spent']): Followed {
  const losesKeys = ({ run }: Exploration): boolean =>
    run.wasStopped && (run.commands.length > 0 || routine.calls.some(looksLikeCommand));
  const usual = new Exploration(runner, routine, new Map(), spent);
  const mayGetFurther = losesKeys(usual) && usual.run.steps < LIMITS.stepsOfCaller;
  const root = mayGetFurther ? new Exploration(runner, routine, new Map(), spent, 'all keys') : usual;
  const ids = new Set(root.run.commands.map(({ id }) => id));
  const stop: Gap = { cause: 'limit', place: placeOfRoutine(routine), commands: [] };
  return merge([
    ...Array.from(ids, (id) => follow(new Sighting(root, id))),
    { gaps: losesKeys(root) ? [stop] : [], queues: queuesOpenedIn(usual) },
  ]);
}

/**
 * Every command of the routines of a file, once for each caller that gives it other keys. The routines share
 * the steps that may be spent in vain, since a caller that is too much for one is too much for the next.
 */
export function followEveryCaller(runner: Runner, routines: readonly Routine[]): Followed {
  let inVain = 0;
  return merge(
    routines.map((routine) => {
      const spent = { steps: 0, inVain, limit: LIMITS.stepsOfInventory };
      const followed = followRoutine(runner, routine, spent);
      inVain = spent.inVain;
      return followed;
    }),
  );
}

/** A single name, beside callers that show none, is most likely the name that they all give: it parts no keys. */
export function commandsWithNames({ commands, namings }: Followed): Command[] {
  const open = new Set(textsOf(commands));
  const byStem = [...indexBy(namings, ({ stem }) => stem)].flatMap(([stem, alike]) => {
    const partsKeys = !open.has(stem) || alike.some(({ name }) => name !== alike[0].name);
    return alike.flatMap(({ named, unnamed }) => (partsKeys ? named : unnamed));
  });
  return [...commands, ...byStem];
}
