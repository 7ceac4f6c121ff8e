// What each built-in method and function may change. One that is not listed here may change anything it is given.
import { perName, ownValue } from '../keys/collections.js';

export interface Signature {
  /** What it does to the list, set, map or date that it is called on. */
  readonly receiver?: 'adds' | 'removes' | 'reorders' | 'moves';
  /** It calls its first argument with each element. */
  readonly visitsElements?: boolean;
  /** It gives one of the elements. */
  readonly givesElement?: boolean;
}

const rows = (names: string, signature: Signature): [string, Signature][] =>
  names.split(/\s+/).map((name) => [name, signature]);

/** None of these changes an argument. */
const METHODS: Readonly<Record<string, Signature>> = Object.fromEntries([
  ...rows('push unshift add set splice fill copyWithin', { receiver: 'adds' }),
  ...rows('pop shift', { receiver: 'removes', givesElement: true }),
  ...rows('delete clear', { receiver: 'removes' }),
  ...rows('sort reverse', { receiver: 'reorders' }),
  ...rows(
    `setTime setFullYear setMonth setDate setHours setMinutes
     setUTCFullYear setUTCMonth setUTCDate setUTCHours setUTCMinutes`,
    { receiver: 'moves' },
  ),
  ...rows('forEach each map flatMap filter some every findIndex findLastIndex reduce reduceRight', {
    visitsElements: true,
  }),
  ...rows('find findLast', { visitsElements: true, givesElement: true }),
  ...rows('at get', { givesElement: true }),
  ...rows(
    `concat entries flat has includes indexOf join keys lastIndexOf slice toReversed toSorted toSpliced values with
     charAt charCodeAt codePointAt endsWith localeCompare match matchAll normalize padEnd padStart repeat replace
     replaceAll search split startsWith substr substring toLowerCase toUpperCase trim trimEnd trimStart test
     getTime toFixed toISOString toJSON toString valueOf hasOwnProperty then catch finally`,
    {},
  ),
  // Those of `console`, which every logger copies.
  ...rows('log trace debug info warn error fatal', {}),
]);

export const signatureOfMethod = (name = ''): Signature | undefined => ownValue(METHODS, name);

/** Whether a built-in gives another collection of the same elements. */
export const sharesElements = (name = ''): boolean =>
  /^(values|entries|from|filter|slice|concat|sort|reverse|toSorted|toReversed)$/.test(name);

export const addsToReceiver = (method?: string): boolean => signatureOfMethod(method)?.receiver === 'adds';

export const changesReceiver = (method?: string): boolean =>
  signatureOfMethod(method)?.receiver !== undefined;

/** Of `Object`, `Reflect`, `util` and Lodash, and the helpers that compilers emit. */
const CHANGES_FIRST_ARGUMENT = new Set(
  `assign assignin assignwith defineproperty defineproperties deleteproperty setprototypeof inherits
   merge mergewith defaults defaultsdeep extend pull pullall pullat remove unset update
   export exportstar extends createclass publicfield`.split(/\s+/),
);

/** `Object.assign`, and its likes in lodash and others. */
export const copiesIntoFirstArgument = (name: string): boolean => /^(assign(In)?|extend|merge)$/.test(name);

/** Compilers spell their helpers in several ways: `__exportStar`, `_export_star`. */
export const changesFirstArgument = perName((name) =>
  CHANGES_FIRST_ARGUMENT.has(name.replaceAll('_', '').toLowerCase()),
);

/** Packages whose functions, but for those above, only read what they are given. */
const READ_ONLY_PACKAGES = new Set(
  `assert crypto fs path url util querystring os timers perf_hooks
   lodash lodash-es underscore es-toolkit remeda ramda date-fns dayjs uuid zod chai vitest @jest/globals
   async bluebird pino winston bunyan loglevel log4js consola debug @sentry/node @opentelemetry/api`.split(
    /\s+/,
  ),
);

/** `owner` is a package, or a global such as `console`. */
export function onlyReadsArguments(owner: string, name: string): boolean {
  const isKnown = READ_ONLY_PACKAGES.has(owner) || Object.hasOwn(globalThis, owner);
  return isKnown && name !== 'set' && !changesFirstArgument(name);
}

const ONLY_OF_STRINGS = new Set(
  `charAt charCodeAt endsWith match padEnd padStart replace replaceAll split startsWith substr substring
   toLowerCase toUpperCase trim trimEnd trimStart`.split(/\s+/),
);

export const isOnlyOfStrings = (method: string): boolean => ONLY_OF_STRINGS.has(method);

export const givesText = (method: string): boolean =>
  method === 'join' ||
  method === 'toString' ||
  (isOnlyOfStrings(method) && method !== 'split' && method !== 'match');
