// A key pattern as something that text can be matched against.
import { isHole, type Pattern } from '../keys/pattern.js';
import { fitsParts } from '../keys/wildcards.js';

/** The literal texts of a pattern, with a hole between each two. */
export type Template = readonly string[];

export function templateOf(pattern: Pattern): Template {
  const texts = [''];
  for (const piece of pattern) texts.push(isHole(piece) ? '' : `${texts.pop() ?? ''}${piece.text}`);
  return texts;
}

const depthOf = (template: Template): number => template.join('').split(':').length;

/**
 * Whether a match pattern finds keys of a family: its wildcards cover the family's text, or it spells out
 * some of the family's ids, as `user:admin:*` does for `user:${role}:${id}`.
 */
export const finds = (scan: Template, family: Template): boolean =>
  fitsParts(scan, family.join('\0')) ||
  (family[0] !== '' && depthOf(scan) === depthOf(family) && fitsParts(family, scan.join('\0')));
