import type { Doubt } from '../../keys/compare.js';
import { all, factsOf, type Condition } from '../../keys/condition.js';
import { hidingHoles } from '../../keys/hidden-tags.js';
import { lineage } from '../../keys/holes.js';
import { contains, placeId, type Hole, type Place } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import type { SlotVerdict } from '../../keys/verdict.js';
import { namesSlot } from '../../guesses/guards.js';
import { lastName } from '../../guesses/words.js';
import type { Project } from '../../project/project.js';
import { SERVERS, type Server } from '../../redis/servers.js';
import { isUpstash } from '../../redis/dialects.js';
import type { Routine } from '../../syntax/outline.js';
import { Cache, type Frame, type Tracer, type Value } from '../../trace/index.js';
import type { Batch } from './batch.js';
import { ContextLog } from './contexts.js';
import { Reachability } from './reachability.js';
import type { Definitions } from './definitions.js';
import type { Premises } from '../guards/flags.js';
import { SLOT } from '../guards/guards.js';
import type { Handle } from './handle.js';
import { keyOf, NO_PREFIX, optionOf, type KeyCandidate, type Prefix } from './keys.js';
import type { Fault, Site, Verdict } from '../model.js';
import type { Observations, SiteObservation } from './observations.js';
import { maySetWithTag } from '../discovery/unseen-settings.js';
import { reasonFor, REASONS } from './reasons.js';
import { passingOn, suppliersFor } from './suppliers.js';

export const PROVED: Verdict = { status: 'proved' };
export const unproved = (reason: string): Verdict => ({ status: 'unproved', reason });
export const fails = (fault: Fault): Verdict => ({ status: 'fails', fault });

/** A site before its verdict. */
export interface Draft extends Pick<
  Site,
  'kind' | 'operation' | 'place' | 'undeclared' | 'keyPrefix' | 'lua' | 'remedy'
> {
  readonly handle?: Handle;
  readonly keys?: readonly KeyCandidate[];
  readonly reportAt?: Place;
  /** What holds where the call is made. */
  readonly given: Reachability;
  /** Further holes that the verdict hangs on. */
  readonly holes?: readonly Hole[];
  /** For a queue whose name has no word of its own: the holes that callers fill with one. */
  readonly nameHoles?: readonly Hole[];
  readonly isGivenUp?: boolean;
  readonly isByKeys?: boolean;
  /** No caller can change the verdict. */
  readonly isFinal?: boolean;
  /** For a call whose keys are not known. */
  readonly passesOn?: SiteObservation['passesOn'];
}

const isSlotTest = (condition: Condition): boolean =>
  factsOf(condition).some(({ subject }) =>
    [...lineage(subject)].some(({ via }) => via === SLOT || namesSlot(via ?? '')),
  );

const isGivingUp = (doubt: Doubt): boolean =>
  doubt.kind === 'hidden-tag' ? doubt.hole.origin === 'unseen' : doubt.kind !== 'possibly-equal';

const MAY_BE_NODE =
  'Only its name suggests that the client is the connection to one node. Take it from the list of nodes where it is used, or in the caller.';

const STEPS_PER_SPELLING = 40;

const PREFIXES = new Cache<object, Prefix>();

/** Collects what one run sees. */
export class Recorder {
  observations: Observations = { sites: [], commands: [], definitions: [], connections: [] };
  batches: Batch[] = [];
  readonly isClusterOn: boolean;
  /** False in a run that is made for its keys alone. */
  isJudging = true;
  /** Work outside the evaluator, such as running Lua, as so many of its steps. */
  extraSteps = 0;
  /** The keys under WATCH, by client, until a transaction runs. */
  watched = new Map<string, KeyCandidate[]>();
  readonly contexts: ContextLog;

  constructor(
    readonly tracer: Tracer,
    readonly project: Project,
    readonly definitions: Definitions,
    readonly premises: Premises,
  ) {
    this.contexts = new ContextLog(tracer);
    this.isClusterOn = premises.isClusterOn;
  }

  /** Gives what has been collected and starts afresh. */
  drain(): Observations {
    const { observations } = this;
    this.observations = { sites: [], commands: [], definitions: [], connections: [] };
    this.batches = [];
    this.watched.clear();
    return observations;
  }

  get isObserved(): boolean {
    return this.tracer.context.frame.isObserved;
  }

  get server(): Server {
    return SERVERS[this.project.configuration.server];
  }

  /** Whether a client sees the shards as several nodes, and must itself pick the right ones. */
  get seesNodes(): boolean {
    return this.isClusterOn && !this.server.showsOneNode;
  }

  /** What a test of a client for being a cluster gives. A standalone client is judged for the move. */
  actsAsCluster(handle: Handle | undefined): boolean {
    const { mode, isBuilt } = handle?.client ?? {};
    const staysStandalone = mode === 'standalone' && isBuilt === true && this.premises.reversed === 'clients';
    return this.isClusterOn && mode !== 'node' && !staysStandalone;
  }

  isSkipped({ client }: Handle): boolean {
    return client.mode === 'standalone' && this.project.configuration.standaloneClients === 'skip';
  }

