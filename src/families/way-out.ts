// Keeps the advice for a crossing from naming a tag that the rules about crowded tags would report.
import { findTag } from '../keys/hash-tag.js';
import { holesOf, isHole, type Hole, type Pattern, type Piece } from '../keys/pattern.js';
import type { Remedy } from '../keys/remedy.js';
import type { Witness } from '../keys/witness.js';
import type { Site } from '../sites/model.js';
import { isAtomic, remedyOf } from '../sites/remedies.js';
import { idsIn, isTenantTag, roleOf } from './roles.js';

const holds = (key: Pattern, hole: Hole): boolean => holesOf(key).some(({ id }) => id === hole.id);

const spreads = (piece: Piece): boolean => /^(id|partition)$/.test(roleOf(piece)) && !isTenantTag([piece]);

/** Whether a value, as the tag, would gather keys that grow with other ids. */
function crowds(hole: Hole, keys: readonly Pattern[]): boolean {
  const pieces = keys.flat().filter(isHole);
  const own = pieces.find((piece) => piece.hole.id === hole.id);
  return own !== undefined && !spreads(own) && idsIn(pieces).some((piece) => piece.hole?.id !== hole.id);
}

/** `hole`, or an id in all the keys that spreads them better. A tag that is written already is kept. */
export function bestTag(hole: Hole, keys: readonly Pattern[]): Hole {
  if (!crowds(hole, keys) || keys.some((key) => holds(findTag(key)?.tag ?? [], hole))) return hole;
  const ids = holesOf(idsIn(keys[0] ?? []).filter(spreads)).filter(({ origin }) => origin !== 'clock');
  return ids.find((id) => keys.every((key) => holds(key, id))) ?? hole;
}

export function wayOutOf(site: Site, witness: Witness): Remedy {
  const remedy = remedyOf(site, witness);
  if (remedy.kind !== 'tag' || !remedy.hole) return remedy;
  const keys = [...witness.patterns, ...site.keys.map(({ pattern }) => pattern)];
  const hole = bestTag(remedy.hole, keys);
  return !isAtomic(site) && crowds(hole, keys) ? { kind: 'split' } : { kind: 'tag', hole };
}
