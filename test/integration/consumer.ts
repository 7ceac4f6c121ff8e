import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { REPOSITORY, writeProject, type Files } from '../support/folder.js';

export const TARBALL = path.join(process.env.INSTALLS!, 'package.tgz');
export const TOOLS = path.join(__dirname, 'node_modules/.bin');

/** The block of docs/integrations.md that starts with a file's name in a comment, so that its recipes are run. */
export function recipe(file: string): string {
  const page = readFileSync(path.join(REPOSITORY, 'docs/integrations.md'), 'utf8');
  const blocks = Array.from(page.matchAll(/^```\w+\n((?:\/\/|#) (\S+)\n[^]*?)^```/gm));
  return blocks.find(([, , name]) => name === file)![1]!;
}

/** A user's project, with the packed plugin and a major version of ESLint installed. */
export function consumer(files: Files, eslint = 10): string {
  const root = writeProject({
    'package.json': { name: 'shop', private: true, type: 'module' },
    '.gitignore': 'node_modules\n',
    'eslint.config.js': recipe('eslint.config.js'),
    ...files,
  });
  symlinkSync(
    path.join(process.env.INSTALLS!, `eslint-${eslint}/node_modules`),
    path.join(root, 'node_modules'),
  );
  return root;
}

/** Runs a shell command as the project's user would, without the checkout's own packages on the PATH. */
export function shell(cwd: string, command: string, env: Record<string, string> = {}) {
  const inherited = process.env
    .PATH!.split(path.delimiter)
    .filter((folder) => !folder.includes('node_modules'));
  const PATH = [path.join(cwd, 'node_modules/.bin'), TOOLS, ...inherited].join(path.delimiter);
  const outside = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache))|GIT_|FORCE_COLOR)/.test(name),
  );
  const { status, stdout, stderr } = spawnSync('bash', ['-o', 'pipefail', '-c', command], {
    cwd,
    env: { ...Object.fromEntries(outside), PATH, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const output = stdout + stderr;
  return { status, stdout, stderr, output, complaint: status === 0 ? '' : output };
}

/** The second field makes a failing test show why the command failed. */
export const passes = { status: 0, complaint: '' };
export const reports = (rule: string) => ({ status: 1, output: expect.stringContaining(rule) });

export const NEW_REPOSITORY =
  'git init -q && git config user.name Test && git config user.email test@example.com && git add -A && git commit -qm Start';

/** A git repository of the package as the work tree has it, whether or not that is committed. */
export function packageRepository(): string {
  const root = writeProject({});
  const copy = `git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC '${root}'`;
  expect(shell(REPOSITORY, copy)).toMatchObject(passes);
  expect(shell(root, NEW_REPOSITORY)).toMatchObject(passes);
  return root;
}
