import { isIdName } from '../keys/hidden-tags.js';
import { remedyFor, type Remedy } from '../keys/remedy.js';
import type { Witness } from '../keys/witness.js';
import type { Site } from './model.js';

/** Commands that mean the same when they are sent once for each key. */
const WORKS_KEY_BY_KEY =
  /^(MGET|MSET|DEL|UNLINK|EXISTS|TOUCH|JSON\.MGET|JSON\.MSET|TS\.MADD|XREAD|XREADGROUP|SS?(UN)?SUBSCRIBE)$/;

export const isAtomic = ({ kind, operation }: Site): boolean =>
  kind !== 'pipeline' && !(kind === 'command' && WORKS_KEY_BY_KEY.test(operation));

export function remedyOf(site: Site, witness: Witness): Remedy {
  const remedy = remedyFor(witness.patterns, isAtomic(site));
  // What the keys of a batch share may be the name of an index or a cache, and that as a tag is a hot shard.
  const isSetting = remedy.kind === 'tag' && remedy.hole !== undefined && !isIdName(remedy.hole.label);
  return isSetting && !isAtomic(site) && site.keys.some(({ repeated }) => repeated)
    ? { kind: 'split' }
    : remedy;
}
