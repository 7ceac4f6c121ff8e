// How long a list can get. A list whose source is out of sight is given the benefit of the doubt.
import type { Place } from '../../keys/pattern.js';
import type { Project } from '../../project/project.js';
import { annotationOf, encloses, nameOf, perNode, unwrap, type Node } from '../../trace/syntax/nodes.js';
import { callsIn, outlineOf } from '../../trace/syntax/outline.js';
import { iterationsAround } from './iterations.js';
import { calleeOf } from './links.js';
import { isRequestInput, throughReaders } from './requests.js';
import { ELEMENT, findSource, into, numberOf, type Flow, type Parameter, type Step } from './sources.js';
import {
  argumentsOf,
  dottedName,
  inside,
  nodesIn,
  parametersOf,
  placeOfSpot,
  spotIn,
  textOf,
  type Spot,
} from './spots.js';

export interface Excess {
  /** Where the list comes from. */
  readonly source: Place;
  /** `Infinity` if it has none. */
  readonly limit: number;
}

const KEEPS_LENGTH =
  /^(map|flatMap|filter|flat|sort|toSorted|reverse|toReversed|concat|split|keys|values|entries|toArray|lean)$/;
const COPIES =
  /^(Array\.from|Object\.(keys|values|entries|groupBy)|Map\.groupBy|Set|(\w+\.)?(uniq\w*|groupBy|compact))$/;
const CHUNKS = /^(chunk\w*|(to|in|into|splitInto)(Chunks|Batches))$/;
const WHOLE_COLLECTION = /^(smembers|sunion|hkeys|hvals|hgetall)$/i;
const RANGE = /^(lrange|z(rev)?range)$/i;
const SCORE_RANGE = /^z(rev)?rangebyscore$/i;
const VALIDATES = /^(assert|check|ensure|enforce|validate)./;
const QUERY = /^find(Many|All)$/;

/** The lists whose loops fill a collection that is written as a variable's first value. */
function listsFilling(collection: Spot): Spot[] {
  const declarator = collection.parent?.node;
  const block = collection.parent?.parent?.parent?.node;
  if (declarator?.type !== 'VariableDeclarator' || !block) return [];
  const name = nameOf(declarator.id) ?? '';
  const writes = (outlineOf(collection.module).writes.get(name) ?? []).filter(({ node }) =>
    encloses(block, node),
  );
  // A collection that is emptied or replaced is a buffer, which is flushed at some size.
  const isBuffer = writes.some(({ kind, node }) => kind !== 'add' || nameOf(node) === 'splice');
  return (isBuffer ? [] : writes)
    .flatMap(({ node }) => iterationsAround(spotIn(collection.module, node)).map(({ list }) => list))
    .filter(({ node }) => node.start > declarator.end);
}

/** The lists that an expression has at most as many elements as. */
function listsBehind(flow: Flow): Flow[] | undefined {
  const { node } = flow.spot;
  const filling = (): Flow[] => listsFilling(flow.spot).map((spot) => ({ ...flow, spot }));
  if (node.type === 'ArrayExpression')
    return [
      ...node.elements.flatMap((one) => (one?.type === 'SpreadElement' ? into(flow, one) : [])),
      ...filling(),
    ];
  if (node.type === 'ObjectExpression') return filling();
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined;
  const [callee, [first]] = [unwrap(node.callee), node.arguments];
  if (!first && node.type === 'NewExpression') return filling();
  if (first && (COPIES.test(dottedName(callee) ?? '') || CHUNKS.test(nameOf(callee) ?? '')))
    return [into(flow, first)];
  return callee.type === 'MemberExpression' && KEEPS_LENGTH.test(nameOf(callee) ?? '')
    ? [into(flow, callee.object)]
    : undefined;
}

/** How many elements lie from `start` up to `end`: `0, 50` or `i, i + 50`. */
function widthOf(project: Project, call: Spot, start: Node, end: Node): number | undefined {
  const isRelative =
    end.type === 'BinaryExpression' && end.operator === '+' && nameOf(end.left) === nameOf(start);
  const [from, to] = [
    isRelative ? 0 : numberOf(project, inside(call, start)),
    numberOf(project, inside(call, isRelative ? end.right : end)),
  ];
  return from === undefined || to === undefined ? undefined : to - from;
}

/** The most rows that an ORM's query gives, unless its options are out of sight or select by a list. */
function rowsOf(project: Project, call: Spot, options: Node | undefined): number | undefined {
  if (!options) return Infinity;
  if (options.type !== 'ObjectExpression' || /\.\.\.|\bin\]?:/.test(textOf(call.module, options)))
    return undefined;
  const limit = options.properties.find(
    (one) => 'key' in one && /^(take|limit)$/.test(nameOf(one.key) ?? ''),
  );
  return limit && 'value' in limit ? numberOf(project, inside(call, limit.value)) : Infinity;
}

