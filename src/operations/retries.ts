// Recognises code that runs again after an error: a loop, a recursion, a second attempt or a retry library.
import type * as Oxc from 'oxc-parser';
import {
  countsAttempts,
  isProgressName,
  isRetrierName,
  isRetryPolicyCall,
  isWaitName,
  passesErrorOn,
  tracksLock,
} from '../guesses/retries.js';
import type { Project } from '../project/project.js';
import { importedAt } from '../syntax/imports.js';
import { bindingAt } from '../syntax/node-paths.js';
import {
  encloses,
  isFunction,
  nameOf,
  namesIn,
  nodesIn,
  unwrap,
  type FunctionNode,
  type Node,
} from '../syntax/nodes.js';
import { callsIn } from '../syntax/outline.js';
import { isOnlyForRefusals, loopAround, namesInHead, recurses, repeats, type LoopPath } from './attempts.js';
import { calleeOf } from './evaluation.js';
import { callsOf, handoversOf } from './calls.js';
import {
  ancestorsOf,
  argumentsOf,
  functionAround,
  inside,
  namesUsedIn,
  parametersOf,
  pathIn,
  receiverOf,
  statementsOf,
  type ModulePath,
} from './node-paths.js';

/** How many callers, and how many helpers that take a function, a search may still go through. */
interface Reach {
  readonly callers: number;
  readonly helpers: number;
}

const FULL_REACH: Reach = { callers: 2, helpers: 2 };

const RETRY_PACKAGES =
  /^(p-retry|async-retry|promise-retry|exponential-backoff|retry-as-promised|ts-retry-promise)$/;

const leaves = ({ type }: Node): boolean => type === 'ReturnStatement' || type === 'BreakStatement';

const isOverAttempts = (loop: LoopPath): boolean => namesInHead(loop).some(countsAttempts);

/** Whether a statement sets what a loop tests. Waiting until a queue gives something is no retry, and neither is paging. */
function setsFlag(loop: LoopPath, statement: Node): boolean {
  const assignment = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  if (assignment?.type !== 'AssignmentExpression' || assignment.operator !== '=') return false;
  const [flag = '', source = ''] = [assignment.left, assignment.right].map(nameOf);
  return namesInHead(loop).includes(flag) && ![flag, source].some(isProgressName);
}

/** A loop that goes on after a success works through items; one that ends there retries. */
function endsOnSuccess(call: ModulePath, loop: LoopPath, attempt: readonly Node[]): boolean {
  const { node } = loop;
  const variables =
    node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration' ? node.left.declarations : [];
  const used = namesUsedIn(call.node);
  if (variables.flatMap(({ id }) => namesIn(id)).some((name) => used.includes(name))) return false;
  const ends = (statement: Node): boolean => leaves(statement) || setsFlag(loop, statement);
  return isOverAttempts(loop)
    ? nodesIn(node.body).some(leaves) || attempt.some(ends)
    : [...attempt, ...statementsOf(node.body).slice(-1)].some(ends);
}

function retryByCatching(
  call: ModulePath,
  attempt: ModulePath,
  statement: Oxc.TryStatement,
  handler: Oxc.CatchClause,
): ModulePath | undefined {
  if (isOnlyForRefusals(handler)) return undefined;
  // A handler that repeats a loop over items makes up for the failure of something else.
  const inner = loopAround(call);
  if (!(inner && encloses(statement, inner.node)) && repeats(call, handler)) return attempt;
  const loop = loopAround(attempt);
  const ends = handler.body.body.some((node) => leaves(node) || node.type === 'ThrowStatement');
  const goesOn = !ends || nodesIn(handler).some(({ type }) => type === 'ContinueStatement');
  return loop && goesOn && endsOnSuccess(call, loop, statement.block.body) ? loop : undefined;
}

function isNamedLikeRetrier(nodePath: ModulePath, callee: Node): boolean {
  const name = nameOf(callee) ?? '';
  if (isRetrierName(name)) return true;
  if (callee.type !== 'MemberExpression')
    return RETRY_PACKAGES.test(importedAt(inside(nodePath, callee))?.specifier ?? '');
  const declaration = bindingAt(nodePath, nameOf(callee.object) ?? '')?.declaration;
  return isRetryPolicyCall(
    name,
    namesUsedIn(declaration?.type === 'VariableDeclarator' ? declaration : callee.object),
  );
}

/** Whether a call runs one of its arguments again when that rejects. A helper is judged by its body. */
function retriesArgument(project: Project, { node }: ModulePath, call: ModulePath, reach: Reach): boolean {
  if (call.node.type !== 'CallExpression') return false;
  if (isOnlyForRefusals(call.node.arguments.filter((one) => one !== node))) return false;
  const helper = reach.helpers > 0 ? calleeOf(project, call) : undefined;
  if (!helper) return isNamedLikeRetrier(call, unwrap(call.node.callee));
  const parameter = parametersOf(helper)[argumentsOf(call.node).indexOf(node)];
  const name = parameter && nameOf(parameter);
  const within = { callers: 0, helpers: reach.helpers - 1 };
  return [...callsIn(helper.module, helper.node)].some((site) => {
    const passed = argumentsOf(site.node).find((one) => one.type === 'Identifier' && one.name === name);
    if (!passed && site.name !== name) return false;
    const use = pathIn(helper.module, site.node);
    const isPassedToRetrier =
      passed &&
      !recurses(use, site.node) &&
      retriesArgument(project, pathIn(helper.module, passed), use, within);
    return isPassedToRetrier === true || retryAround(project, use, within) !== undefined;
  });
}

