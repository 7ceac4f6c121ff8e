// What the names of methods and the text of a file say about Redis, before anything is evaluated.
import { withPrefilter, type Project, type TextTest } from '../../project/project.js';
import { BATCH_OPENERS } from '../../redis/batches.js';
import { isMultiKey } from '../../redis/commands.js';
import { CLIENT_SOURCES } from '../../redis/frameworks.js';
import {
  commandOf,
  evidenceOf,
  KEYSPACE_COMMANDS,
  MODULE_NAMESPACES,
  SCRIPT_COMMANDS,
} from '../../redis/methods.js';
import { LIBRARY_PACKAGES } from '../../redis/libraries.js';
import { LOCK_PACKAGES, NEST_PACKAGES, QUEUE_PACKAGES } from '../../redis/queues.js';
import type { SourceModule } from '../../syntax/loader.js';
import { perNode } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { perName } from '../../keys/collections.js';
import { query } from '../../syntax/queries.js';

/** Any call may load a package. A mere word, as in `['memory', 'redis']` or `type: 'redis'`, does not. */
const BEFORE_SPECIFIER = String.raw`(?<=(?:from|import|[(?]|\bconst \w+ =)\s{0,40}.)`;

const importPattern = (names: readonly string[]): string =>
  String.raw`['"]${BEFORE_SPECIFIER}(?:npm:/?|https://esm\.sh/)?(?:${names.join('|')})(?:[@/][^'"\s]*)?['"]`;

const importOf = (names: readonly string[]): TextTest =>
  withPrefilter(new RegExp(importPattern(names)), names);

const IMPORTS_BUN_CLIENT = /\b(?:redis|RedisClient)\b[^;'"]*['"]bun['"]|\bBun\.(?:redis|RedisClient)\b/;
const OTHER_CLIENTS = CLIENT_SOURCES.filter((name) => name !== 'bun');

/** Most code that imports `bun` wants something other than its client. */
export const IMPORTS_CLIENT = withPrefilter(
  new RegExp(`${importPattern(OTHER_CLIENTS)}|${IMPORTS_BUN_CLIENT.source}`),
  [...OTHER_CLIENTS, 'RedisClient'],
);
export const IMPORTS_QUEUE = importOf([
  ...Object.keys(QUEUE_PACKAGES),
  ...Object.keys(NEST_PACKAGES),
  ...LOCK_PACKAGES,
  ...LIBRARY_PACKAGES,
]);
export const REDIS_WORDS = ['redis', 'Redis', 'REDIS', 'valkey', 'Valkey'];
// Not "Redistribution", which many licences start with.
export const MENTIONS_REDIS = new RegExp(`(?:${REDIS_WORDS.join('|')})(?!tr|TR)`);
export const WRITES_TAG = /[:'"`]\{(?:\$\{|[\w-]*\}:|['"] ?\+)|:\{[\w-]*\}/;

export const importsQueue = perNode(({ text }: SourceModule): boolean => IMPORTS_QUEUE.test(text));

/** The globals of JavaScript that have a method with a command's name. */
export const isStandardGlobal = (name: string): boolean =>
  /^(Object|Reflect|Array|Promise|Atomics)$/.test(name);

export const mayWriteTag = query('writes tag', (project: Project, file: string): boolean =>
  WRITES_TAG.test(project.readText(file) ?? ''),
);

export const evidenceOfName = perName(evidenceOf);

/** Methods of a client that take no key, and that much else has too. */
export const isKeyless = (method: string): boolean =>
  /^(info|debug|time|ping|quit|save|sync|reset|shutdown|config|auth|wait|object|monitor|(un)?subscribe|publish|(dis)?connect|on|once|off|end|close|destroy)$/.test(
    method,
  );

/** Whether a method can fail on a cluster for its keys, or miss some of its nodes. */
export function canFail(method: string): boolean {
  const command = (evidenceOfName(method) && commandOf(method)) ?? '';
  return (
    BATCH_OPENERS.includes(method) ||
    isMultiKey(command) ||
    KEYSPACE_COMMANDS.has(command) ||
    SCRIPT_COMMANDS.has(command)
  );
}

/** Whether a method's command can never fail for being sent to a cluster. */
export function takesOneKey(method: string): boolean {
  const command = evidenceOfName(method) && commandOf(method);
  return (
    Boolean(command) &&
    !canFail(method) &&
    !/^(select|move|swapdb|multi|function|script)$/.test(command ?? '')
  );
}

/** Commands that other things are often asked without arguments, and Redis never. */
export const needsArguments = (method: string): boolean =>
  /^(get|set|del|keys|scan|exists|copy|rename|unlink|touch|watch|select|sort|type|move|dump|restore|persist|eval|expire|ttl|incr|decr)$/.test(
    method,
  );

/** `client.ts.mAdd()`, whose method alone is no command. */
export const isModuleCommand = (receiver: string, method: string): boolean =>
  MODULE_NAMESPACES.has(receiver) && isMultiKey(commandOf(`${receiver}.${method}`) ?? '');

/** The methods that a module calls on each receiver, by the receiver's last name. */
export const methodsByReceiver = perNode((module: SourceModule): Map<string, Set<string>> => {
  const methods = new Map<string, Set<string>>();
  for (const { name, receiver } of outlineOf(module).calls)
    if (receiver) methods.set(receiver, (methods.get(receiver) ?? new Set<string>()).add(name));
  return methods;
});

/** Whether the methods that a module calls on a receiver, taken together, are those of Redis alone. */
export function isUsedAsRedis(module: SourceModule, receiver: string): boolean {
  const methods = [...(methodsByReceiver(module).get(receiver) ?? [])];
  const shared = methods.filter((name) => evidenceOfName(name) === 'perhaps');
  const isTelling = shared.length > 1 && shared.some((name) => /^(scan|eval|multi|expire)$/.test(name));
  return isTelling || methods.some((name) => evidenceOfName(name) === 'only Redis');
}

/** A file that spells such a command may send it by a computed or a raw method of any receiver. */
export const NAMES_COMMAND =
  /[=?:([,]\s*['"](?:mget|mset|del|unlink|MGET|MSET|DEL|UNLINK|EXISTS|RENAME|EVAL(?:SHA)?)['"]/;

const MINIFIED = { length: 5000, lineLength: 200 };

/** Minified code is full of short names that would pass for a client, as in `t.copy()` and `r.call()`. */
function isMinified(text: string): boolean {
  const mostLines = Math.floor(text.length / MINIFIED.lineLength);
  const isRichIn = (character: string): boolean => text.split(character, mostLines).length === mostLines;
  // A long line without calls is data, such as an image in a file that someone wrote.
  return text.length > MINIFIED.length && !isRichIn('\n') && isRichIn('(');
}

const MAX_WRITTEN_LENGTH = 300_000;

/** A bundle that has been formatted keeps its short names, and shows by its size. */
export const isBundle = (text: string): boolean =>
  isMinified(text) || (text.length > MAX_WRITTEN_LENGTH && !MENTIONS_REDIS.test(text));
