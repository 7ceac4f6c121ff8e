// The way out of a crossing, in words.
import { wayOutOf } from '../../src/families/way-out.js';
import { holesOf, show, type Pattern } from '../../src/keys/pattern.js';
import type { Witness } from '../../src/keys/witness.js';
import type { Site } from '../../src/sites/model.js';
import { isAtomic } from '../../src/sites/remedies.js';
import { quoteKey } from './evidence.js';

const READS = /^(MGET|EXISTS|JSON\.MGET|XREAD|XREADGROUP)$/;
const COMBINES = /^([SZ](UNION|INTER|DIFF)(STORE|CARD)?|PFCOUNT|PFMERGE|BITOP|LCS)$/;
const POPS = /^(B[LR]POP|BZPOP(MIN|MAX)|B?[LZ]MPOP)$/;

function splitAdvice({ kind, operation }: Site): string {
  if (kind === 'pipeline') return 'send the commands one by one with Promise.all';
  return `${READS.test(operation) ? 'read' : 'send'} them one by one`;
}

const pairOrAll = ({ keys }: Site): string =>
  new Set(keys.map(({ pattern }) => show(pattern))).size > 2 ? 'all its keys' : 'both';

const holdsOnly = (key: Pattern, origin: string): boolean =>
  holesOf(key).length > 0 && holesOf(key).every((hole) => hole.origin === origin);

/** What to do in place of one atomic step. */
function redesignAdvice({ kind, operation, keys }: Site, { patterns }: Witness): string {
  if (kind === 'lock') return 'take the locks one by one, always in the same order';
  if (COMBINES.test(operation)) return 'read each key and combine them in the client';
  if (POPS.test(operation)) return 'pop from each key with a call of its own';
  const shared = patterns.find((key) => holesOf(key).length === 0);
  if (shared) return `use ${quoteKey(shared)} in a step of its own that is safe to retry`;
  return keys.some(({ repeated }) => repeated)
    ? 'make one step for each entity, or group the keys by slot'
    : 'make one step for each entity, each safe to retry';
}

export function adviceFor(site: Site, witness: Witness): string {
  if (isAtomic(site) && witness.patterns.some((key) => show(key) === ''))
    return 'Leave the empty key out, or pass an unused key with the same hash tag in its place';
  const remedy = wayOutOf(site, witness);
  const split = splitAdvice(site);
  const isBatch = site.keys.some(({ repeated }) => repeated);
  if (remedy.kind === 'split')
    return `${split.replace(/^./, (letter) => letter.toUpperCase())}, or group the keys by slot`;
  if (remedy.kind === 'tag' && remedy.hole)
    return `Tag ${isBatch ? 'them' : pairOrAll(site)} with {\${${remedy.hole.label}}}${isAtomic(site) ? '' : `, or ${split}`}`;
  const [temporary, other] = witness.patterns.filter((key) => holdsOnly(key, 'random'));
  if (temporary && !other) return `Build ${quoteKey(temporary)} with the hash tag of the other key`;
  if (!isBatch && witness.patterns.every((key) => holesOf(key).some(({ origin }) => origin === 'scan')))
    return 'Tag both with the part that comes from the scanned key';
  // The keys that a scan finds, or that a loop makes from dates, have no id and still are many.
  if (remedy.kind === 'tag' && !isBatch) return 'Give these keys one tag that names what they are for';
  return `A tag that joins them would make a hot shard, so redesign it: ${redesignAdvice(site, witness)}`;
}
