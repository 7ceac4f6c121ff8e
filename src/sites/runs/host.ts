// Tells the tracer what Redis is.
import { ownValue } from '../../keys/collections.js';
import { lastName } from '../../guesses/words.js';
import type { Project } from '../../project/project.js';
import { mayOpenBatch } from '../../redis/batches.js';
import {
  ABSENT,
  Cache,
  callValue,
  constant,
  createTracer,
  library,
  readMember,
  Tracer,
  unknown,
  type Call,
  type CallChain,
  type Host,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import type { SourceModule } from '../../syntax/loader.js';
import { definitionsAmong, type Definitions } from '../record/definitions.js';
import { namesSlot } from '../../guesses/guards.js';
import { Flags, ProbingFlags, type Premises } from '../guards/flags.js';
import { isSlotFunction, slotOfArgument } from '../guards/guards.js';
import { guardsShownBy, type Probe } from '../guards/shown-guards.js';
import { GuardedBranches, outcomeOf } from '../guards/guarded-branches.js';
import { OffCluster } from '../guards/off-cluster.js';
import { configuredClient, dialectOf, typedClient } from '../clients/receivers.js';
import { providedClient } from '../libraries/frameworks.js';
import { packageExports, typedByPackage } from '../libraries/packages.js';
import { addsFlow, handedInProducer } from '../queues/flows.js';
import { Recorder } from '../record/recorder.js';
import { callOnUntyped } from '../clients/untyped.js';
import { Watchlist } from '../discovery/watchlist.js';

const SLOT_PACKAGES = /^(cluster-key-slot|redis-clustr-slot|redis-cluster-slot)$/;

/** An expression as configuration spells it: without `?.`, `!` and a final `()`. */
const normalised = (expression: string): string =>
  expression
    .replace(/\?\.|!\./g, '.')
    .replace(/\[['"](\w+)['"]\]/g, '.$1')
    .replace(/!$|\(\)$/, '');

/** The entry for an expression. One for `process.env.NAME` also serves `env.NAME` and `get('NAME')`. */
function entryFor<T>(entries: readonly (readonly [string, T])[], expression: string): T | undefined {
  const spelled = normalised(expression);
  const matches = (key: string): boolean =>
    key === spelled ||
    spelled.endsWith(`.${key}`) ||
    (key.startsWith('process.env.') && lastName(key) === lastName(spelled));
  return entries.find(([key]) => matches(normalised(key)))?.[1];
}

const PACKAGES = new Cache<string, Value | undefined>();

const OFF_CLUSTER = new Cache<undefined, OffCluster>();

const CONFIGURED_CLIENTS = new Cache<string, Value>();

/** What all the runs of an analysis share. */
export interface Setup {
  readonly project: Project;
  readonly watchlist: Watchlist;
  readonly definitions: Definitions;
  /** The runs only evaluate one test. */
  readonly isForOneTest?: boolean;
}

/** For evaluating one expression on its own. */
export const setupForOneTest = (project: Project): Setup => ({
  project,
  watchlist: new Watchlist(),
  definitions: definitionsAmong(project, []),
  isForOneTest: true,
});

export const premisesOf = ({ configuration }: Project): Premises => ({
  isClusterOn: configuration.topology === 'cluster',
});

export class RedisHost implements Host {
  readonly recorder: Recorder;
  readonly flags: Flags;
  private readonly project: Project;
  private readonly watchlist: Watchlist;
  private readonly tracer: Tracer;
  private readonly configuredNames: ReadonlySet<string>;

  constructor(
    private readonly setup: Setup,
    callChain: CallChain = new Map(),
    premises = premisesOf(setup.project),
    flagsFor = (tracer: Tracer): Flags => new Flags(tracer, premises, guardsOf(setup.project)),
  ) {
    const { project, watchlist, definitions } = setup;
    [this.project, this.watchlist] = [project, watchlist];
    this.tracer = createTracer(project, this, callChain);
    this.recorder = new Recorder(this.tracer, project, definitions, premises);
    this.flags = flagsFor(this.tracer);
    const { values, clients, clusterFlags } = project.configuration;
    this.configuredNames = new Set(
      [...Object.keys(values), ...Object.keys(clients), ...clusterFlags].flatMap((key) => [
        key,
        lastName(normalised(key)),
      ]),
    );
  }

  watches(name: string, receiver: string | undefined, module: SourceModule): boolean {
    return this.watchlist.watches(name, receiver, module);
  }

  givesTracked(name: string, module: SourceModule): boolean {
    return mayOpenBatch(name) || this.watchlist.opensBatch(name, module);
  }

  importPackage(name: string, subpath: string, { file }: SourceModule): Value | undefined {
    return SLOT_PACKAGES.test(name)
      ? PACKAGES.get(this.tracer, name, () => library(name, {}, { call: slotOfArgument }))
      : packageExports(this.recorder, name, subpath, file);
  }

  instantiateType(
    packageName: string,
    typeNames: readonly string[],
    holder: Unknown,
    module: SourceModule,
  ): Value | undefined {
    const dialect = dialectOf(this.project, packageName, module.file);
    if (dialect && this.isLeftUnset(module, holder)) return ABSENT;
    if (dialect) return typedClient(this.recorder, dialect, typeNames, holder, module.file);
    return typedByPackage(this.recorder, packageName, typeNames, holder, module.file);
  }

  callOnUnknown(receiver: Unknown, method: string, call: Call): Value | undefined {
    const provided = providedClient(this.recorder, receiver, method, call.place.file);
    if (provided) return provided.method?.(method, call);
    if (addsFlow(this.recorder, method, call))
      return callValue(
        this.tracer,
        readMember(this.tracer, handedInProducer(this.recorder, receiver), method),
        call,
      );
    return callOnUntyped(this.recorder, receiver, method, call, this.watchlist.isScript(method));
  }

  knowsName(name: string, isCalled = false): boolean {
    return (
      this.flags.knows(name, isCalled) || (isCalled && namesSlot(name)) || this.configuredNames.has(name)
    );
  }

  reinterpret(expression: string, value: Value, call?: Call): Value {
    const { values, clients, clusterFlags } = this.project.configuration;
    if (this.configuredNames.size > 0) {
      const configured = entryFor(Object.entries(values), expression);
      if (configured !== undefined) return constant(configured);
      if (
        entryFor(
          clusterFlags.map((flag) => [flag, true]),
          expression,
        )
      )
        return this.flags.assume({
          label: expression,
          holds: true,
          basis: 'configuration',
          because: 'it is listed under `clusterFlags`',
        });
      const client = this.configured(
        entryFor(Object.entries(clients), expression),
        expression,
        this.tracer.observed?.module.file ?? '',
      );
      if (client) return client;
    }
    if (call && isSlotFunction(this.tracer, expression, call)) return slotOfArgument(call);
    return this.flags.read(expression, value, call);
  }

  reinterpretImport(specifier: string, name: string, value: Value, importer: SourceModule): Value {
    const { clients } = this.project.configuration;
    if (name === '*' && Object.keys(clients).some((key) => key.startsWith(`${specifier}#`))) {
      return library(
        specifier,
        {},
        {
          member: (key) =>
            this.reinterpretImport(specifier, key, readMember(this.tracer, value, key), importer),
          call: (call) => callValue(this.tracer, value, call),
        },
      );
    }
    return (
      this.configured(
        ownValue(clients, `${specifier}#${name}`) ?? ownValue(clients, specifier),
        specifier,
        importer.file,
      ) ?? value
    );
  }

  compareToText(subject: string, text: string, enumName?: string): Value | undefined {
    return this.flags.compare(subject, text, enumName);
  }

  /** A declared field that nothing has set counts as injected, but not one that a guard has left unset. */
  private isLeftUnset(module: SourceModule, holder: Unknown): boolean {
    if (this.setup.isForOneTest) return false;
    const create = (): OffCluster => offClusterOf(this.setup, this.recorder.premises);
    return OFF_CLUSTER.get(this.tracer, undefined, create).isLeftUnset(module, holder);
  }

  private configured(
    kind: Project['configuration']['clients'][string] | undefined,
    label: string,
    file: string,
  ): Value | undefined {
    if (kind === undefined) return undefined;
    return CONFIGURED_CLIENTS.get(this.tracer, label, () =>
      kind === 'none'
        ? library(label, {})
        : configuredClient(this.recorder, kind, unknown('input', label), file),
    );
  }
}

const probeIn =
  (project: Project): Probe =>
  (module, fork, forced) => {
    const settings = new Set<string>();
    const flagsFor = (tracer: Tracer): Flags => new ProbingFlags(tracer, settings, forced);
    const { recorder } = new RedisHost(setupForOneTest(project), new Map(), { isClusterOn: true }, flagsFor);
    return { outcome: outcomeOf(recorder.tracer, module, fork), settings: [...settings] };
  };

export const guardsOf = guardsShownBy(probeIn);

export function offClusterOf(setup: Setup, premises: Premises): OffCluster {
  const { project } = setup;
  const openTracer = (isAsPremised: boolean): Tracer =>
    new RedisHost({ ...setup, isForOneTest: true }, new Map(), {
      ...premises,
      isClusterOn: premises.isClusterOn === isAsPremised,
    }).recorder.tracer;
  return new OffCluster(project, new GuardedBranches(project, () => guardsOf(project), openTracer));
}
