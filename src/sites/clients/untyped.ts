// Receivers that could not be traced. The table of evidence says whether they are taken for Redis.
import type * as Oxc from 'oxc-parser';
import {
  isBatchName,
  isNamedLikeRedis,
  mayNameClient,
  mayNameNode,
  mayWrapRedis,
} from '../../guesses/receivers.js';
import { lastName, wordsOf } from '../../guesses/words.js';
import type { Project } from '../../project/project.js';
import { BATCH_OPENERS } from '../../redis/batches.js';
import {
  alternatives,
  isCertain,
  noteUnseenCallee,
  type Call,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import type { SourceModule } from '../../syntax/loader.js';
import { callsItsReceiver, nameOf, sourceOf, unwrap } from '../../syntax/nodes.js';
import { callOnClient } from './clients.js';
import { isNamed, usesHttpClient, weigh, type Evidence, type Use } from './evidence.js';
import { mayBeFacade } from './facades.js';
import type { Handle } from '../record/handle.js';
import type { Definition } from '../record/observations.js';
import { unknownReceiver } from '../record/reasons.js';
import type { Recorder } from '../record/recorder.js';
import { evidenceOfName, methodsByReceiver, takesOneKey } from '../discovery/receiver-evidence.js';
import { dialectsFor } from './guessed-dialects.js';
import { injected } from './receivers.js';
import { isTellingCall } from './call-evidence.js';

function doubtAbout(project: Project, receiver: Unknown, file: string): boolean {
  const isFromPackage =
    receiver.packageName !== undefined &&
    (receiver.isUncertain === true || mayWrapRedis(receiver.packageName));
  return (
    receiver.origin === 'unseen' ||
    isFromPackage ||
    receiver.typedBy !== undefined ||
    usesHttpClient(project, file)
  );
}

/** What the name of one of the project's scripts says about a receiver. Locks and pools have a `release` too. */
function evidenceOfScript(
  { definitions, tracer }: Recorder,
  receiver: Unknown,
  method: string,
  { args }: Call,
): ReturnType<typeof evidenceOfName> {
  if (isNamedLikeRedis(lastName(receiver.label))) return 'only Redis';
  const mayFit = ({ count }: Definition): boolean =>
    args.length >= (typeof count === 'number' ? count : 1) ||
    args.some(
      (entry) =>
        entry.isSpread === true ||
        !isCertain(entry) ||
        alternatives(tracer, entry.value).some(({ kind }) => kind === 'list'),
    );
  const isForeign = receiver.packageName !== undefined && !isNamedLikeRedis(receiver.packageName);
  if (isForeign || !definitions.all('script', method.replace(/Buffer$/, '')).some(mayFit)) return undefined;
  // A wrapper often has the name of its script.
  return wordsOf(method).length > 1 && mayNameClient(lastName(receiver.label)) ? 'only Redis' : 'perhaps';
}

/** The `receiver.method` that a call is written with, also where that goes on with `.apply` or `.call`. */
function methodAt({ node }: Call, method: string): Oxc.MemberExpression | undefined {
  const callee = node && unwrap(node.callee);
  if (callee?.type !== 'MemberExpression') return undefined;
  const inner =
    nameOf(callee) !== method && callsItsReceiver(nameOf(callee)) ? unwrap(callee.object) : callee;
  return inner.type === 'MemberExpression' ? inner : undefined;
}

/** A call's receiver, if it is a path that `clients` can name. */
function asWritten(module: SourceModule, member: Oxc.MemberExpression | undefined): string | undefined {
  const source = member ? sourceOf(module, member.object) : '';
  return /^[\w$#.?!]+$/.test(source) ? source : undefined;
}

interface Weighed {
  readonly use: Use;
  readonly evidence: Evidence;
  /** Its arguments show the call to be a Redis command. */
  readonly isTelling: boolean;
}

/** What speaks for or against an untraced receiver, if its method may be a command at all. */
export function weighCall(
  recorder: Recorder,
  receiver: Unknown,
  method: string,
  call: Call,
  isScript: boolean,
): Weighed | undefined {
  const isTelling = isTellingCall(recorder.tracer, method, call);
  const strength = isTelling
    ? 'only Redis'
    : ((isScript ? evidenceOfScript(recorder, receiver, method, call) : undefined) ?? evidenceOfName(method));
  const module = call.scope?.module;
  const member = methodAt(call, method);
  const isComputed = member !== undefined && nameOf(member) === undefined;
  const mayBeCommand = strength !== undefined || isComputed || /^(nodes|duplicate)$/.test(method);
  if (!module || !mayBeCommand) return undefined;
  const name = (member && nameOf(member.object)) ?? lastName(receiver.label);
  const use = { recorder, receiver, name, method, strength, module, call };
  return { use, evidence: weigh(use), isTelling };
}

export const describeEvidence = ({ label }: Unknown, { kind, because }: Evidence): string =>
  `\`${label}\` ${because}${kind === 'name' ? ' (a guess)' : ''}`;

/** Treats a call on an untraced receiver as a Redis call, if it may be one. */
export function callOnUntyped(
  recorder: Recorder,
  receiver: Unknown,
  method: string,
  call: Call,
  isScript: boolean,
): Value | undefined {
  const weighed = weighCall(recorder, receiver, method, call, isScript);
  if (!weighed || weighed.evidence.belief === 'not Redis') return undefined;
  const { use, evidence, isTelling } = weighed;
  const { module, name } = use;
  const { project } = recorder;
  const { file } = call.place;
  const commands = [...(methodsByReceiver(module).get(name) ?? [])].filter(evidenceOfName);
  const dialects = dialectsFor(recorder, method, commands, call);
  const isInDoubt =
    evidence.belief !== 'certain' ||
    doubtAbout(project, receiver, file) ||
    (!isNamed(use) && !isTelling && mayBeFacade(use));
  const bare = injected(project, receiver, file, dialects, {
    mode: 'unknown',
    evidence: describeEvidence(receiver, evidence),
    library: undefined,
    place: call.place,
  });
  const handle: Handle = {
    ...bare,
    doubt: isInDoubt
      ? unknownReceiver(asWritten(module, methodAt(call, method)) ?? receiver.label, dialects[0].library)
      : undefined,
    mayBeNode: bare.mayBeNode === true || mayNameNode(receiver.label),
    isTentative: evidence.belief === 'tentative',
    isBatch: isBatchName(name),
  };
  // The project's own store may borrow a command's name. A call with one key gets no verdict that would show its keys.
  if (takesOneKey(method) && !isNamed(use)) noteUnseenCallee(recorder.tracer, call);
  const result = callOnClient(recorder, handle, receiver, method, call);
  return handle.isTentative && !BATCH_OPENERS.includes(method) ? undefined : result;
}
