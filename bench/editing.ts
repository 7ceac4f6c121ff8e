import { readFileSync } from 'node:fs';
import { projectAt } from '../src/project/open.js';
import { analyse } from '../src/sites/analyse.js';
import { createLinter } from './linters.js';
import { percentile } from './measure.js';

const WARM_UP = 10;
const EDITS = 100;

/** The file with the most multi-key sites, and the one of median size among those without Redis calls. */
export function filesToEdit(folder: string): { readonly busiest?: string; readonly ordinary?: string } {
  const project = projectAt(folder);
  const { sites, commands } = analyse(project);
  const counts = new Map<string, number>();
  for (const { place } of sites) counts.set(place.file, (counts.get(place.file) ?? 0) + 1);
  const withRedis = new Set([...sites, ...commands].map(({ place }) => place.file));
  const others = project
    .sourceFiles()
    .filter((file) => !withRedis.has(file))
    .map((file) => ({ file, size: readFileSync(file).length }))
    .sort((a, b) => a.size - b.size);
  return {
    busiest: [...counts].sort((a, b) => b[1] - a[1])[0]?.[0],
    ordinary: others[others.length >> 1]?.file,
  };
}

/** The 95th percentile of the time to lint an edited buffer, with the plugin and with an empty rule. */
export async function compareEditing(folder: string, filePath: string): Promise<string> {
  const text = readFileSync(filePath, 'utf8');
  const sides = [
    { eslint: await createLinter(folder, true), times: [] as number[] },
    { eslint: await createLinter(folder, false), times: [] as number[] },
  ];
  for (let edit = -WARM_UP; edit < EDITS; edit++) {
    for (const { eslint, times } of sides) {
      const start = performance.now();
      await eslint.lintText(`${text}\nconst edited = ${edit};\n`, { filePath });
      if (edit >= 0) times.push(performance.now() - start);
    }
  }
  const [ours = NaN, theirs = NaN] = sides.map(({ times }) => percentile(times, 0.95));
  return `${ours.toFixed(1)} / ${theirs.toFixed(1)} ms = ${(ours / theirs).toFixed(3)}`;
}
