// Takes the names in the user's code apart.

/** An acronym, a word or a number. */
const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

/** The lower-case words of a name in any casing: `REDIS_URL` and `redisUrl` give `redis`, `url`. */
export function wordsOf(name: string): string[] {
  return (name.match(WORD) ?? []).map((word) => word.toLowerCase());
}

const ARGUMENTS_OR_INDEX = /\(.*\)|\[.*\]/gs;

/** The name that an expression ends in, without arguments or indexes: `b` for `a.b(c)[0]`. */
export function lastName(expression: string): string {
  const bare = expression.replace(ARGUMENTS_OR_INDEX, '');
  return /(?<![\w$])[\w$]+(?=\W*$)/.exec(bare)?.[0] ?? '';
}
