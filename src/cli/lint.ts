import path from 'node:path';
import { relativePath } from '../project/paths.js';
import { analyse } from '../sites/analyse.js';
import { choose, parseArguments } from './arguments.js';
import { openBaseline } from './baseline.js';
import { github } from './formats/github.js';
import { json } from './formats/json.js';
import { sarif } from './formats/sarif.js';
import { stylish } from './formats/stylish.js';
import { lintTarget } from './lint-target.js';
import { withProgress } from './progress.js';
import { countSeverity, ERROR, type FileResult } from './results.js';
import { describeEmptyRun, describeFindings, describeSites } from './summary.js';
import { findTargets, type Target } from './targets.js';
import { CLEAN, FOUND_ERRORS, warn, type Terminal } from './terminal.js';

export const FLAGS_HELP = `\
  --strict                      Use the strict preset, which also reports unproved sites
  -f, --format FORMAT           stylish (default), json, sarif or github
  --suppressions-location FILE  ESLint's bulk suppressions (default: eslint-suppressions.json)
  --exit-zero                   Exit with 0 even when there are errors
  -h, --help                    Print this help
  -v, --version                 Print the version`;

const FLAGS = {
  strict: { type: 'boolean', default: false },
  format: { type: 'string', short: 'f', default: 'stylish' },
  'suppressions-location': { type: 'string' },
  'exit-zero': { type: 'boolean' },
} as const;

/** A document has standard output to itself. */
const FORMATS = {
  stylish: { render: stylish, isDocument: false },
  json: { render: json, isDocument: true },
  sarif: { render: sarif, isDocument: true },
  github: { render: github, isDocument: false },
};

/** By file, why it was not analysed. A file that was named is parsed even if it has nothing to do with Redis. */
function skippedFiles({ project, files }: Target, named: readonly string[]): Map<string, string> {
  const skipped = [...analyse(project).skipped, ...project.unreadableFiles()];
  for (const file of named.filter((candidate) => files.has(candidate))) {
    const module = project.load(file);
    if ('problem' in module) skipped.push({ file, problem: module.problem });
  }
  return new Map(skipped.map(({ file, problem }) => [file, problem]));
}

export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const { cwd } = terminal;
  const { values: flags, positionals } = parseArguments(args, FLAGS);
  const format = choose('--format', flags.format, FORMATS);
  const applyBaseline = openBaseline(cwd, flags['suppressions-location']);

  const results: FileResult[] = [];
  const targets = await withProgress(terminal, async () => {
    const found = findTargets(cwd, positionals.length > 0 ? positionals : ['.']);
    for (const target of found) {
      for (const result of await lintTarget(target, flags.strict ? 'strict' : 'recommended')) {
        results.push(applyBaseline(result));
      }
    }
    return found;
  });
  results.sort((a, b) => (a.filePath < b.filePath ? -1 : 1));

  terminal.stdout.write(format.render(results, terminal));
  const named = positionals.map((name) => path.resolve(cwd, name));
  for (const [file, problem] of targets.flatMap((target) => [...skippedFiles(target, named)])) {
    warn(terminal, `${relativePath(cwd, file)} was not checked: ${problem}.`);
  }
  const closing = [
    describeFindings(results),
    describeEmptyRun(targets) ?? describeSites(targets, flags.strict),
  ].filter(Boolean);
  (format.isDocument ? terminal.stderr : terminal.stdout).write(`${closing.join('\n')}\n`);

  const hasErrors = results.some(({ messages }) => countSeverity(messages, ERROR) > 0);
  return hasErrors && !flags['exit-zero'] ? FOUND_ERRORS : CLEAN;
}
