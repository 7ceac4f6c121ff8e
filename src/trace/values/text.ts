// Spells a value out: the strings that it may be, as literal text and unknown parts, each with its condition.
import { groupBy } from '../../keys/collections.js';
import { factsOf } from '../../keys/condition.js';
import type { Place } from '../../keys/pattern.js';
import { conditionOf } from './conditions.js';
import { LIMITS } from '../../limits.js';
import { resolve } from './deferred.js';
import type { Tracer } from './tracer.js';
import {
  ABSENT,
  choose,
  conjunction,
  guarded,
  nameValue,
  NEVER,
  TRUE,
  unknown,
  unseen,
  type Constant,
  type Constraint,
  type Dictionary,
  type Part,
  type Primitive,
  type Unknown,
  type Value,
} from './values.js';

export interface FlatPart extends Part {
  readonly value: Constant | Unknown;
}

/** One of the strings that a value may be. */
export interface Spelling {
  readonly parts: readonly FlatPart[];
  readonly when: readonly Constraint[];
}

const only = (part: Part, value: Constant | Unknown): Spelling[] => [
  {
    parts: [
      {
        value,
        place: (value.kind === 'constant' ? value.place : undefined) ?? part.place,
        expression: part.expression,
        source: part.source,
      },
    ],
    when: [],
  },
];

const givenUp = (part: Part, reason: string): Spelling[] =>
  only(part, unseen(part.expression ?? 'value', reason, [part.value]));

const countUnknown = ({ parts }: Spelling): number =>
  parts.filter(({ value }) => value.kind === 'unknown').length;

const bestKnownFirst = (a: Spelling, b: Spelling): number =>
  countUnknown(a) - countUnknown(b) || a.when.length - b.when.length;

/** Up to this many, spellings keep their own simple conditions, even where two give the same text. */
const FEW_SPELLINGS = 6;

function withoutRepeats({ identities }: Tracer, spellings: readonly Spelling[]): Spelling[] {
  const textOf = ({ parts }: Spelling): string =>
    parts
      .map(({ value }) => (value.kind === 'constant' ? String(value.value) : `\0${identities.of(value)}\0`))
      .join('');
  return groupBy(spellings, textOf).flatMap(([first, ...others]) => {
    if (others.length === 0) return first;
    const test = others.reduce(
      (rest, { when }) => choose(conjunction(when), TRUE, rest),
      conjunction(first.when),
    );
    const common = first.when.filter((constraint) =>
      others.every(({ when }) =>
        when.some((own) => own.test === constraint.test && own.holds === constraint.holds),
      ),
    );
    return { parts: first.parts, when: [...common, { test, holds: true }] };
  });
}

/** Keeps the spellings that are most likely to be witnesses. One unknown stands for all the others. */
function trimmed(tracer: Tracer, part: Part, all: Spelling[]): Spelling[] {
  const spellings = all.length > FEW_SPELLINGS ? withoutRepeats(tracer, all) : all;
  if (spellings.length <= LIMITS.spellings) return spellings;
  const kept = spellings.toSorted(bestKnownFirst).slice(0, LIMITS.spellings / 2);
  return [...kept, ...givenUp(part, `it has more than ${LIMITS.spellings} spellings`)];
}

const contradicts = (a: readonly Constraint[], b: readonly Constraint[]): boolean =>
  a.some((left) => b.some((right) => left.test === right.test && left.holds !== right.holds));

const joinConstraints = (a: readonly Constraint[], b: readonly Constraint[]): readonly Constraint[] => [
  ...a,
  ...b.filter((right) => !a.some(({ test }) => test === right.test)),
];

const hasTag = ({ parts }: Spelling): boolean =>
  /\{.+\}/s.test(parts.map(({ value }) => (value.kind === 'constant' ? String(value.value) : ' ')).join(''));

const isGap = ({ parts }: Spelling): boolean =>
  parts.some(({ value }) => value === ABSENT || value === NEVER);

/** A part counts too, so that a text of very many empty parts is also too long. */
const lengthOf = ({ parts }: Spelling): number =>
  parts.reduce((sum, { value }) => sum + (value.kind === 'constant' ? String(value.value).length : 1) + 1, 0);

function spellChoice(tracer: Tracer, part: Part, test: Value, sides: readonly [Value, Value]): Spelling[] {
  const truth = conditionOf(tracer, test);
  if (typeof truth === 'boolean') return spellPart(tracer, { ...part, value: sides[truth ? 0 : 1] });
  const spelled = sides.map((value) => spellPart(tracer, { ...part, value }));
  // A branch that leaves the value unset is one that the code does not expect to take.
  const meant = spelled.map((side) => side.filter((spelling) => !isGap(spelling)));
  // So where the source cannot tell whether it is set yet, it is.
  const isExpected =
    meant.some(({ length }) => length === 0) && factsOf(truth).some(({ uncertain }) => uncertain);
  const under = (side: readonly Spelling[], index: number): Spelling[] => {
    const constraint = [{ test, holds: index === 0 }];
    return side
      .filter(({ when }) => !contradicts(constraint, when))
      .map(({ parts, when }) => ({ parts, when: isExpected ? when : joinConstraints(constraint, when) }));
  };
  const spellings = meant.flatMap(under);
  return trimmed(tracer, part, spellings.length > 0 ? spellings : spelled.flatMap(under).slice(0, 1));
}

