// The methods that test the elements of an array or a set.
import { factsOf, type Fact } from '../../keys/condition.js';
import { isIdName } from '../../keys/hidden-tags.js';
import { argument } from '../calls.js';
import { conditionOf } from '../conditions.js';
import { force } from '../force.js';
import { LIMITS } from '../limits.js';
import { anyOf, copyOf, itemsOf } from '../lists.js';
import { equals } from '../operators.js';
import type { Tracer } from '../tracer.js';
import { ABSENT, choose, coinToss, FALSE, guarded, peek, TRUE, unknown, within } from '../values.js';
import type { Value } from '../values.js';
import { mapItems, mapped, type ListMethod } from './list-methods.js';

const ask =
  (name: string): ListMethod =>
  (tracer, list, call) => {
    if (peek(argument(tracer, call, 0)).kind === 'closure' && call.isUrgent) mapped(tracer, list, call);
    const snapshot = copyOf(list);
    const from = [snapshot, ...call.args.map(({ value }) => value)];
    // In a loop, an empty list from outside it may hold what earlier rounds have added.
    const isExact =
      /^(includes|has)$/.test(name) && (list.items.length > 0 || tracer.since(list.born).rounds.length === 0);
    return tracer.lazy(() => {
      const wanted = isExact ? force(tracer, argument(tracer, call, 0)) : ABSENT;
      const items = itemsOf(tracer, snapshot);
      if (
        wanted === ABSENT ||
        items.length > LIMITS.choices ||
        items.some(({ rounds }) => rounds.length > 0)
      ) {
        return unknown('number', `${call.label}()`, { via: name, from });
      }
      return items.reduce<Value>(
        (others, { value, when }) =>
          choose(guarded(when, equals(tracer, wanted, value), FALSE), TRUE, others),
        FALSE,
      );
    });
  };

const find =
  (fromEnd: boolean): ListMethod =>
  (tracer, list, call) => {
    const [items, predicate] = [itemsOf(tracer, list), argument(tracer, call, 0)];
    if (items.some(({ rounds }) => rounds.length > 0))
      return choose(coinToss('found'), anyOf(tracer, items, coinToss('which')), ABSENT);
    const tested = mapItems(tracer, items, predicate, call).map((test, index) => ({
      test,
      value: items[index]?.value ?? ABSENT,
    }));
    return (fromEnd ? tested : tested.reverse()).reduce<Value>(
      (rest, { test, value }) => choose(guarded(test.when, test.value, FALSE), value, rest),
      ABSENT,
    );
  };

/** Whether a test only asks if an id is there. Verdicts are for ids that are. */
function asksForPresence(tracer: Tracer, element: Value, test: Value): boolean {
  const id = force(tracer, element);
  if (id.kind !== 'unknown' || !isIdName(id.label)) return false;
  const facts = factsOf(conditionOf(tracer, test));
  const isAbout = ({ subject }: Fact): boolean =>
    [subject, ...subject.from].some(
      (hole) => hole === id.hole && subject.origin !== 'call' && subject.origin !== 'number',
    );
  return facts.length > 0 && facts.every((fact) => fact.test !== 'equals' && isAbout(fact));
}

const filter: ListMethod = (tracer, list, call) => {
  const items = itemsOf(tracer, list);
  const tests = mapItems(tracer, items, argument(tracer, call, 0), call).map(({ value }) => value);
  return tracer.list(
    items.map((entry, index) => {
      const own = tests[index] ?? ABSENT;
      const test = tracer.lazyCall(() => (asksForPresence(tracer, entry.value, own) ? TRUE : own));
      return within({ when: [{ test, holds: true }], rounds: [] }, entry);
    }),
  );
};

export const SEARCHES: Readonly<Record<string, ListMethod>> = {
  filter,
  find: find(false),
  findLast: find(true),
  ...Object.fromEntries(
    ['includes', 'indexOf', 'some', 'every', 'findIndex', 'has'].map((name) => [name, ask(name)]),
  ),
};
