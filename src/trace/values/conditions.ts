// Turns the values that code tests into conditions that the verdict can reason about.
import { all, either, factsOf, not, type Condition, type Fact } from '../../keys/condition.js';
import { NOWHERE, signature } from '../../keys/pattern.js';
import { severalIterations } from '../../keys/verdict.js';
import { LIMITS } from '../../limits.js';
import { resolve } from './deferred.js';
import type { Tracer } from './tracer.js';
import { freshBoolean, peek, type Choice, type Constraint, type Unknown, type Value } from './values.js';

/** When a value is truthy, as a formula that the verdict can reason about. */
export function conditionOf(tracer: Tracer, test: Value): Condition {
  const value = peek(test);
  if (value.kind === 'constant') return Boolean(value.value);
  const known = knownCondition(tracer, value);
  if (known !== undefined) return known;
  // A test may lead through much of a project, only to show that it can go either way.
  const condition = tracer.attempt(
    LIMITS.stepsOfTest,
    () => workOut(tracer, value),
    () => opaqueFact(tracer, []),
  );
  tracer.conditions.set(value, condition);
  return condition;
}

/** A test that depends on itself, through shared state, finds an opaque fact in its own place. */
function knownCondition(tracer: Tracer, value: Value): Condition | undefined {
  const known = tracer.conditions.get(value);
  if (known !== null) return known;
  const fact = opaqueFact(tracer, []);
  tracer.conditions.set(value, fact);
  return fact;
}

function workOut(tracer: Tracer, test: Value): Condition {
  const value = resolve(tracer, test);
  if (value.kind === 'constant') return Boolean(value.value);
  let condition = knownCondition(tracer, value);
  if (condition === undefined) {
    if (value.kind === 'choice') tracer.conditions.set(value, null);
    tracer.enter();
    if (value.kind === 'choice') condition = bounded(tracer, ofChoice(tracer, value));
    else if (value.kind === 'unknown') condition = ofUnknown(tracer, value);
    else if (value.kind === 'text')
      condition = either(...value.parts.map((part) => isFilled(tracer, part.value)));
    else condition = true;
    tracer.conditions.set(value, tracer.leave(condition));
  }
  return condition;
}

const isFilled = (tracer: Tracer, part: Value): Condition =>
  part.kind === 'constant' ? part.value !== '' : conditionOf(tracer, part);

export const conditionOfConstraints = (tracer: Tracer, constraints: readonly Constraint[]): Condition =>
  all(
    ...constraints.map(({ test, holds }) =>
      holds ? conditionOf(tracer, test) : not(conditionOf(tracer, test)),
    ),
  );

/** A fact that may hold or not, and is no witness either way. */
function opaqueFact(tracer: Tracer, parts: readonly Fact[]): Fact {
  const subject = {
    ...tracer.identities.holeOf(freshBoolean('a long condition')),
    from: parts.map((fact) => fact.subject),
  };
  return { kind: 'fact', subject, test: 'truthy', uncertain: true, abridges: parts };
}

/** A test of very many facts becomes one fact, about which nothing is known. */
function bounded(tracer: Tracer, condition: Condition): Condition {
  const facts = factsOf(condition);
  return facts.length > LIMITS.factsInOneTest ? opaqueFact(tracer, facts) : condition;
}

function ofChoice(tracer: Tracer, choice: Choice): Condition {
  const test = conditionOf(tracer, choice.test);
  if (typeof test === 'boolean') return conditionOf(tracer, test ? choice.yes : choice.no);
  const yes = choice.yes === choice.test || conditionOf(tracer, choice.yes);
  const no = choice.no !== choice.test && conditionOf(tracer, choice.no);
  if (yes === no) return yes;
  if (yes === true) return either(test, no);
  if (no === true) return either(not(test), yes);
  return either(all(test, yes), all(not(test), no));
}

function ofUnknown(tracer: Tracer, value: Unknown): Condition {
  const { question, assumed } = value;
  if (assumed !== undefined) return assumed;
  if (value.isBuilt) return true;
  if (question?.test === 'several') return severalIterations(question.loop);
  const subject = question?.subject ?? value;
  const hole = tracer.identities.holeOf(subject);
  const fact: Fact = {
    kind: 'fact',
    subject: hole,
    test: question?.test ?? 'truthy',
    other: undefined,
    otherId: undefined,
    // Another test of the same value would pass for an independent one.
    uncertain: value.isUncertain ?? subject.isUncertain ?? (hole.revises ? true : hole.isCutShort),
  };
  if (question?.test !== 'equals') return fact;
  const [first, ...others] = tracer.semantics.patternsOf(tracer, question.other, NOWHERE);
  return first && others.length === 0
    ? { ...fact, other: first.pattern, otherId: signature(first.pattern) }
    : { ...fact, otherId: tracer.identities.of(question.other) };
}
