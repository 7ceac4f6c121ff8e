import { compareKeys } from '../../src/keys/compare.js';
import { show, type Pattern } from '../../src/keys/pattern.js';
import { runScript } from '../../src/lua/script.js';

/** `<id>` is a hole. Each piece's place starts at its number. */
export function pattern(spelling: string, loops: string[] = []): Pattern {
  return spelling.split(/<(\w+)>/).flatMap((part, at): Pattern => {
    const place = { file: 'a.ts', start: at, end: at + 1 };
    if (at % 2 === 0) return part || !spelling ? [{ text: part, place }] : [];
    return [{ hole: { id: part, label: part, origin: 'input', from: [], loops }, place }];
  });
}

/** A leading `...` marks an argument that stands for many. */
export function argument(spelling: string) {
  const repeated = spelling.startsWith('...');
  return { pattern: repeated ? pattern(spelling.slice(3), ['list']) : pattern(spelling), repeated };
}

export const attempt = (lua: string, keys: string[] = [], argv: string[] = [], functionName?: string) =>
  runScript({
    source: pattern(lua),
    keys: keys.map(argument),
    argv: argv.map((spelling) => () => argument(spelling)),
    functionName,
  });

export function run(...args: Parameters<typeof attempt>) {
  const result = attempt(...args);
  if ('problem' in result) throw new Error(result.problem);
  return result;
}

export const keysOf = (...args: Parameters<typeof attempt>) =>
  run(...args).commands.flatMap(({ keys }) => keys);

/** The distinct keys that a script touches, with `<label>` for a hole. */
export const touched = (...args: Parameters<typeof attempt>) => [
  ...new Set(keysOf(...args).map((key) => show(key.pattern).replace(/\$\{(.*?)\}/g, '<$1>'))),
];

/** How each undeclared key compares with the first declared one. */
export const verdicts = (lua: string, keys: string[], argv: string[] = []) => [
  ...new Set(
    keysOf(lua, keys, argv)
      .filter(({ declared }) => !declared)
      .map((key) => compareKeys(key.pattern, argument(keys[0]).pattern).status),
  ),
];
