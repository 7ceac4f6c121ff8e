// Finds code that takes CROSSSLOT for a passing error.
import type * as Oxc from 'oxc-parser';
import type { Place } from '../keys/pattern.js';
import { decidesRetries, isLogName, isWaitName, namesCrossSlot } from '../guesses/retries.js';
import { isTestFile } from '../index/callers.js';
import type { Project } from '../project/project.js';
import { nameOfDefinition } from '../syntax/naming.js';
import { encloses, isFunction, nameOf, nodesIn, type Node } from '../syntax/nodes.js';
import { callsIn } from '../syntax/outline.js';
import { loopAround, recurses } from './attempts.js';
import { callsOf } from './calls.js';
import {
  ancestorsOf,
  functionAround,
  placeOfPath,
  pathIn,
  statementsOf,
  textsIn,
  type ModulePath,
} from './node-paths.js';

const MAX_NAMES_DEEP = 2;

const isNamedForRetrying = (nodePath: ModulePath | undefined): boolean =>
  decidesRetries((nodePath && nameOfDefinition(nodePath)) ?? '');

/** `undefined` for anything but a literal. */
const truthOf = (node: Node | null | undefined): boolean | undefined =>
  node?.type === 'Literal' ? Boolean(node.value) : undefined;

/** `!test`, `a !== b`, and `indexOf(…) === -1` or `< 0`. */
function negates({ node }: ModulePath): boolean {
  if (node.type === 'UnaryExpression') return node.operator === '!';
  if (node.type !== 'BinaryExpression') return false;
  const { operator, right } = node;
  const isMinusOne = right.type === 'UnaryExpression' && right.operator === '-';
  const isNotFound = operator === '<' ? truthOf(right) === false : isMinusOne && /^[!=]=/.test(operator);
  return operator.startsWith('!') !== isNotFound;
}

const JUMPS = /^(Throw|Break|Continue|Return)Statement$/;
const ONLY_COMPUTES = /^(Promise|includes|startsWith|test|String|Error|pow|min|random)$/;

/** The statements that run after an `if` has gone one way, and the jump that ends them. */
function courseFrom(
  { parent }: ModulePath,
  statement: Oxc.IfStatement,
  isTaken: boolean,
): { steps: Node[]; jump?: Node } {
  const branch = isTaken ? statement.consequent : statement.alternate;
  const later = statementsOf(parent?.node ?? statement).filter(({ start }) => start >= statement.end);
  const all = [...(branch ? statementsOf(branch) : []), ...later];
  const jump = all.find(({ type }) => JUMPS.test(type));
  return { steps: jump ? all.slice(0, all.indexOf(jump)) : all, jump };
}

/** Whether the way that an `if` takes for the error leads to the same attempt again. */
function triesAgain(nodePath: ModulePath, statement: Oxc.IfStatement, isTaken: boolean): boolean {
  const { steps, jump } = courseFrom(nodePath, statement, isTaken);
  const returned = jump?.type === 'ReturnStatement' ? jump.argument : null;
  if (![...ancestorsOf(nodePath)].some(({ node }) => node.type === 'CatchClause')) {
    return isTaken && truthOf(returned) === true && isNamedForRetrying(functionAround(nodePath));
  }
  // A handler that does more than wait is a fallback.
  const calls = steps.flatMap((step) => [...callsIn(nodePath.module, step)]);
  if (!calls.every(({ name }) => isWaitName(name) || isLogName(name) || ONLY_COMPUTES.test(name)))
    return false;
  if (returned) return resends(nodePath, returned);
  const isInRetryLoop = /^(For|While|DoWhile)Statement$/.test(loopAround(nodePath)?.node.type ?? '');
  return isInRetryLoop && (!jump || jump.type === 'ContinueStatement');
}

/** A recursion with the same first argument. With another, it may be splitting the keys. */
function resends(nodePath: ModulePath, statement: Node): boolean {
  const owner = functionAround(nodePath)?.node;
  const parameter = owner && isFunction(owner) ? owner.params[0] : undefined;
  const [call] = callsIn(nodePath.module, statement);
  const argument = call && 'arguments' in call.node ? call.node.arguments[0] : undefined;
  return recurses(nodePath, statement) && (!parameter || !argument || nameOf(argument) === nameOf(parameter));
}

/** Whether a `case`, or the one that it falls through to, returns true. */
function returnsTrue({ node, parent }: ModulePath): boolean {
  const cases = parent?.node.type === 'SwitchStatement' ? parent.node.cases : [];
  const [first] = cases.filter(({ start }) => start >= node.start).flatMap(({ consequent }) => consequent);
  return first?.type === 'ReturnStatement' && truthOf(first.argument) === true;
}

/** Where a variable is read, for a node that is its first value. */
function readsOf({ module, parent }: ModulePath): ModulePath[] {
  const [declarator, block] = [parent?.node, parent?.parent?.parent];
  if (declarator?.type !== 'VariableDeclarator' || !block) return [];
  const scope = block.node.type === 'ExportNamedDeclaration' ? module.program : block.node;
  return nodesIn(scope)
    .filter(
      (node) => node.type === 'Identifier' && node !== declarator.id && node.name === nameOf(declarator.id),
    )
    .map((node) => pathIn(module, node));
}

/** Follows the outcome of a test for CROSSSLOT to the decision that it feeds. `matches` is that outcome. */
function isRetried(project: Project, start: ModulePath, matches = true, depth = 0): boolean {
  let holds = matches;
  const through = (uses: () => readonly ModulePath[]): boolean =>
    depth < MAX_NAMES_DEEP && uses().some((use) => isRetried(project, use, holds, depth + 1));
  for (const outer of [start, ...ancestorsOf(start)]) {
    const { node, parent } = outer;
    if (negates(outer)) holds = !holds;
    if (node.type === 'IfStatement') return encloses(node.test, start.node) && triesAgain(outer, node, holds);
    if (node.type === 'SwitchCase') return returnsTrue(outer) && isNamedForRetrying(functionAround(outer));
    const owner = node.type === 'ReturnStatement' ? functionAround(outer) : outer;
    if (isNamedForRetrying(owner)) return holds;
    if (owner && isFunction(owner.node) && nameOfDefinition(owner))
      return through(() => callsOf(project, owner) ?? []);
    if (parent?.node.type === 'VariableDeclarator') return through(() => readsOf(outer));
    if (node.type === 'ConditionalExpression' && truthOf(node.consequent) === false) holds = !holds;
    if (/Statement$|Declaration$|^Property$/.test(node.type)) return false;
  }
  return false;
}

function mentionsIn(project: Project, file: string): ModulePath[] {
  const module = project.load(file);
  if ('problem' in module) return [];
  return nodesIn(module.program)
    .filter(({ type }) => type === 'Literal' || type === 'TemplateElement')
    .filter((node) => textsIn(node).some(namesCrossSlot))
    .map((node) => pathIn(module, node));
}

/** The mentions of CROSSSLOT that lead to a retry. */
export const crossSlotRetries = (project: Project): Place[] =>
  project
    .filesMentioning('CROSSSLOT')
    .filter((file) => !isTestFile(project, file))
    .flatMap((file) => mentionsIn(project, file))
    .filter((mention) => isRetried(project, mention))
    .map(placeOfPath);
