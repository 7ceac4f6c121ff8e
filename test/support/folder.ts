import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Text by relative path. An object is written as JSON. */
export type Files = Record<string, string | object>;

export const REPOSITORY = path.resolve(__dirname, '../..');

let scratch: string | undefined;
afterAll(() => {
  if (scratch) rmSync(scratch, { recursive: true, force: true });
});

export function writeFiles(root: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** Writes a project to a new folder, which lasts until the test file ends. It gets a `package.json`. */
export function writeProject(files: Files): string {
  scratch ??= realpathSync(mkdtempSync(path.join(tmpdir(), 'redis-cluster-')));
  const root = mkdtempSync(path.join(scratch, 'project-'));
  writeFiles(root, { 'package.json': { name: 'example', private: true }, ...files });
  return root;
}
