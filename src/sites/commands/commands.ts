// What happens when code sends a command: its keys are recorded and judged, and it gets a reply.
import { findTag } from '../../keys/hash-tag.js';
import { placeId, type Hole } from '../../keys/pattern.js';
import { isMultiKey } from '../../redis/commands.js';
import {
  KEYSPACE_COMMANDS,
  MODULE_NAMESPACES,
  isRawMethod,
  REPLIES_WITH_LIST,
  SCRIPT_COMMANDS,
} from '../../redis/methods.js';
import {
  callBack,
  elementOf,
  evaluate,
  inBucket,
  peek,
  stringOf,
  unknown,
  within,
  type Call,
  type Native,
  type Value,
} from '../../trace/index.js';
import { unwrap } from '../../syntax/nodes.js';
import { possibleListIn } from '../arguments/possible-lists.js';
import { repeatingCallback } from './repeating-callbacks.js';
import { isFreePipeline } from './pipelines.js';
import { slotOfArgument } from '../guards/guards.js';
import type { Batch } from '../record/batch.js';
import type { Handle } from '../record/handle.js';
import { recordCommands, recordOpenScript, valuesOf } from '../record/inventory.js';
import { candidatesOf, keyOf, NO_PREFIX, type KeyCandidate } from '../record/keys.js';
import { noteReply } from '../record/replies.js';
import { scanThatFound } from '../record/scans.js';
import { readOptions, styleOf } from '../arguments/expiry-options.js';
import { issueKeyspace } from '../server/keyspace.js';
import { REASONS } from '../record/reasons.js';
import { PROVED, unproved, type Draft, type Recorder } from '../record/recorder.js';
import { requestOf, type Request } from '../arguments/requests.js';
import { judgeScriptBody } from '../scripts/script-bodies.js';
import { hasScript, namedScriptRequest, recordLibrary, type ScriptRequest } from '../scripts/scripts.js';
import { judgeLoad } from '../scripts/script-loads.js';
import { judgeSubscription } from '../server/notifications.js';
import { routed } from '../server/reach.js';
import { spreadingOf } from '../server/spreading.js';
import { judgeSupport } from '../server/unsupported.js';

/** `client.json`, and the like for other server modules. */
export const namespaceOf = (
  name: string,
  send: (method: string, call: Call) => Value | undefined,
): Native | undefined =>
  MODULE_NAMESPACES.has(name)
    ? { kind: 'native', label: name, method: (method, call) => send(`${name}.${method}`, call) }
    : undefined;

const TAKES_ONLY_KEYS = /^(del|unlink|exists|touch|mget|watch|s(union|inter|diff)|pfcount)$/;

/** Nobody sends a list that is always empty, though one caller may. */
const isNeverFilled = ({ tracer }: Recorder, { command }: Request, { keys = [] }: Draft): boolean =>
  keys.length === 0 && tracer.callChain.size === 0 && TAKES_ONLY_KEYS.test(command);

function judgeCommand(
  recorder: Recorder,
  handle: Handle,
  request: Request,
  draft: Draft & { keys: readonly KeyCandidate[] },
  doubt: string | undefined,
): void {
  const spread = spreadingOf(recorder, handle, request.command);
  if (spread === true) {
    recorder.site(draft, PROVED);
    return;
  }
  const reason = isNeverFilled(recorder, request, draft) ? REASONS.neverFilled : doubt;
  const result = recorder.judge(
    spread === false ? draft : { ...draft, handle: { ...handle, doubt: spread.doubt } },
    reason === undefined ? PROVED : unproved(reason),
  );
  if (request.command === 'watch' && result.status === 'same') {
    recorder.watched.set(handle.client.id, [
      ...(recorder.watched.get(handle.client.id) ?? []),
      ...draft.keys,
    ]);
  }
}

const isFromCaller = (holes: readonly Hole[]): Draft['passesOn'] =>
  holes.length > 0 && holes.every(({ origin }) => origin === 'input') ? 'whole' : undefined;

