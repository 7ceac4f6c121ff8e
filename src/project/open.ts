import path from 'node:path';
import { MAX_OPEN_PROJECTS } from './limits.js';
import { LiveProject } from './live-project.js';
import { isInside } from './paths.js';
import type { OpenProject } from './project.js';
import { findRoot } from './root.js';

export { ConfigurationError } from './configuration.js';
export type { OpenProject } from './project.js';

/** By settings and root, the least recently used first. */
const open = new Map<string, LiveProject>();

/** A project that no cache knows of. `settings` are ESLint's `settings['redis-cluster']`. */
export function createProject(root: string, settings?: unknown): OpenProject {
  return new LiveProject(path.resolve(root), settings);
}

/** The project that a file or folder belongs to, as the disk has it now. */
export function projectAt(fileOrFolder: string, settings?: unknown): OpenProject {
  const project = refreshed(findRoot(path.resolve(fileOrFolder)), settings);
  project.dropOverlay();
  return project;
}

/** The project of a folder, then each project nested below the folder. They are opened one at a time. */
export function* projectsUnder(folder: string, settings?: unknown): Generator<OpenProject> {
  const project = projectAt(folder, settings);
  yield project;
  for (const root of project.nestedRoots()) {
    if (isInside(path.resolve(folder), root)) yield* projectsUnder(root, settings);
  }
}

/**
 * The project of a file that ESLint is linting, with `text` in place of the file until the next call.
 * Call it once for each lint, not once for each rule: a second lint of a file looks at the whole disk again.
 */
export function projectFor(file: string, text: string, settings?: unknown): OpenProject {
  const absolute = path.resolve(file);
  const project = stillCurrent(absolute, text, settings) ?? refreshed(findRoot(absolute), settings);
  project.overlay(absolute, text);
  return project;
}

function stillCurrent(file: string, text: string, settings: unknown): LiveProject | undefined {
  for (const [key, project] of open) {
    if (key === keyOf(project.root, settings) && project.isCurrentFor(file, text)) return project;
  }
  return undefined;
}

function refreshed(root: string, settings: unknown): LiveProject {
  const key = keyOf(root, settings);
  const known = open.get(key);
  open.delete(key);
  const project = known?.refresh() ? known : new LiveProject(root, settings);
  open.set(key, project);
  for (const oldest of [...open.keys()].slice(0, -MAX_OPEN_PROJECTS)) open.delete(oldest);
  return project;
}

function keyOf(root: string, settings: unknown): string {
  return JSON.stringify([root, settings ?? {}]);
}
