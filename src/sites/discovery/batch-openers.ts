// A function that hands out an open batch leaves it to its callers, which must then be analysed.
import { withPrefilter, type Project } from '../../project/project.js';
import { callersOf } from '../../index/callers.js';
import { BATCH_OPENERS } from '../../redis/batches.js';
import { isConstructorFunction } from '../../trace/index.js';
import { isClass, nameOf, nodesIn, unwrap, type Node } from '../../syntax/nodes.js';
import { outlineOf, type Routine } from '../../syntax/outline.js';
import { storedQuery } from '../../project/queries.js';
import { query } from '../../syntax/queries.js';

export interface OpeningCall {
  readonly file: string;
  readonly name: string;
}

const MAY_OPEN_BATCH = withPrefilter(
  new RegExp(String.raw`\.\s*(?:${BATCH_OPENERS.join('|')})\s*\(`),
  BATCH_OPENERS,
);

function resultOf(node: Node): Node | null {
  if (node.type === 'ReturnStatement') return node.argument;
  return node.type === 'ArrowFunctionExpression' && node.expression ? node.body : null;
}

const mayBeBatch = (result: Node): boolean =>
  unwrap(result).type === 'Identifier' ||
  nodesIn(result).some(
    (node) => node.type === 'CallExpression' && BATCH_OPENERS.includes(nameOf(node) ?? ''),
  );

function isOpener(routine: Routine): boolean {
  const { calls, node } = routine;
  const handsOut = (): boolean =>
    nodesIn(node)
      .flatMap((part) => resultOf(part) ?? [])
      .some(mayBeBatch);
  return (
    calls.some(({ name, receiver }) => receiver !== undefined && BATCH_OPENERS.includes(name)) &&
    !calls.some(({ name }) => name.startsWith('exec')) &&
    (isClass(node) || isConstructorFunction(routine) || handsOut())
  );
}

const callsOfOpenersIn = storedQuery('opening calls in', (project, file: string): OpeningCall[] => {
  const module = project.load(file);
  return ('problem' in module ? [] : outlineOf(module).routines)
    .filter(isOpener)
    .flatMap((opener) => callersOf(project, opener).sites)
    .map(({ routine, name }) => ({ file: routine.module.file, name }));
});

export const openingCallsOf = query('opening calls', (project: Project): OpeningCall[] =>
  project.filesMatching(MAY_OPEN_BATCH).flatMap((file) => callsOfOpenersIn(project, file)),
);
