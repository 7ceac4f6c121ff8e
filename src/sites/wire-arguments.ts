// Finds the keys among arguments that go to the server as they are, as those of ioredis do.
import { all } from '../keys/condition.js';
import { isPossible } from '../keys/solve.js';
import { lastName, wordsOf } from '../keys/words.js';
import { countPosition, isMultiKey, keyPositions, needsText } from '../redis/commands.js';
import { conditionOfGuards } from '../trace/conditions.js';
import { alternatives, force } from '../trace/force.js';
import { expand, flatten, itemsOf } from '../trace/lists.js';
import { entriesOf } from '../trace/members.js';
import { loopsOf, settle } from '../trace/rounds.js';
import { literalOf } from '../trace/text.js';
import type { Tracer } from '../trace/tracer.js';
import { constant, isCertain, item, peek, within } from '../trace/values.js';
import type { Guard, Item, Plain, Unknown, Value } from '../trace/values.js';

/** What a call sends. */
export interface Arguments {
  /** Absent when their positions hang on something unknown. */
  readonly keys?: readonly Item[];
  /** Those after the keys, or all of them when the keys are not known. */
  readonly others: readonly Item[];
  /** Those before the first key, such as a script. */
  readonly leading: readonly Item[];
}

const ONE_THING = new Set(
  'key id name token path channel prefix lock queue stream list set hash sid uuid url email'.split(' '),
);

/** Whether a value that could not be traced is an array: by its type, else by its name. */
export function isListLike({ shapes, label, origin }: Unknown, isOnlyArgument: boolean): boolean {
  if (shapes?.length) return shapes.some(({ kind }) => kind === 'array');
  if (origin !== 'input' && origin !== 'call' && origin !== 'reply' && origin !== 'unseen') return false;
  const word = wordsOf(lastName(label)).at(-1) ?? '';
  if (label.endsWith(']') || ONE_THING.has(word)) return false;
  return (
    /^(keys|ids|args|argv|names|streams|channels)$/.test(word) ||
    (isOnlyArgument && /[^su]s$|^(batch|chunk|page|group|delete)$/.test(word))
  );
}

const isCallback = (value: Plain): boolean =>
  value.kind === 'closure' ||
  (value.kind === 'native' && value.call !== undefined) ||
  (value.kind === 'unknown' && /^(cb|callback|done|next|fn)$|Callback$/.test(lastName(value.label)));

function flattenArgument(tracer: Tracer, entry: Item, isOnly: boolean, takesObject: boolean): Item[] {
  const isObject = ({ kind }: Plain): boolean => takesObject && (kind === 'dictionary' || kind === 'unknown');
  const isArray = (plain: Plain): boolean =>
    plain.kind === 'unknown' ? isListLike(plain, isOnly) : plain.kind === 'list' && !plain.isSet;
  if (
    !alternatives(tracer, entry.value).some((plain) => isCallback(plain) || isObject(plain) || isArray(plain))
  )
    return [entry];
  const inner = expand(tracer, entry.value, (plain) => {
    if (isCallback(plain)) return [];
    if (isObject(plain))
      return entriesOf(tracer, plain).flatMap((property) => [
        item(property.key, property),
        item(property.value, property),
      ]);
    if (!isArray(plain)) return [item(plain)];
    const items = itemsOf(tracer, plain);
    return takesObject && items[0] && items.length === 1 && isCertain(items[0])
      ? flattenArgument(tracer, items[0], true, true)
      : items;
  });
  const isWrittenOut = peek(entry.value).kind === 'list';
  return inner.map((part) =>
    within(entry, { ...part, place: isWrittenOut ? narrowest(entry, part) : entry.place }),
  );
}

/** An element's own place, if it is written inside the argument. */
const narrowest = ({ place: outer }: Item, { place: inner }: Item): Item['place'] =>
  outer && inner?.file === outer.file && inner.start >= outer.start && inner.end <= outer.end ? inner : outer;

/** Flattens one level. Past `needed` arguments, nothing is worked out only to see whether it is an array. */
export function wireItems(
  tracer: Tracer,
  args: readonly Item[],
  needed: number,
  takesObject = false,
): Item[] {
  const spread = flatten(tracer, args).filter(
    ({ value }, index, { length }) => index < length - 1 || !isKnownCallback(value),
  );
  const items: Item[] = [];
  for (const entry of spread) {
    const isAtHand = peek(entry.value).kind === 'list';
    if (items.length >= needed && !isAtHand) items.push(entry);
    else
      items.push(
        ...flattenArgument(
          tracer,
          entry,
          spread.length === 1,
          takesObject && spread.length === 1 && entry.rounds.length === 0,
        ),
      );
  }
  return items;
}

function isKnownCallback(deferred: Value): boolean {
  const value = peek(deferred);
  return value.kind === 'choice'
    ? isKnownCallback(value.yes) || isKnownCallback(value.no)
    : value.kind !== 'lazy' && isCallback(value);
}

const MAX_CONDITIONAL_ITEMS = 64;

/** Groups items by position. Items that exclude each other share one. */
function columnsOf(tracer: Tracer, items: readonly Item[]): Item[][] {
  const conditional = items.filter(({ when }) => when.length > 0).length;
  if (conditional === 0 || conditional > MAX_CONDITIONAL_ITEMS) return items.map((entry) => [entry]);
  const together = (a: readonly Guard[], b: readonly Guard[]): boolean =>
    a.length + b.length === 0 || isPossible(all(conditionOfGuards(tracer, a), conditionOfGuards(tracer, b)));
  const columns: Item[][] = [];
  for (const entry of items.filter(({ when }) => together(when, []))) {
    const position =
      columns.findLastIndex((column) => column.some((earlier) => together(earlier.when, entry.when))) + 1;
    (columns[position] ??= []).push(entry);
  }
  return columns;
}

