// What JavaScript's operators do to values that may be only partly known.
import { meansOn } from '../../guesses/calls.js';
import type { Place } from '../../keys/pattern.js';
import { LIMITS } from '../../limits.js';
import { transform } from '../values/force.js';
import { askNullish } from '../values/nullish.js';
import { hasSeveral } from './lists.js';
import { differAtAnEnd } from '../values/marks.js';
import { literalOfParts, mapSpellings, type FlatPart } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { typeOfShapes } from '../types/types.js';
import {
  assume,
  choose,
  constant,
  FALSE,
  isNullish,
  negate,
  text,
  TRUE,
  truth,
  unknown,
  type Constant,
  type Part,
  type Plain,
  type Primitive,
  type Unknown,
  type Value,
} from '../values/values.js';

const both = (tracer: Tracer, a: Value, b: Value, apply: (left: Plain, right: Plain) => Value): Value =>
  transform(tracer, a, (left) => transform(tracer, b, (right) => apply(left, right)));

/** Data from outside may be truthy without being `true`, as the text of a query string is. */
const mayBeOtherTruth = ({ parameterOf, owner, shapes }: Unknown): boolean =>
  (parameterOf ?? owner) !== undefined && typeOfShapes(shapes) !== 'boolean';

function unknownEquals(tracer: Tracer, subject: Unknown, other: Plain): Value {
  if (isNullish(other)) return askNullish(tracer, subject);
  const literal = other.kind === 'constant' ? other.value : undefined;
  if (literal !== undefined && subject.assumed !== undefined) {
    return assume(meansOn(String(literal)) === subject.assumed, subject.label);
  }
  // `typeof client.nodes === 'function'` asks whether it is there, which the host may have settled.
  const probed = subject.via === 'typeof' ? subject.from?.[0] : undefined;
  if (
    probed?.kind === 'unknown' &&
    probed.assumed === true &&
    /^(function|object|undefined)$/.test(String(literal))
  )
    return assume(literal !== 'undefined', subject.label);
  if (literal === true && !mayBeOtherTruth(subject)) return choose(subject, TRUE, FALSE);
  if (literal === false || literal === '' || literal === 0)
    return choose(subject, FALSE, subject.isOptional === false ? TRUE : negate(askNullish(tracer, subject)));
  if (literal === 1 && subject.lengthOf) return choose(hasSeveral(tracer, subject.lengthOf), FALSE, subject);
  const question = { test: 'equals', subject, other } as const;
  return unknown('input', subject.label, { via: '===', from: [subject, other], question });
}

function spellingsEqual(tracer: Tracer, a: readonly FlatPart[], b: readonly FlatPart[]): Value {
  const [left, right] = [literalOfParts(a), literalOfParts(b)];
  if (left !== undefined && right !== undefined) return truth(left === right);
  const [whole, other] = [text(a), right === undefined ? text(b) : constant(right)];
  if (tracer.identities.of(whole) === tracer.identities.of(other)) return TRUE;
  if (a[0]?.value.kind === 'unknown' && a.length === 1) return unknownEquals(tracer, a[0].value, other);
  if (right === '' || differAtAnEnd(a, b)) return FALSE;
  return unknown('input', 'text', { via: '===', from: [whole, other] });
}

function textEquals(tracer: Tracer, a: Plain, b: Plain, place: Place): Value {
  if (isNullish(b) || (b.kind !== 'text' && b.kind !== 'constant')) return FALSE;
  return mapSpellings(tracer, a, place, (left) =>
    mapSpellings(tracer, b, place, (right) => spellingsEqual(tracer, left, right)),
  );
}

/** `==` on primitives. */
const looselyEqual = (a: Primitive, b: Primitive): boolean =>
  (a ?? null) === (b ?? null) || (typeof a !== typeof b && Number(a ?? NaN) === Number(b ?? NaN));

export function equals(tracer: Tracer, a: Value, b: Value, isLoose = false): Value {
  return both(tracer, a, b, (left, right) => {
    if (left === right) return TRUE;
    if (left.kind === 'constant' && right.kind === 'constant')
      return truth(isLoose ? looselyEqual(left.value, right.value) : left.value === right.value);
    const [first, second] =
      left.kind === 'unknown' || (left.kind === 'text' && right.kind !== 'unknown')
        ? [left, right]
        : [right, left];
    if (first.kind === 'unknown') return unknownEquals(tracer, first, second);
    const place = first.kind === 'text' ? first.parts[0]?.place : undefined;
    return place ? tracer.lazy(() => textEquals(tracer, first, second, place)) : FALSE;
  });
}

