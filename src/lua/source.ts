// A script's text may hold holes. Each is spelled as a name, which parses in a string and in an expression.
import type { Chunk, Identifier, Node, StringLiteral } from 'luaparse';
import { firstAtOrAfter } from '../keys/collections.js';
import {
  isHole,
  NOWHERE,
  type Hole,
  type HolePiece,
  type Pattern,
  type Piece,
  type Place,
} from '../keys/pattern.js';
import { MAX_FRAGMENTS } from './limits.js';
import { parseLua, rangeOf } from './parse.js';

const HOLE_NAME = '__hole__';

const ESCAPES: Partial<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Opens a long string, which drops a line break right after it. */
const LONG_BRACKET = /^(\[=*\[)(?:\r?\n)?/;

interface Span {
  readonly piece: Piece;
  readonly start: number;
  text: string;
}

export class Source {
  private constructor(
    private readonly spans: readonly Span[],
    readonly text: string,
    readonly chunk: Chunk,
    /** The holes that stand for statements, which are left out of the text. */
    readonly fragments: readonly Hole[],
  ) {}

  static parse(pattern: Pattern): Source | { readonly problem: string } {
    const spans = spansOf(pattern);
    const fragments: Hole[] = [];
    for (;;) {
      const text = spans.map((span) => span.text).join('');
      const parsed = parseLua(text);
      if (!('problem' in parsed)) return new Source(spans, text, parsed, fragments);
      const suspect = spans.findLast((span) => span.text === HOLE_NAME && span.start <= parsed.offset);
      if (!suspect?.piece.hole || fragments.length === MAX_FRAGMENTS) return { problem: parsed.problem };
      suspect.text = ' '.repeat(HOLE_NAME.length);
      fragments.push(suspect.piece.hole);
    }
  }

  placeOf(node: Node): Place {
    return this.spans[this.spanAt(rangeOf(node)[0])]?.piece.place ?? NOWHERE;
  }

  /** The hole that a name stands for. */
  holeNamedBy(node: Identifier): HolePiece | undefined {
    const piece = node.name === HOLE_NAME ? this.spans[this.spanAt(rangeOf(node)[0])]?.piece : undefined;
    return piece && isHole(piece) ? piece : undefined;
  }

  literal(node: StringLiteral): Pattern {
    const [opening, bracket] = LONG_BRACKET.exec(node.raw) ?? ['"'];
    const from = rangeOf(node)[0] + opening.length;
    const to = rangeOf(node)[1] - (bracket ?? opening).length;
    return this.spans
      .slice(this.spanAt(from), this.spanAt(Math.max(from, to - 1)) + 1)
      .map(({ piece, start }) => {
        if (isHole(piece)) return piece;
        const raw = this.text.slice(Math.max(from, start), Math.min(to, start + piece.text.length));
        return { ...piece, text: bracket ? raw : unescape(raw) };
      });
  }

  private spanAt(offset: number): number {
    return Math.max(0, firstAtOrAfter(this.spans, offset + 1, ({ start }) => start) - 1);
  }
}

function spansOf(pattern: Pattern): Span[] {
  let end = 0;
  return pattern.map((written) => {
    const start = end;
    const piece =
      start > 0 || isHole(written) ? written : { ...written, text: written.text.replace(/^\uFEFF/, '') };
    const text = isHole(piece) ? HOLE_NAME : piece.text;
    end += text.length;
    return { piece, start, text };
  });
}

/** Numeric escapes give bytes, so a run of them is read as UTF-8. */
const unescape = (raw: string): string =>
  raw.replace(/(?:\\\d{1,3})+|\\(\r\n|.)/gs, (escape, letter?: string) =>
    letter === undefined
      ? Buffer.from(escape.split('\\').slice(1).map(Number)).toString()
      : (ESCAPES[letter] ?? letter.slice(-1)),
  );
