/** The lower-case words of a name in any casing: `REDIS_URL` and `redisUrl` give `redis`, `url`. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** The name that an expression ends in, without arguments or indexes: `b` for `a.b(c)[0]`. */
export function lastName(expression: string): string {
  const bare = expression.replace(/\(.*\)|\[.*\]/gs, '');
  return /[\w$]+(?=\W*$)/.exec(bare)?.[0] ?? '';
}
