// Braces that do not make the tag that their writer meant.
import { cutAt } from '../keys/hash-tag.js';
import { hidingHoles } from '../keys/hidden-tags.js';
import { fill, isHole, samePlace, type Pattern, type Place } from '../keys/pattern.js';
import { wordsOf } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { perAnalysis } from './per-analysis.js';
import { familiesOf } from './families.js';
import type { Spelling, Use } from './model.js';
import { isIdleParameter } from './source.js';

export interface Malformation {
  readonly kind: 'empty' | 'unclosed' | 'unopened' | 'placeholder' | 'lostValue';
  /** The text that holds the brace. */
  readonly place: Place;
  /** The placeholder's name, or what the lost value turned into. */
  readonly text?: string;
}

const LOST_VALUE = /\b(undefined|null|NaN)\b|\[object \w+\]/;
const NAME = /^[A-Za-z_][\w.]*$/;
const ID_WORD = /^(id|uuid|guid|uid|sid)$/;
/** `{nextId}` and `{byId}` say what the keys are for. */
const DESCRIBES_KEYS = /^(next|last|max|min|by|per)$/;

const literalText = (pattern: Pattern): string => fill(pattern, () => '\0');

/** Whether the other brace may be in text that the source does not show. */
const mayHoldBrace = (pattern: Pattern): boolean =>
  pattern.some(({ hole }) => hole && ['scan', 'cut', 'unseen'].includes(hole.origin));

function placeholderIn(project: Project, before: Pattern, tag: Pattern, place: Place): string | undefined {
  const written = tag.filter((piece) => isHole(piece) || samePlace(piece.place, place));
  const text = literalText(written);
  if (written.length < tag.length || text.includes('\0')) return undefined;
  // The syntax of interpolation, in quotes that do not interpolate.
  if (/[$#]$/.test(literalText(before)) && NAME.test(text)) return text;
  const isIdName = (name: string): boolean => {
    const words = wordsOf(name);
    return NAME.test(name) && ID_WORD.test(words.at(-1) ?? '') && !DESCRIBES_KEYS.test(words[0] ?? '');
  };
  const name = text.replace(/^\$/, '');
  return (
    name.split(/[:{$]/).find(isIdName) ??
    (NAME.test(name) && isIdleParameter(project, place, name.split('.', 1).join()) ? name : undefined)
  );
}

function malformationOf(project: Project, key: Pattern): Malformation | undefined {
  const open = cutAt(key, '{');
  if (!open) {
    const stray = cutAt(key, '}');
    const isSure = stray && !mayHoldBrace(stray.head) && hidingHoles(key).length === 0;
    return isSure ? { kind: 'unopened', place: stray.place } : undefined;
  }
  const { place } = open;
  const close = cutAt(open.tail, '}');
  if (!close) return mayHoldBrace(open.tail) ? undefined : { kind: 'unclosed', place };
  const content = literalText(close.head);
  if (content === '') return { kind: 'empty', place };
  const lost = LOST_VALUE.exec(content)?.[0];
  if (lost !== undefined) return { kind: 'lostValue', place, text: lost };
  const name = placeholderIn(project, open.head, close.head, place);
  return name === undefined ? undefined : { kind: 'placeholder', place, text: name };
}

/** Whether a key is only what `id ?? ''` gives for a missing id: the same argument has a sound spelling too. */
const isFallback = (project: Project, { command, key }: Use, { place }: Malformation): boolean =>
  command.keys.some(
    (other) =>
      samePlace(other.place, key.place) &&
      other.pattern.some((piece) => samePlace(piece.place, place)) &&
      !malformationOf(project, other.pattern),
  );

/** Each malformed spelling. Where only a fallback is malformed, there is no fault to report. */
export const malformationsOf = perAnalysis((analysis): ReadonlyMap<Spelling, Malformation | 'fallback'> => {
  const { project } = analysis;
  const found = new Map<Spelling, Malformation | 'fallback'>();
  for (const spelling of familiesOf(analysis).spellings) {
    const fault = /[{}]/.test(spelling.outline) ? malformationOf(project, spelling.pattern) : undefined;
    if (fault)
      found.set(spelling, spelling.uses.every((use) => isFallback(project, use, fault)) ? 'fallback' : fault);
  }
  return found;
});
