// Code that asks the server whether it is a cluster, mostly by searching the reply of INFO.
import { lastName } from '../../guesses/words.js';
import type { SourceModule } from '../../syntax/loader.js';
import { ancestorsOf, pathIn } from '../../syntax/node-paths.js';
import { nameOf, nodesIn, type Node } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import {
  argument,
  callValue,
  constant,
  item,
  methodOf,
  peek,
  type Call,
  type Plain,
  type Tracer,
  type Value,
} from '../../trace/index.js';
import { textIn, withDefinitions } from './forks.js';
import { namesWrittenIn } from './guards.js';

export const SEARCHES_TEXT = /^(includes|indexOf|search|match|test|exec)$/;

const NAMES_FIELD = /cluster_(enabled|state)|(redis|server)_mode/;

/** The field of INFO, where code has parsed the reply. */
export const CLUSTER_ENABLED = 'cluster_enabled';

const replyOf = (isCluster: boolean): Plain => {
  const mode = isCluster ? 'cluster' : 'standalone';
  const lines = [`redis_mode:${mode}`, `server_mode:${mode}`, `${CLUSTER_ENABLED}:${Number(isCluster)}`];
  return constant(['# Server', ...lines, ...(isCluster ? ['cluster_state:ok'] : []), ''].join('\r\n'));
};

function namesField(deferred: Value): boolean {
  const value = peek(deferred);
  if (value.kind === 'native') return NAMES_FIELD.test(value.regex?.pattern ?? '');
  return value.kind === 'constant' && NAMES_FIELD.test(String(value.value));
}

/** For a search for a field of INFO that tells a cluster: what it gives on a server of either kind. */
export function searchOfInfo(tracer: Tracer, call: Call): ((isCluster: boolean) => Value) | undefined {
  const method = lastName(call.label);
  const receiver = call.receiver && peek(call.receiver);
  if (!receiver || !SEARCHES_TEXT.test(method)) return undefined;
  if (receiver.kind === 'native' && namesField(receiver))
    return (isCluster) =>
      callValue(tracer, methodOf(tracer, receiver, method), { ...call, args: [item(replyOf(isCluster))] });
  if (!call.args[0] || !namesField(argument(tracer, call, 0))) return undefined;
  return (isCluster) => callValue(tracer, methodOf(tracer, replyOf(isCluster), method), call);
}

const sendsCluster = (node: Node): boolean =>
  node.type === 'CallExpression' &&
  (/^cluster(Info|Nodes|Slots)?$/.test(nameOf(node) ?? '') ||
    node.arguments.some((word) => /^cluster$/i.test(textIn(word))));

/** The assignments to what a test reads, each with the `try` that it stands in. */
export const assignmentsFor = (module: SourceModule, test: Node): Node[] =>
  namesWrittenIn(test)
    .flatMap((name) => [name, `.${name}`].flatMap((key) => outlineOf(module).writes.get(key) ?? []))
    .map(
      ({ node }) =>
        [...ancestorsOf(pathIn(module, node))].find((outer) => outer.node.type === 'TryStatement')?.node ??
        node,
    );

/** Whether a test is made from the server's word on its mode: from INFO, or from a CLUSTER command that may fail. */
export function mayAskServer(module: SourceModule, test: Node): boolean {
  const sources = [test, ...assignmentsFor(module, test)].flatMap((source) =>
    withDefinitions(module, source),
  );
  return nodesIn([...new Set(sources)]).some(
    (node) =>
      NAMES_FIELD.test(textIn(node)) ||
      (node.type === 'TryStatement' && nodesIn(node.block).some(sendsCluster)),
  );
}
