// The parts of the map as tables, which the terminal, Markdown and HTML each draw in their own way.
import { indexBy } from '../../keys/collections.js';
import type { KeyMap, Location, MappedFamily, Status, Use } from '../model.js';
import {
  clientOf,
  commandsOf,
  counted,
  FIXES,
  HOT_SPOTS,
  linesOf,
  number,
  percent,
  tagOf,
  where,
} from '../words.js';

/** One line of a cell: prose, text from the source, a family, or a verdict. */
export type Item =
  string | { readonly code: string; readonly family?: number } | { readonly verdict: Status };

export interface Table {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly (readonly Item[])[])[];
}

const code = (text: string | undefined): Item[] => (text === undefined ? [] : [{ code: text }]);
const places = (locations: readonly Location[]): Item[] => locations.flatMap((place) => code(where(place)));

const named = ({ families }: KeyMap, ids: readonly number[]): Item[] =>
  ids.map((family) => ({ code: families[family]?.pattern ?? '', family }));

/** One line for each family, to stand beside those of `named`. */
const builders = ({ families }: KeyMap, ids: readonly number[]): Item[] =>
  ids.flatMap((family) => code(families[family]?.builders.map(where).join(', ')));

const workTable = ({ work }: KeyMap): Table => ({
  title: 'Work list',
  columns: ['Fix', 'Cause', 'Built at', 'Findings'],
  rows: work.map((task) => [[task.fix], [task.cause], places(task.builders), places(task.findings)]),
});

const fixesTable = ({ work }: KeyMap): Table => ({
  title: 'Kinds of fix',
  columns: ['Fix', 'What to do'],
  rows: [...new Set(work.map(({ fix }) => fix))].map((fix) => [[fix], [FIXES[fix]]]),
});

const groupsTable = (map: KeyMap): Table => ({
  title: 'Groups',
  columns: ['Verdict', 'Families', 'Tag', 'Tied by'],
  rows: map.groups.map((group) => [
    [{ verdict: group.verdict }],
    named(map, group.families),
    [tagOf(group)],
    [...new Set(group.ties.map(({ operation }) => operation))].flatMap(code),
  ]),
});

export const hotSpotsTable = (map: KeyMap): Table => ({
  title: 'Where load can gather',
  columns: ['Kind', 'Tag or key', 'Slots', 'Families', 'Built at'],
  rows: map.hotSpots.map(({ kind, name, slots, families }) => [
    [HOT_SPOTS[kind]],
    code(name),
    [slots.join(', ') || 'set at run time'],
    named(map, families),
    builders(map, families),
  ]),
});

const usesOf = ({ uses }: MappedFamily, isWanted: (use: Use) => boolean): Item[] =>
  [...indexBy(uses.filter(isWanted), where)].flatMap(([line, own]) => code(`${commandsOf(own)} ${line}`));

export const familiesTable = ({ families }: KeyMap): Table => ({
  title: 'Key families',
  columns: ['Pattern', 'Tag', 'Boundary', 'Type', 'Built at', 'Readers', 'Writers'],
  rows: families.map((family) => [
    [...code(family.pattern), ...(family.spellings.length > 1 ? family.spellings.flatMap(code) : [])],
    code(family.tag),
    code(family.boundary),
    family.type ? [family.type] : [],
    places(family.builders),
    usesOf(family, ({ access }) => access !== 'write'),
    usesOf(family, ({ access }) => access === 'write'),
  ]),
});

export const sitesTable = ({ sites }: KeyMap): Table => ({
  title: 'Multi-key sites',
  columns: ['Verdict', 'Operation', 'Where', 'Client', 'Keys'],
  rows: sites.map((site) => [
    [{ verdict: site.verdict }],
    code(site.operation),
    [...code(linesOf(site)), ...code(site.caller && `from ${where(site.caller)}`)],
    [clientOf(site)],
    [...(site.reason ? [site.reason] : []), ...site.keys.flatMap(code)],
  ]),
});

export const skippedTable = ({ skipped }: KeyMap): Table => ({
  title: 'Files left out',
  columns: ['File', 'Problem'],
  rows: skipped.map(({ file, problem }) => [code(file), [problem]]),
});

export function sampleTables(map: KeyMap): Table[] {
  const { sample } = map;
  if (!sample) return [];
  const share = (keys: number): Item[][] => [[number(keys)], [percent(keys, sample.keys)]];
  return [
    {
      title: `Sample: ${counted(sample.keys, 'key')} over ${counted(sample.shards.length, 'shard')}`,
      columns: ['Slots', 'Keys', 'Share'],
      rows: sample.shards.map(({ firstSlot, lastSlot, keys }) => [
        [`${firstSlot}-${lastSlot}`],
        ...share(keys),
      ]),
    },
    {
      title: 'Sample: fullest slots',
      columns: ['Slot', 'Keys', 'Share', 'Largest families', 'Their keys', 'Built at'],
      rows: sample.fullestSlots.map(({ slot, keys, families }) => {
        const ids = families.map(({ family }) => family);
        const counts = families.map((family) => number(family.keys));
        return [
          [`${slot}`],
          ...share(keys),
          ids.length > 0 ? named(map, ids) : ['no family'],
          counts,
          builders(map, ids),
        ];
      }),
    },
    {
      title: 'Sample: keys by family',
      columns: ['Family', 'Keys', 'Share'],
      rows: sample.families.map(({ family, keys }) => [named(map, [family]), ...share(keys)]),
    },
    {
      title: `Sample: ${counted(sample.unexplained.keys, 'key')} that no family explains`,
      columns: ['Shape', 'Keys', 'Share', 'First on line'],
      rows: sample.unexplained.shapes.map(({ shape, keys, firstLine }) => [
        code(shape),
        ...share(keys),
        [`${firstLine}`],
      ]),
    },
  ];
}

/** Without the columns that no row fills. */
export function compact({ title, columns, rows }: Table): Table {
  const isFilled = columns.map((_, column) => rows.some((row) => row[column]?.some((item) => item !== '')));
  const keep = <T>(cells: readonly T[]): T[] => cells.filter((_, column) => isFilled[column]);
  return { title, columns: keep(columns), rows: rows.map(keep) };
}

export const allTables = (map: KeyMap): Table[] =>
  [
    workTable(map),
    fixesTable(map),
    groupsTable(map),
    hotSpotsTable(map),
    ...sampleTables(map),
    familiesTable(map),
    sitesTable(map),
    skippedTable(map),
  ]
    .filter(({ rows }) => rows.length > 0)
    .map(compact);