/** `client[name](…)`, which only a caller can make sense of. */
function recordComputedCall(recorder: Recorder, handle: Handle, { node, scope, place }: Call): void {
  const callee = node && unwrap(node.callee);
  if (!recorder.isObserved || !scope || callee?.type !== 'MemberExpression' || recorder.isSkipped(handle))
    return;
  const { tracer } = recorder;
  const holes = tracer.identities.holesIn(evaluate(tracer, scope, callee.property));
  const draft = {
    kind: 'command',
    operation: 'The call',
    place,
    handle,
    holes,
    given: recorder.given(),
  } as const;
  recorder.site({ ...draft, passesOn: isFromCaller(holes) }, unproved(REASONS.unknownCommand));
}

function send(
  recorder: Recorder,
  handle: Handle,
  request: Request | ScriptRequest,
  call: Call,
  batch?: Batch,
): void {
  const { tracer } = recorder;
  const { command } = request;
  const args = request.parse();
  const prefix = request.isPrefixed ? recorder.prefixOf(handle) : NO_PREFIX;
  const keys = candidatesOf(tracer, args.keys ?? [], prefix, call.place);
  // Under a prefix with a tag, any number of keys share a slot.
  const listAmongKeys = (): Hole | undefined => {
    const isPinned = prefix.spellings.every(({ pattern }) => findTag(pattern));
    const list = isPinned
      ? undefined
      : possibleListIn(tracer, request, args.keys ?? [], call, recorder.given());
    return list && tracer.identities.holeOf(list);
  };
  if (batch && batch.kind !== 'routed') {
    const list = listAmongKeys();
    batch.doubt ??= list && REASONS.possibleList(list);
    const pathCondition = inBucket(tracer.since(batch.born), batch.value?.pickedBy);
    const place = recorder.observedPlace(call.place) ?? call.place;
    const items = (args.keys ?? []).map((entry) =>
      within(pathCondition, { ...entry, place: place === call.place ? entry.place : place }),
    );
    const added = candidatesOf(tracer, items, prefix, place);
    batch.keys.push(...added);
    batch.filledIn ??= repeatingCallback(tracer, batch, added);
    if (!args.keys)
      batch.doubt ??= 'script' in request ? REASONS.unknownScript(request.method) : REASONS.unknownCount;
  }
  if (command === 'unwatch') recorder.watched.delete(handle.client.id);
  if (!recorder.isObserved) return;

  const isScript = SCRIPT_COMMANDS.has(command);
  const operation =
    'script' in request ? `The script \`${request.method}\`` : command.toUpperCase() || 'The raw command';
  const draft = {
    kind: isScript ? 'script' : 'command',
    operation,
    place: call.place,
    handle,
    keys,
    given: recorder.given(),
  } as const;
  if (keys.length > 0 && draft.given.mayBeReached) {
    const values = isScript ? [] : valuesOf(tracer, args.others, call.place);
    const style = styleOf(handle, request);
    const record = {
      name: command,
      place: call.place,
      client: handle.client,
      keys: keys.map(keyOf),
      values,
      batch: batch?.place,
      foundBy: scanThatFound(tracer, keys),
      how: {
        style,
        firstArgument: call.args[0],
        isBatched: batch !== undefined || handle.isBatch === true,
        identities: () => (args.keys ?? []).map(({ value }) => tracer.identities.of(value)),
        read: () => readOptions(tracer, command, args.others, style, handle.dialects[0].version),
      },
    };
    recordCommands(recorder, handle, `${command} ${placeId(call.place)}`, [record]);
  }
  judgeSupport(recorder, request, args, draft);
  if (/^p?subscribe$/.test(command)) judgeSubscription(recorder, handle, request, draft);
  // In a batch, a load goes to the node of the batch's keys.
  if (/^(script|function)$/.test(command) && !batch && !handle.isBatch)
    judgeLoad(recorder, handle, request, draft);
  const isOwnSite = !batch || batch.kind === 'routed' || isFreePipeline(recorder, batch);
  if (!args.keys) {
    const holes = [...args.leading, ...args.others.slice(0, 1)].flatMap(({ value }) =>
      tracer.identities.holesIn(value),
    );
    const reason = 'script' in request ? REASONS.unknownScript(request.method) : REASONS.unknownCount;
    const open = { ...draft, holes, passesOn: isFromCaller(holes) };
    if (isOwnSite) recorder.site(open, unproved(command === '' ? REASONS.unknownCommand : reason));
    if (isScript && !('script' in request)) recorder.site({ ...open, kind: 'script-body' }, PROVED);
    if (isScript)
      for (const id of [command, 'lua']) recordOpenScript(recorder, `${id} ${placeId(call.place)}`, holes);
  } else if (isOwnSite && (isScript || isMultiKey(command))) {
    const list = listAmongKeys();
    judgeCommand(
      recorder,
      handle,
      request,
      { ...draft, holes: list && [list] },
      list && REASONS.possibleList(list),
    );
  }
  if (isScript && args.keys) judgeScriptBody(recorder, handle, request, args, draft);
}

