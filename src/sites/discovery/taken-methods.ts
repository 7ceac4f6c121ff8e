// Methods that are taken off their object, as in `redis.mget.bind(redis)` and `const { mget: many } = redis`.
import { isBuiltin } from 'node:module';
import { withPrefilter, type Project } from '../../project/project.js';
import { searchableForms, type SourceModule } from '../../syntax/loader.js';
import { ancestorsOf, pathIn, routineAround, type ModulePath } from '../../syntax/node-paths.js';
import { keyName, nameOf, namesIn, nodesIn, perNode, unwrap, type Node } from '../../syntax/nodes.js';
import { outlineOf, type Routine } from '../../syntax/outline.js';
import { importedAt } from '../../syntax/imports.js';
import { canFail, evidenceOfName } from './receiver-evidence.js';
import { storedQuery } from '../../project/queries.js';
import { query } from '../../syntax/queries.js';

export interface TakenMethod {
  readonly routine: Routine;
  readonly node: Node;
  readonly receiver: Node;
  readonly method: string;
  /** The variable or member that holds it, or what is made of it. */
  readonly alias?: string;
  /** The call that it is handed to, ready to be called, or that binds it for whoever gets the result. */
  readonly escapesTo?: Node;
}

/** Wrappers that the evaluator sees through. */
const PROMISIFIES = /^(promisify|pify)$/;

const isTelling = (method: string | undefined): method is string =>
  method !== undefined && canFail(method) && evidenceOfName(method) !== 'little';

function holderName(node: Node): string | undefined {
  if (node.type === 'VariableDeclarator') return nameOf(node.id);
  if (node.type === 'AssignmentExpression') return nameOf(node.left);
  return node.type === 'Property' || node.type === 'PropertyDefinition'
    ? keyName(node.key, node.computed)
    : undefined;
}

const passesOn = (node: Node): boolean =>
  unwrap(node) !== node ||
  /^(Conditional|Logical)Expression$/.test(node.type) ||
  (node.type === 'MemberExpression' && nameOf(node) === 'bind');

/** Follows a method outwards, through `bind` and the calls that it is handed to. */
function fateOf(start: ModulePath, receiver: Node): Pick<TakenMethod, 'alias' | 'escapesTo'> | undefined {
  let [inner, isBound] = [start.node, false];
  let escapesTo: Node | undefined;
  for (const { node } of ancestorsOf(start)) {
    const isCall = node.type === 'CallExpression' || node.type === 'NewExpression';
    if (isCall && node.callee === inner && isBound) return { escapesTo: escapesTo ?? node };
    if (isCall && node.callee === inner && nameOf(inner) !== 'bind') return escapesTo && { escapesTo };
    if (isCall && node.callee === inner) {
      isBound = true;
    } else if (isCall) {
      const hasReceiver = node.arguments.some(
        (other) => other !== inner && nameOf(other) === nameOf(receiver),
      );
      if ((isBound || hasReceiver) && !PROMISIFIES.test(nameOf(node.callee) ?? '')) escapesTo ??= node;
    } else if (!passesOn(node)) {
      const alias =
        node.type === 'AssignmentExpression' && node.left === inner ? undefined : holderName(node);
      if (alias === undefined && isBound) escapesTo ??= inner;
      return alias === undefined && !escapesTo ? undefined : { alias, escapesTo };
    }
    inner = node;
  }
  return undefined;
}

function takenAt(module: SourceModule, node: Node): Omit<TakenMethod, 'routine'>[] {
  if (node.type === 'MemberExpression') {
    const method = nameOf(node);
    const fate = isTelling(method) ? fateOf(pathIn(module, node), node.object) : undefined;
    return fate && method ? [{ node, receiver: node.object, method, ...fate }] : [];
  }
  if (node.type !== 'VariableDeclarator' || node.id.type !== 'ObjectPattern' || !node.init) return [];
  const receiver = node.init;
  return node.id.properties.flatMap((entry) => {
    const method = entry.type === 'Property' ? keyName(entry.key, entry.computed) : undefined;
    return isTelling(method) ? { node: entry, receiver, method, alias: namesIn(entry)[0] } : [];
  });
}

const COMMON =
  'm[gG]et|m[sS]et|del|unlink|s(?:[uU]nion|[iI]nter|[dD]iff)(?:[sS]tore)?|rename|eval(?:[sS]ha)?';

/** A quick test, which most files fail. */
const MAY_TAKE_METHOD = new RegExp(
  String.raw`\.\s*(?:${COMMON})\b(?!\()|[{,]\s*(?:${COMMON})\s*[:,}][^=;()]{0,400}=[^>=]`,
);

export const takenMethodsIn = perNode((module: SourceModule): TakenMethod[] => {
  const bindsCommand = outlineOf(module).calls.some(
    ({ name, receiver }) => name === 'bind' && isTelling(receiver),
  );
  if (!bindsCommand && !searchableForms(module.text).some((text) => MAY_TAKE_METHOD.test(text))) return [];
  return nodesIn(module.program)
    .flatMap((node) => takenAt(module, node))
    .flatMap((taken) => {
      const routine = routineAround(pathIn(module, taken.node));
      return routine ? { ...taken, routine } : [];
    });
});

const BINDS_METHOD = withPrefilter(new RegExp(String.raw`\.\s*(?:${COMMON})\s*(?:\)\s*)?\.\s*bind\b`), [
  'bind',
]);

const methodAliasesIn = storedQuery('method aliases in', (project, file: string): string[] => {
  const module = project.load(file);
  if ('problem' in module) return [];
  return takenMethodsIn(module)
    .filter(
      ({ receiver, escapesTo }) =>
        !escapesTo && !isBuiltin(importedAt(pathIn(module, receiver))?.specifier ?? ''),
    )
    .flatMap(({ alias }) => alias ?? []);
});

/** The names that a project gives to bound commands. Any file may call them. */
export const methodAliasesOf = query('method aliases', (project: Project): string[] => [
  ...new Set(project.filesMatching(BINDS_METHOD).flatMap((file) => methodAliasesIn(project, file))),
]);
