// From a client's method to the command that it sends, and to where a typed signature keeps its keys.
import { commandNames, CONTAINERS, isCommand, keyPositions } from './commands.js';
import type { Dialect } from './dialects.js';

/** How an argument holds keys. */
export type KeyForm =
  | 'key'
  /** One key or an array; an element may be `{ key }`, `{ name }` or `[key, weight]`. */
  | 'keys'
  /** An object, a flat array, or an array of pairs or of `{ key }`. */
  | 'pairs'
  /** `{ key, id }`, an array of those, or GLIDE's `{ [key]: id }`. */
  | 'streams'
  /** The `keys` of an options object, or an array. */
  | 'options';

/** By position. */
export type Signature = readonly (KeyForm | undefined)[];

const _ = undefined;

const TYPED_SIGNATURES: readonly (readonly [string, Signature])[] = [
  ['mget del unlink exists touch watch sunion sinter sdiff sintercard sunioncard sdiffcard', ['keys']],
  ['zunion zinter zdiff zintercard pfcount blpop brpop bzpopmin bzpopmax lmpop zmpop', ['keys']],
  ['ssubscribe sunsubscribe json.mget json.mset ts.madd ts.nrange ts.nrevrange', ['keys']],
  ['mset msetnx msetex', ['pairs']],
  ['rename renamenx copy smove lmove blmove lmovem blmovem rpoplpush brpoplpush lcs', ['key', 'key']],
  [
    'zmove bzmove zmovemember zrangestore geosearchstore sortstore ts.createrule ts.deleterule',
    ['key', 'key'],
  ],
  [
    'sunionstore sinterstore sdiffstore zunionstore zinterstore zdiffstore pfmerge cms.merge tdigest.merge',
    ['key', 'keys'],
  ],
  ['blmpop bzmpop', [_, 'keys']],
  ['bitop', [_, 'key', 'keys']],
  ['xread', ['streams']],
  ['xreadgroup', [_, _, 'streams']],
  ['georadiusstore georadiusbymemberstore', ['key', _, _, _, 'key']],
  ['eval eval_ro evalsha evalsha_ro fcall fcall_ro', [_, 'options']],
  ['migrate', [_, _, 'keys']],
];

const SIGNATURES = new Map(
  TYPED_SIGNATURES.flatMap(([names, signature]) =>
    names.split(' ').map((name) => [name, signature] as const),
  ),
);

const takesKey = (command: string): boolean =>
  keyPositions(command, ['help', '', ''])?.[0] === 0 || CONTAINERS.has(command) || command === 'json.debug';

export function signatureOf(command: string, method: string, isGlide: boolean): Signature {
  if (isGlide && /^b[lz]mpop$/.test(command)) return ['keys'];
  return (
    SIGNATURES.get(method.toLowerCase().replaceAll('_', '')) ??
    SIGNATURES.get(command) ??
    (takesKey(command) ? ['key'] : [])
  );
}

/** How many arguments node-redis takes, for the commands with several keys that end in no optional one. */
export function fixedArityOf(command: string): number | undefined {
  if (/^(mget|mset(nx)?|del|unlink|exists|touch|watch|s(union|inter|diff)|pfcount)$/.test(command)) return 1;
  const takesTwo = /^(rename(nx)?|rpoplpush|s(union|inter|diff)store|pfmerge|b[lr]pop)$/.test(command);
  return takesTwo || SCRIPT_COMMANDS.has(command) ? 2 : undefined;
}

const BY_PLAIN_SPELLING = new Map(commandNames.map((name) => [name.replace('_', ''), name]));

/** What node-redis and GLIDE add to a command's name for its subcommands and reply shapes. */
const VARIANT =
  /^(withscores?|withcount|withvalues|withmatchlen|len|idx(withmatchlen)?|store|count|list|novalues|readonly|withroute|with|justid|range|iterator|stream|bufferstream|buffer|async)$/;
const HAS_SUBCOMMANDS = /^(script|function|xgroup|xinfo|object|cluster)$/;

