// Spellings of one family that give different keys for the same ids.
import { indexBy } from '../keys/collections.js';
import { hidingHoles } from '../keys/hidden-tags.js';
import { isHole, placeId, samePlace, type HolePiece } from '../keys/pattern.js';
import { lastName } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { isReadOnly } from '../redis/commands.js';
import type { Command } from '../sites/model.js';
import { familiesOf } from './families.js';
import { malformationsOf } from './malformed.js';
import type { Spelling } from './model.js';
import { perAnalysis } from './per-analysis.js';
import { hasWords } from './shape.js';
import { functionAt } from './source.js';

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
    /^(pattern|match)$/.test(lastName(piece.hole.label));
  return holes.some(
    (piece, index) => usual.tagged?.tag.some((own) => own === counterparts[index]) && mayHoldBraces(piece),
  );
}

const REMOVES = /^(del|unlink|getdel|rename(nx)?|dump)$/;

/**
 * Whether a function that uses the odd spelling knows of the usual one, as a migration does: it sends the same
 * command for both, or it moves the odd key to the usual one. Both in one batch are that batch's fault.
 */
function knowsBoth(odd: readonly Command[], usual: readonly Command[]): boolean {
  const moves = odd.some(({ name }) => isReadOnly(name)) && odd.some(({ name }) => REMOVES.test(name));
  const isTwin = (command: Command, other: Command): boolean => {
    if (other === command || (other.batch && command.batch && samePlace(other.batch, command.batch)))
      return true;
    // Two commands at one place come from a script, or from a wrapper whose callers know nothing of each other.
    if (samePlace(other.place, command.place)) return command.luaLine !== undefined;
    return other.name === command.name || (moves && !isReadOnly(other.name));
  };
  return odd.some((command) => usual.some((other) => isTwin(command, other)));
}

const commandsOf = (spellings: readonly Spelling[]): Command[] =>
  spellings.flatMap(({ uses }) => uses.map(({ command }) => command));

function mismatchesIn(project: Project, spellings: readonly Spelling[]): Mismatch[] {
  const usual = spellings.find(({ tagged }) => tagged);
  const odd = usual ? spellings.filter((one) => one.outline !== usual.outline && !mayMatch(one, usual)) : [];
  if (!usual || odd.length === 0) return [];
  const functionOf = ({ place }: Command): string => placeId(functionAt(project, place));
  const sound = indexBy(commandsOf(spellings.filter(({ outline }) => outline === usual.outline)), functionOf);
  const aware = new Set(
    [...indexBy(commandsOf(odd), functionOf)].flatMap(([id, own]) =>
      knowsBoth(own, sound.get(id) ?? []) ? own : [],
    ),
  );
  return odd
    .filter(({ uses }) => !uses.every(({ command }) => aware.has(command)))
    .map((spelling) => ({ spelling, usual }));
}

export const mismatchesOf = perAnalysis((analysis): readonly Mismatch[] => {
  const malformed = malformationsOf(analysis);
  return familiesOf(analysis)
    .all.filter(({ shape }) => hasWords(shape))
    .flatMap(({ spellings }) =>
      mismatchesIn(
        analysis.project,
        spellings.filter((spelling) => !malformed.has(spelling)),
      ),
    );
});
