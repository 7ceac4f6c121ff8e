import { all, either, not, type Condition, type Fact } from '../keys/condition.js';
import { signature } from '../keys/pattern.js';
import { severalRounds } from '../keys/verdict.js';
import { resolve } from './force.js';
import { patternsOf } from './text.js';
import type { Tracer } from './tracer.js';
import type { Choice, Guard, Unknown, Value } from './values.js';

const known = new WeakMap<Value, Condition>();

/** When a value is truthy, as a formula that the verdict can reason about. */
export function conditionOf(tracer: Tracer, test: Value): Condition {
  const value = resolve(tracer, test);
  if (value.kind === 'constant') return Boolean(value.value);
  let condition = known.get(value);
  if (condition === undefined) {
    tracer.enter();
    if (value.kind === 'choice') condition = ofChoice(tracer, value);
    else if (value.kind === 'unknown') condition = ofUnknown(tracer, value);
    else if (value.kind === 'text')
      condition = either(...value.parts.map((part) => isFilled(tracer, part.value)));
    else condition = true;
    known.set(value, tracer.leave(condition));
  }
  return condition;
}

const isFilled = (tracer: Tracer, part: Value): Condition =>
  part.kind === 'constant' ? part.value !== '' : conditionOf(tracer, part);

export const conditionOfGuards = (tracer: Tracer, guards: readonly Guard[]): Condition =>
  all(
    ...guards.map(({ test, holds }) => (holds ? conditionOf(tracer, test) : not(conditionOf(tracer, test)))),
  );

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
  if (question?.test === 'several') return severalRounds(question.loop);
  const subject = question?.subject ?? value;
  const fact: Fact = {
    kind: 'fact',
    subject: tracer.identities.holeOf(subject),
    test: question?.test ?? 'truthy',
    uncertain: value.isUncertain ?? subject.isUncertain,
  };
  if (question?.test !== 'equals') return fact;
  const [first, ...others] = patternsOf(tracer, question.other, { file: '', start: 0, end: 0 });
  return first && others.length === 0
    ? { ...fact, other: first.pattern, otherId: signature(first.pattern) }
    : { ...fact, otherId: tracer.identities.of(question.other) };
}