export function typeOf(tracer: Tracer, value: Value): Value {
  return transform(tracer, value, (plain) => {
    if (plain.kind === 'constant') return constant(typeof plain.value);
    if (plain.kind === 'text') return constant('string');
    if (plain.kind === 'closure' || (plain.kind === 'native' && plain.call)) return constant('function');
    if (plain.kind !== 'unknown') return constant('object');
    const known = plain.origin === 'number' ? 'number' : typeOfShapes(plain.shapes);
    // A function that asks for the type of its own parameter takes several. Asked of a member, it probes for a feature.
    const traits = { via: 'typeof', from: [plain], isUncertain: plain.parameterOf === undefined };
    return known ? constant(known) : unknown('input', `typeof ${plain.label}`, traits);
  });
}

type Arithmetic = (a: number, b: number) => Primitive;

const ARITHMETIC: Readonly<Record<string, Arithmetic>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  '<': (a, b) => a < b,
};

const isNumber = (value: Plain): boolean =>
  value.kind === 'constant'
    ? typeof value.value === 'number'
    : value.kind === 'unknown' &&
      (value.origin === 'number' || value.origin === 'clock' || typeOfShapes(value.shapes) === 'number');

const constantIn = (value: Plain): Primitive => (value.kind === 'constant' ? value.value : undefined);

/** `left < right`, where that is another way to ask a question that has a usual form. */
function lessThan(tracer: Tracer, left: Plain, right: Plain, label: string): Value | undefined {
  if (right.kind === 'unknown' && right.lengthOf) {
    if (constantIn(left) === 0) return right;
    if (constantIn(left) === 1) return hasSeveral(tracer, right.lengthOf);
  }
  if (left.kind === 'unknown' && left.lengthOf && constantIn(right) === 2)
    return negate(hasSeveral(tracer, left.lengthOf));
  // Ids are compared to put them in order, so `b < a` is the opposite of `a < b`.
  const areIds = left.kind === 'unknown' && right.kind === 'unknown' && !isNumber(left) && !isNumber(right);
  const isReversed = areIds && tracer.identities.of(left) > tracer.identities.of(right);
  return isReversed ? negate(calculate(tracer, '<', right, left, label)) : undefined;
}

const FACTORS = new WeakMap<Constant, readonly Primitive[]>();

/** The numbers that a constant is written as a product of, which may show its unit. */
export const factorsOf = (product: Constant): readonly Primitive[] => FACTORS.get(product) ?? [product.value];

function calculate(tracer: Tracer, operator: string, left: Plain, right: Plain, label: string): Value {
  if (left.kind === 'constant' && right.kind === 'constant') {
    const result = constant(ARITHMETIC[operator]?.(left.value as number, right.value as number));
    if (operator === '*')
      FACTORS.set(result, [...factorsOf(left), ...factorsOf(right)].slice(-LIMITS.depthOfAmount));
    return result;
  }
  const comparison = operator === '<' ? lessThan(tracer, left, right, label) : undefined;
  if (comparison) return comparison;
  const b = constantIn(right);
  const isTime = [left, right].some((side) => side.kind === 'unknown' && side.origin === 'clock');
  const origin = isTime ? 'clock' : 'number';
  if (typeof b === 'number' && (operator === '+' || operator === '-') && left.kind === 'unknown') {
    const offset = (left.offset ?? 0) + (operator === '+' ? b : -b);
    const base = (left.offset === undefined ? undefined : left.from?.[0]) ?? left;
    return offset === 0
      ? base
      : unknown(origin, label, { via: `+${offset}`, from: [base], offset, isUnnamed: true });
  }
  return unknown(origin, label, { via: operator, from: [left, right], isUnnamed: true });
}

const isText = (value: Value): boolean =>
  value.kind === 'text' || (value.kind === 'constant' && typeof value.value === 'string');

export function add(tracer: Tracer, left: Part, right: Part, label: string): Value {
  // `'' + x` converts `x`; it does not put a prefix before it.
  const joined = text(
    [left, right].filter(
      ({ value, expression }) => expression !== undefined || value.kind !== 'constant' || value.value !== '',
    ),
  );
  if (isText(left.value) || isText(right.value)) return joined;
  return both(tracer, left.value, right.value, (a, b) => {
    const isSum = (isNumber(a) || isNumber(b)) && !isText(a) && !isText(b);
    if (!isSum)
      return text([
        { ...left, value: a },
        { ...right, value: b },
      ]);
    return a.kind === 'constant' ? calculate(tracer, '+', b, a, label) : calculate(tracer, '+', a, b, label);
  });
}

/** The comparisons of order, and arithmetic but for `+`. */
export function operate(tracer: Tracer, operator: string, a: Value, b: Value, label: string): Value {
  switch (operator) {
    case '>':
      return operate(tracer, '<', b, a, label);
    case '<=':
      return negate(operate(tracer, '<', b, a, label));
    case '>=':
      return negate(operate(tracer, '<', a, b, label));
    default:
      return both(tracer, a, b, (left, right) => calculate(tracer, operator, left, right, label));
  }
}