/** The call or the decorator that runs a function again when it rejects. */
function retrierOf(project: Project, owner: ModulePath, reach: Reach): ModulePath | undefined {
  const holder = owner.parent?.node;
  const decorators = holder?.type === 'MethodDefinition' ? holder.decorators : [];
  if (decorators.some(({ expression }) => isNamedLikeRetrier(owner, expression))) return owner.parent;
  return handoversOf(project, owner).find(
    (one) => one.parent && retriesArgument(project, one, one.parent, reach),
  )?.parent;
}

/** The handler in `call.catch(handler)`, `call.then(next, handler)` or `call(…, (error) => …)`. */
function failureHandler(call: ModulePath, node: Node): Node | undefined {
  if (node.type !== 'CallExpression') return undefined;
  const last = node.arguments.at(-1);
  if (node === call.node) return last && isFunction(last) ? branchOnError(last) : undefined;
  return encloses(node.callee, call.node)
    ? node.arguments[['catch', 'then'].indexOf(nameOf(node) ?? '')]
    : undefined;
}

/** What a Node-style callback does under `if (error …)`. */
function branchOnError(callback: FunctionNode): Node | undefined {
  const [error] = callback.params.flatMap(namesIn);
  const leftmost = (test: Node): Node => (test.type === 'LogicalExpression' ? leftmost(test.left) : test);
  const branches = nodesIn(callback).filter((node) => node.type === 'IfStatement');
  return branches.find(({ test }) => nameOf(leftmost(test)) === error)?.consequent;
}

/** `const reply = await call.catch(() => null)` in a loop of attempts. */
function retryBySwallowing(caught: ModulePath): ModulePath | undefined {
  const loop = loopAround(caught);
  const isUsed =
    caught.parent?.node.type === 'AwaitExpression' &&
    caught.parent.parent?.node.type !== 'ExpressionStatement';
  return loop && isUsed && isOverAttempts(loop) ? loop : undefined;
}

/** `defer(() => call).pipe(retry())` of RxJS. */
const resubscribes = (node: Node): boolean =>
  nameOf(receiverOf(node) ?? node) === 'defer' &&
  argumentsOf(node).some((operator) => /^retry(When)?$/.test(nameOf(operator) ?? ''));

const rethrows = (handler: Node): boolean =>
  nodesIn(handler).some(({ type }) => type === 'ThrowStatement') || namesUsedIn(handler).some(passesErrorOn);

/** What runs a call again if it fails: in its own function, or around a call of that function. */
export function retryAround(project: Project, call: ModulePath, reach = FULL_REACH): ModulePath | undefined {
  for (const outer of [call, ...ancestorsOf(call)]) {
    const { node } = outer;
    const handler = failureHandler(call, node);
    if (handler) {
      if (isOnlyForRefusals(handler)) return undefined;
      if (repeats(call, handler)) return outer;
      if (outer !== call && !rethrows(handler)) return retryBySwallowing(outer);
    } else if (resubscribes(node)) {
      return outer;
    } else if (node.type === 'TryStatement' && node.handler && encloses(node.block, call.node)) {
      const retry = retryByCatching(call, outer, node, node.handler);
      if (retry || !rethrows(node.handler)) return retry;
    } else if (isFunction(node)) {
      const retrier = retrierOf(project, outer, reach);
      if (retrier) return retrier;
      if (outer.parent && argumentsOf(outer.parent.node).includes(node)) continue;
      const calls = reach.callers > 0 ? (callsOf(project, outer) ?? []) : [];
      const further = { ...reach, callers: reach.callers - 1 };
      return calls.map((one) => retryAround(project, one, further)).find(Boolean);
    }
  }
  return undefined;
}

/** The loop or the recursion that repeats a call until it succeeds, as code does that waits for a lock. */
export function pollingAround(project: Project, call: ModulePath, callersLeft = 1): ModulePath | undefined {
  const [loop, owner] = [loopAround(call), functionAround(call)];
  if (!loop) {
    if (owner && recurses(call, owner.node)) return owner;
    const calls = owner && callersLeft > 0 ? (callsOf(project, owner) ?? []) : [];
    return calls.map((one) => pollingAround(project, one, callersLeft - 1)).find(Boolean);
  }
  const { node } = loop;
  if ('test' in node && node.test && encloses(node.test, call.node)) return loop;
  const waits = [...callsIn(call.module, node.body)].some(({ name }) => isWaitName(name));
  const isCounted = isOverAttempts(loop) || namesInHead(loop).some(tracksLock);
  return isCounted || (waits && nodesIn(node.body).some(leaves)) ? loop : undefined;
}
