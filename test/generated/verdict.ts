import { createProject } from '../../src/project/open.js';
import { analyse } from '../../src/sites/analyse.js';
import type { Site } from '../../src/sites/model.js';
import { writeProject, type Files } from '../support/folder.js';

export type Status = Site['verdict']['status'];

export const sitesOf = (files: Files): readonly Site[] => analyse(createProject(writeProject(files))).sites;

/** The worst verdict. Code without a site passes for safe, so it counts as proved. */
export const statusOf = (sites: readonly Site[]): Status =>
  (['fails', 'unproved'] as const).find((status) => sites.some(({ verdict }) => verdict.status === status)) ??
  'proved';

/** `proved`, `fails`, or the reason why neither is known. */
export function verdictOf(files: Files): string {
  const sites = sitesOf(files);
  const status = statusOf(sites);
  const worst = sites.find(({ verdict }) => verdict.status === status)?.verdict;
  return worst?.status === 'unproved' ? worst.reason : status;
}
