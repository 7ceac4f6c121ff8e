import { factsOf, type Fact } from '../../keys/condition.js';
import { isIdName } from '../../keys/hidden-tags.js';
import { conditionOf } from '../conditions.js';
import { argument, callBack, type Call } from '../calls.js';
import { force, given } from '../force.js';
import { LIMITS } from '../limits.js';
import {
  anyOf,
  append,
  blur,
  truncate,
  bounded,
  elementOf,
  expand,
  flatten,
  itemAt,
  itemsOf,
  joinList,
  pair,
} from '../lists.js';
import { afterAllRounds, runRounds } from '../loops.js';
import { indexOf } from '../members.js';
import { equals } from '../operators.js';
import { numberOf } from '../text.js';
import type { Tracer } from '../tracer.js';
import {
  ABSENT,
  coinToss,
  conjunction,
  constant,
  choose,
  FALSE,
  guarded,
  isCertain,
  item,
  peek,
  TRUE,
  unknown,
  within,
} from '../values.js';
import type { Item, List, Value } from '../values.js';

type Method = (tracer: Tracer, list: List, call: Call) => Value;

/** Calls back for each item, under the item's own conditions and loops. */
export function mapItems(tracer: Tracer, items: readonly Item[], callback: Value, call: Call): Item[] {
  const [known, whole] = [peek(callback), tracer.list([...items])];
  return items.map((entry, position) => {
    const run = (): Value => callBack(tracer, callback, [entry.value, indexOf(entry, position), whole], call);
    const value =
      known.kind === 'closure' && call.isUrgent
        ? runRounds(tracer, known.scope, known.node, entry, run)
        : tracer.under(entry, run);
    return { ...entry, value, place: undefined };
  });
}

const mapped = (tracer: Tracer, list: List, call: Call): Item[] =>
  mapItems(tracer, itemsOf(tracer, list), argument(tracer, call, 0), call);

/** Spreads the items that are lists, and keeps the others. */
export function flattenOnce(
  tracer: Tracer,
  items: readonly Item[],
  isList: (label: string) => boolean,
): Item[] {
  const spread = (entry: Item): Item[] =>
    expand(tracer, entry.value, (plain) => {
      const isSpread =
        plain.kind === 'list' ||
        (plain.kind === 'unknown' &&
          (plain.shapes?.some(({ kind }) => kind === 'array') ?? isList(plain.label)));
      return isSpread ? itemsOf(tracer, plain) : [item(plain)];
    }).map((inner) => within(entry, inner));
  return bounded(items.flatMap(spread));
}

const isPlural = (label: string): boolean => /[^su]s(\(\))?$|list$/i.test(label);

const deferred = (tracer: Tracer, compute: () => Item[]): List =>
  tracer.list([{ ...item(tracer.lazy(() => tracer.list(compute()))), isSpread: true }]);

const copyOf = (list: List): List => ({ ...list, items: [...list.items] });

const maybe = (entry: Item): Item => within(given(coinToss('kept'), true), entry);

/** Some of the items. A run of many stays many, since a chunk of a list is as mixed as the list. */
function slice(tracer: Tracer, list: List, start: number | undefined, end: number | undefined): List {
  const items = itemsOf(tracer, list);
  if (start === undefined || end === undefined)
    return tracer.list(items.map((entry) => (isCertain(entry) ? maybe(entry) : entry)));
  if (items.every(isCertain)) return tracer.list(items.slice(start, end));
  if (end - start === 1 && start >= 0) return pair(tracer, itemAt(tracer, items, start));
  return tracer.list(
    items.filter(
      (entry, index) => !isCertain(entry) || (index >= start && (end >= 0 || index < items.length + end)),
    ),
  );
}

function boundOf(tracer: Tracer, call: Call, index: number, otherwise: number): number | undefined {
  return call.args.length > index ? numberOf(tracer, argument(tracer, call, index)) : otherwise;
}

function reduce(tracer: Tracer, list: List, call: Call): Value {
  const [items, callback] = [[...itemsOf(tracer, list)], argument(tracer, call, 0)];
  const first = call.args.length > 1 ? argument(tracer, call, 1) : itemAt(tracer, items, 0);
  const skipped = call.args.length === 1 && items[0] && isCertain(items[0]) ? 1 : 0;
  return items.reduce((before, entry, position) => {
    if (position < skipped) return before;
    const start = force(tracer, before);
    const isTotal = entry.rounds.length > 0 && (start.kind === 'constant' || start.kind === 'text');
    const origin = start.kind === 'constant' && typeof start.value === 'number' ? 'number' : 'cut';
    const carried = isTotal ? unknown(origin, 'total', { via: 'reduce', from: [start, list] }) : before;
    const step = (): Value =>
      callBack(tracer, callback, [isTotal ? carried : start, entry.value, indexOf(entry, position)], {
        ...call,
        isUrgent: true,
      });
    const after = choose(conjunction(entry.when), tracer.under(entry, step), before);
    return entry.rounds.length > 0 && peek(after) !== start
      ? afterAllRounds(tracer, before, after, entry)
      : after;
  }, first);
}