function replyTo({ tracer }: Recorder, { command, args }: Request, call: Call): Value {
  if (
    command === 'cluster' &&
    (/keyslot/i.test(call.label) ||
      stringOf(tracer, args[0]?.value ?? tracer.list([]))?.toLowerCase() === 'keyslot')
  )
    return slotOfArgument(call, -1);
  const from = args.map(({ value }) => value).filter((value) => peek(value).kind !== 'closure');
  const loops = tracer.context.iterations.flatMap((iteration) => iteration.loops);
  const reply = unknown('reply', `${call.label}()`, {
    via: command,
    from,
    isFresh: true,
    loops,
    isUnnamed: true,
  });
  noteReply(reply, { command, place: call.place, args });
  return REPLIES_WITH_LIST.test(command) ? tracer.lazy(() => tracer.list([elementOf(tracer, reply)])) : reply;
}

/** Sends a method call on a client or a batch. Gives the reply, or nothing if the method is no command. */
export function issue(
  recorder: Recorder,
  handle: Handle,
  method: string,
  call: Call,
  batch?: Batch,
): Value | undefined {
  if (method === '' && !batch) recordComputedCall(recorder, handle, call);
  const isScript = hasScript(recorder, handle, method, call.place);
  const isRaw = !isScript && isRawMethod(handle.dialects[0], method);
  const request =
    (isScript ? undefined : requestOf(recorder.tracer, handle.dialects[0], method, call)) ??
    (isRaw ? undefined : namedScriptRequest(recorder, handle, method, call));
  if (!request && isRaw && batch) batch.doubt ??= REASONS.moduleCommand;
  if (!request) return undefined;
  return issueRequest(
    recorder,
    batch ? handle : routed(recorder.tracer, handle, request, call),
    request,
    call,
    batch,
  );
}

export function issueRequest(
  recorder: Recorder,
  handle: Handle,
  request: Request,
  call: Call,
  batch?: Batch,
): Value {
  const { tracer } = recorder;
  if (batch) batch.hasCommands = true;
  batch?.sent.push({ command: request.command, place: call.place, args: request.args });
  const isRecorded = (recorder.isObserved || batch?.place !== undefined) && !recorder.isSkipped(handle);
  let reply: Value;
  if (KEYSPACE_COMMANDS.has(request.command)) {
    reply = issueKeyspace(recorder, handle, request, call);
  } else {
    if (isRecorded && request.command === 'function') recordLibrary(recorder, handle, request, call);
    if (isRecorded && !recorder.definitions.areBeingCollected) send(recorder, handle, request, call, batch);
    reply = replyTo(recorder, request, call);
  }
  const callback = call.args.at(-1)?.value;
  const kind = callback && peek(callback).kind;
  if (callback && !batch && (kind === 'closure' || kind === 'native')) {
    callBack(tracer, callback, [unknown('call', 'error', { isFresh: true }), reply], {
      ...call,
      isEager: call.isEager === true || !recorder.isObserved,
    });
  }
  return reply;
}
