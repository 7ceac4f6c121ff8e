// The few questions about a key that only the code around it answers.
import type { Place } from '../keys/pattern.js';
import type { Project } from '../project/project.js';
import { encloses, isFunction, namesIn } from '../trace/syntax/nodes.js';
import { outlineOf, type Routine } from '../trace/syntax/outline.js';

/** The innermost function around a place, else its module. */
export function routineAt(project: Project, place: Place): Routine | undefined {
  const module = project.load(place.file);
  if ('problem' in module) return undefined;
  const { routines } = outlineOf(module);
  return routines.findLast(({ node, parent }) => !parent || encloses(node, place));
}

/** Whether the function around a place takes a parameter that it names nowhere but in braces. */
export function isIdleParameter(project: Project, place: Place, name: string): boolean {
  const routine = routineAt(project, place);
  if (!routine || !isFunction(routine.node)) return false;
  const { params, body } = routine.node;
  if (!body || !params.some((parameter) => namesIn(parameter).includes(name))) return false;
  const { text } = routine.module;
  const elsewhere = `${text.slice(body.start, place.start)} ${text.slice(place.end, body.end)}`;
  return !elsewhere
    .replaceAll(`{${name}}`, '')
    .split(/[^\w$]+/)
    .includes(name);
}
