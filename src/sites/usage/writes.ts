// What a write says about its key, and whether it can be sent twice.
import {
  constantText,
  contains,
  holesOf,
  isHole,
  placeId,
  type Pattern,
  type Place,
} from '../../keys/pattern.js';
import { wordsOf } from '../../keys/words.js';
import type { Analysis, Command } from '../model.js';
import { pollingAround, retryAround } from './retries.js';
import { outsideTests, placeOfSpot, spotAt } from './spots.js';

export const COUNTS = /^(incr|decr|h?incrby(float)?|decrby)$/;
const ADDS_OR_TAKES =
  /^(zincrby|append|[lr]pushx?|linsert|[lrs]pop|zpop(min|max)|lmove|rpoplpush|json\.(numincrby|arrappend|strappend))$/;

const hasWord = ({ values }: Command, word: RegExp): boolean =>
  values.some((value) => word.test(constantText(value) ?? ''));

export const wordsIn = (pattern: Pattern): string[] =>
  pattern.flatMap((piece) => (isHole(piece) ? [] : wordsOf(piece.text)));

const setsIfAbsent = (command: Command): boolean =>
  command.name === 'setnx' || (command.name === 'set' && hasWord(command, /^(nx|onlyIfDoesNotExist)$/i));

/** SET NX of a marker or a token. With any other value it fills a cache. */
export function isClaim(command: Command): boolean {
  const holes = holesOf(command.values[0] ?? []);
  return (
    setsIfAbsent(command) &&
    holes.every(
      ({ origin, label }) => origin === 'random' || origin === 'clock' || /token|owner|id$/i.test(label),
    )
  );
}

function isLockWithoutToken(command: Command): boolean {
  const [value] = command.values;
  if (!setsIfAbsent(command) || !value || constantText(value) === undefined) return false;
  // A key that is new in each round is a search for a free name, and one without an expiry is a first value.
  const patterns = command.keys.map(({ pattern }) => pattern);
  if (patterns.flatMap(holesOf).some(({ loops }) => loops.length > 0)) return false;
  return hasWord(command, /^(ex|px|expiration|expiry)$/i) || patterns.flatMap(wordsIn).includes('lock');
}

/** XADD with an id of the caller's is refused the second time. */
const appliesTwice = (command: Command): boolean =>
  COUNTS.test(command.name) ||
  ADDS_OR_TAKES.test(command.name) ||
  (command.name === 'xadd' && hasWord(command, /^\*$/));

export interface RetriedWrite {
  readonly command: Command;
  readonly retry: Place;
  readonly isLock: boolean;
}

export function unsafelyRetriedWrites({ project, commands }: Analysis): RetriedWrite[] {
  const claims = commands.filter(setsIfAbsent);
  const written = outsideTests(project, commands).filter(({ luaLine }) => luaLine === undefined);
  return [...new Map(written.map((command) => [placeId(command.place), command])).values()].flatMap(
    (command) => {
      const isLock = isLockWithoutToken(command);
      const spot = isLock || appliesTwice(command) ? spotAt(project, command.place) : undefined;
      const around = spot && ((isLock ? pollingAround(spot) : undefined) ?? retryAround(project, spot));
      if (!around) return [];
      const retry = placeOfSpot(around);
      // A SET NX that comes first in the same attempt is an idempotency key for what follows.
      const isGuard = ({ place }: Command): boolean =>
        contains(retry, place) && place.start < command.place.start;
      return !isLock && claims.some(isGuard) ? [] : [{ command, retry, isLock }];
    },
  );
}
