// What caches, session stores and their like send on their user's behalf. A version that works has no methods
// listed, and is here for the client that it builds and hands out.
import type { Dialect } from './dialects.js';

/** An argument's position, then the names of the options that lead further. */
export type ArgumentPath = readonly [number, ...string[]];

/** One thing that a method sends. */
export interface Sending {
  /** A command, or the kind of batch that holds one for each key. */
  readonly sends:
    'mget' | 'mset' | 'del' | 'unlink' | 'keys' | 'scan' | 'flushdb' | 'transaction' | 'pipeline';
  /** The keys: each argument or element of one, the first of each entry of a list, or all that the store holds. */
  readonly keys?: 'arguments' | 'entries' | 'all';
  readonly remedy: string;
  /** It is sent only with these libraries, by these builders, or with `useRedisSets` so. */
  readonly onlyWith?: readonly Dialect['library'][];
  readonly onlyBy?: readonly string[];
  readonly onlyIfSets?: boolean;
}

export interface Store {
  readonly package: string;
  /** The first version that the row holds for, and the first that it does not. */
  readonly since?: string;
  readonly before?: string;
  /** The exports that build it, each with the place of its client or of the address that it builds one from. */
  readonly builders: Readonly<Record<string, ArgumentPath>>;
  /** The static methods of those exports that build it too. */
  readonly factories?: readonly string[];
  readonly types?: readonly string[];
  /** A framework calls its methods, where the user's code does not. */
  readonly isDriven?: true;
  /** Its client, where the source does not show one. Without a version, it is the project's own. */
  readonly client: Dialect;
  /** How to keep it from building a standalone client, where it would. */
  readonly toCluster?: string;
  readonly prefix?: { readonly at: ArgumentPath; readonly fallback?: string; readonly separator: string };
  readonly methods: Readonly<Record<string, readonly Sending[]>>;
}

const oneByOne = (method: string): string => `Call \`${method}\` for each key, with Promise.all`;

const ON_EACH_PRIMARY = 'Run the command yourself on each primary of its client';

const CACHE_METHODS = {
  mget: [{ sends: 'mget', keys: 'arguments', remedy: oneByOne('get') }],
  mset: [{ sends: 'mset', keys: 'entries', remedy: oneByOne('set') }],
  mdel: [{ sends: 'del', keys: 'arguments', remedy: oneByOne('del') }],
  keys: [{ sends: 'keys', remedy: ON_EACH_PRIMARY }],
  reset: [{ sends: 'flushdb', remedy: ON_EACH_PRIMARY }],
} as const;

const DELETES_LIST = [
  { sends: 'del', keys: 'arguments', remedy: 'Call it for each key, with Promise.all' },
] as const;

const FOR_ONE_NODE = {
  onlyBy: ['redisStore', 'redisInsStore'],
  remedy: 'Build the store with `redisClusterStore`',
};

const NODE_REDIS_4: Dialect = { library: 'node-redis', version: '4.7.0' };

const keyvOnWire = (remedy: string): Store['methods'] => ({
  getMany: [{ sends: 'mget', keys: 'arguments', remedy }],
  clear: [
    { sends: 'unlink', keys: 'all', onlyIfSets: true, remedy },
    { sends: 'keys', onlyIfSets: false, remedy },
  ],
  iterator: [{ sends: 'scan', remedy }],
});

const KEYV_BUILDERS = { default: [0], createKeyv: [0] } as const;

const TO_KEYV_REDIS = 'Upgrade to @keyv/redis 5.1.2 or later, which groups keys by slot';

const KEYV_TRANSACTIONS = {
  setMany: [{ sends: 'transaction', keys: 'entries', remedy: TO_KEYV_REDIS }],
  hasMany: [{ sends: 'transaction', keys: 'arguments', remedy: TO_KEYV_REDIS }],
  deleteMany: [{ sends: 'transaction', keys: 'arguments', remedy: TO_KEYV_REDIS }],
} as const;

const KEYV_REDIS_5: Store = {
  package: '@keyv/redis',
  builders: KEYV_BUILDERS,
  types: ['default'],
  client: { library: 'node-redis', version: '5.10.0' },
  toCluster: 'Pass `createCluster({ rootNodes })`',
  methods: {},
};

const TO_NODE_REDIS = 'Give it a cluster client of node-redis 6.2 or later, which splits the command';

const SESSION_SCAN = {
  sends: 'scan',
  onlyWith: ['ioredis', 'iovalkey'],
  remedy: 'Give connect-redis 8.1 or later a cluster client of node-redis, whose nodes it scans',
} as const;

