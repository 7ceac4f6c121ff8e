// Finds the hash tag of a pattern.
import { isHole, type Pattern, type Piece, type Place } from './pattern.js';

/** A pattern cut at the braces that the server would use, given that its holes hold none. */
export interface TaggedPattern {
  readonly before: Pattern;
  readonly tag: Pattern;
  readonly after: Pattern;
  /** The text that holds the opening brace. */
  readonly place: Place;
}

interface Cut {
  readonly head: Piece[];
  readonly tail: Piece[];
  readonly place: Place;
}

/** Splits a pattern around the first occurrence of a character in its literal text. */
export function cutAt(pattern: Pattern, character: string): Cut | undefined {
  for (const [index, piece] of pattern.entries()) {
    if (isHole(piece) || !piece.text.includes(character)) continue;
    const at = piece.text.indexOf(character);
    return {
      head: [...pattern.slice(0, index), { ...piece, text: piece.text.slice(0, at) }],
      tail: [{ ...piece, text: piece.text.slice(at + character.length) }, ...pattern.slice(index + 1)],
      place: piece.place,
    };
  }
  return undefined;
}

const hasContent = (piece: Piece): boolean => isHole(piece) || piece.text !== '';

export function findTag(pattern: Pattern): TaggedPattern | undefined {
  const open = cutAt(pattern, '{');
  const close = open && cutAt(open.tail, '}');
  const tag = close?.head.filter(hasContent);
  if (!open || !close || !tag?.length) return undefined;
  return { before: open.head, tag, after: close.tail, place: open.place };
}

/** The part of a key that decides its slot. */
export const hashedPart = (pattern: Pattern): Pattern => findTag(pattern)?.tag ?? pattern;
