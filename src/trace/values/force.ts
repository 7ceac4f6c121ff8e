// Works deferred values out, and takes choices apart into their alternatives.
import { conditionOf } from './conditions.js';
import { LIMITS } from '../../limits.js';
import type { Node } from '../../syntax/nodes.js';
import { resolve } from './deferred.js';
import type { Tracer } from './tracer.js';
import {
  constraintOn,
  choose,
  peek,
  unseen,
  type Choice,
  type Constraint,
  type PathCondition,
  type Plain,
  type Value,
} from './values.js';

/** The truth of a value, if that is plain from what has been worked out and from the branches taken. */
export function decide(tracer: Tracer, test: Value, depth = 0): boolean | undefined {
  const value = peek(test);
  if (value.kind === 'constant') return Boolean(value.value);
  if (value.kind === 'text') return value.parts.some(isFilledText) || undefined;
  if (value.kind !== 'unknown' && value.kind !== 'lazy' && value.kind !== 'choice') return true;
  tracer.step();
  const taken = tracer.context.path.findLast((constraint) => peek(constraint.test) === value);
  if (taken || value.kind !== 'choice' || depth > LIMITS.choicesAtBranch) return taken?.holds;
  const branch = decide(tracer, value.test, depth + 1);
  if (branch !== undefined) return decide(tracer, branch ? value.yes : value.no, depth + 1);
  const yes = value.yes === value.test || decide(tracer, value.yes, depth + 1);
  if (yes === undefined) return undefined;
  return yes === (value.no !== value.test && decide(tracer, value.no, depth + 1)) ? yes : undefined;
}

const isFilledText = ({ value }: { value: Value }): boolean =>
  value.kind === 'constant' && value.value !== '';

/** The constraints for one outcome of a test, with `!`, `&&` and `||` taken apart where that loses nothing. */
export function constraintsFor(test: Value, holds: boolean): Constraint[] {
  if (test.kind !== 'choice') return [constraintOn(test, holds)];
  const excluded = (branch: Value, whenTestIs: boolean): boolean =>
    branch === test.test
      ? whenTestIs !== holds
      : branch.kind === 'constant' && Boolean(branch.value) !== holds;
  const needs = (branch: Value): Constraint[] =>
    branch === test.test || branch.kind === 'constant' ? [] : constraintsFor(branch, holds);
  if (excluded(test.no, false) && !excluded(test.yes, true))
    return [...constraintsFor(test.test, true), ...needs(test.yes)];
  if (excluded(test.yes, true) && !excluded(test.no, false))
    return [...constraintsFor(test.test, false), ...needs(test.no)];
  return [constraintOn(test, holds)];
}

export const given = (test: Value, holds: boolean): PathCondition => ({
  when: constraintsFor(test, holds),
  iterations: [],
});

/** Evaluates one or both sides of a conditional expression. */
export function branch(tracer: Tracer, test: Value, yes: () => Value, no: () => Value): Value {
  const decided = decide(tracer, test);
  if (decided !== undefined) return decided ? yes() : no();
  return choose(test, tracer.under(given(test, true), yes), tracer.under(given(test, false), no));
}

/** Notes the side of a conditional that a test rules out, so that its calls can be told from those that were missed. */
export function noteDecision(
  tracer: Tracer,
  test: Value,
  sides: { test: Node; consequent: Node; alternate: Node | null },
): Value {
  const decided = tracer.context.frame.isObserved ? decide(tracer, test) : undefined;
  if (decided === undefined) return test;
  const unused = decided ? sides.alternate : sides.consequent;
  if (unused) tracer.ruledOut.push({ branch: unused, test: sides.test });
  return test;
}

/** Drops the alternatives that the branches taken rule out, without working anything out. */
export function narrow(tracer: Tracer, value: Value): Value {
  let current = peek(value);
  while (current.kind === 'choice') {
    const decided = decide(tracer, current.test);
    if (decided === undefined) break;
    current = peek(decided ? current.yes : current.no);
  }
  return current;
}

/** Works a value out as far as a plain value, or a choice that can really go both ways from here. */
export function force(tracer: Tracer, value: Value): Plain | Choice {
  let current = resolve(tracer, value);
  while (current.kind === 'choice') {
    tracer.step();
    const truth = decide(tracer, current.test) ?? conditionOf(tracer, current.test);
    if (typeof truth !== 'boolean') break;
    current = resolve(tracer, truth ? current.yes : current.no);
  }
  return current;
}

const tooManyChoices = (): Plain => unseen('value', `it has more than ${LIMITS.choices} alternatives`);

/** Does something for each alternative of a value, now, under the conditions of that alternative. */
export function distribute(tracer: Tracer, root: Value, apply: (value: Plain) => Value): Value {
  let forks = 0;
  const visit = (value: Value): Value => {
    const current = force(tracer, value);
    if (current.kind !== 'choice') return apply(current);
    if (++forks > LIMITS.choices) return apply(tooManyChoices());
    tracer.enter();
    const side = (holds: boolean): Value =>
      tracer.under(given(current.test, holds), () => visit(holds ? current.yes : current.no));
    return tracer.leave(choose(current.test, side(true), side(false)));
  };
  return visit(root);
}

/** Maps each alternative of a value by an operation without effects; a deferred one, only when it is needed. */
export function transform(tracer: Tracer, root: Value, apply: (value: Plain) => Value): Value {
  const first = narrow(tracer, root);
  if (first.kind !== 'choice' && first.kind !== 'lazy') return apply(first);
  let visits = 0;
  const done = new Map<Value, Value>();
  const visit = (value: Value): Value => visitNarrowed(narrow(tracer, value));
  const visitNarrowed = (current: Value): Value => {
    let result = done.get(current);
    if (result) return result;
    tracer.enter();
    // Both the forks and the leaves of a choice count as visits.
    if (++visits > 2 * LIMITS.choices) result = tooManyChoices();
    else if (current.kind === 'lazy')
      result = tracer.lazyCall(() => visit(force(tracer, current)), current.isCall === true);
    else if (current.kind === 'choice') result = choose(current.test, visit(current.yes), visit(current.no));
    else result = apply(current);
    done.set(current, result);
    return tracer.leave(result);
  };
  return visitNarrowed(first);
}

/** Every plain value that a value may be. */
export function alternatives(tracer: Tracer, value: Value): Plain[] {
  const first = force(tracer, value);
  tracer.step();
  if (first.kind !== 'choice') return [first];
  const found = new Set<Plain | Choice>().add(first);
  for (const member of found) {
    tracer.step();
    if (member.kind === 'choice') found.add(force(tracer, member.yes)).add(force(tracer, member.no));
  }
  return [...found].filter((member) => member.kind !== 'choice');
}
