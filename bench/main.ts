// Runs this linter and its peers side by side, and prints a Markdown table of the ratios.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findTargets } from '../src/cli/targets.js';
import { compareEditing, filesToEdit } from './editing.js';
import { generateProject } from './generate.js';
import { compare, sideBySide, type Job } from './measure.js';

const AST_GREP = '@ast-grep/cli@0.51.3';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' }, only: { type: 'string' } },
});
const rounds = Number(values.rounds);
// npm runs scripts in the package's folder, and keeps the user's in INIT_CWD.
const folder = path.resolve(process.env.INIT_CWD ?? '', positionals[0] ?? '');
const scratch = mkdtempSync(path.join(tmpdir(), 'bench-'));
process.on('exit', () => {
  rmSync(scratch, { recursive: true });
});

const script = (name: string): string[] => [process.execPath, fileURLToPath(new URL(name, import.meta.url))];
const commandIn = (cwd: string): Job => ({ command: script('../command/bin.js'), cwd });

function row(measure: string, target: string, [time = '', memory = '']: readonly string[]): void {
  console.log(`| ${measure} | ${time} | ${memory} | ${target} |`);
}

function pair(measure: string, target: string, jobs: { ours: Job; theirs: Job }): void {
  const { ours, theirs } = sideBySide(jobs, rounds);
  row(measure, target, compare(ours, theirs));
}

const SUITES: Readonly<Record<string, () => void | Promise<void>>> = {
  eslint() {
    const list = path.join(scratch, 'files.json');
    writeFileSync(list, JSON.stringify(findTargets(folder, ['.']).flatMap(({ files }) => [...files])));
    const eslint = (mode: string): Job => ({
      command: [...script('run-eslint.js'), mode, list],
      cwd: folder,
    });
    const { command, empty, plugin } = sideBySide(
      { command: commandIn(folder), empty: eslint('empty'), plugin: eslint('plugin') },
      rounds,
    );
    row('The command / ESLint with an empty rule', '0.05, and 300 MiB', compare(command, empty));
    row('ESLint with the plugin / with an empty rule', '1.05', compare(plugin, empty));
  },

  'ast-grep'() {
    execFileSync('npm', ['install', '--silent', '--prefix', scratch, AST_GREP]);
    const command = [
      path.join(scratch, 'node_modules/.bin/ast-grep'),
      'run',
      '--pattern',
      '$CLIENT.mget($$$KEYS)',
      '.',
    ];
    pair('The command / ast-grep with one pattern', '0.5', {
      ours: commandIn(folder),
      theirs: { command, cwd: folder },
    });
  },

  async editing() {
    for (const [kind, file] of Object.entries<string | undefined>(filesToEdit(folder))) {
      if (file === undefined) continue;
      const measure = `Linting the ${kind} file after an edit (${path.relative(folder, file)}), wall time, 95th percentile / empty rule`;
      row(measure, '1.5', [await compareEditing(folder, file)]);
    }
  },

  'start-up'() {
    const cwd = generateProject(scratch, 8, 2);
    pair('The command on ten files / bare node', '5', {
      ours: { ...commandIn(cwd), repeats: 10 },
      theirs: { command: [process.execPath, '--eval', ''], cwd, repeats: 10 },
    });
  },

  growth() {
    const job = (files: number, sites: number): Job => commandIn(generateProject(scratch, files, sites));
    pair('5,000 files / 500 files', '11', { ours: job(5000, 1), theirs: job(500, 1) });
    pair('5,000 sites / 500 sites in one file', '11', { ours: job(1, 5000), theirs: job(1, 500) });
  },
};

const chosen = values.only?.split(',') ?? Object.keys(SUITES);
if (positionals.length !== 1 || !(rounds >= 1) || !chosen.every((name) => Object.hasOwn(SUITES, name))) {
  console.error(`usage: npm run bench -- DIR [--rounds 3] [--only ${Object.keys(SUITES).join(',')}]`);
  process.exit(2);
}
console.log('| Measure | CPU time | Peak memory | Target, at most |\n| --- | --- | --- | --- |');
for (const name of chosen) await SUITES[name]?.();
