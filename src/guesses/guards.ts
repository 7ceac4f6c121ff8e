// What the name of a condition suggests about cluster mode.
import { lastName, wordsOf } from './words.js';

export interface FlagGuess {
  /** Its truth on a cluster. */
  readonly holds: boolean;
  /**
   * `sure` names both Redis and a cluster, and is the only one that can prove a call. `likely` asks about some
   * cluster, as `useCluster` does. `faint` is the bare word, as in `options.clustered`.
   */
  readonly strength: 'sure' | 'likely' | 'faint';
}

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const CLUSTER = wordSet('cluster clusters clustered clustering');
const STANDALONE = wordSet('standalone single');
const ADDRESSES = wordSet('nodes hosts url urls uri endpoints');
const REDIS = wordSet('redis ioredis valkey elasticache memorydb');
const NEGATING = wordSet('not non no disable disabled without');
const ASKING = wordSet(
  'is use uses using has in enable enabled should running on mode aware compatible safe friendly',
);
/** Words that may stand in a guard's name without changing what it means. */
const NEUTRAL = wordSet(
  'get check client connection conn cache flag nodes node hosts url urls uri endpoints options config instance a as support',
);
const MEANINGFUL = [CLUSTER, STANDALONE, REDIS, NEGATING, ASKING, NEUTRAL];

const OTHER_CLUSTERS =
  /kube|k8s|\b(ecs|eks|gke|aks)_|mongo|kafka|elastic(?!ache)|pm2|clickhouse|postgres|cassandra|rabbit|worker|process(?!\.env)|(?<!single.?)node.?cluster/i;
const HOLDS_SETTINGS = /opt|conf|setting|redis|valkey|env|conn|this|cache|param|cfg/i;
const NAMES_REDIS = /redis|valkey/i;

/** `sourceIsCluster`, `jobsClusterMode` and `JOBS_CLUSTER`. */
const endsInQuestion = (name: string, words: readonly string[]): boolean =>
  /\b(is|uses?) cluster(ed)?$|\bcluster (mode|enabled)$/.test(words.join(' ')) || name.endsWith('_CLUSTER');

const isOfOtherCluster = (expression: string): boolean =>
  OTHER_CLUSTERS.test(expression.replace(/^process\./, ''));

export const namesCluster = (name: string): boolean => wordsOf(name).some((word) => CLUSTER.has(word));

export const namesClusterOrStandalone = (name: string): boolean => /cluster|standalone/i.test(name);

/** A quick test that every name which `guessFlag` accepts ends in. */
export const mayNameFlag = (name: string): boolean => /cluster|standalone|single|^enabled?$/i.test(name);

/** `path` is a variable, a member or a function, without arguments. */
export function guessFlag(path: string): FlagGuess | undefined {
  const names = path.split(/[?!]?\./);
  const length = /^enabled?$/i.test(names.at(-1) ?? '') ? 2 : 1;
  const [owner, words] = [names.slice(0, -length).join('.'), names.slice(-length).flatMap(wordsOf)];
  const has = (set: Set<string>): boolean => words.some((word) => set.has(word));
  if (!(has(CLUSTER) || has(STANDALONE)) || isOfOtherCluster(path)) return undefined;
  const holds = has(CLUSTER) !== has(NEGATING);
  // In `RATE_LIMIT_REDIS_CLUSTER_ENABLED`, what comes before "redis" names a connection.
  const redisAt = words.findIndex((word) => REDIS.has(word));
  if (!words.slice(Math.max(0, redisAt)).every((word) => MEANINGFUL.some((set) => set.has(word))))
    return endsInQuestion(names.at(-1) ?? '', words) ? { holds, strength: 'likely' } : undefined;
  if (has(REDIS) || NAMES_REDIS.test(owner)) return { holds, strength: 'sure' };
  const isSetting = owner === '' || HOLDS_SETTINGS.test(owner);
  // Much else is single or standalone, such as a Next.js build.
  if (has(STANDALONE) && !(words.join() === 'is,standalone' && isSetting)) return undefined;
  if (has(ASKING) || has(NEGATING)) return { holds, strength: 'likely' };
  if (!isSetting || !words.every((word) => CLUSTER.has(word) || ADDRESSES.has(word))) return undefined;
  const isOption = words.length > 1 || owner.startsWith('this') || (words[0] === 'cluster' && owner !== '');
  return { holds, strength: isOption ? 'likely' : 'faint' };
}

