// The packages that keys, key lists and settings commonly pass through.
import { argument, callBack, callValue, type Call } from '../calls.js';
import { distribute, transform } from '../force.js';
import { itemsOf, pair, repeatedIn } from '../lists.js';
import { copyInto, readMember } from '../members.js';
import { callMethod } from '../methods.js';
import { numberOf, stringOf } from '../text.js';
import type { Tracer } from '../tracer.js';
import { ABSENT, item, nativeFunction, type Native, type Value } from '../values.js';
import { blankList } from './arrays.js';
import { compilerHelper } from './compiled.js';
import { filePackage, pathPackage, urlPackage } from './files.js';
import { assign, inherit, isArray, requireFrom } from './globals.js';
import { firstArgument, library, type Functions } from './library.js';
import { mapItems } from './list-methods.js';
import { fromEntries, groupItems, viewOf } from './maps.js';
import { awaitCallback } from './promises.js';
import { envalid, schema, t3Env } from './schemas.js';
import { format } from './strings.js';

function utilPackage(tracer: Tracer): Native {
  const first = firstArgument(tracer);
  const promisify = (outer: Call): Value =>
    nativeFunction('promisified', (call) =>
      awaitCallback(tracer, 1, (callback) =>
        callValue(tracer, first(outer), { ...call, args: [...call.args, item(callback)], isUrgent: true }),
      ),
    );
  return library('util', {
    format: (call) => format(tracer, call),
    inherits: (call) => inherit(tracer, call),
    promisify,
    deprecate: first,
    callbackify: first,
  });
}

function lodashFunctions(tracer: Tracer): Functions {
  const first = firstArgument(tracer);
  const listOf = (call: Call): Value => tracer.list([...itemsOf(tracer, first(call))]);
  const asMethod =
    (name: string) =>
    (call: Call): Value =>
      distribute(tracer, listOf(call), (list) =>
        callMethod(tracer, list, name, { ...call, args: call.args.slice(1) }),
      );
  const defaults = (call: Call): Value => {
    const merged = tracer.dictionary();
    for (const { value } of [...call.args].reverse()) copyInto(tracer, merged, value);
    return merged;
  };
  const chunk = (call: Call): Value => {
    const items = itemsOf(tracer, first(call));
    if (numberOf(tracer, argument(tracer, call, 1)) === 1)
      return tracer.list(items.map((entry) => ({ ...entry, value: pair(tracer, entry.value) })));
    return tracer.list([item(tracer.list([...items]), repeatedIn(`${call.place.file}:${call.place.start}`))]);
  };
  const indexes = (call: Call): Value => callMethod(tracer, blankList(tracer, first(call)), 'keys', call);
  return {
    ...Object.fromEntries(
      ['map', 'flatMap', 'filter', 'forEach', 'concat', 'join', 'reduce', 'slice'].map((name) => [
        name,
        asMethod(name),
      ]),
    ),
    ...Object.fromEntries(
      ['uniq', 'uniqBy', 'sortBy', 'compact', 'difference', 'without', 'shuffle'].map((name) => [
        name,
        listOf,
      ]),
    ),
    ...Object.fromEntries(['clone', 'cloneDeep', 'memoize', 'once', 'omit'].map((name) => [name, first])),
    ...Object.fromEntries(
      ['assign', 'extend', 'merge'].map((name) => [name, (call: Call) => assign(tracer, call)]),
    ),
    each: asMethod('forEach'),
    flatten: asMethod('flat'),
    defaults,
    defaultsDeep: defaults,
    chunk,
    range: indexes,
    times: (call) =>
      tracer.list(mapItems(tracer, itemsOf(tracer, indexes(call)), argument(tracer, call, 1), call)),
    groupBy: (call) => groupItems(tracer, call, false),
    keys: (call) => viewOf(tracer, first(call), 'keys'),
    values: (call) => viewOf(tracer, first(call), 'values'),
    fromPairs: (call) => fromEntries(tracer, first(call), false),
    isArray: (call) => transform(tracer, first(call), isArray),
    get: (call) =>
      (stringOf(tracer, argument(tracer, call, 1)) ?? '')
        .split('.')
        .reduce((owner, name) => readMember(tracer, owner, name), first(call)),
  };
}

function lodashPackage(tracer: Tracer, name: string, subpath: string): Value | undefined {
  const functions = lodashFunctions(tracer);
  const wanted = (name.split('.')[1] ?? /\w+(?=(\.js)?$)/.exec(subpath)?.[0])?.toLowerCase();
  if (wanted === undefined) return library(name, functions);
  const [label, single] = Object.entries(functions).find(([key]) => key.toLowerCase() === wanted) ?? [];
  return label && single ? nativeFunction(label, single) : undefined;
}

export function builtInPackage(tracer: Tracer, name: string, subpath: string): Value | undefined {
  if (/^(lodash(-es|\.\w+)?|underscore|es-toolkit|remeda)$/.test(name))
    return lodashPackage(tracer, name, subpath);
  if (name.startsWith('@t3-oss/env')) return t3Env(tracer);
  switch (name) {
    case 'util':
      return utilPackage(tracer);
    case 'path':
      return pathPackage(tracer);
    case 'fs':
    case 'fs-extra':
      return filePackage(tracer);
    case 'url':
      return urlPackage(tracer);
    case 'module':
      return library(name, { createRequire: ({ scope }) => (scope ? requireFrom(tracer, scope) : ABSENT) });
    case 'tslib':
      return library(name, {}, { member: (helper) => compilerHelper(tracer, helper) });
    case 'zod':
    case 'joi':
    case 'yup':
      return schema(tracer);
    case 'envalid':
      return envalid(tracer);
    case 'p-limit':
      return nativeFunction(name, () =>
        nativeFunction('limit', (call) => callBack(tracer, argument(tracer, call, 0), [], call)),
      );
    default:
      return undefined;
  }
}
