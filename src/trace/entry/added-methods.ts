// A module may build the one instance of its class, and then give that instance more methods.
import { declarationsOf } from '../../syntax/declarations.js';
import type { SourceModule } from '../../syntax/loader.js';
import {
  isClass,
  isFunction,
  keyName,
  nameOf,
  onlyAssignmentIn,
  perNode,
  unwrap,
  type Node,
} from '../../syntax/nodes.js';
import { closureOf } from '../interpreter/declared.js';
import type { Tracer } from '../values/tracer.js';
import { entryOf, peek, type Closure, type Value } from '../values/values.js';

/** The class in `const store = new Store()`, given `store`. */
function classBehind({ program }: SourceModule, holder: Node): Node | undefined {
  const declared = (node: Node): Node | undefined => {
    const declaration =
      node.type === 'Identifier' ? declarationsOf(program).values.get(node.name) : undefined;
    return declaration && 'start' in declaration ? declaration : undefined;
  };
  const variable = declared(holder);
  const made = variable?.type === 'VariableDeclarator' && variable.init ? unwrap(variable.init) : undefined;
  return made?.type === 'NewExpression' ? declared(made.callee) : undefined;
}

/** Each `store.name = function () {}` at the top of a module, where the class has no member of that name. */
const additionsIn = perNode((module: SourceModule) =>
  module.program.body.flatMap((statement) => {
    const { left, right } = onlyAssignmentIn(statement) ?? {};
    const method = right && unwrap(right);
    if (left?.type !== 'MemberExpression' || !method || !isFunction(method)) return [];
    const [type, name] = [classBehind(module, left.object), nameOf(left)];
    if (!type || !isClass(type) || name === undefined) return [];
    const isDeclared = type.body.body.some((member) => 'key' in member && keyName(member.key) === name);
    return isDeclared ? [] : { type, name, method };
  }),
);

/** Gives those methods to the instance that stands for `this` in the class. */
export function withAddedMethods(tracer: Tracer, { node, scope }: Closure, instance: Value): Value {
  const object = peek(instance);
  if (object.kind !== 'dictionary') return instance;
  let top = scope;
  while (top.parent) top = top.parent;
  for (const { type, name, method } of additionsIn(scope.module))
    if (type === node) object.entries.push(entryOf(name, closureOf(tracer, top, method)));
  return instance;
}
