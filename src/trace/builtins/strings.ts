// The methods of strings, on texts with holes.
import { mayHoldKey } from '../../guesses/calls.js';
import { ownValue } from '../../keys/collections.js';
import { CUT_FROM_FOUND } from '../../keys/pattern.js';
import { callBack, type Call } from '../values/call.js';
import { force, transform } from '../values/force.js';
import { LIMITS } from '../../limits.js';
import { argument, flatten, pair } from '../heap/lists.js';
import { decode, encode, MARK, placeOfTag, textOf } from '../values/marks.js';
import { keyName } from '../../syntax/nodes.js';
import type { Shape } from '../values/shape.js';
import { literalOf, literalOfParts, mapSpellings, numberOf, spell, type FlatPart } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import {
  constant,
  item,
  text,
  unknown,
  type Part,
  type Plain,
  type Primitive,
  type Unknown,
  type Value,
} from '../values/values.js';
import { safeRegExp } from './regexp.js';
import { contains, matchOf, positionOf, visitMatches, type TextMethod } from './text-searches.js';

const REWRITES = /^(to(Locale)?(Lower|Upper)Case|trim(Start|End)?|normalize|pad(Start|End)|repeat|toFixed)$/;
const CUTS = /^(slice|substring|substr|split|match|replace(All)?|at|charAt)$/;
const ASKS =
  /^(includes|startsWith|endsWith|indexOf|lastIndexOf|charCodeAt|codePointAt|localeCompare|search)$/;
const KEEPS = /^(toString|valueOf|concat)$/;

export const isTextMethod = (name: string): boolean =>
  [REWRITES, CUTS, ASKS, KEEPS].some((names) => names.test(name));

const withText = (part: FlatPart, value: string): FlatPart => ({
  ...part,
  value: constant(value, part.place),
});

const inCase = (method: string, literal: string): string =>
  method.includes('Lower') ? literal.toLowerCase() : literal.toUpperCase();

const STRING: readonly Shape[] = [{ kind: 'primitive', name: 'string' }];

/** A type that lists its values still does so in another case. */
function shapesAfter(method: string, { shapes }: Unknown): readonly Shape[] | undefined {
  if (shapes && method.endsWith('Case'))
    return shapes.map((shape) =>
      shape.kind === 'literal' ? { ...shape, value: inCase(method, String(shape.value)) } : shape,
    );
  return REWRITES.test(method) || /^(replace|substr)/.test(method) ? STRING : undefined;
}

/** A key that KEYS or SCAN has found, by a pattern with no brace and no id. All that can be learnt from it varies. */
const isFoundByPlainGlob = (parts: readonly FlatPart[]): boolean =>
  parts.some(({ value }) => value.kind === 'unknown') &&
  // A leading wildcard mostly stands for a prefix, which may well be a tag.
  parts[0]?.value.kind === 'constant' &&
  parts.every(({ value }) =>
    value.kind === 'unknown' ? value.origin === 'scan' : !/[{}]/.test(String(value.value)),
  );

/** The result of an operation that cannot be carried out: the same for the same inputs, and no more is known. */
function derived(parts: readonly FlatPart[], name: string, call: Call): Value {
  const subject = parts.length === 1 && parts[0] ? parts[0].value : text(parts);
  const from = [subject, ...call.args.map(({ value }) => value)];
  if (ASKS.test(name)) return unknown('number', `${call.label}()`, { via: name, from });
  if (CUTS.test(name) && isFoundByPlainGlob(parts))
    return unknown('cut', `${call.label}()`, {
      via: CUT_FROM_FOUND,
      from: [...from, constant(name)],
      isUnnamed: true,
    });
  if (subject.kind !== 'unknown')
    return unknown('cut', `${call.label}()`, { via: name, from, isUnnamed: true });
  const isKey = subject.origin === 'scan' || mayHoldKey(subject.label);
  const { label, reason, isUncertain, assumed } = subject;
  return unknown(isKey && CUTS.test(name) ? 'cut' : subject.origin, label, {
    via: name,
    from,
    reason,
    isUncertain,
    assumed,
    shapes: shapesAfter(name, subject),
    question: /^trim|Case$/.test(name) ? { test: 'truthy', subject } : undefined,
    isUnnamed: name === 'split',
  });
}

/** Methods that may throw, hang on the locale, or make a regular expression of their argument. */
const NOT_RUN = /^(toFixed|normalize|replaceAll|search|toLocale)/;