const take =
  (fromEnd: boolean): Method =>
  (tracer, list) => {
    const items = itemsOf(tracer, list);
    const entry = items.at(fromEnd ? -1 : 0);
    if (!entry || !isCertain(entry))
      return anyOf(
        tracer,
        items,
        coinToss('taken', { loops: tracer.moment.rounds.flatMap(({ loops }) => loops) }),
      );
    if (isCertain(tracer.since(list.born)) && tracer.mayWrite(list.born))
      list.items = items.filter((other) => other !== entry);
    return entry.value;
  };

const add =
  (atStart: boolean): Method =>
  (tracer, list, call) => {
    append(tracer, list, call.args, atStart);
    return list.isSet ? list : unknown('number', 'length', { isFresh: true });
  };

const ask =
  (name: string): Method =>
  (tracer, list, call) => {
    if (peek(argument(tracer, call, 0)).kind === 'closure' && call.isUrgent) mapped(tracer, list, call);
    const from = [copyOf(list), ...call.args.map(({ value }) => value)];
    return tracer.lazy(() => {
      const wanted = name === 'includes' ? force(tracer, argument(tracer, call, 0)) : ABSENT;
      const items = itemsOf(tracer, list);
      if (
        wanted === ABSENT ||
        items.length > LIMITS.choices ||
        items.some(({ rounds }) => rounds.length > 0)
      ) {
        return unknown('number', `${call.label}()`, { via: name, from });
      }
      return items.reduce<Value>(
        (others, { value, when }) =>
          choose(guarded(when, equals(tracer, wanted, value), FALSE), TRUE, others),
        FALSE,
      );
    });
  };

const find =
  (fromEnd: boolean): Method =>
  (tracer, list, call) => {
    const [items, predicate] = [itemsOf(tracer, list), argument(tracer, call, 0)];
    if (items.some(({ rounds }) => rounds.length > 0))
      return choose(coinToss('found'), anyOf(tracer, items, coinToss('which')), ABSENT);
    const tested = mapItems(tracer, items, predicate, call).map((test, index) => ({
      test,
      value: items[index]?.value ?? ABSENT,
    }));
    return (fromEnd ? tested : tested.reverse()).reduce<Value>(
      (rest, { test, value }) => choose(guarded(test.when, test.value, FALSE), value, rest),
      ABSENT,
    );
  };

const remove: Method = (tracer, list, call) => {
  if (call.args.length === 0) truncate(tracer, list);
  else blur(tracer, list);
  return ABSENT;
};

/** Whether a test only asks if an id is there. Verdicts are for ids that are. */
function asksForPresence(tracer: Tracer, element: Value, test: Value): boolean {
  const id = force(tracer, element);
  if (id.kind !== 'unknown' || !isIdName(id.label)) return false;
  const facts = factsOf(conditionOf(tracer, test));
  const isAbout = ({ subject }: Fact): boolean =>
    [subject, ...subject.from].some(
      (hole) => hole === id.hole && subject.origin !== 'call' && subject.origin !== 'number',
    );
  return facts.length > 0 && facts.every((fact) => fact.test !== 'equals' && isAbout(fact));
}

const filter: Method = (tracer, list, call) => {
  const items = itemsOf(tracer, list);
  const tests = mapItems(tracer, items, argument(tracer, call, 0), call).map(({ value }) => value);
  return tracer.list(
    items.map((entry, index) => {
      const own = tests[index] ?? ABSENT;
      const test = tracer.lazyCall(() => (asksForPresence(tracer, entry.value, own) ? TRUE : own));
      return within({ when: [{ test, holds: true }], rounds: [] }, entry);
    }),
  );
};

const same: Method = (_, list) => list;

