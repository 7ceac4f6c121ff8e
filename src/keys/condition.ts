import type { Hole, Pattern } from './pattern.js';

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
}

export type Condition =
  | boolean
  | Fact
  | { readonly kind: 'not'; readonly operand: Condition }
  | { readonly kind: 'all'; readonly operands: readonly Condition[] };

export function not(operand: Condition): Condition {
  if (typeof operand === 'boolean') return !operand;
  return operand.kind === 'not' ? operand.operand : { kind: 'not', operand };
}

export function all(...conditions: Condition[]): Condition {
  if (conditions.includes(false)) return false;
  const operands = conditions.filter((condition) => condition !== true);
  return operands.length > 1 ? { kind: 'all', operands } : (operands[0] ?? true);
}

export const either = (...conditions: Condition[]): Condition => not(all(...conditions.map(not)));

export const factId = ({ subject, test, otherId = '' }: Fact): string => `${subject.id} ${test} ${otherId}`;

const factLists = new WeakMap<object, readonly Fact[]>();

export function factsOf(condition: Condition): readonly Fact[] {
  if (typeof condition === 'boolean') return [];
  if (condition.kind === 'not') return factsOf(condition.operand);
  const facts =
    factLists.get(condition) ??
    (condition.kind === 'fact' ? [condition] : [...new Set(condition.operands.flatMap(factsOf))]);
  factLists.set(condition, facts);
  return facts;
}

export function mapFacts(condition: Condition, replace: (fact: Fact) => Condition): Condition {
  const done = new Map<Condition, Condition>();
  const visit = (part: Condition): Condition => {
    if (typeof part === 'boolean') return part;
    let result = done.get(part);
    if (result === undefined) {
      if (part.kind === 'fact') result = replace(part);
      else result = part.kind === 'not' ? not(visit(part.operand)) : all(...part.operands.map(visit));
      done.set(part, result);
    }
    return result;
  };
  return visit(condition);
}