/** A variable that is tested like a flag, but may hold the client. */
export const mayHoldClusterClient = (name: string): boolean =>
  /^[_#]?(redis|valkey)?cluster(client)?$/i.test(name);

export const namesOneServer = (name: string): boolean => /^(single|standalone)$/.test(name);

const PROBING = wordSet('probe probes capability capabilities supports supported');

/** `probeScripts`, `supportsMultiKey` and `detectCapabilities`. */
export const isProbeName = (name: string): boolean => wordsOf(name).some((word) => PROBING.has(word));

export const isStandaloneClassName = (name: string): boolean => wordsOf(name).includes('standalone');

const NAMES_SETUP =
  /mode|type|topology|kind|redis|valkey|layout|setup|deployment|architecture|driver|backend|client|connection/i;

export const namesTopology = (text: string): boolean =>
  /^((redis[-_]?)?cluster|standalone|single|sentinel)$/i.test(text);

export const mayNameModeConstant = (name: string): boolean =>
  /^([A-Z]+_)*(CLUSTER|STANDALONE|SINGLE|SENTINEL)(_(MODE|TYPE))?$/.test(name);

/** The mode that a constant such as `REDIS_TYPE_CLUSTER` stands for. */
export const topologyNamedBy = (constant: string): string | undefined =>
  /(?:^|_)(?:TYPE|MODE|TOPOLOGY)_(CLUSTER|STANDALONE|SINGLE|SENTINEL)$/.exec(constant)?.[1]?.toLowerCase();

/** `mode === 'cluster'` and its kin. */
export function guessComparison(subject: string, text: string, enumName = ''): FlagGuess | undefined {
  if (!namesTopology(text) || isOfOtherCluster(subject)) return undefined;
  const holds = /cluster/i.test(text);
  const names = `${subject} ${enumName} ${text}`;
  if (NAMES_REDIS.test(names)) return { holds, strength: 'sure' };
  const isAboutMode = /topology/i.test(names) || (holds && NAMES_SETUP.test(subject));
  return isAboutMode ? { holds, strength: 'likely' } : undefined;
}

/** Whether a function gives a setting or a feature flag by its name. */
export const readsSetting = (name: string): boolean =>
  /^(get(OrThrow|Bool(ean)?|Value)?|is(On|Active)|has|check|bool(ean)?|evaluate)$|enabled|flag|feature|toggle|gate$|variation|setting|config$|env$|booleanvalue/i.test(
    name,
  );

export const namesAddress = (name: string): boolean =>
  /^(ur[il]|host|port|dsn|socket|endpoint|string)$/.test(wordsOf(name).at(-1) ?? '');

/** Whether a name is written as variables of the environment are. */
export const isVariableName = (name: string): boolean => /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(name);

const SLOT_FUNCTION_WORDS = wordSet(
  'get calculate calc compute generate key hash cluster redis slot keyslot of for from to crc',
);

export const namesSlot = (name: string): boolean => /slot/i.test(name);

/** A package, a command or a checksum that slots come from. */
export const namesSlotSource = (name: string): boolean => /crc-?16|key-?slot|clust\w*-slot/i.test(name);

export function isSlotFunctionName(expression: string): boolean {
  const words = wordsOf(lastName(expression));
  return words.some((word) => word.endsWith('slot')) && words.every((word) => SLOT_FUNCTION_WORDS.has(word));
}

/** Whether the owner of a member such as `nodes` or `isCluster` is called a client. */
export const isProbedClientName = (owner: string): boolean =>
  /redis|valkey|client|^(kv|conn(ection)?)$/i.test(lastName(owner)) || /redis.*cluster$/i.test(owner);
