// A helper such as `scoped(kind, id)` has no word of its own, so it may build other strings than keys.
import { concatenationAt, functionAt } from '../../families/source.js';
import { perObject } from '../../keys/collections.js';
import { contains, placeId, type Pattern, type Place } from '../../keys/pattern.js';
import { isWorded } from '../../keys/words.js';
import { callsOf } from '../../operations/calls.js';
import { functionAround, parametersOf, pathAt, placeOfPath } from '../../operations/node-paths.js';
import type { Inventory } from '../../sites/model.js';
import { unitsOf } from './braces.js';

/** The functions that write a part of some key, or send one. */
const functionsWithKeys = perObject(({ project, commands }: Inventory) => {
  const places = commands.flatMap(({ place, callers = [], keys }) => [
    place,
    ...callers,
    ...keys.flatMap(({ pattern }) => pattern.map((piece) => piece.place)),
  ]);
  const distinct = new Map(places.map((place) => [placeId(place), place]));
  return new Set(Array.from(distinct.values(), (place) => placeId(functionAt(project, place))));
});

/** A call of the helper that writes one unit of a key, from a function that has nothing to do with keys. */
export function strayCallOf(inventory: Inventory, key: Pattern, unit: number): Place | undefined {
  const { project } = inventory;
  const piece = unitsOf(key)[unit]?.piece;
  const whole = piece?.hole && concatenationAt(project, piece.place);
  if (!whole || key.some((own) => isWorded(own) && contains(whole, own.place))) return undefined;
  const written = pathAt(project, whole);
  const helper = written && functionAround(written);
  // With the id as its only parameter, it builds this one kind of key, whose uses the map follows.
  if (!helper || parametersOf(helper).length < 2) return undefined;
  return callsOf(project, helper)
    ?.map(placeOfPath)
    .find((call) => !functionsWithKeys(inventory).has(placeId(functionAt(project, call))));
}
