// What a piece of a key stands for, going by its type, then its origin, then its name.
import { isNamedLikeId } from '../keys/hidden-tags.js';
import { isHole, type HolePiece, type Pattern, type Piece } from '../keys/pattern.js';
import { lastName, wordsOf } from '../keys/words.js';
import { memoise } from '../project/memo.js';

export type Role =
  /** One value for a whole deployment, or one of the few that the source names. */
  | 'fixed'
  /** A status, a boolean or a small enum. */
  | 'category'
  | 'time'
  /** Chosen in order to spread the load. */
  | 'partition'
  | 'id';

/** A type with more values than this can cover the shards of most clusters. */
const MAX_CATEGORIES = 16;

const BY_NAME: readonly (readonly [RegExp, Role])[] = [
  [/\b(bucket|shard|partition|stripe|region|zone)( (id|index|number|name|of|for))?$/, 'partition'],
  [/^(is|has|should|can) |\b(status|tier|priority|severity|phase|enabled)$/, 'category'],
  [
    /\b(date|day|today|week|month|year|hour|minute|window|period|ymd|yyyymm(dd)?)( (str|string|key|start))?$/,
    'time',
  ],
  [
    /\b(prefix|suffix|namespace|ns|env|environment|version)$|^((queue|app|service) )?name$|^(field|part|section|setting|type|kind)$/,
    'fixed',
  ],
];

const roleOfName = memoise((expression: string): Role | undefined => {
  const name = wordsOf(lastName(expression)).join(' ');
  return BY_NAME.find(([names]) => names.test(name))?.[1];
});

const namedRole = ({ expression = '', hole }: Piece): Role | undefined =>
  roleOfName(expression) ?? (hole && roleOfName(hole.label));

const isConstantName = (expression = ''): boolean => /^[A-Z][A-Z\d_]+$|^[A-Z]\w*\.[A-Z]\w*$/.test(expression);

function roleOfHole(piece: HolePiece): Role {
  const { origin, label } = piece.hole;
  if (origin === 'environment' || isConstantName(lastName(label))) return 'fixed';
  if (label.includes('%')) return 'partition';
  if (origin === 'clock') return 'time';
  return namedRole(piece) ?? (origin === 'unseen' && !isNamedLikeId(piece) ? 'fixed' : 'id');
}

/** Literal text has the role of the typed parameter that it was passed for, whatever this caller passes. */
export function roleOf(piece: Piece): Role {
  const { domain, expression } = piece;
  if (!domain || isConstantName(expression)) return isHole(piece) ? roleOfHole(piece) : 'fixed';
  if (domain.length === 1) return 'fixed';
  return domain.length > MAX_CATEGORIES || namedRole(piece) === 'partition' ? 'partition' : 'category';
}

/** What a parameter's name says that a caller's literal stands for. */
export function roleOfLiteral(piece: Piece): Role | undefined {
  if (piece.expression === undefined || isConstantName(piece.expression)) return undefined;
  const name = wordsOf(lastName(piece.expression));
  return (
    namedRole(piece) ?? (name.at(-1) === 'id' && !/^(app|service)/.test(name[0] ?? '') ? 'id' : undefined)
  );
}

/** The holes that give a pattern one key for each of ever more things. A wildcard only finds keys. */
export const idsIn = (pattern: Pattern): HolePiece[] =>
  pattern.filter(isHole).filter((piece) => piece.hole.origin !== 'scan' && roleOf(piece) === 'id');