/** The methods of node-redis and GLIDE whose names follow no such rule, in lower case, by their command. */
const IRREGULAR_NAMES: Readonly<Record<string, string>> = {
  bless: 'blessclear blessget blessset',
  eval: 'invokescript invokescriptwithroute',
  fcall_ro: 'fcallreadonly fcallreadonlywithroute',
  'ft.sugget': 'ft.suggetwithpayloads ft.suggetwithscoreswithpayloads',
  georadius_ro: 'georadiusrowith',
  himport: 'himportset',
  hrandfield: 'hrandfieldcountwithvalues',
  hscan: 'hscannovaluesiterator hscanvaluesiterator',
  increx: 'increxbyfloat',
  'json.debug': 'json.debugmemory',
  memory: 'memoryusage',
  psubscribe: 'psubscribelazy',
  'restore-asking': 'restoreasking',
  ssubscribe: 'ssubscribelazy',
  subscribe: 'subscribelazy',
  sunsubscribe: 'sunsubscribelazy',
  'ts.info': 'ts.infodebug',
  'ts.range': 'ts.rangemultiaggr',
  'ts.revrange': 'ts.revrangemultiaggr',
  vemb: 'vembraw',
  xadd: 'xaddnomkstream',
  xpending: 'xpendingwithoptions',
  zadd: 'zaddincr',
  zrandmember: 'zrandmembercountwithscores zrandmemberwithcountwithscores',
};

const IRREGULAR = new Map(
  Object.entries(IRREGULAR_NAMES).flatMap(([command, methods]) =>
    methods.split(' ').map((method) => [method, command] as const),
  ),
);

const camelCase = (name: string): string =>
  name.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** The command behind a method: `mget` for `mGet`, `MGET`, `mgetBuffer` and `mgetAsync`. */
export function commandOf(method: string): string | undefined {
  // node-redis also has each method in capitals, with `_` between the words.
  if (/^(\w+\.)?[A-Z]+(_[A-Z]+)+$/.test(method)) return commandOf(camelCase(method));
  const lower = method.toLowerCase();
  if (isCommand(lower)) return lower;
  if (IRREGULAR.has(lower)) return IRREGULAR.get(lower);
  for (let length = lower.length; length > 2; length--) {
    const command = BY_PLAIN_SPELLING.get(lower.slice(0, length));
    const rest = lower.slice(length);
    const startsWord = method[length] !== lower[length];
    if (command && (rest === '' || (startsWord && (VARIANT.test(rest) || HAS_SUBCOMMANDS.test(command)))))
      return command;
  }
  return undefined;
}

export const RAW_METHODS = new Set([
  'call',
  'callBuffer',
  'send_command',
  'sendCommand',
  'addCommand',
  'customCommand',
]);

/** Whether a method sends the command that its arguments name. On any client but Bun's, `send` is a script. */
export const isRawMethod = ({ library }: Dialect, method: string): boolean =>
  RAW_METHODS.has(method) || (library === 'bun' && method === 'send');

export const SCRIPT_COMMANDS = new Set(['eval', 'eval_ro', 'evalsha', 'evalsha_ro', 'fcall', 'fcall_ro']);
export const KEYSPACE_COMMANDS = new Set(['keys', 'scan', 'dbsize', 'flushdb', 'flushall']);
export const MODULE_NAMESPACES = new Set(['json', 'ts', 'cms', 'tDigest', 'bf', 'cf', 'topK', 'ft']);

/** Commands whose reply is a list. */
export const REPLIES_WITH_LIST =
  /^(mget|smembers|sunion|sinter|sdiff|lrange|hkeys|hvals|hmget|z(rev)?range\w*)$/;

/** Commands whose names other libraries use all the time. */
const EVERYDAY = new Set(
  `get set keys select append type sort move exec dump restore publish subscribe unsubscribe time info ping echo
   quit reset save sync command config client debug monitor shutdown wait auth hello role latency memory module
   object function script cluster discard readonly readwrite substr digest failover acl migrate asking`.split(
    /\s+/,
  ),
);

/** Commands whose names caches, file systems and forms use too. */
const SHARED = new Set(
  `del mget mset unlink rename copy exists touch watch unwatch scan eval expire ttl incr decr persist getset
   flushall multi`.split(/\s+/),
);

/** Methods that are no command, or that spell a shared one as only a Redis client does. */
const ONLY_REDIS = new Set(
  `defineCommand nodeClient execAsPipeline customCommand send_command callBuffer scriptLoad functionLoad
   scanStream scanBufferStream scanIterator mGet mSet`.split(/\s+/),
);

/** How much a call of a method says about its receiver. */
export function evidenceOf(method: string): 'only Redis' | 'perhaps' | 'little' | undefined {
  if (ONLY_REDIS.has(method)) return 'only Redis';
  if (method === 'pipeline' || method === 'sendCommand') return 'perhaps';
  if (RAW_METHODS.has(method) || method === 'batch' || method === 'send') return 'little';
  const command = commandOf(method);
  if (command === undefined) return undefined;
  if (EVERYDAY.has(command)) return 'little';
  if (!SHARED.has(command)) return 'only Redis';
  const suffix = method.slice(command.length);
  return ['', 'Async', 'Buffer'].includes(suffix) ? 'perhaps' : 'little';
}
