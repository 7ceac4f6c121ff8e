// Transactions and pipelines: values that collect keys until they are executed.
import { lineage } from '../../keys/holes.js';
import { contains, type Hole, type Place } from '../../keys/pattern.js';
import { isIoredis } from '../../redis/dialects.js';
import { callersOf } from '../../index/callers.js';
import {
  Annotation,
  alternatives,
  argument,
  callBack,
  constant,
  distribute,
  itemsOf,
  literalOf,
  peek,
  readMember,
  unknown,
  type Call,
  type Frame,
  type Native,
  type Tracer,
  type Value,
  itemsFrom,
} from '../../trace/index.js';
import { isFunction, placeOf } from '../../syntax/nodes.js';
import { callsIn } from '../../syntax/outline.js';
import { issue, namespaceOf } from './commands.js';
import { isFreePipeline } from './pipelines.js';
import { SLOT } from '../guards/guards.js';
import type { Batch, BatchKind } from '../record/batch.js';
import type { Handle } from '../record/handle.js';
import { keyOf, type KeyCandidate } from '../record/keys.js';
import { REASONS } from '../record/reasons.js';
import { noteReplies } from '../record/replies.js';
import { fails, PROVED, unproved, type Recorder } from '../record/recorder.js';

const batchOf = new Annotation<Batch>();

const framesBelowObserved = (frame: Frame | undefined): Frame[] =>
  !frame || frame.isObserved ? [] : [frame, ...framesBelowObserved(frame.caller)];

/** A function, or an object of them. */
function isCallback(deferred: Value): boolean {
  const value = peek(deferred);
  const parts = value.kind === 'dictionary' ? value.entries.map((entry) => peek(entry.value)) : [value];
  return parts.some(({ kind }) => kind === 'closure');
}

const callsExec = ({ closure }: Frame): boolean =>
  closure !== undefined &&
  isFunction(closure.node) &&
  [...callsIn(closure.scope.module, closure.node)].some(({ name }) => name.startsWith('exec'));

const isWrittenIn = ({ closure }: Frame, place: Place): boolean =>
  closure !== undefined && contains(placeOf(closure.scope.module, closure.node), place);

/** Whether a helper both opens and executes a batch, and no function that it was handed adds to it. */
function isAllInHelper({ born, executedIn, sent, doubt }: Batch): boolean {
  const helpers = framesBelowObserved(born.frame);
  const isFilledByOpener =
    sent.length > 0 && doubt === undefined && sent.every(({ place }) => isWrittenIn(born.frame, place));
  return (
    helpers.some((frame) => callsExec(frame) || executedIn?.includes(frame)) &&
    (isFilledByOpener || !helpers.some(({ call }) => call?.args.some(({ value }) => isCallback(value))))
  );
}

export function execute(recorder: Recorder, value: Value, call: Call, kind?: BatchKind): Value {
  const { tracer } = recorder;
  const replies = unknown('reply', 'replies', { isFresh: true, from: [], isUnnamed: true });
  for (const batch of alternatives(tracer, value).flatMap((plain) => batchOf.get(plain) ?? [])) {
    noteReplies(replies, batch.sent);
    batch.kind = kind ?? batch.kind;
    batch.executedIn = framesBelowObserved(tracer.context.frame);
    batch.executedAt = recorder.observedPlace(call.place) ?? call.place;
    if (batch.kind !== 'transaction') continue;
    const clientId =
      batch.handle.dialects[0].library === 'glide' ? [...recorder.watched.keys()][0] : batch.handle.client.id;
    batch.watched ??= recorder.watched.get(clientId ?? '');
    recorder.watched.delete(clientId ?? '');
  }
  const callback = call.args.at(-1)?.value;
  if (callback && peek(callback).kind === 'closure')
    callBack(tracer, callback, [unknown('call', 'error', { isFresh: true }), replies], call);
  return replies;
}

function callOnBatch(
  recorder: Recorder,
  batch: Batch,
  self: Native,
  method: string,
  call: Call,
): Value | undefined {
  const { tracer } = recorder;
  if (/^exec(Async|Buffer|Typed|AsPipeline(Typed)?|_atomic|_transaction)?$/i.test(method)) {
    const isPlain =
      method.includes('Pipeline') ||
      (!isIoredis(batch.handle.dialects[0]) && literalOf(tracer, argument(tracer, call, 0)) === true);
    const replies = execute(recorder, self, call, isPlain ? 'pipeline' : undefined);
    // In `pipeline().multi()…exec().exec()` the first `exec` only ends the transaction.
    const result = batch.isNested ? self : replies;
    batch.isNested = false;
    return result;
  }
  if (method === 'multi') {
    Object.assign(batch, { kind: 'transaction', isNested: true });
    return self;
  }
  if (method === 'discard') batch.executedAt = call.place;
  if (/^(then|catch|finally)$/.test(method)) return undefined;
  issue(recorder, batch.handle, method, call, batch);
  return self;
}

export function openBatch(recorder: Recorder, handle: Handle, kind: BatchKind, call: Call): Native {
  const { tracer } = recorder;
  const place = recorder.observedPlace(call.place);
  const batch: Batch = {
    handle,
    kind,
    born: tracer.context,
    place,
    keys: [],
    sent: [],
    given: recorder.given(),
  };
  const self: Native = {
    kind: 'native',
    label: kind,
    method: (method, inner) => callOnBatch(recorder, batch, self, method, inner),
    member: (name) =>
      name === 'length'
        ? unknown('number', name, { isFresh: true })
        : namespaceOf(name, (method, inner) => callOnBatch(recorder, batch, self, method, inner)),
    onReset: () => (batch.born = tracer.context),
  };
  batch.value = tracer.track(self, ({ label }, callee) => {
    batch.doubt = REASONS.escaped(label);
    batch.filledBy = tracer.identities.holesIn(callee);
  });
  batchOf.set(self, batch);
  if (place) recorder.batches.push(batch);
  if (handle.dialects[0].library !== 'glide' && call.args.length > 0) addCommandArrays(recorder, batch, call);
  return self;
}

