// Tells apart the variables of one routine that share a name, as those of its callbacks and loops mostly do.
import { declarationsOf } from './declarations.js';
import { forEachChild, isFunction, namesIn, perNode, type Node } from './nodes.js';

/** Stands for every field of `this`. */
export const SELF = 'this';

const OPENS_SCOPE = /^(BlockStatement|For(In|Of)?Statement|CatchClause)$/;

/** A function, block or loop inside the routine, and those around it. */
interface Nesting {
  readonly node: Node;
  readonly outer?: Nesting;
}

const isPropertyName = (node: Node, parent: Node): boolean =>
  (parent.type === 'MemberExpression' && !parent.computed && node === parent.property) ||
  (parent.type === 'Property' && !parent.computed && node !== parent.value);

/** Visits all below a node but types and the names of properties, outer nodes first. */
export function walk(root: Node, visit: (node: Node, parent: Node) => void): void {
  const pending = [root];
  const enter = (node: Node, parent: Node): void => {
    const isType = node.type.startsWith('TSType') && node.type !== 'TSTypeAssertion';
    if (isType || isPropertyName(node, parent)) return;
    visit(node, parent);
    pending.push(node);
  };
  for (const parent of pending) forEachChild(parent, enter);
}

export class Variables {
  private readonly nestings = new Map<Node, Nesting>();
  private readonly used = new Map<Node, readonly string[]>();

  constructor(root: Node) {
    walk(root, (node, parent) => {
      const outer = this.nestings.get(parent);
      const isName = parent.type === 'FunctionDeclaration' && node === parent.id;
      const nesting = isName ? outer?.outer : outer;
      const opensScope = isFunction(node) || (OPENS_SCOPE.test(node.type) && !isFunction(parent));
      if (opensScope) this.nestings.set(node, { node, outer: nesting });
      else if (nesting) this.nestings.set(node, nesting);
    });
  }

  /** The variables that some names mean where a node stands. */
  named(names: readonly string[], at: Node): string[] {
    return names.map((name) => {
      let nesting = this.nestings.get(at.type === 'FunctionDeclaration' && at.id ? at.id : at);
      while (nesting && !declarationsOf(nesting.node).values.has(name)) nesting = nesting.outer;
      return nesting ? `${name} ${nesting.node.start}` : name;
    });
  }

  usedIn(root: Node): readonly string[] {
    const known = this.used.get(root);
    if (known) return known;
    const found = new Set(this.named(namesIn(root), root));
    walk(root, (node) => {
      if (node.type === 'ThisExpression') found.add(SELF);
      if (node.type === 'Identifier')
        for (const variable of this.named([node.name], node)) found.add(variable);
    });
    const used = [...found];
    this.used.set(root, used);
    return used;
  }
}

export const variablesOf = perNode((root: Node): Variables => new Variables(root));

export const usesArguments = (node: Node): boolean => variablesOf(node).usedIn(node).includes('arguments');
