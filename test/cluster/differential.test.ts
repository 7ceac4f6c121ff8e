// For a longer run on other programs: PROGRAMS=20000 SEED=2 npm run test:cluster -- differential
import fc from 'fast-check';
import { programs } from '../generated/arbitrary.js';
import { filesOf } from '../generated/program.js';
import { listing } from '../generated/sources.js';
import { statusOf } from '../generated/verdict.js';
import { compare } from './differential.js';

const PROGRAMS = Number(process.env.PROGRAMS ?? 400);
const SEED = Number(process.env.SEED ?? 1);

test(
  `the verdicts on ${PROGRAMS} generated programs agree with the cluster`,
  async () => {
    const counts = { proved: 0, fails: 0, unproved: 0, witnessesRun: 0 };
    const agrees = fc.asyncProperty(programs, async (program) => {
      const files = filesOf(program);
      const { sites, ranWitness, disagreement } = await compare(files);
      if (disagreement) throw new Error(`This program is ${disagreement}.\n${listing(files)}`);
      counts[statusOf(sites)]++;
      if (ranWitness) counts.witnessesRun++;
    });
    await fc.assert(agrees, { seed: SEED, numRuns: PROGRAMS, unbiased: true });
    if (process.env.PROGRAMS) console.info(counts);

    // Giving up must not pass, and neither must a generator that makes one kind of program.
    expect(counts.unproved / PROGRAMS).toBeLessThanOrEqual(0.05);
    expect(Math.min(counts.proved, counts.fails) / PROGRAMS).toBeGreaterThan(0.25);
    expect(counts.witnessesRun / counts.fails).toBeGreaterThan(0.25);
  },
  PROGRAMS * 500,
);
