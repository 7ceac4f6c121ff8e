// Maps, and the functions that turn objects into lists of entries and back.
import { isNotSeenFilled } from '../entry/unseen-additions.js';
import { catchUp } from '../heap/barriers.js';
import { readOwn } from '../heap/lookup.js';
import { entriesOf } from '../heap/properties.js';
import { Cache } from '../values/cache.js';
import { callBack, type Call } from '../values/call.js';
import { conditionOf } from '../values/conditions.js';
import { declaredShapes } from '../types/declared-shapes.js';
import { alternatives } from '../values/force.js';
import { argument, elementOf, itemsOf, pair } from '../heap/lists.js';
import { readMember, removeEntry, writeEntry } from '../heap/members.js';
import { loopsOf } from '../values/iterations.js';
import { shapesOf } from '../types/shapes.js';
import { unwrap } from '../../syntax/nodes.js';
import { isUndefined } from '../values/nullish.js';
import type { Tracer } from '../values/tracer.js';
import { entryTypeOf, withType } from '../types/types.js';
import {
  ABSENT,
  choose,
  constant,
  freshBoolean,
  item,
  NEVER,
  peek,
  TRUE,
  unknown,
  type Dictionary,
  type Item,
  type Key,
  type List,
  type Property,
  type Value,
} from '../values/values.js';
import { isFilledLater, mapItems } from './list-methods.js';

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
  target.entries = target.entries.map((entry) => ({ ...entry, replaces: true }));
  return target;
}

export function newMap(tracer: Tracer, call: Call): Dictionary {
  const map = fromEntries(tracer, argument(tracer, call, 0), true);
  const [node, scope] = [call.node?.typeArguments?.params[1], call.scope];
  map.entryType = node && scope && { node, scope };
  return map;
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

const ASKED_KEYS = new Cache<Dictionary, Set<Value>>();

const keysAskedFor = (tracer: Tracer, map: Dictionary): Set<Value> =>
  ASKED_KEYS.get(tracer, map, () => new Set());

/** A key that this run has not stored may be there from an earlier iteration or call. */
function hasKey(tracer: Tracer, map: Dictionary, key: Value): Value {
  keysAskedFor(tracer, map).add(peek(key));
  const isMissing = isUndefined(tracer, readOwn(tracer, map, key));
  const isLeftOver = freshBoolean('has', { loops: loopsOf(tracer.context) });
  if (map.entries.some((entry) => typeof entry.key === 'object' && entry.iterations.length > 0))
    return tracer.lazy(() => (conditionOf(tracer, isMissing) === false ? TRUE : isLeftOver));
  return choose(isMissing, isLeftOver, TRUE);
}

/** A map that outlives the call, or the iteration, may get the keys back at any time. */
function remove(tracer: Tracer, map: Dictionary, keys: readonly Key[]): void {
  const { depth, isDone } = map.born.frame;
  if (depth === 0 || isDone || tracer.isInLoopSince(map.born)) return;
  for (const key of keys) removeEntry(tracer, map, key);
}

const TYPICAL_ENTRIES = new Cache<Dictionary, Value | undefined>();

/** A map that nothing visible fills is filled from elsewhere. Its type may say that it holds what the host knows. */
function typicalEntry(tracer: Tracer, map: Dictionary, { scope, node, label }: Call): Value | undefined {
  const callee = node && unwrap(node.callee);
  if (!isNotSeenFilled(map) || !scope || callee?.type !== 'MemberExpression') return undefined;
  const type = map.entryType ?? entryTypeOf(declaredShapes(tracer, scope, callee.object));
  if (!type || isFilledLater(scope, callee)) return undefined;
  return TYPICAL_ENTRIES.get(tracer, map, () => {
    if (!shapesOf(tracer, type).some(({ kind }) => kind === 'external')) return undefined;
    const entry = withType(tracer, unknown('input', `${label}()`, { isFresh: true, isUnnamed: true }), type);
    return alternatives(tracer, entry).some(({ kind }) => kind === 'native') ? entry : undefined;
  });
}

/** The map to go over: the one given, or one with a typical entry under any number of keys. */
function filled(tracer: Tracer, map: Dictionary, call: Call): Dictionary {
  const value = typicalEntry(tracer, map, call);
  if (!value) return map;
  const { value: key, when, iterations } = elementOf(tracer, unknown('input', 'keys', { isFresh: true }));
  return { ...map, entries: [{ key, value, when, iterations }] };
}

export function callMapMethod(tracer: Tracer, map: Dictionary, name: string, call: Call): Value | undefined {
  const first = argument(tracer, call, 0);
  catchUp(tracer, map);
  switch (name) {
    case 'get': {
      // Code that has asked for a key reads it only once it is there.
      const wasAsked = [...keysAskedFor(tracer, map)].some((key) => peek(key) === peek(first));
      return (
        typicalEntry(tracer, map, call) ?? readOwn(tracer, map, first, () => (wasAsked ? NEVER : ABSENT))
      );
    }
    case 'set':
      writeEntry(tracer, map, first, argument(tracer, call, 1));
      return map;
    case 'has':
      return hasKey(tracer, map, first);
    case 'keys':
    case 'values':
    case 'entries':
      return viewOf(tracer, filled(tracer, map, call), name);
    case 'forEach':
      for (const property of entriesOf(tracer, filled(tracer, map, call)))
        tracer.under(property, () => callBack(tracer, first, [property.value, property.key], call));
      return ABSENT;
    case 'delete':
    case 'clear':
      remove(tracer, map, name === 'clear' ? map.entries.flatMap(({ key }) => key ?? []) : [first]);
      return freshBoolean('deleted');
    default:
      return undefined;
  }
}
