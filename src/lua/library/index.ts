// The functions that the server gives to a script, by name.
import type { Run } from '../run.js';
import { item, only, type Item } from '../values.js';
import { BASE } from './base.js';
import { CODECS } from './codecs.js';
import { MATH } from './math.js';
import { REDIS } from './redis.js';
import { SEARCH } from './search.js';
import { STRING } from './string.js';
import { TABLE } from './table.js';

const BUILTINS = new Map(
  Object.entries({ ...BASE, ...CODECS, ...MATH, ...REDIS, ...SEARCH, ...STRING, ...TABLE }),
);

export function callBuiltin(run: Run, name: string, args: readonly Item[]): readonly Item[] {
  const builtin = BUILTINS.get(name);
  if (builtin) return builtin(run, args);
  const clause = `uses \`${name}\`, which is not followed`;
  const takesFunction = args.some(({ value }) => value.some(({ atom }) => atom.kind === 'closure'));
  if (takesFunction) run.doubt(clause);
  return [item(only(run.unseen(clause, `${name}(…)`)), true)];
}
