// What a piece of a key stands for, going by its type, then its origin, then its name.
import { isNamedLikeId } from '../keys/hidden-tags.js';
import { lineage } from '../keys/holes.js';
import {
  isHole,
  type Hole,
  type HolePiece,
  type Pattern,
  type Piece,
  type TextPiece,
} from '../keys/pattern.js';
import { lastName, wordsOf } from '../keys/words.js';
import { memoise } from '../project/memo.js';

export type Role =
  /** One value for a whole deployment, or one of the few that the source names. */
  | 'fixed'
  /** A status, a boolean or a small enum. */
  | 'category'
  /** A day, a minute or another period. */
  | 'time'
  /** Chosen in order to spread the load. */
  | 'partition'
  | 'id';

/** A type with more values than this can cover the shards of most clusters. */
export const MAX_CATEGORIES = 16;

const BY_NAME: readonly (readonly [RegExp, Role])[] = [
  [
    /\b(date|day|today|week|month|year|hour|minute|window|period|ymd|yyyymm(dd)?)( (str|string|key|start|bucket))?$|\btime bucket$/,
    'time',
  ],
  [/\b(bucket|shard|partition|stripe|region|zone)s?( (id|index|idx|number|name|tag|of|for))?$/, 'partition'],
  [/^(is|has|should|can) |\b(status|tier|priority|severity|phase|enabled)$/, 'category'],
  [
    /\b(prefix|suffix|namespace|ns|env|environment|version)$|^((queue|app|service) )?name$|^(field|part|section|setting|type|kind)$/,
    'fixed',
  ],
];

/** The words of the name that an expression ends in, with spaces between them. */
export const nameIn = (expression: string): string => wordsOf(lastName(expression)).join(' ');

const roleOfName = memoise((expression: string): Role | undefined => {
  const name = nameIn(expression);
  return BY_NAME.find(([names]) => names.test(name))?.[1];
});

const namedRole = ({ expression = '', hole }: Piece): Role | undefined =>
  roleOfName(expression) ?? (hole && roleOfName(hole.label));

const isConstantName = (expression = ''): boolean => /^[A-Z][A-Z\d_]+$|^[A-Z]\w*\.[A-Z]\w*$/.test(expression);

export const isNamedConstant = ({ expression }: Piece): boolean => isConstantName(expression);

const WHOLE_INSTANT = /^(now|Date|getTime|valueOf|toISOString|toJSON|hrtime|bigint|unix)$/;
const PART_OF_DATE = /^(get(UTC)?(FullYear|Month|Date|Day|Hours|Minutes)|to(Locale)?DateString|toISODate)$/;
const CUTS_TIME = /^(\/|%|slice|subs|split|start|\w*[fF]ormat)/;
const COMPARISON = /^[<>]=?$/;

const isTime = ({ origin, via = '' }: Hole): boolean =>
  origin === 'clock' || PART_OF_DATE.test(via) || via === 'toISOString';

/** The role of a value that is computed from times and nothing else. An instant is as good as an id. */
function roleOfTime(hole: Hole): Role | undefined {
  const isOnlyTime = (part: Hole): boolean =>
    isTime(part) || (part.from.length > 0 && part.from.every(isOnlyTime));
  if (!isOnlyTime(hole)) return undefined;
  const isCut = [...lineage(hole)].some(({ via = '' }) => CUTS_TIME.test(via) || PART_OF_DATE.test(via));
  return isCut || !WHOLE_INSTANT.test(hole.via ?? '') ? 'time' : 'id';
}

function roleOfHole(piece: HolePiece): Role {
  const { hole } = piece;
  if (hole.origin === 'environment' || isConstantName(lastName(hole.label))) return 'fixed';
  if (hole.via === '%' || hole.label.includes('%')) return 'partition';
  if (COMPARISON.test(hole.via ?? '')) return 'category';
  const isUnseenSetting = hole.origin === 'unseen' && !isNamedLikeId(piece);
  return roleOfTime(hole) ?? namedRole(piece) ?? (isUnseenSetting ? 'fixed' : 'id');
}

/** Literal text has the role of the expression that it was put in for, if that is an id, a time or a partition. */
function roleOfText({ expression = '', text }: TextPiece): Role {
  const isCounter = /^([i-n]|index)$/.test(expression) && /^\d+$/.test(text);
  if (isCounter || /%|\brandom/.test(expression)) return 'partition';
  if (isConstantName(lastName(expression)) && !expression.endsWith(']')) return 'fixed';
  const role = roleOfName(expression);
  if (role === 'time' || role === 'partition') return role;
  return /^(?!app|service|client)(\w+ )*(id|page)$/.test(nameIn(expression)) ? 'id' : 'fixed';
}

/** A typed parameter has the role of its type, whatever this caller passes. */
export function roleOf(piece: Piece): Role {
  const { domain, expression } = piece;
  if (!domain || isConstantName(expression)) return isHole(piece) ? roleOfHole(piece) : roleOfText(piece);
  if (domain.length === 1) return 'fixed';
  return domain.length > MAX_CATEGORIES || namedRole(piece) === 'partition' ? 'partition' : 'category';
}

/** Whether a name says that the literal passed for it is one of a few. */
export const isNamedLikeCategory = ({ expression = '' }: Piece): boolean =>
  roleOfName(expression) === 'category' || /\b(state|role|plan|level)$/.test(nameIn(expression));

/** Whether a tag's text names one part of something that is split on purpose, as `region-eu` does. */
export const namesPartition = (text: string): boolean =>
  /(^|:)(region|zone|shard|bucket|partition)([-_:.=][a-z\d]|\d)/i.test(text);

/**
 * The pieces that give a pattern one key for each of ever more things. A wildcard only finds keys, and a word
 * that is passed as an id names one fixed key.
 */
export const idsIn = (pattern: Pattern): Piece[] =>
  pattern.filter(
    (piece) =>
      (isHole(piece) ? piece.hole.origin !== 'scan' : /^\d+$|\d\d/.test(piece.text)) &&
      roleOf(piece) === 'id',
  );

/** What the source calls a piece that is filled in. */
export const labelOf = ({ hole, expression }: Piece): string => hole?.label ?? expression ?? '';

const TENANT = /^(tenant|org|organi[sz]ation|workspace|company)( (id|slug))?$/;

/** Whether a tag holds a tenant's id and nothing else that varies. */
export function isTenantTag(tag: Pattern): boolean {
  const holes = tag.filter(isHole);
  return (
    holes.length > 0 && holes.every(({ hole }) => TENANT.test(nameIn(hole.label.replace(/\._?id$/, ''))))
  );
}
