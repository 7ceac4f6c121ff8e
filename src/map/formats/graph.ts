// A group as a picture: its families, and the calls that tie them together.
import { Graph, layout } from '@dagrejs/dagre';
import type { KeyMap, MappedGroup } from '../model.js';
import { labelOf, where } from '../words.js';
import { markup, type Markup } from './markup.js';

/** Past this a picture says less than a list, and its layout takes seconds. */
const MAX_EDGES = 120;
const MAX_LABEL = 56;
/** Of the 12px monospace font in page.css. */
const CHARACTER_WIDTH = 7.3;
const HEIGHT = 26;
const MARKS = { crosses: '✕', unproved: '?', proved: '✓' };

interface Box {
  readonly text: string;
  readonly width: number;
  readonly height: number;
  /** The centre, which the layout sets. */
  x: number;
  y: number;
}

function boxFor(label: string): Box {
  // The end of a key tells more than its prefix.
  const text = label.length > MAX_LABEL ? `${label.slice(0, 14)}…${label.slice(15 - MAX_LABEL)}` : label;
  return { text, width: Math.ceil(text.length * CHARACTER_WIDTH) + 20, height: HEIGHT, x: 0, y: 0 };
}

const drawBox = ({ text, x, y, width }: Box, radius: number): Markup =>
  markup`<rect x="${x - width / 2}" y="${y - HEIGHT / 2}" width="${width}" height="${HEIGHT}" rx="${radius}"/><text x="${x}" y="${y + 4}">${text}</text>`;

function drawEdge(from: Box, to: Box): string {
  const [start, end] = [from.x + from.width / 2, to.x - to.width / 2];
  const bend = Math.max(start, end - 60);
  const middle = (bend + end) / 2;
  return `M${start} ${from.y}H${bend}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
}

export function drawGraph({ families }: KeyMap, group: MappedGroup): Markup | undefined {
  if (group.ties.flatMap((tie) => tie.families).length > MAX_EDGES) return undefined;
  const keys = group.families.map((id) => ({ id, box: boxFor(families[id]?.pattern ?? '') }));
  const ties = group.ties.map((tie) => ({ tie, box: boxFor(`${MARKS[tie.verdict]} ${labelOf(tie)}`) }));
  const size = {
    rankdir: 'LR',
    nodesep: 8,
    edgesep: 0,
    ranksep: 60,
    marginx: 3,
    marginy: 3,
    width: 0,
    height: 0,
  };
  const graph = new Graph().setGraph(size);
  for (const { id, box } of keys) graph.setNode(`key ${id}`, box);
  for (const [index, { tie, box }] of ties.entries()) {
    graph.setNode(`tie ${index}`, box);
    for (const id of tie.families) graph.setEdge(`key ${id}`, `tie ${index}`, {});
  }
  layout(graph);

  const edges = ties.map(({ tie, box }) => {
    const path = keys.filter(({ id }) => tie.families.includes(id)).map((key) => drawEdge(key.box, box));
    return markup`<g class="tie ${tie.verdict}"><title>${tie.operation} ${tie.verdict}: ${tie.sites.map(where).join(', ')}</title><path d="${path.join('')}"/>${drawBox(box, HEIGHT / 2)}</g>`;
  });
  const nodes = keys.map(
    ({ id, box }) =>
      markup`<a href="#family-${id}"><title>${families[id]?.pattern}</title>${drawBox(box, 5)}</a>`,
  );
  return markup`<svg class="graph" width="${size.width}" height="${size.height}" viewBox="0 0 ${size.width} ${size.height}">${edges}${nodes}</svg>`;
}
