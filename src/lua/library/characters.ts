// A string as a row of cells, one for each character and each hole, so that it can be cut and searched.
import { holesOf, isHole, type Pattern, type Piece } from '../../keys/pattern.js';
import type { Run } from '../run.js';
import { text, type Text, type Unknown } from '../values.js';

export type Cells = readonly Piece[];

const CELLS_PER_STEP = 4;

/** Gives nothing for text beyond ASCII, where Lua's positions count bytes. */
export function cellsOf(run: Run, pattern: Pattern): Cells | undefined {
  if (pattern.some((piece) => !isHole(piece) && Buffer.byteLength(piece.text) > piece.text.length))
    return undefined;
  const cells = pattern.flatMap((piece): Piece | Piece[] =>
    isHole(piece) ? piece : Array.from(piece.text, (character) => ({ ...piece, text: character })),
  );
  run.spend(Math.floor(cells.length / CELLS_PER_STEP));
  return cells;
}

export function textOf(run: Run, cells: Cells): Text {
  const pattern: Piece[] = [];
  for (const cell of cells) {
    const last = pattern.at(-1);
    if (!last || isHole(last) || isHole(cell) || last.place !== cell.place) pattern.push(cell);
    else pattern[pattern.length - 1] = { ...last, text: last.text + cell.text };
  }
  return pattern.length > 0 ? text(pattern) : run.text('');
}

/** What a string function gives when the known text does not show it. */
export const cutFrom = (run: Run, name: string, subject: Pattern = []): Unknown =>
  run.unknown('cut', `string.${name}(…)`, { from: holesOf(subject) });
