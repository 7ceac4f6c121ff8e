// A name in a tag where its value was meant: `{userId}` for `{${userId}}`.
import type { TaggedPattern } from '../keys/hash-tag.js';
import { fill, isHole, samePlace, type Pattern, type Place } from '../keys/pattern.js';
import { wordsOf } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { reachOfLocal, textAt } from './source.js';

const NAME = /^[A-Za-z_]\w*(\.[A-Za-z_#]\w*)*$/;
const ID_WORD = /^(id|uuid|guid|uid|sid)$/;
/** `{nextId}` and `{byId}` say what the keys are for. */
const DESCRIBES_KEYS = /^(next|last|max|min|by|per)$/;

export const literalText = (pattern: Pattern): string => fill(pattern, () => '\0');

function isIdName(name: string): boolean {
  const words = wordsOf(name);
  return ID_WORD.test(words.at(-1) ?? '') && !DESCRIBES_KEYS.test(words[0] ?? '');
}

const countOf = (name: string, text: string): number =>
  text.split(/[^\w$]+/).filter((word) => word === name || word === `$${name}`).length;

const MAX_LINE = 200;

/** Backticks around no value hint at a lost `$`, unless the variable comes next, as what the key stores. */
function isNeedlessTemplate(project: Project, place: Place, name: string): boolean {
  const [rest = ''] = textAt(project, { ...place, start: place.end, end: place.end + MAX_LINE }).split(
    /[\n;]/,
    1,
  );
  return textAt(project, place).startsWith('`') && countOf(name, rest) === 0;
}

/** The name that a tag spells out by mistake, if there is one. */
export function placeholderIn(
  project: Project,
  { before, tag, after, place }: TaggedPattern,
): string | undefined {
  // Text that a variable put in the tag is a value, whatever it looks like.
  const text = tag
    .map((piece) => (!isHole(piece) && samePlace(piece.place, place) ? piece.text : '\0'))
    .join('');
  const lead = literalText(before).at(-1) ?? '';
  // The syntax of interpolation, in quotes that do not interpolate.
  if (/[$#]/.test(lead) && NAME.test(text)) return text;
  const isFixedKey = ![...before, ...tag, ...after].some(isHole);
  const isMeantAsValue = (name: string): boolean => {
    const [root = '', member] = name.split('.');
    if (root === 'this') return member !== undefined;
    const reach = reachOfLocal(project, place, root);
    const isIdle = reach !== undefined && countOf(root, reach) === countOf(root, textAt(project, place));
    // Beside a value, a name is most likely its label; after a slash, it is part of a route.
    if (text.includes('\0') || lead === '/') return isIdle && isIdName(name);
    if (isIdName(name)) return true;
    if (reach === undefined || name !== text.replace(/^\$/, '')) return false;
    return isIdle || member !== undefined || (isFixedKey && isNeedlessTemplate(project, place, root));
  };
  return text
    .split(/[:{$]/)
    .filter((name) => NAME.test(name))
    .find(isMeantAsValue);
}
