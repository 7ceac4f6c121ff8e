// Lua's `string` library, without the searches.
import { constantText, type Pattern } from '../../keys/pattern.js';
import { holesIn, join, knownNumber, knownText, lengthOf, toPattern, toSum } from '../coercions.js';
import { MAX_TEXT_LENGTH } from '../limits.js';
import type { Run } from '../run.js';
import { constantOf, minus, number, plus, type Sum } from '../sums.js';
import { length } from '../tables.js';
import { NIL, text, type Atom } from '../values.js';
import { pure, type Builtin, type Library } from './builtin.js';
import { cellsOf, cutFrom, textOf, type Cells } from './characters.js';

/** How many cells lie before an offset, if it falls between two of them. */
function cellsBefore(run: Run, cells: Cells, offset: Sum): number | undefined {
  let left = offset;
  for (const [at, cell] of cells.entries()) {
    if ((constantOf(left) ?? 1) <= 0) return left.constant === 0 || at === 0 ? at : undefined;
    left = minus(left, lengthOf(run, [cell]));
  }
  return (constantOf(left) ?? -1) >= 0 ? cells.length : undefined;
}

function sub(run: Run, subject?: Atom, from?: Atom, to: Atom = number(-1)): Atom {
  const pattern = toPattern(run, subject);
  const cells = pattern && cellsOf(run, pattern);
  const [first, last] = [toSum(run, from), toSum(run, to)];
  if (!cells || !first || !last) return cutFrom(run, 'sub', pattern);
  const total = lengthOf(run, pattern);
  const absolute = (position: Sum): Sum =>
    (constantOf(position) ?? 0) < 0 ? plus(total, plus(position, number(1))) : position;
  const start = cellsBefore(run, cells, minus(absolute(first), number(1)));
  const end = cellsBefore(run, cells, absolute(last));
  if (start === undefined) return cutFrom(run, 'sub', pattern);
  if (end !== undefined) return textOf(run, cells.slice(start, end));
  // An id has at least one character, so dropping n characters drops at most n cells.
  const dropped = constantOf(minus(total, absolute(last))) ?? Infinity;
  const kept = cells.slice(start, Math.max(0, cells.length - dropped));
  return textOf(run, [...kept, cutFrom(run, 'sub', pattern).piece]);
}

const DIRECTIVE = /%[-+ #0]*\d{0,2}(?:\.\d{0,2})?[a-zA-Z%]/g;

const PRINTS_INTEGER = /^%(?:[diu]|\.0f)$/;

function formatted(run: Run, directive: string, value = NIL): Pattern {
  const pattern = toPattern(run, value);
  const isWhole = Number.isInteger(knownNumber(run, value) ?? 0);
  if (pattern && (directive === '%s' || (isWhole && PRINTS_INTEGER.test(directive)))) return pattern;
  return [run.unknown('cut', 'string.format(…)', { from: holesIn(value) }).piece];
}

function format(run: Run, template?: Atom, ...values: (Atom | undefined)[]): Atom {
  const pattern = toPattern(run, template) ?? [];
  // A hole in the template may hold directives of its own.
  const isUnsure =
    constantText(pattern) === undefined && pattern.every((piece) => piece.hole ?? !piece.text.includes('%'));
  if (isUnsure) return cutFrom(run, 'format', pattern);
  const parts = pattern.flatMap((piece): Pattern[] => {
    if (piece.hole) return [[piece]];
    const directives = piece.text.match(DIRECTIVE) ?? [];
    return piece.text.split(DIRECTIVE).flatMap((literal, at) => {
      const directive = directives[at];
      const own = literal + (directive === '%%' ? '%' : '');
      const filled = directive && directive !== '%%' ? formatted(run, directive, values.shift()) : [];
      return [own ? [{ ...piece, text: own }] : [], filled];
    });
  });
  return join(run, parts);
}

function rep(run: Run, subject?: Atom, times?: Atom): Atom {
  const pattern = toPattern(run, subject);
  const count = knownNumber(run, times);
  if (!pattern || count === undefined || !(count * (pattern.length || 1) <= MAX_TEXT_LENGTH))
    return cutFrom(run, 'rep', pattern);
  return count < 1
    ? run.text('')
    : join(
        run,
        Array.from({ length: count }, () => pattern),
      );
}

const recase = (name: string, convert: (letters: string) => string): Builtin =>
  pure((run, subject) => {
    const content = knownText(run, subject);
    if (content !== undefined) return run.text(content.replace(/[a-z]+/gi, convert));
    return text([cutFrom(run, name, toPattern(run, subject)).piece]);
  });

export const STRING: Library = {
  'string.sub': pure(sub),
  'string.format': pure(format),
  'string.rep': pure(rep),
  'string.len': pure((run, subject = NIL) => length(run, subject)),
  'string.lower': recase('lower', (letters) => letters.toLowerCase()),
  'string.upper': recase('upper', (letters) => letters.toUpperCase()),
};
