// The scopes around code that is started without running what comes before it.
import { findVariable, openScope } from '../heap/variables.js';
import { closureOf } from '../interpreter/declared.js';
import { PairCache } from '../values/cache.js';
import { force } from '../values/force.js';
import { loadModule } from '../interpreter/modules.js';
import { isClass, isFunction, type CallableNode, type Node } from '../../syntax/nodes.js';
import type { Routine, NodePath } from '../../syntax/outline.js';
import type { Scope } from '../values/scope.js';
import type { Tracer } from '../values/tracer.js';
import type { Closure } from '../values/values.js';

export type KnownScopes = (node: Node) => Scope | undefined;

const OPENS_SCOPE =
  /^(BlockStatement|StaticBlock|SwitchStatement|For(In|Of)?Statement|CatchClause|TSModuleBlock)$/;

/** The scope around a node. Scopes that no run has opened are made up, with variables worked out on demand. */
export function scopeAround(tracer: Tracer, routine: Routine, nodePath: NodePath, known: KnownScopes): Scope {
  const missing: Node[] = [];
  let scope: Scope | undefined;
  for (let step = nodePath.parent; step && !(scope = known(step.node)); step = step.parent) {
    const isBody =
      step.node.type === 'BlockStatement' && step.parent !== undefined && isFunction(step.parent.node);
    if (isFunction(step.node) || isClass(step.node) || (OPENS_SCOPE.test(step.node.type) && !isBody))
      missing.unshift(step.node);
  }
  return missing.reduce<Scope>(
    (outer, node) => {
      if (isClass(node)) return classIn(tracer, outer, node).scope;
      return Object.assign(openScope(tracer, node, routine.module, outer), { isOnDemand: true });
    },
    scope ?? loadModule(tracer, routine.module),
  );
}

const CLASSES = new PairCache<Scope, Node, Closure>();

/** The very value that a scope has for a class, so that its static members are shared. */
export function classIn(tracer: Tracer, scope: Scope, node: CallableNode): Closure {
  const variable = node.id ? findVariable(tracer, scope, node.id.name) : undefined;
  const value = variable && force(tracer, variable.value);
  return value?.kind === 'closure' && value.node === node
    ? value
    : CLASSES.get(tracer, scope, node, () => closureOf(tracer, scope, node));
}
