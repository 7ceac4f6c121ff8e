// The fields and variables in which a module notes that it has built a cluster client.
import type { SourceModule } from '../../syntax/loader.js';
import { nameOf, perNode, unwrap, type Node } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { clientPicksIn } from './cluster-forks.js';

function assignsLiteral(node: Node, value: boolean): boolean {
  const right =
    node.type === 'AssignmentExpression' && node.operator === '=' ? unwrap(node.right) : undefined;
  return right?.type === 'Literal' && right.value === value;
}

/** How `this.name` or `name` is read, and what the outline calls its writes. */
function spellingsOf(target: Node): readonly [path: string, written: string] | undefined {
  const name = nameOf(target) ?? '';
  if (target.type === 'Identifier') return [name, name];
  const isField = target.type === 'MemberExpression' && target.object.type === 'ThisExpression';
  return isField ? [`this.${name}`, `.${name}`] : undefined;
}

/** Those that are set to `true` beside the construction of a cluster, and nowhere else. */
export const keptFlagsIn = perNode((module: SourceModule): readonly string[] => {
  const settings = (module.text.includes('Cluster') ? clientPicksIn(module) : [])
    .flatMap(({ yes, no, onCluster }) => (onCluster ? yes : no))
    .flatMap((node): Node[] => (node.type === 'ExpressionStatement' ? [node.expression] : []))
    .filter((node) => assignsLiteral(node, true));
  return settings.flatMap((setting) => {
    const [path, written = ''] = ('left' in setting ? spellingsOf(setting.left) : undefined) ?? [];
    const writes = outlineOf(module).writes.get(written) ?? [];
    const isOnlyThere = writes.every(({ node }) => settings.includes(node) || assignsLiteral(node, false));
    return path !== undefined && isOnlyThere ? path : [];
  });
});
