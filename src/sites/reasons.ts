// Why a site is unproved, in words that say what would settle it.
import type { Doubt } from '../keys/compare.js';
import { isWholeKey } from '../keys/hidden-tags.js';
import { show, type Hole } from '../keys/pattern.js';

const code = ({ label }: Hole): string => `\`${label}\``;

/** `values` takes a variable or a chain of properties. A value that a limit stands for has no such name. */
const orGiveValue = ({ label }: Hole): string =>
  /^[\w$#]+(\.[\w$#]+)*$/.test(label) && label !== 'value'
    ? `, or give its value under \`values\` in redis-cluster.config.json ("${label}": "…")`
    : '';

function hiddenTag(hole: Hole, key: string, isWhole: boolean): string {
  if (hole.reason)
    return `${code(hole)} is unknown because ${hole.reason}. Write the tag in the key before it${orGiveValue(hole)}.`;
  if (hole.origin === 'cut')
    return `${code(hole)} is cut from other text and may or may not keep a hash tag. Build the key from its parts instead.`;
  if (isWhole)
    return `The keys come whole from outside, as ${code(hole)}. Build them here with one tag, or send them one by one.`;
  return `${code(hole)} in \`${key}\` may or may not hold a hash tag. Write the tag in the key${orGiveValue(hole)}.`;
}

export function reasonFor(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'hidden-tag':
      return hiddenTag(doubt.hole, show(doubt.key), isWholeKey(doubt.key));
    case 'possibly-equal':
      return `${code(doubt.holes[0])} and ${code(doubt.holes[1])} may or may not be equal. Keep the value in one variable and tag both keys with it.`;
    case 'uncertain-branch':
      return `The keys share a slot or not depending on ${code(doubt.hole)}, which the source does not settle. Tag them alike on both branches${orGiveValue(doubt.hole)}.`;
    case 'limit':
      return 'The keys have too many spellings to compare. Build the tag once and use it in each.';
  }
}

export const unknownReceiver = (label: string): string =>
  `\`${label}\` cannot be traced to a Redis client. Name its library, or "none", under \`clients\` in redis-cluster.config.json ("${label}": "ioredis").`;

export const REASONS = {
  unknownCount: 'The number of keys is not known. Pass a constant, or the length of the key list.',
  unknownCommand: 'The command is not known until run time. Name it where it is sent, or in each caller.',
  unseenCallers:
    'The callers in this project are safe, but the function also goes to code that cannot be seen. Tag the keys where they are built.',
  testCallers:
    'Only tests call this, and they pass values that make it safe. Tag the keys where they are built.',
  tooManyCallers: 'It depends on more callers than are followed. Tag the keys where they are built.',
  clientVersion:
    'Some of the clients that this may be split the call and others do not. Name the library under `clients` in redis-cluster.config.json.',
  notExecuted:
    'The batch is not executed in the function that opens it, so more commands may join it. Open, fill and execute it in one place.',
  slotCheck:
    'A test of slots stands before the call, and the analysis cannot tell what it guarantees. Group the keys by slot, or tag them.',
  luaNotFound:
    'The Lua of this script was not found. Keep it in a constant, or in a file that is read by a constant path.',
  scriptBranch:
    'The keys of the script depend on a branch that the source does not settle. Tag them alike on both branches.',
  notReached: 'The analysis did not reach this call, so its keys are not known.',
  unknownScript: (name: string): string =>
    `No definition of the script \`${name}\` was found. Define it with a constant name, key count and source.`,
  stopped: (why: string): string =>
    `The analysis stopped because ${why}. Split the function, or build the keys more directly.`,
  patched: (method: string): string =>
    `The project replaces the client's \`${method}\` with a function of its own. Give that function another name, so that it is judged by its body.`,
  escaped: (label: string): string => `The batch goes to \`${label}\`, which may add commands to it.`,
} as const;
