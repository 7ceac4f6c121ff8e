// Spellings of one family that give different keys for the same ids.
import { groupBy, indexBy, type NonEmpty } from '../keys/collections.js';
import { hidingHoles } from '../keys/hidden-tags.js';
import { isHole, placeId, samePlace, type HolePiece } from '../keys/pattern.js';
import { lastName } from '../keys/words.js';
import type { Project } from '../project/project.js';
import { isReadOnly } from '../redis/commands.js';
import { assemblyOf } from './assembly.js';
import { familiesOf } from './families.js';
import { malformationsOf } from './malformed.js';
import type { Spelling, Use } from './model.js';
import { perAnalysis } from './per-analysis.js';
import { hasWords } from './shape.js';
import { functionAt } from './source.js';
import { isElementAt } from './variables.js';

interface Mismatch {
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
const ON_CHANNEL = /^s(publish|(un)?subscribe)$/;

const senderOf = (project: Project, { command }: Use): string => placeId(functionAt(project, command.place));

const writerOf = (project: Project, { key }: Use): string =>
  placeId(functionAt(project, assemblyOf(project, key.pattern) ?? key.place));

/**
 * Whether a function that sends an odd spelling knows of the usual one, as a migration does: it sends the same
 * command for both, or it moves the odd key to the usual one. Both in one batch are that batch's fault.
 */
function knowsBoth(project: Project, odd: NonEmpty<Use>, usual: readonly Use[]): boolean {
  const names = odd.map(({ command }) => command.name);
  const moves = names.some(isReadOnly) && names.some((name) => REMOVES.test(name));
  const areTwins = (use: Use, twin: Use): boolean => {
    const [{ command, key }, { command: other }] = [use, twin];
    if (other === command || (other.batch && command.batch && samePlace(other.batch, command.batch)))
      return true;
    if (!samePlace(other.place, command.place))
      return other.name === command.name || (moves && !isReadOnly(other.name));
    // One call sends both from a script or a loop. In a wrapper, its callers may know nothing of each other.
    return (
      command.luaLine !== undefined ||
      isElementAt(project, key.place) ||
      writerOf(project, use) === writerOf(project, twin)
    );
  };
  return odd.some((use) => usual.some((twin) => areTwins(use, twin)));
}

const usesOf = (spellings: readonly Spelling[]): Use[] => spellings.flatMap(({ uses }) => uses);

function mismatchesIn(project: Project, spellings: readonly Spelling[]): Mismatch[] {
  const usual = spellings.find(({ tagged }) => tagged);
  const odd = usual ? spellings.filter((one) => one.outline !== usual.outline && !mayMatch(one, usual)) : [];
  if (!usual || odd.length === 0) return [];
  const sound = indexBy(usesOf(spellings.filter(({ outline }) => outline === usual.outline)), (use) =>
    senderOf(project, use),
  );
  const deliberate = new Set(
    groupBy(usesOf(odd), (use) => senderOf(project, use) + writerOf(project, use))
      .filter((uses) => knowsBoth(project, uses, sound.get(senderOf(project, uses[0])) ?? []))
      .flat(),
  );
  return odd
    .filter(({ uses }) => !uses.every((use) => deliberate.has(use)))
    .map((spelling) => ({ spelling, usual }));
}

/** Channels have names of their own, apart from keys. */
const isChannel = ({ uses }: Spelling): boolean => uses.every(({ command }) => ON_CHANNEL.test(command.name));

export const mismatchesOf = perAnalysis((analysis): readonly Mismatch[] => {
  const malformed = malformationsOf(analysis);
  return familiesOf(analysis)
    .all.filter(({ shape }) => hasWords(shape))
    .flatMap(({ spellings }) =>
      groupBy(
        spellings.filter((spelling) => !malformed.has(spelling)),
        isChannel,
      ),
    )
    .flatMap((spellings) => mismatchesIn(analysis.project, spellings));
});
