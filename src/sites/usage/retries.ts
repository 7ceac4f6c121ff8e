// Recognises code that runs again after an error: a loop, a recursion, or a retry library.
import type * as Oxc from 'oxc-parser';
import { wordsOf } from '../../keys/words.js';
import type { Project } from '../../project/project.js';
import { nameOfDefinition } from '../../trace/syntax/naming.js';
import { encloses, isFunction, nameOf, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { callsIn } from '../../trace/syntax/outline.js';
import { ancestorsOf, callsOf, nodesIn, textOf, type Spot } from './spots.js';

type Loop = Oxc.ForStatement | Oxc.ForOfStatement | Oxc.WhileStatement | Oxc.DoWhileStatement;

const RETRIES = /^(retry\w*|\w*(retry|retries|retryable|backoff))$/;
const ONLY_TOLD_OF_RETRIES = /^(on|should|schedule|log|is|no|without)$/;
/** Errors which show that the command did not run, and those which leave it open. */
const NOT_RUN = /WatchError|NOSCRIPT|MOVED|TRYAGAIN|CLUSTERDOWN|LOADING|READONLY|CROSSSLOT/;
const MAY_HAVE_RUN = /ETIMEDOUT|timed out|TimeoutError|ECONNRESET|closed/i;
export const WAITS = /sleep|delay|wait|pause|backoff|timeout/i;

export const isLoop = (node: Node): node is Loop => /^(For|ForOf|While|DoWhile)Statement$/.test(node.type);

export const statementsOf = (node: Node): readonly Node[] =>
  node.type === 'BlockStatement' ? node.body : [node];

const leaves = ({ type }: Node): boolean => type === 'ReturnStatement' || type === 'BreakStatement';

export const functionAround = (spot: Spot): Spot | undefined =>
  [...ancestorsOf(spot)].find(({ node }) => isFunction(node));

function isRetrier(callee: Node): boolean {
  const words = wordsOf(nameOf(callee) ?? '');
  if (RETRIES.test(words.join('')) && !ONLY_TOLD_OF_RETRIES.test(words[0] ?? '')) return true;
  const receiver = callee.type === 'MemberExpression' ? (nameOf(callee.object) ?? '') : '';
  if (words.join() === 'attempt') return /^op|retry/i.test(receiver);
  return /^(execute|run)$/.test(words.join()) && /retry/i.test(receiver);
}

/** The call or the decorator that runs a function again when it rejects. */
function retrierOf({ parent }: Spot): Spot | undefined {
  const holder = parent?.node;
  if (holder?.type === 'MethodDefinition')
    return holder.decorators.some(({ expression }) => isRetrier(expression)) ? parent : undefined;
  return holder?.type === 'CallExpression' && isRetrier(unwrap(holder.callee)) ? parent : undefined;
}

/** Whether a statement calls the function that it is written in. */
export function recurses(spot: Spot, statement: Node): boolean {
  const owner = functionAround(spot);
  const own = owner && nameOfDefinition(owner);
  return [...callsIn(spot.module, statement)].some(({ name, receiver }) => name === own && !receiver);
}

/** A loop that goes on after a success works through items; one that ends there retries. */
function endsOnSuccess({ module }: Spot, loop: Loop, { block }: Oxc.TryStatement): boolean {
  const test = 'test' in loop && loop.test ? textOf(module, loop.test).split(/\W+/) : [];
  const setsFlag = (node: Node): boolean =>
    node.type === 'ExpressionStatement' &&
    node.expression.type === 'AssignmentExpression' &&
    /^(true|false)$/.test(textOf(module, node.expression.right)) &&
    test.includes(nameOf(node.expression.left) ?? '.');
  return [...block.body, ...statementsOf(loop.body).slice(-1)].some((node) => leaves(node) || setsFlag(node));
}

export function loopAround(spot: Spot): (Spot & { node: Loop }) | undefined {
  const outer = [...ancestorsOf(spot)].find(({ node }) => isLoop(node) || isFunction(node));
  return outer && isLoop(outer.node) ? { ...outer, node: outer.node } : undefined;
}

function retryByCatching(
  spot: Spot,
  statement: Oxc.TryStatement,
  handler: Oxc.CatchClause,
): Spot | undefined {
  const text = textOf(spot.module, handler);
  if (NOT_RUN.test(text) && !MAY_HAVE_RUN.test(text)) return undefined;
  if (recurses(spot, handler)) return spot;
  const loop = loopAround(spot);
  const goesOn = !handler.body.body.some(leaves) || /\bcontinue\b/.test(text);
  return loop && goesOn && endsOnSuccess(spot, loop.node, statement) ? loop : undefined;
}

/** What runs a call again if it fails: in its own function, or around a call of that function. */
export function retryAround(project: Project, spot: Spot, callersLeft = 1): Spot | undefined {
  for (const outer of ancestorsOf(spot)) {
    const { node } = outer;
    if (node.type === 'TryStatement' && node.handler && encloses(node.block, spot.node)) {
      const inHandler = nodesIn(node.handler).map(({ type }) => type);
      const alwaysThrows =
        node.handler.body.body.some(({ type }) => type === 'ThrowStatement') &&
        !inHandler.some((type) => type === 'ContinueStatement' || type === 'ReturnStatement');
      const retry = alwaysThrows ? undefined : retryByCatching(outer, node, node.handler);
      if (retry || !inHandler.includes('ThrowStatement')) return retry;
    } else if (isFunction(node)) {
      const retrier = retrierOf(outer);
      const calls = retrier ? [] : callsOf(project, outer);
      if (!calls) continue;
      if (retrier || callersLeft === 0) return retrier;
      return calls.map((call) => retryAround(project, call, callersLeft - 1)).find(Boolean);
    }
  }
  return undefined;
}

/** The loop that repeats a call until it succeeds, as code does that waits for a lock. */
export function pollingAround(spot: Spot): Spot | undefined {
  const loop = loopAround(spot);
  if (!loop || loop.node.type === 'ForOfStatement') return undefined;
  const { test, body } = loop.node;
  if (test && encloses(test, spot.node)) return loop;
  const isCounted = test && /attempt|retr|tries|acquired|locked/i.test(textOf(spot.module, test));
  const waits = [...callsIn(spot.module, body)].some(({ name }) => WAITS.test(name));
  return isCounted || (waits && nodesIn(body).some(leaves)) ? loop : undefined;
}
