// Which values come straight from an HTTP request, in the common frameworks.
import { nameOfDefinition } from '../../trace/syntax/naming.js';
import { nameOf, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { into, type Flow, type Parameter } from './sources.js';
import { textOf, type Spot } from './spots.js';

const REQUEST = /^_?(req|request|ctx|c|event)$/;
const REQUEST_PART =
  /^((req|request)\.)?(params?|query|body|headers?|cookies|json|formData|url|nextUrl|pathParameters|queryStringParameters)(\.|$)/;
/** Handlers of file-based routers, which get `{ params, request }`. */
const ROUTE_EXPORT = /^(loader|action|GET|POST|PUT|PATCH|DELETE)$/;
const REQUEST_DECORATOR = /^(Param|Query|Headers|Body)$/;

const READS_REQUEST = /^(get|getAll|header|param|query|json|formData)$/;
const CONVERTS = /^(String|decodeURIComponent|URL|URLSearchParams|JSON\.parse|Object\.fromEntries)$/;

/** Steps through the calls that only read or decode a request, such as `new URL(request.url)`. */
export function throughReaders(flow: Flow): Flow[] {
  const { module, node } = flow.spot;
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return [];
  const callee = unwrap(node.callee);
  if (CONVERTS.test(textOf(module, callee)))
    return node.arguments.slice(0, 1).map((text) => into(flow, text));
  const method = nameOf(callee) ?? '';
  if (callee.type !== 'MemberExpression' || !READS_REQUEST.test(method)) return [];
  return [into(flow, callee.object, [method === 'get' ? 'header' : method, ...flow.path])];
}

/** `@Param('id')`. With a pipe, or on a whole DTO, the framework validates it. */
function isDecorated(pattern: Node): boolean {
  const decorators = 'decorators' in pattern ? (pattern.decorators ?? []) : [];
  return decorators.some(
    ({ expression }) =>
      expression.type === 'CallExpression' &&
      REQUEST_DECORATOR.test(nameOf(expression) ?? '') &&
      expression.arguments.length === 1 &&
      expression.arguments[0]?.type === 'Literal',
  );
}

/** Whether a handler is registered together with a schema or a validating middleware. */
function isBehindValidator({ module, node, parent }: Spot): boolean {
  const holder = parent?.node.type === 'Property' ? parent.parent?.node : parent?.node;
  if (holder?.type !== 'CallExpression' && holder?.type !== 'ObjectExpression') return false;
  const start = holder.type === 'CallExpression' ? holder.callee.end : holder.start;
  return /valid(at|$)|schema|celebrate|\.is[A-Z]|\.matches\(/i.test(
    textOf(module, { start, end: node.start }),
  );
}

export function isRequestInput({ pattern, path, owner }: Parameter): boolean {
  if (isDecorated(pattern)) return true;
  const isRequest =
    pattern.type === 'Identifier'
      ? REQUEST.test(pattern.name)
      : ROUTE_EXPORT.test(nameOfDefinition(owner) ?? '');
  // A queue's or a bus's `event` has a body too.
  const isOtherEvent = nameOf(pattern) === 'event' && !/Parameters$|^(headers|params)$/.test(path[0] ?? '');
  return isRequest && !isOtherEvent && REQUEST_PART.test(path.join('.')) && !isBehindValidator(owner);
}
