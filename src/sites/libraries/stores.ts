// The stores of the library table as values: how each gets its client and its prefix.
import { placeId } from '../../keys/pattern.js';
import { CLIENT_PACKAGES, type Dialect } from '../../redis/dialects.js';
import type { ArgumentPath, Store } from '../../redis/libraries.js';
import {
  Annotation,
  ABSENT,
  alternatives,
  argument,
  constant,
  isNullish,
  literalOf,
  text,
  transform,
  unknown,
  type Call,
  type Native,
  type Tracer,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import { firstSet, optionAt } from '../arguments/options.js';
import { withOptions } from '../clients/client-settings.js';
import { clientValue, handles } from '../clients/clients.js';
import { isAddress, recordBuiltClient } from '../clients/held-clients.js';
import { dialectOf, injected } from '../clients/receivers.js';
import type { Handle } from '../record/handle.js';
import type { Recorder } from '../record/recorder.js';
import { joined, judgeMethod, type BuiltStore } from './sendings.js';

export const builtStores = new Annotation<BuiltStore>();

type Library = Pick<Store, 'package' | 'client' | 'toCluster'>;

const valueAt = (tracer: Tracer, call: Call, [position, ...names]: ArgumentPath): Value =>
  optionAt(tracer, argument(tracer, call, position), ...names);

/** A store that takes any client is taken to get that of the library which the project has. */
function dialectIn({ project }: Recorder, { client }: Library, file: string): Dialect {
  if (client.version !== undefined) return client;
  const own = Object.keys(CLIENT_PACKAGES).flatMap((name) =>
    project.dependsOn(name, file) ? (dialectOf(project, name, file) ?? []) : [],
  );
  return own.find(({ library }) => library === client.library) ?? own[0] ?? client;
}

const unseenClient = (recorder: Recorder, store: Library, holder: Unknown, file: string): Handle =>
  injected(recorder.project, holder, file, [dialectIn(recorder, store, file)], {
    mode: 'unknown',
    evidence: `it is the client that is given to ${store.package}`,
  });

/** The client that a store builds. cache-manager's take the nodes under `clusterConfig`, node-redis under `rootNodes`. */
function ownClient(recorder: Recorder, store: Library, call: Call): Handle {
  const { tracer } = recorder;
  const { place } = call;
  const given = transform(tracer, argument(tracer, call, 0), (plain) =>
    plain.kind === 'dictionary' ? plain : ABSENT,
  );
  const has = (name: string): boolean =>
    !alternatives(tracer, optionAt(tracer, given, name)).every(isNullish);
  const isCluster = has('clusterConfig') || has('rootNodes');
  if (!isCluster && store.toCluster)
    recordBuiltClient(recorder, { title: store.package, remedy: store.toCluster }, ABSENT, place);
  const dialect = dialectIn(recorder, store, place.file);
  const client = {
    id: placeId(place),
    ...dialect,
    mode: isCluster ? 'cluster' : 'standalone',
    place,
    evidence: `built by ${store.package}`,
  } as const;
  const options = has('clusterConfig') ? optionAt(tracer, given, 'clusterConfig', 'options') : given;
  return withOptions(tracer, { client, dialects: [dialect], builtThrough: [place] }, options);
}

/** Of several clients that a store may be given, a cluster client is the one at stake. */
export function clientGivenTo(recorder: Recorder, store: Library, given: Value, call: Call): Handle {
  const choices = alternatives(recorder.tracer, given);
  const known = choices.flatMap((plain) => handles.get(plain) ?? []);
  const handle = known.find(({ client }) => client.mode === 'cluster') ?? known[0];
  if (handle) return handle;
  if (store.toCluster && choices.every(isAddress)) return ownClient(recorder, store, call);
  const holder = choices.find((plain) => plain.kind === 'unknown') ?? unknown('input', 'client');
  return unseenClient(recorder, store, holder, call.place.file);
}

function prefixOf(tracer: Tracer, { prefix }: Store, call: Call): Value {
  if (!prefix) return text([]);
  const given = firstSet(tracer, valueAt(tracer, call, prefix.at), constant(prefix.fallback));
  return transform(tracer, given, (plain) =>
    isNullish(plain) ? text([]) : joined(call.place, plain, constant(prefix.separator)),
  );
}

export function storeValue(recorder: Recorder, built: BuiltStore): Native {
  const client = clientValue(recorder, built.handle);
  const self: Native = {
    kind: 'native',
    label: built.store.package,
    member: (name) => (name === 'client' || name === 'redis' ? client : undefined),
    method: (name, call) => {
      if (name === 'getClient') return client;
      judgeMethod(recorder, built, name, call);
      return name === 'then'
        ? undefined
        : unknown('call', `${call.label}()`, { isFresh: true, isUnnamed: true });
    },
  };
  builtStores.set(self, built);
  return self;
}

export function buildStore(recorder: Recorder, store: Store, builder: string, call: Call): BuiltStore {
  const { tracer } = recorder;
  const turnsSetsOff = call.args.some(({ value }) =>
    alternatives(tracer, value).some(
      (plain) =>
        plain.kind === 'dictionary' &&
        alternatives(tracer, optionAt(tracer, plain, 'useRedisSets')).some(
          (flag) => literalOf(tracer, flag) === false || flag.kind === 'unknown',
        ),
    ),
  );
  const hasSets = Object.values(store.methods)
    .flat()
    .some(({ onlyIfSets }) => onlyIfSets);
  return {
    store,
    builder,
    place: call.place,
    handle: clientGivenTo(recorder, store, valueAt(tracer, call, store.builders[builder] ?? [0]), call),
    prefix: prefixOf(tracer, store, call),
    usesSets: hasSets ? !turnsSetsOff : undefined,
  };
}

/** A store that is known by its type alone has the default prefix. */
export const injectedStore = (
  recorder: Recorder,
  store: Store,
  holder: Unknown,
  file: string,
): BuiltStore => ({
  store,
  handle: unseenClient(recorder, store, holder, file),
  prefix: constant(
    store.prefix?.fallback === undefined ? '' : store.prefix.fallback + store.prefix.separator,
  ),
});
