// Reads a method call on a client as the command that it sends.
import { isCommand } from '../../redis/commands.js';
import {
  isIoredis,
  isUpstash,
  takesOptionsFirst,
  takesWireArguments,
  type Dialect,
} from '../../redis/dialects.js';
import { commandOf, fixedArityOf, isRawMethod, SCRIPT_COMMANDS, signatureOf } from '../../redis/methods.js';
import { prefixesCommand, prefixesRawCommand } from '../../redis/prefixes.js';
import {
  Annotation,
  ABSENT,
  alternatives,
  argument,
  conditionOf,
  item,
  itemsOf,
  peek,
  spreadOf,
  stringOf,
  type Call,
  type Item,
  type Tracer,
  itemAt,
  itemsFrom,
} from '../../trace/index.js';
import { typedArguments } from './typed-arguments.js';
import type { Arguments } from './arguments.js';
import { wireArguments } from './wire-arguments.js';
import { wireItems } from './wire-items.js';

export interface Request {
  /** The wire name; empty when it is computed at run time. */
  readonly command: string;
  readonly method: string;
  readonly isRaw: boolean;
  /** Whether the client puts its prefix before the keys. */
  readonly isPrefixed: boolean;
  /** The arguments as they were passed, without a raw call's command name. */
  readonly args: readonly Item[];
  readonly isWire: boolean;
  parse(): Arguments;
}

/** The wire arguments of each ioredis `new Command(name, args)`. */
export const commandObjects = new Annotation<readonly Item[]>();

function rawWords(tracer: Tracer, dialect: Dialect, method: string, call: Call): readonly Item[] {
  const [first] = alternatives(tracer, argument(tracer, call, 0));
  const built = first && commandObjects.get(first);
  if (built) return built;
  const takesList = method === 'customCommand' || (!isIoredis(dialect) && /^(send|add)Command$/.test(method));
  if (!takesList) return call.args;
  // The list is the first, second or third argument, by the client's version and kind.
  const lists = call.args.filter(({ value }) =>
    alternatives(tracer, value).some((plain) => plain.kind === 'list'),
  );
  const list = lists[0] ?? call.args.findLast(({ value }) => peek(value).kind !== 'dictionary');
  const isNamedFirst =
    takesWireArguments(dialect) &&
    list !== call.args[0] &&
    isCommand(stringOf(tracer, argument(tracer, call, 0))?.toLowerCase() ?? '');
  return isNamedFirst || !list ? call.args : spreadOf(tracer, list.value, list.place);
}

/** A statement for another kind of database, which is neither a command's name nor a key. */
function startsWithSentence({ args: [first] }: Call): boolean {
  const known = first && peek(first.value);
  const start = known?.kind === 'text' ? known.parts[0]?.value : known;
  return start?.kind === 'constant' && /^\s*[A-Z]+\s+\S+\s/.test(String(start.value));
}

function rawRequest(tracer: Tracer, dialect: Dialect, method: string, call: Call): Request | undefined {
  if (startsWithSentence(call)) return undefined;
  const words = itemsOf(tracer, tracer.list([...rawWords(tracer, dialect, method, call)]));
  if (words.length === 0) return undefined;
  const written = words[0]?.iterations.length ? undefined : stringOf(tracer, itemAt(tracer, words, 0));
  const args = itemsFrom(tracer, words, 1);
  const command = written?.toLowerCase() ?? '';
  if (command !== '' && !isCommand(command)) return undefined;
  const isPrefixed = prefixesRawCommand(dialect, method, written ?? '');
  const parse = (): Arguments =>
    command === '' ? { leading: [], others: words } : wireArguments(tracer, command, args);
  return { command, method: command, isRaw: true, isPrefixed, args, isWire: true, parse };
}

