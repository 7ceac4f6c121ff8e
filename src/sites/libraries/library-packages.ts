// The exports and types of the libraries that send commands on their user's behalf.
import { ownValue } from '../../keys/collections.js';
import {
  CACHE_MANAGERS,
  KEYV,
  RESQUE,
  SCRIPTY,
  SOCKET_IO_ADAPTER,
  type Store,
} from '../../redis/libraries.js';
import {
  argument,
  library,
  nativeFunction,
  recordOf,
  unknown,
  type Call,
  type Native,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import { firstSet, optionAt } from '../arguments/options.js';
import { recordHeldClients } from '../clients/held-clients.js';
import { storeIn, storesNear } from '../discovery/library-calls.js';
import type { Recorder } from '../record/recorder.js';
import { cacheManagerPackage, cacheValue } from './cache-managers.js';
import { DEFAULT_NAMESPACE, judgeSets, keyvPackage, keyvValue } from './keyv.js';
import { resquePackage } from './resque.js';
import { scriptyPackage } from './scripty.js';
import { judgeConstruction } from './sendings.js';
import { buildStore, injectedStore, storeValue } from './stores.js';

const ADAPTER = { title: 'Socket.IO’s adapter', remedy: 'Give it two cluster clients' };

function socketIoAdapter(recorder: Recorder): Native {
  const needing =
    (harm: string) =>
    (call: Call): Value => {
      recordHeldClients(
        recorder,
        { ...ADAPTER, harm },
        call.args.slice(0, 2).map(({ value }) => value),
      );
      return unknown('call', 'adapter', { isFresh: true });
    };
  return library(SOCKET_IO_ADAPTER, {
    createAdapter: needing('it counts only the servers on one node, and `fetchSockets()` misses the others'),
    createShardedAdapter: needing('every channel of another shard fails with MOVED'),
  });
}

/** Where a package has other exports that we know, `others` gives them. */
function storePackage(recorder: Recorder, store: Store, others: Native['member']): Native {
  const { tracer } = recorder;
  const builderOf = (name: string): Native | undefined => {
    const build = (call: Call): Value => {
      const built = buildStore(recorder, store, name, call);
      const namespace = firstSet(
        tracer,
        optionAt(tracer, argument(tracer, call, 1), 'namespace'),
        DEFAULT_NAMESPACE,
      );
      judgeSets(recorder, built, namespace, call.place);
      judgeConstruction(recorder, built, call);
      return name === 'createKeyv'
        ? keyvValue(recorder, built, namespace, call.place)
        : storeValue(recorder, built);
    };
    const member = (key: string): Value | undefined =>
      store.factories?.includes(key) ? nativeFunction(key, build) : undefined;
    return (
      ownValue(store.builders, name) && { kind: 'native', label: name, call: build, construct: build, member }
    );
  };
  // redis-om's schema, whose name is its keys' prefix.
  const Schema: Native = {
    kind: 'native',
    label: 'Schema',
    construct: (call) => recordOf(tracer, { schemaName: argument(tracer, call, 0) }),
  };
  const member = (name: string): Value | undefined =>
    name === 'Schema' ? Schema : (builderOf(name) ?? others?.(name));
  return library(store.package, {}, { construct: builderOf('default')?.construct, member });
}

/** `name` ends in the subpath, if there is one. */
export function libraryExports(
  recorder: Recorder,
  name: string,
  file: string,
  others?: Native,
): Native | undefined {
  const { project } = recorder;
  if (name === RESQUE) return resquePackage(recorder);
  if (name === SOCKET_IO_ADAPTER) return socketIoAdapter(recorder);
  if (name === SCRIPTY) return scriptyPackage(recorder);
  if (name === KEYV) return keyvPackage(recorder);
  if (name === CACHE_MANAGERS[0]) return cacheManagerPackage(recorder, name);
  const store = storeIn(project, name, file);
  return store ? storePackage(recorder, store, others?.member) : others;
}

/** A cache that is handed in, as NestJS's is, has the one store of its kind that the code around it imports. */
export function typedByLibrary(
  recorder: Recorder,
  name: string,
  typeNames: readonly string[],
  holder: Unknown,
  file: string,
): Value | undefined {
  const { project } = recorder;
  const store = storeIn(project, name, file);
  if (store?.types?.some((type) => typeNames.includes(type)))
    return storeValue(recorder, injectedStore(recorder, store, holder, file));
  const isCache = CACHE_MANAGERS.includes(name)
    ? typeNames.includes('Cache')
    : store && typeNames.includes('RedisCache');
  const [only, second] = isCache
    ? storesNear(project, file).filter((own) => own.package.startsWith('cache-manager'))
    : [];
  return only && !second ? cacheValue(recorder, injectedStore(recorder, only, holder, file)) : undefined;
}
