// Which calls may have to do with Redis, and so are evaluated even when nothing needs their result. A name can put a
// call on this list, but only its tree can keep it off.
import path from 'node:path';
import {
  endsInRedis,
  isNamedLikeRedis,
  mayNameBatch,
  mayNameClient,
  mayNameFlowProducer,
  mayNameQueueClass,
  mayNameRedlock,
} from '../../guesses/receivers.js';
import { RAW_METHODS } from '../../redis/methods.js';
import type { SourceModule } from '../../syntax/loader.js';
import { declarationsOf } from '../../syntax/declarations.js';
import { pathIn } from '../../syntax/node-paths.js';
import { nameOf, perNode } from '../../syntax/nodes.js';
import { outlineOf, type Routine } from '../../syntax/outline.js';
import type { OpeningCall } from './batch-openers.js';
import { namesImportedFrom } from './imported-names.js';
import { importedAt } from '../../syntax/imports.js';
import { mayBeLibraryCall } from './library-calls.js';
import { areNoCommands } from './non-clients.js';
import {
  evidenceOfName,
  IMPORTS_CLIENT,
  IMPORTS_QUEUE,
  importsQueue,
  isKeyless,
  isBundle,
  isModuleCommand,
  isUsedAsRedis,
  MENTIONS_REDIS,
  NAMES_COMMAND,
  takesOneKey,
} from './receiver-evidence.js';
import { takenMethodsIn, type TakenMethod } from './taken-methods.js';

const BUILDS_SOMETHING =
  /^(Redis|RedisClient|IORedis|Valkey|Cluster|create(MultiDb)?(Client|ClientPool|Cluster|Sentinel)|Queue|Worker|FlowProducer|(Cluster)?(Batch|Transaction)|registerQueue(Async)?|forRoot(Async)?|duplicate)$/;
const ADDS_JOB = /^add(Bulk)?$/;
const TAKES_LOCK = /^(acquire|lock|using|Group)$/;

const declaredAs = ({ program }: SourceModule, name: string): string | undefined =>
  declarationsOf(program).values.get(name)?.type;

/** A class that is kept in a variable, here or inside a function, may have come from a queue library. */
function mayBeQueueClass(name: string, module: SourceModule): boolean {
  const declaration = declaredAs(module, name);
  const isLocal = declaration === undefined && !Object.hasOwn(globalThis, name);
  return mayNameQueueClass(name) || isLocal || declaration === 'VariableDeclarator';
}

/** The top-level names that come from a client or a queue library. */
function libraryNamesOf(module: SourceModule): Set<string> {
  const fromLibrary = [...declarationsOf(module.program).values].filter(([name, declaration]) => {
    const init = declaration.type === 'VariableDeclarator' ? declaration.init : undefined;
    const { specifier } =
      declaration.type === 'import' ? declaration : ((init && importedAt(pathIn(module, init))) ?? {});
    const statement = `import { ${name} } from '${specifier}'`;
    return specifier !== undefined && (IMPORTS_CLIENT.test(statement) || IMPORTS_QUEUE.test(statement));
  });
  return new Set(fromLibrary.map(([name]) => name));
}

/** `select(1)` and `sort(key, 'BY', …)`, which query builders and arrays are not given. */
const hasTellingArguments = (module: SourceModule, method: string, owner: string): boolean =>
  /^(select|sort)$/.test(method) &&
  outlineOf(module).calls.some(
    ({ node, name, receiver }) =>
      name === method &&
      receiver === owner &&
      'arguments' in node &&
      node.arguments.some(
        (written) => written.type === 'Literal' && /^(\d+|BY|STORE|GET)$/.test(String(written.value)),
      ),
  );

const traitsOf = perNode((module: SourceModule) => {
  const { text } = module;
  const importsClient = IMPORTS_CLIENT.test(text);
  const taken = takenMethodsIn(module);
  return {
    importsClient,
    libraryNames: importsClient || importsQueue(module) ? libraryNamesOf(module) : new Set<string>(),
    mayJoinQueues: importsQueue(module) && /\bparent\b|FlowProducer/.test(text),
    namesCommand: NAMES_COMMAND.test(text),
    isBundle: !importsClient && isBundle(text),
    /** The functions that a method is handed to, and the names that it gets. */
    takers: new Set(
      taken.flatMap(({ alias, escapesTo }) => [
        alias,
        escapesTo && 'callee' in escapesTo ? nameOf(escapesTo.callee) : undefined,
      ]),
    ),
  };
});

/** What the rest of a project adds to the names that are watched everywhere. */
export interface ProjectNames {
  /** Names under which clients may be exported or configured. */
  readonly clients?: ReadonlySet<string>;
  /** The last part of the path of each module that may export one. */
  readonly clientModules?: ReadonlySet<string>;
  /** Names that bound commands are kept under. */
  readonly methodAliases?: ReadonlySet<string>;
  readonly scripts?: ReadonlySet<string>;
  /** The scripts that share their name with a method of the project, which mostly runs them. */
  readonly wrappedScripts?: ReadonlySet<string>;
  /** The methods by which its libraries send commands. */
  readonly libraryCalls?: ReadonlySet<string>;
  readonly openingCalls?: readonly OpeningCall[];
  readonly isTest?: (file: string) => boolean;
}

export class Watchlist {
  private readonly answers = new WeakMap<SourceModule, Map<string, boolean>>();
  private readonly clientsImportedBy = perNode(({ text }: SourceModule) => this.clientsImportedIn(text));

  constructor(private readonly names: ProjectNames = {}) {}

  /** Equal for two watchlists of one project that watch the same. */
  get id(): string {
    return JSON.stringify(this.names, (_, value: unknown) => (value instanceof Set ? [...value] : value));
  }

