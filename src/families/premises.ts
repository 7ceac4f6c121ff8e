// Reasons about the conditions under which commands are sent.
import { perObject } from '../keys/collections.js';
import { all, either, not, type Condition, type Fact } from '../keys/condition.js';
import { NOWHERE } from '../keys/pattern.js';
import { isPossible } from '../keys/solve.js';
import type { Premise, Test } from '../sites/call-context.js';

/** Settles a test, or leaves it open. */
export type Answer = (test: Test) => boolean | undefined;

const isTest = (premise: Premise): premise is Test => typeof premise === 'object' && 'asks' in premise;

export function testsIn(premise: Premise): Test[] {
  const tests: Test[] = [];
  const parts = new Set([premise]);
  for (const part of parts) {
    if (isTest(part)) tests.push(part);
    else if (typeof part === 'object') parts.add(part.test).add(part.yes).add(part.no);
  }
  return tests;
}

/** Whether some premises can all hold. */
export function mayHold(premises: readonly Premise[], answer?: Answer): boolean {
  // The solver keeps its work small by the order of the numbers in ids.
  const ids = new Map<string, string>();
  const factOf = ({ subject: name, asks, other = '' }: Test): Fact => {
    const isOrder = asks === 'below' || asks === 'above';
    const label = isOrder ? `${name} ${asks} ${other}` : name;
    const id = ids.get(label) ?? `#${ids.size}`;
    ids.set(label, id);
    const subject = { id, label, origin: 'input', from: [], loops: [] } as const;
    return asks === 'equals'
      ? { kind: 'fact', subject, test: asks, other: [{ text: other, place: NOWHERE }], otherId: other }
      : { kind: 'fact', subject, test: isOrder ? 'truthy' : asks };
  };
  const conditionOf = (premise: Premise): Condition => {
    if (typeof premise === 'boolean') return premise;
    if (isTest(premise)) return answer?.(premise) ?? factOf(premise);
    const test = conditionOf(premise.test);
    return either(all(test, conditionOf(premise.yes)), all(not(test), conditionOf(premise.no)));
  };
  return isPossible(all(...premises.map(conditionOf)));
}

const textOf = perObject((premise: object): string => JSON.stringify(premise));

const subjectsOf = perObject((premise: Premise & object): string[] => [
  ...new Set(testsIn(premise).map(({ subject }) => subject)),
]);

/** A command is set against many others. */
const surveyOf = perObject((premises: readonly Premise[]) => {
  const open = premises.filter((premise) => typeof premise === 'object');
  return { open, texts: new Set(open.map(textOf)), subjects: new Set(open.flatMap(subjectsOf)) };
});

/** The commands of one script or batch ask the same questions. */
const answersAbout = perObject<Premise & object, Map<string, boolean>>(() => new Map());

/** Each of two calls can be reached, so only what both test, and do not have in common, can part them. */
export function mayHoldTogether(a: readonly Premise[], b: readonly Premise[]): boolean {
  const partingFrom = (own: readonly Premise[], other: readonly Premise[]): (Premise & object)[] => {
    const { texts, subjects } = surveyOf(other);
    return surveyOf(own).open.filter(
      (premise) =>
        !texts.has(textOf(premise)) && subjectsOf(premise).some((subject) => subjects.has(subject)),
    );
  };
  const [ofA, ofB] = [partingFrom(a, b), partingFrom(b, a)];
  if (!ofA[0] || !ofB[0]) return true;
  const [both, answers] = [[...ofA, ...ofB], answersAbout(ofA[0])];
  const question = both.map(textOf).join();
  const answer = answers.get(question) ?? mayHold(both);
  answers.set(question, answer);
  return answer;
}
