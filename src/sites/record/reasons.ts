// Why a site is unproved: one sentence, and a second where the cause has a remedy of its own.
import { isSettingName } from '../../guesses/settings.js';
import { isUnresolved } from '../../index/exports.js';
import type { Doubt } from '../../keys/compare.js';
import { isWholeKey } from '../../keys/hidden-tags.js';
import { isHole, type Hole, type Pattern } from '../../keys/pattern.js';
import { hasWholeLabel, spell } from '../../keys/spelling.js';

/** Without a remedy of its own, a site is settled as any of its kind is: by a tag, or by splitting it. */
export const offersRemedy = (reason: string): boolean => /\. [A-Z]/.test(reason);

/** A label that describes a value, as "what last set `x`" does, and is not its source. */
const PROSE = /^[a-z]+ [a-z]+ /;

/** What to call a value. The key that it is in may have more of its source. */
function nameOf(hole: Hole, key: Pattern = []): string {
  if (hasWholeLabel(hole)) return `\`${hole.label}\``;
  if (PROSE.test(hole.label)) return hole.label;
  const expression = key.filter(isHole).find((piece) => piece.hole === hole)?.expression;
  if (expression !== undefined && hasWholeLabel({ ...hole, label: expression })) return `\`${expression}\``;
  const [callee = ''] = hole.label.split('(');
  return callee !== hole.label && !callee.includes('…') ? `what \`${callee}\` returns` : 'a value';
}

/** An entry of `values` gives one value to every expression that ends like it, so it suits a setting only. */
function settingOf({ label, origin, via, from, loops, owner, reason }: Hole): string | undefined {
  if (loops.length > 0 || (via !== undefined && from.length > 0)) return undefined;
  const isFixed = origin === 'environment' || (isUnresolved({ reason }) && owner);
  return isFixed && /^[\w$.]+$/.test(label) ? label : [label, `${via ?? ''}()`].find(isSettingName);
}

function offerOfValue(hole: Hole): string {
  const name = settingOf(hole);
  return name ? ` Give its value under \`values\` in redis-cluster.config.json ("${name}": "…").` : '';
}

function hiddenTag(hole: Hole, key: Pattern): string {
  const name = nameOf(hole, key);
  if (isUnresolved(hole)) {
    const offer = offerOfValue(hole).replace('Give', 'Or give');
    return `${name} is unknown because ${hole.reason}. Mend the import, or add its alias to \`paths\` in tsconfig.json.${offer}`;
  }
  if (hole.reason) return `${name} is unknown because ${hole.reason}.${offerOfValue(hole)}`;
  if (hole.origin === 'cut') return `${name} is cut from other text, and may have lost its hash tag.`;
  if (!isWholeKey(key))
    return `${name} in \`${spell(key)}\` may or may not hold a hash tag.${offerOfValue(hole)}`;
  if (hole.origin === 'environment') return `${name} may or may not hold a hash tag.${offerOfValue(hole)}`;
  return `A key comes whole from ${hole.origin === 'reply' ? 'Redis' : 'outside'}, as ${name}.`;
}

function describe(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'hidden-tag':
      return hiddenTag(doubt.hole, doubt.key);
    case 'possibly-equal': {
      const [a, b] = doubt.holes.map((hole) => nameOf(hole));
      return a === b
        ? `${a} may differ from key to key.`
        : `${a} and ${b} may or may not be equal. Keep the value in one variable and tag both keys with it.`;
    }
    case 'uncertain-branch':
      return `Its keys share a slot or not depending on ${nameOf(doubt.hole)}, which is known only at run time.${offerOfValue(doubt.hole)}`;
    case 'limit':
      return 'Its keys can be built in too many ways to compare.';
  }
}

const capitalised = (text: string): string => text.replace(/^[a-z]/, (letter) => letter.toUpperCase());

export const reasonFor = (doubt: Doubt): string => capitalised(describe(doubt));

/** No entry of `clients` matches an element, a private field, a lookup by name or what `new` gives. */
const CANNOT_BE_LISTED = /[[#]|(^|\.)(get|[A-Z][\w$]*)\(\)$/;

export function unknownReceiver(label: string, library: string): string {
  const remedy = CANNOT_BE_LISTED.test(label)
    ? 'Keep it in a variable that has the type of a client, or is named under `clients` in redis-cluster.config.json'
    : `Name its library, or "none", under \`clients\` in redis-cluster.config.json ("${label}": "${library}")`;
  return `\`${label}\` cannot be traced to a Redis client. ${remedy}.`;
}

export const REASONS = {
  unknownCount: 'The number of keys is not known. Pass a constant, or the length of the key list.',
  neverFilled: 'No code was found that gives it a key. Add the keys in the function that sends them.',
  possibleList: (hole: Hole): string =>
    `It is given ${nameOf(hole)}, which may be a list of keys. If that is one key, type it as \`string\` or put it in an array.`,
  database: (hole: Hole): string =>
    capitalised(
      `${nameOf(hole)} may name a database other than 0. Remove it.${offerOfValue(hole).replace('Give', 'Or give')}`,
    ),
  unknownCommand: 'The command is not known until run time. Name it where it is sent, or in each caller.',
  moduleCommand:
    'It holds a command whose keys are not known, such as one of a module. Send that command on its own.',
  unseenCallers:
    'The callers in this project are safe, but the function may have others that cannot be seen.',
  testCallers: 'Only tests call this function, so its real arguments are not known.',
  tooManyCallers: 'It depends on more callers than are followed.',
  clientVersion:
    'Its client is not known, and only some clients split this call. Name the library under `clients` in redis-cluster.config.json.',
  notExecuted:
    'The batch is not executed in the function that opens it, so more commands may join it. Open, fill and execute it in one place.',
  mayRepeat:
    'A callback adds keys to it, and unseen code may call that for several ids. Open, fill and execute it in one place.',
  slotCheck: 'The code compares slots before the call, but not in a way that shows them to be equal.',
  luaNotFound:
    'The Lua of this script was not found. Keep it in a constant, or in a file that is read by a constant path.',
  scriptBranch: 'Which keys the script uses depends on a condition that is known only at run time.',
  switchedOff: 'Its keys cross, but it runs only if other code changes a condition before it.',
  ruledOut: 'It runs only if other code changes a condition before it, so its keys were not traced.',
  notReached:
    'The analysis did not reach this call, so its keys are not known. Move it to a function of its own.',
  unknownScript: (name: string): string =>
    `No definition of the script \`${name}\` was found. Define it with a constant name, key count and source.`,
  stopped: (why: string): string =>
    `The analysis stopped because ${why}. Split the function, or build the keys more directly.`,
  patched: (method: string): string =>
    `The project replaces the client's \`${method}\` with a function of its own. Give that function another name, so that it is judged by its body.`,
  escaped: (label: string): string =>
    `The batch goes to \`${label}\`, which may add commands to it. Open, fill and execute it in one place.`,
} as const;
