// Paths choose where the command reports, and nothing else. `test/generated/order.test.ts` holds ESLint to the same.
import { cpSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { command } from '../support/command.js';
import { REPOSITORY, writeProject } from '../support/folder.js';

/** In a new copy of the demo, which no cache knows. */
async function findingsOf(names: string[]): Promise<Record<string, unknown[]>> {
  const root = writeProject({});
  cpSync(path.join(REPOSITORY, 'fixtures/demo'), root, { recursive: true });
  const results = JSON.parse((await command(root, '--strict', '--format', 'json', ...names)).stdout);
  return Object.fromEntries(
    results.map(({ filePath, messages }) => [path.relative(root, filePath), messages]),
  );
}

test('any files in any order get the findings that they get in a whole run', async () => {
  const whole = await findingsOf([]);
  expect(Object.values(whole).flat().length).toBeGreaterThan(3);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(Object.keys(whole), { minLength: 1 }), async (names) => {
      expect(await findingsOf(names)).toEqual(Object.fromEntries(names.map((name) => [name, whole[name]])));
    }),
    { seed: 1, numRuns: 8 },
  );
}, 60_000);
