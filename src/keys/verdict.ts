// The verdict on all the keys of one call, allowing for their conditions and for loops.
import { isPredicateName } from '../guesses/calls.js';
import { LIMITS } from '../limits.js';
import { groupBy, perObject } from './collections.js';
import { compareKeys, endsAgree, slotSignature, type Doubt } from './compare.js';
import { all, either, factsOf, mapFacts, not, type Condition, type Fact, tiesValues } from './condition.js';
import { findTag, hashedPart } from './hash-tag.js';
import { hidingHoles } from './hidden-tags.js';
import { isLookedUpBy, nextIteration, possiblyEqual, type Repetition } from './holes.js';
import { FOUND_AMONG_MANY, holesOf, isHole, NOWHERE, signature, type Hole, type Pattern } from './pattern.js';
import { sharedId } from './remedy.js';
import { isPossible, solve } from './solve.js';
import type { Witness } from './witness.js';

/** One spelling of one key of a call. */
export interface Candidate {
  readonly pattern: Pattern;
  readonly when: Condition;
  /** When the key is there in any of its spellings. */
  readonly whenSent?: Condition;
  readonly iterations: readonly Repetition[];
  /** Spellings with one source are alternatives of one value, so no two of them meet. */
  readonly source?: object | string;
  /** For a key as the next iteration spells it: the signature that it has in this one. */
  readonly repeats?: string;
}

export type SlotVerdict<K extends Candidate = Candidate> =
  | { readonly status: 'same' }
  | { readonly status: 'crosses'; readonly witness: Witness; readonly pair: readonly [K, K] }
  | { readonly status: 'unproved'; readonly doubt: Doubt };

/** What a pair counts as when its conditions are too hard to solve. */
const COST_OF_HARD_PAIR = 200;

const TOO_MANY = { status: 'unproved', doubt: { kind: 'limit' } } as const;

/** The fact that a loop runs more than once. */
export const severalIterations = (loop: string): Fact => ({
  kind: 'fact',
  test: 'truthy',
  subject: { id: `several ${loop}`, label: 'length', origin: 'number', from: [], loops: [] },
});

const mapHoles = (pattern: Pattern, replace: (hole: Hole) => Hole): Pattern =>
  pattern.map((piece) => (isHole(piece) ? { ...piece, hole: replace(piece.hole) } : piece));

/** The ids in a tag that the rows of a list may all share. Only a key with an id of its own beside them can mean that. */
function parentsIn(key: Pattern): Hole[] {
  const inTag = holesOf(findTag(key)?.tag ?? []);
  const hasOwnId = holesOf(key).some((hole) => hole.loops.length > 0 && !inTag.includes(hole));
  return hasOwnId ? inTag.filter(isLookedUpBy) : [];
}

function inNextIteration<K extends Candidate>(key: K, iteration: Repetition): K {
  const twinOf = nextIteration(iteration, parentsIn(key.pattern));
  const when = mapFacts(key.when, (fact) => {
    const other = fact.other && mapHoles(fact.other, twinOf);
    return { ...fact, subject: twinOf(fact.subject), other, otherId: other && signature(other) };
  });
  return {
    ...key,
    source: undefined,
    repeats: signature(key.pattern),
    pattern: mapHoles(key.pattern, twinOf),
    when: all(when, ...iteration.loops.map(severalIterations)),
  };
}

/** A key in the next iteration of each of its loops. Of those that are spelled alike, the first stands for all. */
function twinsOf<K extends Candidate>(key: K): K[] {
  const twins = key.iterations.map((iteration) => inNextIteration(key, iteration));
  if (twins.length < 2) return twins;
  const own = holesOf(key.pattern);
  const mayStay = ({ pattern }: K): boolean =>
    holesOf(pattern).every((hole, index) => possiblyEqual(hole, own[index] ?? hole));
  return [...twins.filter((twin) => !mayStay(twin)), ...twins.filter(mayStay)];
}

/** Applies what a branch such as `if (a === b)` has established. */
function substitute(pattern: Pattern, equalities: readonly Fact[]): Pattern {
  return equalities.reduce<Pattern>(
    (result, fact) =>
      result.flatMap((piece) => (piece.hole?.id === fact.subject.id ? (fact.other ?? piece) : piece)),
    pattern,
  );
}

