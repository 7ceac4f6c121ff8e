import { spawnSync } from 'node:child_process';

export interface Cost {
  readonly seconds: number;
  readonly mebibytes: number;
}

export interface Job {
  readonly command: readonly string[];
  readonly cwd: string;
  /** GNU time counts in hundredths of a second, so a short job is run several times over. */
  readonly repeats?: number;
}

// Status 1 means findings; anything higher means that the tool did not do the work.
const LOOP = 'n=$1; shift; while [ $((n -= 1)) -ge 0 ]; do "$@" >/dev/null; [ $? -le 1 ] || exit 2; done';

/** The CPU time and peak memory of a whole process. */
export function measure({ command, cwd, repeats = 1 }: Job): Cost {
  const args = ['--format', '%U %S %M', 'sh', '-c', LOOP, 'sh', String(repeats), ...command];
  const { error, status, stderr } = spawnSync('time', args, { cwd, encoding: 'utf8' });
  if (error) throw new Error('The benchmark needs GNU time on the PATH.', { cause: error });
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  const [user = NaN, system = NaN, kibibytes = NaN] = (stderr.trim().split('\n').at(-1) ?? '')
    .split(' ')
    .map(Number);
  return { seconds: (user + system) / repeats, mebibytes: kibibytes / 1024 };
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;

/** Runs the jobs in turn, round after round, so that a busy machine weighs on all of them alike. */
export function sideBySide<Name extends string>(
  jobs: Record<Name, Job>,
  rounds: number,
): Record<Name, Cost[]> {
  const runs = Object.entries<Job>(jobs).map(([name, job]) => ({ name, job, costs: [] as Cost[] }));
  for (let round = 0; round < rounds; round++) for (const { job, costs } of runs) costs.push(measure(job));
  return Object.fromEntries(runs.map(({ name, costs }) => [name, costs])) as Record<Name, Cost[]>;
}

/** The medians of both sides, and the median of their ratios round by round. */
export function compare(ours: readonly Cost[], theirs: readonly Cost[]): string[] {
  const column = (field: keyof Cost, digits: number, unit: string): string => {
    const median = (costs: readonly Cost[]): string =>
      percentile(
        costs.map((cost) => cost[field]),
        0.5,
      ).toFixed(digits);
    const ratios = ours.map((cost, round) => cost[field] / (theirs[round]?.[field] ?? NaN));
    return `${median(ours)} / ${median(theirs)} ${unit} = ${percentile(ratios, 0.5).toFixed(3)}`;
  };
  return [column('seconds', 2, 's'), column('mebibytes', 0, 'MiB')];
}
