// Changes to a list. Each holds only on the branches taken since the list was made.
import { force } from '../values/force.js';
import { substitute } from '../values/iterations.js';
import { numberOf } from '../values/text.js';
import { copyOf, pushItems, setItems } from './list-versions.js';
import { bounded, flatten, inBucket, spreadOf } from './lists.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  choose,
  conjunction,
  freshBoolean,
  guarded,
  isCertain,
  item,
  onlyIf,
  TRUE,
  within,
  type Item,
  type Key,
  type List,
  type PathCondition,
  type Value,
} from '../values/values.js';

/** A chunk that one iteration starts with an element gets those of later iterations too. */
function asChunk(entry: Item, { iterations }: PathCondition): Item {
  const { value } = entry;
  if (value.kind !== 'list' || value.items.length === 0) return entry;
  return {
    ...entry,
    value: { ...value, items: value.items.map((inner) => within({ when: [], iterations }, inner)) },
  };
}

const inDoubt = (entry: Item): Item =>
  onlyIf(freshBoolean('which list it joins', { isUncertain: true }), entry);

/** An item for the list that was found under one key, in terms of the key that the list was stored under. */
function underKey(tracer: Tracer, entry: Item, wanted?: Value, stored?: Value): Item {
  const { identities } = tracer;
  if (!wanted || !stored) return inDoubt(entry);
  if (identities.of(wanted) === identities.of(stored)) return entry;
  const key = force(tracer, wanted);
  // That two computed keys are equal says something of their inputs, but not what.
  if (key.kind !== 'unknown' || !(key.owner ?? !key.from?.length)) return inDoubt(entry);
  return { ...entry, value: substitute(tracer, entry.value, new Map([[identities.of(key), stored]])) };
}

export function append(
  tracer: Tracer,
  list: List,
  items: readonly Item[],
  atStart = false,
  pickedBy = list.pickedBy,
): void {
  const { viewOf } = list;
  if (viewOf) {
    const moved = items.map((entry) => underKey(tracer, entry, pickedBy, viewOf.key));
    append(tracer, viewOf.list, moved, atStart, viewOf.key);
  }
  if (!tracer.mayWrite(list.born, list)) return;
  const pathCondition = inBucket(tracer.since(list.born), pickedBy);
  const added = items.map((entry) =>
    within(pathCondition, list.holdsChunks ? asChunk(entry, pathCondition) : entry),
  );
  if (atStart) setItems(tracer, list, [...added, ...list.items]);
  else pushItems(tracer, list, added);
  bounded(list.items);
}

const mayShrink = (tracer: Tracer, list: List): boolean =>
  tracer.mayWrite(list.born, list) && !tracer.context.speculation;

export function keepIf(tracer: Tracer, list: List, testOf: (entry: Item) => Value): void {
  if (mayShrink(tracer, list))
    setItems(
      tracer,
      list,
      flatten(tracer, list.items).map((entry) => onlyIf(testOf(entry), entry)),
    );
}

/** Gives a list other items, on the branches taken since it was made. */
export function replaceItems(tracer: Tracer, list: List, items: readonly Item[]): void {
  if (!mayShrink(tracer, list)) return;
  const isReplaced = conjunction(tracer.since(list.born).when);
  if (isReplaced === TRUE) setItems(tracer, list, [...items]);
  else setItems(tracer, list, spreadOf(tracer, choose(isReplaced, tracer.list([...items]), copyOf(list))));
}

/** Cuts a list to a length. In a loop it fills again in later iterations, and so stays as it is. */
export function truncate(tracer: Tracer, list: List, length: number | undefined): void {
  const kept = length === 0 ? [] : flatten(tracer, list.items).slice(0, length);
  if (length === undefined || !kept.every(isCertain)) havoc(tracer, list);
  else if (!tracer.isInLoopSince(list.born)) replaceItems(tracer, list, kept);
}

/** For a change that is not followed exactly: the items may be gone, so none of them is a witness. */
export function havoc(tracer: Tracer, list: List): void {
  const isLeft = freshBoolean('what is left in the list', { isUncertain: true });
  if (mayShrink(tracer, list))
    setItems(
      tracer,
      list,
      list.items.map((entry) => onlyIf(isLeft, entry)),
    );
}

const isGap = ({ value, iterations }: Item): boolean => value === ABSENT && iterations.length > 0;

export function writeIndex(tracer: Tracer, list: List, key: Key, value: Value): void {
  if (key === 'length') {
    truncate(tracer, list, numberOf(tracer, value));
    return;
  }
  const index = typeof key === 'string' ? Number(key) : (numberOf(tracer, key) ?? NaN);
  const firstGap = list.items.findIndex(isGap);
  if (firstGap >= 0 && !(index < firstGap) && tracer.mayWrite(list.born)) {
    // The gaps of `new Array(length)` are filled in order, and a loop leaves none of them.
    const gaps = Number.isNaN(index) || tracer.isInLoopSince(list.born) ? [] : list.items.filter(isGap);
    setItems(
      tracer,
      list,
      list.items.filter((entry) => !isGap(entry)),
    );
    append(tracer, list, [item(value)]);
    pushItems(tracer, list, gaps);
    return;
  }
  if (
    Number.isNaN(index) &&
    list.items.every((entry) => entry.value === ABSENT) &&
    tracer.mayWrite(list.born)
  )
    setItems(tracer, list, []);
  const old = list.items[index];
  const pathCondition = tracer.since(list.born);
  if (old && list.items.slice(0, index + 1).every(isCertain) && pathCondition.iterations.length === 0) {
    if (tracer.mayWrite(list.born, list))
      setItems(
        tracer,
        list,
        list.items.with(index, { ...old, value: guarded(pathCondition.when, value, old.value) }),
      );
  } else {
    if (Number.isNaN(index) || old) havoc(tracer, list);
    append(tracer, list, [item(value)]);
  }
}
