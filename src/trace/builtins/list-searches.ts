// The methods that test the elements of an array or a set.
import { factsOf, type Fact, tiesValues } from '../../keys/condition.js';
import { EQUALITIES, nameOf, nodesIn, type Node } from '../../syntax/nodes.js';
import { copyOf } from '../heap/list-versions.js';
import { equals } from '../heap/operators.js';
import type { Call } from '../values/call.js';
import { conditionOf } from '../values/conditions.js';
import { force } from '../values/force.js';
import { LIMITS } from '../../limits.js';
import { anyOf, argument, itemsOf, mayHaveGrown, passOver } from '../heap/lists.js';
import { loopsOf } from '../values/iterations.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  choose,
  constant,
  FALSE,
  freshBoolean,
  guarded,
  isCertain,
  negate,
  onlyIf,
  peek,
  TRUE,
  unknown,
  type Item,
  type List,
  type Unknown,
  type Value,
} from '../values/values.js';
import { mapItems, mapped, type ListMethod } from './list-methods.js';

/** What `every` says of each element of a list of unknown length when it is true, or `some` when it is false. */
function claimOfAll(tracer: Tracer, list: List, call: Call, holds: boolean): Unknown['ofAll'] {
  const [only, second] = mapped(tracer, list, { ...call, isEager: false });
  if (!only || second || only.iterations.length === 0 || only.when.length > 0) return undefined;
  return { holds, each: { when: [{ test: only.value, holds }], iterations: only.iterations } };
}

const ask =
  (name: string, gives: 'truth' | 'position', takes: 'value' | 'test'): ListMethod =>
  (tracer, list, call) => {
    const [snapshot, wanted] = [copyOf(list), argument(tracer, call, 0)];
    const tested = call.isEager && takes === 'test' ? mapped(tracer, list, call) : undefined;
    const isOpen = mayHaveGrown(tracer, list);
    const ofAll = /^(every|some)$/.test(name)
      ? claimOfAll(tracer, snapshot, call, name === 'every')
      : undefined;
    if (ofAll) return unknown('number', `${call.label}()`, { via: name, from: [snapshot, wanted], ofAll });
    return tracer.lazy(() => {
      const items = itemsOf(tracer, snapshot);
      const isKnown =
        gives === 'position' ? isCertain : ({ iterations }: Item): boolean => iterations.length === 0;
      if (isOpen || items.length > LIMITS.factsInOneTest || !items.every(isKnown))
        return unknown('number', `${call.label}()`, { via: name, from: [snapshot, wanted] });
      const tests =
        takes === 'test'
          ? (tested ?? mapItems(tracer, items, wanted, call))
          : items.map((entry) => ({ ...entry, value: equals(tracer, wanted, entry.value) }));
      const answer = tests.reduceRight<Value>(
        (later, { value, when }, position) =>
          choose(
            guarded(when, name === 'every' ? negate(value) : value, FALSE),
            gives === 'position' ? constant(position) : TRUE,
            later,
          ),
        gives === 'position' ? constant(-1) : FALSE,
      );
      return name === 'every' ? negate(answer) : answer;
    });
  };

const find =
  (fromEnd: boolean): ListMethod =>
  (tracer, list, call) => {
    const [items, predicate] = [itemsOf(tracer, list), argument(tracer, call, 0)];
    if (items.some(({ iterations }) => iterations.length > 0))
      return choose(freshBoolean('found'), anyOf(tracer, items, freshBoolean('which')), ABSENT);
    const tested = mapItems(tracer, items, predicate, call).map((test, index) => ({
      test,
      value: items[index]?.value ?? ABSENT,
    }));
    return (fromEnd ? tested : tested.reverse()).reduce<Value>(
      (rest, { test, value }) => choose(guarded(test.when, test.value, FALSE), value, rest),
      ABSENT,
    );
  };

/** Whether a test only asks if a part from outside is there. Only a default shows that it may not be. */
function asksForPresence(tracer: Tracer, element: Value, test: Value): boolean {
  const id = force(tracer, element);
  if (id.kind !== 'unknown') return false;
  const facts = factsOf(conditionOf(tracer, test));
  const isAbout = ({ subject }: Fact): boolean =>
    [subject, ...subject.from].some(
      (hole) => hole === id.hole && subject.origin !== 'call' && subject.origin !== 'number',
    );
  return facts.length > 0 && facts.every((fact) => fact.test !== 'equals' && isAbout(fact));
}

const isConstant = (node: Node): boolean => node.type === 'Literal' || nameOf(node) === 'undefined';

/** Whether a test may keep only the elements that agree with something, such as those of one tenant. */
function comparesTwoValues(callback: Value): boolean {
  const known = peek(callback);
  const compares = (node: Node): boolean =>
    node.type === 'BinaryExpression' &&
    EQUALITIES.has(node.operator) &&
    !isConstant(node.left) &&
    !isConstant(node.right);
  return known.kind !== 'closure' || nodesIn(known.node).some(compares);
}

const filter: ListMethod = (tracer, list, call) => {
  const items = passOver(tracer, list);
  const tests = mapItems(tracer, items, argument(tracer, call, 0), call).map(({ value }) => value);
  return tracer.list(
    items.map((entry, index) => {
      const own = tests[index] ?? ABSENT;
      const isKept = freshBoolean('kept', { loops: loopsOf(entry) });
      const doubtful = (): Value =>
        entry.iterations.length > 0 && !comparesTwoValues(argument(tracer, call, 0)) ? isKept : own;
      const follow = (): Value => {
        if (asksForPresence(tracer, entry.value, own)) return TRUE;
        const facts = factsOf(conditionOf(tracer, own));
        return facts.some(({ uncertain }) => uncertain) && !facts.some(tiesValues) ? doubtful() : own;
      };
      // A test that cannot be followed leaves a list of many a list of many.
      const test = tracer.lazyCall(() => tracer.attempt(LIMITS.stepsOfTest / 2, follow, doubtful));
      return onlyIf(test, entry);
    }),
  );
};

export const SEARCHES: Readonly<Record<string, ListMethod>> = {
  filter,
  find: find(false),
  findLast: find(true),
  includes: ask('includes', 'truth', 'value'),
  has: ask('has', 'truth', 'value'),
  some: ask('some', 'truth', 'test'),
  every: ask('every', 'truth', 'test'),
  indexOf: ask('indexOf', 'position', 'value'),
  findIndex: ask('findIndex', 'position', 'test'),
};
