// Times whose arithmetic shows another unit than the command takes.
import { indexBy } from '../keys/collections.js';
import type { Place } from '../keys/pattern.js';
import { MILLISECONDS, SECONDS, TIME_OPTIONS, type Measure } from '../redis/expiry.js';
import type { Amount, Expiry } from '../sites/call-context.js';
import type { Analysis } from '../sites/model.js';
import { expiryOfSend } from './expiry.js';
import { callThatShows, certainSends, levelsOf, mayBothRun, type Send } from './sequence.js';

export interface WrongUnit {
  readonly send: Send;
  readonly place: Place;
  readonly expiry: Expiry;
  readonly label: string;
  readonly given: Measure;
  /** The command that takes the same value as milliseconds, where that is what shows it. */
  readonly other?: Send;
}

const HOUR = 3_600_000;
const SECONDS_IN_YEAR = 365 * 86_400;
const YEAR = 1000 * SECONDS_IN_YEAR;

/** A number of seconds is hardly ever a multiple of 1000 hours, unless it is meant as a century. */
function measureOf({ value, measure }: Amount): Measure | undefined {
  if (value === undefined) return measure;
  const isYears = value % SECONDS_IN_YEAR === 0 && value < YEAR;
  return value > 0 && value <= YEAR && (measure ?? value % HOUR === 0) && !isYears ? MILLISECONDS : undefined;
}

function mismatchIn(send: Send): Pick<WrongUnit, 'expiry' | 'label' | 'given'> | undefined {
  const expiry = expiryOfSend(send);
  if (!expiry) return undefined;
  const wanted = TIME_OPTIONS[expiry.option];
  for (const amount of expiry.amounts) {
    const given = wanted.isInstant && amount.value !== undefined ? undefined : measureOf(amount);
    // An instant plus a span looks like a span where the instant is not known.
    const isWrong = given && (given.unit !== wanted.unit || (given.isInstant && !wanted.isInstant));
    if (isWrong) return { expiry, label: amount.label, given };
  }
  return undefined;
}

const sourcesOf = (send: Send): string[] =>
  levelsOf(send).flatMap((level) => expiryOfSend(level)?.sources ?? []);

const takes = (send: Send, measure: Measure): boolean => {
  const expiry = expiryOfSend(send);
  return expiry !== undefined && TIME_OPTIONS[expiry.option] === measure;
};

/** Code that picks the unit by a test passes one value both ways, rightly. */
function isChoiceOfUnit(a: Send, b: Send): boolean {
  const isInOneScript = a.command.luaLine !== undefined && a.steps[0].routine === b.steps[0].routine;
  return isInOneScript || levelsOf(a).some((own) => levelsOf(b).some((other) => !mayBothRun(own, other)));
}

export function wrongUnits(analysis: Analysis): WrongUnit[] {
  const sends = certainSends(analysis);
  const asMilliseconds = indexBy(
    sends
      .filter((send) => takes(send, MILLISECONDS))
      .flatMap((send) => sourcesOf(send).map((source) => ({ source, send }))),
    ({ source }) => source,
  );
  const partnerOf = (send: Send): Send | undefined =>
    sourcesOf(send)
      .flatMap((source) => asMilliseconds.get(source) ?? [])
      .find((other) => !isChoiceOfUnit(send, other.send))?.send;
  return sends.flatMap((send): WrongUnit | [] => {
    const mismatch = mismatchIn(send);
    if (mismatch)
      return { send, ...mismatch, place: callThatShows(send, (level) => mismatchIn(level) !== undefined) };
    const shown = takes(send, SECONDS) ? levelsOf(send).find(partnerOf) : undefined;
    const expiry = shown && expiryOfSend(shown);
    if (!shown || !expiry) return [];
    const place = callThatShows(send, (level) => level === shown);
    return {
      send,
      expiry,
      place,
      label: expiry.amounts[0]?.label ?? '',
      given: MILLISECONDS,
      other: partnerOf(shown),
    };
  });
}