export const STORES: readonly Store[] = [
  {
    package: 'cache-manager-ioredis-yet',
    builders: { redisStore: [0], redisInsStore: [0] },
    types: ['RedisStore'],
    client: { library: 'ioredis', version: '5.4.1' },
    toCluster: 'Pass `clusterConfig: { nodes }`',
    methods: CACHE_METHODS,
  },
  {
    package: 'cache-manager-redis-yet',
    builders: { redisStore: [0], redisInsStore: [0], redisClusterStore: [0], redisClusterInsStore: [0] },
    types: ['RedisStore'],
    client: NODE_REDIS_4,
    toCluster: FOR_ONE_NODE.remedy,
    methods: {
      ...CACHE_METHODS,
      keys: [{ sends: 'keys', ...FOR_ONE_NODE }],
      reset: [{ sends: 'flushdb', ...FOR_ONE_NODE }],
    },
  },
  {
    package: 'cache-manager-ioredis',
    builders: { create: [0, 'redisInstance'] },
    client: { library: 'ioredis', version: '4.14.1' },
    toCluster: 'Pass `clusterConfig: { nodes }`',
    methods: { del: DELETES_LIST, keys: CACHE_METHODS.keys, reset: CACHE_METHODS.reset },
  },
  {
    package: 'cache-manager-redis-store',
    since: '3',
    builders: { redisStore: [0] },
    types: ['RedisStore'],
    client: NODE_REDIS_4,
    toCluster: 'It takes no cluster client: use @keyv/redis instead',
    methods: { ...CACHE_METHODS, mset: [], del: DELETES_LIST },
  },
  {
    package: '@keyv/valkey',
    before: '2',
    builders: KEYV_BUILDERS,
    types: ['default'],
    client: { library: 'iovalkey' },
    toCluster: 'Pass `new Cluster(nodes)` of iovalkey',
    methods: keyvOnWire('Upgrade to @keyv/valkey 6, which groups keys by slot and asks every node'),
  },
  {
    package: '@keyv/redis',
    since: '2.8',
    before: '4',
    builders: KEYV_BUILDERS,
    types: ['default'],
    client: { library: 'ioredis', version: '5.4.1' },
    toCluster: 'Pass `new Cluster(nodes)` of ioredis',
    methods: keyvOnWire(TO_KEYV_REDIS),
  },
  { ...KEYV_REDIS_5, since: '4', before: '5.1.2', client: NODE_REDIS_4, methods: KEYV_TRANSACTIONS },
  { ...KEYV_REDIS_5, since: '5.1.2', before: '6' },
  { ...KEYV_REDIS_5, since: '6', client: { library: 'node-redis', version: '6.4.0' } },
  {
    package: 'connect-redis',
    since: '7',
    builders: { default: [0, 'client'], RedisStore: [0, 'client'] },
    types: ['default', 'RedisStore'],
    client: { library: 'node-redis' },
    prefix: { at: [0, 'prefix'], fallback: 'sess:', separator: '' },
    methods: {
      all: [{ sends: 'mget', keys: 'all', remedy: TO_NODE_REDIS }, SESSION_SCAN],
      clear: [{ sends: 'del', keys: 'all', remedy: TO_NODE_REDIS }, SESSION_SCAN],
      ids: [SESSION_SCAN],
      length: [SESSION_SCAN],
    },
  },
  {
    package: 'redis-om',
    builders: { Repository: [1] },
    types: ['Repository'],
    client: NODE_REDIS_4,
    prefix: { at: [0, 'schemaName'], fallback: 'entity', separator: ':' },
    methods: {
      remove: [{ sends: 'unlink', keys: 'arguments', remedy: 'Call it for each id, with Promise.all' }],
    },
  },
  {
    package: '@langchain/community/storage/ioredis',
    builders: { RedisByteStore: [0, 'client'] },
    client: { library: 'ioredis' },
    prefix: { at: [0, 'namespace'], separator: '/' },
    methods: {
      mget: [{ sends: 'mget', keys: 'arguments', remedy: 'Call it with one key at a time' }],
      mset: [{ sends: 'pipeline', keys: 'entries', remedy: 'Call it with one pair at a time' }],
      mdelete: [{ sends: 'del', keys: 'arguments', remedy: 'Call it with one key at a time' }],
      yieldKeys: [{ sends: 'scan', remedy: ON_EACH_PRIMARY }],
    },
  },
  {
    package: '@langchain/langgraph-checkpoint-redis',
    builders: { RedisSaver: [0] },
    factories: ['fromUrl', 'fromCluster'],
    isDriven: true,
    client: NODE_REDIS_4,
    methods: { getTuple: [{ sends: 'keys', remedy: 'Keep checkpoints on a Redis of their own' }] },
  },
];

/** The packages whose objects pass calls on to a store. */
export const CACHE_MANAGERS = ['cache-manager', '@nestjs/cache-manager'];
export const KEYV = 'keyv';

export const RESQUE = 'node-resque';
export const SCRIPTY = 'node-redis-scripty';
/** The methods that load a script, from its source or its file, and the one that runs it. */
export const SCRIPTY_METHODS = { load: 'loadScript', loadFile: 'loadScriptFile', run: 'run' };
export const SOCKET_IO_ADAPTER = '@socket.io/redis-adapter';

export const LIBRARY_PACKAGES = [
  ...new Set([
    ...STORES.map((store) => store.package),
    ...CACHE_MANAGERS,
    KEYV,
    RESQUE,
    SCRIPTY,
    SOCKET_IO_ADAPTER,
  ]),
];

/** A version that is not known is taken for the newest. */
export const storeOf = (name: string, version: string | undefined): Store | undefined =>
  STORES.find(
    ({ package: own, since, before }) =>
      own === name &&
      (version === undefined
        ? !before
        : (!since || isFrom(version, since)) && !(before && isFrom(version, before))),
  );

const isFrom = (version: string, first: string): boolean =>
  version.localeCompare(first, 'en', { numeric: true }) >= 0;
