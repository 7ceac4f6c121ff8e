// Whether a condition can hold, and under which outcomes of its facts.
import type { Condition, Fact } from './condition.js';
import { diagramOf, type Diagram } from './diagram.js';
import { constantText } from './pattern.js';

export interface Assignment {
  readonly fact: Fact;
  readonly holds: boolean;
}

type Solution = readonly Assignment[] | 'impossible' | 'too hard';

const constantOf = ({ test, other }: Fact): string | undefined =>
  test === 'equals' && other ? constantText(other) : undefined;

/** How the falsy constants are spelled in a pattern. */
const FALSY_TEXTS = ['', '0', 'false'];

/** Whether `a`, when it holds, rules out the outcome `b` of another test of the same value. */
function excludes(a: Assignment, b: Assignment): boolean {
  if (!a.holds) return false;
  if (a.fact.test === 'nullish') return b.holds;
  const value = constantOf(a.fact);
  if (value === undefined) return false;
  if (b.fact.test === 'truthy') return b.holds === FALSY_TEXTS.includes(value);
  return b.holds && constantOf(b.fact) !== undefined;
}

const conflicts = (a: Assignment, b: Assignment): boolean => excludes(a, b) || excludes(b, a);

/** A way to `true` on which no two tests of one value conflict. A diagram has such tests side by side. */
function pathThrough(root: Diagram): Assignment[] | undefined {
  const deadEnds = new Set<Diagram>();
  const follow = (diagram: Diagram, before: readonly Assignment[]): Assignment[] | undefined => {
    if (typeof diagram === 'boolean') return diagram ? [] : undefined;
    const { fact } = diagram.variable;
    const related = before.filter((other) => other.fact.subject.id === fact.subject.id);
    if (deadEnds.has(diagram)) return undefined;
    for (const holds of [true, false]) {
      const outcome = { fact, holds };
      if (related.some((other) => conflicts(other, outcome))) continue;
      const rest = follow(holds ? diagram.yes : diagram.no, [...related, outcome]);
      if (!rest) continue;
      rest.push(outcome);
      return rest;
    }
    if (related.length === 0) deadEnds.add(diagram);
    return undefined;
  };
  return follow(root, []);
}

/** Finds outcomes under which a condition holds. Gives `too hard` where that passes a limit. */
export function solve(condition: Condition): Solution {
  const diagram = diagramOf(condition);
  return diagram === undefined ? 'too hard' : (pathThrough(diagram) ?? 'impossible');
}

export function isPossible(condition: Condition): boolean {
  if (typeof condition === 'boolean') return condition;
  return condition.kind === 'fact' || (condition.isPossible ??= solve(condition) !== 'impossible');
}