  /** What holds at this point of the run. */
  given(): Reachability {
    return new Reachability(this.tracer, this.tracer.context.path);
  }

  /** The call, in the routine under analysis, that evaluation has come through. */
  observedPlace(place: Place): Place | undefined {
    let call = place;
    for (let frame: Frame | undefined = this.tracer.context.frame; frame; frame = frame.caller) {
      if (frame.isObserved) return call;
      call = frame.call?.place ?? call;
    }
    return undefined;
  }

  prefixOf({ prefix, client }: Handle): Prefix {
    if (!prefix) return NO_PREFIX;
    const { tracer } = this;
    const neutral = { ...tracer.context, path: [] };
    return PREFIXES.get(tracer, prefix, () =>
      tracer.at(neutral, () => optionOf(this, prefix.value, prefix.option, client.place)),
    );
  }

  /** The routines whose callers could say more about some holes, or about a client. */
  suppliersOf(holes: readonly Hole[], handle?: Handle): Routine[] {
    const own = handle
      ? [...this.holesIn([handle.holder ?? [], handle.address ?? []].flat()), ...this.prefixOf(handle).holes]
      : [];
    return this.tracer.identities.suppliersOf([...holes, ...own]);
  }

  suppliersOfValues(values: readonly Value[]): Routine[] {
    return this.suppliersOf(this.holesIn(values));
  }

  private holesIn(values: readonly Value[]): Hole[] {
    return values.flatMap((value) => this.tracer.identities.holesIn(value));
  }

  /** Records a site with a verdict that needs no comparing of keys. */
  site(draft: Draft, proposed: Verdict): void {
    if (!this.isJudging || draft.handle?.dialects.every(isUpstash) || draft.handle?.client.isSingleNode)
      return;
    const { kind, operation, place, undeclared, lua, remedy, handle, keys = [], reportAt = place } = draft;
    const hasSlots = this.project.configuration.topology !== 'single-node';
    const isAtStake = hasSlots && proposed.status !== 'proved' && !(handle?.isStandIn && this.isClusterOn);
    const isUnreachable = isAtStake && !isPossible(draft.given.full);
    let verdict = isAtStake && !isUnreachable ? proposed : PROVED;
    if (verdict.status === 'fails' && handle?.doubt !== undefined) verdict = unproved(handle.doubt);
    if (verdict.status === 'fails' && handle?.mayBeNode && (kind === 'scan' || kind === 'pipeline'))
      verdict = unproved(MAY_BE_NODE);
    this.observations.sites.push({
      id: `${kind} ${placeId(place)}`,
      site: {
        kind,
        operation,
        place,
        undeclared,
        lua,
        remedy,
        keyPrefix: draft.keyPrefix,
        reportAt,
        client: handle?.client,
        keys: keys.map(keyOf),
        verdict,
      },
      ...suppliersFor(this, draft, verdict),
      nameSuppliers: draft.nameHoles && this.suppliersOf(draft.nameHoles),
      passesOn: draft.passesOn ?? passingOn(this, keys),
      isDoubtful: handle?.isTentative,
      isGivenUp: draft.isGivenUp,
      isByKeys: draft.isByKeys && hasSlots && !handle?.isTentative && draft.given.mayBeReached,
      isDormant: isUnreachable && handle?.doubt === undefined,
    });
  }

  /** A crossing is in doubt while a key has a prefix that the project may set to a tag out of sight. */
  verdictOn(keys: readonly KeyCandidate[], given: Reachability): SlotVerdict<KeyCandidate> {
    const result = given.judge(keys);
    for (const { pattern, place } of result.status === 'crosses' ? keys : []) {
      const hole = hidingHoles(pattern).find(
        ({ hole: { origin, label } }) =>
          origin === 'input' && maySetWithTag(this.project, lastName(label), place.file),
      )?.hole;
      if (hole) return { status: 'unproved', doubt: { kind: 'hidden-tag', hole, key: pattern } };
    }
    return result;
  }

  /** Records a site whose keys must share a slot. `otherwise` is its verdict if they do. */
  judge(
    draft: Draft & { readonly keys: readonly KeyCandidate[] },
    otherwise = PROVED,
  ): SlotVerdict<KeyCandidate> {
    if (!this.isJudging) return { status: 'same' };
    this.extraSteps += STEPS_PER_SPELLING * draft.keys.length;
    const result = this.verdictOn(draft.keys, draft.given);
    if (result.status === 'same') {
      this.site({ ...draft, isByKeys: draft.kind === 'command' || draft.kind === 'script' }, otherwise);
    } else if (result.status === 'unproved') {
      this.site({ ...draft, isGivenUp: isGivingUp(result.doubt) }, unproved(reasonFor(result.doubt)));
    } else if (isSlotTest(all(draft.given.full, ...result.pair.map(({ when }) => when)))) {
      this.site(draft, unproved(REASONS.slotCheck));
    } else {
      const [first, second] = result.pair;
      const reportAt = draft.reportAt ?? (contains(draft.place, second.place) ? second.place : draft.place);
      this.site(
        { ...draft, reportAt },
        fails({ kind: 'crosses', witness: result.witness, keys: [keyOf(first), keyOf(second)] }),
      );
    }
    return result;
  }
}
