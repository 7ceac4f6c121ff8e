// A call whose CROSSSLOT error is caught, and answered by sending the work another way.
import type * as Oxc from 'oxc-parser';
import { commandOf } from '../../redis/methods.js';
import { declarationsOf } from '../../syntax/declarations.js';
import type { ModuleLoader, SourceModule } from '../../syntax/loader.js';
import { ancestorsOf, pathIn, type ModulePath } from '../../syntax/node-paths.js';
import { encloses, isFunction, nameOf, nodesIn, unwrap, type Node } from '../../syntax/nodes.js';
import { callsIn, type CallSite } from '../../syntax/outline.js';
import { textIn, withDefinitions } from './forks.js';
import { namesWrittenIn } from './guards.js';

/** The `catch` clause or callback that gets the error of a call. A `try` sees only what is awaited in it. */
export function handlerOf(call: ModulePath): Node | undefined {
  let isAwaited = false;
  for (const { node } of ancestorsOf(call)) {
    if (isFunction(node)) return undefined;
    isAwaited ||= node.type === 'AwaitExpression' || node.type === 'YieldExpression';
    if (node.type === 'TryStatement' && isAwaited && node.handler && encloses(node.block, call.node))
      return node.handler.body;
    const isCatch = node.type === 'CallExpression' && nameOf(node) === 'catch';
    if (isCatch && encloses(unwrap(node.callee), call.node)) return node.arguments[0];
  }
  return undefined;
}

const REPEATS = /^(For\w*|While)Statement$/;

/** Whether a command is sent for each of some things, or is another than the one that failed. */
function isOtherWay({ routine, node, name, receiver }: CallSite, handler: Node, failed: Node): boolean {
  if (receiver === undefined || !commandOf(name) || /^(info|debug|time|exec|keys|sort)$/.test(name))
    return false;
  const around = [...ancestorsOf(pathIn(routine.module, node))].filter(
    (outer) => outer.node !== handler && encloses(handler, outer.node),
  );
  const argumentCount = (call: Node): number => ('arguments' in call ? call.arguments.length : 0);
  return (
    name !== nameOf(failed) ||
    argumentCount(node) < argumentCount(failed) ||
    around.some((outer) => isFunction(outer.node) || REPEATS.test(outer.node.type))
  );
}

const namesError = (roots: readonly Node[]): boolean =>
  nodesIn(roots).some((node) => textIn(node).includes('CROSSSLOT'));

/** Whether a name is imported from a file of the project, and its declaration there names the error. */
function importNamesError(loader: ModuleLoader, { file, program }: SourceModule, name: string): boolean {
  const imported = declarationsOf(program).values.get(name);
  if (imported?.type !== 'import') return false;
  const source = loader.resolve(imported.specifier, file);
  const home =
    source.kind === 'file' && loader.mentions(source.file, 'CROSSSLOT')
      ? loader.load(source.file)
      : undefined;
  if (!home || 'problem' in home) return false;
  const declaration = declarationsOf(home.program).values.get(imported.name);
  return (
    declaration !== undefined && 'start' in declaration && namesError(withDefinitions(home, declaration))
  );
}

/** Whether a handler, with the `parts` of its module that it uses, looks for CROSSSLOT. */
export const looksForCrossSlot = (
  loader: ModuleLoader,
  module: SourceModule,
  handler: Node,
  parts: readonly Node[],
): boolean =>
  namesError(parts) || namesWrittenIn(handler).some((name) => importNamesError(loader, module, name));

export function hasFallback(loader: ModuleLoader, module: SourceModule, span: Oxc.Span): boolean {
  const call = pathIn(module, span);
  const handler = handlerOf(call);
  if (!handler) return false;
  const parts = withDefinitions(module, handler).filter((part) => !encloses(part, call.node));
  return (
    parts.some((part) => [...callsIn(module, part)].some((site) => isOtherWay(site, part, call.node))) &&
    looksForCrossSlot(loader, module, handler, parts)
  );
}
