import { dataTypeOf } from '../src/families/data-types.js';
import { familiesOf } from '../src/families/families.js';
import type { Family, Use } from '../src/families/model.js';
import { idsIn, roleOf } from '../src/families/roles.js';
import { isNamedLikeId } from '../src/keys/hidden-tags.js';
import { lineage } from '../src/keys/holes.js';
import { constantText, isHole, show, type HolePiece } from '../src/keys/pattern.js';
import type { Command } from '../src/sites/model.js';
import type { Finding, Rule } from './rule.js';
import { quote } from './shared/evidence.js';
import { oncePerPlace } from './shared/once.js';

const ADDS = /^(zadd|zincrby|geoadd|xadd|sadd|hm?set|hsetnx|hincrby(float)?)$/;
const TRIMS = /rem|pop|del|trim|expire|^(unlink|rename(nx)?|smove)$/;
const TRIM_OPTION = /^(MAXLEN|MINID|TRIM)$/i;
const NAMES_MEMBER = /(player|member|visitor|nickname)(\.?name)?$/i;

const trims = ({ name, values }: Command): boolean =>
  TRIMS.test(name) || values.some((value) => TRIM_OPTION.test(constantText(value) ?? ''));

/** Every entry of a stream is new; elsewhere it takes an id as the member, or as the field of a hash. */
function addsMember({ name, values }: Command): boolean {
  if (!ADDS.test(name)) return false;
  const members = dataTypeOf(name) === 'hash' ? values.slice(0, 1) : values;
  const isId = (piece: HolePiece): boolean => isNamedLikeId(piece) || NAMES_MEMBER.test(piece.hole.label);
  return name === 'xadd' || members.flatMap(idsIn).some(isId);
}

function hotKey({ spellings, writers }: Family): Finding<'hot'>[] {
  const [{ pattern, place }] = spellings;
  // A prefix or a setting leaves one key; a hole at the end names one of several.
  const isFixed = pattern.every((piece) => roleOf(piece) === 'fixed') && !pattern.at(-1)?.hole;
  const adding = isFixed && !writers.some(trims) ? writers.find(addsMember) : undefined;
  if (!adding) return [];
  const data = {
    key: quote(show(pattern)),
    operation: adding.name.toUpperCase(),
    type: dataTypeOf(adding.name) ?? 'key',
  };
  return [{ place, messageId: 'hot', data }];
}

/** A draw among partitions, as opposed to the new id of a new entity. */
const isDrawn = ({ hole, expression = '' }: HolePiece): boolean =>
  [...lineage(hole)].some(
    ({ origin, label }) => origin === 'random' && (/random(Int)?\(/.test(label) || expression.endsWith(')')),
  );

function randomPartition({ command, key: { pattern } }: Use): Finding<'random'>[] {
  const drawn = command.name === 'xadd' ? pattern.filter(isHole).find(isDrawn) : undefined;
  const id = drawn && command.values.flatMap(idsIn).find(isNamedLikeId);
  return id
    ? [
        {
          place: drawn.place,
          messageId: 'random',
          data: { key: quote(show(pattern)), id: quote(id.hole.label) },
        },
      ]
    : [];
}

export const noHotKey: Rule<'hot' | 'random'> = {
  name: 'no-hot-key',
  description: 'Disallow one fixed key that takes a member for every id and is never trimmed',
  preset: 'strict',
  severity: 'error',
  messages: {
    hot: '{{operation}} adds to the one {{type}} {{key}} for every id, and nothing trims it, so one shard holds and serves it all. Partition it by a stable hash of the id, or trim it.',
    random:
      '{{key}} picks its partition at random, so the events of one {{id}} go to several streams and lose their order. Partition by a stable hash of {{id}}.',
  },
  check(analysis) {
    const { all, spellings } = familiesOf(analysis);
    return oncePerPlace<'hot' | 'random'>([
      ...all.flatMap(hotKey),
      ...spellings.flatMap(({ uses }) => uses.flatMap(randomPartition)),
    ]);
  },
};
