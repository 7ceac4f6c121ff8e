// Runs the command in a process of its own, where a crash or a hang fails one test and not the whole run.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { transformFileSync } from '@swc/core';
import { REPOSITORY, writeProject, type Files } from '../support/folder.js';

const HEAP_MIB = 512;
/** Far above what any case takes, so that only a hang reaches it. */
const TIME_MS = 60_000;

/** The package as the sources have it now, which `dist` may not. */
function build(): string {
  const files: Files = {};
  for (const name of ['package.json', 'schema.json'])
    files[name] = readFileSync(path.join(REPOSITORY, name), 'utf8');
  for (const folder of ['src', 'rules']) {
    const names = readdirSync(path.join(REPOSITORY, folder), { recursive: true, encoding: 'utf8' });
    for (const name of names.filter((candidate) => candidate.endsWith('.ts'))) {
      const { code } = transformFileSync(path.join(REPOSITORY, folder, name), {
        jsc: { target: 'es2023', experimental: { keepImportAttributes: true } },
      });
      files[path.join(folder, name.replace(/ts$/, 'js'))] = code;
    }
  }
  const root = writeProject(files);
  symlinkSync(path.join(REPOSITORY, 'node_modules'), path.join(root, 'node_modules'), 'junction');
  return root;
}

let built: string | undefined;

export function runInChild(cwd: string, args: string[], nodeFlags: string[] = []) {
  built ??= build();
  const { status, signal, stdout, stderr } = spawnSync(
    process.execPath,
    [`--max-old-space-size=${HEAP_MIB}`, ...nodeFlags, path.join(built, 'src/cli/bin.js'), ...args],
    { cwd, encoding: 'utf8', timeout: TIME_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 28 },
  );
  return { status, signal, stdout, stderr };
}

/** What `--strict` says of a project, once it has run to its end: the findings, notes and last line. */
export function strictReport(root: string, nodeFlags: string[] = []): string {
  const { stdout, stderr, ...end } = runInChild(root, ['--strict', '--exit-zero'], nodeFlags);
  expect({ ...end, stderr }).toEqual({
    status: 0,
    signal: null,
    stderr: expect.not.stringMatching(/^\s+at /m),
  });
  return stderr + stdout;
}
