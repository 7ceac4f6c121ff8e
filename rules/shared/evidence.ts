// The parts of a message that prove a crossing.
import { builderOf } from '../../src/families/shape.js';
import { findTag } from '../../src/keys/hash-tag.js';
import { contains, fill, show, type Pattern, type Place } from '../../src/keys/pattern.js';
import type { Witness } from '../../src/keys/witness.js';
import type { Project } from '../../src/project/project.js';

const MAX_SHOWN_LENGTH = 160;
const MAX_NAMED_VALUES = 3;
const NAME = /^[\w$#.]+$/;

export function quote(text: string): string {
  return `\`${text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text}\``;
}

/** A key as its writer would spell it, with `*` for what a wildcard matched. */
export const quoteKey = (key: Pattern): string =>
  quote(fill(key, (piece) => (piece.hole.origin === 'scan' ? '*' : show([piece]))));

export const whereIs = (project: Project, place: Place): string =>
  `${project.relativePath(place.file)}:${project.positionOf(place).line}`;

/** A key, and its builder's place unless the reader is looking at it. */
export function nameKey(project: Project, key: Pattern, here: Place, after?: Pattern): string {
  const [place, earlier] = [builderOf(key), after && builderOf(after)];
  const isObvious = !place || contains(here, place) || whereIs(project, place) === whereIs(project, here);
  const isRepeated = place && earlier && whereIs(project, place) === whereIs(project, earlier);
  const name = show(key) === '' ? 'the empty key' : quoteKey(key);
  return isObvious || isRepeated ? name : `${name} (${whereIs(project, place)})`;
}

/** What is wrong with two keys: "`a` and `b` have no hash tag". */
export function describeKeys(project: Project, { patterns: [a, b] }: Witness, here: Place): string {
  const [isTaggedA, isTaggedB] = [a, b].map((key) => findTag(key) !== undefined);
  if (show(a) === show(b)) {
    return `the keys ${nameKey(project, a, here)} ${isTaggedA ? 'each have a hash tag of their own' : 'have no hash tag'}`;
  }
  const [first, second] = [nameKey(project, a, here, b), nameKey(project, b, here)];
  if (isTaggedA === isTaggedB)
    return `${first} and ${second} have ${isTaggedA ? 'different hash tags' : 'no hash tag'}`;
  return isTaggedA
    ? `${first} has a hash tag that ${second} lacks`
    : `${first} lacks the hash tag of ${second}`;
}

/** "For id = 1 they land in slots 2 and 3". */
export function describeWitness({ values, keys, slots }: Witness): string {
  const landing = `land in slots ${slots[0]} and ${slots[1]}`;
  if (values.length === 0) return `They ${landing}`;
  const byLabel = new Map<string, string[]>();
  for (const { hole, value } of values) byLabel.set(hole.label, [...(byLabel.get(hole.label) ?? []), value]);
  // Values help only where the reader can tell which name takes which.
  const isClear = ([label, own]: [string, string[]]): boolean =>
    NAME.test(label) && new Set(own).size === own.length;
  if (byLabel.size > MAX_NAMED_VALUES || ![...byLabel].every(isClear))
    return `For example, ${quote(keys[0])} and ${quote(keys[1])} ${landing}`;
  const choices = [...byLabel].map(([label, own]) => `${label} = ${own.join(' and ')}`);
  return `For ${choices.join(', ')} they ${landing}`;
}