/** The most elements that a call gives, where its arguments show that. */
function lengthOf(project: Project, call: Spot): number | undefined {
  const name = call.node.type === 'CallExpression' ? (nameOf(call.node) ?? '') : '';
  const given = argumentsOf(call.node);
  const [first, second, third] = given;
  const rest = given
    .slice(1)
    .map((one) => textOf(call.module, one))
    .join()
    .replace(/['"]/g, '');
  if (WHOLE_COLLECTION.test(name)) return Infinity;
  if (name === 'keys' && first && /^['"`].*\*/.test(textOf(call.module, first))) return Infinity;
  if (QUERY.test(name)) return rowsOf(project, call, first);
  if (SCORE_RANGE.test(name)) return given.length === 3 ? Infinity : undefined;
  if (RANGE.test(name) && second && third)
    return rest === '0,-1' ? Infinity : (widthOf(project, call, second, third) ?? NaN) + 1;
  if (!first || !second) return undefined;
  if (name === 'slice') return widthOf(project, call, first, second);
  return name === 'splice' ? numberOf(project, inside(call, second)) : undefined;
}

/** The comparisons that a scope makes with a length, loop tests aside. */
const lengthTestsIn = perNode((scope: Node): readonly { length: string; bound: Node }[] => {
  const nodes = nodesIn(scope);
  const loopTests = new Set<Node | null>(
    nodes.map((node) => (node.type === 'ForStatement' ? node.test : null)),
  );
  return nodes.flatMap((node) => {
    if (node.type !== 'BinaryExpression' || !/^[<>]=?$/.test(node.operator) || loopTests.has(node)) return [];
    return [
      { length: dottedName(node.left) ?? '', bound: node.right },
      { length: dottedName(node.right) ?? '', bound: node.left },
    ].filter(
      ({ length, bound }) =>
        /\.(length|size)$/.test(length) && !(bound.type === 'Literal' && Number(bound.value) <= 1),
    );
  });
});

/** The limits that a scope, or a helper that it calls, sets on a list. One that cannot be read counts as 0. */
function limitsIn(project: Project, scope: Spot, list: string, use?: Spot): Excess[] {
  const own = lengthTestsIn(scope.node)
    .filter(({ length }) => length.replace(/\.\w+$/, '') === list)
    .map(({ bound }) => spotIn(scope.module, bound))
    .map((bound) => ({ source: placeOfSpot(bound), limit: numberOf(project, bound) ?? 0 }));
  const earlier = use ? [...callsIn(scope.module, { start: scope.node.start, end: use.node.start })] : [];
  const inHelpers = earlier.flatMap(({ name, node }) => {
    const index = argumentsOf(node).findIndex((one) => dottedName(one)?.replace(/\.length$/, '') === list);
    if (index < 0) return [];
    const call = spotIn(scope.module, node);
    const helper = calleeOf(project, call);
    const parameter = helper && parametersOf(helper)[index];
    const limits = parameter ? limitsIn(project, helper, nameOf(parameter) ?? '') : [];
    return limits.length === 0 && VALIDATES.test(name) ? [{ source: placeOfSpot(call), limit: 0 }] : limits;
  });
  return [...own, ...inHelpers];
}

/** A parameter that nothing in the project fills takes whatever it is given, unless it is named as one portion. */
function isOpen(parameter: Parameter): boolean {
  const { pattern, path, calls } = parameter;
  if (isRequestInput(parameter)) return true;
  const isPortion = /^(chunk|batch|page)$/.test(path.at(-1) ?? nameOf(pattern) ?? '');
  const isTuple = annotationOf(pattern)?.type === 'TSTupleType';
  return calls?.length === 0 && !path.includes(ELEMENT) && !isPortion && !isTuple;
}

/** Where a list gets more elements than the budget, if it can. */
export function excessOf(project: Project, list: Spot, budget: number): Excess | undefined {
  const judge = (spot: Spot, limit: number | undefined): Step<Excess> | undefined => {
    if (limit === undefined) return undefined;
    return limit > budget ? { result: { source: placeOfSpot(spot), limit } } : {};
  };
  return findSource<Excess>(project, list, {
    inExpression(flow) {
      const { spot, path } = flow;
      const size = CHUNKS.test(nameOf(spot.node) ?? '') ? argumentsOf(spot.node)[1] : undefined;
      if (size && path.join() === ELEMENT) return judge(spot, numberOf(project, inside(spot, size)) ?? 0);
      const next = (path.length === 0 ? listsBehind(flow) : undefined) ?? throughReaders(flow);
      return (path.length === 0 ? judge(spot, lengthOf(project, spot)) : undefined) ?? (next && { next });
    },
    inVariable(subject, scope, use) {
      const [found] = limitsIn(project, scope, subject.join('.'), use).sort((a, b) => a.limit - b.limit);
      return found && (found.limit > budget ? { result: found } : {});
    },
    inParameter: (parameter) => judge(parameter.spot, isOpen(parameter) ? Infinity : undefined),
  });
}
