// Finds the keys among arguments that go to the server as they are, as those of ioredis do.
import { countPosition, isMultiKey, keyPositions, needsText } from '../redis/commands.js';
import { literalOf } from '../trace/text.js';
import type { Tracer } from '../trace/tracer.js';
import type { Item } from '../trace/values.js';
import { countedArguments } from './counted-arguments.js';
import { columnsOf, wireItems } from './wire-items.js';

/** What a call sends. */
export interface Arguments {
  /** Absent when their positions hang on something unknown. */
  readonly keys?: readonly Item[];
  /** Those after the keys, or all of them when the keys are not known. */
  readonly others: readonly Item[];
  /** Those before the first key, such as a script. */
  readonly leading: readonly Item[];
}

export function wireArguments(tracer: Tracer, command: string, args: readonly Item[]): Arguments {
  const countAt = countPosition(command);
  if (countAt !== undefined) {
    const counted = countedArguments(tracer, args, countAt);
    const keys = command === 'msetex' ? countedPairs(counted) : counted.keys;
    return command.endsWith('store') && keys
      ? { ...counted, keys: [...counted.leading, ...keys] }
      : { ...counted, keys };
  }
  const items = wireItems(
    tracer,
    args,
    isMultiKey(command) ? Infinity : 2,
    command === 'mset' || command === 'msetnx',
  );
  const columns = columnsOf(tracer, items);
  const texts = columns.map(([first, other]) =>
    first && !other && needsText(command) ? literalOf(tracer, first.value)?.toString() : undefined,
  );
  const positions = keyPositions(command, texts);
  if (!positions) return { leading: [], others: items };
  // One list may stand for keys and for what follows them, as in `blpop(...args)`.
  const keys =
    positions.length === 0 && isMultiKey(command)
      ? items.filter(({ rounds }) => rounds.length > 0)
      : positions.flatMap((position) => columns[position] ?? []);
  return { leading: [], keys, others: items.filter((entry) => !keys.includes(entry)) };
}

/** MSETEX counts pairs, so twice as many arguments hold its keys. */
const countedPairs = ({ keys, others }: Arguments): Item[] | undefined =>
  keys && [...keys, ...others].slice(0, 2 * keys.length).filter((_, index) => index % 2 === 0);
