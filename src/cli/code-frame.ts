import { printable } from '../../rules/run.js';

const MAX_WIDTH = 120;
const LEAD = 40;

export const linesOf = (source: string): string[] => source.split(/\r\n|[\r\n\u2028\u2029]/);

const visible = (text: string): string => printable(text.replaceAll('\t', '  '));

/** A line of source and the marks under its columns from `start` to `end`. A long line is cut around them. */
export function underline(line: string, start: number, end: number): { code: string; marks: string } {
  const from = end > MAX_WIDTH ? Math.max(0, start - LEAD) : 0;
  const to = from + MAX_WIDTH;
  const stop = Math.min(end, to);
  const before = (from > 0 ? '...' : '') + visible(line.slice(from, start));
  const marked = visible(line.slice(start, stop));
  const after = visible(line.slice(stop, to)) + (line.length > to ? '...' : '');
  return { code: before + marked + after, marks: ' '.repeat(before.length) + '^'.repeat(marked.length || 1) };
}
