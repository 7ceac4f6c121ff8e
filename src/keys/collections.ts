// Grouping, searching and caching, for every folder.
export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export type NonEmpty<Item> = [Item, ...Item[]];

export function indexBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, NonEmpty<Item>> {
  const groups = new Map<Key, NonEmpty<Item>>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export const groupBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): NonEmpty<Item>[] => [
  ...indexBy(items, keyOf).values(),
];

/** The first item for each key. */
export const distinctBy = <Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] =>
  groupBy(items, keyOf).map(([first]) => first);

/** The index of the first item of a sorted list whose position is not before `wanted`. */
export function firstAtOrAfter<Item>(
  sorted: readonly Item[],
  wanted: number,
  positionOf: (item: Item) => number,
): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (positionOf(sorted[middle] as Item) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Looks a name from the user's code up in a table, where `constructor` and `toString` must find nothing. */
export const ownValue = <T>(table: Readonly<Record<string, T>>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

/** Caches what is worked out from an object, for as long as that object lives. */
export function perObject<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const cache = new WeakMap<Key, Result>();
  return (key) => {
    let result = cache.get(key);
    if (result === undefined) cache.set(key, (result = compute(key)));
    return result;
  };
}

const MAX_REMEMBERED_NAMES = 50_000;

/** Caches what is worked out from a name in the user's code. The same few are asked about over and over. */
export function perName<Result>(compute: (name: string) => Result): (name: string) => Result {
  const cache = new Map<string, { readonly result: Result }>();
  return (name) => {
    let known = cache.get(name);
    if (!known) {
      if (cache.size > MAX_REMEMBERED_NAMES) cache.clear();
      // The name may be a slice of a file's text, all of which it would keep alive.
      const own = ` ${name}`.slice(1);
      cache.set(own, (known = { result: compute(own) }));
    }
    return known.result;
  };
}

export const isSameList = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);
