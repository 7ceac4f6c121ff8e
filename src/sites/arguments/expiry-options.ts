// Reads what a command's arguments say about expiry and existence, in each client's spelling.
import { namesTimeToLive } from '../../guesses/options.js';
import { lastName } from '../../guesses/words.js';
import { ownValue } from '../../keys/collections.js';
import { isUpstash } from '../../redis/dialects.js';
import { GLIDE_WORDS, isExpire, isTimeOption, TIME_COMMANDS } from '../../redis/expiry.js';
import {
  ABSENT,
  alternatives,
  entriesOf,
  isCertain,
  isNullish,
  readMember,
  stringOf,
  type Item,
  type Plain,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import type { Options, Style } from '../call-context.js';
import type { Handle } from '../record/handle.js';
import type { Reading } from '../record/contexts.js';
import { expiryOf } from './amounts.js';
import type { Request } from './requests.js';

/** One option as the server would get it, and the styles that know the way it is written. */
interface Word {
  readonly text: string;
  readonly time?: Value;
  readonly isOptional: boolean;
  readonly styles: readonly Style[];
  /** Only node-redis 5 and later know it. */
  readonly isRecent?: boolean;
  /** No client knows it, though a wrapper may. */
  readonly isMadeUp?: boolean;
}

/** Stands for an argument that may hold any option. */
const ANY = '?';
const EVERY_STYLE: readonly Style[] = ['wire', 'node-redis', 'glide', 'upstash'];

/** The fields that hold a word, or a `type` and a time. */
const NESTED_FIELDS: Readonly<Record<string, Style>> = {
  expiration: 'node-redis',
  condition: 'node-redis',
  expiry: 'glide',
  conditionalSet: 'glide',
  expireOption: 'glide',
};

const FLAT_FIELD = /^([ep]x(at)?|keepttl|persist|[nx]x)$/i;

function wordOf(tracer: Tracer, plain: Plain): string {
  // A member of one of GLIDE's enums is known by its name.
  const text = 'label' in plain ? ownValue(GLIDE_WORDS, lastName(plain.label)) : stringOf(tracer, plain);
  if (text === undefined) return plain.kind === 'constant' ? '' : ANY;
  return ownValue(GLIDE_WORDS, text) ?? text.toUpperCase();
}

/** `{ type: 'EX', value: 9 }`, in which GLIDE calls the time `count` or `duration`. */
function typedWords(tracer: Tracer, object: Value): Pick<Word, 'text' | 'time'>[] {
  const entries = entriesOf(tracer, object);
  const time = entries.find(({ key }) => /^(value|count|duration)$/.test(stringOf(tracer, key) ?? ''))?.value;
  return alternatives(tracer, readMember(tracer, object, 'type'))
    .filter((type) => !isNullish(type))
    .map((type) => ({ text: wordOf(tracer, type), time }));
}

function wordsOfField(tracer: Tracer, name: string, value: Value, isOptional: boolean): Word[] {
  const style = ownValue(NESTED_FIELDS, name);
  const isMadeUp = namesTimeToLive(name);
  if (!style && !isMadeUp && !FLAT_FIELD.test(name)) return [];
  const choices = alternatives(tracer, value);
  const given = choices.filter((plain) => plain.kind !== 'constant' || plain.value);
  const traits = { isOptional: isOptional || given.length < choices.length };
  if (style) {
    return given
      .flatMap((plain) =>
        plain.kind === 'dictionary' ? typedWords(tracer, plain) : { text: wordOf(tracer, plain) },
      )
      .map((word) => ({ ...word, ...traits, styles: [style], isRecent: style === 'node-redis' }));
  }
  if (isMadeUp) return given.length > 0 ? [{ text: 'EX', time: value, styles: [], isMadeUp, ...traits }] : [];
  const text = name.toUpperCase();
  const isInCamelCase = name === (text === 'KEEPTTL' ? 'keepTtl' : name.toLowerCase());
  const styles: Style[] = name === text ? ['node-redis'] : isInCamelCase ? ['upstash'] : [];
  return given.length > 0 ? [{ text, time: value, styles, ...traits }] : [];
}

function wordsOfObject(tracer: Tracer, object: Value, isOptional: boolean): Word[] {
  return entriesOf(tracer, object).flatMap((entry): Word[] => {
    const name = stringOf(tracer, entry.key);
    if (name === undefined) return [{ text: ANY, isOptional, styles: EVERY_STYLE }];
    if (name === 'type')
      return typedWords(tracer, object).map((word) => ({ ...word, isOptional, styles: ['node-redis'] }));
    return wordsOfField(tracer, name, entry.value, isOptional || !isCertain(entry));
  });
}

/** `styles` are those that take a bare word here. */
function wordsIn(tracer: Tracer, items: readonly Item[], styles: readonly Style[]): Word[] {
  const words: Word[] = [];
  let isTime = false;
  for (const [index, entry] of items.entries()) {
    const choices: Plain[] = isTime ? [] : alternatives(tracer, entry.value);
    const isOptional = !isCertain(entry) || choices.some(isNullish);
    const own = choices.flatMap((plain): Word[] => {
      if (plain.kind === 'dictionary') return wordsOfObject(tracer, plain, isOptional || choices.length > 1);
      if (plain.kind === 'closure') return [];
      const text = wordOf(tracer, plain);
      return [
        { text, time: items[index + 1]?.value, isOptional, styles: text === ANY ? EVERY_STYLE : styles },
      ];
    });
    isTime = choices.every(({ kind }) => kind !== 'dictionary') && own.some(({ text }) => isTimeOption(text));
    words.push(...own);
  }
  return words;
}

function expiryIn(tracer: Tracer, words: readonly Word[]): Options['expiry'] {
  const timed = words.flatMap(({ text, time = ABSENT, isOptional }) =>
    isTimeOption(text) ? (expiryOf(tracer, text, time, isOptional) ?? []) : [],
  );
  const [first] = timed;
  // Of two units, nothing here says which goes with which time.
  if (first) return timed.every(({ option }) => option === first.option) ? first : 'unknown';
  if (words.some(({ text }) => text === 'KEEPTTL')) return 'kept';
  if (words.some(({ text }) => text === 'PERSIST')) return 'removed';
  return words.some(({ text }) => text === ANY) ? 'unknown' : undefined;
}

function onlyIfIn(words: readonly Word[]): Options['onlyIf'] {
  const word = words.find(({ text, isOptional }) => /^([NX]X|IFEQ)$/.test(text) && !isOptional);
  return word && (word.text === 'NX' ? 'absent' : 'present');
}

/** Nothing for a client that may be of several libraries or versions. */
export function styleOf({ client, dialects: [dialect], doubt }: Handle, request: Request): Style | undefined {
  if (request.isRaw) return 'wire';
  if (client.library === undefined || doubt !== undefined) return undefined;
  if (dialect.library === 'node-redis' && dialect.version === undefined) return undefined;
  if (isUpstash(dialect)) return 'upstash';
  if (request.isWire) return 'wire';
  return dialect.library === 'glide' ? 'glide' : 'node-redis';
}

/** `others` are the arguments after the key. Without a style, every spelling counts. */
export function readOptions(
  tracer: Tracer,
  command: string,
  others: readonly Item[],
  style: Style | undefined,
  version = '',
): Reading {
  if (command === 'persist') return { options: { expiry: 'removed' }, inputs: [] };
  if (/^m?setnx$/.test(command)) return { options: { onlyIf: 'absent' }, inputs: [] };
  const option = ownValue(TIME_COMMANDS, command);
  if (option) {
    const time = others[0]?.value ?? ABSENT;
    const modes = isExpire(command) ? wordsIn(tracer, others.slice(1), EVERY_STYLE) : [];
    const expiry = expiryOf(tracer, option, time);
    return {
      options: { expiry: expiry ? { ...expiry, isOptional: false } : 'unknown', onlyIf: onlyIfIn(modes) },
      inputs: [time],
    };
  }
  if (command !== 'set' && command !== 'getex') return { options: {}, inputs: [] };
  const rest = others.slice(command === 'set' ? 1 : 0);
  const words = wordsIn(tracer, rest, ['wire']).filter(({ isMadeUp }) => !isMadeUp || style !== undefined);
  const isKnown = ({ styles, isRecent }: Word): boolean =>
    style === undefined || (styles.includes(style) && !(isRecent && version.startsWith('4.')));
  const known = words.filter(isKnown);
  const expiry = expiryIn(tracer, known);
  const foreign = expiry ? undefined : expiryIn(tracer, words);
  return {
    options: {
      expiry,
      onlyIf: onlyIfIn(known),
      misspelled: foreign === 'removed' || foreign === 'unknown' ? undefined : foreign,
    },
    inputs: rest.map(({ value }) => value),
  };
}
