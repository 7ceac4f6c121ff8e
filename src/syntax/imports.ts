// Which module an expression comes from, as far as declarations show it.
import { LIMITS } from '../limits.js';
import { bindingAt, inside, pathIn, type ModulePath } from './node-paths.js';
import { keyName, nameOf, namesIn, unwrap, type Node } from './nodes.js';
import { assignedIn } from './outline.js';

export interface Imported {
  readonly specifier: string;
  /** The members that lead from the module to the value, without `default`. */
  readonly members: readonly string[];
}

/** The helpers that compilers put round a `require`. */
const INTEROP = /^_*(import(Default|Star)|interop_?require_?\w*|toESM)$/i;

const withMember = (owner: Imported | undefined, name: string | undefined): Imported | undefined =>
  owner && name !== undefined
    ? { ...owner, members: name === 'default' || name === '*' ? owner.members : [...owner.members, name] }
    : undefined;

/** The part of a value that a pattern binds to a name. */
function boundBy(pattern: Node, name: string, whole: Imported | undefined): Imported | undefined {
  if (pattern.type === 'Identifier') return whole;
  if (pattern.type !== 'ObjectPattern') return undefined;
  const entry = pattern.properties.find((property) => namesIn(property).includes(name));
  return entry?.type === 'Property'
    ? boundBy(entry.value, name, withMember(whole, keyName(entry.key, entry.computed)))
    : undefined;
}

function importedByName(nodePath: ModulePath, name: string, depth: number): Imported | undefined {
  const { declaration, scope } = bindingAt(nodePath, name) ?? {};
  if (declaration?.type === 'import')
    return withMember({ specifier: declaration.specifier, members: [] }, declaration.name);
  if (declaration?.type !== 'VariableDeclarator' || !declaration.init || !scope) return undefined;
  const whole =
    depth < LIMITS.aliasesOfImport
      ? importedAt(pathIn(scope.module, declaration.init), depth + 1)
      : undefined;
  return whole && !assignedIn(scope.node).includes(name) ? boundBy(declaration.id, name, whole) : undefined;
}

const loaded = (specifier: Node | undefined): Imported | undefined =>
  specifier?.type === 'Literal' ? { specifier: String(specifier.value), members: [] } : undefined;

export function importedAt(nodePath: ModulePath, depth = 0): Imported | undefined {
  const node = unwrap(nodePath.node);
  const from = (part: Node | undefined): Imported | undefined =>
    part && importedAt(inside(nodePath, part), depth);
  switch (node.type) {
    case 'Identifier':
      return importedByName(nodePath, node.name, depth);
    case 'MemberExpression':
      return withMember(from(node.object), nameOf(node));
    case 'AwaitExpression':
      return from(node.argument);
    case 'ImportExpression':
      return loaded(node.source);
    case 'CallExpression':
      if (nameOf(node.callee) === 'require') return loaded(node.arguments[0]);
      return INTEROP.test(nameOf(node.callee) ?? '') ? from(node.arguments[0]) : undefined;
    default:
      return undefined;
  }
}

/** `ioredis` for `ioredis/built/cluster`, and `fs` for `node:fs/promises`. */
export const packageOf = ({ specifier }: Pick<Imported, 'specifier'>): string =>
  specifier
    .replace(/^(node|npm):/, '')
    .split('/', specifier.includes('@') && /^(npm:)?@/.test(specifier) ? 2 : 1)
    .join('/')
    .replace(/(?<=.)@.*/, '');
