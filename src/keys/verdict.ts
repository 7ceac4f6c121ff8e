import { compareKeys, slotSignature, type Doubt } from './compare.js';
import { all, factId, factsOf, mapFacts, not, type Condition, type Fact } from './condition.js';
import { nextRound, type Round } from './holes.js';
import { isHole, signature, type Hole, type Pattern } from './pattern.js';
import { isPossible, solve, type Outcome } from './solve.js';
import type { Witness } from './witness.js';

/** One spelling of one key of a call. */
export interface Candidate {
  readonly pattern: Pattern;
  readonly when: Condition;
  readonly rounds: readonly Round[];
}

export type SlotVerdict<K extends Candidate = Candidate> =
  | { readonly status: 'same' }
  | { readonly status: 'crosses'; readonly witness: Witness; readonly pair: readonly [K, K] }
  | { readonly status: 'unproved'; readonly doubt: Doubt };

const MAX_PAIRS = 5000;
const MAX_UNCERTAIN_FACTS = 5;

/** The fact that a loop goes round more than once. */
export const severalRounds = (loop: string): Fact => ({
  kind: 'fact',
  test: 'truthy',
  subject: { id: `several ${loop}`, label: 'length', origin: 'number', from: [], loops: [] },
});

const mapHoles = (pattern: Pattern, replace: (hole: Hole) => Hole): Pattern =>
  pattern.map((piece) => (isHole(piece) ? { ...piece, hole: replace(piece.hole) } : piece));

function inNextRound<K extends Candidate>(key: K, round: Round): K {
  const twinOf = nextRound(round);
  const when = mapFacts(key.when, (fact) => {
    const other = fact.other && mapHoles(fact.other, twinOf);
    return { ...fact, subject: twinOf(fact.subject), other, otherId: other && signature(other) };
  });
  return {
    ...key,
    pattern: mapHoles(key.pattern, twinOf),
    when: all(when, ...round.loops.map(severalRounds)),
  };
}

/** Applies what a branch such as `if (a === b)` has established. */
function substitute(pattern: Pattern, equalities: readonly Outcome[]): Pattern {
  return equalities.reduce(
    (result, { fact }) =>
      result.flatMap((piece) => (piece.hole?.id === fact.subject.id ? (fact.other ?? piece) : piece)),
    pattern,
  );
}

function comparePair<K extends Candidate>(a: K, b: K, given: Condition): SlotVerdict<K> {
  const both = all(a.when, b.when, given);
  const outcomes = solve(both);
  if (outcomes === 'impossible') return { status: 'same' };
  if (outcomes === 'too hard') return { status: 'unproved', doubt: { kind: 'limit' } };
  const equalities = outcomes.filter(
    ({ fact, holds }) => holds && fact.test === 'equals' && !isPossible(all(both, not(fact))),
  );
  const comparison = compareKeys(substitute(a.pattern, equalities), substitute(b.pattern, equalities));
  return comparison.status === 'crosses' ? { ...comparison, pair: [a, b] } : comparison;
}

function* pairsAcross<K>(groups: readonly (readonly K[])[]): Generator<readonly [K, K]> {
  for (const [index, group] of groups.entries()) {
    for (const earlier of groups.slice(0, index)) {
      for (const a of earlier) for (const b of group) yield [a, b];
    }
  }
}

function judgeGroups<K extends Candidate>(groups: readonly K[][], given: Condition): SlotVerdict<K> {
  let verdict: SlotVerdict<K> = { status: 'same' };
  let pairs = 0;
  for (const [a, b] of pairsAcross(groups)) {
    if (++pairs > MAX_PAIRS) return { status: 'unproved', doubt: { kind: 'limit' } };
    const result = comparePair(a, b, given);
    if (result.status === 'crosses') return result;
    if (verdict.status === 'same') verdict = result;
  }
  return verdict;
}

/** A crossing that leans on an uncertain fact counts only if the keys cross the other way round too. */
function confirm<K extends Candidate>(groups: K[][], given: Condition, settled: string[]): SlotVerdict<K> {
  const verdict = judgeGroups(groups, given);
  if (verdict.status !== 'crosses') return verdict;
  const fact = factsOf(all(...verdict.pair.map(({ when }) => when))).find(
    (candidate) => candidate.uncertain && !settled.includes(factId(candidate)),
  );
  if (!fact) return verdict;
  const crossesEitherWay =
    settled.length < MAX_UNCERTAIN_FACTS &&
    [all(given, fact), all(given, not(fact))]
      .filter(isPossible)
      .every((branch) => confirm(groups, branch, [...settled, factId(fact)]).status === 'crosses');
  return crossesEitherWay
    ? verdict
    : { status: 'unproved', doubt: { kind: 'uncertain-branch', hole: fact.subject } };
}

/** Decides whether keys that go to Redis together share a slot, given what holds where they do. */
export function judgeKeys<K extends Candidate>(keys: readonly K[], given: Condition = true): SlotVerdict<K> {
  const twins = keys.flatMap((key) => key.rounds.map((round) => inNextRound(key, round)));
  const groups = new Map<string, K[]>();
  for (const key of [...keys, ...twins]) {
    const slot = slotSignature(key.pattern);
    const group = groups.get(slot) ?? [];
    // One key that is always there speaks for every other in its slot.
    if (group[0]?.when !== true) group.push(key);
    groups.set(slot, group);
  }
  return confirm([...groups.values()], given, []);
}
