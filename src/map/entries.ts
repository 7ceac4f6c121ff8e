// What the map lists as a family: the project's own, and the keys that a queue library builds for it.
import { groupBy } from '../keys/collections.js';
import { familiesOf } from '../families/families.js';
import { groupsOf } from '../families/groups.js';
import type { Family } from '../families/model.js';
import { productionOf } from '../families/production.js';
import { outlineOf } from '../families/shape.js';
import { findTag } from '../keys/hash-tag.js';
import { isHole, placeId, show, type Pattern } from '../keys/pattern.js';
import { isReadOnly } from '../redis/commands.js';
import type { Command, Site } from '../sites/model.js';
import type { MappedFamily, Use } from './model.js';
import { inOrder, locate, type Scope } from './scope.js';
import { operationOf } from './sites.js';
import { finds, templateOf } from './templates.js';

export interface Entry {
  /** Absent for a queue. */
  readonly family?: Family;
  readonly patterns: readonly Pattern[];
  readonly tag?: Pattern;
  readonly mapped: Omit<MappedFamily, 'id'>;
}

export const braced = (tag: Pattern): string => `{${show(tag)}}`;

const isScan = ({ name }: Command): boolean => name === 'scan' || name === 'keys';

const commandsOf = ({ spellings }: Family): Command[] =>
  spellings.flatMap(({ uses }) => uses.map(({ command }) => command));

/** A match pattern and what is done with the keys that it finds. These belong to other families. */
const isScanned = ({ spellings }: Family): boolean =>
  spellings.every(({ pattern }) => pattern.some(({ hole }) => hole?.origin === 'scan'));

const reaches = (scanned: Family, family: Family): boolean =>
  scanned.spellings.some((scan) =>
    family.spellings.some(({ pattern }) => finds(templateOf(scan.pattern), templateOf(pattern))),
  );

function useOf(scope: Scope, command: Command): Use {
  const { name, place, luaLine } = command;
  const access = isScan(command) ? 'scan' : isReadOnly(name) ? 'read' : 'write';
  return { ...locate(scope, place), access, command: name.toUpperCase(), luaLine };
}

function familyEntry(scope: Scope, family: Family, scans: readonly Family[]): Entry {
  const { spellings, tag, boundary, dataType, builders } = family;
  const commands = [family, ...scans].flatMap(commandsOf);
  // A script whose Lua is known is listed by the commands in it.
  const isInLua = ({ luaLine }: Command): boolean => luaLine !== undefined;
  const withLua = new Set(commands.filter(isInLua).map(({ place }) => placeId(place)));
  const listed = commands.filter((command) => isInLua(command) || !withLua.has(placeId(command.place)));
  return {
    family,
    patterns: spellings.map(({ pattern }) => pattern),
    tag,
    mapped: {
      pattern: show((spellings.find(({ tagged }) => tagged) ?? spellings[0]).pattern),
      spellings: [...new Set(spellings.map(({ outline }) => outline))],
      tag: tag && braced(tag),
      boundary,
      type: dataType,
      builders: inOrder(builders.map((place) => locate(scope, place))),
      uses: inOrder(listed.map((command) => useOf(scope, command))),
    },
  };
}

/** Those that a mapped file builds or uses, with their groups. Each has all of its uses: a rename touches them all. */
function familyEntries(scope: Scope): Entry[] {
  const { analysis, files } = scope;
  const isMapped = ({ spellings }: Family): boolean =>
    spellings.some(
      ({ place, uses }) => files.has(place.file) || uses.some(({ key }) => files.has(key.place.file)),
    );
  const scans = familiesOf(analysis).all.filter(isScanned);
  const written = familiesOf(analysis).all.filter((family) => !isScanned(family));
  const scansOf = new Map(written.map((family) => [family, scans.filter((scan) => reaches(scan, family))]));
  const explained = new Set([...scansOf.values()].flat());
  return groupsOf(analysis)
    .filter(({ families }) => families.some((own) => [own, ...(scansOf.get(own) ?? [])].some(isMapped)))
    .flatMap(({ families }) => families)
    .filter((family) => !explained.has(family))
    .map((family) => familyEntry(scope, family, scansOf.get(family) ?? []));
}

/** A queue's key with a hole for the last word, which the library chooses. */
function queuePattern({ keys: [key] }: Site): Pattern {
  const last = key?.pattern.at(-1);
  if (!key || !last || isHole(last)) return [];
  const hole = { id: 'part', label: 'part', origin: 'call', from: [], loops: [] } as const;
  const stem = { ...last, text: last.text.replace(/[a-z]+$/i, '') };
  return [...key.pattern.slice(0, -1), stem, { hole, place: last.place }];
}

function queueEntry(scope: Scope, sites: readonly [Site, ...Site[]]): Entry {
  const pattern = queuePattern(sites[0]);
  const tag = findTag(pattern)?.tag;
  const use = (site: Site): Use => ({
    ...locate(scope, site.place),
    access: 'write',
    command: operationOf(site),
  });
  return {
    patterns: [pattern],
    tag,
    mapped: {
      pattern: show(pattern),
      spellings: [outlineOf(pattern)],
      tag: tag && braced(tag),
      type: 'queue',
      builders: inOrder(sites.map(({ reportAt }) => locate(scope, reportAt))),
      uses: inOrder(sites.map(use)),
    },
  };
}

function queueEntries(scope: Scope): Entry[] {
  const sites = productionOf(scope.analysis).sites.filter(
    (site) => site.kind === 'queue' && queuePattern(site).length > 0,
  );
  return groupBy(sites, (site) => show(queuePattern(site)))
    .filter((alike) => alike.some(({ reportAt }) => scope.files.has(reportAt.file)))
    .map((alike) => queueEntry(scope, alike));
}

export const entriesOf = (scope: Scope): Entry[] => [...familyEntries(scope), ...queueEntries(scope)];
