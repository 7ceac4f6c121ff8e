// The values of declarations: functions, classes, enums, namespaces, imports and variables.
import type * as Oxc from 'oxc-parser';
import { initialise, openScope, readVariable } from '../heap/variables.js';
import { PairCache } from '../values/cache.js';
import type { Scope } from '../values/scope.js';
import { bind } from './bindings.js';
import { evaluate } from './expressions.js';
import { documentedType } from '../types/jsdoc.js';
import { define } from '../heap/members.js';
import { importValue } from './modules.js';
import { exportsOf, type Declaration } from '../../syntax/declarations.js';
import { annotationOf, isClass, keyName, type CallableNode, type Node } from '../../syntax/nodes.js';
import { assignedIn } from '../../syntax/outline.js';
import type { Tracer } from '../values/tracer.js';
import { withType } from '../types/types.js';
import {
  type Complete,
  ABSENT,
  choose,
  freshBoolean,
  constant,
  unknown,
  unseen,
  type Closure,
  type Value,
} from '../values/values.js';

export function closureOf(tracer: Tracer, scope: Scope, node: CallableNode, home?: Closure): Closure {
  const closure: Closure = {
    kind: 'closure',
    node,
    scope: isClass(node) ? openScope(tracer, node, scope.module, scope) : scope,
    born: tracer.context,
    home: isClass(node) ? undefined : home,
    statics: undefined,
    superclass: undefined,
    wasCalled: undefined,
  } satisfies Complete<Closure>;
  if (isClass(node)) closure.scope.closure = closure;
  return closure;
}

function enumOf(tracer: Tracer, scope: Scope, node: Oxc.TSEnumDeclaration): Value {
  const members = tracer.dictionary();
  // A numeric enum also maps its values back to their names.
  members.rest = unknown('input', node.id.name);
  let next = 0;
  for (const { id, initializer } of node.body.members) {
    const value = initializer ? evaluate(tracer, scope, initializer) : constant(next);
    if (value.kind === 'constant' && typeof value.value === 'number') next = value.value + 1;
    define(members, keyName(id) ?? '', value);
  }
  return members;
}

function namespaceOf(tracer: Tracer, outer: Scope, { body }: Oxc.TSModuleDeclaration): Value {
  const members = tracer.dictionary();
  if (!body) return members;
  const scope = openScope(tracer, body, outer.module, outer);
  scope.isOnDemand = true;
  for (const name of exportsOf(body).named.keys()) define(members, name, readVariable(tracer, scope, name));
  return members;
}

export function initialValue(tracer: Tracer, scope: Scope, declarator: Oxc.VariableDeclarator): Value {
  const value = declarator.init ? evaluate(tracer, scope, declarator.init) : ABSENT;
  return withType(tracer, value, documentedType(scope, declarator));
}

const INITIAL_VALUES = new PairCache<Node, Scope, Value>();

function variableOnDemand(
  tracer: Tracer,
  scope: Scope,
  name: string,
  declarator: Oxc.VariableDeclarator,
): Value {
  const value = INITIAL_VALUES.get(tracer, declarator, scope, () =>
    tracer.lazy(() => initialValue(tracer, scope, declarator)),
  );
  let own: Value = ABSENT;
  bind(tracer, scope, declarator.id, value, (bound, part) => {
    if (bound === name) own = part;
    else if (!scope.variables.has(bound)) initialise(tracer, scope, bound, part);
  });
  const initial = declarator.init ? own : ABSENT;
  // A module's statements do run, and the writes of its functions are run speculatively.
  if (!scope.parent || !assignedIn(scope.node).includes(name)) return initial;
  if (!declarator.init) return unknown('input', name, { isFresh: true, isAmbient: true });
  const later = unseen(name, 'it is assigned in a function that was not followed');
  return choose(freshBoolean(name, { isUncertain: true }), later, initial);
}

/** The value that a name has before any statement of its scope has given it one. */
export function valueOfDeclaration(
  tracer: Tracer,
  scope: Scope,
  name: string,
  declaration: Declaration,
): Value {
  const helper = scope.parent ? undefined : tracer.semantics.compilerHelper(tracer, name);
  if (helper) return helper;
  switch (declaration.type) {
    case 'import':
      return tracer.lazy(() => importValue(tracer, scope.module, declaration));
    case 'VariableDeclarator':
      return scope.isOnDemand ? variableOnDemand(tracer, scope, name, declaration) : ABSENT;
    case 'TSEnumDeclaration':
      return tracer.lazy(() => enumOf(tracer, scope, declaration));
    case 'TSModuleDeclaration':
      return tracer.lazy(() => namespaceOf(tracer, scope, declaration));
    case 'given': {
      const node = annotationOf(declaration.pattern);
      return withType(tracer, unknown('input', name, { isFresh: true }), node && { node, scope });
    }
    default:
      return declaration === scope.node && scope.closure
        ? scope.closure
        : closureOf(tracer, scope, declaration);
  }
}
