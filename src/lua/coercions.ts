// Lua's conversions between strings and numbers.
import { constantText, holesOf, isHole, signature, type Hole, type Pattern } from '../keys/pattern.js';
import { MAX_TEXT_LENGTH } from './limits.js';
import type { Run } from './run.js';
import { constantOf, number, plus, sumId, unknownSum, type Sum } from './sums.js';
import { single, text, type Atom, type Value } from './values.js';

const NUMERAL = /^\s*[+-]?(?:0x[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*$/i;

/** Lua writes a number with `%.14g`. */
const PRINTED_DIGITS = 14;

export function holesIn(atom: Atom): Hole[] {
  if (atom.kind === 'text') return holesOf(atom.pattern);
  if (atom.kind === 'unknown') return [atom.piece.hole];
  return atom.kind === 'number' ? atom.terms.map(({ hole }) => hole) : [];
}

export function toPattern(run: Run, atom: Atom | undefined): Pattern | undefined {
  if (atom?.kind === 'text') return atom.pattern;
  if (atom?.kind === 'unknown') return [atom.piece];
  if (atom?.kind !== 'number') return undefined;
  const [first, second] = atom.terms;
  if (!first) return run.text(String(Number(atom.constant.toPrecision(PRINTED_DIGITS)))).pattern;
  const isPlain = !second && first.times === 1 && atom.constant === 0;
  const hole = isPlain ? first.hole : run.hole('number', 'n', { meaning: sumId(atom), from: holesIn(atom) });
  return [{ hole, place: run.place, hidesTag: false }];
}

/** Gives nothing for what is certainly not a number. */
export function toSum(run: Run, atom: Atom | undefined): Sum | undefined {
  if (atom?.kind === 'number') return atom;
  if (atom?.kind === 'builtin') return unknownSum(run.hole('number', atom.name, { meaning: atom.name }));
  const pattern = toPattern(run, atom);
  if (!pattern) return undefined;
  const content = constantText(pattern);
  if (content !== undefined) return NUMERAL.test(content) ? number(Number(content)) : undefined;
  const [first, second] = pattern.filter((piece) => isHole(piece) || piece.text !== '');
  if (first?.hole && !second) return unknownSum(first.hole);
  return unknownSum(
    run.hole('number', 'n', { meaning: `number ${signature(pattern)}`, from: holesOf(pattern) }),
  );
}

export function knownNumber(run: Run, atom: Atom | undefined): number | undefined {
  const sum = toSum(run, atom);
  return sum && constantOf(sum);
}

export function knownText(run: Run, atom: Atom | undefined): string | undefined {
  const pattern = toPattern(run, atom);
  return pattern && constantText(pattern);
}

export const knownTextOf = (run: Run, value: Value | undefined): string | undefined =>
  knownText(run, single(value));

export function lengthOf(run: Run, pattern: Pattern): Sum {
  const lengthOfHole = (hole: Hole): Sum =>
    unknownSum(run.hole('number', `#${hole.label}`, { meaning: `length ${hole.id}`, from: [hole] }), true);
  return pattern.reduce(
    (sum, piece) =>
      plus(sum, isHole(piece) ? lengthOfHole(piece.hole) : number(Buffer.byteLength(piece.text))),
    number(0),
  );
}

export function join(run: Run, patterns: readonly Pattern[]): Atom {
  const pattern = patterns.flat();
  run.spend(pattern.length);
  const length = pattern.reduce((sum, piece) => sum + (isHole(piece) ? 1 : piece.text.length || 1), 0);
  if (length <= MAX_TEXT_LENGTH) return text(pattern);
  return run.unseen(`builds a string of more than ${MAX_TEXT_LENGTH} characters`);
}
