// How far a `try` block may have got when its handler runs.
import type * as Oxc from 'oxc-parser';
import type { SourceModule } from './loader.js';
import { encloses, isFunction, nameOf, nodesIn, perNode, type Node } from './nodes.js';
import { outlineOf } from './outline.js';
import { addsToReceiver } from './signatures.js';

export const waitsOrThrows = perNode((statement: Node): boolean =>
  nodesIn(statement, (node) => !isFunction(node)).some(
    ({ type }) => type === 'AwaitExpression' || type === 'ThrowStatement',
  ),
);

/** A loop may fail after some iterations, and `Promise.all` after some callbacks. */
const mayFailPartWay = (statement: Node): boolean =>
  nodesIn(statement).some((node) => isFunction(node) || /^(For|While|DoWhile)/.test(node.type));

/** The variables and fields that a handler uses, as the outline names them. */
const namesUsedBy = ({ body }: Oxc.CatchClause): string[] =>
  nodesIn(body).flatMap((node) => {
    if (node.type === 'MemberExpression') return `.${nameOf(node)}`;
    return node.type === 'Identifier' ? node.name : [];
  });

/** Whether a handler adds to a list, or returns one that it may have been left with. */
export const passesListOn = perNode(({ body }: Oxc.CatchClause): boolean =>
  nodesIn(body).some((node) =>
    node.type === 'CallExpression'
      ? addsToReceiver(nameOf(node.callee))
      : node.type === 'ReturnStatement' &&
        /^(Identifier|(Array|Object)Expression)$/.test(node.argument?.type ?? ''),
  ),
);

function findStatements(module: SourceModule, { block, handler }: Oxc.TryStatement): Node[] {
  const { writes, emptied } = outlineOf(module);
  const used = handler ? namesUsedBy(handler) : [];
  const ownWrites = used
    .flatMap((name) => writes.get(name) ?? [])
    .filter(({ node }) => encloses(block, node));
  // A list that starts empty may be filled by any function that the block calls.
  const usesList = used.some((name) => emptied.has(name));
  const last = usesList || ownWrites.length > 0 ? block.body.findLast(waitsOrThrows) : undefined;
  if (!last) return [];
  const writesIn = (statement: Node): boolean => ownWrites.some(({ node }) => encloses(statement, node));
  const isBegun = mayFailPartWay(last) || !writesIn(last);
  const done = block.body.slice(0, block.body.indexOf(last) + Number(isBegun));
  return usesList || done.some(writesIn) ? done : [];
}

const finderOf = perNode((module: SourceModule) =>
  perNode((node: Oxc.TryStatement) => findStatements(module, node)),
);

/** The statements up to the last one that may fail, if they may change something that the handler uses. */
export const statementsBeforeFailure = (module: SourceModule, node: Oxc.TryStatement): readonly Node[] =>
  finderOf(module)(node);
