// Lua's string patterns, run over text with holes. A hole is taken for an id that holds none of the separators
// that the pattern looks for; where a match hangs on more than that, the answer is `unsure`.
import { isHole } from '../../keys/pattern.js';
import { MAX_PATTERN_LENGTH } from '../limits.js';
import type { Run } from '../run.js';
import type { Cells } from './characters.js';

interface CharacterStep {
  readonly accepts: RegExp;
  readonly quantifier: string;
  /** Whether it takes a whole hole; nothing if that hangs on the hole's text. */
  readonly takesHole: boolean | undefined;
}

interface Matcher {
  readonly anchored: boolean;
  readonly steps: readonly (CharacterStep | '(' | ')' | '$')[];
}

type Range = readonly [start: number, end: number];

export interface Match {
  readonly whole: Range;
  readonly captures: readonly Range[];
}

const CLASSES: Partial<Record<string, string>> = {
  a: 'A-Za-z',
  c: '\\0-\\x1f\\x7f',
  d: '0-9',
  l: 'a-z',
  p: '!-/:-@\\[-`{-~',
  s: '\\s',
  u: 'A-Z',
  w: 'A-Za-z0-9',
  x: '0-9A-Fa-f',
};

/** A class that takes all of these takes any id, and one that takes none takes no id. */
const ID_SAMPLES = ['0', '9', 'a', 'z', 'A', 'Z'];
/** A parenthesis, the final `$`, or a class, a set or a character with its quantifier. */
const TOKEN = /[()]|\$$|(%.|\[\^?(?:%.|[^%])(?:%.|[^%\]])*\]|.)([*+?-]?)/gs;
/** Captures of a position, back references, balanced pairs, frontiers and negated classes. */
const UNSUPPORTED = /\(\)|%[\dbfzA-Z]/;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A class or an escape, a range, or one character. */
const SET_MEMBER = /%(.)|(.)-([^%])|./gs;

function setOf(members: string): string {
  return members.replace(SET_MEMBER, (member, name?: string, low?: string, high?: string) => {
    if (low && high) return low <= high ? `${escaped(low)}-${escaped(high)}` : '';
    return name ? (CLASSES[name] ?? escaped(name)) : escaped(member);
  });
}

function stepOf(token: string, quantifier: string): CharacterStep {
  const [, negation = '', members = token] =
    token === '.' ? ['', '^', ''] : (/^\[(\^?)(.+)\]$/s.exec(token) ?? []);
  const accepts = new RegExp(`[${negation}${setOf(members)}]`);
  const idCharacters = ID_SAMPLES.filter((character) => accepts.test(character)).length;
  const isLiteral = token.length === 1 && token !== '.';
  const takesAll = negation !== '' && idCharacters === ID_SAMPLES.length && /[*+-]/.test(quantifier);
  return {
    accepts,
    quantifier,
    takesHole: takesAll || (isLiteral || idCharacters === 0 ? false : undefined),
  };
}

export function compile(source: string, plain = false): Matcher | undefined {
  if (source.length > MAX_PATTERN_LENGTH) return undefined;
  // Keys do not nest their braces, so a balanced pair ends at the first closing one.
  const pattern = plain ? source.replace(/\W/g, '%$&') : source.replaceAll('%b{}', '{[^{}]*}');
  if (UNSUPPORTED.test(pattern)) return undefined;
  const anchored = pattern.startsWith('^');
  const steps = [...pattern.slice(Number(anchored)).matchAll(TOKEN)].map(([mark, token, quantifier = '']) =>
    token === undefined ? (mark as '(' | ')' | '$') : stepOf(token, quantifier),
  );
  return { anchored, steps };
}

export function search(
  run: Run,
  { anchored, steps }: Matcher,
  cells: Cells,
  from: number,
): Match | 'unsure' | undefined {
  const marks: number[] = [];
  const attempt = { isUnsure: false };
  const takes = ({ accepts, takesHole }: CharacterStep, at: number): boolean => {
    const cell = cells[at];
    run.spend();
    if (cell && isHole(cell)) attempt.isUnsure ||= takesHole === undefined;
    return cell !== undefined && (isHole(cell) ? takesHole === true : accepts.test(cell.text));
  };
  const endOfMatch = (stepAt: number, at: number): number | undefined => {
    const step = steps[stepAt];
    marks[stepAt] = at;
    if (step === undefined) return at;
    if (typeof step === 'string')
      return step === '$' && at < cells.length ? undefined : endOfMatch(stepAt + 1, at);
    const least = step.quantifier === '' || step.quantifier === '+' ? 1 : 0;
    const limit = step.quantifier === '' || step.quantifier === '?' ? 1 : Infinity;
    let most = 0;
    while (most < limit && takes(step, at + most)) most++;
    for (let tried = 0; tried <= most - least; tried++) {
      const end = endOfMatch(stepAt + 1, at + (step.quantifier === '-' ? tried : most - tried));
      if (end !== undefined) return end;
    }
    return undefined;
  };
  for (let start = from; start <= (anchored ? from : cells.length); start++) {
    const end = endOfMatch(0, start);
    if (attempt.isUnsure) return 'unsure';
    if (end !== undefined) return { whole: [start, end], captures: capturesOf(steps, marks) };
  }
  return undefined;
}

function capturesOf(steps: Matcher['steps'], marks: readonly number[]): Range[] {
  const captures: [number, number][] = [];
  const open: [number, number][] = [];
  for (const [stepAt, at] of marks.entries()) {
    if (steps[stepAt] === '(') {
      const capture: [number, number] = [at, at];
      captures.push(capture);
      open.push(capture);
    } else if (steps[stepAt] === ')') {
      open.pop()?.splice(1, 1, at);
    }
  }
  return captures;
}
