// Whether a function has callers that the project does not show.
import path from 'node:path';
import { escapeOf, isPrivate } from '../../index/callers.js';
import { leadsTo } from '../../index/candidates.js';
import { entryPoints } from '../../project/entry-points.js';
import { fieldsOf, jsonFields } from '../../project/json.js';
import type { Project } from '../../project/project.js';
import { nameOfDefinition, ownerOf } from '../../syntax/naming.js';
import { constructorOf, isClass, isFunction } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { isHandedToPackage } from './handed-out.js';

/** `certain` callers pass whatever the function's parameters allow. What `possible` ones pass is not known. */
export type UnseenCallers = 'certain' | 'possible' | 'none';

/** `@Body()`, `@Inject()` and their like ask a framework to fill a parameter. */
function isCalledByFramework({ node }: Routine): boolean {
  const signature = isClass(node) ? constructorOf(node) : node;
  const parameters = signature && isFunction(signature) ? signature.params : [];
  return parameters.some((parameter) => 'decorators' in parameter && parameter.decorators?.length);
}

/** Each export of such a file is an endpoint. */
function holdsServerActions(project: Project, file: string): boolean {
  const module = project.load(file);
  const statements = 'program' in module ? module.program.body : [];
  return statements.some((node) => 'directive' in node && node.directive === 'use server');
}

/** Whether the manifest of a published package names a file, or what is built from it. */
function isEntryPoint(project: Project, file: string): boolean {
  if (!project.isPublished(file)) return false;
  const manifestFile = path.join(project.packageDirectory(file), 'package.json');
  const manifest = jsonFields(project.readText(manifestFile));
  const subpaths = Object.keys(fieldsOf(manifest.exports)).filter((key) => key.startsWith('./'));
  const targets = ['.', ...subpaths].flatMap((subpath) => entryPoints({ manifest }, subpath));
  return (
    subpaths.some((subpath) => subpath.includes('*')) ||
    [...targets, './src/index'].some((target) => leadsTo(project, manifestFile, target, file))
  );
}

/** The users of a published package can get at an object in more ways than by an export. */
const isPublicMember = (project: Project, routine: Routine): boolean =>
  project.isPublished(routine.module.file) &&
  !isPrivate(project, routine) &&
  !nameOfDefinition(routine.nodePath)?.startsWith('_');

export function unseenCallersOf(project: Project, routine: Routine): UnseenCallers {
  if (isCalledByFramework(routine)) return 'certain';
  const isMember = ownerOf(routine) !== undefined || isClass(routine.node);
  if (isMember && isPublicMember(project, routine)) return 'possible';
  const { isPassedOn, exporters } = escapeOf(project, routine);
  const entries = isMember ? [] : exporters.filter((file) => isEntryPoint(project, file));
  // Many a package in a workspace is for that workspace alone, and only lacks `private`.
  const isTheProduct = entries.some(
    (file) => path.relative(project.root, project.packageDirectory(file)) === '',
  );
  if (isTheProduct || exporters.some((file) => holdsServerActions(project, file))) return 'certain';
  if (isPassedOn || entries.length > 0) return 'possible';
  const owner = ownerOf(routine);
  const isExposed =
    owner?.kind === 'instance' && !isPrivate(project, routine) && isHandedToPackage(project, owner.routine);
  return isExposed ? 'possible' : 'none';
}
