// What the map lists as a family: the project's own, and the keys that a queue library builds for it.
import { groupBy } from '../keys/collections.js';
import { familiesOf } from '../families/families.js';
import type { Family } from '../families/model.js';
import { productionOf } from '../families/production.js';
import { outlineOf } from '../families/shape.js';
import { findTag } from '../keys/hash-tag.js';
import { isHole, show, type Pattern } from '../keys/pattern.js';
import { isReadOnly } from '../redis/commands.js';
import type { Command, Site } from '../sites/model.js';
import type { MappedFamily, Use } from './model.js';
import { inOrder, locate, type Scope } from './scope.js';
import { operationOf } from './sites.js';

export interface Entry {
  /** Absent for a queue. */
  readonly family?: Family;
  readonly patterns: readonly Pattern[];
  readonly tag?: Pattern;
  readonly mapped: Omit<MappedFamily, 'id'>;
}

export const braced = (tag: Pattern): string => `{${show(tag)}}`;

function useOf(scope: Scope, { name, place, luaLine }: Command): Use {
  const access = name === 'scan' || name === 'keys' ? 'scan' : isReadOnly(name) ? 'read' : 'write';
  return { ...locate(scope, place), access, command: name.toUpperCase(), luaLine };
}

function familyEntry(scope: Scope, family: Family): Entry {
  const { spellings, tag, boundary, dataType, builders } = family;
  const commands = spellings.flatMap(({ uses }) => uses.map(({ command }) => command));
  // A script whose Lua is known is listed by the commands in it.
  const withLua = new Set(commands.filter(({ luaLine }) => luaLine).map(({ place }) => place.start));
  const direct = commands.filter(({ luaLine, place }) => luaLine ?? !withLua.has(place.start));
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
      uses: inOrder(direct.map((command) => useOf(scope, command))),
    },
  };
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

/** Those that a mapped file builds or uses, each with all of its uses: a rename touches them all. */
export function entriesOf(scope: Scope): Entry[] {
  const { analysis, files } = scope;
  const families = familiesOf(analysis).all.filter(({ spellings }) =>
    spellings.some(
      ({ place, uses }) => files.has(place.file) || uses.some(({ key }) => files.has(key.place.file)),
    ),
  );
  const queueSites = productionOf(analysis).sites.filter(
    (site) => site.kind === 'queue' && queuePattern(site).length > 0,
  );
  const queues = groupBy(queueSites, (site) => show(queuePattern(site))).filter((sites) =>
    sites.some(({ reportAt }) => files.has(reportAt.file)),
  );
  return [
    ...families.map((family) => familyEntry(scope, family)),
    ...queues.map((sites) => queueEntry(scope, sites)),
  ];
}
