import path from 'node:path';
import { Disk, statOf } from './disk.js';
import { Packages } from './packages.js';

/** The root of the project that a file or folder belongs to. A file need not exist. */
export function findRoot(target: string): string {
  const folder = statOf(target)?.isDirectory() ? target : folderOf(target);
  return new Packages(new Disk()).rootOf(folder);
}

/** ESLint names a processor's block as if its file were a folder: `guide.md/0.js`. */
export function folderOf(file: string): string {
  const folder = path.dirname(file);
  return path.extname(folder) && statOf(folder)?.isFile() ? folderOf(folder) : folder;
}
