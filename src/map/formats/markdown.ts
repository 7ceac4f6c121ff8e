import { printable } from '../../../rules/run.js';
import type { KeyMap, MappedGroup } from '../model.js';
import { labelOf, summaryOf } from '../words.js';
import { allTables, type Item, type Table } from './tables.js';

/** A bare `@`, `:` or `.` could start a mention, an emoji or a link. */
const plain = (text: string): string =>
  text.replace(/[\\`*_[\]<>|&~$#!@]|:(?=\S)|(?<=www)\./g, (character) => `&#${character.charCodeAt(0)};`);

/** A code span cannot hold a backtick or, in a table, a pipe after a backslash; so those go in as entities. */
const code = (text: string): string => (/[`|]|^$/.test(text) ? `<code>${plain(text)}</code>` : `\`${text}\``);

function draw(item: Item): string {
  if (typeof item === 'string') {
    const parts = printable(item).split(/`([^`]+)`/);
    return parts.map((part, index) => (index % 2 === 1 ? code(part) : plain(part))).join('');
  }
  if ('code' in item) return code(printable(item.code));
  return item.verdict === 'proved' ? item.verdict : `**${item.verdict}**`;
}

function drawTable({ columns, rows }: Table): string {
  const lines = [
    columns,
    columns.map(() => '---'),
    ...rows.map((row) => row.map((cell) => cell.map(draw).join('<br>'))),
  ];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Mermaid has entities of its own, and reads HTML, Markdown and TeX in a label. */
const label = (text: string): string =>
  `"${printable(text).replace(/[^\p{L}\p{N} :{}./-]/gu, (character) => `#${character.codePointAt(0) ?? 0};`)}"`;

/** Nodes are numbered within their group, so that a new family changes one graph only. */
function drawGraph({ families }: KeyMap, group: MappedGroup): string {
  const nodeOf = (family: number): string => `key${group.families.indexOf(family)}`;
  const lines = [
    ...group.families.map((family) => `${nodeOf(family)}[${label(families[family]?.pattern ?? '')}]`),
    ...group.ties.flatMap((tie, index) => [
      `tie${index}([${label(`${labelOf(tie)}: ${tie.verdict}`)}])`,
      `${tie.families.map(nodeOf).join(' & ')} ${tie.verdict === 'proved' ? '---' : '-.-'} tie${index}`,
    ]),
  ];
  return ['```mermaid', 'flowchart LR', ...lines.map((line) => `  ${line}`), '```'].join('\n');
}

export function toMarkdown(map: KeyMap): string {
  const sections = allTables(map).flatMap((table) => [
    `## ${table.title}`,
    drawTable(table),
    ...(table.title === 'Groups' ? map.groups.map((group) => drawGraph(map, group)) : []),
  ]);
  return `${['# Redis key map', `${summaryOf(map)}.`, ...sections].join('\n\n')}\n`;
}