/** Verdicts are for ids that are there: a branch for a missing one says nothing about a key that holds it. */
const isFilled = (subject: Hole): Condition =>
  subject.origin === 'number' ||
  all(not({ kind: 'fact', subject, test: 'nullish' }), { kind: 'fact', subject, test: 'truthy' });

function comparePair<K extends Candidate>(a: K, b: K, given: Condition): SlotVerdict<K> {
  const both = all(a.when, b.when, given, ...holesOf([...a.pattern, ...b.pattern]).map(isFilled));
  const outcomes = solve(both);
  if (outcomes === 'impossible') return { status: 'same' };
  if (outcomes === 'too hard') return TOO_MANY;
  const equalities = outcomes.flatMap(({ fact, holds }): Fact[] => {
    if (holds) return fact.test === 'equals' && !isPossible(all(both, not(fact))) ? [fact] : [];
    const isZero = fact.test === 'truthy' && fact.subject.origin === 'number' && !isPossible(all(both, fact));
    return isZero ? [{ ...fact, other: [{ text: '0', place: NOWHERE }] }] : [];
  });
  const comparison = compareKeys(substitute(a.pattern, equalities), substitute(b.pattern, equalities));
  return comparison.status === 'crosses' ? { ...comparison, pair: [a, b] } : comparison;
}

/** The comparisons that one verdict may still make. */
interface Budget {
  pairs: number;
}

/** Keys that share a slot. */
type Group<K> = [K, ...K[]];

/** When any key of a group is there. */
const presenceOf = perObject((group: readonly Candidate[]) => either(...group.map(({ when }) => when)));

function* pairsAcross<T>(items: readonly T[]): Generator<readonly [T, T]> {
  for (const [index, later] of items.slice(0, LIMITS.keyGroups).entries()) {
    for (const earlier of items.slice(0, index)) yield [earlier, later];
  }
}

function judgeGroups<K extends Candidate>(
  groups: readonly Group<K>[],
  given: Condition,
  budget: Budget,
): SlotVerdict<K> {
  let verdict: SlotVerdict<K> = { status: 'same' };
  for (const [a, b] of pairsAcross(groups)) {
    // With one doubt in hand, only a pair that could cross is worth solving for.
    if (verdict.status === 'unproved' && compareKeys(a[0].pattern, b[0].pattern).status !== 'crosses')
      continue;
    if (a.length + b.length > 2 && !isPossible(all(presenceOf(a), presenceOf(b)))) continue;
    for (const first of a) {
      for (const second of b) {
        if (first.source && first.source === second.source) continue;
        if (--budget.pairs < 0) return verdict.status === 'same' ? TOO_MANY : verdict;
        const result = comparePair(first, second, given);
        if (result.status === 'crosses') return result;
        if (result === TOO_MANY) budget.pairs -= COST_OF_HARD_PAIR;
        if (verdict.status === 'same') verdict = result;
      }
    }
  }
  return verdict.status === 'same' && groups.length > LIMITS.keyGroups ? TOO_MANY : verdict;
}

/** Whether a key crosses with itself in the next iteration, so that no two readings of a property are set against each other. */
const isOneKeyTwice = ([earlier, later]: readonly [Candidate, Candidate]): boolean =>
  later.repeats === signature(earlier.pattern);

const PASSED_BY_MANY = new Set(['typeof', 'isArray', FOUND_AMONG_MANY]);

/** Whether a test of each element, for its kind or in a table, only decides if it gets keys at all. That leaves many of many. */
function isFilter(fact: Fact, keys: readonly Candidate[]): boolean {
  const { via = '', loops } = fact.subject;
  if (!PASSED_BY_MANY.has(via) || loops.length === 0 || tiesValues(fact)) return false;
  const iterations = [true, false].map((isNext) => keys.filter(({ repeats }) => Boolean(repeats) === isNext));
  return iterations.some(
    (own) =>
      own.length > 0 &&
      [fact, not(fact)].some((outcome) => own.every(({ when }) => !isPossible(all(when, outcome)))),
  );
}

