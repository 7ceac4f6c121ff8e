// The global names of JavaScript and Node.
import path from 'node:path';
import { AS_JSON } from '../../keys/pattern.js';
import { Cache } from '../values/cache.js';
import { callBack, type Call } from '../values/call.js';
import { alternatives, distribute, transform } from '../values/force.js';
import { argument, flatten, itemsOf, spreadOf } from '../heap/lists.js';
import { methodOf, readMember } from '../heap/members.js';
import { perhaps } from '../heap/overwrites.js';
import { callValue } from '../interpreter/calls.js';
import { instanceOfModule, requireModule } from '../interpreter/modules.js';
import type { Scope } from '../values/scope.js';
import { literalOf, stringOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { typeOfShapes } from '../types/types.js';
import {
  choose,
  constant,
  FALSE,
  nativeFunction,
  text,
  TRUE,
  unknown,
  type Native,
  type Plain,
  type Unknown,
  type Value,
} from '../values/values.js';
import { blankList } from './arrays.js';
import { cloneOf } from './clones.js';
import { resolveUrl } from './files.js';
import { firstArgument, library, pureNumber, type Functions } from './library.js';
import { mapItems } from './list-methods.js';
import { groupItems, newMap } from './maps.js';
import { objectGlobal } from './objects.js';
import { proxyOf } from './proxies.js';
import { promiseGlobal } from './promises.js';

export function isArray(value: Plain): Value {
  if (value.kind !== 'unknown') return value.kind === 'list' && !value.isSet ? TRUE : FALSE;
  const isDeclared = value.shapes?.map(({ kind }) => kind === 'array');
  if (isDeclared?.every(Boolean)) return TRUE;
  if (typeOfShapes(value.shapes) && !isDeclared?.includes(true)) return FALSE;
  return unknown('input', `Array.isArray(${value.label})`, {
    via: 'isArray',
    from: [value],
    // Code that asks this of what it is handed takes both.
    isUncertain: value.origin !== 'input' || value.isUncertain,
  });
}

function arrayFrom(tracer: Tracer, call: Call): Value {
  return distribute(tracer, argument(tracer, call, 0), (source) => {
    const isLength = source.kind === 'dictionary' && !source.isMap;
    const items = itemsOf(
      tracer,
      isLength ? blankList(tracer, readMember(tracer, source, 'length')) : source,
    );
    return tracer.list(
      call.args.length > 1 ? mapItems(tracer, items, argument(tracer, call, 1), call) : [...items],
    );
  });
}

function toNumber(tracer: Tracer, call: Call): Value {
  return transform(tracer, argument(tracer, call, 0), (plain) => {
    const literal = literalOf(tracer, plain);
    if (literal !== undefined) return constant(Number(literal));
    return plain.kind === 'unknown' && (plain.origin === 'number' || plain.assumed !== undefined)
      ? plain
      : unknown('number', plain.kind === 'unknown' ? plain.label : 'number', {
          via: 'Number',
          from: [plain],
        });
  });
}

const MATH_FUNCTIONS = ['floor', 'ceil', 'round', 'abs', 'min', 'max'] as const;

function mathFunction(tracer: Tracer, name: (typeof MATH_FUNCTIONS)[number]): (call: Call) => Value {
  return (call) => {
    const values = flatten(tracer, call.args).flatMap(({ value }) => alternatives(tracer, value));
    const numbers = values.map((value) => literalOf(tracer, value));
    if (values.length === call.args.length && numbers.every((number) => typeof number === 'number'))
      return constant(Math[name](...(numbers as [number])));
    const isTime = values.some((value) => value.kind === 'unknown' && value.origin === 'clock');
    return isTime
      ? unknown('clock', `${call.label}()`, { via: name, from: values, isUnnamed: true })
      : pureNumber(name)(call);
  };
}

function encodeComponent(tracer: Tracer, call: Call): Value {
  return transform(tracer, argument(tracer, call, 0), (plain) => {
    const literal = stringOf(tracer, plain);
    return literal === undefined || /\p{Surrogate}/u.test(literal)
      ? unknown('digest', `${call.label}()`, { via: 'encodeURIComponent', from: [plain], isUnnamed: true })
      : constant(encodeURIComponent(literal), call.place);
  });
}

function arrayGlobal(tracer: Tracer): Native {
  const first = firstArgument(tracer);
  const construct = (call: Call): Value =>
    call.args.length === 1 ? blankList(tracer, first(call)) : tracer.list([...call.args]);
  const prototype = (): Native => ({
    kind: 'native',
    label: 'prototype',
    member: (method) => methodOf(tracer, tracer.list([]), method),
  });
  const functions: Functions = {
    from: (call) => arrayFrom(tracer, call),
    fromAsync: (call) => arrayFrom(tracer, call),
    of: (call) => tracer.list([...call.args]),
    isArray: (call) => transform(tracer, first(call), isArray),
  };
  return library('Array', functions, {
    call: construct,
    construct,
    hasInstance: (value) => transform(tracer, value, isArray),
    member: (key) => (key === 'prototype' ? prototype() : undefined),
  });
}

function jsonGlobal(tracer: Tracer): Native {
  const first = firstArgument(tracer);
  const parse = (source: Plain): Value => {
    const { origin = 'call', assumed }: Partial<Unknown> = source.kind === 'unknown' ? source : {};
    return unknown(origin, 'JSON.parse()', { from: [source], isUnnamed: true, assumed });
  };
  return library('JSON', {
    parse: (call) => transform(tracer, first(call), parse),
    stringify: (call) => unknown('cut', AS_JSON, { from: [first(call)], isUnnamed: true }),
  });
}

const ENVIRONMENT = new Cache<undefined, Value>();

export const environment = (tracer: Tracer): Value =>
  ENVIRONMENT.get(tracer, undefined, () => unknown('environment', 'process.env'));

/** A program is started in its own package, also where a shared one asks. */
function workingDirectory({ callChain, observed, loader }: Tracer, { place }: Call): Value {
  const outermost = [...callChain.values()].at(-1)?.routine ?? observed;
  return constant(loader.packageDirectory(outermost?.module.file ?? place.file));
}

const GLOBALS = new Cache<string, Value>();

function createGlobal(tracer: Tracer, name: string): Value {
  const first = firstArgument(tracer);
  switch (name) {
    case 'Object':
      return objectGlobal(tracer);
    case 'Array':
      return arrayGlobal(tracer);
    case 'Set':
      return library(
        name,
        {},
        { construct: (call) => tracer.list(call.args.length > 0 ? spreadOf(tracer, first(call)) : [], true) },
      );
    case 'Map':
      return library(
        name,
        { groupBy: (call) => groupItems(tracer, call, true) },
        { construct: (call) => newMap(tracer, call) },
      );
    case 'Promise':
      return promiseGlobal(tracer);
    case 'Proxy':
      return library(name, {}, { construct: (call) => proxyOf(tracer, call) });
    case 'Reflect':
      return library(name, {
        get: (call) => readMember(tracer, first(call), argument(tracer, call, 1)),
        apply: (call) =>
          callValue(tracer, first(call), {
            ...call,
            receiver: argument(tracer, call, 1),
            args: spreadOf(tracer, argument(tracer, call, 2), call.args[2]?.place),
          }),
      });
    case 'URL':
      return library(name, {}, { construct: (call) => resolveUrl(tracer, call) });
    case 'String':
      return library(
        name,
        {},
        {
          call: (call) =>
            transform(tracer, first(call), (plain) =>
              plain.kind === 'constant' ? text([{ value: plain, place: call.place }]) : plain,
            ),
        },
      );
    case 'encodeURIComponent':
      return nativeFunction(name, (call) => encodeComponent(tracer, call));
    case 'Boolean':
      return nativeFunction(name, (call) => choose(first(call), TRUE, FALSE));
    case 'Number':
    case 'parseInt':
    case 'parseFloat':
      return library(
        name,
        { parseInt: (call) => toNumber(tracer, call) },
        { call: (call) => toNumber(tracer, call) },
      );
    case 'Math':
      return library(name, Object.fromEntries(MATH_FUNCTIONS.map((key) => [key, mathFunction(tracer, key)])));
    case 'Buffer':
      return library(name, { from: first });
    case 'JSON':
      return jsonGlobal(tracer);
    case 'process':
      return library(
        name,
        { cwd: (call) => workingDirectory(tracer, call) },
        {
          member: (key) => (key === 'env' ? environment(tracer) : undefined),
        },
      );
    case 'setTimeout':
    case 'setImmediate':
    case 'queueMicrotask':
      return nativeFunction(name, (call) =>
        perhaps(tracer, name, () => callBack(tracer, first(call), [], call)),
      );
    case 'structuredClone':
      return nativeFunction(name, (call) => cloneOf(tracer, first(call)));
    case 'global':
    case 'window':
      return GLOBALS.get(tracer, 'globalThis', () => createGlobal(tracer, 'globalThis'));
    default:
      return unknown('input', name, { isAmbient: true });
  }
}

export const requireFrom = (tracer: Tracer, { module }: Scope): Native =>
  nativeFunction('require', (call) =>
    tracer.lazy(() => requireModule(tracer, module, argument(tracer, call, 0))),
  );

export function globalNamed(tracer: Tracer, scope: Scope, name: string): Value {
  const { module } = scope;
  switch (name) {
    case 'require':
      return requireFrom(tracer, scope);
    case 'module':
      return instanceOfModule(tracer, module).record;
    case 'exports':
      return instanceOfModule(tracer, module).initialExports;
    case '__dirname':
      return constant(path.dirname(module.file));
    case '__filename':
      return constant(module.file);
    default:
      return GLOBALS.get(tracer, name, () => createGlobal(tracer, name));
  }
}
