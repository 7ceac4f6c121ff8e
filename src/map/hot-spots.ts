// Where load can gather. This is an inventory: it also lists what the rules accept, such as a queue's tag.
import { groupBy } from '../keys/collections.js';
import { constantText, isHole, type Pattern } from '../keys/pattern.js';
import { slotOf } from '../keys/slot.js';
import { braced, type Entry } from './entries.js';
import type { HotSpot } from './model.js';

const MAX_VALUES = 64;
const ADDS_A_MEMBER = /^([zsx]add|zincrby|geoadd|hm?set(nx)?|hincrby(float)?|[lr]push)$/;

/** Every text that a tag can have, if its types allow few. */
function valuesOf(tag: Pattern): string[] | undefined {
  let values = [''];
  for (const piece of tag) {
    const choices = isHole(piece) ? piece.domain : [piece.text];
    if (!choices || values.length * choices.length > MAX_VALUES) return undefined;
    values = values.flatMap((value) => choices.map((choice) => value + choice));
  }
  return values;
}

function tagSpot(tag: Pattern): Omit<HotSpot, 'families'> | undefined {
  const values = valuesOf(tag);
  const isDate = tag.every((piece) => !isHole(piece) || piece.hole.origin === 'clock');
  if (!values && !isDate) return undefined;
  const slots = [...new Set(values?.map((value) => slotOf(`{${value}}`)))].sort((a, b) => a - b);
  return { kind: tag.some(isHole) ? 'low-cardinality-tag' : 'constant-tag', name: braced(tag), slots };
}

function growingSpot({ family }: Entry): Omit<HotSpot, 'families'> | undefined {
  const key = family && constantText(family.spellings[0].pattern);
  const grows = family?.writers.some(({ name, values }) => {
    // A hash grows by its fields, not by what they hold.
    const members = name.startsWith('h') ? values.slice(0, 1) : values;
    return ADDS_A_MEMBER.test(name) && (members.length === 0 || members.flat().some(isHole));
  });
  return key !== undefined && grows ? { kind: 'growing-key', name: key, slots: [slotOf(key)] } : undefined;
}

export function hotSpotsOf(entries: readonly Entry[]): HotSpot[] {
  const spots = entries.flatMap((entry, id) =>
    [entry.tag && tagSpot(entry.tag), growingSpot(entry)].flatMap((spot) => (spot ? [{ spot, id }] : [])),
  );
  return groupBy(spots, ({ spot }) => JSON.stringify(spot))
    .map((alike) => ({ ...alike[0].spot, families: alike.map(({ id }) => id) }))
    .sort((a, b) => b.families.length - a.families.length);
}
