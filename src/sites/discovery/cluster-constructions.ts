import type { Project } from '../../project/project.js';
import { outlineOf, type CallSite } from '../../syntax/outline.js';

/** The calls of a file that are written as if they built a cluster client, whether or not any run comes to them. */
export function clusterConstructionsIn(project: Project, file: string): CallSite[] {
  const module = project.mentions(file, 'Cluster') ? project.load(file) : undefined;
  if (!module || 'problem' in module) return [];
  return outlineOf(module).calls.filter(
    ({ name, receiver, node }) =>
      (node.type === 'NewExpression' ? name.endsWith('Cluster') : name === 'createCluster') ||
      (name === 'createClient' && receiver === 'GlideClusterClient'),
  );
}