const METHODS: Readonly<Record<string, Method>> = {
  push: add(false),
  add: add(false),
  unshift: add(true),
  pop: take(true),
  shift: take(false),
  map: (tracer, list, call) => tracer.list(mapped(tracer, list, call)),
  forEach: (tracer, list, call) => {
    mapped(tracer, list, call);
    return ABSENT;
  },
  flatMap: (tracer, list, call) => {
    const items = mapped(tracer, list, call);
    return deferred(tracer, () => flattenOnce(tracer, items, isPlural));
  },
  flat: (tracer, list) => tracer.list(flattenOnce(tracer, itemsOf(tracer, list), isPlural)),
  concat: (tracer, list, call) => {
    const added = deferred(tracer, () => flattenOnce(tracer, flatten(tracer, call.args), isPlural));
    return tracer.list([...list.items, ...added.items]);
  },
  filter,
  slice: (tracer, list, call) =>
    slice(tracer, list, boundOf(tracer, call, 0, 0), boundOf(tracer, call, 1, Infinity)),
  splice: (tracer, list, call) => {
    const [start, count] = [boundOf(tracer, call, 0, 0), boundOf(tracer, call, 1, Infinity)];
    const items = [...itemsOf(tracer, list)];
    if (
      start === undefined ||
      count === undefined ||
      !items.every(isCertain) ||
      !isCertain(tracer.since(list.born))
    ) {
      if (count !== 0 && tracer.since(list.born).rounds.length === 0) blur(tracer, list);
      append(tracer, list, call.args.slice(2));
      return slice(tracer, tracer.list(items), undefined, undefined);
    }
    const removed = items.splice(start, count, ...call.args.slice(2));
    if (tracer.mayWrite(list.born, list)) list.items = items;
    return tracer.list(removed);
  },
  fill: (tracer, list, call) =>
    tracer.list(itemsOf(tracer, list).map((entry) => ({ ...entry, value: argument(tracer, call, 0) }))),
  join: (tracer, list, call) => {
    const snapshot = copyOf(list);
    return tracer.lazy(() =>
      joinList(
        tracer,
        snapshot,
        call.args.length > 0 ? argument(tracer, call, 0) : constant(','),
        call.place,
      ),
    );
  },
  at: (tracer, list, call) => {
    const [items, index] = [itemsOf(tracer, list), numberOf(tracer, argument(tracer, call, 0))];
    return index !== undefined && items.every(isCertain)
      ? (items.at(index)?.value ?? ABSENT)
      : anyOf(tracer, items, argument(tracer, call, 0));
  },
  find: find(false),
  findLast: find(true),
  reverse: (tracer, list) => tracer.list([...itemsOf(tracer, list)].reverse()),
  entries: (tracer, list) =>
    tracer.list(
      itemsOf(tracer, list).map((entry, index) => ({
        ...entry,
        value: pair(tracer, indexOf(entry, index), entry.value),
      })),
    ),
  keys: (tracer, list) =>
    list.isSet
      ? list
      : tracer.list(
          itemsOf(tracer, list).map((entry, index) => ({ ...entry, value: indexOf(entry, index) })),
        ),
  // The order is not known, so a sorted pair names no one element; `[a, b].sort()` is a way to make one id of two.
  sort: (tracer, list) => {
    const items = itemsOf(tracer, list);
    const names = items.map(({ value }) => tracer.identities.of(value));
    return tracer.list(
      [...items].sort((a, b) => (names[items.indexOf(a)] ?? '').localeCompare(names[items.indexOf(b)] ?? '')),
    );
  },
  toSorted: (tracer, list, call) => METHODS.sort?.(tracer, list, call) ?? list,
  delete: remove,
  clear: remove,
  values: same,
  toArray: same,
  reduce,
  ...Object.fromEntries(
    ['includes', 'indexOf', 'some', 'every', 'findIndex', 'has'].map((name) => [name, ask(name)]),
  ),
};

/** Whether a method, called like this on a value of unknown type, is an array's. */
export function isListMethod(name: string, call: Call): boolean {
  if (!Object.hasOwn(METHODS, name) || /^(add|has|push|toArray|delete|clear)$/.test(name)) return false;
  const first = call.args[0] && peek(call.args[0].value).kind;
  return (
    !/^(map|filter|find|forEach|some|every|reduce)$/.test(name) ||
    first === 'closure' ||
    first === 'native' ||
    first === 'lazy'
  );
}

export const callListMethod = (tracer: Tracer, list: List, name: string, call: Call): Value | undefined =>
  Object.hasOwn(METHODS, name) ? METHODS[name]?.(tracer, list, call) : undefined;

/** `Array(length)` and `Array.from({ length })`. */
export function blankList(tracer: Tracer, length: Value): List {
  const count = numberOf(tracer, length);
  if (count !== undefined && count >= 0 && count <= 16)
    return tracer.list(Array.from({ length: count }, () => item(ABSENT)));
  return tracer.list([
    { ...elementOf(tracer, unknown('number', 'range', { from: [length] })), value: ABSENT },
  ]);
}
