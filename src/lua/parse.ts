// Parses Lua, and keeps the trees: one script is run once for each of its calls.
import luaparse, { type Chunk, type Node } from 'luaparse';
import { MAX_CACHED_SOURCE, MAX_SOURCE_LENGTH } from './limits.js';

interface ParseFailure {
  readonly problem: string;
  /** Where the parser stopped. */
  readonly offset: number;
}

const cache = new Map<string, Chunk | ParseFailure>();
let cachedLength = 0;

export function parseLua(text: string): Chunk | ParseFailure {
  if (text.length > MAX_SOURCE_LENGTH) {
    return { problem: `the script is longer than ${MAX_SOURCE_LENGTH} characters`, offset: -1 };
  }
  let parsed = cache.get(text);
  if (!parsed) {
    cachedLength += text.length;
    if (cachedLength > MAX_CACHED_SOURCE) {
      cache.clear();
      cachedLength = text.length;
    }
    parsed = parse(text);
    cache.set(text, parsed);
  }
  return parsed;
}

const POSITION_PREFIX = /^\[\d+:\d+\] /;

/** Lua 5.1 allows this semicolon, and the parser does not. Only the end of a block or a comment can follow it. */
const AFTER_BREAK = /(\bbreak\s*);(?=\s*(?:end|else|until|--))/g;

function parse(text: string): Chunk | ParseFailure {
  try {
    return luaparse.parse(text.replace(AFTER_BREAK, '$1 '), {
      comments: false,
      locations: true,
      ranges: true,
    });
  } catch (error) {
    const { name, message, line, index } = error as Error & { line: number; index: number };
    if (name === 'RangeError') return { problem: 'the script is nested too deeply to parse', offset: -1 };
    if (name !== 'SyntaxError') throw error;
    const reason = message.replace(POSITION_PREFIX, '');
    return { problem: `the script does not parse at line ${line}: ${reason}`, offset: index };
  }
}

export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

/** The parser's typings leave out the ranges that it is asked for. */
export const rangeOf = (node: Node): readonly [number, number] =>
  (node as Node & { range: [number, number] }).range;
