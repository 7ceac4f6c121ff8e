// Which files are worth parsing, judged by their text. Any other is parsed only if a value leads into it.
import { isBuiltin } from 'node:module';
import { isNamedLikeRedis } from '../../guesses/receivers.js';
import { lastName } from '../../guesses/words.js';
import { stemOf } from '../../index/candidates.js';
import type { Project, TextTest } from '../../project/project.js';
import { isCommand } from '../../redis/commands.js';
import { RAW_METHODS } from '../../redis/methods.js';
import { perNode } from '../../syntax/nodes.js';
import { openingCallsOf } from './batch-openers.js';
import { namesImportedFrom } from './imported-names.js';
import {
  evidenceOfName,
  IMPORTS_CLIENT,
  IMPORTS_QUEUE,
  isKeyless,
  isBundle,
  isModuleCommand,
  isStandardGlobal,
  MENTIONS_REDIS,
  NAMES_COMMAND,
  needsArguments,
  WRITES_TAG,
} from './receiver-evidence.js';
import { methodAliasesOf } from './taken-methods.js';
import { filesWithLibraryCalls } from './library-calls.js';
import { isSkippedTest } from './test-code.js';
import type { Watchlist } from './watchlist.js';
import { query } from '../../syntax/queries.js';

const EXPORTED_NAME =
  /\bexport\s+(?:const|let|var|(?:async\s+)?function|default)\s+(\w+)|\bexports\s*\.\s*(\w+)\s*=|\bas\s+(\w+)\s*[,}]/g;

const namesExportedBy = query('exported names', (project: Project, file: string): string[] =>
  [...(project.readText(file) ?? '').matchAll(EXPORTED_NAME)].map(([, a, b, c]) => a ?? b ?? c ?? ''),
);

/** What the modules that import a client library export, and the receivers that the configuration names. */
export const clientNamesOf = query('client names', (project: Project): string[] => {
  const exported = project.filesMatching(IMPORTS_CLIENT).flatMap((file) => namesExportedBy(project, file));
  return [...new Set([...exported, ...Object.keys(project.configuration.clients).map(lastName)])];
});

/** What the modules that import a client library are called in an import. */
export const clientModulesOf = query('client modules', (project: Project): string[] => [
  ...new Set(project.filesMatching(IMPORTS_CLIENT).map(stemOf)),
]);

const COMMENT = String.raw`/\*(?:[^*]|\*(?!/)){0,400}\*/|//.*\n`;
const GAP = String.raw`(?:\s|${COMMENT}){0,80}`;

/** A method that is called, one that is only read, or a call of a computed one. */
const CALL = new RegExp(
  [
    String.raw`\.${GAP}(\w+)${GAP}(?:(?:\?\.)?(?:<[^()\n]{0,120}>)?(\()|(?=\.\s*(?:bind|call|apply)\b|[),]))`,
    String.raw`\[[\w'"\s?:]+\]\s*\(`,
  ].join('|'),
  'g',
);
const COMMENTS = new RegExp(COMMENT, 'g');
const RECEIVER = /([\w$]*)(?:\([^()]*\))?[\s!?)]*$/;
const MAX_RECEIVER_LENGTH = 60;
const MAX_ARGUMENTS_LENGTH = 200;

