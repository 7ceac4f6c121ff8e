import { groupBy } from './collections.js';
import { factId, factsOf, type Condition, type Fact } from './condition.js';
import { constantText } from './pattern.js';

export interface Outcome {
  readonly fact: Fact;
  readonly holds: boolean;
}

type Solution = readonly Outcome[] | 'impossible' | 'too hard';

/** Parts of a formula that one search may visit. */
const MAX_VISITS = 2500;

const ids = new WeakMap<Fact, string>();

function idOf(fact: Fact): string {
  const id = ids.get(fact) ?? factId(fact);
  ids.set(fact, id);
  return id;
}

const constantOf = ({ test, other }: Fact): string | undefined =>
  test === 'equals' && other ? constantText(other) : undefined;

/** Whether `a`, when it holds, rules out the outcome `b` of another test of the same value. */
function excludes(a: Outcome, b: Outcome): boolean {
  if (!a.holds) return false;
  if (a.fact.test === 'nullish') return b.holds;
  const value = constantOf(a.fact);
  if (value === undefined) return false;
  if (b.fact.test === 'truthy') return b.holds === ['', '0', 'false'].includes(value);
  return b.holds && constantOf(b.fact) !== undefined;
}

const conflicts = (a: Outcome, b: Outcome): boolean =>
  a.fact.subject.id === b.fact.subject.id && (excludes(a, b) || excludes(b, a));

/** A condition's truth under some outcomes, or else an outcome that would bring it closer to true. */
function evaluate(
  root: Condition,
  chosen: ReadonlyMap<string, Outcome>,
  work: { visits: number },
): boolean | Outcome {
  const done = new Map<Condition, boolean | Outcome>();
  const visit = (condition: Condition): boolean | Outcome => {
    work.visits++;
    if (typeof condition === 'boolean') return condition;
    if (condition.kind === 'fact')
      return chosen.get(idOf(condition))?.holds ?? { fact: condition, holds: true };
    if (condition.kind === 'not') {
      const inner = visit(condition.operand);
      return typeof inner === 'boolean' ? !inner : { fact: inner.fact, holds: !inner.holds };
    }
    let result = done.get(condition);
    if (result !== undefined) return result;
    result = true;
    for (const operand of condition.operands) {
      const own = visit(operand);
      if (result === true || own === false) result = own;
      if (own === false) break;
    }
    done.set(condition, result);
    return result;
  };
  return visit(root);
}

function search(condition: Condition): Solution {
  const chosen = new Map<string, Outcome>();
  const work = { visits: 0 };
  const extend = (): boolean => {
    const wanted = evaluate(condition, chosen, work);
    if (typeof wanted === 'boolean') return wanted;
    for (const outcome of [wanted, { fact: wanted.fact, holds: !wanted.holds }]) {
      if (work.visits > MAX_VISITS || [...chosen.values()].some((other) => conflicts(other, outcome)))
        continue;
      chosen.set(idOf(outcome.fact), outcome);
      if (extend()) return true;
      chosen.delete(idOf(outcome.fact));
    }
    return false;
  };
  if (extend()) return [...chosen.values()];
  return work.visits > MAX_VISITS ? 'too hard' : 'impossible';
}

/** A condition and everything that it is a conjunction of. */
function conjunctsOf(condition: Condition, found = new Set<Condition>()): Set<Condition> {
  if (found.has(condition)) return found;
  found.add(condition);
  if (typeof condition === 'boolean' || condition.kind !== 'all') return found;
  for (const operand of condition.operands) conjunctsOf(operand, found);
  return found;
}

/** Splits a conjunction into parts that test different values, so that no search backtracks over another's. */
function independentParts(conjuncts: readonly Condition[]): Condition[][] {
  const leaders = new Map<string, string>();
  const leaderOf = (id: string): string => {
    const leader = leaders.get(id);
    return leader === undefined ? id : leaderOf(leader);
  };
  const groupOf = (conjunct: Condition): string => leaderOf(factsOf(conjunct)[0]?.subject.id ?? '');
  for (const conjunct of conjuncts) {
    const group = groupOf(conjunct);
    for (const { subject } of factsOf(conjunct))
      if (leaderOf(subject.id) !== group) leaders.set(leaderOf(subject.id), group);
  }
  return groupBy(conjuncts, groupOf);
}

/** Whether one conjunct is the very opposite of another, as it is for two spellings of one key. */
function isPlainlyImpossible(conjuncts: ReadonlySet<Condition>): boolean {
  for (const conjunct of conjuncts) {
    if (typeof conjunct !== 'boolean' && conjunct.kind === 'not' && conjuncts.has(conjunct.operand))
      return true;
  }
  return false;
}

/** Finds outcomes under which a condition holds. Gives `too hard` where the search passes its limit. */
export function solve(condition: Condition): Solution {
  const conjuncts = conjunctsOf(condition);
  if (isPlainlyImpossible(conjuncts)) return 'impossible';
  // Plain facts first: they leave no choice, and cut the search of the rest.
  const isPlain = (part: Condition): boolean => factsOf(part).length <= 1;
  const solutions = independentParts(
    [...conjuncts].filter((part) => typeof part === 'boolean' || part.kind !== 'all'),
  ).map((part) =>
    search({ kind: 'all', operands: [...part.filter(isPlain), ...part.filter((other) => !isPlain(other))] }),
  );
  if (solutions.includes('impossible')) return 'impossible';
  return solutions.includes('too hard') ? 'too hard' : (solutions as Outcome[][]).flat();
}

const possible = new WeakMap<object, boolean>();

export function isPossible(condition: Condition): boolean {
  if (typeof condition === 'boolean') return condition;
  const answer = possible.get(condition) ?? solve(condition) !== 'impossible';
  possible.set(condition, answer);
  return answer;
}
