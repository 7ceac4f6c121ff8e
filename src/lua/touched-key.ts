// What the script's own declared keys say about the holes in a key that it builds.
import { findTag } from '../keys/hash-tag.js';
import { hidingHoles, isNamedLikeId } from '../keys/hidden-tags.js';
import { isHole, signature, type HolePiece, type Pattern } from '../keys/pattern.js';
import { DECODED } from './library/codecs.js';
import { isLuaHole } from './run.js';

/** Text that the caller chose but that we could not follow: it may well be the tag of the declared keys. */
const isLost = ({ hole }: HolePiece): boolean =>
  isLuaHole(hole) && (hole.origin === 'cut' || hole.origin === 'unseen' || hole.via === DECODED);

/** A stored name behind the client's prefix is a whole key, like the declared ones that have this prefix. */
function isStoredKey(piece: HolePiece, before: Pattern, declared: readonly Pattern[]): boolean {
  const isStored = isLuaHole(piece.hole) && (piece.hole.origin === 'reply' || piece.hole.via === DECODED);
  if (!isStored || isNamedLikeId(piece)) return false;
  const prefix = signature(before);
  return declared.some((key) => findTag(key) && key.some((_, at) => signature(key.slice(0, at)) === prefix));
}

export function touchedKey(key: Pattern, declared: readonly Pattern[]): Pattern {
  const lost = findTag(key)?.tag.filter(isHole).find(isLost);
  if (lost) return [{ ...lost, hidesTag: true }];
  const hiding = new Set(declared.flatMap(hidingHoles).map(({ hole }) => hole.id));
  const firstHole = key.findIndex((piece) => isHole(piece) && isLuaHole(piece.hole));
  return key.map((piece, at) => {
    if (!isHole(piece)) return piece;
    const hidesTag =
      hiding.has(piece.hole.id) || (at === firstHole && isStoredKey(piece, key.slice(0, at), declared));
    return hidesTag ? { ...piece, hidesTag } : piece;
  });
}
