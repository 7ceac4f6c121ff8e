// What the methods of arrays and sets have in common.
import type * as Oxc from 'oxc-parser';
import { isFunction, nameOf } from '../../syntax/nodes.js';
import { callsIn } from '../../syntax/outline.js';
import { addsToReceiver } from '../../syntax/signatures.js';
import { runIterations } from '../interpreter/carried-state.js';
import { callBack, type Call } from '../values/call.js';
import { given } from '../values/force.js';
import { argument, itemAt, pair, passOver, itemsFrom } from '../heap/lists.js';
import { indexOf } from '../values/iterations.js';
import type { Scope } from '../values/scope.js';
import { literalOf, numberOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { freshBoolean, isCertain, peek, within, type Item, type List, type Value } from '../values/values.js';

export type ListMethod = (tracer: Tracer, list: List, call: Call) => Value;

/** Calls back for each item, under the item's own conditions and loops. */
export function mapItems(
  tracer: Tracer,
  items: readonly Item[],
  callback: Value,
  call: Call,
  self?: Value,
  whole = tracer.list([...items]),
): Item[] {
  const known = peek(callback);
  return items.map((entry, position) => {
    const run = (): Value =>
      callBack(tracer, callback, [entry.value, indexOf(entry, position), whole], call, self);
    const value =
      known.kind === 'closure' && call.isEager
        ? runIterations(tracer, known.scope, known.node, entry, run)
        : tracer.under(entry, run);
    return { ...entry, value, place: undefined };
  });
}

export const mapped = (tracer: Tracer, list: List, call: Call): Item[] =>
  mapItems(tracer, passOver(tracer, list), argument(tracer, call, 0), call, call.args[1]?.value, list);

export const boundOf = (tracer: Tracer, call: Call, index: number, otherwise: number): number | undefined =>
  call.args.length > index ? numberOf(tracer, argument(tracer, call, index)) : otherwise;

const maybe = (entry: Item): Item => within(given(freshBoolean('kept'), true), entry);

/** Some of the items. A run of many stays many, since a chunk of a list is as mixed as the list. */
export function someOf(tracer: Tracer, items: readonly Item[], start?: number, end?: number): List {
  if (start === undefined || end === undefined)
    return tracer.list(items.map((entry) => (isCertain(entry) ? maybe(entry) : entry)));
  if (items.every(isCertain)) return tracer.list(items.slice(start, end));
  if (end - start === 1 && start >= 0) return pair(tracer, itemAt(tracer, items, start));
  const upToEnd = items.filter((entry, index) => !isCertain(entry) || end >= 0 || index < items.length + end);
  return tracer.list(itemsFrom(tracer, upToEnd, start));
}

/** The real order is not known. Any fixed one will do to make `[a, b].sort()` and `[b, a].sort()` one list. */
export function sorted(tracer: Tracer, items: readonly Item[]): Item[] {
  if (items.length < 2) return [...items];
  const named = items.map((entry) => {
    const literal = literalOf(tracer, entry.value);
    return { entry, name: literal === undefined ? tracer.identities.of(entry.value) : String(literal) };
  });
  return named.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)).map(({ entry }) => entry);
}

/** Whether the function in which a method is called goes on to add to that method's receiver. */
export function isFilledLater(scope: Scope, { object, end }: Oxc.MemberExpression): boolean {
  const name = nameOf(object);
  let around = scope;
  while (around.parent && !isFunction(around.node)) around = around.parent;
  const later = callsIn(scope.module, { start: end, end: around.node.end });
  return [...later].some((site) => site.receiver === name && addsToReceiver(site.name));
}
