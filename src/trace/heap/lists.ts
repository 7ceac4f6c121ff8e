// Reads lists. An item may be there only under a condition, and may stand for every iteration of a loop.
import { groupsElements } from '../../guesses/lists.js';
import { all, not } from '../../keys/condition.js';
import type { Place } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import { Cache } from '../values/cache.js';
import type { Call } from '../values/call.js';
import { conditionOf, conditionOfConstraints } from '../values/conditions.js';
import { alternatives, force, given, transform } from '../values/force.js';
import { LimitExceeded, LIMITS } from '../../limits.js';
import { changesIn, loopsOf, metAgain, pinToIteration } from '../values/iterations.js';
import { unlessTooCostly } from './given-up.js';
import { stringOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { elementTyped } from '../types/types.js';
import {
  ABSENT,
  choose,
  conjunction,
  constant,
  FALSE,
  guarded,
  isCertain,
  item,
  NEVER,
  peek,
  TRUE,
  unknown,
  unseen,
  within,
  type Constraint,
  type Item,
  type List,
  type PathCondition,
  type Plain,
  type Property,
  type Unknown,
  type Value,
} from '../values/values.js';
import { copyOf, listNow } from './list-versions.js';

export const repeatedIn = (loop: string): PathCondition => ({ when: [], iterations: [{ loops: [loop] }] });

const isInGroup = ({ isGroup: isMarked, owner }: Unknown): boolean =>
  isMarked === true || (owner !== undefined && isInGroup(owner));

/** Whether a list is one of those that a function such as `groupBy` has made out of sight. */
function isGroup(list: Unknown): boolean {
  const { owner } = list;
  if (isInGroup(list)) return true;
  const makers = [owner, ...(owner?.from ?? []).map(peek)];
  return makers.some(
    (maker) => maker?.kind === 'unknown' && maker.origin === 'call' && groupsElements(maker.via),
  );
}

const ELEMENTS = new Cache<Unknown, Value>();

/** Stands for every element of a list that is not known. */
export function elementOf(tracer: Tracer, list: Unknown): Item {
  const loop = tracer.identities.of(list);
  const element = ELEMENTS.get(tracer, list, () => {
    const traits = { via: '[]', owner: list, loops: [loop], isUnnamed: true, reason: list.reason };
    return elementTyped(tracer, list, unknown(list.origin, `${list.label}[i]`, traits));
  });
  // What the elements of one group have in common is not known, and may be just what their keys need.
  const group = isGroup(list) ? unknown('call', 'group', { from: [element] }) : undefined;
  return item(element, inBucket(repeatedIn(loop), group));
}

function itemsOfPlain(tracer: Tracer, value: Plain): readonly Item[] {
  switch (value.kind) {
    case 'list':
      return flatten(tracer, listNow(tracer, value).items);
    case 'unknown':
      return [elementOf(tracer, value)];
    case 'dictionary':
      if (!value.isMap) break;
      return tracer.semantics
        .entriesOf(tracer, value)
        .map((entry) => item(pair(tracer, entry.key, entry.value), entry));
    case 'native':
      if (!value.elements) break;
      return itemsOf(tracer, value.elements());
    case 'constant':
      if (typeof value.value !== 'string') return [];
      break;
    default:
  }
  return [elementOf(tracer, unknown('call', 'element', { via: 'iterate', from: [value] }))];
}

/** A list of these very values, however many. */
export const pair = (tracer: Tracer, ...values: Value[]): List =>
  tracer.list(values.map((value) => item(value)));

/** Replaces a value by the items that each of its alternatives gives, under that alternative's condition. */
export function expand<T extends Item | Property>(
  tracer: Tracer,
  root: Value,
  itemsIn: (value: Plain) => readonly T[],
): readonly T[] {
  let forks = 0;
  const visit = (deferred: Value): readonly T[] => {
    const value = force(tracer, deferred);
    if (value.kind !== 'choice') return itemsIn(value);
    if (++forks > LIMITS.choices) return itemsIn(unseen('keys', 'it has too many alternatives'));
    const [yes = [], no = []] = [true, false].map((holds) =>
      tracer.under(given(value.test, holds), () => visit(holds ? value.yes : value.no)),
    );
    // `keys = [...keys, key]` in a branch repeats the earlier items on both sides.
    let shared = 0;
    while (isSameItem(yes[shared], no[shared])) shared++;
    const own = (items: readonly T[], holds: boolean): T[] =>
      items.slice(shared).map((entry) => within(given(value.test, holds), entry));
    return [...yes.slice(0, shared), ...own(yes, true), ...own(no, false)];
  };
  tracer.enter();
  return tracer.leave(visit(root));
}

function isSameItem(a?: Item | Property, b?: Item | Property): boolean {
  if (!a || !b || 'key' in a) return false;
  const isSameConstraint = ({ test, holds }: Constraint, index: number): boolean =>
    test === b.when[index]?.test && holds === b.when[index].holds;
  return (
    a.value === b.value &&
    a.iterations.length === b.iterations.length &&
    a.when.length === b.when.length &&
    a.when.every(isSameConstraint)
  );
}

/** The items that iterating a value gives. */
export const itemsOf = (tracer: Tracer, value: Value): readonly Item[] =>
  expand(tracer, value, (plain) => itemsOfPlain(tracer, plain));

/** The items that a loop or a callback over a value meets. */
export const passOver = (tracer: Tracer, value: Value): Item[] =>
  unlessTooCostly(tracer, value, LIMITS.stepsOfList, (list) => itemsOf(tracer, list)).map((entry) =>
    metAgain(tracer, entry),
  );

/** Works out the spreads among some items. */
export function flatten(tracer: Tracer, items: readonly Item[]): readonly Item[] {
  if (!items.some(({ isSpread }) => isSpread)) return [...items];
  const flat = items.flatMap((entry) =>
    entry.isSpread
      ? itemsOf(tracer, entry.value).map((inner) => within(entry, { ...inner, place: entry.place }))
      : [entry],
  );
  return bounded(flat);
}

export function bounded<T>(items: T[]): T[] {
  if (items.length > LIMITS.listItems)
    throw new LimitExceeded(`a list has more than ${LIMITS.listItems} items`);
  return items;
}

/** The items for `...value`: a copy of a list that is at hand, else a spread of what it holds at this time. */
export function spreadOf(tracer: Tracer, value: Value, place?: Place): Item[] {
  const current = peek(value);
  if (current.kind === 'list')
    return bounded(listNow(tracer, current).items.map((entry) => ({ ...entry, place })));
  const snapshot = transform(tracer, current, (plain) =>
    plain.kind === 'list' ? copyOf(listNow(tracer, plain)) : plain,
  );
  return [{ ...item(snapshot, undefined, place), isSpread: true }];
}

/** Drops the items, and the constraints, whose conditions are settled. */
export function present(tracer: Tracer, items: readonly Item[]): Item[] {
  return items
    .filter(({ when }) => conditionOfConstraints(tracer, when) !== false)
    .map((entry) => ({
      ...entry,
      when: entry.when.filter(({ test }) => typeof conditionOf(tracer, test) !== 'boolean'),
    }));
}

/** Any one of some items; `which` tells one pick from another. */
export function anyOf(tracer: Tracer, items: readonly Item[], which: Value): Value {
  const picked = items.reduceRight<Value>((rest, entry, index) => {
    const isThisOne = unknown('number', 'index', { via: `is ${index}`, from: [which] });
    const when = [{ test: isThisOne, holds: true }, ...entry.when];
    return guarded(when, pinToIteration(tracer, entry.value, loopsOf(entry), which), rest);
  }, NEVER);
  return picked === NEVER ? ABSENT : picked;
}

/** The item at a position, counted through items that may be missing or repeated. */
export function itemAt(tracer: Tracer, items: readonly Item[], index: number): Value {
  const position = items.findIndex((entry, at) => at >= index || !isCertain(entry));
  const first = position < 0 ? undefined : items[position];
  if (!first) return ABSENT;
  tracer.step();
  if (isCertain(first)) return first.value;
  const [rest, skipped] = [items.slice(position + 1), index - position];
  if (first.iterations.length > 0) {
    const candidates = skipped === 0 ? [first] : [first, ...rest];
    return anyOf(tracer, candidates, constant(index));
  }
  const ifPresent = skipped === 0 ? first.value : itemAt(tracer, rest, skipped - 1);
  return guarded(
    first.when,
    ifPresent,
    tracer.lazy(() => itemAt(tracer, rest, skipped)),
  );
}

/** Some items without the first that is there. One that is repeated stays, since it stands for many. */
function withoutFirst(tracer: Tracer, items: readonly Item[]): Item[] {
  const rest: Item[] = [];
  let hasOneBefore: Value = FALSE;
  for (const [index, entry] of items.entries()) {
    const isLater = conditionOf(tracer, hasOneBefore);
    if (entry.iterations.length > 0 || index > LIMITS.countedItems || !isPossible(not(isLater)))
      return [...rest, ...items.slice(index)];
    if (isLater !== false && isPossible(all(isLater, conditionOfConstraints(tracer, entry.when))))
      rest.push(within(given(hasOneBefore, true), entry));
    hasOneBefore = choose(conjunction(entry.when), TRUE, hasOneBefore);
  }
  return rest;
}

/** The items from a position on, counted through items that may be missing or repeated. */
export function itemsFrom(tracer: Tracer, items: readonly Item[], start: number): Item[] {
  const certain = items.findIndex((entry, index) => index >= start || !isCertain(entry));
  let rest = certain < 0 ? [] : items.slice(certain);
  for (let left = Math.min(start - certain, LIMITS.countedItems); left > 0; left--)
    rest = withoutFirst(tracer, rest);
  return rest;
}

/** A list that only some iterations start, and that every iteration finds again, gathers from many of them. */
export function shareChunks(tracer: Tracer, list: List, index: Value): void {
  const known = peek(index);
  const isLast =
    known.kind === 'constant' ? known.value === -1 : known.kind === 'unknown' && known.offset === -1;
  if (isLast && mayHaveGrown(tracer, list)) list.holdsChunks = true;
  const { path, iterations } = tracer.context;
  for (const { value, when, iterations: own } of list.items) {
    const isShared =
      own.some((iteration) => iterations.includes(iteration)) &&
      when.some((constraint) => !path.includes(constraint));
    if (isShared && value.kind === 'list') value.born = list.born;
  }
}

export function readIndex(tracer: Tracer, list: List, index: Value): Value {
  if (tracer.context.iterations.length > 0) shareChunks(tracer, list, index);
  const snapshot = [...list.items];
  const known = peek(index);
  const read = (position: Plain): Value => {
    const items = flatten(tracer, snapshot);
    const number = Number(position.kind === 'constant' ? position.value : stringOf(tracer, position));
    if (Number.isInteger(number)) return itemAt(tracer, items, number);
    const picked = anyOf(tracer, items, position);
    for (const bucket of position.kind === 'unknown' && position.from ? alternatives(tracer, picked) : [])
      if (bucket.kind === 'list' || bucket.kind === 'native') bucket.pickedBy = position;
    return picked;
  };
  if (known.kind === 'constant' && !snapshot.some(({ isSpread }) => isSpread)) return read(known);
  return tracer.lazy(() => transform(tracer, index, read));
}

/** What goes into one bucket in several iterations has that bucket's index in common. */
export const inBucket = (pathCondition: PathCondition, groupedBy: Value | undefined): PathCondition =>
  groupedBy
    ? {
        ...pathCondition,
        iterations: pathCondition.iterations.map((iteration) => ({ groupedBy, ...iteration })),
      }
    : pathCondition;

/** In a loop, an empty list from outside it may hold what earlier iterations have added. */
export const mayHaveGrown = (tracer: Tracer, list: List): boolean =>
  list.items.length === 0 && tracer.isInLoopSince(list.born);

export function lengthOf(tracer: Tracer, list: List): Value {
  const snapshot = copyOf(list);
  const isOpen = mayHaveGrown(tracer, list);
  const measure = (items: readonly Item[]): Value =>
    items.every(isCertain) && !isOpen
      ? constant(items.length)
      : unknown('number', 'length', { from: [snapshot], lengthOf: isOpen ? undefined : snapshot });
  if (snapshot.items.every((entry) => !entry.isSpread && entry.when.length === 0))
    return measure(snapshot.items);
  return tracer.lazy(() => measure(present(tracer, flatten(tracer, snapshot.items))));
}

/** The boolean that says whether a list has two or more elements. */
export function hasSeveral(tracer: Tracer, list: Value): Value {
  const items = itemsOf(tracer, list);
  if (items.length > LIMITS.countedItems)
    return unknown('number', 'length', { via: 'several', from: [list] });
  const repeats = (loop: string): Value =>
    unknown('number', `several ${loop}`, { question: { test: 'several', loop } });
  // A test that changes from iteration to iteration says nothing about the iterations as a whole.
  const constraintsOf = (entry: Item): Constraint[] =>
    entry.when.filter(({ test }) => !changesIn(tracer, test, loopsOf(entry)));
  const ways = items.flatMap((entry, index) => [
    ...loopsOf(entry).map((loop) => [...constraintsOf(entry), { test: repeats(loop), holds: true }]),
    ...items.slice(0, index).map((earlier) => [...constraintsOf(earlier), ...constraintsOf(entry)]),
  ]);
  return ways.reduce<Value>((rest, constraints) => choose(conjunction(constraints), TRUE, rest), FALSE);
}

export const argument = (tracer: Tracer, call: Call, index: number): Value =>
  itemAt(
    tracer,
    call.args.slice(0, index + 1).some(({ isSpread }) => isSpread) ? flatten(tracer, call.args) : call.args,
    index,
  );