/** Runs the real method on a constant. */
const onConstant: TextMethod = (tracer, parts, call, name) => {
  const subject = literalOfParts(parts);
  const args = flatten(tracer, call.args).map(({ value }): Primitive | RegExp => {
    const known = force(tracer, value);
    return known.kind === 'native' && known.regex && subject !== undefined
      ? safeRegExp(known.regex, subject)
      : literalOf(tracer, known);
  });
  const isHuge =
    /^(repeat|pad)/.test(name) &&
    !(Number(args[0]) >= 0 && Number(args[0]) * ((subject?.length ?? 0) + 1) <= LIMITS.textLength);
  if (subject === undefined || args.includes(undefined) || isHuge) return undefined;
  if (NOT_RUN.test(name)) return undefined;
  if (args.some((value) => value instanceof RegExp) !== (name === 'match') && name !== 'split')
    return undefined;
  const method = Reflect.get(String.prototype, name) as (...values: unknown[]) => Primitive | string[];
  const result = method.apply(subject, args);
  const place = placeOfTag(parts) ?? call.place;
  return Array.isArray(result)
    ? pair(tracer, ...result.slice(0, LIMITS.listItems).map((value) => constant(value, place)))
    : constant(result, place);
};

const eachPart: TextMethod = (_, parts, call, name) =>
  text(
    parts.map((part) => {
      const literal = textOf(part);
      return literal === undefined
        ? { ...part, value: derived([part], name, call) }
        : withText(part, inCase(name, literal));
    }),
  );

/** Cuts within the literal text at either end, where the length of the holes does not matter. */
const slice: TextMethod = (tracer, parts, call, name) => {
  const [start, end] = [
    numberOf(tracer, argument(tracer, call, 0)),
    call.args.length > 1 ? numberOf(tracer, argument(tracer, call, 1)) : -0,
  ];
  if (start === undefined || end === undefined || start < 0 || end > 0 || (end < 0 && name !== 'slice'))
    return undefined;
  const drop = (rest: readonly FlatPart[], count: number, fromEnd: boolean): FlatPart[] | undefined => {
    const edge = rest.at(fromEnd ? -1 : 0);
    const literal = edge && textOf(edge);
    if (count === 0) return [...rest];
    if (!edge || literal === undefined) return undefined;
    const others = fromEnd ? rest.slice(0, -1) : rest.slice(1);
    if (literal.length <= count) return drop(others, count - literal.length, fromEnd);
    return fromEnd
      ? [...others, withText(edge, literal.slice(0, -count))]
      : [withText(edge, literal.slice(count)), ...others];
  };
  const tail = drop(parts, start, false);
  const kept = tail && drop(tail, -end, true);
  return kept && text(kept);
};

/** What is left of a text that starts with the very value whose length is given. */
function pastLength(
  tracer: Tracer,
  parts: readonly FlatPart[],
  length: Plain,
  call: Call,
): Value | undefined {
  const measured = length.kind === 'unknown' && length.via === 'length' ? length.from?.[0] : undefined;
  if (!measured) return slice(tracer, parts, { ...call, args: [item(length)] }, 'slice');
  const [start, other] = spell(tracer, measured, call.place);
  const filled = (all: readonly FlatPart[]): FlatPart[] => all.filter((part) => textOf(part) !== '');
  const [head, whole] = [filled(start?.parts ?? []), filled(parts)];
  const isHead = head.every(
    ({ value }, index) =>
      whole[index] && tracer.identities.of(value) === tracer.identities.of(whole[index].value),
  );
  return isHead && !other ? text(whole.slice(head.length)) : undefined;
}

/** `key.slice(prefix.length)` takes the prefix off, whatever it holds. */
const sliceOrStrip: TextMethod = (tracer, parts, call, name) =>
  call.args.length === 1
    ? transform(
        tracer,
        argument(tracer, call, 0),
        (length) => pastLength(tracer, parts, length, call) ?? derived(parts, name, call),
      )
    : slice(tracer, parts, call, name);

/** `$1`, `$&` or `$<name>` in a replacement. */
const REFERENCE_TO_MATCH = /\$[\d&<]/;

