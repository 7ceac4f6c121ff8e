// Searches in a text with holes. Most are for a hash tag, whose braces no id holds.
import { summaryOf } from '../../index/effects.js';
import { hidingHoles, isNamedLikeId } from '../../keys/hidden-tags.js';
import { placeId, type Place } from '../../keys/pattern.js';
import { isFunction } from '../../syntax/nodes.js';
import { addsToReceiver } from '../../syntax/signatures.js';
import { patternsOf } from '../types/patterns.js';
import { callBack, type Call } from '../values/call.js';
import { transform } from '../values/force.js';
import { argument, pair, repeatedIn } from '../heap/lists.js';
import { braceSearch, decode, encode, MARK } from '../values/marks.js';
import { callOpaque } from '../interpreter/opaque.js';
import { literalOfParts, mapSpellings, stringOf, type FlatPart } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  constant,
  FALSE,
  peek,
  text,
  TRUE,
  unknown,
  type Native,
  type Value,
} from '../values/values.js';
import { safeRegExp } from './regexp.js';

/** Whether every brace in a text is written out. */
const showsItsBraces = (tracer: Tracer, parts: readonly FlatPart[], place: Place): boolean =>
  patternsOf(tracer, text(parts), place).every(({ pattern }) => hidingHoles(pattern).every(isNamedLikeId));

const lacksBrace = (tracer: Tracer, parts: readonly FlatPart[], wanted: string, place: Place): boolean =>
  ['{', '}'].some((brace) => wanted.includes(brace) && !encode(parts).includes(brace)) &&
  showsItsBraces(tracer, parts, place);

/** A regular expression with a brace that is escaped, starts a class, or is no quantifier. */
const IS_ABOUT_BRACES = /\\[{}]|\[\^?[{}]|\{(?!\d)/;

/** `includes`, `startsWith` and `endsWith`. */
export const contains: TextMethod = (tracer, parts, call, name) => {
  const wanted = stringOf(tracer, argument(tracer, call, 0));
  if (wanted === undefined) return undefined;
  const encoded = encode(parts);
  if (encoded[name as 'includes'](wanted)) return TRUE;
  const edge = name === 'includes' ? '' : (encoded.split(MARK).at(name === 'startsWith' ? 0 : -1) ?? '');
  const isRuledOut = edge !== '' && !wanted[name as 'startsWith'](edge);
  if (isRuledOut || lacksBrace(tracer, parts, wanted, call.place)) return FALSE;
  return /[{}]/.test(wanted) ? braceSearch(text(parts), `${name}('${wanted}')`) : undefined;
};

export const positionOf: TextMethod = (tracer, parts, call) => {
  const wanted = call.args.length === 1 ? stringOf(tracer, argument(tracer, call, 0)) : undefined;
  if (wanted === undefined) return undefined;
  const position = encode(parts).split(MARK)[0]?.indexOf(wanted) ?? -1;
  return position >= 0 || lacksBrace(tracer, parts, wanted, call.place) ? constant(position) : undefined;
};

/** Ids of different kinds. A regular expression that treats them all alike does not depend on the id. */
const SAMPLE_IDS = ['1', 'a', 'Z_9'];

/** The groups of the first match, or `null`. Nothing if that depends on what the holes hold. */
export function matchOf(
  tracer: Tracer,
  parts: readonly FlatPart[],
  search: Value,
  place: Place,
): Value | undefined {
  const source = search.kind === 'native' ? search.regex : undefined;
  const encoded = encode(parts);
  const regex =
    source && !/[gy]/.test(source.flags) ? safeRegExp(source, encoded.replace(MARK, '...')) : undefined;
  if (!regex) return undefined;
  const found = regex.exec(encoded);
  const isSure =
    literalOfParts(parts) !== undefined ||
    (IS_ABOUT_BRACES.test(regex.source) &&
      SAMPLE_IDS.every((id) => regex.test(encoded.replace(MARK, id)) === (found !== null)) &&
      (found !== null || showsItsBraces(tracer, parts, place)));
  if (!isSure) return undefined;
  const groupOf = (group: string | undefined): Value =>
    group === undefined ? ABSENT : text(decode(group, parts, place));
  return found ? pair(tracer, ...found.map(groupOf)) : constant(null);
}

/** `regex.test(text)` and `regex.exec(text)`. */
export function callRegExpMethod(tracer: Tracer, regex: Native, name: string, call: Call): Value | undefined {
  if (name !== 'test' && name !== 'exec') return undefined;
  const pattern = regex.regex?.pattern ?? '';
  const isAboutBraces = IS_ABOUT_BRACES.test(pattern);
  const unsure =
    isAboutBraces && name === 'test'
      ? braceSearch(argument(tracer, call, 0), `/${pattern}/`)
      : callOpaque(tracer, regex, call, name);
  return transform(tracer, argument(tracer, call, 0), (subject) =>
    subject.kind === 'unknown' && !isAboutBraces
      ? unsure
      : mapSpellings(tracer, subject, call.place, (parts) => {
          const found = matchOf(tracer, parts, regex, call.place);
          return found && name === 'test' ? constant(found.kind === 'list') : (found ?? unsure);
        }),
  );
}

/** Gives the result for one spelling of the receiver, or nothing if it cannot be told. */
export type TextMethod = (
  tracer: Tracer,
  parts: readonly FlatPart[],
  call: Call,
  name: string,
) => Value | undefined;

/** The callback of `replace` may gather the matches, of which a text that is not known has any number. */
export function visitMatches(tracer: Tracer, subject: Value, call: Call): void {
  const callback = peek(argument(tracer, call, 1));
  if (callback.kind !== 'closure' || !isFunction(callback.node)) return;
  const gathers = summaryOf(callback.node).captured.some(({ effects }) =>
    effects.some((effect) => effect.kind === 'call' && addsToReceiver(effect.method)),
  );
  if (!gathers) return;
  const loop = placeId(call.place);
  const groups = callback.node.params.map((_, index) =>
    unknown('input', 'match', { via: `group ${index}`, from: [subject], loops: [loop], isUnnamed: true }),
  );
  tracer.under(repeatedIn(loop), () => callBack(tracer, callback, groups, { ...call, isEager: true }));
}
