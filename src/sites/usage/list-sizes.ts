// How long a list can get. A list whose source is out of sight is given the benefit of the doubt.
import type { Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { isFunction, nameOf, perNode, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { outlineOf } from '../../trace/syntax/outline.js';
import { isRequestInput, throughReaders } from './requests.js';
import { findSource, into, type Flow, type Search } from './sources.js';
import { ancestorsOf, inside, nodesIn, placeOfSpot, spotIn, textOf, type Spot } from './spots.js';

export interface Excess {
  /** Where the list comes from. */
  readonly source: Place;
  /** Its limit, if it has one that is over the budget. */
  readonly limit?: number;
}

const ITERATES = /^(map|flatMap|forEach)$/;
const KEEPS_LENGTH =
  /^(map|flatMap|filter|flat|sort|toSorted|reverse|toReversed|concat|split|keys|values|entries)$/;
const COPIES = /^(Array\.from|Object\.(keys|values|entries)|Set)$/;
const WHOLE_COLLECTION = /^(smembers|sunion|hkeys|hvals|hgetall)$/i;
const RANGE = /^(lrange|z(rev)?range)$/i;

/** The list for each of whose elements an expression is started without waiting for the one before. */
export function listAround(spot: Spot): Spot | undefined {
  let isAwaited = false;
  for (const outer of ancestorsOf(spot)) {
    const { node, parent } = outer;
    isAwaited ||= node.type === 'AwaitExpression';
    if (node.type === 'ForOfStatement') return isAwaited ? undefined : inside(outer, node.right);
    if (!isFunction(node)) continue;
    const callee = parent?.node.type === 'CallExpression' ? unwrap(parent.node.callee) : undefined;
    const isIteration = parent && callee?.type === 'MemberExpression' && ITERATES.test(nameOf(callee) ?? '');
    // `Promise.map(list, callback, { concurrency })` takes the callback second.
    return isIteration && node.start < (argumentOf(parent.node, 0)?.end ?? 0)
      ? inside(parent, callee.object)
      : undefined;
  }
  return undefined;
}

const argumentOf = (node: Node, index: number): Node | undefined =>
  node.type === 'CallExpression' ? node.arguments[index] : undefined;

/** The lists whose loops fill an array that is written as a variable's first value. */
function listsFilling(array: Spot): Spot[] {
  const declarator = array.parent?.node;
  const block = array.parent?.parent?.parent?.node;
  if (declarator?.type !== 'VariableDeclarator' || !block) return [];
  return (outlineOf(array.module).writes.get(nameOf(declarator.id) ?? '') ?? [])
    .filter(({ kind, node }) => kind === 'add' && node.start > declarator.end && node.end <= block.end)
    .flatMap(({ node }) => listAround(spotIn(array.module, node)) ?? []);
}

function through(flow: Flow): Flow[] {
  const { module, node } = flow.spot;
  if (flow.path.length > 0) return throughReaders(flow);
  if (node.type === 'ArrayExpression') {
    const spreads = node.elements.flatMap((one) => (one?.type === 'SpreadElement' ? [into(flow, one)] : []));
    return [...spreads, ...listsFilling(flow.spot).map((spot) => ({ spot, path: [] }))];
  }
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return [];
  const callee = unwrap(node.callee);
  if (COPIES.test(textOf(module, callee))) return node.arguments.slice(0, 1).map((list) => into(flow, list));
  return callee.type === 'MemberExpression' && KEEPS_LENGTH.test(nameOf(callee) ?? '')
    ? [into(flow, callee.object)]
    : throughReaders(flow);
}

/** The most elements that a call gives, where its arguments show that. */
function lengthOf({ module, node }: Spot): number | undefined {
  if (node.type !== 'CallExpression') return undefined;
  const name = nameOf(node) ?? '';
  const texts = node.arguments.map((one) => textOf(module, one).replace(/^['"]|['"]$|(?<=\d)_/g, ''));
  if (WHOLE_COLLECTION.test(name)) return Infinity;
  if (name === 'findMany') {
    const take = /\btake\b(?:: (\d+))?|\.\.\.|^\w+$|\bin:/.exec(texts.join());
    return take ? Number(take[1]) : Infinity;
  }
  if (RANGE.test(name) && texts.length === 3)
    return texts[2] === '-1' && texts[1] === '0' ? Infinity : Number(texts[2]) - Number(texts[1]) + 1;
  if (name === 'slice') return Number(texts[1]) - Number(/^\d+$/.exec(texts[0] ?? '')?.[0]);
  return name === 'splice' ? Number(texts[1]) : undefined;
}

/** The comparisons of a length with something other than none or one. */
const lengthTestsIn = perNode((scope: Node): readonly Node[] =>
  nodesIn(scope).flatMap((node) => {
    if (node.type !== 'BinaryExpression' || !/^[<>]=?$/.test(node.operator)) return [];
    const sides: Node[] = [node.left, node.right].map(unwrap);
    if (sides.some((side) => side.type === 'Literal' && Number(side.value) <= 1)) return [];
    return sides.filter((side) => /^(length|size)$/.test(nameOf(side) ?? ''));
  }),
);

/** Where a list gets more elements than the budget, if it can. */
export function excessOf(project: Project, list: Spot, budget: number): Excess | undefined {
  const search: Search<Excess> = {
    through,
    isChecked: (subject, { module, node }) =>
      lengthTestsIn(node).some((length) => textOf(module, length).startsWith(`${subject.join('.')}.`)),
    inExpression({ spot, path }) {
      const limit = path.length === 0 ? lengthOf(spot) : undefined;
      if (limit === undefined || !(limit > budget)) return undefined;
      return { source: placeOfSpot(spot), limit: limit === Infinity ? undefined : limit };
    },
    inParameter(parameter) {
      const isOpen = parameter.calls?.length === 0 && parameter.path.length === 0;
      const isCut = /^(chunk|batch|page)$/.test(nameOf(parameter.pattern) ?? '');
      return (isOpen && !isCut) || isRequestInput(parameter)
        ? { source: placeOfSpot(parameter.spot) }
        : undefined;
    },
  };
  return findSource(project, list, search);
}
