// Finds calls that go to many slots at once, one key for each element of a list.
import { hashedPart } from '../../keys/hash-tag.js';
import { holesOf, placeId, type Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { splits } from '../../redis/dialects.js';
import type { Analysis, Command } from '../model.js';
import { excessOf, listAround, type Excess } from './list-sizes.js';
import { outsideTests, placeOfSpot, spotAt, type Spot } from './spots.js';

export interface FanOut extends Excess {
  readonly command: Command;
  /** The list. */
  readonly place: Place;
}

function scatteredList(
  project: Project,
  { name, place, keys, client, batch, luaLine }: Command,
): Spot | undefined {
  const key = keys.find(({ pattern }) => holesOf(hashedPart(pattern)).some(({ loops }) => loops.length > 0));
  // Keys that must share a slot are not scattered: the cross-slot rules judge those.
  if (!key || luaLine !== undefined || (batch && client.library !== 'glide')) return undefined;
  if (key.repeated) {
    const { library, version } = client;
    return library && splits({ library, version }, name) ? spotAt(project, key.place) : undefined;
  }
  const call = spotAt(project, place);
  return call && listAround(call);
}

export function fanOutsOver({ project, commands }: Analysis, budget: number): FanOut[] {
  const lists = new Map<string, { list: Spot; command: Command }>();
  for (const command of outsideTests(project, commands).toReversed()) {
    const list = scatteredList(project, command);
    if (list) lists.set(placeId(placeOfSpot(list)), { list, command });
  }
  return [...lists.values()].flatMap(({ list, command }) => {
    const excess = excessOf(project, list, budget);
    return excess ? [{ ...excess, command, place: placeOfSpot(list) }] : [];
  });
}
