// Lodash and its relatives, as far as lists of keys and settings pass through them.
import { ownValue } from '../../keys/collections.js';
import { equals, typeOf } from '../heap/operators.js';
import { entriesOf } from '../heap/properties.js';
import { callBack, type Call } from '../values/call.js';
import { transform } from '../values/force.js';
import { argument, itemsOf, pair, repeatedIn } from '../heap/lists.js';
import { readMember } from '../heap/members.js';
import { isNullishValue } from '../values/nullish.js';
import { numberOf, stringOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import {
  ABSENT,
  constant,
  isNullish,
  item,
  nativeFunction,
  negate,
  type Item,
  type List,
  type Native,
  type Value,
} from '../values/values.js';
import { blankList } from './arrays.js';
import { cloneOf } from './clones.js';
import { isArray } from './globals.js';
import { firstArgument, library, type Functions } from './library.js';
import { mapItems } from './list-methods.js';
import { fromEntries, groupItems, viewOf } from './maps.js';
import { withDefaults } from './merges.js';
import { callMethod } from './methods.js';
import { assign } from './objects.js';

/** The second argument as a function. A string stands for reading that property. */
function iterateeOf(tracer: Tracer, call: Call): Value {
  const iteratee = argument(tracer, call, 1);
  if (iteratee.kind !== 'constant') return iteratee;
  return nativeFunction('property', (inner) => {
    const element = argument(tracer, inner, 0);
    return isNullish(iteratee) ? element : readMember(tracer, element, iteratee);
  });
}

/** `mapKeys` and `mapValues`. */
function mapProperties(tracer: Tracer, call: Call, part: 'key' | 'value'): Value {
  const pairs = entriesOf(tracer, argument(tracer, call, 0)).map((property) => {
    const mapped = tracer.under(property, () =>
      callBack(tracer, iterateeOf(tracer, call), [property.value, property.key], call),
    );
    return item(
      part === 'key' ? pair(tracer, mapped, property.value) : pair(tracer, property.key, mapped),
      property,
    );
  });
  return fromEntries(tracer, tracer.list(pairs), false);
}

/** `_.chain(value)`, which is explicit, and `_(value)`, which ends by itself at a single value. */
function chainOf(functions: Functions, value: Value, isExplicit: boolean): Native {
  const method = (name: string, call: Call): Value | undefined => {
    if (name === 'value') return value;
    const result = ownValue(functions, name)?.({ ...call, args: [item(value), ...call.args] });
    return (
      result &&
      (isExplicit || !/^(join|reduce)$/.test(name) ? chainOf(functions, result, isExplicit) : result)
    );
  };
  return { kind: 'native', label: 'chain', method };
}

const table = (names: readonly string[], functionFor: (name: string) => (call: Call) => Value): Functions =>
  Object.fromEntries(names.map((name) => [name, functionFor(name)]));

function lodashFunctions(tracer: Tracer): Functions {
  const first = firstArgument(tracer);
  const listOf = (call: Call): List => tracer.list([...itemsOf(tracer, first(call))]);
  const asMethod =
    (name: string) =>
    (call: Call): Value =>
      callMethod(tracer, listOf(call), name, {
        ...call,
        args: /^(map|flatMap|filter)$/.test(name) ? [item(iterateeOf(tracer, call))] : call.args.slice(1),
      });

  const chunk = (call: Call): Value => {
    const items = itemsOf(tracer, first(call));
    if (numberOf(tracer, argument(tracer, call, 1)) === 1)
      return tracer.list(items.map((entry) => ({ ...entry, value: pair(tracer, entry.value) })));
    return tracer.list([item(tracer.list([...items]), repeatedIn(`${call.place.file}:${call.place.start}`))]);
  };
  const reject = (call: Call): Value => {
    const iteratee = iterateeOf(tracer, call);
    const opposite = nativeFunction('reject', (inner) =>
      negate(callBack(tracer, iteratee, [argument(tracer, inner, 0)], call)),
    );
    return callMethod(tracer, listOf(call), 'filter', { ...call, args: [item(opposite)] });
  };
  const indexes = (call: Call): Value => callMethod(tracer, blankList(tracer, first(call)), 'keys', call);
  return {
    ...table(['map', 'flatMap', 'filter', 'forEach', 'concat', 'join', 'reduce', 'slice'], asMethod),
    ...table(
      ['uniq', 'unique', 'uniqBy', 'uniqueBy', 'sortBy', 'compact', 'difference', 'without', 'shuffle'],
      () => listOf,
    ),
    ...table(['memoize', 'once', 'omit'], () => first),
    clone: (call) => cloneOf(tracer, first(call), 1),
    cloneDeep: (call) => cloneOf(tracer, first(call)),
    ...table(['assign', 'assignIn', 'extend', 'merge'], () => (call) => assign(tracer, call)),
    each: asMethod('forEach'),
    flatten: asMethod('flat'),
    ...table(['defaults', 'defaultsDeep'], () => (call) => withDefaults(tracer, call)),
    chunk,
    reject,
    partition: (call) => pair(tracer, asMethod('filter')(call), reject(call)),
    mapKeys: (call) => mapProperties(tracer, call, 'key'),
    mapValues: (call) => mapProperties(tracer, call, 'value'),
    range: indexes,
    times: (call) =>
      tracer.list(mapItems(tracer, itemsOf(tracer, indexes(call)), argument(tracer, call, 1), call)),
    groupBy: (call) => groupItems(tracer, call, false),
    keys: (call) => viewOf(tracer, first(call), 'keys'),
    values: (call) => viewOf(tracer, first(call), 'values'),
    fromPairs: (call) => fromEntries(tracer, first(call), false),
    ...table(
      ['isString', 'isNumber', 'isBoolean', 'isFunction', 'isUndefined'],
      (name) => (call) =>
        equals(tracer, typeOf(tracer, first(call)), constant(name.slice('is'.length).toLowerCase())),
    ),
    isNil: (call) => isNullishValue(tracer, first(call)),
    isArray: (call) => transform(tracer, first(call), isArray),
    get: (call) =>
      (stringOf(tracer, argument(tracer, call, 1)) ?? '')
        .split('.')
        .reduce((owner, name) => readMember(tracer, owner, name), first(call)),
  };
}

/** Remeda's functions of a list also take it last, which is how `pipe` hands it on. */
function remedaFunctions(tracer: Tracer): Functions {
  const functions = lodashFunctions(tracer);
  const eitherWay =
    (name: string) =>
    (call: Call): Value => {
      const run = (args: readonly Item[]): Value => ownValue(functions, name)?.({ ...call, args }) ?? ABSENT;
      const lacksData = call.args.length === (/^(unique|keys|values)$/.test(name) ? 0 : 1);
      return lacksData
        ? nativeFunction(name, (inner) => run([...inner.args.slice(0, 1), ...call.args]))
        : run(call.args);
    };
  return {
    ...functions,
    ...table(
      ['map', 'flatMap', 'filter', 'forEach', 'chunk', 'groupBy', 'unique', 'uniqueBy', 'keys', 'values'],
      eitherWay,
    ),
    pipe: (call) =>
      call.args
        .slice(1)
        .reduce((data, step) => callBack(tracer, step.value, [data], call), argument(tracer, call, 0)),
  };
}

export function lodashPackage(tracer: Tracer, name: string, subpath: string): Value | undefined {
  const functions = name === 'remeda' ? remedaFunctions(tracer) : lodashFunctions(tracer);
  const chain =
    (isExplicit: boolean) =>
    (call: Call): Value =>
      chainOf(functions, argument(tracer, call, 0), isExplicit);
  // `lodash.chunk` and `lodash/chunk.js` export one function.
  const wanted = (name.split('.')[1] ?? /\w+(?=(\.js)?$)/.exec(subpath)?.[0])?.toLowerCase();
  if (wanted === undefined)
    return library(name, { ...functions, chain: chain(true) }, { call: chain(false) });
  const [label, single] = Object.entries(functions).find(([key]) => key.toLowerCase() === wanted) ?? [];
  return label && single ? nativeFunction(label, single) : undefined;
}
