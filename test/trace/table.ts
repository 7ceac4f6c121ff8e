import { show } from '../../src/keys/pattern.js';
import type { Files } from '../support/folder.js';
import { analysisOf } from '../support/lint.js';

/**
 * Code, whose last line is an expression, and the keys that DEL gets from that expression. A hole is written
 * `<name>`, a key of which there may be many ends in `…`, and the spellings of a key stand side by side.
 */
type Row = [code: string, keys: string, top?: string | Files];

const PARAMETERS = 'id, other, user, ids: string[], flag: boolean';

function keysOf(code: string, top: string | Files): string {
  const statements = code.split('\n');
  const call = `redis.del(${statements.pop()});`;
  const files = typeof top === 'string' ? { 'main.ts': top } : top;
  const main = `${files['main.ts']}\nexport async function run(${PARAMETERS}) { ${statements.join('\n')}\n${call} }`;
  const keys = analysisOf({ ...files, 'main.ts': main })
    .commands.filter(({ name }) => name === 'del')
    .flatMap((command) => command.keys)
    .map(({ pattern, repeated }) => show(pattern).replace(/\$\{(.*?)\}/g, '<$1>') + (repeated ? '…' : ''));
  return [...new Set(keys)].join(' ');
}

export function testKeys(rows: Row[]): void {
  test.each(rows.map(([code, keys, top = '']) => ({ title: code.replaceAll('\n', ' '), code, keys, top })))(
    '$title',
    ({ code, keys, top }) => expect(keysOf(code, top)).toBe(keys),
  );
}
