import { MAX_DEPTH } from './limits.js';

/** The parser's stack use, relative to one term of a flat chain such as `a + b + c`. */
const BRACKET = 12;
const RIGHT_NESTED = 8;

const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'`;
const REGEXP = String.raw`/(?<=(?:[(,=:[!&|?{;]|=>|\breturn)\s{0,9}/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,999}\]){1,9999}/`;
const KEYWORD = String.raw`\b(?:else(?:\s+if)?|if|for|while|do|new|await|yield|typeof|void|delete|keyof|as|in|extends)\b`;
/** A word that starts a line after a finished operand begins a statement, semicolon or not. */
const NEW_STATEMENT = String.raw`\n(?<=[\w)\]}'"\`]\r?\n)\s*(?=[\w$])`;
/** Attributes, closing tags and comparisons, which would otherwise pass for `=` or `<`. */
const FLAT = String.raw`=(?=["'{])|</|/>|[=!]==?`;
const TOKEN = new RegExp(
  [COMMENT, STRING, FLAT, REGEXP, KEYWORD, NEW_STATEMENT, String.raw`[-()[\]{}\`,;?:=<+*/%&|^!~.]`].join('|'),
  'g',
);
const TEMPLATE_STOP = /\\[^]|`|\$\{/g;

/** The inside of one pair of brackets. */
interface Level {
  readonly base: number;
  readonly isInTemplate: boolean;
  /** The depth of the expression so far. */
  chain: number;
  /** The depth of the `else if` ladder so far, which goes on past semicolons. */
  ladder: number;
}

/**
 * Whether a text nests deeply enough to overflow the parser's native stack, which ends the process.
 * This is an estimate from tokens alone, and the limit leaves room for its errors.
 */
export function isTooDeep(text: string): boolean {
  const outer: Level[] = [];
  let level: Level = { base: 0, isInTemplate: false, chain: 0, ladder: 0 };

  function open(isInTemplate: boolean): void {
    outer.push(level);
    level = { base: depthOf(level) + BRACKET, isInTemplate, chain: 0, ladder: 0 };
  }

  function skipTemplateText(): void {
    TEMPLATE_STOP.lastIndex = TOKEN.lastIndex;
    let stop = TEMPLATE_STOP.exec(text);
    while (stop?.[0].startsWith('\\')) stop = TEMPLATE_STOP.exec(text);
    TOKEN.lastIndex = stop ? TEMPLATE_STOP.lastIndex : text.length;
    if (stop?.[0] === '${') open(true);
  }

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '(' || token === '[' || token === '{') {
      level.chain++;
      open(false);
    } else if (token === ')' || token === ']' || token === '}') {
      const { isInTemplate } = level;
      level = outer.pop() ?? level;
      if (isInTemplate) skipTemplateText();
    } else if (token === '`') {
      level.chain++;
      skipTemplateText();
    } else {
      count(token, level);
    }
    if (depthOf(level) > MAX_DEPTH) return true;
  }
  return false;
}

function depthOf({ base, chain, ladder }: Level): number {
  return base + chain + ladder;
}

function count(token: string, level: Level): void {
  if (token === ',' || token === ';' || token.startsWith('\n')) level.chain = 0;
  else if (token.startsWith('else')) level.ladder += RIGHT_NESTED;
  else if (token === '</') level.chain = Math.max(0, level.chain - RIGHT_NESTED);
  else if (token === '/>') level.chain = Math.max(0, level.chain - RIGHT_NESTED);
  else if (/^[?:=<a-z]/.test(token) && token !== '==' && token !== '===') level.chain += RIGHT_NESTED;
  else if (token.length === 1) level.chain++;
  if (token === 'if') level.ladder = 0;
}
