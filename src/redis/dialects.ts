// What each client library really does, by version.
export type Library = 'ioredis' | 'iovalkey' | 'node-redis' | 'glide' | 'bun' | 'upstash';

export interface Dialect {
  readonly library: Library;
  readonly version?: string;
}

export const CLIENT_PACKAGES: Readonly<Record<string, Library>> = {
  ioredis: 'ioredis',
  iovalkey: 'iovalkey',
  redis: 'node-redis',
  '@redis/client': 'node-redis',
  '@node-redis/client': 'node-redis',
  '@valkey/valkey-glide': 'glide',
  bun: 'bun',
  '@upstash/redis': 'upstash',
  '@vercel/kv': 'upstash',
};

/** Packages with a Redis-like API that never talk to a cluster. Of `bun`, that is all but its client. */
export const NEVER_CLUSTER = new Set(['@upstash/redis', '@vercel/kv', 'bun', 'ioredis-mock', 'redis-mock']);

export type Mode = 'cluster' | 'standalone';

const IOREDIS_EXPORTS = {
  Cluster: 'cluster',
  Redis: 'standalone',
  Valkey: 'standalone',
  default: 'standalone',
  createClient: 'standalone',
} as const;

/** The exports that build a client, and the kind that each builds. */
export const CONSTRUCTORS: Readonly<Record<Library, Readonly<Record<string, Mode>>>> = {
  ioredis: IOREDIS_EXPORTS,
  iovalkey: IOREDIS_EXPORTS,
  'node-redis': {
    createCluster: 'cluster',
    createMultiDbCluster: 'cluster',
    createClient: 'standalone',
    createClientPool: 'standalone',
    createSentinel: 'standalone',
    createMultiDbClient: 'standalone',
    createMultiDbClientPool: 'standalone',
    createMultiDbSentinel: 'standalone',
  },
  glide: { GlideClusterClient: 'cluster', GlideClient: 'standalone' },
  bun: { RedisClient: 'standalone' },
  upstash: { Redis: 'standalone', VercelKV: 'standalone', createClient: 'standalone' },
};

export const CLIENT_TYPE =
  /^(default|Redis|Valkey|VercelKV|Cluster|RedisCommander|BaseClient|Glide(Cluster)?Client|Redis(Client|ClientPool|Cluster|Sentinel)(Type)?)$/;
export const BATCH_TYPE =
  /^(ChainableCommander|Pipeline|Multi|(Cluster)?(Batch|Transaction)|Redis\w+MultiCommandType)$/;

export function isAtLeast({ version }: Dialect, major: number, minor = 0): boolean {
  const [own = 0, ownMinor = 0] = version?.split('.').map(Number) ?? [];
  return own > major || (own === major && ownMinor >= minor);
}

/** The version of `redis` that a version of its core package belongs to: its 1.x was node-redis 4. */
export const releaseOf = (packageName: string, version: string | undefined): string | undefined =>
  packageName.endsWith('/client') && (version === undefined || version.startsWith('1.')) ? '4.0.0' : version;

export const isIoredis = ({ library }: Dialect): boolean => library === 'ioredis' || library === 'iovalkey';

/** The clients of Upstash and Vercel KV talk to a service that has no slots. */
export const isUpstash = ({ library }: Partial<Dialect>): boolean => library === 'upstash';

export const isOldNodeRedis = (dialect: Dialect): boolean =>
  dialect.library === 'node-redis' && !isAtLeast(dialect, 4);

/** Whether a command's own arguments may follow `commandOptions(…)`. */
export const takesOptionsFirst = (dialect: Dialect): boolean =>
  dialect.library === 'node-redis' && isAtLeast(dialect, 4) && !isAtLeast(dialect, 5);

/** Whether a method's arguments are the wire arguments, rather than a typed signature of its own. */
export const takesWireArguments = (dialect: Dialect): boolean =>
  isIoredis(dialect) || dialect.library === 'bun' || isUpstash(dialect) || isOldNodeRedis(dialect);

/** The option that puts a prefix before every key. */
export function prefixOption(dialect: Dialect): 'keyPrefix' | 'prefix' | undefined {
  if (isIoredis(dialect) || (dialect.library === 'node-redis' && isAtLeast(dialect, 6, 1)))
    return 'keyPrefix';
  return isOldNodeRedis(dialect) ? 'prefix' : undefined;
}

const SPLIT_BY_NODE_REDIS = ['mget', 'mset', 'del', 'unlink', 'exists', 'touch'];
const SPLIT_BY_GLIDE = [
  ...SPLIT_BY_NODE_REDIS,
  'watch',
  'json.mget',
  'json.mset',
  'ssubscribe',
  'sunsubscribe',
];

/** Whether a cluster client sends one command for each slot in place of this one. */
export function splits(dialect: Dialect, command: string): boolean {
  if (dialect.library === 'glide') return SPLIT_BY_GLIDE.includes(command);
  return (
    dialect.library === 'node-redis' && isAtLeast(dialect, 6, 2) && SPLIT_BY_NODE_REDIS.includes(command)
  );
}

/** Whether a cluster client takes a command over the whole keyspace to every primary. */
export function reachesAllNodes(dialect: Dialect, method: string, isRaw: boolean): boolean {
  if (dialect.library === 'glide') return !(isRaw && method === 'scan');
  return dialect.library === 'node-redis' && isAtLeast(dialect, 6, method === 'scanIterator' ? 4 : 2);
}

/** Whether a cluster client takes SCRIPT LOAD and FUNCTION LOAD to every primary. */
export const loadsEverywhere = (dialect: Dialect): boolean =>
  dialect.library === 'glide' || (dialect.library === 'node-redis' && isAtLeast(dialect, 6, 2));

/** Whether a transaction that only reads may go to a replica. */
export const routesTransactionsToReplicas = (dialect: Dialect): boolean =>
  dialect.library === 'node-redis' && isAtLeast(dialect, 5);

/** Whether a cluster client lacks a whole-keyspace method, so that the call throws a TypeError. */
export const lacksOnCluster = (dialect: Dialect, method: string): boolean =>
  /^scan(Stream|BufferStream|Iterator)$/.test(method) ||
  (dialect.library === 'node-redis' && !isAtLeast(dialect, 5));
