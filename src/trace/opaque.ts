// Calls into code that cannot be followed.
import type { HoleOrigin } from '../keys/pattern.js';
import { lastName } from '../keys/words.js';
import { callListMethod, isListMethod } from './builtins/arrays.js';
import { callPromiseMethod } from './builtins/promises.js';
import { callTextMethod, isTextMethod } from './builtins/strings.js';
import { hasEffects } from './call-expressions.js';
import { callBack, callMethod, callValue, type Call } from './calls.js';
import { alternatives, distribute } from './force.js';
import { implementationsOf } from './implementations.js';
import { append, elementOf, itemsOf, repeatedIn } from './lists.js';
import { writtenMember } from './members.js';
import { isFunction } from './syntax/nodes.js';
import type { Tracer } from './tracer.js';
import { resultTyped, typeOfShapes } from './types.js';
import { ABSENT, ALWAYS, peek, unknown, unseen } from './values.js';
import type { Closure, Plain, Unknown, Value } from './values.js';

/** What some well-known functions give, wherever they are imported from. */
const ORIGIN_BY_NAME: readonly (readonly [RegExp, HoleOrigin])[] = [
  [/^(random\w*|uuid(v\d)?|v[1467]|nanoid|cuid|ulid|createId|getRandomValues|ObjectId)$/i, 'random'],
  [/^(Date|now|moment|dayjs|hrtime)$/, 'clock'],
  [
    /^(createHash|createHmac|digest|md5|sha\d*|hash|crc\d*|murmur\w*|xxhash\w*|encodeURI(Component)?|btoa|slugify|v[35])$/i,
    'digest',
  ],
];

const CALLS_BACK_OFTEN = /each|map|times|^on$|^series|^parallel/i;

function runCallback(tracer: Tracer, callback: Closure, call: Call): Value {
  const { node } = callback;
  const loop = `${callback.scope.module.file}:${node.start}`;
  const name = lastName(call.label);
  const presence = CALLS_BACK_OFTEN.test(name) ? repeatedIn(loop) : ALWAYS;
  const from = call.args.map(({ value }) => value).filter((value) => peek(value).kind !== 'closure');
  const args = (isFunction(node) ? node.params : []).map((_, index) =>
    unknown('input', 'argument', {
      via: `${loop} ${index}`,
      from: presence === ALWAYS ? from : [],
      loops: presence.rounds[0]?.loops,
      isUnnamed: true,
    }),
  );
  const list = call.args[0] && peek(call.args[0].value);
  const run = (values: Value[]): Value => callBack(tracer, callback, values, { ...call, isUrgent: true });
  // `async.each(list, callback)` and its many relatives.
  if (presence === ALWAYS || name === 'on' || !list || list.kind === 'closure')
    return tracer.under(presence, () => run(args));
  for (const entry of itemsOf(tracer, list)) tracer.under(entry, () => run([entry.value, ...args.slice(1)]));
  return ABSENT;
}

/** Runs the callbacks of a call that matter and that the callee was not seen to call. */
export function runIgnoredCallbacks(tracer: Tracer, call: Call): void {
  if (tracer.moment.frame.isLoading) return;
  for (const [index, { value }] of call.args.entries()) {
    const callback = peek(value);
    const written = call.node?.arguments[index];
    const isOwn =
      written !== undefined &&
      callback.kind === 'closure' &&
      callback.node.start >= written.start &&
      callback.node.end <= written.end;
    if (isOwn && !callback.wasCalled && hasEffects(tracer, callback)) runCallback(tracer, callback, call);
  }
}

/** Notes that a list or a batch has gone to code that may add to it. */
function letEscape(tracer: Tracer, call: Call): void {
  if (!call.isUrgent) return;
  for (const { value } of call.args) {
    const known = peek(value);
    if (known.kind === 'list' && call.isDiscarded) {
      append(tracer, known, [
        elementOf(tracer, unseen('keys', `the list goes to \`${call.label}\`, which may add to it`)),
      ]);
    }
    if (known.kind !== 'native' && known.kind !== 'choice') continue;
    for (const alternative of alternatives(tracer, known))
      if (alternative.kind === 'native') alternative.onEscape?.(call);
  }
}

/** The result of a function, or of a method of `source`, whose body is out of sight. */
export function callOpaque(tracer: Tracer, source: Plain, call: Call, method?: string): Unknown {
  const name = method ?? (source.kind === 'unknown' && source.owner ? source.via : lastName(call.label));
  letEscape(tracer, call);
  for (const ambush of tracer.ambushes) if (ambush.site.node === call.node) ambush.missedUnknown = true;
  const base = source.kind === 'unknown' ? source : undefined;
  const isKept = base && /^(random|clock|digest|number|unseen)$/.test(base.origin);
  const origin =
    ORIGIN_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? (isKept ? base.origin : 'call');
  const isPure =
    origin === 'digest' || origin === 'number' || (origin === 'clock' && base?.origin === 'clock');
  const args = call.args.map(({ value }) => value);
  // A module is not data that a result is computed from.
  const isData = source.kind !== 'native' && method !== undefined && !(base?.packageName && !base.from);
  return unknown(origin, `${call.label}()`, {
    // A bare function is known by its whole spelling, which tells two members of one unseen module apart.
    via: method ?? call.label,
    from: isData ? [source, ...args] : args,
    callee: isPure || source.kind === 'closure' ? undefined : source,
    isFresh: !isPure,
    loops: isPure ? undefined : tracer.moment.rounds.flatMap(({ loops }) => loops),
    reason: base?.reason,
    packageName: base?.packageName,
    isUncertain: origin === 'unseen' || undefined,
    isUnnamed: true,
  });
}

const looksLikeList = ({ shapes, label }: Unknown): boolean =>
  shapes?.some(({ kind }) => kind === 'array') ?? /(s|list|array|batch|chunk)$/i.test(lastName(label));

function callByName(tracer: Tracer, receiver: Unknown, name: string, call: Call): Value | undefined {
  const [isForList, isForText] = [isListMethod(name, call), isTextMethod(name)];
  const isText =
    isForText && (!isForList || typeOfShapes(receiver.shapes) === 'string' || !looksLikeList(receiver));
  if (isText) return callTextMethod(tracer, receiver, name, call);
  if (
    !isForList ||
    (/^(keys|values|entries)$/.test(name) && !receiver.shapes?.some(({ kind }) => kind === 'array'))
  )
    return undefined;
  return callListMethod(tracer, tracer.list([elementOf(tracer, receiver)]), name, call);
}

export function callUnknownMethod(tracer: Tracer, receiver: Unknown, name: string, call: Call): Value {
  const written = writtenMember(tracer, receiver, name, () => ABSENT);
  if (peek(written).kind === 'closure') return callValue(tracer, written, call);
  const implementation = implementationsOf(tracer, receiver, name);
  if (implementation)
    return distribute(tracer, implementation, (plain) => callMethod(tracer, plain, name, call));
  return (
    callPromiseMethod(tracer, receiver, name, call) ??
    tracer.host.callOnUnknown(receiver, name, call) ??
    callByName(tracer, receiver, name, call) ??
    resultTyped(tracer, receiver, name, callOpaque(tracer, receiver, call, name))
  );
}
