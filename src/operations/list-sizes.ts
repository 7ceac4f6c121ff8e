// How long a list can get. A list whose source is out of sight is given the benefit of the doubt.
import { isIdName } from '../guesses/keys.js';
import { cutsIntoChunks, isPortionName, keepsLength, limitsRows, queriesRows } from '../guesses/lists.js';
import type { Project } from '../project/project.js';
import { annotationOf, encloses, isFunction, nameOf, nodesIn, unwrap, type Node } from '../syntax/nodes.js';
import { callsIn, outlineOf } from '../syntax/outline.js';
import { literalAt, numberAt } from './evaluation.js';
import { iterationsAround } from './iterations.js';
import { possibleCallsOf } from './calls.js';
import { limitsIn, type Limit } from './list-limits.js';
import { isRequestInput, throughReaders } from './requests.js';
import { ELEMENT, findSource, into, type Projection, type Parameter, type Step } from './sources.js';
import {
  ancestorsOf,
  argumentsOf,
  dottedName,
  inside,
  placeOfPath,
  pathIn,
  textsIn,
  type ModulePath,
} from './node-paths.js';

const KEEPS_LENGTH =
  /^(map|flatMap|filter|flat|sort|toSorted|reverse|toReversed|concat|split|keys|values|entries|reduce|toArray|lean)$/;
const COPIES = /^(Array\.from|Object\.(keys|values|entries|groupBy)|Map\.groupBy|Set)$/;
const WHOLE_COLLECTION = /^(smembers|sunion|hkeys|hvals|hgetall)$/i;
const RANGE = /^(lrange|z(rev)?range)$/i;
const SCORE_RANGE = /^z(rev)?rangebyscore$/i;

/** The calls that add to a collection that is written as a variable's first value. */
function additionsTo(collection: ModulePath): ModulePath[] {
  const declarator = collection.parent?.node;
  const block = collection.parent?.parent?.parent?.node;
  if (declarator?.type !== 'VariableDeclarator' || !block) return [];
  const writes = outlineOf(collection.module).writes.get(nameOf(declarator.id) ?? '') ?? [];
  const own = writes.filter(({ node }) => encloses(block, node));
  // A collection that is emptied or replaced is a buffer, which is flushed at some size.
  const isBuffer = own.some(({ kind, node }) => kind !== 'add' || nameOf(node) === 'splice');
  return isBuffer ? [] : own.map(({ node }) => pathIn(collection.module, node));
}

/** Whether a list gathers all the pages of a scan. */
const gathersScan = (list: ModulePath): boolean =>
  additionsTo(list).some((addition) => {
    const loop = [...ancestorsOf(addition)].find(({ node }) =>
      /^(ForOf|While|DoWhile)Statement$/.test(node.type),
    );
    if (!loop || loop.node.start < list.node.end) return false;
    return [...callsIn(loop.module, loop.node)].some(({ name }) =>
      /^[shz]?scan(Stream|Iterator)?$/i.test(name),
    );
  });

/** The lists whose loops fill a collection. */
const listsFilling = (collection: ModulePath): ModulePath[] =>
  additionsTo(collection)
    .flatMap((addition) => iterationsAround(addition).map(({ list }) => list))
    .filter(({ node }) => node.start > collection.node.end);

/** The lists that an expression has at most as many elements as. */
function listsBehind(flow: Projection): Projection[] | undefined {
  const { node } = flow.nodePath;
  const filling = (): Projection[] => listsFilling(flow.nodePath).map((nodePath) => ({ ...flow, nodePath }));
  if (node.type === 'ArrayExpression')
    return [
      ...node.elements.flatMap((one) => (one?.type === 'SpreadElement' ? into(flow, one) : [])),
      ...filling(),
    ];
  if (node.type === 'ObjectExpression') return filling();
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined;
  const [callee, [first]] = [unwrap(node.callee), node.arguments];
  if (!first && node.type === 'NewExpression') return filling();
  const name = nameOf(callee) ?? '';
  if (first && (COPIES.test(dottedName(callee) ?? '') || keepsLength(name) || cutsIntoChunks(name)))
    return [into(flow, first)];
  const isCutByIndex = first && isFunction(first) && first.params.length > 1 && name === 'filter';
  if (isCutByIndex) return [];
  return callee.type === 'MemberExpression' && KEEPS_LENGTH.test(name)
    ? [into(flow, callee.object)]
    : undefined;
}

