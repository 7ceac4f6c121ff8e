// Whether an untraced receiver is Redis: one table, from the strongest evidence to the weakest. The first row that
// applies decides. A receiver whose value or declared type is a client never comes here.
import {
  asksForClient,
  handsOutClient,
  isNamedLikeRedis,
  isPlainClientName,
  mayNameClient,
  mayNameClusterClient,
} from '../../guesses/receivers.js';
import { lastName } from '../../guesses/words.js';
import type { Project } from '../../project/project.js';
import { CLIENT_PACKAGES, NEVER_CLUSTER } from '../../redis/dialects.js';
import type { SourceModule } from '../../syntax/loader.js';
import { peek, type Call, type Unknown } from '../../trace/index.js';
import {
  evidenceOfName,
  isUsedAsRedis,
  methodsByReceiver,
  REDIS_WORDS,
} from '../discovery/receiver-evidence.js';
import type { Recorder } from '../record/recorder.js';
import { isGivenKeyList, isGivenSeveralKeys } from './call-evidence.js';

/** A method call on a receiver that evaluation could not trace. */
export interface Use {
  readonly recorder: Recorder;
  readonly receiver: Unknown;
  /** The name that the receiver ends in where it is called. */
  readonly name: string;
  readonly method: string;
  /** How much the method, with its arguments, says about the receiver. */
  readonly strength: ReturnType<typeof evidenceOfName>;
  readonly module: SourceModule;
  readonly call: Call;
}

/** A fault is reported only on a `certain` receiver. A `tentative` one counts only if callers show it to be Redis. */
export type Belief = 'certain' | 'likely' | 'tentative' | 'not Redis';

export interface Evidence {
  readonly kind: 'value' | 'type' | 'use' | 'name';
  readonly belief: Belief;
  /** Completes a sentence that starts with the receiver. */
  readonly because: string;
}

const HTTP_CLIENTS = ['@upstash/redis', '@vercel/kv'];

/** These have the methods of a Redis client, and never talk to a cluster. */
export const usesHttpClient = (project: Project, file: string): boolean =>
  HTTP_CLIENTS.some((name) => project.dependsOn(name, file));

export const dependsOnClient = (project: Project, file: string): boolean =>
  Object.keys(CLIENT_PACKAGES).some(
    (client) => !HTTP_CLIENTS.includes(client) && project.dependsOn(client, file),
  );

const hasClient = ({ recorder, module }: Use): boolean => dependsOnClient(recorder.project, module.file);

/** Where it does not, no caller can show that a receiver is Redis. */
function mayHoldClient(use: Use): boolean {
  const { project } = use.recorder;
  return (
    hasClient(use) ||
    Object.keys(project.configuration.clients).length > 0 ||
    REDIS_WORDS.some((word) => project.filesMentioning(word).length > 0)
  );
}

/** Whether a receiver is called after Redis where it is used, or where it comes from. */
export const isNamed = ({ receiver, name }: Use): boolean =>
  isNamedLikeRedis(name) || isNamedLikeRedis(lastName(receiver.label));

function isHandedOut({ recorder: { tracer }, receiver }: Use): boolean {
  if (receiver.origin !== 'call') return false;
  const token = peek(receiver.from?.at(-1) ?? receiver);
  if (token.kind === 'constant' && asksForClient(receiver.via, String(token.value))) return true;
  const [owner] = receiver.from ?? [];
  const known = owner && peek(owner);
  return known?.kind === 'unknown' && handsOutClient(tracer.identities.holeOf(known).label, receiver.via);
}

const hasMethodsOfRedis = ({ module, name, method }: Use): boolean =>
  isUsedAsRedis(module, name) || (method === 'nodes' && mayNameClusterClient(name));

/** What a call gives may be the project's own wrapper, which borrows the names that other stores have too. */
const mayBeWrapper = (use: Use): boolean =>
  use.receiver.origin === 'call' &&
  !isNamed(use) &&
  ![...(methodsByReceiver(use.module).get(use.name) ?? [])].map(evidenceOfName).includes('only Redis');

function mayComeFromCaller(use: Use): boolean {
  const { recorder, receiver } = use;
  return recorder.isObserved && mayHoldClient(use) && recorder.suppliersOfValues([receiver]).length > 0;
}

const isShared = ({ strength }: Use): boolean => strength === 'perhaps';

type Row = readonly [Evidence['kind'], Belief, because: string, applies: (use: Use) => boolean];

// prettier-ignore
const TABLE: readonly Row[] = [
  ['value', 'not Redis', 'comes from a package that never talks to a cluster',
    ({ receiver }) => NEVER_CLUSTER.has(receiver.packageName ?? receiver.typedBy ?? '')],
  ['value', 'not Redis', 'is data, such as a number, a text or a reply',
    ({ receiver: { origin } }) => origin !== 'input' && origin !== 'call' && origin !== 'unseen'],
  ['type', 'not Redis', 'has a type of another package',
    ({ receiver: { typedBy } }) => typedBy !== undefined && !isNamedLikeRedis(typedBy)],
  ['type', 'not Redis', 'is declared as a primitive or an array',
    ({ receiver: { shapes = [] } }) => shapes.length > 0 && shapes.every(({ kind }) => kind === 'primitive' || kind === 'array')],
  ['use', 'not Redis', 'is in a package whose only client speaks HTTP',
    (use) => usesHttpClient(use.recorder.project, use.module.file) && !hasClient(use)],
  ['use', 'certain', 'is used with the methods of a Redis client',
    (use) => use.strength === 'only Redis' || (hasMethodsOfRedis(use) && !mayBeWrapper(use))],
  ['name', 'certain', 'is handed out under a name for Redis', isHandedOut],
  ['use', 'likely', 'is used with methods that Redis and other stores have', hasMethodsOfRedis],
  ['name', 'certain', 'is named after Redis', (use) => isNamed(use) && use.receiver.origin === 'input'],
  ['name', 'likely', 'is named after Redis', isNamed],
  // A map's `keys()` takes no pattern.
  ['name', 'likely', 'is named like a client, and is given a pattern',
    (use) => use.method === 'keys' && use.call.args.length > 0 && isPlainClientName(use.name) && hasClient(use)],
  ['use', 'likely', 'is given several keys',
    (use) => isShared(use) && isGivenSeveralKeys(use.call) && mayHoldClient(use)],
  ['name', 'likely', 'is named like a client, and is given a list of keys',
    (use) => isShared(use) && isGivenKeyList(use.call) && mayNameClient(use.name) && hasClient(use)],
  ['use', 'tentative', 'has a method that few but Redis have',
    (use) => isShared(use) && /^(m[gs]et|multi)$/.test(use.method)],
  ['use', 'tentative', 'is handed in, and may be a client', (use) => isShared(use) && mayComeFromCaller(use)],
];

export const NO_EVIDENCE: Evidence = {
  kind: 'use',
  belief: 'not Redis',
  because: 'cannot be traced, and nothing about it points to Redis',
};

export function weigh(use: Use): Evidence {
  const row = TABLE.find(([, , , applies]) => applies(use));
  return row ? { kind: row[0], belief: row[1], because: row[2] } : NO_EVIDENCE;
}
