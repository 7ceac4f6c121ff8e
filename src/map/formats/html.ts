// The map as one page that needs no network. It is complete without its script, which only searches it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { KeyMap, MappedGroup, Task } from '../model.js';
import { partsOf } from '../prose.js';
import { counted, FIXES, labelOf, number, tagOf, total, where } from '../words.js';
import { drawGraph } from './graph.js';
import { markup, type Markup } from './markup.js';
import { drawStrip } from './strip.js';
import { compact, familiesTable, hotSpotsTable, sampleTables, sitesTable, skippedTable } from './tables.js';
import type { Item, Table } from './tables.js';

/** A longer cell is folded. */
const MAX_ITEMS = 5;
/** The widest graph that fits beside the work list. */
const HALF_PAGE = 570;

/** A file of src/map/page, and its digest for the content security policy. */
function asset(name: string): Markup & { digest: string } {
  const file = createRequire(import.meta.url).resolve(`#map-page/${name}`);
  // A browser takes the digest after it has turned CRLF into LF.
  const html = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  return { html, digest: `'sha256-${createHash('sha256').update(html).digest('base64')}'` };
}

const prose = (sentence: string): Markup[] =>
  partsOf(sentence).map((part) =>
    typeof part === 'string' ? markup`${part}` : markup`<code>${part.code}</code>`,
  );

/** Lets a long path or key break after a separator. */
const breakable = (text: string): Markup[] =>
  text.split(/(?<=\/|:(?!\d)|\}(?=\w))|(?=\.\w+\.)/).map((part) => markup`${part}<wbr>`);

function drawItem(item: Item): Markup {
  if (typeof item === 'string') return markup`<div>${prose(item)}</div>\n`;
  if ('verdict' in item) return markup`<span class="badge ${item.verdict}">${item.verdict}</span>\n`;
  const code = markup`<code>${breakable(item.code)}</code>`;
  return markup`<div class="code">${item.family === undefined ? code : markup`<a href="#family-${item.family}">${code}</a>`}</div>\n`;
}

function drawCell(items: readonly Item[]): Markup {
  if (items.length <= MAX_ITEMS) return markup`<td>${items.map(drawItem)}</td>`;
  const [first, rest] = [items.slice(0, MAX_ITEMS - 2), items.slice(MAX_ITEMS - 2)];
  return markup`<td>${first.map(drawItem)}<details><summary>${rest.length} more</summary>${rest.map(drawItem)}</details></td>`;
}

const section = (id: string, title: string, size: number, body: Markup): Markup | false =>
  size > 0 &&
  markup`<section id="${id}"><h2>${title} <span class="count">${number(size)}</span></h2>${body}</section>\n`;

/** Each row is `ID-INDEX`, for links to lead to. */
function drawTable(id: string, table: Table): Markup | false {
  const { title, columns, rows } = compact(table);
  const head = columns.map((name) => markup`<th scope="col" data-column="${name}">${name}</th>`);
  const body = rows.map(
    (row, index) => markup`<tr id="${id}-${index}" data-entry tabindex="-1">${row.map(drawCell)}</tr>\n`,
  );
  const drawn = markup`<div class="card scrolls"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
  return section(id, title, rows.length, drawn);
}

function drawTask({ cause, fix, builders, findings }: Task): Markup {
  const places = builders.length > 0 ? builders : findings.slice(0, 1);
  const more = builders.length === 0 && findings.length > 1 && ` and ${findings.length - 1} more`;
  const details = findings.map(
    (finding) =>
      markup`<li><code>${breakable(where(finding))}</code> <p>${prose(finding.message)}</p></li>\n`,
  );
  return markup`<details class="card" data-entry><summary><span class="badge fix">${fix}</span> <span><strong>${prose(cause)}</strong>
<small>${breakable(places.map(where).join(', '))}${more}</small></span></summary><p>${FIXES[fix]}</p><ul>${details}</ul></details>\n`;
}

function drawGroup(map: KeyMap, group: MappedGroup, graph: Markup | undefined): Markup {
  const list = (): Markup => {
    const families = group.families.map((family) =>
      drawItem({ code: map.families[family]?.pattern ?? '', family }),
    );
    const ties = group.ties.map((tie) => markup`<span class="badge ${tie.verdict}">${labelOf(tie)}</span> `);
    return markup`${families}<p>${ties}</p>`;
  };
  return markup`<figure class="card" data-entry tabindex="-1"><figcaption>${drawItem(group)}<span class="muted">${counted(group.families.length, 'family', 'families')}, ${prose(tagOf(group))}</span></figcaption><div class="scrolls">${graph ?? list()}</div></figure>\n`;
}

function drawOverview(map: KeyMap): Markup {
  const graphs = map.groups.map((group) => drawGraph(map, group));
  const groups = map.groups.map((group, index) => drawGroup(map, group, graphs[index]));
  const isNarrow = graphs.every((graph) => graph && graph.width <= HALF_PAGE);
  return markup`<div class="${isNarrow && 'side-by-side'}">
${section('work', 'Work list', map.work.length, markup`<div class="cards">${map.work.map(drawTask)}</div>`)}
${section('groups', 'Groups', groups.length, markup`<div class="cards">${groups}</div>`)}
</div>`;
}

function drawContents({ work, groups, hotSpots, sample, families, sites }: KeyMap): Markup {
  const parts = [
    ['work', 'Work', work.length],
    ['groups', 'Groups', groups.length],
    ['hot-spot', 'Load', hotSpots.length],
    ['sample0', 'Sample', sample?.keys],
    ['family', 'Families', families.length],
    ['site', 'Sites', sites.length],
  ] as const;
  const links = parts.filter(([, , size]) => size).map(([id, name]) => markup`<a href="#${id}">${name}</a>`);
  return markup`<nav aria-label="Sections">${links}</nav>`;
}

function drawTotals(map: KeyMap): Markup {
  const totals = [
    ['', map.families.length, 'key families'],
    ['', map.sites.length, 'multi-key sites'],
    ['proved', total(map, 'proved'), 'proved'],
    ['crosses', total(map, 'crosses'), 'cross'],
    ['unproved', total(map, 'unproved'), 'unproved'],
  ] as const;
  const drawn = totals.map(
    ([tone, amount, name]) => markup`<li class="${tone}"><b>${number(amount)}</b> ${name}</li>`,
  );
  return markup`<ul class="totals">${drawn}</ul>`;
}

export function toHtml(map: KeyMap, name: string): string {
  const [style, script] = [asset('page.css'), asset('page.js')];
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${style.digest}; script-src ${script.digest}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Redis key map: ${name}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<header><h1>Redis key map <span class="muted">${name}</span></h1>
${drawContents(map)}
<output for="search" class="muted"></output>
<input id="search" type="search" aria-label="Search the map" placeholder="Search keys, files and verdicts  ( / )"></header>
<main>
${drawTotals(map)}
${drawStrip(map)}
${drawOverview(map)}
${drawTable('hot-spot', hotSpotsTable(map))}
${sampleTables(map).map((table, index) => drawTable(`sample${index}`, table))}
${drawTable('family', familiesTable(map))}
${drawTable('site', sitesTable(map))}
${drawTable('skipped', skippedTable(map))}
</main>
<script type="module">${script}</script>
</body>
</html>
`.html;
}