/** How many elements lie from `start` up to `end`: `0, 50` or `i, i + 50`. */
function widthOf(project: Project, call: ModulePath, start: Node, end: Node): number | undefined {
  const isRelative =
    end.type === 'BinaryExpression' && end.operator === '+' && nameOf(end.left) === nameOf(start);
  const [from, to] = [
    isRelative ? 0 : numberAt(project, inside(call, start)),
    numberAt(project, inside(call, isRelative ? end.right : end)),
  ];
  return from === undefined || to === undefined ? undefined : to - from;
}

/** The most rows that an ORM's query gives, unless its options are out of sight or select by a list or an owner. */
function rowsOf(project: Project, call: ModulePath, options: Node | undefined): number | undefined {
  if (!options) return Infinity;
  const isOpaque = (node: Node): boolean =>
    node.type === 'SpreadElement' || (node.type === 'Property' && /^\$?in$/.test(nameOf(node.key) ?? ''));
  if (options.type !== 'ObjectExpression' || nodesIn(options).some(isOpaque)) return undefined;
  const limit = options.properties.find((one) => 'key' in one && limitsRows(nameOf(one.key) ?? ''));
  if (limit && 'value' in limit) return numberAt(project, inside(call, limit.value));
  const picksOwner = (node: Node): boolean =>
    node.type === 'Property' && node.value.type !== 'Literal' && isIdName(nameOf(node.key) ?? '');
  return nodesIn(options).some(picksOwner) ? undefined : Infinity;
}

/** The most elements that a call gives, where its arguments show that. */
function lengthOf(project: Project, call: ModulePath): number | undefined {
  const name = call.node.type === 'CallExpression' ? (nameOf(call.node) ?? '') : '';
  const given = argumentsOf(call.node);
  const [first, second, third] = given;
  if (WHOLE_COLLECTION.test(name) || (call.node.type === 'ArrayExpression' && gathersScan(call)))
    return Infinity;
  if (name === 'keys' && textsIn(first ?? []).some((text) => text.includes('*'))) return Infinity;
  if (queriesRows(name)) return rowsOf(project, call, first);
  if (SCORE_RANGE.test(name)) return given.length === 3 ? Infinity : undefined;
  if (RANGE.test(name) && second && third) {
    const isWhole =
      given.length === 3 &&
      [second, third].map((one) => literalAt(project, inside(call, one))).join() === '0,-1';
    return isWhole ? Infinity : (widthOf(project, call, second, third) ?? NaN) + 1;
  }
  if (!first || !second) return undefined;
  if (name === 'slice') return widthOf(project, call, first, second);
  return name === 'splice' ? numberAt(project, inside(call, second)) : undefined;
}

/** A parameter that no call in the project can fill takes whatever it is given, unless it is named as one portion. */
function isOpen(project: Project, parameter: Parameter, list: ModulePath): boolean {
  const { pattern, path, owner } = parameter;
  if (isRequestInput(project, parameter)) return true;
  // A method that nothing calls, and that only passes the list on, is more often dead than a way in.
  const holdsList = owner.module === list.module && encloses(owner.node, list.node);
  if (owner.parent?.node.type === 'MethodDefinition' && !holdsList) return false;
  const isPortion = isPortionName(path.at(-1) ?? nameOf(pattern) ?? '');
  const isTuple = annotationOf(pattern)?.type === 'TSTupleType';
  return !path.includes(ELEMENT) && !isPortion && !isTuple && possibleCallsOf(project, owner)?.length === 0;
}

/** Where a list gets more elements than the budget, if it can. */
export function excessOf(project: Project, list: ModulePath, budget: number): Limit | undefined {
  const judge = (nodePath: ModulePath, limit: number | undefined): Step<Limit> | undefined => {
    if (limit === undefined) return undefined;
    return limit > budget ? { result: { source: placeOfPath(nodePath), limit } } : {};
  };
  return findSource<Limit>(project, list, {
    inExpression(flow) {
      const { nodePath, path } = flow;
      const size = cutsIntoChunks(nameOf(nodePath.node) ?? '') ? argumentsOf(nodePath.node)[1] : undefined;
      if (size && path.join() === ELEMENT)
        return judge(nodePath, numberAt(project, inside(nodePath, size)) ?? 0);
      const next = (path.length === 0 ? listsBehind(flow) : undefined) ?? throughReaders(flow);
      return (
        (path.length === 0 ? judge(nodePath, lengthOf(project, nodePath)) : undefined) ?? (next && { next })
      );
    },
    inVariable(subject, scope, use) {
      const [found] = limitsIn(project, scope, subject.join('.'), use.node).sort((a, b) => a.limit - b.limit);
      return found && (found.limit > budget ? { result: found } : {});
    },
    inParameter: (parameter) =>
      judge(parameter.nodePath, isOpen(project, parameter, list) ? Infinity : undefined),
  });
}
