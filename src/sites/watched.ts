// Which calls, and so which files, may have to do with Redis. Everything else is never parsed.
import { withClues, type Project, type TextTest } from '../project/project.js';
import { isCommand, isMultiKey } from '../redis/commands.js';
import { CLIENT_PACKAGES } from '../redis/dialects.js';
import { commandOf, evidenceOf, KEYSPACE_COMMANDS, RAW_METHODS, SCRIPT_COMMANDS } from '../redis/methods.js';
import { LOCK_PACKAGES, NEST_PACKAGES, QUEUE_PACKAGES } from '../redis/queues.js';
import type { SourceModule } from '../trace/loader.js';
import { declarationsOf } from '../trace/syntax/declarations.js';
import { perNode } from '../trace/syntax/nodes.js';
import { isCollection, outlineOf } from '../trace/syntax/outline.js';
import type { OpeningCall } from './batch-openers.js';

const importOf = (names: readonly string[]): TextTest =>
  withClues(new RegExp(String.raw`['"](?:${names.join('|')})(?:/[\w/.]*)?['"]`), names);

const IMPORTS_CLIENT = importOf(Object.keys(CLIENT_PACKAGES));
const IMPORTS_QUEUE = importOf([
  ...Object.keys(QUEUE_PACKAGES),
  ...Object.keys(NEST_PACKAGES),
  ...LOCK_PACKAGES,
]);
export const REDIS_WORDS = ['redis', 'Redis', 'REDIS', 'valkey', 'Valkey'];
// Not "Redistribution", which many licences start with.
const MENTIONS_REDIS = new RegExp(`(?:${REDIS_WORDS.join('|')})(?!tr|TR)`);
const WRITES_TAG = /[:'"`]\{(?:\$\{|[\w-]*\}:|['"] ?\+)|:\{[\w-]*\}/;

const MAY_BE_CLIENT =
  /redis|valkey|client|kv|cache|store|db|conn|cluster|node|master|shard|^(tx|trx|txn|r|rc|pub|sub)$|multi|pipe|batch|transaction/i;
const MAY_BE_BATCH = /^(m|p|tx|trx|txn)$|multi|pipe|batch|transaction/i;
const IS_NO_CLIENT =
  /^(fs|fsp|fse|fsPromises|promises|stream|Stream|Object|Reflect|Array|Promise|form|vi|jest|cy|page|clipboard|Metrics|metrics)$/;
const BUILDS_SOMETHING =
  /^(Redis|IORedis|Valkey|Cluster|create(MultiDb)?(Client|ClientPool|Cluster|Sentinel)|Queue|Worker|FlowProducer|(Cluster)?(Batch|Transaction)|registerQueue(Async)?|forRoot(Async)?)$/;
const ADDS_JOB = /^add(Bulk)?$/;
const TAKES_LOCK = /^(acquire|lock|using|Group)$/;

export const mayWriteTag = (project: Project, file: string): boolean =>
  project.derive(`writes tag ${file}`, () => WRITES_TAG.test(project.readText(file) ?? ''));

export const isNamedLikeRedis = (name: string): boolean => /redis|valkey|^rclient/i.test(name);

const evidence = new Map<string, ReturnType<typeof evidenceOf>>();
const MAX_REMEMBERED_NAMES = 100_000;

export function evidenceOfName(name: string): ReturnType<typeof evidenceOf> {
  if (evidence.size > MAX_REMEMBERED_NAMES) evidence.clear();
  if (!evidence.has(name)) evidence.set(name, evidenceOf(name));
  return evidence.get(name);
}

/** Methods of a client that take no key, and that much else has too. */
const isKeyless = (method: string): boolean =>
  /^(info|debug|time|ping|quit|save|sync|reset|shutdown|config|auth|wait|object|monitor|(un)?subscribe|publish|(dis)?connect|on|once|off|end|close|destroy)$/.test(
    method,
  );

const isImported = ({ program }: SourceModule, name: string): boolean =>
  declarationsOf(program).values.get(name)?.type === 'import';

/** Whether a method's command can never fail for being sent to a cluster. */
export function takesOneKey(method: string): boolean {
  const command = evidenceOfName(method) && commandOf(method);
  if (!command || isMultiKey(command) || KEYSPACE_COMMANDS.has(command) || SCRIPT_COMMANDS.has(command))
    return false;
  return !/^(select|move|swapdb|multi|function|script)$/.test(command);
}

/** The methods that a module calls on each receiver, by the receiver's last name. */
export const methodsByReceiver = perNode((module: SourceModule): Map<string, Set<string>> => {
  const methods = new Map<string, Set<string>>();
  for (const { name, receiver } of outlineOf(module).calls) {
    if (receiver && evidenceOfName(name))
      methods.set(receiver, (methods.get(receiver) ?? new Set<string>()).add(name));
  }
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
const NAMES_COMMAND =
  /(?:[=?:(] ?)['"](?:mget|mset|del|unlink|MGET|MSET|DEL|UNLINK|EXISTS|RENAME|EVAL(?:SHA)?)['"]/;
const namesCommand = perNode(({ text }: SourceModule): boolean => NAMES_COMMAND.test(text));

const NAMES_KEY_COMMAND = /\.(?:m[gG]et|h[gG]et[aA]ll|eval[sS]ha|z[aA]dd|s[uU]nion)\(/;

const MINIFIED = { length: 5000, lineLength: 200 };

/** Minified code is full of short names that would pass for a client, as in `t.copy()` and `r.call()`. */
function isMinified(text: string): boolean {
  const mostLines = Math.floor(text.length / MINIFIED.lineLength);
  return text.length > MINIFIED.length && text.split('\n', mostLines).length < mostLines;
}

const isBundle = perNode(({ text }: SourceModule): boolean => isMinified(text));

const importsOf = perNode((module: SourceModule) => {
  const [client, queue] = [IMPORTS_CLIENT.test(module.text), IMPORTS_QUEUE.test(module.text)];
  const isFromLibrary = (text: string): boolean => IMPORTS_CLIENT.test(text) || IMPORTS_QUEUE.test(text);
  const declared = client || queue ? [...declarationsOf(module.program).values] : [];
  const names = declared.filter(([, declaration]) =>
    declaration.type === 'import'
      ? isFromLibrary(`'${declaration.specifier}'`)
      : declaration.type === 'VariableDeclarator' &&
        isFromLibrary(module.text.slice(declaration.start, declaration.start + 200)),
  );
  const flows = queue && /\bparent *[:,}]|FlowProducer/.test(module.text);
  return { client, queue, flows, names: new Set(names.map(([name]) => name)) };
});

export class Watchlist {
  private readonly answers = new WeakMap<SourceModule, Map<string, boolean>>();

  constructor(
    /** Names under which clients may be exported or configured. */
    private readonly clientNames: ReadonlySet<string>,
    private readonly scriptNames: ReadonlySet<string>,
    private readonly isTest: (file: string) => boolean,
    readonly openingCalls: readonly OpeningCall[] = [],
    private readonly wrappedScripts: ReadonlySet<string> = new Set(),
  ) {}

  /** Whether a call may give a batch that another function has opened. */
  opensBatch(name: string, module: SourceModule): boolean {
    return this.openingCalls.some((call) => call.name === name && call.file === module.file);
  }

  isScript(name: string): boolean {
    return this.scriptNames.has(name) || this.scriptNames.has(name.replace(/Buffer$/, ''));
  }

  /** A method of the project often has the name of the script that it runs. Then the receiver has to tell. */
  callsScript(name: string, receiver: string): boolean {
    return this.isScript(name) && (!this.wrappedScripts.has(name) || this.mayBeClient(receiver));
  }

  isExportedClient(receiver: string): boolean {
    return this.clientNames.has(receiver);
  }

  mayBeClient(receiver: string): boolean {
    return MAY_BE_CLIENT.test(receiver) || this.isExportedClient(receiver);
  }

  /** Whether a file's text shows a call that may go to Redis. */
  test(text: string): boolean {
    return (
      mayUseRedis(text, this) &&
      (!isMinified(text) || MENTIONS_REDIS.test(text) || NAMES_KEY_COMMAND.test(text))
    );
  }

  watches(written: string, receiver: string | undefined, module: SourceModule): boolean {
    const known = this.answers.get(module) ?? new Map<string, boolean>();
    const question = receiver === undefined ? written : `${receiver}.${written}`;
    const answer = known.get(question) ?? this.decide(written, receiver, module);
    this.answers.set(module, known.set(question, answer));
    return answer;
  }

  private decide(written: string, receiver: string | undefined, module: SourceModule): boolean {
    if (this.opensBatch(written, module)) return true;
    if (receiver !== undefined && (IS_NO_CLIENT.test(receiver) || isCollection(module, receiver)))
      return false;
    const imports = importsOf(module);
    if (imports.names.has(written) || BUILDS_SOMETHING.test(written))
      return imports.client || imports.queue || MENTIONS_REDIS.test(written);
    if (ADDS_JOB.test(written)) return imports.flows || /flow/i.test(receiver ?? '');
    if (TAKES_LOCK.test(written)) return imports.queue || /redlock/i.test(receiver ?? '');
    const name =
      (receiver === undefined || receiver === '' ? outlineOf(module).aliases.get(written) : undefined) ??
      written;
    const strength = evidenceOfName(name);
    if (receiver === undefined && /^[A-Z]/.test(name)) return imports.queue && /Queue|Worker/.test(name);
    if (isKeyless(name) || (receiver === undefined && name === written && isImported(module, name)))
      return false;
    if (!imports.client && isBundle(module) && !isNamedLikeRedis(receiver ?? ''))
      return strength === 'only Redis' || /^m[gs]et$/.test(name) || this.isScript(name);
    // Single keys matter for the design of a keyspace, of which those that tests make up are no part.
    if (takesOneKey(name) && !MAY_BE_BATCH.test(receiver ?? '') && this.isTest(module.file)) return false;
    if (
      strength === 'only Redis' ||
      strength === 'perhaps' ||
      (name !== written && strength) ||
      this.callsScript(name, receiver ?? '')
    )
      return true;
    if (receiver === undefined) return false;
    // On a receiver that is called `redis`, a method that we do not know may be a script.
    if (!strength && name !== '') return /(redis|valkey)(client)?$/i.test(receiver);
    if ((name === '' || RAW_METHODS.has(name)) && namesCommand(module)) return true;
    return this.mayBeClient(receiver) || imports.client || isUsedAsRedis(module, receiver);
  }
}

const EXPORTED_NAME =
  /\bexport (?:const|let|var|(?:async )?function|default) (\w+)|\bexports\.(\w+) =|\bas (\w+) ?[,}]/g;

/** What the modules that import a client library export. One of those may be a client, whatever it is called. */
export function clientNamesOf(project: Project): string[] {
  return project.derive('client names', () => {
    const namesIn = (file: string): string[] =>
      project.derive(`exported names ${file}`, () =>
        [...(project.readText(file) ?? '').matchAll(EXPORTED_NAME)].map(([, a, b, c]) => a ?? b ?? c ?? ''),
      );
    const configured = Object.keys(project.configuration.clients).map((name) => /\w+$/.exec(name)?.[0] ?? '');
    return [...new Set([...project.filesMatching(IMPORTS_CLIENT).flatMap(namesIn), ...configured])];
  });
}

const CALL =
  /\.(\w+)(?:\?\.)?(?:<[^<>()]*>)?\((?:\s*['"`]([\w.]+)['"`],)?|\.(\w+)(?=\.(?:bind|call|apply)\(|\))|\[[\w'" ?:]+\]\(/g;
const RECEIVER = /([\w$]*)(?:\([^()]*\))?[\s!?)]*$/;
const MAX_RECEIVER_LENGTH = 60;

function mayUseRedis(text: string, watchlist: Watchlist): boolean {
  let isSuggestive: boolean | undefined;
  let spellsCommand: boolean | undefined;
  for (const match of text.matchAll(CALL)) {
    const [, called, firstArgument, referenced] = match;
    const name = called ?? referenced;
    const isRaw =
      firstArgument !== undefined && RAW_METHODS.has(name ?? '') && isCommand(firstArgument.toLowerCase());
    const strength =
      name === undefined ? 'little' : isRaw || watchlist.isScript(name) ? 'only Redis' : evidenceOfName(name);
    if (!strength || (strength === 'little' && referenced)) continue;
    const receiver =
      RECEIVER.exec(text.slice(Math.max(0, match.index - MAX_RECEIVER_LENGTH), match.index))?.[1] ?? '';
    if (IS_NO_CLIENT.test(receiver)) continue;
    if (
      !isRaw &&
      name !== undefined &&
      (watchlist.isScript(name) ? !watchlist.callsScript(name, receiver) : isKeyless(name))
    )
      continue;
    if (strength !== 'little') return true;
    if (name === undefined && (spellsCommand ??= NAMES_COMMAND.test(text))) return true;
    if (!watchlist.mayBeClient(receiver)) continue;
    isSuggestive ??= MENTIONS_REDIS.test(text) || WRITES_TAG.test(text);
    if (
      isSuggestive ||
      isNamedLikeRedis(receiver) ||
      /^(kv|valkey)$/.test(receiver) ||
      watchlist.isExportedClient(receiver)
    )
      return true;
  }
  return false;
}

/** The files worth parsing, judged by their text. */
export function candidateFiles(project: Project, watchlist: Watchlist): string[] {
  const matching = [IMPORTS_CLIENT, IMPORTS_QUEUE, watchlist].flatMap((test) => project.filesMatching(test));
  return [...new Set([...matching, ...watchlist.openingCalls.map(({ file }) => file)])].sort();
}
