// The members of a type that is mapped over a registry, as `{ [K in keyof T]: InstanceType<T[K]> }` is.
import type * as Oxc from 'oxc-parser';
import { isClass, keyName, type Node } from '../../syntax/nodes.js';
import { force } from '../values/force.js';
import type { MappedType, Shape } from '../values/shape.js';
import type { Tracer } from '../values/tracer.js';
import type { Value } from '../values/values.js';
import { resultOf, shapesOf } from './shapes.js';

const nameOfType = (node: Node): string | undefined =>
  node.type === 'TSTypeReference' ? keyName(node.typeName) : undefined;

/** Whether a member of the registry passes `T[K] extends …`, where that asks for a class or a function. */
function passes(member: Value, { extendsType: { type } }: Oxc.TSConditionalType): boolean | undefined {
  if (member.kind !== 'closure' || (type !== 'TSConstructorType' && type !== 'TSFunctionType'))
    return undefined;
  return isClass(member.node) === (type === 'TSConstructorType');
}

function shapeOfTemplate(tracer: Tracer, node: Node, key: string, member: Value): Shape | undefined {
  const of = (inner: Node): Shape | undefined => shapeOfTemplate(tracer, inner, key, member);
  if (node.type === 'TSIndexedAccessType')
    return nameOfType(node.indexType) === key ? { kind: 'value', value: member } : undefined;
  if (node.type === 'TSConditionalType') {
    const holds = node.checkType.type === 'TSIndexedAccessType' ? passes(member, node) : undefined;
    return holds === undefined ? undefined : of(holds ? node.trueType : node.falseType);
  }
  const argument = node.type === 'TSTypeReference' ? node.typeArguments?.params[0] : undefined;
  const inner = argument && of(argument);
  if (inner?.kind !== 'value') return undefined;
  switch (nameOfType(node)) {
    case 'InstanceType':
      return inner.value.kind === 'closure' ? { kind: 'class', closure: inner.value } : undefined;
    case 'ReturnType':
      return resultOf(tracer, inner);
    case 'Awaited':
      return inner;
    default:
      return undefined;
  }
}

export function memberOfMapped(tracer: Tracer, mapped: MappedType, name: string): Shape | undefined {
  const { node, scope, bindings } = mapped;
  const { constraint, key, nameType, typeAnnotation } = node;
  if (constraint.type !== 'TSTypeOperator' || nameType || !typeAnnotation) return undefined;
  const source = constraint.typeAnnotation;
  const [registry, other] = shapesOf(
    tracer,
    bindings?.get(nameOfType(source) ?? '') ?? { node: source, scope },
  );
  if (registry?.kind !== 'value' || other) return undefined;
  const member = force(tracer, tracer.semantics.readMember(tracer, registry.value, name));
  return shapeOfTemplate(tracer, typeAnnotation, key.name, member);
}
