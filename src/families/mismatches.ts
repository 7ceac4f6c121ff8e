// Spellings of one family that give different keys for the same ids.
import { hidingHoles } from '../keys/hidden-tags.js';
import { isHole, samePlace, type HolePiece } from '../keys/pattern.js';
import { lastName } from '../keys/words.js';
import type { Analysis, Command } from '../sites/model.js';
import { familiesOf } from './families.js';
import { malformationsOf } from './malformed.js';
import type { Spelling } from './model.js';
import { hasWords } from './shape.js';
import { routineAt } from './source.js';

export interface Mismatch {
  readonly spelling: Spelling;
  /** The tagged spelling that the family mostly has. */
  readonly usual: Spelling;
}

/** Whether a hole of `spelling` may bring the braces that `usual` writes around its counterpart. */
function mayMatch({ pattern }: Spelling, usual: Spelling): boolean {
  const [holes, counterparts] = [pattern.filter(isHole), usual.pattern.filter(isHole)];
  const hiding = hidingHoles(pattern);
  const mayHoldBraces = (piece: HolePiece): boolean =>
    hiding.includes(piece) ||
    piece.hole.origin === 'scan' ||
    /^(key|pattern|match)$/.test(lastName(piece.hole.label));
  return holes.some(
    (piece, index) => usual.tagged?.tag.some((own) => own === counterparts[index]) && mayHoldBraces(piece),
  );
}

/**
 * Whether a command that uses the odd spelling knows of the usual one: its function sends the same command for
 * both, as a migration does. Both in one batch are that batch's fault.
 */
function knowsBoth({ project }: Analysis, command: Command, others: readonly Command[]): boolean {
  return others.some((other) => {
    if (other === command || (other.batch && command.batch && samePlace(other.batch, command.batch)))
      return true;
    // Two commands at one place come from a script, or from a wrapper whose callers know nothing of each other.
    if (samePlace(other.place, command.place)) return command.luaLine !== undefined;
    const isAlike = other.name === command.name && other.place.file === command.place.file;
    return isAlike && routineAt(project, other.place) === routineAt(project, command.place);
  });
}

export function mismatchesOf(analysis: Analysis): Mismatch[] {
  const malformed = malformationsOf(analysis);
  return familiesOf(analysis).all.flatMap((family) => {
    const spellings = family.spellings.filter((spelling) => !malformed.has(spelling));
    const usual = spellings.find(({ tagged }) => tagged);
    if (!usual || !hasWords(family.shape)) return [];
    const others = spellings
      .filter(({ outline }) => outline === usual.outline)
      .flatMap(({ uses }) => uses.map(({ command }) => command));
    return spellings
      .filter((spelling) => spelling.outline !== usual.outline && !mayMatch(spelling, usual))
      .filter(({ uses }) => !uses.every(({ command }) => knowsBoth(analysis, command, others)))
      .map((spelling) => ({ spelling, usual }));
  });
}