/** A count in which a list of unknown length stands for as many as it has items. */
function nominalCount(tracer: Tracer, deferred: Value): number {
  const value = force(tracer, deferred);
  if (value.kind === 'text' && value.parts[0] && value.parts.length === 1)
    return nominalCount(tracer, value.parts[0].value);
  if (value.kind === 'choice')
    return Math.max(nominalCount(tracer, value.yes), nominalCount(tracer, value.no));
  if (value.kind !== 'unknown') return Number(literalOf(tracer, value) ?? NaN);
  if (value.lengthOf) return columnsOf(tracer, itemsOf(tracer, value.lengthOf)).length;
  const [a = NaN, b = NaN] = /^([+*/]|[+]-?\d+|Number)$/.test(value.via)
    ? (value.from ?? []).map((input) => nominalCount(tracer, input))
    : [];
  return { '+': a + b, '*': a * b, '/': a / b }[value.via] ?? a + (value.offset ?? 0);
}

interface Count {
  readonly count: number;
  readonly isLiteral: boolean;
  readonly when: readonly Guard[];
}

function countsOf(tracer: Tracer, { value, when }: Item): Count[] {
  return expand(tracer, value, (plain) => [item(plain)]).map((choice) => ({
    count: nominalCount(tracer, choice.value),
    isLiteral: literalOf(tracer, choice.value) !== undefined,
    when: [...when, ...choice.when],
  }));
}

/** The first `count` columns. A literal count cuts a list of unknown length short. */
function takeCounted(
  tracer: Tracer,
  columns: readonly Item[][],
  { count, isLiteral, when }: Count,
): { keys: Item[]; taken: number } {
  const open = isLiteral
    ? columns.slice(0, count).findIndex((column) => column.some(({ rounds }) => rounds.length > 0))
    : -1;
  const taken = open < 0 ? count : open + 1;
  const single = (entry: Item): Item => ({
    ...entry,
    rounds: [],
    value: settle(tracer, entry.value, loopsOf(entry), constant(0)),
  });
  const keys = columns
    .slice(0, taken)
    .flat()
    .map((entry) => within({ when, rounds: [] }, open === count - 1 && open >= 0 ? single(entry) : entry));
  return { keys, taken: open < 0 ? taken : open };
}

/** Keys that follow a count: the count's own argument, or a number that a script's definition fixes. */
export function countedArguments(
  tracer: Tracer,
  args: readonly Item[],
  countAt: number | { readonly fixed: number },
): Arguments {
  const start = typeof countAt === 'number' ? countAt + 1 : 0;
  const head = columnsOf(tracer, wireItems(tracer, args, start)).slice(0, start);
  const counts =
    typeof countAt === 'number'
      ? (head[countAt] ?? []).flatMap((entry) => countsOf(tracer, entry))
      : [{ count: countAt.fixed, isLiteral: true, when: [] }];
  const leading = head.slice(0, -1).flat();
  const isKnown =
    counts.length > 0 &&
    counts.every(({ count }) => Number.isInteger(count) && count >= 0) &&
    head.flat().every(({ rounds }) => rounds.length === 0);
  if (!isKnown) return { leading, others: wireItems(tracer, args, start).slice(leading.length) };
  const columns = columnsOf(
    tracer,
    wireItems(tracer, args, start + Math.max(...counts.map(({ count }) => count))),
  ).slice(start);
  const results = counts.map((count) => takeCounted(tracer, columns, count));
  const taken = Math.max(...results.map((result) => result.taken));
  return { leading, keys: results.flatMap(({ keys }) => keys), others: columns.slice(taken).flat() };
}

export function wireArguments(tracer: Tracer, command: string, args: readonly Item[]): Arguments {
  const countAt = countPosition(command);
  if (countAt !== undefined) {
    const counted = countedArguments(tracer, args, countAt);
    const keys = command === 'msetex' ? countedPairs(counted) : counted.keys;
    return command.endsWith('store') && keys
      ? { ...counted, keys: [...counted.leading, ...keys] }
      : { ...counted, keys };
  }
  const items = wireItems(
    tracer,
    args,
    isMultiKey(command) ? Infinity : 2,
    command === 'mset' || command === 'msetnx',
  );
  const columns = columnsOf(tracer, items);
  const texts = columns.map(([first, other]) =>
    first && !other && needsText(command) ? literalOf(tracer, first.value)?.toString() : undefined,
  );
  const positions = keyPositions(command, texts);
  if (!positions) return { leading: [], others: items };
  // One list may stand for keys and for what follows them, as in `blpop(...args)`.
  const keys =
    positions.length === 0 && isMultiKey(command)
      ? items.filter(({ rounds }) => rounds.length > 0)
      : positions.flatMap((position) => columns[position] ?? []);
  return { leading: [], keys, others: items.filter((entry) => !keys.includes(entry)) };
}

/** MSETEX counts pairs, so twice as many arguments hold its keys. */
const countedPairs = ({ keys, others }: Arguments): Item[] | undefined =>
  keys && [...keys, ...others].slice(0, 2 * keys.length).filter((_, index) => index % 2 === 0);
