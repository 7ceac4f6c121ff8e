// Recognises code that runs again after an error: a loop, a recursion, a second attempt or a retry library.
import type * as Oxc from 'oxc-parser';
import { wordsOf } from '../../keys/words.js';
import type { Project } from '../../project/project.js';
import { nameOfDefinition } from '../../trace/syntax/naming.js';
import { encloses, isFunction, nameOf, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { callsIn } from '../../trace/syntax/outline.js';
import { calleeOf, callsOf, handoversOf, importOf, variableOf } from './links.js';
import {
  ancestorsOf,
  argumentsOf,
  functionAround,
  nodesIn,
  parametersOf,
  spotIn,
  statementsOf,
  textOf,
  type Spot,
} from './spots.js';

type Loop = Oxc.ForStatement | Oxc.ForOfStatement | Oxc.WhileStatement | Oxc.DoWhileStatement;

const MAX_CALLERS_DEEP = 2;

const RETRIES = /^(retry\w*|\w*(retry|retries|retryable|backoff))$/;
const ONLY_TOLD_OF_RETRIES = /^(on|should|schedule|log|is|no|without)$/;
const RETRY_PACKAGES =
  /^(p-retry|async-retry|promise-retry|exponential-backoff|retry-as-promised|ts-retry-promise)$/;
/** Errors which show that the command did not run, and those which leave it open. */
const NOT_RUN =
  /WatchError|NOSCRIPT|MOVED|TRYAGAIN|CLUSTERDOWN|LOADING|READONLY|CROSSSLOT|WRONGTYPE|ECONNREFUSED/;
const MAY_HAVE_RUN = /ETIMEDOUT|time(d )?out(Error)?\b(?!\s*[(:])|ECONNRESET|closed/i;
export const WAITS = /sleep|delay|wait|pause|backoff|timeout/i;

const isLoop = (node: Node): node is Loop => /^(For|ForOf|While|DoWhile)Statement$/.test(node.type);

const leaves = ({ type }: Node): boolean => type === 'ReturnStatement' || type === 'BreakStatement';

const isOnlyForRefusals = (text: string): boolean => NOT_RUN.test(text) && !MAY_HAVE_RUN.test(text);

export function loopAround(spot: Spot): (Spot & { node: Loop }) | undefined {
  const outer = [...ancestorsOf(spot)].find(({ node }) => isLoop(node) || isFunction(node));
  return outer && isLoop(outer.node) ? { ...outer, node: outer.node } : undefined;
}

/** Whether a part of a function calls that function. */
export function recurses(spot: Spot, part: Node): boolean {
  const owner = [...ancestorsOf(spot)].find((outer) => isFunction(outer.node) && nameOfDefinition(outer));
  const own = owner && nameOfDefinition(owner);
  return [...callsIn(spot.module, part)].some(({ name, receiver }) => name === own && !receiver);
}

/** Whether a handler of a call's failure starts over, or makes the very same call. */
function repeats(call: Spot, handler: Node): boolean {
  const text = textOf(call.module, handler);
  return recurses(call, handler) || text.includes(textOf(call.module, call.node));
}

/** A loop that goes on after a success works through items; one that ends there retries. */
function endsOnSuccess({ module }: Spot, loop: Loop, { block }: Oxc.TryStatement): boolean {
  const test = 'test' in loop && loop.test ? textOf(module, loop.test).split(/\W+/) : [];
  const endsLoop = (node: Node): boolean =>
    node.type === 'ExpressionStatement' &&
    node.expression.type === 'AssignmentExpression' &&
    node.expression.operator === '=' &&
    test.some(
      (name) => name === nameOf((node.expression as Oxc.AssignmentExpression).left) && !/cursor/i.test(name),
    );
  return [...block.body, ...statementsOf(loop.body).slice(-1)].some((node) => leaves(node) || endsLoop(node));
}

function retryByCatching(
  call: Spot,
  attempt: Spot,
  statement: Oxc.TryStatement,
  handler: Oxc.CatchClause,
): Spot | undefined {
  const text = textOf(call.module, handler);
  if (isOnlyForRefusals(text)) return undefined;
  if (repeats(call, handler)) return attempt;
  const loop = loopAround(attempt);
  const ends = handler.body.body.some((node) => leaves(node) || node.type === 'ThrowStatement');
  const goesOn = !ends || /\bcontinue\b/.test(text);
  return loop && goesOn && endsOnSuccess(attempt, loop.node, statement) ? loop : undefined;
}

function isNamedLikeRetrier(spot: Spot, callee: Node): boolean {
  const name = nameOf(callee) ?? '';
  const words = wordsOf(name);
  if (RETRIES.test(words.join('')) && !ONLY_TOLD_OF_RETRIES.test(words[0] ?? '')) return true;
  if (callee.type !== 'MemberExpression') {
    const variable = variableOf(spot, name);
    return RETRY_PACKAGES.test((variable && importOf(variable, name)?.specifier) ?? '');
  }
  // The packages `retry` and cockatiel: `retry.operation().attempt(…)` and `retry(…).execute(…)`.
  const receiver = nameOf(callee.object) ?? '';
  const declaration = variableOf(spot, receiver)?.declaration;
  const made = declaration?.type === 'VariableDeclarator' ? textOf(spot.module, declaration) : receiver;
  return /^(attempt|execute|run)$/.test(name) && /retry|^op(eration)?$/i.test(made);
}

/** Whether a call runs one of its arguments again when that rejects. A helper is judged by its body. */
function retriesArgument(project: Project, { node }: Spot, call: Spot): boolean {
  if (call.node.type !== 'CallExpression') return false;
  const others = call.node.arguments.filter((one) => one !== node).map((one) => textOf(call.module, one));
  if (isOnlyForRefusals(others.join())) return false;
  const helper = calleeOf(project, call);
  if (!helper) return isNamedLikeRetrier(call, unwrap(call.node.callee));
  const parameter = parametersOf(helper)[argumentsOf(call.node).indexOf(node)];
  const name = parameter && nameOf(parameter);
  return [...callsIn(helper.module, helper.node)].some((site) => {
    const use = spotIn(helper.module, site.node);
    if (site.name === name) return retryAround(project, use, 0) !== undefined;
    return (
      argumentsOf(site.node).some((one) => nameOf(one) === name) &&
      'callee' in site.node &&
      isNamedLikeRetrier(use, unwrap(site.node.callee))
    );
  });
}

/** The call or the decorator that runs a function again when it rejects. */
function retrierOf(project: Project, owner: Spot): Spot | undefined {
  const holder = owner.parent?.node;
  const decorators = holder?.type === 'MethodDefinition' ? holder.decorators : [];
  if (decorators.some(({ expression }) => isNamedLikeRetrier(owner, expression))) return owner.parent;
  return handoversOf(project, owner).find((one) => one.parent && retriesArgument(project, one, one.parent))
    ?.parent;
}

/** The handler of `promise.catch(handler)`, for a call in that promise. */
function rejectionHandler(call: Spot, node: Node): Node | undefined {
  const isCaught =
    node.type === 'CallExpression' && nameOf(node) === 'catch' && encloses(node.callee, call.node);
  return isCaught ? node.arguments[0] : undefined;
}

const rethrows = (handler: Node): boolean => nodesIn(handler).some(({ type }) => type === 'ThrowStatement');

/** What runs a call again if it fails: in its own function, or around a call of that function. */
export function retryAround(project: Project, call: Spot, callersLeft = MAX_CALLERS_DEEP): Spot | undefined {
  for (const outer of ancestorsOf(call)) {
    const { node } = outer;
    const handler = rejectionHandler(call, node);
    if (handler) {
      if (repeats(call, handler) && !isOnlyForRefusals(textOf(call.module, handler))) return outer;
      if (!rethrows(handler)) return undefined;
    } else if (node.type === 'TryStatement' && node.handler && encloses(node.block, call.node)) {
      const retry = retryByCatching(call, outer, node, node.handler);
      if (retry || !rethrows(node.handler)) return retry;
    } else if (isFunction(node)) {
      const retrier = retrierOf(project, outer);
      if (retrier) return retrier;
      const isCallback = outer.parent && argumentsOf(outer.parent.node).includes(node);
      if (isCallback) continue;
      const calls = callersLeft > 0 ? (callsOf(project, outer) ?? []) : [];
      return calls.map((one) => retryAround(project, one, callersLeft - 1)).find(Boolean);
    }
  }
  return undefined;
}

/** The loop or the recursion that repeats a call until it succeeds, as code does that waits for a lock. */
export function pollingAround(project: Project, call: Spot, callersLeft = 1): Spot | undefined {
  const [loop, owner] = [loopAround(call), functionAround(call)];
  if (!loop) {
    if (owner && recurses(call, owner.node)) return owner;
    const calls = owner && callersLeft > 0 ? (callsOf(project, owner) ?? []) : [];
    return calls.map((one) => pollingAround(project, one, callersLeft - 1)).find(Boolean);
  }
  const { node } = loop;
  const head =
    textOf(call.module, { start: node.start, end: node.body.start }) +
    ('test' in node && node.test ? textOf(call.module, node.test) : '');
  if ('test' in node && node.test && encloses(node.test, call.node)) return loop;
  const waits = [...callsIn(call.module, node.body)].some(({ name }) => WAITS.test(name));
  const isCounted = /attempt|retr|tries|acquired|locked|deadline/i.test(head);
  return isCounted || (waits && nodesIn(node.body).some(leaves)) ? loop : undefined;
}