function spellText(tracer: Tracer, whole: Part, parts: readonly Part[]): Spelling[] {
  let results: { parts: FlatPart[]; when: readonly Constraint[] }[] = [{ parts: [], when: [] }];
  for (const part of parts) {
    const endings = spellPart(tracer, part);
    const [ending] = endings;
    if (ending && endings.length === 1 && ending.when.length === 0) {
      for (const result of results) for (const flat of ending.parts) result.parts.push(flat);
      continue;
    }
    const join = (ends: readonly Spelling[]): typeof results =>
      results.flatMap((start) =>
        ends
          .filter(({ when }) => !contradicts(start.when, when))
          .map((end) => ({
            parts: [...start.parts, ...end.parts],
            when: joinConstraints(start.when, end.when),
          })),
      );
    const product = join(endings);
    const joined = product.length > FEW_SPELLINGS ? withoutRepeats(tracer, product) : product;
    // After a complete tag, the rest of a key need not be spelled out.
    const isSettled = joined.length > LIMITS.spellings && results.every(hasTag);
    results = isSettled
      ? join(givenUp(part, 'it has too many spellings'))
      : trimmed(tracer, whole, joined).map(({ parts: own, when }) => ({ parts: [...own], when }));
  }
  const isTooLong = results.some((result) => lengthOf(result) > LIMITS.textLength);
  return isTooLong ? givenUp(whole, `it is longer than ${LIMITS.textLength} characters`) : results;
}

const MAX_STOPGAP_LABEL = 24;

/** A long chain of calls, or a lookup without its argument, reads worse in a message than what the key calls it. */
const readsBadly = (label: string): boolean => label.length > MAX_STOPGAP_LABEL || label.endsWith('.get()');

/** An object that has properties copied into it may get any `toString` from there. */
const isWrittenOut = ({ isMap, entries }: Dictionary): boolean => !isMap && entries.every(({ key }) => key);

function spellPart(tracer: Tracer, part: Part): Spelling[] {
  const value = resolve(tracer, part.value);
  if (value.kind === 'unknown' && part.expression && readsBadly(value.label))
    nameValue(value, part.expression);
  if (value.kind === 'constant' || value.kind === 'unknown') return only(part, value);
  tracer.enter();
  let result: Spelling[];
  if (value.kind === 'choice') {
    result = tracer.spellings.get(value) ?? spellChoice(tracer, part, value.test, [value.yes, value.no]);
    // A leaf takes its place from the part, so only a choice among many is worth keeping.
    if (result.length > 2) tracer.spellings.set(value, result);
  } else if (value.kind === 'text') {
    result = tracer.spellings.get(value) ?? spellText(tracer, part, value.parts);
    tracer.spellings.set(value, result);
  } else if (value.kind === 'list' || (value.kind === 'dictionary' && isWrittenOut(value))) {
    result = spellPart(tracer, { ...part, value: tracer.semantics.toPrimitive(tracer, value, part.place) });
  } else {
    result = only(part, unknown('call', part.expression ?? 'value', { via: 'String', from: [value] }));
  }
  return tracer.leave(result);
}

/** Every string that a value may turn into. */
export const spell = (tracer: Tracer, value: Value, place: Place): Spelling[] =>
  spellPart(tracer, { value, place });

/** Applies an operation to each spelling of a value. */
export const mapSpellings = (
  tracer: Tracer,
  value: Value,
  place: Place,
  apply: (parts: readonly FlatPart[]) => Value,
): Value =>
  spell(tracer, value, place).reduceRight<Value>(
    (rest, { parts, when }) => guarded(when, apply(parts), rest),
    NEVER,
  );

export const literalOfParts = (parts: readonly FlatPart[]): string | undefined =>
  parts.every(({ value }) => value.kind === 'constant')
    ? parts.map(({ value }) => (value.kind === 'constant' ? String(value.value) : '')).join('')
    : undefined;

/** The one constant that a value always is, with concatenations folded. */
export function literalOf(tracer: Tracer, deferred: Value): Primitive {
  const value = resolve(tracer, deferred);
  if (value.kind === 'constant') return value.value;
  if (value.kind === 'choice') {
    const truth = conditionOf(tracer, value.test);
    return typeof truth === 'boolean' ? literalOf(tracer, truth ? value.yes : value.no) : undefined;
  }
  if (value.kind !== 'text' || !value.parts[0]) return value.kind === 'text' ? '' : undefined;
  const [first, ...others] = spell(tracer, value, value.parts[0].place);
  return first && others.length === 0 ? literalOfParts(first.parts) : undefined;
}

export function stringOf(tracer: Tracer, value: Value): string | undefined {
  const literal = literalOf(tracer, value);
  return typeof literal === 'string' ? literal : undefined;
}

export function numberOf(tracer: Tracer, value: Value): number | undefined {
  const literal = literalOf(tracer, value);
  return typeof literal === 'number' ? literal : undefined;
}