/** An uncertain fact that a pair of keys hangs on, and that may still go either way. */
const openFactIn = (
  pair: readonly [Candidate, Candidate],
  keys: readonly Candidate[],
  given: Condition,
): Fact | undefined =>
  factsOf(all(...pair.map(({ when }) => when)))
    .filter((fact) => fact.uncertain && !(fact.abridges && isOneKeyTwice(pair) && !tiesValues(fact)))
    .filter((fact) => !isFilter(fact, keys))
    .find((fact) => isPossible(all(given, fact)) && isPossible(all(given, not(fact))));

/** What a test before the call may settle out of sight, as `isBlank(id)` does, so that these spellings never come. */
function sieveOf(pair: readonly [Candidate, Candidate], given: Condition): Fact | undefined {
  const both = all(...pair.map(({ when }) => when));
  if (both === true) return undefined;
  const keepsOut = (outcome: Condition): boolean =>
    isPossible(all(given, outcome)) && !isPossible(all(given, outcome, both));
  const tests = factsOf(given);
  const checked = tests
    .filter(({ subject }) => subject.origin === 'call' && isPredicateName(subject.via ?? ''))
    .flatMap(({ subject }) => subject.from.map(({ id }) => id));
  const doubted = [
    ...tests.filter(({ uncertain, abridges }) => uncertain && !abridges),
    ...factsOf(both).filter(({ subject }) => checked.includes(subject.id) && subject.loops.length === 0),
  ];
  return doubted.find((fact) => [fact, not(fact)].some(keepsOut));
}

/** A crossing that leans on an uncertain fact counts only if the keys cross the other way too. */
function confirm<K extends Candidate>(
  groups: Group<K>[],
  given: Condition,
  budget: Budget = { pairs: LIMITS.keyPairs },
  depth = 0,
): SlotVerdict<K> {
  const verdict = judgeGroups(groups, given, budget);
  if (verdict.status !== 'crosses') return verdict;
  const keys = groups.flat();
  const fact = openFactIn(verdict.pair, keys, given) ?? sieveOf(verdict.pair, given);
  if (!fact) return verdict;
  const sure = keys.filter(({ when }) => !factsOf(when).some(({ uncertain }) => uncertain));
  const withoutDoubt = depth === 0 ? judgeGroups(groupBySlot(sure), given, budget) : undefined;
  if (withoutDoubt?.status === 'crosses' && !sieveOf(withoutDoubt.pair, given)) return withoutDoubt;
  const crossesEitherWay =
    depth < LIMITS.uncertainFacts &&
    // A property that a call may have changed need not differ from what it was, whichever way its test goes.
    (!fact.subject.revises || isOneKeyTwice(verdict.pair)) &&
    [fact, not(fact)].every(
      (outcome) => confirm(groups, all(given, outcome), budget, depth + 1).status === 'crosses',
    );
  return crossesEitherWay
    ? verdict
    : { status: 'unproved', doubt: { kind: 'uncertain-branch', hole: fact.subject } };
}

/** A builder may spell a key otherwise when its id is missing. That is a witness only where the id is optional. */
function judgeWithIds<K extends Candidate>(groups: Group<K>[], given: Condition): SlotVerdict<K> {
  const verdict = confirm(groups, given);
  if (verdict.status !== 'crosses') return verdict;
  const tested = new Set(
    factsOf(all(...verdict.pair.map(({ when }) => when))).map(({ subject }) => subject.id),
  );
  const ids = groups
    .flatMap(([{ pattern }]) => holesOf(findTag(pattern)?.tag ?? []))
    .filter(({ id, isOptional, origin }) => tested.has(id) && !isOptional && origin !== 'environment');
  if (ids.length === 0) return verdict;
  const withIds = confirm(groups, all(given, ...ids.map(isFilled)));
  const untyped = ids.find(({ isOptional }) => isOptional === undefined);
  return withIds.status === 'same' && untyped
    ? { status: 'unproved', doubt: { kind: 'uncertain-branch', hole: untyped } }
    : withIds;
}

const merged = <K extends Candidate>(a: K, b: K): K => ({
  ...a,
  when: either(a.when, b.when),
  source: a.source === b.source ? a.source : undefined,
});