/** The subcommand of SCRIPT, FUNCTION and their like, in lower case: an argument, or the end of the method's name. */
export function subcommandOf(tracer: Tracer, { command, method, args }: Request): string | undefined {
  const suffix = method.slice(command.length).replace(/^_|(Buffer|Async)$/g, '');
  return (suffix || stringOf(tracer, wireItems(tracer, args, 1)[0]?.value ?? ABSENT))?.toLowerCase();
}

/** Whether a call is in the style of node-redis 4 and later, for a client whose version is not known. */
function looksTyped(method: string, command: string, call: Call): boolean {
  const isCamelCase = method !== method.toUpperCase() && !method.startsWith(command);
  return (
    isCamelCase ||
    (command.startsWith('eval') &&
      call.args[1] !== undefined &&
      peek(call.args[1].value).kind === 'dictionary')
  );
}

export const COMMAND_OPTIONS = 'commandOptions';

/** Whether a call has one argument more than node-redis takes, and the first comes from unseen code. */
export function mayStartWithOptions(tracer: Tracer, command: string, { args }: Call): boolean {
  const [first] = args;
  if (!first || args.length - 1 !== fixedArityOf(command) || args.some(({ isSpread }) => isSpread))
    return false;
  return alternatives(tracer, first.value).every(
    (value) => value.kind === 'dictionary' || (value.kind === 'unknown' && value.origin === 'call'),
  );
}

/** node-redis 4 takes `commandOptions(...)` before a command's own arguments. */
function startsWithOptions(tracer: Tracer, dialect: Dialect, command: string, call: Call): boolean {
  const [first, second] = call.args;
  if (!first || !second) return false;
  return (
    alternatives(tracer, first.value).some(
      (value) => value.kind === 'native' && value.label === COMMAND_OPTIONS,
    ) ||
    (takesOptionsFirst(dialect) && mayStartWithOptions(tracer, command, call))
  );
}

/** GLIDE's `publish(message, channel, true)` is SPUBLISH, and its `fcallWithRoute` has no list of keys. */
function inUsualOrder(
  tracer: Tracer,
  command: string,
  method: string,
  call: Call,
): Pick<Request, 'command' | 'args'> {
  const { args } = call;
  if (command === 'publish' && conditionOf(tracer, argument(tracer, call, 2)) !== false)
    return { command: 'spublish', args: args.slice(0, 2).reverse() };
  const isKeyless = command.startsWith('fcall') && method.endsWith('WithRoute');
  return { command, args: isKeyless ? args.toSpliced(1, 0, item(tracer.list([]))) : args };
}

export function requestOf(tracer: Tracer, dialect: Dialect, method: string, call: Call): Request | undefined {
  if (isRawMethod(dialect, method)) return rawRequest(tracer, dialect, method, call);
  const named = method === '' ? '' : commandOf(method);
  if (named === undefined) return undefined;
  const { command, args: given } =
    dialect.library === 'glide'
      ? inUsualOrder(tracer, named, method, call)
      : { command: named, args: call.args };
  const isUnsure = dialect.library === 'node-redis' && dialect.version === undefined;
  const hasOptions = startsWithOptions(tracer, dialect, command, call);
  // Upstash takes the keys of a script as a list, and the options of SCAN as an object.
  const hasSignature = isUpstash(dialect) ? SCRIPT_COMMANDS.has(command) || command === 'scan' : hasOptions;
  const isWire =
    takesWireArguments(dialect) && !hasSignature && !(isUnsure && looksTyped(method, command, call));
  const args = given.slice(hasOptions ? 1 : 0);
  const parse = (): Arguments => {
    if (command === '') return { leading: [], keys: wireItems(tracer, args, 1).slice(0, 1), others: [] };
    return isWire
      ? wireArguments(tracer, command, args)
      : typedArguments(tracer, command, signatureOf(command, method, dialect.library === 'glide'), args);
  };
  return {
    command,
    method,
    isRaw: false,
    isPrefixed: prefixesCommand(dialect, command),
    args,
    isWire,
    parse,
  };
}
