// Finds code that takes CROSSSLOT for a passing error.
import type * as Oxc from 'oxc-parser';
import type { Place } from '../../keys/pattern.js';
import { wordsOf } from '../../keys/words.js';
import type { Project } from '../../project/project.js';
import { nameOfDefinition } from '../../trace/syntax/naming.js';
import { encloses, isFunction, nameOf, type Node } from '../../trace/syntax/nodes.js';
import { callsIn } from '../../trace/syntax/outline.js';
import { functionAround, loopAround, recurses, statementsOf, WAITS } from './retries.js';
import { ancestorsOf, outsideTests, placeOfSpot, spotAt, textOf, type Spot } from './spots.js';

function isNamedForRetrying(spot: Spot | undefined): boolean {
  const words = wordsOf((spot && nameOfDefinition(spot)) ?? '');
  return (
    words.some((word) => /^retr(y|ies|[yi]able)$/.test(word)) &&
    !words.some((word) => /^(non?|not|never)$/.test(word))
  );
}

function negates({ module, node }: Spot): boolean {
  if (node.type === 'UnaryExpression') return node.operator === '!';
  if (node.type !== 'BinaryExpression') return false;
  return node.operator.startsWith('!') !== /(=\s*-1|<\s*0)$/.test(textOf(module, node));
}

/** Whether the branch that an `if` takes for the error tries the same thing again. */
function triesAgain(spot: Spot, { consequent }: Oxc.IfStatement, isTaken: boolean): boolean {
  const last = statementsOf(consequent).at(-1);
  const isCaught = [...ancestorsOf(spot)].some(({ node }) => node.type === 'CatchClause');
  const isInRetryLoop = isCaught && /^(For|While|DoWhile)Statement$/.test(loopAround(spot)?.node.type ?? '');
  // A handler that sends other commands is a fallback.
  const onlyWaits = (node: Node): boolean =>
    [...callsIn(spot.module, node)].every(
      ({ name }) =>
        WAITS.test(name) ||
        /^(Promise|log|warn|error|info|debug|includes|startsWith|test|String)$/.test(name),
    );
  if (!isTaken)
    return isInRetryLoop && last?.type === 'ThrowStatement' && onlyWaits(spot.parent?.node ?? consequent);
  if (last?.type === 'ContinueStatement') return isInRetryLoop && onlyWaits(consequent);
  if (last?.type !== 'ReturnStatement' || !last.argument) return false;
  if (isCaught) return statementsOf(consequent).slice(0, -1).every(onlyWaits) && resends(spot, last);
  return textOf(spot.module, last.argument) === 'true' && isNamedForRetrying(functionAround(spot));
}

/** A recursion with the same first argument. With another, it may be splitting the keys. */
function resends(spot: Spot, statement: Node): boolean {
  const owner = functionAround(spot)?.node;
  const parameter = owner && isFunction(owner) ? owner.params[0] : undefined;
  const [call] = callsIn(spot.module, statement);
  const argument = call && 'arguments' in call.node ? call.node.arguments[0] : undefined;
  return recurses(spot, statement) && (!parameter || !argument || nameOf(argument) === nameOf(parameter));
}

function isRetried(literal: Spot): boolean {
  let holds = true;
  for (const outer of [literal, ...ancestorsOf(literal)]) {
    const { node } = outer;
    if (negates(outer)) holds = !holds;
    if (node.type === 'IfStatement')
      return encloses(node.test, literal.node) && triesAgain(outer, node, holds);
    if (node.type === 'ReturnStatement') return holds && isNamedForRetrying(functionAround(outer));
    if (isNamedForRetrying(outer)) return holds;
    if (/Statement$|Declaration$|^Property$|^ConditionalExpression$/.test(node.type)) return false;
  }
  return false;
}

/** The mentions of CROSSSLOT that lead to a retry. */
export function crossSlotRetries(project: Project): { readonly place: Place }[] {
  const mentions = project.filesMentioning('CROSSSLOT').flatMap((file) =>
    [...(project.readText(file) ?? '').matchAll(/CROSSSLOT/g)].map(({ index }) => ({
      place: { file, start: index, end: index + 1 },
    })),
  );
  return outsideTests(project, mentions).flatMap(({ place }) => {
    const spot = spotAt(project, place);
    return spot?.node.type === 'Literal' && isRetried(spot) ? [{ place: placeOfSpot(spot) }] : [];
  });
}