/** Groups keys by slot. Keys that are spelled alike become one, which is there when any of them is. */
function groupBySlot<K extends Candidate>(keys: readonly K[]): Group<K>[] {
  const spellings = new Map<string, K>();
  for (const key of keys) {
    const same = spellings.get(signature(key.pattern));
    spellings.set(signature(key.pattern), same ? merged(same, key) : key);
  }
  const groups = new Map<string, Group<K>>();
  for (const key of spellings.values()) {
    const slot = slotSignature(key.pattern);
    const group = groups.get(slot);
    if (!group) groups.set(slot, [key]);
    // One key that is always there speaks for every other in its slot.
    else if (group[0].when !== true) group.push(key);
  }
  return [...groups.values()];
}

/** A prefix that may hold a tag has to be settled first, so it is the doubt to name. */
function doubtOfPrefix(keys: readonly Candidate[]): Doubt | undefined {
  for (const { pattern } of keys) {
    const [start] = pattern;
    if (start?.hole && start.hidesTag) return { kind: 'hidden-tag', hole: start.hole, key: pattern };
  }
  return undefined;
}

/** Keys whose hashed text differs are apart whatever their holes hold. */
const differInText = (a: Candidate, b: Candidate): boolean =>
  !endsAgree(hashedPart(a.pattern), hashedPart(b.pattern)) &&
  [a, b].every(({ pattern }) => hidingHoles(pattern).length === 0);

/** Two keys that cross however each is spelled. No fact that picks a spelling matters to them. */
function crossingOfEverySpelling<K extends Candidate>(
  keys: readonly K[],
  given: Condition,
): SlotVerdict<K> | undefined {
  const sure = groupBy(keys, (key) => key.source ?? key).filter(
    ([{ whenSent }]) => whenSent !== undefined && !factsOf(whenSent).some(({ uncertain }) => uncertain),
  );
  let pairs = LIMITS.keyPairs;
  for (const [first, second] of pairsAcross(sure)) {
    if ((pairs -= first.length * second.length) < 0) break;
    if (!first.every((a) => second.every((b) => differInText(a, b)))) continue;
    const asSent = ([key]: Group<K>): K => ({ ...key, when: key.whenSent ?? key.when });
    const verdict = comparePair(asSent(first), asSent(second), given);
    if (verdict.status === 'crosses') return verdict;
  }
  return undefined;
}

/** As in `user:null`. Such a spelling is a poor witness, so the others are tried first. */
const lacksId = ({ pattern }: Candidate): boolean =>
  pattern.some((piece) => !isHole(piece) && (piece.text === 'null' || piece.text === 'false'));

/** Decides whether keys that go to Redis together share a slot. `given` is what holds where they do. */
export function judgeKeys<K extends Candidate>(
  keys: readonly K[],
  given: () => Condition = () => true,
): SlotVerdict<K> {
  const twins = keys.flatMap(twinsOf);
  const every = [...keys, ...twins].sort((a, b) => Number(lacksId(a)) - Number(lacksId(b)));
  const groups = groupBySlot(every);
  const isOneKey = twins.length === 0 && keys.every(({ source }) => source && source === keys[0]?.source);
  if (groups.length <= 1 || isOneKey) return { status: 'same' };
  const condition = given();
  const verdict = judgeWithIds(groups, condition);
  if (verdict.status === 'unproved' && verdict.doubt.kind !== 'hidden-tag')
    return (
      crossingOfEverySpelling(keys, condition) ?? {
        status: 'unproved',
        doubt: doubtOfPrefix(keys) ?? verdict.doubt,
      }
    );
  if (verdict.status !== 'crosses') return verdict;
  // A pair that shares an id suggests a tag. That would be bad advice if another key lacks the id.
  const shared = sharedId(...verdict.witness.patterns);
  const lacking = shared
    ? every.filter(({ pattern }) => holesOf(pattern).every(({ id }) => id !== shared.id))
    : [];
  const harder = confirm(groupBySlot([verdict.pair[0], ...lacking]), condition);
  return harder.status === 'crosses' ? harder : verdict;
}
