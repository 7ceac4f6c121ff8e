// Declarations and assignments: takes values apart by patterns, and stores them in variables and members.
import type * as Oxc from 'oxc-parser';
import { caughtUp } from '../heap/list-versions.js';
import { initialise, writeVariable } from '../heap/variables.js';
import { isUndefined, withFallback } from '../values/nullish.js';
import type { Scope } from '../values/scope.js';
import { evaluate, propertyKey } from './expressions.js';
import { distribute, force, transform } from '../values/force.js';
import { append, havoc } from '../heap/list-writes.js';
import { itemsOf, itemsFrom } from '../heap/lists.js';
import { copyInto, readMember, removeEntry, writeMember } from '../heap/members.js';
import { annotationOf, isLengthOf, keyName, unwrap, type Node } from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import { withType } from '../types/types.js';
import { ABSENT, nameValue, constant, item, type Value } from '../values/values.js';

type Store = (name: string, value: Value) => void;

function bindObject(
  tracer: Tracer,
  scope: Scope,
  properties: readonly Node[],
  value: Value,
  store: Store,
): void {
  const taken: string[] = [];
  for (const property of properties) {
    if (property.type === 'Property') {
      taken.push(keyName(property.key, property.computed) ?? '');
      const key = propertyKey(tracer, scope, property.key, property.computed);
      bind(tracer, scope, property.value, readMember(tracer, value, key), store);
    } else if (property.type === 'RestElement') {
      const rest = tracer.dictionary();
      copyInto(tracer, rest, value);
      for (const name of taken) removeEntry(tracer, rest, name);
      bind(tracer, scope, property.argument, rest, store);
    }
  }
}

function bindArray(
  tracer: Tracer,
  scope: Scope,
  elements: readonly (Node | null)[],
  value: Value,
  store: Store,
): void {
  for (const [index, element] of elements.entries()) {
    if (element?.type !== 'RestElement') {
      if (element) bind(tracer, scope, element, readMember(tracer, value, constant(index)), store);
      continue;
    }
    const rest = transform(tracer, value, (list) =>
      tracer.list(itemsFrom(tracer, itemsOf(tracer, list), index)),
    );
    bind(tracer, scope, element.argument, rest, store);
  }
}

/** Takes a value apart by a pattern and stores each variable's share. */
export function bind(tracer: Tracer, scope: Scope, wrapped: Node, untyped: Value, store: Store): void {
  const pattern = unwrap(wrapped);
  const annotation = pattern.type === 'TSParameterProperty' ? undefined : annotationOf(pattern);
  const value = withType(tracer, untyped, annotation && { node: annotation, scope });
  switch (pattern.type) {
    case 'Identifier':
      nameValue(untyped, pattern.name);
      store(pattern.name, value);
      break;
    case 'AssignmentPattern': {
      const fallback = (): Value => evaluate(tracer, scope, pattern.right);
      bind(
        tracer,
        scope,
        pattern.left,
        withFallback(tracer, value, (given) => isUndefined(tracer, given), fallback),
        store,
      );
      break;
    }
    case 'TSParameterProperty':
      bind(tracer, scope, pattern.parameter, value, store);
      break;
    case 'RestElement':
      bind(tracer, scope, pattern.argument, value, store);
      break;
    case 'ObjectPattern':
      bindObject(tracer, scope, pattern.properties, value, store);
      break;
    case 'ArrayPattern':
      bindArray(tracer, scope, pattern.elements, value, store);
      break;
    case 'MemberExpression':
      memberTarget(tracer, scope, pattern).write(value);
      break;
    default:
  }
}

export function declarePattern(tracer: Tracer, scope: Scope, pattern: Node, value: Value): void {
  bind(tracer, scope, pattern, value, (name, part) => {
    initialise(tracer, scope, name, part);
  });
}

export function assignPattern(tracer: Tracer, scope: Scope, pattern: Node, value: Value): void {
  bind(tracer, scope, pattern, value, (name, part) => {
    writeVariable(tracer, scope, name, part);
  });
}

/** `delete object.key`. */
export function deleteMember(tracer: Tracer, scope: Scope, node: Oxc.MemberExpression): void {
  const key = propertyKey(tracer, scope, node.property, node.computed);
  distribute(tracer, evaluate(tracer, scope, node.object), (object) => {
    if (object.kind === 'dictionary') removeEntry(tracer, object, key);
    if (object.kind === 'list') havoc(tracer, caughtUp(tracer, object));
    return ABSENT;
  });
}

interface Target {
  read(): Value;
  write(value: Value): void;
}

function memberTarget(tracer: Tracer, scope: Scope, node: Oxc.MemberExpression): Target {
  // Worked out before the right-hand side, so that reads in there see the object as it was.
  const object = force(tracer, evaluate(tracer, scope, node.object));
  const key = propertyKey(tracer, scope, node.property, node.computed);
  const isPastEnd = node.computed && isLengthOf(node.object, node.property);
  return {
    read: () => readMember(tracer, object, key),
    write: (value) => {
      if (isPastEnd && object.kind === 'list') append(tracer, object, [item(value)]);
      else writeMember(tracer, object, key, value);
    },
  };
}

/** The left-hand side of an assignment. */
export function targetOf(tracer: Tracer, scope: Scope, wrapped: Node): Target {
  const node = unwrap(wrapped);
  if (node.type === 'MemberExpression') return memberTarget(tracer, scope, node);
  return {
    read: () => evaluate(tracer, scope, node),
    write: (value) => {
      assignPattern(tracer, scope, node, value);
    },
  };
}
