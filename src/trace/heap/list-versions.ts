// A list as it is now: after the deferred calls before this point, and without the writes after it.
import { ELEMENTS } from '../../index/effects.js';
import { addTo } from '../../keys/collections.js';
import { PairCache } from '../values/cache.js';
import type { UnfollowedCall } from '../values/exposures.js';
import { inside, timeOfWrite, versionNow } from '../values/time.js';
import type { Tracer } from '../values/tracer.js';
import { freshBoolean, item, onlyIf, unseen, within, type Item, type List } from '../values/values.js';
import { catchUp } from './barriers.js';

function keepVersion(tracer: Tracer, list: List): void {
  const until = timeOfWrite(tracer);
  // Items are only ever added at the end of an array, so its length is enough to get this version back.
  const {
    items,
    items: { length },
  } = list;
  if (until) addTo(tracer.listVersions, list, { until, held: () => items.slice(0, length) });
}

export function setItems(tracer: Tracer, list: List, items: Item[]): void {
  keepVersion(tracer, list);
  list.items = items;
}

export function pushItems(tracer: Tracer, list: List, items: readonly Item[]): void {
  keepVersion(tracer, list);
  list.items.push(...items);
}

const ADDED_BY_UNSEEN_CODE = new PairCache<List, UnfollowedCall, undefined>();

/** The list, once it allows for all earlier calls. Code that cannot be seen may have added anything. */
export function caughtUp(tracer: Tracer, list: List): List {
  for (const call of catchUp(tracer, list, ELEMENTS)) {
    ADDED_BY_UNSEEN_CODE.get(tracer, list, call, () => {
      inside(tracer, call.lazy, () => {
        const added = unseen('keys', `the list goes to \`${call.label}\`, which may add to it`);
        const entry = onlyIf(freshBoolean(`what \`${call.label}\` does`, { isUncertain: true }), {
          ...item(added),
          isSpread: true,
        });
        if (tracer.mayWrite(list.born, list))
          pushItems(tracer, list, [within(tracer.since(list.born), entry)]);
      });
      return undefined;
    });
  }
  return list;
}

/** The list, or a copy of an earlier version. */
export function listNow(tracer: Tracer, list: List): List {
  const earlier = versionNow(tracer, tracer.listVersions.get(caughtUp(tracer, list)));
  return earlier ? { ...copyOf(list), items: earlier() } : list;
}

export const copyOf = (list: List): List => ({
  ...list,
  items: [...list.items],
  exposures: undefined,
  heldBy: undefined,
  viewOf: undefined,
});
