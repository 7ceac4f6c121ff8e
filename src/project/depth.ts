import { MAX_DEPTH } from './limits.js';

/** The parser's stack use, relative to one term of a flat chain such as `a + b + c`. */
const BRACKET = 12;
const RIGHT_NESTED = 8;

const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
/** One that is not closed, such as an apostrophe in JSX text, ends with its line. */
const STRING = /"[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\\r?[^][^'\\\n]*)*'?/;
/** Attributes, closing tags and operators, which would otherwise pass for `=`, `<` or `*`. */
const COMPOUND = /=\{|="[^"\\\n]*"|<\/|\/>|[=!]==?|(?<![<>])[<>]=|\*\*/;
const REGEXP =
  /\/(?<=(?:[(,=:[!&|?{;+]|=>|\breturn)\s{0,9}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,999}\]){1,9999}\//;
const KEYWORD = /\b(?:if|else|for|while|do|case|new|await|yield|typeof|void|delete|keyof|as|in|instanceof)\b/;
/** A word that starts a line begins a statement, unless an operator has left the line before unfinished. */
const NEW_LINE = /\n(?<![-+*/%&|^?:=<>]\r?\n)[ \t]*(?=[\w$])/;
const PUNCTUATION = /[-()[\]{}`,;?:=<>+*/%&|^!~.]/;
const TOKEN = new RegExp(
  [COMMENT, STRING, COMPOUND, REGEXP, KEYWORD, NEW_LINE, PUNCTUATION].map(({ source }) => source).join('|'),
  'g',
);
const TEMPLATE_STOP = /\\[^]|`|\$\{/g;

const weighing = (tokens: string, weight: number): [string, number][] =>
  tokens.split(' ').map((token) => [token, weight]);

const WEIGHTS = new Map([
  ...weighing('+ - * / % & | ^ . > <= >= == === != !== as in instanceof', 1),
  ...weighing('! ~ typeof void delete keyof new await', 3),
  ...weighing('? : = < ** yield', RIGHT_NESTED),
  ...weighing('</ />', -RIGHT_NESTED),
]);
const BEFORE_BODY = new Set(['if', 'for', 'while', 'do']);

/** The inside of one pair of brackets. */
interface Level {
  readonly base: number;
  readonly opener: string;
  /** The depth of the expression so far. */
  chain: number;
  /** The depth of statements that hold one another without braces, as in an `else if` ladder. */
  ladder: number;
  /** Whether the next statement is the body of the last one. */
  awaitsBody: boolean;
}

/**
 * Whether a text nests deeply enough to overflow the parser's native stack, which ends the process.
 * This is an estimate from tokens alone, and the limit leaves room for its errors.
 */
export function isTooDeep(text: string): boolean {
  const outer: Level[] = [];
  let level = levelAt(0, '');

  function open(opener: string): void {
    outer.push(level);
    level = levelAt(depthOf(level) + BRACKET, opener);
  }

  function skipTemplateText(): void {
    TEMPLATE_STOP.lastIndex = TOKEN.lastIndex;
    let stop = TEMPLATE_STOP.exec(text);
    while (stop?.[0].startsWith('\\')) stop = TEMPLATE_STOP.exec(text);
    TOKEN.lastIndex = stop ? TEMPLATE_STOP.lastIndex : text.length;
    if (stop?.[0] === '${') open('${');
  }

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '(' || token === '[' || token === '{' || token === '={') {
      if (token === '(' || token === '[') level.chain++;
      open(token);
    } else if (token === ')' || token === ']' || token === '}') {
      const { opener } = level;
      level = outer.pop() ?? level;
      if (opener === '${') skipTemplateText();
      // A word right after a block starts a statement, as in minified code.
      if (opener === '{' && /\w/.test(text.charAt(TOKEN.lastIndex))) level.chain = 0;
      if (opener === '{') level.awaitsBody = false;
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

function levelAt(base: number, opener: string): Level {
  return { base, opener, chain: 0, ladder: 0, awaitsBody: false };
}

function depthOf({ base, chain, ladder }: Level): number {
  return base + chain + ladder;
}

function count(token: string, level: Level): void {
  const weight = WEIGHTS.get(token);
  if (weight !== undefined) {
    level.chain = Math.max(0, level.chain + weight);
    level.awaitsBody = false;
  } else if (BEFORE_BODY.has(token)) {
    level.ladder = level.awaitsBody ? level.ladder + RIGHT_NESTED : 0;
    level.awaitsBody = true;
    level.chain = 0;
  } else if (token === 'else') {
    level.awaitsBody = true;
  } else if (token === ',' || token === ';' || token === 'case' || token.startsWith('\n')) {
    level.chain = 0;
    if (token === ';') level.awaitsBody = false;
  }
}
