// The methods that change an array or a set in place.
import { setItems } from '../heap/list-versions.js';
import { equals } from '../heap/operators.js';
import type { Call } from '../values/call.js';
import { decide } from '../values/force.js';
import { append, havoc, keepIf, replaceItems, truncate } from '../heap/list-writes.js';
import { anyOf, argument, itemsOf, pair, present, itemAt, itemsFrom } from '../heap/lists.js';
import { loopsOf } from '../values/iterations.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  choose,
  freshBoolean,
  FALSE,
  guarded,
  isCertain,
  negate,
  unknown,
  type Item,
  type List,
  type Value,
} from '../values/values.js';
import { boundOf, isFilledLater, someOf, sorted, type ListMethod } from './list-methods.js';

const add =
  (atStart: boolean): ListMethod =>
  (tracer, list, call) => {
    append(tracer, list, call.args, atStart);
    return list.isSet ? list : unknown('number', 'length', { isFresh: true });
  };

/** The items that are there on the branches taken. */
const itemsNow = (tracer: Tracer, list: List): Item[] =>
  present(tracer, itemsOf(tracer, list)).map((entry) => ({
    ...entry,
    when: entry.when.filter(({ test, holds }) => decide(tracer, test) !== holds),
  }));

const anyTaken = (tracer: Tracer, items: readonly Item[]): Value =>
  anyOf(tracer, items, freshBoolean('taken', { loops: loopsOf(tracer.context) }));

/** A loop that both takes from a list and adds to it comes to elements that this iteration has not seen. */
const isWorkList = (tracer: Tracer, list: List, { scope, node }: Call): boolean =>
  scope !== undefined &&
  node?.callee.type === 'MemberExpression' &&
  tracer.isInLoopSince(list.born) &&
  isFilledLater(scope, node.callee);

const take =
  (fromEnd: boolean): ListMethod =>
  (tracer, list, call) => {
    const items = itemsNow(tracer, list);
    if (isWorkList(tracer, list, call))
      return unknown('input', 'element', { isFresh: true, isUnnamed: true, loops: loopsOf(tracer.context) });
    const entry = items.at(fromEnd ? -1 : 0);
    if (!entry || entry.iterations.length > 0 || tracer.isInLoopSince(list.born))
      return anyTaken(tracer, items);
    const inOrder = (some: Item[]): Item[] => (fromEnd ? some.toReversed() : some);
    replaceItems(tracer, list, inOrder(itemsFrom(tracer, inOrder(items), 1)));
    return itemAt(tracer, inOrder(items), 0);
  };

const splice: ListMethod = (tracer, list, call) => {
  const [start = -1, count] = [boundOf(tracer, call, 0, 0), boundOf(tracer, call, 1, Infinity)];
  const items = itemsNow(tracer, list);
  const isRepeated = tracer.isInLoopSince(list.born);
  const passed = count === Infinity ? start : start + (count ?? 0);
  if (!isRepeated && count !== undefined && start >= 0 && items.slice(0, passed).every(isCertain)) {
    const removed = items.splice(start, count, ...call.args.slice(2));
    replaceItems(tracer, list, items);
    return tracer.list(removed);
  }
  // A run of many that loses some is still a run of many.
  if (count !== 0 && !isRepeated && items.some(({ iterations }) => iterations.length === 0))
    havoc(tracer, list);
  append(tracer, list, call.args.slice(2));
  return count === 1 ? pair(tracer, anyTaken(tracer, items)) : someOf(tracer, items);
};

const remove: ListMethod = (tracer, list, call) => {
  const [{ when }, unwanted] = [tracer.since(list.born), argument(tracer, call, 0)];
  keepIf(tracer, list, (entry) =>
    negate(
      guarded(
        when,
        tracer.lazy(() => equals(tracer, entry.value, unwanted)),
        FALSE,
      ),
    ),
  );
  return freshBoolean('deleted');
};

const fill: ListMethod = (tracer, list, call) => {
  const [items, value] = [itemsOf(tracer, list), argument(tracer, call, 0)];
  const isWhole = call.args.length < 2;
  const filled = items.map((entry) => ({
    ...entry,
    value: isWhole ? value : choose(freshBoolean('filled', { isUncertain: true }), value, entry.value),
  }));
  replaceItems(tracer, list, filled);
  return tracer.list(filled);
};

const reorder =
  (order: (tracer: Tracer, items: readonly Item[]) => Item[]): ListMethod =>
  (tracer, list) => {
    const items = order(tracer, itemsOf(tracer, list));
    if (!isCertain(tracer.since(list.born)) || !tracer.mayWrite(list.born)) return tracer.list(items);
    setItems(tracer, list, items);
    return list;
  };

export const CHANGES: Readonly<Record<string, ListMethod>> = {
  push: add(false),
  add: add(false),
  unshift: add(true),
  pop: take(true),
  shift: take(false),
  splice,
  delete: remove,
  clear: (tracer, list) => {
    truncate(tracer, list, 0);
    return ABSENT;
  },
  fill,
  copyWithin: (tracer, list) => {
    havoc(tracer, list);
    return list;
  },
  reverse: reorder((_, items) => items.toReversed()),
  sort: reorder(sorted),
};
