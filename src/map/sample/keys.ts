// Reads a sample. Keys are bytes, so each is held as a string with one character for each byte.

/** A sample that cannot be read as keys. The message never quotes it. */
export class SampleError extends Error {}

const MAX_LINE_LENGTH = 1024 * 1024;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;
const LINE_BREAK = /\r\n?|\n/;
/** As redis-cli prints a key on a terminal, with the number that it has in the reply of KEYS. */
const QUOTED = /^(?:\d+\) )?"(.*)"$/s;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b' };

export const toBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** `trim()` would take the byte A0 for a space, and so cut a letter such as `à` in half. */
function trimBlanks(line: string): string {
  const isBlank = (index: number): boolean => line[index] === ' ' || line[index] === '\t';
  let [start, end] = [0, line.length];
  while (isBlank(start)) start++;
  while (end > start && isBlank(end - 1)) end--;
  return line.slice(start, end);
}

function unquote(text: string): string {
  const quoted = text.endsWith('"') ? QUOTED.exec(text)?.[1] : undefined;
  if (quoted === undefined) return text;
  return quoted.replace(/\\(x[\da-fA-F]{2}|.)/gs, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

function checkLength(text: string, line: number): void {
  if (text.length > MAX_LINE_LENGTH) throw new SampleError(`line ${line} is longer than 1 MiB`);
}

function openFirstLine(text: string): string {
  if (!text.includes('\0')) return text.replace(BYTE_ORDER_MARK, '');
  throw new SampleError(
    'it is UTF-16, compressed or binary. Save it as UTF-8; for binary keys, scan with --no-raw',
  );
}

/** Calls `take` with each key and its line, holding one chunk at a time. */
export async function readKeys(
  chunks: AsyncIterable<Buffer>,
  take: (key: string, line: number) => void,
): Promise<void> {
  let line = 0;
  const read = (text: string): void => {
    checkLength(text, ++line);
    const trimmed = trimBlanks(line === 1 ? openFirstLine(text) : text);
    if (trimmed !== '') take(unquote(trimmed), line);
  };
  let rest = '';
  for await (const chunk of chunks) {
    const text = rest + chunk.toString('latin1');
    // A CR at the end may be the first half of a CRLF.
    const end = text.endsWith('\r') ? text.length - 1 : text.length;
    const lines = text.slice(0, end).split(LINE_BREAK);
    rest = (lines.pop() ?? '') + text.slice(end);
    lines.forEach(read);
    checkLength(rest, line + 1);
  }
  rest.split(LINE_BREAK).forEach(read);
}
