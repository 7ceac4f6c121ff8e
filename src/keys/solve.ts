import { factId, type Condition, type Fact } from './condition.js';
import { constantText } from './pattern.js';

export interface Outcome {
  readonly fact: Fact;
  readonly holds: boolean;
}

/** A goal and those after it. */
interface Agenda {
  readonly condition: Condition;
  readonly holds: boolean;
  readonly rest?: Agenda;
}

const MAX_STEPS = 2000;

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

function conflicts(a: Outcome, b: Outcome): boolean {
  if (a.fact.subject.id !== b.fact.subject.id) return false;
  return factId(a.fact) === factId(b.fact) ? a.holds !== b.holds : excludes(a, b) || excludes(b, a);
}

/** Finds outcomes under which a condition holds. Gives `too hard` where the search passes its limit. */
export function solve(condition: Condition): readonly Outcome[] | 'impossible' | 'too hard' {
  let steps = 0;
  const search = (agenda: Agenda | undefined, chosen: readonly Outcome[]): readonly Outcome[] | undefined => {
    if (!agenda) return chosen;
    if (++steps > MAX_STEPS) return undefined;
    const { condition: goal, holds, rest } = agenda;
    if (typeof goal === 'boolean') return goal === holds ? search(rest, chosen) : undefined;
    if (goal.kind === 'not') return search({ condition: goal.operand, holds: !holds, rest }, chosen);
    if (goal.kind === 'fact') {
      const outcome = { fact: goal, holds };
      return chosen.some((other) => conflicts(other, outcome))
        ? undefined
        : search(rest, [...chosen, outcome]);
    }
    if (holds) {
      const push = (later: Agenda | undefined, next: Condition): Agenda => ({
        condition: next,
        holds,
        rest: later,
      });
      return search(goal.operands.reduceRight(push, rest), chosen);
    }
    for (const operand of goal.operands) {
      const found = search({ condition: operand, holds, rest }, chosen);
      if (found) return found;
    }
    return undefined;
  };
  return search({ condition, holds: true }, []) ?? (steps > MAX_STEPS ? 'too hard' : 'impossible');
}

export const isPossible = (condition: Condition): boolean =>
  typeof condition === 'boolean' ? condition : solve(condition) !== 'impossible';
