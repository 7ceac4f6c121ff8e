// Which values come straight from an HTTP request, in the common frameworks.
import * as guess from '../guesses/requests.js';
import type { Project } from '../project/project.js';
import { importedAt } from '../syntax/imports.js';
import { nameOfDefinition } from '../syntax/naming.js';
import { annotationOf, isFunction, nameOf, nodesIn, unwrap, type Node } from '../syntax/nodes.js';
import { outlineOf } from '../syntax/outline.js';
import { handoversOf } from './calls.js';
import {
  argumentsOf,
  dottedName,
  inside,
  namesUsedIn,
  parametersOf,
  receiverOf,
  stringIn,
  type ModulePath,
} from './node-paths.js';
import { into, type Parameter, type Projection } from './sources.js';

const CONVERTS = /^(String|decodeURI(Component)?|URL|URLSearchParams|JSON\.parse|Object\.fromEntries)$/;

/** Steps through the calls that only read or decode a request, such as `new URL(request.url)`. */
export function throughReaders(flow: Projection): Projection[] | undefined {
  const { node } = flow.nodePath;
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined;
  const callee = unwrap(node.callee);
  const [name, first] = [dottedName(callee) ?? '', node.arguments[0]];
  if (first && CONVERTS.test(name)) return [into(flow, first)];
  if (first && guess.readsEvent(name, nameOf(first))) return [into(flow, first, ['params'])];
  const method = nameOf(callee) ?? '';
  if (callee.type !== 'MemberExpression' || !guess.readsRequest(method)) return undefined;
  if (guess.readsOwnState(name, stringIn(first))) return [];
  return [into(flow, callee.object, [method === 'get' ? 'header' : method, ...flow.path])];
}

/** `headers()` and `cookies()` of Next.js. */
export function readsCurrentRequest(nodePath: ModulePath): boolean {
  const { node } = nodePath;
  const imported = node.type === 'CallExpression' ? importedAt(inside(nodePath, node.callee)) : undefined;
  return imported?.specifier === 'next/headers' && /^(headers|cookies)$/.test(imported.members.join());
}

/** `@Param('id')`. With a pipe, or on a DTO class, the framework validates it. */
function isDecorated(pattern: Node): boolean {
  const decorators = 'decorators' in pattern ? (pattern.decorators ?? []) : [];
  return decorators.some(({ expression }) => {
    const [name, pipe] = argumentsOf(expression);
    const isRaw = name ? name.type === 'Literal' && !pipe : annotationOf(pattern)?.type !== 'TSTypeReference';
    return guess.isRequestDecorator(nameOf(expression) ?? '') && isRaw;
  });
}

/** What is written before a handler where it is registered, also outside a wrapper such as `asyncHandler(…)`. */
function writtenBefore(handler: ModulePath): ModulePath[] {
  const holder = handler.parent?.node.type === 'Property' ? handler.parent.parent : handler.parent;
  if (!holder) return [];
  const { node } = holder;
  if (argumentsOf(node).length === 1) return writtenBefore(holder);
  const others = node.type === 'ObjectExpression' ? node.properties : argumentsOf(node);
  return others
    .filter((other) => other.end <= handler.node.start && other.type !== 'Literal')
    .filter((other) => other.type !== 'Property' || !isFunction(other.value))
    .map((other) => inside(holder, other));
}

export const middlewareBefore = (project: Project, handler: ModulePath): ModulePath[] =>
  [...new Set([handler, ...handoversOf(project, handler)])].flatMap(writtenBefore);

function namesPreparedIn(project: Project, file: string): string[] {
  const module = project.load(file);
  const calls = 'problem' in module ? [] : outlineOf(module).calls.filter(({ name }) => name === 'param');
  return calls
    .map(({ node }) => argumentsOf(node))
    .flatMap(([name, check]) => (check && stringIn(name)) ?? []);
}

/** The names in `router.param('id', check)`, anywhere in a file's package. */
function preparedParameters(project: Project, file: string): string[] {
  const directory = project.packageDirectory(file);
  return project.derive(`route parameters of ${directory}`, () =>
    project
      .filesMentioning('.param')
      .filter((other) => project.packageDirectory(other) === directory)
      .flatMap((other) => namesPreparedIn(project, other)),
  );
}

const isValidator = ({ node }: ModulePath): boolean =>
  namesUsedIn(node).some(guess.isValidatorName) ||
  nodesIn(node).some((call) => receiverOf(call) && guess.isValidatorMethod(nameOf(call) ?? ''));

/** Whether a handler is registered with a schema or a validating middleware, or its parameter with `router.param`. */
function isBehindValidator(project: Project, { owner, path: [part, name] }: Parameter): boolean {
  const isPrepared = part === 'params' && preparedParameters(project, owner.module.file).includes(name ?? '');
  return isPrepared || middlewareBefore(project, owner).some(isValidator);
}

/** `app.get('/path', handler)`. */
const isRouteHandler = ({ parent }: ModulePath): boolean =>
  parent !== undefined &&
  guess.registersRoute(nameOf(parent.node) ?? '') &&
  stringIn(argumentsOf(parent.node)[0])?.startsWith('/') === true;

function isRequest({ pattern, path, owner }: Parameter): boolean {
  const type = annotationOf(pattern);
  return (
    (type?.type === 'TSTypeReference' && namesUsedIn(type.typeName).some(guess.isRequestType)) ||
    guess.isRouteExport(nameOfDefinition(owner) ?? '') ||
    (isRouteHandler(owner) && parametersOf(owner)[0] === pattern) ||
    guess.isRequestName(nameOf(pattern) ?? '', path[0])
  );
}

export const isRequestInput = (project: Project, parameter: Parameter): boolean =>
  isDecorated(parameter.pattern) ||
  (guess.isSentByClient(parameter.path) && isRequest(parameter) && !isBehindValidator(project, parameter));
