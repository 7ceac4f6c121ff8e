// Lints a few lines, and runs the same lines.
import { clientFiles, type ClientSpec } from '../generated/clients.js';
import { verdictOf } from '../generated/verdict.js';
import type { Files } from '../support/folder.js';
import { connectToCluster } from './connect.js';
import { isRefused, loadProject } from './execute.js';

export const cluster = connectToCluster();

/** `a` and `b` are on two nodes. `t` and `u` share the slot of `b`, and `n` is on its node in another slot. */
const KEYS = "const a = 'a', b = 'b', n = 'f', t = '{b}:t', u = '{b}:u';";

export const snippet = (client: ClientSpec, code: string, options = ''): Files => ({
  ...clientFiles(client, options),
  'main.ts': `import * as library from '${client.name}';
import { redis } from './client.js';
${KEYS}
export async function run() { ${/[;}] return /.test(code) ? code : `return ${code}`}; }`,
});

type Result = 'works' | 'fails';

/** Expects the analysis and the cluster to agree on a project. */
export async function expectBoth(files: Files, expected: Result): Promise<void> {
  const { run } = await loadProject(files);
  expect({ verdict: verdictOf(files), isRefused: await isRefused(run) }).toEqual({
    verdict: expected === 'works' ? 'proved' : 'fails',
    isRefused: expected === 'fails',
  });
}

const linesOf = (text: string): string[] => text.trim().split(/\n\s*/);

/**
 * Tests each line twice: with `X` and `Y` in two slots, where it fails unless the client `splits` it, and in one.
 */
export function testKeyPairs(client: ClientSpec, lines: string, crossing: Result = 'fails'): void {
  test.each(linesOf(lines))(`%s ${crossing} over two slots`, async (line) => {
    const withKeys = (x: string, y: string) =>
      snippet(client, line.replace(/\bX\b/g, x).replace(/\bY\b/g, y));
    await expectBoth(withKeys('a', 'b'), crossing);
    await expectBoth(withKeys('t', 'u'), 'works');
  });
}