  /** Whether a call may give a batch that another function has opened. */
  opensBatch(name: string, module: SourceModule): boolean {
    return this.names.openingCalls?.some((call) => call.name === name && call.file === module.file) ?? false;
  }

  isScript(name: string): boolean {
    const { scripts } = this.names;
    return (
      scripts !== undefined &&
      scripts.size > 0 &&
      (scripts.has(name) || scripts.has(name.replace(/Buffer$/, '')))
    );
  }

  /** Whether a method's name is reason enough even in minified code. */
  standsOut(name: string, receiver: string): boolean {
    const callsScript =
      this.isScript(name) && (!this.names.wrappedScripts?.has(name) || this.mayBeClient(receiver));
    return evidenceOfName(name) === 'only Redis' || /^m[gs]et$/.test(name) || callsScript;
  }

  isExportedClient(receiver: string): boolean {
    return this.names.clients?.has(receiver) ?? false;
  }

  /** The names under which a file imports from the modules that may export a client. */
  clientsImportedIn(text: string): ReadonlySet<string> {
    return namesImportedFrom(text, (specifier) => {
      const stem = path.posix.basename(specifier.replace(/(\/index)?\.[cm]?[jt]sx?$/, ''));
      return isNamedLikeRedis(stem) || this.names.clientModules?.has(stem) === true;
    });
  }

  mayBeClient(receiver: string): boolean {
    return mayNameClient(receiver) || this.isExportedClient(receiver);
  }

  /** Tests take methods off clients to spy on them. */
  takenMethodsOf(routine: Routine): TakenMethod[] {
    const taken = takenMethodsIn(routine.module).filter((own) => own.routine === routine);
    return taken.length > 0 && this.names.isTest?.(routine.module.file) ? [] : taken;
  }

  watches(written: string, receiver: string | undefined, module: SourceModule): boolean {
    const known = this.answers.get(module) ?? new Map<string, boolean>();
    const question = receiver === undefined ? written : `${receiver}.${written}`;
    const answer = known.get(question) ?? this.decide(written, receiver, module);
    this.answers.set(module, known.set(question, answer));
    return answer;
  }

  private decide(written: string, receiver: string | undefined, module: SourceModule): boolean {
    const { takers } = traitsOf(module);
    if (
      this.names.libraryCalls?.has(written) &&
      (importsQueue(module) || mayBeLibraryCall(written, receiver ?? '', module.text))
    )
      return true;
    if (this.opensBatch(written, module) || (takers.has(written) && !evidenceOfName(written))) return true;
    const isWanted = takers.has(written) || this.isWanted(written, receiver, module);
    return isWanted && (receiver === undefined || !areNoCommands(module, written, receiver));
  }

  private isWanted(written: string, receiver: string | undefined, module: SourceModule): boolean {
    const { importsClient, libraryNames, mayJoinQueues } = traitsOf(module);
    if (this.names.methodAliases?.has(written) && (!evidenceOfName(written) || receiver === undefined))
      return true;
    if (
      libraryNames.has(written === 'default' ? (receiver ?? '') : written) ||
      BUILDS_SOMETHING.test(written)
    )
      return importsClient || importsQueue(module) || MENTIONS_REDIS.test(written);
    if (this.isScript(written) && (importsClient || this.mayBeClient(receiver ?? ''))) return true;
    if (importsQueue(module) && libraryNames.has(receiver ?? '')) return true;
    if (ADDS_JOB.test(written)) return mayJoinQueues || mayNameFlowProducer(receiver ?? '');
    if (TAKES_LOCK.test(written)) return importsQueue(module) || mayNameRedlock(receiver ?? '');
    const method = receiver ? undefined : outlineOf(module).aliases.get(written);
    if (method !== undefined && evidenceOfName(method)) return !isKeyless(method);
    if (receiver !== undefined) return this.mayBeCommand(method ?? written, receiver, module);
    if (/^[A-Z]/.test(written)) return importsQueue(module) && mayBeQueueClass(written, module);
    const isFunction = /^(import|FunctionDeclaration)$/.test(declaredAs(module, written) ?? '');
    return !isFunction && this.isTelling(method ?? written, '', module);
  }

  /** Whether a method's name is reason enough, whatever its receiver is called. */
  private isTelling(name: string, receiver: string, module: SourceModule): boolean {
    const isAmongShortNames = traitsOf(module).isBundle && !isNamedLikeRedis(receiver);
    return this.standsOut(name, receiver) || (evidenceOfName(name) === 'perhaps' && !isAmongShortNames);
  }

  private mayBeCommand(name: string, receiver: string, module: SourceModule): boolean {
    // Single keys matter for the design of a keyspace, of which those that tests make up are no part.
    if (takesOneKey(name) && !mayNameBatch(receiver) && this.names.isTest?.(module.file)) return false;
    if (this.isTelling(name, receiver, module) || isModuleCommand(receiver, name)) return true;
    const { importsClient, isBundle, namesCommand } = traitsOf(module);
    if (isKeyless(name) || (isBundle && !isNamedLikeRedis(receiver))) return false;
    const mayBeTraced = (): boolean => importsClient || this.clientsImportedBy(module).has(receiver);
    if (!evidenceOfName(name) && name !== '')
      return endsInRedis(receiver) || (this.isScript(name) && receiver !== '' && mayBeTraced());
    if ((name === '' || RAW_METHODS.has(name)) && namesCommand) return true;
    return (
      name === 'keys' ||
      this.mayBeClient(receiver) ||
      mayBeTraced() ||
      isUsedAsRedis(module, receiver) ||
      hasTellingArguments(module, name, receiver)
    );
  }
}
