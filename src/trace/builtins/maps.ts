// Maps, and the functions that turn objects into lists of entries and back.
import { argument, callBack, type Call } from '../calls.js';
import { conditionOf } from '../conditions.js';
import { itemsOf, pair } from '../lists.js';
import { entriesOf, readMember, readOwn, removeEntry, writeEntry, type Key } from '../members.js';
import { isUndefined } from '../operators.js';
import type { Property } from '../properties.js';
import { loopsOf } from '../rounds.js';
import type { Tracer } from '../tracer.js';
import {
  ABSENT,
  choose,
  coinToss,
  constant,
  item,
  NEVER,
  peek,
  TRUE,
  type Dictionary,
  type Item,
  type List,
  type Value,
} from '../values.js';
import { mapItems } from './list-methods.js';

const VIEWS = {
  keys: (_: Tracer, { key }: Property): Value => key,
  values: (_: Tracer, { value }: Property): Value => value,
  entries: (tracer: Tracer, { key, value }: Property): Value => pair(tracer, key, value),
};

/** `Object.keys`, `map.values` and their kin. */
export const viewOf = (tracer: Tracer, object: Value, view: keyof typeof VIEWS): List =>
  tracer.list(entriesOf(tracer, object).map((property) => item(VIEWS[view](tracer, property), property)));

function store(tracer: Tracer, target: Dictionary, entry: Item, key: Value, value: () => Value): void {
  tracer.under(entry, () => {
    writeEntry(tracer, target, key, value());
  });
}

export function fromEntries(tracer: Tracer, source: Value, isMap: boolean): Dictionary {
  const target = tracer.dictionary(isMap);
  for (const entry of itemsOf(tracer, source)) {
    store(tracer, target, entry, readMember(tracer, entry.value, constant(0)), () =>
      readMember(tracer, entry.value, constant(1)),
    );
  }
  return target;
}

export function groupItems(tracer: Tracer, call: Call, isMap: boolean): Dictionary {
  const [items, selector] = [itemsOf(tracer, argument(tracer, call, 0)), argument(tracer, call, 1)];
  const keys =
    selector.kind === 'constant'
      ? items.map(({ value }) => item(readMember(tracer, value, selector)))
      : mapItems(tracer, items, selector, call);
  const groups = tracer.dictionary(isMap);
  for (const [index, entry] of items.entries())
    store(tracer, groups, entry, keys[index]?.value ?? ABSENT, () => pair(tracer, entry.value));
  return groups;
}

const keysAskedFor = (tracer: Tracer, map: Dictionary): Set<Value> =>
  tracer.once(keysAskedFor, map, () => new Set());

/** A key that this run has not stored may be there from an earlier round or call. */
function hasKey(tracer: Tracer, map: Dictionary, key: Value): Value {
  keysAskedFor(tracer, map).add(peek(key));
  const isMissing = isUndefined(tracer, readOwn(tracer, map, key));
  const isLeftOver = coinToss('has', { loops: loopsOf(tracer.moment) });
  if (map.entries.some((entry) => typeof entry.key === 'object' && entry.rounds.length > 0))
    return tracer.lazy(() => (conditionOf(tracer, isMissing) === false ? TRUE : isLeftOver));
  return choose(isMissing, isLeftOver, TRUE);
}

/** A map that outlives the call, or the round, may get the keys back at any time. */
function remove(tracer: Tracer, map: Dictionary, keys: readonly Key[]): void {
  const { depth, isDone } = map.born.frame;
  if (depth === 0 || isDone || tracer.isInLoopSince(map.born)) return;
  for (const key of keys) removeEntry(tracer, map, key);
}

export function callMapMethod(tracer: Tracer, map: Dictionary, name: string, call: Call): Value | undefined {
  const first = argument(tracer, call, 0);
  switch (name) {
    case 'get': {
      // Code that has asked for a key reads it only once it is there.
      const wasAsked = [...keysAskedFor(tracer, map)].some((key) => peek(key) === peek(first));
      return readOwn(tracer, map, first, () => (wasAsked ? NEVER : ABSENT));
    }
    case 'set':
      writeEntry(tracer, map, first, argument(tracer, call, 1));
      return map;
    case 'has':
      return hasKey(tracer, map, first);
    case 'keys':
    case 'values':
    case 'entries':
      return viewOf(tracer, map, name);
    case 'forEach':
      for (const property of entriesOf(tracer, map))
        tracer.under(property, () => callBack(tracer, first, [property.value, property.key], call));
      return ABSENT;
    case 'delete':
    case 'clear':
      remove(tracer, map, name === 'clear' ? map.entries.flatMap(({ key }) => key ?? []) : [first]);
      return coinToss('deleted');
    default:
      return undefined;
  }
}
