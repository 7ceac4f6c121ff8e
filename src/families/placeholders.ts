// A name in a tag where its value was meant: `{userId}` for `{${userId}}`.
import type { TaggedPattern } from '../keys/hash-tag.js';
import { isIdName } from '../keys/hidden-tags.js';
import { fill, isHole, samePlace, type Pattern } from '../keys/pattern.js';
import { wordsOf } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { textAt } from './source.js';
import { isUnused, localAt } from './variables.js';

const NAME = /^[A-Za-z_]\w*(\.[A-Za-z_#]\w*)*$/;
const ID_WORD = /^(id|uuid|guid|uid|sid)$/;
/** `{nextId}` and `{byId}` say what the keys are for. */
const DESCRIBES_KEYS = /^(next|last|max|min|by|per)$/;

export const literalText = (pattern: Pattern): string => fill(pattern, () => '\0');

function isSurelyId(name: string): boolean {
  const words = wordsOf(name);
  return ID_WORD.test(words.at(-1) ?? '') && !DESCRIBES_KEYS.test(words[0] ?? '');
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
  // Backticks around no value hint at a lost `$`.
  const isNeedlessTemplate =
    ![...before, ...tag, ...after].some(isHole) && textAt(project, place).startsWith('`');
  const isMeantAsValue = (name: string): boolean => {
    const [root = '', member] = name.split('.');
    if (root === 'this') return member !== undefined;
    const local = localAt(project, place, root);
    const isIdle = local !== undefined && isUnused(local, root);
    // Beside a value, a name is most likely its label; after a slash, it is part of a route.
    if (text.includes('\0') || lead === '/') return isIdle && isSurelyId(name);
    if (isSurelyId(name)) return true;
    if (!local || name !== text.replace(/^\$/, '')) return false;
    return isIdle || member !== undefined || (isNeedlessTemplate && isIdName(name));
  };
  return text
    .split(/[:{$]/)
    .filter((name) => NAME.test(name))
    .find(isMeantAsValue);
}