const FIRST_WORD = /^\s*['"`]([\w.]+)['"`]\s*,/;
const NO_ARGUMENTS = /^\s*\)/;
/** A form's `watch('email')`. WATCH of one key matters only beside a MULTI. */
const ONE_STRING = /^\s*(['"])[^'"]*\1\s*\)/;
const DESTRUCTURES_COMMAND = /[{,]\s*(?:m[gGsS]et|del)\s*[:,}][^=;()]{0,400}=[^>=]/;

/** Everyday methods, with arguments that only their commands take. */
const TELLING_ARGUMENTS: Readonly<Record<string, RegExp>> = {
  keys: /^\s*['"`]/,
  select: /^\s*\d+\s*\)/,
  sort: /['"](BY|STORE|GET)['"]/,
};

const USES_KEYS = /\.(?:m[gG]et|h[gG]et[aA]ll|eval[sS]ha|z[aA]dd|s[uU]nion)\(/;

/** What a call says about the file that it is in. Only a plain one counts in minified code. */
type Evidence = 'plain' | 'enough' | 'with a command name' | 'with a mention' | undefined;

/** The text of one file, with what is worked out from it at most once. */
class Source {
  #clients?: ReadonlySet<string>;
  #builtins?: ReadonlySet<string>;

  constructor(
    readonly text: string,
    private readonly watchlist: Watchlist,
  ) {}

  receiverBefore(index: number): string {
    const before = this.text.slice(Math.max(0, index - MAX_RECEIVER_LENGTH), index);
    return RECEIVER.exec(before.includes('/') ? before.replace(COMMENTS, '') : before)?.[1] ?? '';
  }

  importsAsClient(name: string): boolean {
    return (
      this.watchlist.isExportedClient(name) ||
      (this.#clients ??= this.watchlist.clientsImportedIn(this.text)).has(name)
    );
  }

  importsFromNode(name: string): boolean {
    return (this.#builtins ??= namesImportedFrom(this.text, isBuiltin)).has(name);
  }
}

function evidenceIn(source: Source, match: RegExpExecArray, watchlist: Watchlist): Evidence {
  const [whole, name = '', bracket] = match;
  const strength = name === '' ? 'little' : evidenceOfName(name);
  if (!strength && !watchlist.isScript(name) && !/^(mAdd|merge|(create|delete)Rule)$/.test(name))
    return undefined;
  const end = match.index + whole.length;
  const args = bracket ? source.text.slice(end, end + MAX_ARGUMENTS_LENGTH) : '';
  if (NO_ARGUMENTS.test(args) && needsArguments(name)) return undefined;
  const receiver = source.receiverBefore(match.index);
  if (isStandardGlobal(receiver) && !watchlist.isExportedClient(receiver)) return undefined;
  if (watchlist.standsOut(name, receiver) || isModuleCommand(receiver, name)) return 'plain';
  const enough = isNamedLikeRedis(receiver) ? 'plain' : 'enough';
  const isTelling =
    (strength === 'perhaps' && !(name === 'watch' && ONE_STRING.test(args))) ||
    (RAW_METHODS.has(name) && isCommand(FIRST_WORD.exec(args)?.[1]?.toLowerCase() ?? '')) ||
    TELLING_ARGUMENTS[name]?.test(args) === true;
  if (isTelling) return source.importsFromNode(receiver) ? undefined : enough;
  if (!strength || (name !== '' && !bracket) || isKeyless(name)) return undefined;
  if (enough === 'plain' || receiver === 'kv' || source.importsAsClient(receiver)) return enough;
  if (name === '') return 'with a command name';
  return watchlist.mayBeClient(receiver) ? 'with a mention' : undefined;
}

function mayUseRedis(text: string, watchlist: Watchlist): boolean {
  const [source, evidence] = [new Source(text, watchlist), new Set<Evidence>()];
  for (const match of text.matchAll(CALL))
    if (evidence.add(evidenceIn(source, match, watchlist)).has('plain')) break;
  if (evidence.has('plain')) return !isBundle(text) || MENTIONS_REDIS.test(text) || USES_KEYS.test(text);
  const isSuggested =
    evidence.has('enough') ||
    (evidence.has('with a command name') && NAMES_COMMAND.test(text)) ||
    (evidence.has('with a mention') && (MENTIONS_REDIS.test(text) || WRITES_TAG.test(text))) ||
    DESTRUCTURES_COMMAND.test(text);
  return isSuggested && !isBundle(text);
}

/** One test for each watchlist, since a project keeps what it has found by the test's identity. */
const testFor = perNode((watchlist: Watchlist): TextTest => ({
  id: `candidates ${watchlist.id}`,
  test: (text) => mayUseRedis(text, watchlist),
}));

export function candidateFiles(project: Project, watchlist: Watchlist): string[] {
  const matching = [IMPORTS_CLIENT, IMPORTS_QUEUE, testFor(watchlist)].flatMap((test) =>
    project.filesMatching(test),
  );
  const callingAliases = methodAliasesOf(project)
    .filter((alias) => !evidenceOfName(alias))
    .flatMap((alias) => project.filesMentioning(alias));
  return [
    ...new Set([
      ...matching,
      ...callingAliases,
      ...filesWithLibraryCalls(project),
      ...openingCallsOf(project).map(({ file }) => file),
    ]),
  ]
    .filter((file) => !isSkippedTest(project, file))
    .sort();
}
