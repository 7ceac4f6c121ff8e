// BullMQ flows, whose queues all go into one transaction.
import { LIMITS } from '../../limits.js';
import type { Hole, Place } from '../../keys/pattern.js';
import { BULLMQ } from '../../redis/queues.js';
import {
  ABSENT,
  alternatives,
  argument,
  item,
  itemsOf,
  library,
  peek,
  unknown,
  within,
  type Call,
  type Item,
  type Native,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import { firstSet, optionAt } from '../arguments/options.js';
import { usesFlows } from '../discovery/library-calls.js';
import { candidatesOf, NO_PREFIX, type KeyCandidate } from '../record/keys.js';
import { isJudged, keysOf, prefixOf } from './queue-keys.js';
import { unproved, type Recorder } from '../record/recorder.js';
import { BACKEND_UNKNOWN, backendOf } from './backends.js';

function flowKeys(
  recorder: Recorder,
  node: Item,
  producerPrefix: Value,
  place: Place,
  holes: Hole[],
  depth = 0,
): KeyCandidate[] {
  const { tracer } = recorder;
  const own = firstSet(tracer, optionAt(tracer, node.value, 'prefix'), producerPrefix);
  const prefix = prefixOf(recorder, BULLMQ, own, place);
  holes.push(...prefix.holes);
  const name = item(optionAt(tracer, node.value, 'queueName'), node);
  const isKnown =
    depth < LIMITS.depthOfFlow && alternatives(tracer, node.value).some(({ kind }) => kind === 'dictionary');
  const children = isKnown ? itemsOf(tracer, optionAt(tracer, node.value, 'children')) : [];
  return [
    ...BULLMQ.suffixes.flatMap((suffix) => keysOf(recorder, BULLMQ, prefix, name, suffix, place)),
    ...children.flatMap((child) =>
      flowKeys(recorder, within(node, child), producerPrefix, place, holes, depth + 1),
    ),
  ];
}

export function flowProducer(recorder: Recorder, options: Value, factory: Value = ABSENT): Native {
  const { tracer } = recorder;
  const add = (roots: readonly Item[], call: Call): Value => {
    const backend = isJudged(recorder, options) && backendOf(recorder, factory, call);
    if (backend && backend !== 'postgres') {
      const holes: Hole[] = [];
      const keys = roots.flatMap((root) =>
        flowKeys(recorder, root, optionAt(tracer, options, 'prefix'), call.place, holes),
      );
      const draft = {
        kind: 'flow',
        operation: 'The flow',
        place: call.place,
        keys,
        holes,
        given: recorder.given(),
      } as const;
      if (backend === 'redis' || recorder.verdictOn(keys, draft.given).status === 'same')
        recorder.judge(draft);
      else recorder.site(draft, unproved(BACKEND_UNKNOWN));
    }
    return unknown('call', 'flow', { isFresh: true });
  };
  return library('flows', {
    add: (call) => add(call.args.slice(0, 1), call),
    addBulk: (call) => add(itemsOf(tracer, argument(tracer, call, 0)), call),
  });
}

/** A producer that is not seen being built, with a prefix that its callers may show. */
export const handedInProducer = (recorder: Recorder, holder: Unknown): Native =>
  flowProducer(
    recorder,
    unknown('unseen', holder.label, {
      from: [holder],
      reason: 'the producer is handed in',
      isUncertain: true,
    }),
  );

/** Whether a call on an untraced receiver is given jobs that name their queues, as only a producer is. */
export function addsFlow({ tracer, project }: Recorder, method: string, call: Call): boolean {
  if ((method !== 'add' && method !== 'addBulk') || call.args.length === 0 || !usesFlows(project))
    return false;
  const first = argument(tracer, call, 0);
  const jobs = method === 'add' ? [first] : itemsOf(tracer, first).map(({ value }) => value);
  return jobs
    .map(peek)
    .some((job) => job.kind === 'dictionary' && job.entries.some(({ key }) => key === 'queueName'));
}

export function judgeParent(recorder: Recorder, own: readonly KeyCandidate[], call: Call): void {
  const { tracer } = recorder;
  const parents = alternatives(tracer, optionAt(tracer, argument(tracer, call, 2), 'parent')).filter(
    ({ kind }) => kind === 'dictionary',
  );
  const keys = parents.flatMap((parent) =>
    candidatesOf(tracer, [item(optionAt(tracer, parent, 'queue'))], NO_PREFIX, call.place),
  );
  // An untagged queue is reported where it is built.
  const isTagged = own.every(({ pattern }) =>
    pattern.some((piece) => !piece.hole && piece.text.includes('{')),
  );
  if (keys.length > 0 && isTagged)
    recorder.judge({
      kind: 'flow',
      operation: 'The job and its parent',
      place: call.place,
      keys: [...own, ...keys],
      given: recorder.given(),
    });
}
