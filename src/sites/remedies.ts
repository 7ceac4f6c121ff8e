import { remedyFor, type Remedy } from '../keys/remedy.js';
import type { Witness } from '../keys/witness.js';
import type { Site } from './model.js';

/** Commands that mean the same when they are sent once for each key. */
const WORKS_KEY_BY_KEY =
  /^(MGET|MSET|DEL|UNLINK|EXISTS|TOUCH|JSON\.MGET|JSON\.MSET|TS\.MADD|XREAD|XREADGROUP|SS?(UN)?SUBSCRIBE)$/;

export const isAtomic = ({ kind, operation }: Site): boolean =>
  kind !== 'pipeline' && !(kind === 'command' && WORKS_KEY_BY_KEY.test(operation));

export const remedyOf = (site: Site, witness: Witness): Remedy => remedyFor(witness.patterns, isAtomic(site));
