// What a function that cannot be followed may do, going by its name.
import { lastName, wordsOf } from './words.js';

const RESULTS = [
  ['random', /^(random\w*|uuid(v\d)?|v[1467]|nanoid|cuid|ulid|createId|getRandomValues|ObjectId)$/i],
  [
    'clock',
    /^(Date|now|moment|dayjs|utc|from(ISO|JSDate|Millis)|hrtime|(add|sub)(Days|Hours|Minutes|Weeks|Months))$/,
  ],
  [
    'digest',
    /^(createHash|createHmac|digest|md5|sha\d*|hash|crc\d*|murmur\w*|xxhash\w*|encodeURI(Component)?|btoa|slugify|v[35])$/i,
  ],
] as const;

/** What some well-known functions give, wherever they are imported from. */
export const kindOfResult = (name: string): 'random' | 'clock' | 'digest' | undefined =>
  RESULTS.find(([, names]) => names.test(name))?.[0];

export const callsBackOften = (name: string): boolean => /each|map|times|^on$|^series|^parallel/i.test(name);

/** A promise's handler, or a callback whose first parameter is an error. */
export const callsBackOnce = (name: string, [first = '']: readonly string[]): boolean =>
  /^(then|catch|finally|once)$/.test(name) || /^_?(e|err|error)$/.test(first);

/** A function of the project that may be there to throw. */
export const isNamedLikeCheck = (name: string): boolean =>
  /^[#_]?(assert|ensure|check|verify|validate|require)[A-Z]/.test(name);

/** Tags that only mark a language, or strip indentation. */
export const keepsItsText = (tag: string): boolean => /^(raw|lua|dedent|stripIndents?|outdent)$/i.test(tag);

/** `keys`, `getKeys()` and `keyList`, but not `address` or `status`. */
export const isNamedLikeList = (expression: string): boolean =>
  /([^su]s|list|array|batch|chunk)$/i.test(lastName(expression));

/** Text that may lose a hash tag when it is cut. */
export const mayHoldKey = (expression: string): boolean => /key|prefix|queue/i.test(expression);

/** The texts that a flag is compared with to see whether it is on. */
export const meansOn = (text: string): boolean => /^(true|1|yes|y|on|enabled?|cluster)$/i.test(text);

/** `container.resolve<Cluster>('kv')`. */
export const looksUpService = (method: string): boolean => /^(get|resolve|inject)$/.test(method);

/** Whether a call of this name most likely goes to the project's function of that name. One word is too common. */
export const isDistinctiveName = (name: string): boolean => wordsOf(name).length > 1;

/** A function that asks about its argument, as `isBlank` and `_.isEmpty` do. */
export const isPredicateName = (expression: string): boolean => /(^|\.)(is|has)[A-Z]\w*$/.test(expression);