/** `multi([['set', key, value], …])`. */
function addCommandArrays(recorder: Recorder, batch: Batch, call: Call): void {
  const { tracer } = recorder;
  const first = argument(tracer, call, 0);
  if (
    alternatives(tracer, first).every(
      ({ kind }) => kind === 'dictionary' || kind === 'text' || kind === 'constant',
    )
  ) {
    return;
  }
  if (!isIoredis(batch.handle.dialects[0]) && peek(first).kind !== 'list') return;
  const add = (words: Value, place: Place | undefined): Value => {
    // A list that is not known stands for its command and for the arguments.
    const args = itemsFrom(tracer, itemsOf(tracer, words), 1).map((word) => ({ ...word, place }));
    for (const name of alternatives(tracer, readMember(tracer, words, constant(0))))
      issue(
        recorder,
        batch.handle,
        String(literalOf(tracer, name) ?? '').toLowerCase(),
        { ...call, args },
        batch,
      );
    return words;
  };
  for (const entry of itemsOf(tracer, first))
    tracer.under(entry, () => distribute(tracer, entry.value, (words) => add(words, entry.place)));
}

function judgeWatch(recorder: Recorder, batch: Batch, place: Place): boolean {
  const [own] = batch.keys;
  const { watched = [], given, handle } = batch;
  const results = own ? watched.map((key) => given.judge([{ ...key, iterations: [] }, own])) : [];
  const result = results.find(({ status }) => status === 'crosses');
  if (result?.status !== 'crosses') return false;
  const fault = {
    kind: 'watch',
    witness: result.witness,
    keys: [keyOf(result.pair[0]), keyOf(result.pair[1])],
  } as const;
  recorder.site(
    { kind: 'transaction', operation: 'MULTI', place, handle, keys: [...watched, ...batch.keys], given },
    fails(fault),
  );
  return true;
}

/** Whether a value is a batch, or an object that has it in a field. */
const holds = (tracer: Tracer, value: Value, batch: Batch): boolean =>
  alternatives(tracer, value)
    .flatMap((plain) =>
      plain.kind === 'dictionary' ? plain.entries.map((entry) => peek(entry.value)) : plain,
    )
    .some((held) => batchOf.get(held) === batch);

/** Keys that are grouped by something that their slot decides, which is their node, may share a pipeline. */
function withoutNodeGroups(key: KeyCandidate): KeyCandidate {
  const isFromSlot = (hole: Hole): boolean => [...lineage(hole)].some(({ via }) => via === SLOT);
  return { ...key, iterations: key.iterations.filter(({ groupedBy }) => !groupedBy?.some(isFromSlot)) };
}

/** Nobody runs a batch that is always empty, though one caller may. */
function doubtAbout({ tracer }: Recorder, { executedAt, hasCommands, filledIn }: Batch): string | undefined {
  if (!executedAt) return REASONS.notExecuted;
  if (filledIn && !contains(filledIn, executedAt)) return REASONS.mayRepeat;
  return hasCommands || tracer.callChain.size > 0 ? undefined : REASONS.neverFilled;
}

/** Judges the batches that a run opened, now that nothing more can join them. */
export function judgeBatches(
  recorder: Recorder,
  batches: readonly Batch[],
  returned: readonly Value[],
): void {
  for (const batch of batches) {
    const { kind, place, handle, given, executedAt } = batch;
    const keys = kind === 'pipeline' ? batch.keys.map(withoutNodeGroups) : batch.keys;
    if (!place || kind === 'routed' || isAllInHelper(batch) || recorder.isSkipped(handle)) continue;
    const isGlide = handle.dialects[0].library === 'glide';
    const draft = {
      kind,
      operation: kind === 'pipeline' ? 'The pipeline' : isGlide ? 'The atomic batch' : 'MULTI',
      place,
      handle,
      keys,
      given,
      holes: batch.filledBy,
      passesOn: batch.filledBy && keys.length === 0 ? ('whole' as const) : undefined,
    };
    if (isFreePipeline(recorder, batch)) {
      recorder.site(draft, PROVED);
      continue;
    }
    const isReturned =
      executedAt === undefined && returned.some((result) => holds(recorder.tracer, result, batch));
    // The routine that gets a batch from this one answers for it.
    const { observed } = recorder.tracer;
    if (isReturned && observed && callersOf(recorder.project, observed).sites.length > 0) continue;
    // A loop that opens the next batch at the end of each iteration leaves the last one unused.
    const isSpare = keys.length === 0 && batch.born.iterations.length > 0;
    const doubt = batch.doubt ?? (isSpare ? undefined : doubtAbout(recorder, batch));
    const verdict = given.judge(keys);
    if (verdict.status === 'same' && judgeWatch(recorder, batch, place)) continue;
    const offender = verdict.status === 'crosses' ? verdict.pair[1].place : undefined;
    const span = { ...place, end: Math.max(place.end, executedAt?.file === place.file ? executedAt.end : 0) };
    const reportAt = offender && contains(span, offender) ? offender : place;
    recorder.judge({ ...draft, reportAt }, doubt === undefined ? PROVED : unproved(doubt));
  }
}