const replace: TextMethod = (tracer, parts, call, name) => {
  const encoded = encode(parts);
  const search = force(tracer, argument(tracer, call, 0));
  const regex = search.kind === 'native' ? search.regex : undefined;
  const pattern = regex ? safeRegExp(regex, encoded) : literalOf(tracer, search);
  if (typeof pattern !== 'string' && !(pattern instanceof RegExp)) return undefined;
  const isGlobal = name === 'replaceAll' || regex?.flags.includes('g') === true;
  const finder =
    typeof pattern === 'string'
      ? new RegExp(pattern.replace(/[^\w\s]/g, '\\$&'), 'g')
      : new RegExp(pattern, `${pattern.flags.replace('g', '')}g`);
  const matches = [...encoded.matchAll(finder)].slice(0, isGlobal ? undefined : 1);
  const replacement = force(tracer, argument(tracer, call, 1));
  const refersToMatch = replacement.kind === 'constant' && REFERENCE_TO_MATCH.test(String(replacement.value));
  if (refersToMatch && literalOfParts(parts) !== undefined)
    return constant(encoded.replace(isGlobal ? finder : pattern, String(replacement.value)), call.place);
  const matchesHole = matches.some(([found]) => found.search(MARK) >= 0);
  const isAllHoles = matches.length === 0 && !parts.some(textOf);
  if (refersToMatch || matchesHole || isAllHoles) return undefined;
  // What a leading wildcard matched may hold the text, such as a client's prefix.
  const [first] = parts;
  if (
    matches.length === 0 &&
    pattern !== '' &&
    first?.value.kind === 'unknown' &&
    first.value.origin === 'scan'
  ) {
    const rest = unknown('scan', first.value.label, { via: name, from: [first.value, search] });
    return text(parts.with(0, { ...first, value: rest }));
  }
  // A global search may also match inside a hole.
  const holes =
    isGlobal && regex
      ? parts.map((part) =>
          textOf(part) === undefined
            ? { ...part, value: derived([part], 'rewrite', call) as FlatPart['value'] }
            : part,
        )
      : parts;
  const result: Part[] = [];
  let position = 0;
  for (const match of matches) {
    const groups = match.map((group) => constant(group));
    const value = replacement.kind === 'closure' ? callBack(tracer, replacement, groups, call) : replacement;
    result.push(...decode(encoded.slice(position, match.index), holes, call.place), {
      value,
      place: call.args[1]?.place ?? call.place,
    });
    position = match.index + match[0].length;
  }
  return text([...result, ...decode(encoded.slice(position), holes, call.place)]);
};

const split: TextMethod = (tracer, parts, call) => {
  const separator = literalOf(tracer, argument(tracer, call, 0));
  // A hole that may be a whole key has separators of its own.
  const isOpen = parts.some(
    ({ value }, index) =>
      value.kind === 'unknown' && (index === 0 || value.origin === 'scan' || value.origin === 'cut'),
  );
  if (typeof separator !== 'string' || separator === '' || isOpen) return undefined;
  return pair(
    tracer,
    ...encode(parts)
      .split(separator)
      .map((chunk) => text(decode(chunk, parts, call.place))),
  );
};

const keep: TextMethod = (_, parts) => (parts.length > 1 ? text(parts) : undefined);

const METHODS: Readonly<Record<string, TextMethod>> = {
  toLowerCase: eachPart,
  toUpperCase: eachPart,
  trim: keep,
  slice: sliceOrStrip,
  substring: sliceOrStrip,
  substr: sliceOrStrip,
  replace,
  replaceAll: replace,
  split,
  includes: contains,
  startsWith: contains,
  endsWith: contains,
  indexOf: positionOf,
  match: (tracer, parts, call) =>
    matchOf(tracer, parts, force(tracer, argument(tracer, call, 0)), call.place),
};

export function callTextMethod(tracer: Tracer, receiver: Plain, name: string, call: Call): Value {
  const own = { value: receiver, place: call.place };
  if (name === 'concat')
    return text([
      // Compilers start a template with `''.concat`, which puts no prefix before its first part.
      ...(call.node?.callee.type === 'MemberExpression' && keyName(call.node.callee.object, true) === ''
        ? []
        : [own]),
      ...flatten(tracer, call.args).map(({ value, place = call.place }) => ({ value, place })),
    ]);
  const format = literalOf(tracer, argument(tracer, call, 0));
  if (KEEPS.test(name) && (format === undefined || /^utf-?8$/.test(String(format))))
    return receiver.kind === 'constant' ? text([own]) : receiver;
  if (name === 'toString' && /^(hex|base64(url)?)$/.test(String(format)))
    return unknown('digest', `${call.label}()`, { via: String(format), from: [receiver], isUnnamed: true });
  if (name.startsWith('replace') && receiver.kind !== 'constant') visitMatches(tracer, receiver, call);
  return mapSpellings(tracer, receiver, call.place, (parts) => {
    const isReal = isTextMethod(name) && !KEEPS.test(name) && !name.startsWith('replace');
    const method = ownValue(METHODS, name);
    return (
      (isReal ? onConstant(tracer, parts, call, name) : undefined) ??
      method?.(tracer, parts, call, name) ??
      derived(parts, name, call)
    );
  });
}

/** `util.format`. */
export function format(tracer: Tracer, call: Call): Value {
  const [template, ...values] = flatten(tracer, call.args).map(({ value, place = call.place }): Part => ({
    value,
    place,
  }));
  if (!template) return constant('');
  return mapSpellings(tracer, template.value, template.place, (parts) => {
    const pending = [...values];
    const filled = encode(parts)
      .split(/(%[sdij%])/)
      .flatMap((chunk, index) => {
        const value = index % 2 === 1 && chunk !== '%%' ? pending.shift() : undefined;
        return value ? [value] : decode(chunk === '%%' ? '%' : chunk, parts, call.place);
      });
    return text([...filled, ...pending.flatMap((part) => [{ ...part, value: constant(' ') }, part])]);
  });
}
