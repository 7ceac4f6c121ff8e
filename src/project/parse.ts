import { type ParseResult, type ParserOptions, parseSync, type Program } from 'oxc-parser';
import type { LoadProblem, SourceModule } from '../trace/loader.js';
import type { Contents } from './contents.js';
import { isTooDeep } from './depth.js';
import { MAX_PARSE_LENGTH } from './limits.js';
import { isComponent, isDeclaration, isSource, isTypeScript } from './paths.js';

/** A component's comments, which may hold anything, and its script blocks. */
const BLOCK = /<!--[^]*?-->|(<script(?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?(?<!\/)>)([^]*?)<\/script\s*>/gi;

/** Ways to read a text, the likeliest first. */
type Readings = readonly [ParserOptions, ...ParserOptions[]];

export function parseModule(file: string, contents: Contents): SourceModule | LoadProblem {
  const isJson = file.endsWith('.json');
  if (!isJson && !isSource(file) && !isDeclaration(file)) {
    return { problem: 'it is not JavaScript, TypeScript or JSON' };
  }
  const text = contents.text();
  if (text.length > MAX_PARSE_LENGTH)
    return { problem: `it is larger than ${MAX_PARSE_LENGTH / 2 ** 20} MiB` };
  const code = isComponent(file) ? scriptsOf(text) : text;
  if (isTooDeep(code)) return { problem: 'it nests too deeply to be parsed' };

  const result = isJson ? parse(`(${code}\n)`, { lang: 'js' }) : parseAny(code, readingsOf(file, text));
  const [error] = result.errors;
  if (error) {
    const { line } = contents.positionOf(error.labels[0]?.start ?? 0);
    return { problem: `it does not parse (line ${line}: ${error.message})` };
  }
  return { file, text, program: isJson ? withoutParentheses(result.program, text.length) : result.program };
}

function readingsOf(file: string, text: string): Readings {
  if (isComponent(file))
    return [{ lang: /\blang=["']?[jt]sx/.test(text) ? 'tsx' : 'ts', sourceType: 'module' }];
  const lang = isDeclaration(file)
    ? 'dts'
    : file.endsWith('.tsx')
      ? 'tsx'
      : isTypeScript(file)
        ? 'ts'
        : 'jsx';
  return [
    { lang, sourceType: 'unambiguous' },
    { lang, sourceType: 'commonjs' },
    { lang, sourceType: 'module' },
  ];
}

/** The first reading without errors, else the likeliest. */
function parseAny(code: string, [likeliest, ...others]: Readings): ParseResult {
  const first = parse(code, likeliest);
  if (first.errors.length === 0) return first;
  for (const reading of others) {
    const result = parse(code, reading);
    if (result.errors.length === 0) return result;
  }
  return first;
}

function parse(code: string, reading: ParserOptions): ParseResult {
  return parseSync('', code, { ...reading, preserveParens: false });
}

/** Puts blanks in place of all but the script blocks, so that offsets hold. */
function scriptsOf(component: string): string {
  let code = '';
  for (const { index, 1: opening, 2: script } of component.matchAll(BLOCK)) {
    if (opening === undefined || script === undefined || /\btype=["']?[\w/+]*json/.test(opening)) continue;
    code = `${code.padEnd(index + opening.length)}${script}\n;`;
  }
  return code.padEnd(component.length);
}

/** JSON is parsed in parentheses, which moves every offset by one. This moves them back. */
function withoutParentheses(program: Program, length: number): Program {
  const pending: object[] = [program];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ('start' in node && 'end' in node) {
      node.start = Math.max(Number(node.start) - 1, 0);
      node.end = Math.min(Number(node.end) - 1, length);
    }
    for (const child of Object.values(node) as unknown[]) {
      if (typeof child === 'object' && child !== null) pending.push(child);
    }
  }
  return program;
}
