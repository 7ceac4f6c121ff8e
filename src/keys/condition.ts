// Conditions as formulas over facts that are known only at run time.
import type { Diagram } from './diagram.js';
import { constantText, type Hole, type Pattern } from './pattern.js';

/** Something that is true or false at run time. */
export interface Fact {
  readonly kind: 'fact';
  /** The value that is tested. */
  readonly subject: Hole;
  readonly test: 'truthy' | 'nullish' | 'equals';
  /** For `equals`: the other side. */
  readonly other?: Pattern;
  /** Names the other side, so that two spellings of one test are one fact. */
  readonly otherId?: string;
  /** The source does not show that both outcomes happen, so neither is a witness on its own. */
  readonly uncertain?: boolean;
  /** The facts of a test that is too long to solve, and that this one stands for. */
  readonly abridges?: readonly Fact[];
}

/** Keeps what has been worked out from it. Weak maps would cost the garbage collector more than the work. */
export interface Compound {
  readonly kind: 'not' | 'all';
  /** One, for `not`. */
  readonly operands: readonly Condition[];
  facts: readonly Fact[] | undefined;
  diagram: Diagram | 'too large' | undefined;
  isPossible: boolean | undefined;
}

export type Condition = boolean | Fact | Compound;

const compound = (kind: Compound['kind'], operands: readonly Condition[]): Compound => ({
  kind,
  operands,
  facts: undefined,
  diagram: undefined,
  isPossible: undefined,
});

export function not(operand: Condition): Condition {
  if (typeof operand === 'boolean') return !operand;
  return operand.kind === 'not' ? all(...operand.operands) : compound('not', [operand]);
}

export function all(...conditions: Condition[]): Condition {
  if (conditions.includes(false)) return false;
  const operands = conditions.filter((condition) => condition !== true);
  return operands.length > 1 ? compound('all', operands) : (operands[0] ?? true);
}

export const either = (...conditions: Condition[]): Condition => not(all(...conditions.map(not)));

export const factId = ({ subject, test, otherId = '' }: Fact): string => `${subject.id} ${test} ${otherId}`;

/** Whether a fact compares two values that are not known. A filter without one lets many elements through. */
export function tiesValues({ test, other, abridges }: Fact): boolean {
  return abridges?.some(tiesValues) ?? (test === 'equals' && (!other || constantText(other) === undefined));
}

export function factsOf(condition: Condition): readonly Fact[] {
  if (typeof condition === 'boolean') return [];
  if (condition.kind === 'fact') return [condition];
  if (condition.facts) return condition.facts;
  const facts = new Set<Fact>();
  for (const operand of condition.operands) for (const fact of factsOf(operand)) facts.add(fact);
  return (condition.facts = [...facts]);
}

export function mapFacts(condition: Condition, replace: (fact: Fact) => Condition): Condition {
  const done = new Map<Condition, Condition>();
  const visit = (part: Condition): Condition => {
    if (typeof part === 'boolean') return part;
    let result = done.get(part);
    if (result === undefined) {
      if (part.kind === 'fact') result = replace(part);
      else result = (part.kind === 'not' ? not : all)(all(...part.operands.map(visit)));
      done.set(part, result);
    }
    return result;
  };
  return visit(condition);
}
