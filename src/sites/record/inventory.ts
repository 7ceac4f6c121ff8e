// What is kept of each command for the rules that judge the design of keys, and for the map.
import { findTag } from '../../keys/hash-tag.js';
import { hidingHoles, isNamedLikeId } from '../../keys/hidden-tags.js';
import {
  constantText,
  fill,
  holesOf,
  isHole,
  placeId,
  type Hole,
  type Pattern,
  type Place,
} from '../../keys/pattern.js';
import { isWorded } from '../../keys/words.js';
import { isKeyName } from '../../guesses/keys.js';
import { isTestFile } from '../../index/callers.js';
import { withPrefilter, type Project } from '../../project/project.js';
import { query } from '../../syntax/queries.js';
import type { Routine } from '../../syntax/outline.js';
import {
  constant,
  item,
  needsCall,
  patternsOf,
  peek,
  type Item,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import type { Sending } from './contexts.js';
import type { Handle } from './handle.js';
import type { Command } from '../model.js';
import type { Recorder } from './recorder.js';

/** The holes of a key that callers could fill with a tag. */
function tagHoles(pattern: Pattern): Hole[] {
  const inTag = findTag(pattern)?.tag.filter(isHole) ?? [];
  return holesOf([...hidingHoles(pattern), ...inTag.filter((piece) => !isNamedLikeId(piece))]);
}

/** Those of them that stand before the key's first word, or that may be a whole key after a prefix. */
function headHoles(pattern: Pattern): Hole[] {
  const end = pattern.findIndex(isWorded);
  const leading = holesOf(end < 0 ? pattern : pattern.slice(0, end));
  const isPassedOn = (hole: Hole): boolean => hole === pattern.at(-1)?.hole;
  return tagHoles(pattern).filter((hole) => leading.includes(hole) || isPassedOn(hole));
}

/** The other holes that the rules want callers to fill. */
function tailHoles(pattern: Pattern): Hole[] {
  const tagged = findTag(pattern);
  if (!tagged) return holesOf(pattern.slice(-1)).filter(({ label }) => isKeyName(label));
  // Under a constant tag it matters whether the rest is a few fixed names or grows with ids.
  const beside = tagged.tag.some(isHole) ? [] : pattern.filter(isHole);
  return holesOf(beside.filter((piece) => !isNamedLikeId(piece)));
}

/** The hole that ends a key, if it is the rest of the key or all that varies in it. */
function nameHoles(pattern: Pattern): Hole[] {
  const last = pattern.at(-1);
  if (!last || !isHole(last) || last.hole.origin !== 'input' || isNamedLikeId(last)) return [];
  const isOnly = holesOf(pattern.slice(0, -1)).every(({ origin }) => origin === 'environment');
  return isOnly || isKeyName(last.hole.label) ? [last.hole] : [];
}

/** A command before its contexts are known, with what they are made from. */
export interface Recorded extends Omit<Command, 'contexts'> {
  readonly how: Omit<Sending, 'name' | 'place' | 'keys' | 'isDoubtful' | 'hasOpenPrefix'>;
}

const hasSpelledKey = ({ keys }: Recorded): boolean =>
  keys.some(({ pattern }) => /[:{]/.test(fill(pattern, () => '')));

/** Finds the packages that may put a tag in a prefix. Only a caller's client shows whether they do. */
const MAY_TAG_PREFIX = withPrefilter(/(?:[pP]refix|PREFIX)\w* ?[:=] [^\n]{0,80}['"`}:\w]\{[\w$]/, [
  'refix',
  'PREFIX',
]);

const mayTagPrefix = query('may tag a prefix', (project: Project, home: string): boolean =>
  project.filesMatching(MAY_TAG_PREFIX).some((file) => project.packageDirectory(file) === home),
);

/** Whether callers are worth asking for a client's prefix, for the families of its keys. No site's verdict hangs on this. */
function mayPrefixMatter(recorder: Recorder, handle: Handle, commands: readonly Recorded[]): boolean {
  const { project } = recorder;
  const home = project.packageDirectory(handle.client.place.file);
  // Any prefix matters to a scan, and to the keys that it finds.
  const isScanned = commands.some(({ globs, foundBy }) => globs ?? foundBy);
  return (isScanned && project.filesMentioning('keyPrefix').length > 0) || mayTagPrefix(project, home);
}

export function recordCommands(
  recorder: Recorder,
  handle: Handle,
  id: string,
  commands: readonly Recorded[],
): void {
  const isTest = isTestFile(recorder.project, recorder.tracer.observed?.module.file ?? '');
  const isFollowed = !isTest && (!handle.isTentative || commands.some(hasSpelledKey));
  const patterns = commands.flatMap(({ keys }) => keys.map(({ pattern }) => pattern));
  const suppliersOf = (holesIn: (pattern: Pattern) => Hole[], client?: Handle): Routine[] =>
    isFollowed ? recorder.suppliersOf(patterns.flatMap(holesIn), client) : [];
  const openClient = handle.isTentative || mayPrefixMatter(recorder, handle, commands) ? handle : undefined;
  const keyPrefixes = recorder
    .prefixOf(handle)
    .spellings.map(({ pattern }) => pattern)
    .filter((prefix) => constantText(prefix) !== '');
  const ofClient = {
    isDoubtful: handle.doubt !== undefined,
    hasOpenPrefix: recorder.prefixOf(handle).isOpen === true,
  };
  const contextSuppliers: Routine[] = [];
  const completed = ({ how, ...command }: Recorded): Command => ({
    ...command,
    keyPrefixes,
    contexts: isTest ? [] : recorder.contexts.add({ ...command, ...how, ...ofClient }, contextSuppliers),
  });
  recorder.observations.commands.push({
    id,
    suppliers: suppliersOf((pattern) => [...tagHoles(pattern), ...tailHoles(pattern)], openClient),
    headSuppliers: suppliersOf(headHoles, openClient),
    nameSuppliers: handle.isTentative ? [] : suppliersOf(nameHoles),
    commands: handle.isTentative ? [] : commands.map(completed),
    contextSuppliers,
    callChain: recorder.tracer.callChain,
  });
}

/** A script whose source or count of keys is a caller's has no commands yet. The map asks the callers for them. */
export function recordOpenScript(recorder: Recorder, id: string, holes: readonly Hole[]): void {
  const { tracer, observations } = recorder;
  const headSuppliers = recorder.suppliersOf(holes);
  const nothing = { commands: [], suppliers: [], nameSuppliers: [], contextSuppliers: [] };
  observations.commands.push({ ...nothing, id, headSuppliers, callChain: tracer.callChain });
}

const MAX_VALUES = 12;

function isAtHand(deferred: Value): boolean {
  const value = peek(deferred);
  if (value.kind === 'text')
    return (
      value.parts.length <= MAX_VALUES &&
      value.parts.every((part) => peek(part.value).kind !== 'text' && isAtHand(part.value))
    );
  return (
    value.kind === 'constant' ||
    (value.kind === 'unknown' &&
      (value.hole !== undefined ||
        !value.from?.some((input) => needsCall(input) || peek(input).kind === 'dictionary')))
  );
}

/** The arguments that are not keys, as far as they can be had without following a call. */
export function valuesOf(tracer: Tracer, items: readonly Item[], call: Place): Pattern[] {
  return items.slice(0, MAX_VALUES).flatMap(({ value, place = call }) => {
    const known = peek(value);
    if (known.kind === 'dictionary') {
      return known.entries.flatMap(({ key, value: option }) =>
        key
          ? valuesOf(tracer, [item(typeof key === 'string' ? constant(key) : key), item(option)], place)
          : [],
      );
    }
    const isPlain = isAtHand(known);
    return [
      (isPlain ? patternsOf(tracer, known, place)[0]?.pattern : undefined) ?? [
        { hole: { id: placeId(place), label: 'value', origin: 'call', from: [], loops: [] }, place },
      ],
    ];
  });
}
