// A callback is evaluated where it is handed over. If it runs later, it sees what the code after that has written.
import { accessesOf, type Access } from '../../index/accesses.js';
import { isPlainWrite } from '../../index/effects.js';
import { ancestorsOf, pathIn, type ModulePath } from '../../syntax/node-paths.js';
import { encloses, isFunction, nameOf, nodesIn, type Node } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { addsToReceiver, signatureOfMethod } from '../../syntax/signatures.js';
import { SELF, variablesOf } from '../../syntax/variables.js';
import type { Site } from '../model.js';
import { unproved } from '../record/recorder.js';
import type { Run } from './run.js';

/** Whether a function is handed to a call that the code goes past without waiting. */
const isLeftToRun = ({ node, parent }: ModulePath): boolean =>
  isFunction(node) &&
  parent?.node.type === 'CallExpression' &&
  !encloses(parent.node.callee, node) &&
  !signatureOfMethod(nameOf(parent.node))?.visitsElements &&
  !/^(AwaitExpression|ReturnStatement)$/.test(parent.parent?.node.type ?? '');

/** The variables that a call's arguments are made of, also by way of those of its callback. */
function sourcesOf({ node: root }: Routine, call: Node, callback: Node): Set<string> {
  const variables = variablesOf(root);
  const names = new Set('arguments' in call ? call.arguments.flatMap((one) => variables.usedIn(one)) : []);
  const declarators = nodesIn(callback).filter((node) => node.type === 'VariableDeclarator');
  for (const declarator of declarators.sort((a, b) => b.start - a.start)) {
    if (variables.usedIn(declarator.id).some((name) => names.has(name)))
      for (const name of variables.usedIn(declarator)) names.add(name);
  }
  names.delete(SELF);
  return names;
}

function lateWriteTo(routine: Routine, { place, keys }: Pick<Site, 'place' | 'keys'>): string | undefined {
  const { module, node: root } = routine;
  if (place.file !== module.file || !encloses(root, place)) return undefined;
  const call = pathIn(module, place);
  const callback = [...ancestorsOf(call)].find(
    (outer) => outer.node !== root && encloses(root, outer.node) && isLeftToRun(outer),
  )?.node;
  if (!callback) return undefined;
  const sources = sourcesOf(routine, call.node, callback);
  const mattersIn = (node: Node) => (access: Access) =>
    (access.kind === 'call' ? addsToReceiver(access.method) : keys.length > 1 && isPlainWrite(access)) &&
    variablesOf(root)
      .named([access.variable], node)
      .some((name) => sources.has(name));
  return nodesIn(root)
    .filter(({ start }) => start >= callback.end)
    .flatMap((node) => accessesOf(node).filter(mattersIn(node)))[0]?.variable;
}

/** A proof is in doubt where its keys may change before its callback runs. */
export function withLateWrites(run: Run, routine: Routine): Run {
  const sites = run.sites.map((seen) => {
    const { verdict, keys } = seen.site;
    const isAtStake = seen.isByKeys === true && verdict.status === 'proved' && keys.length > 0;
    const name = isAtStake ? lateWriteTo(routine, seen.site) : undefined;
    if (name === undefined) return seen;
    const reason = `It is in a callback that may run after \`${name}\` has changed. Build the keys in the callback, or before it is handed over.`;
    return { ...seen, suppliers: [], idSuppliers: [], site: { ...seen.site, verdict: unproved(reason) } };
  });
  return { ...run, sites };
}
