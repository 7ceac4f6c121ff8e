// Calls that the tree alone shows not to be Redis commands, so that nothing need be evaluated for them.
import { isBuiltin } from 'node:module';
import { indexBy } from '../../keys/collections.js';
import type { SourceModule } from '../../syntax/loader.js';
import { declarationsOf } from '../../syntax/declarations.js';
import { ancestorsOf, bindingAt, inside, pathIn, type ModulePath } from '../../syntax/node-paths.js';
import { isFunction, keyName, perNode, unwrap } from '../../syntax/nodes.js';
import { isCollection, outlineOf, type CallSite } from '../../syntax/outline.js';
import { importedAt } from '../../syntax/imports.js';
import { isStandardGlobal, needsArguments } from './receiver-evidence.js';

const OF_COLLECTIONS = /^(get|set|add|append)$/;

function isOwnMethod(self: ModulePath, name: string): boolean {
  const owner = [...ancestorsOf(self)].find(
    ({ node }) => node.type === 'ClassBody' || node.type === 'ObjectExpression',
  )?.node;
  return (
    owner?.type === 'ClassBody' &&
    owner.body.some(
      (member) =>
        member.type === 'MethodDefinition' &&
        member.kind === 'method' &&
        keyName(member.key, member.computed) === name,
    )
  );
}

/** Why a method call cannot be a command, as a clause. */
export function whyNoCommand({
  routine: { module },
  node,
  name,
  receiver = '',
}: CallSite): string | undefined {
  const callee = 'callee' in node ? unwrap(node.callee) : undefined;
  if (!('arguments' in node) || callee?.type !== 'MemberExpression') return undefined;
  if (needsArguments(name)) {
    const [first, second] = node.arguments.map(unwrap);
    if (!first) return 'the command needs arguments, and the call has none';
    // A copy of node-redis 4's `commandOptions(…)` may come before the keys.
    const isObject =
      first.type === 'ObjectExpression' &&
      !(second && first.properties.some(({ type }) => type === 'SpreadElement'));
    if (isObject || isFunction(first)) return 'the command takes no object or function as its first argument';
  }
  const isImported = declarationsOf(module.program).values.get(receiver)?.type === 'import';
  if (OF_COLLECTIONS.test(name) && !isImported && isCollection(module, receiver))
    return `\`${receiver}\` is a built-in collection`;
  const object = inside(pathIn(module, callee), callee.object);
  if (object.node.type === 'ThisExpression' && isOwnMethod(object, name))
    return 'it is a method of its own class';
  if (object.node.type === 'Identifier' && isStandardGlobal(receiver) && !bindingAt(object, receiver))
    return `\`${receiver}\` is JavaScript's own`;
  const specifier = importedAt(object)?.specifier;
  return specifier !== undefined && isBuiltin(specifier)
    ? `\`${receiver}\` comes from Node's \`${specifier}\``
    : undefined;
}

const callsByCallee = perNode((module: SourceModule) =>
  indexBy(outlineOf(module).calls, ({ name, receiver }) => `${receiver}.${name}`),
);

/** Whether none of a module's calls of `receiver.name` can be a command. */
export const areNoCommands = (module: SourceModule, name: string, receiver: string): boolean =>
  callsByCallee(module)
    .get(`${receiver}.${name}`)
    ?.every((call) => whyNoCommand(call) !== undefined) ?? false;
