// The values that a time may have, and the unit that their arithmetic shows.
import { LIMITS } from '../../limits.js';
import { placeId } from '../../keys/pattern.js';
import { isPossible } from '../../keys/solve.js';
import { MILLISECONDS, SECONDS, TIME_OPTIONS, type Measure, type TimeOption } from '../../redis/expiry.js';
import { placeOf } from '../../syntax/nodes.js';
import {
  alternatives,
  conditionOfConstraints,
  expand,
  factorsOf,
  force,
  item,
  isNullish,
  numberOf,
  peek,
  stringOf,
  type Plain,
  type Tracer,
  type Unknown,
  type Value,
} from '../../trace/index.js';
import type { Amount, Expiry } from '../call-context.js';

const KEEPS_UNIT = /^(floor|ceil|round|abs|Number|toString|toFixed)$/;
const REPLIES: Partial<Record<string, Measure>> = {
  ttl: SECONDS,
  pttl: MILLISECONDS,
  expiretime: TIME_OPTIONS.EXAT,
  pexpiretime: TIME_OPTIONS.PXAT,
};

/** A second, a minute, an hour, a day and a week. */
const TO_MILLISECONDS = [1, 60, 3600, 86_400, 604_800].map((seconds) => 1000 * seconds);

/** `String(time)` is still that time. */
function unwrapped(tracer: Tracer, value: Value): Value {
  const known = force(tracer, value);
  const [only, second] = known.kind === 'text' ? known.parts : [];
  return only && !second ? unwrapped(tracer, only.value) : known;
}

/** A client converts a `Date` itself, so that is a number of milliseconds only as an operand. */
function readsClock({ via, origin, callee }: Unknown, isOperand: boolean): boolean {
  const receiver = callee && peek(callee);
  if (via === 'now') return receiver?.kind === 'unknown' && receiver.label === 'Date';
  return via === 'getTime' || (isOperand && via === 'Date' && origin === 'clock');
}

function ofProduct(
  tracer: Tracer,
  operands: readonly Value[],
  measures: (Measure | undefined)[],
): Measure | undefined {
  const factor = operands.map((operand) => numberOf(tracer, operand)).find((number) => number !== undefined);
  const known = measures.find(Boolean);
  if (factor === 0.001) return known?.unit === 'milliseconds' ? { ...known, unit: 'seconds' } : undefined;
  if (known)
    return factor === 1000 && known.unit === 'seconds' ? { ...known, unit: 'milliseconds' } : undefined;
  // `Math.random() * 1000` is a range, in any unit.
  const isRandom = operands.some((operand) =>
    alternatives(tracer, operand).some((plain) => plain.kind === 'unknown' && plain.origin === 'random'),
  );
  return factor !== undefined && TO_MILLISECONDS.includes(factor) && !isRandom ? MILLISECONDS : undefined;
}

function ofDifference(left: Measure | undefined, right: Measure | undefined): Measure | undefined {
  if (right?.isInstant) return left && left.unit !== right.unit ? undefined : { ...right, isInstant: false };
  // What is taken from an instant may be another.
  if (left?.isInstant && !right) return { ...left, isInstant: false };
  return left && (!right || right.unit === left.unit) ? left : undefined;
}

function measureOf(tracer: Tracer, deferred: Value, depth = 0): Measure | undefined {
  const value = unwrapped(tracer, deferred);
  if (value.kind !== 'unknown' || value.owner || depth > LIMITS.depthOfAmount) return undefined;
  if (value.origin === 'reply') return REPLIES[value.via];
  if (readsClock(value, depth > 0)) return TIME_OPTIONS.PXAT;
  const { via, from = [], offset } = value;
  // Given a number, that package gives a text.
  if (value.packageName === 'ms' && from[0] && stringOf(tracer, from[0]) !== undefined) return MILLISECONDS;
  const isArithmetic = /^([-+*/]|min|max)$/.test(via);
  if (!isArithmetic && !KEEPS_UNIT.test(via) && !(offset !== undefined && via.startsWith('+')))
    return undefined;
  const measures = from.map((operand) => measureOf(tracer, operand, depth + 1));
  const [left, right] = measures;
  if (via === '*') return ofProduct(tracer, from, measures);
  if (via === '-') return ofDifference(left, right);
  if (via === '/') {
    const isToSeconds = left?.unit === 'milliseconds' && from[1] && numberOf(tracer, from[1]) === 1000;
    return isToSeconds ? { ...left, unit: 'seconds' } : undefined;
  }
  const known = measures.filter((measure) => measure !== undefined);
  if (known.some(({ unit }) => unit !== known[0]?.unit)) return undefined;
  return known.find(({ isInstant }) => isInstant) ?? known[0];
}

function amountOf(tracer: Tracer, plain: Plain): Amount {
  if (plain.kind !== 'constant')
    return { label: plain.kind === 'unknown' ? plain.label : 'a time', measure: measureOf(tracer, plain) };
  const value = Number(plain.value);
  const factors = factorsOf(plain);
  const isConverted =
    factors.length > 1 && factors.some((factor) => TO_MILLISECONDS.includes(Number(factor)));
  return {
    label: String(plain.value),
    value: Number.isNaN(value) ? undefined : value,
    measure: isConverted ? MILLISECONDS : undefined,
  };
}

function sourceOf(tracer: Tracer, plain: Plain): string | undefined {
  if (plain.kind === 'constant') return plain.place && placeId(plain.place);
  if (plain.kind !== 'unknown') return undefined;
  if (plain.via === 'Number' && plain.from?.[0]?.kind === 'unknown') return sourceOf(tracer, plain.from[0]);
  if (plain.origin === 'environment') return plain.label;
  if (plain.origin !== 'input' || plain.from) return undefined;
  const [routine] = tracer.identities.suppliersOf([tracer.identities.holeOf(plain)]);
  return routine && `${placeId(placeOf(routine.module, routine.node))} ${plain.label}`;
}

/** Leaves out what only tests that exclude each other would give, as two cases of one `switch`. */
function possibleValues(tracer: Tracer, value: Value): Value[] {
  const possible = expand(tracer, value, (plain) => [item(plain)]).filter(({ when }) =>
    isPossible(conditionOfConstraints(tracer, when)),
  );
  return [...new Set(possible.map((entry) => entry.value))];
}

/** Nothing, where the time is never given. */
export function expiryOf(
  tracer: Tracer,
  option: TimeOption,
  time: Value,
  isOptional = false,
): Expiry | undefined {
  const choices = possibleValues(tracer, time).flatMap((value) =>
    alternatives(tracer, unwrapped(tracer, value)),
  );
  const given = choices.filter((plain) => !isNullish(plain));
  if (given.length === 0) return undefined;
  return {
    option,
    amounts: given.map((plain) => amountOf(tracer, plain)),
    sources: given.flatMap((plain) => sourceOf(tracer, plain) ?? []),
    isOptional: isOptional || given.length < choices.length,
  };
}
