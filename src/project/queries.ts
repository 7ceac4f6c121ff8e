import { query } from '../syntax/queries.js';
import type { Project } from './project.js';

/** A query whose answers are worth keeping on disk. */
export const storedQuery = <Args extends unknown[], Answer>(
  name: string,
  compute: (project: Project, ...args: Args) => Answer,
): ((project: Project, ...args: Args) => Answer) =>
  query(name, compute, (project, key, answer) => project.remember(key, answer));
