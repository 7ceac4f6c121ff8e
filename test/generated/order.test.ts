// A file's findings do not depend on which other files are linted, or in what order.
import path from 'node:path';
import fc from 'fast-check';
import { eslintIn } from '../support/eslint.js';
import { writeProject, type Files } from '../support/folder.js';
import { samplePrograms } from './arbitrary.js';
import { filesOf } from './program.js';

// The programs reuse names, so a search for callers meets those of the others too.
const FILES: Files = Object.fromEntries(
  samplePrograms(60, 2)
    .filter(({ client }) => client === 'ioredis 6')
    .slice(0, 12)
    .flatMap((program, at) =>
      Object.entries(filesOf(program)).map(([name, content]) => [
        name === 'package.json' ? name : `part${at}/${name}`,
        content,
      ]),
    ),
);
const SOURCES = Object.keys(FILES).filter((name) => name.endsWith('.ts'));

/** Lints the files one by one in a new copy of the project, which no cache knows. */
async function findingsOf(names: string[]): Promise<Record<string, string[]>> {
  const root = writeProject(FILES);
  const eslint = eslintIn(root, 'strict');
  const findings = {};
  for (const name of names) {
    const [{ messages }] = await eslint.lintText(FILES[name] as string, { filePath: path.join(root, name) });
    findings[name] = messages.map(
      ({ line, column, ruleId, message }) => `${line}:${column} ${ruleId} ${message}`,
    );
  }
  return findings;
}

test('any files in any order get the findings that they get in a whole run', async () => {
  const whole = await findingsOf(SOURCES);
  expect(Object.values(whole).flat()).toContainEqual(expect.stringContaining('no-cross-slot'));
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(SOURCES, { minLength: 1 }), async (names) => {
      expect(await findingsOf(names)).toEqual(Object.fromEntries(names.map((name) => [name, whole[name]])));
    }),
    { seed: 1, numRuns: 6, examples: [[SOURCES.toReversed()]] },
  );
}, 120_000);
