// What a declared type says about a value that could not be traced.
import { LIMITS } from '../../limits.js';
import { PairCache } from '../values/cache.js';
import { needsCall } from '../values/deferred.js';
import { alternatives, transform } from '../values/force.js';
import { isNullishValue } from '../values/nullish.js';
import type { MappedType, Shape, TypeRef } from '../values/shape.js';
import { memberOfMapped } from './mapped-types.js';
import { memberOfShapes, shapesOf } from './shapes.js';
import { annotationOf, isOptional, isClass, keyName, type Node } from '../../syntax/nodes.js';
import type { Tracer } from '../values/tracer.js';
import {
  constant,
  ABSENT,
  choose,
  FALSE,
  peek,
  unknown,
  type Constant,
  type Unknown,
  type Value,
} from '../values/values.js';

function instantiateShape(
  tracer: Tracer,
  value: Unknown,
  shape: Shape,
  union: readonly Shape[],
): Value | undefined {
  if (shape.kind === 'class')
    return isClass(shape.closure.node)
      ? tracer.semantics.instanceOfClass(tracer, shape.closure, value)
      : undefined;
  if (shape.kind === 'value') {
    return alternatives(tracer, shape.value).find(
      (sample) => sample.kind === 'native' || (sample.kind === 'dictionary' && sample.builtBy),
    );
  }
  if (shape.kind !== 'external') return undefined;
  const names = union.flatMap((other) =>
    other.kind === 'external' && other.packageName === shape.packageName ? [other.name] : [],
  );
  const instance = tracer.host.instantiateType(shape.packageName, names, value, shape.scope.module);
  if (!instance) value.typedBy ??= shape.packageName;
  return instance;
}

/** Replaces an unknown value by a typical one of its type, where the type has behaviour that we know. */
function instantiateType(tracer: Tracer, value: Unknown, shapes: readonly Shape[]): Value {
  if (shapes.some((shape) => shape.kind !== 'opaque' || (shape.entry ?? shape.mapped)))
    value.shapes ??= shapes;
  const typical = shapes.reduce<Value | undefined>(
    (found, shape) => found ?? instantiateShape(tracer, value, shape, shapes),
    undefined,
  );
  if (!typical) return value;
  const isAlsoPlain = shapes.some(
    ({ kind }) => kind === 'primitive' || kind === 'array' || kind === 'literal',
  );
  const isTypical = unknown('input', `typeof ${value.label}`, {
    via: 'is typical',
    from: [value],
    isUncertain: true,
  });
  return choose(
    value.isOptional === false ? FALSE : isNullishValue(tracer, value),
    ABSENT,
    isAlsoPlain ? choose(isTypical, typical, value) : typical,
  );
}

const SAYS_NOTHING = /^TS(Any|Unknown|Void|Never|Object)Keyword$/;
/** Types that name nothing, and so cost nothing to read at once. */
const IS_PLAIN = /^TS(\w+Keyword|ArrayType|TypeLiteral|FunctionType)$/;

/** Whether a type could add to a value, as far as that shows with no evaluation. */
function mayBeUnknown(deferred: Value, depth = 0): boolean {
  const value = peek(deferred);
  if (value.kind !== 'choice') return value.kind === 'unknown' || value.kind === 'lazy';
  return (
    depth >= LIMITS.choicesBeforeType || [value.yes, value.no].some((side) => mayBeUnknown(side, depth + 1))
  );
}

const MAY_LIST_VALUES = /^TS(TypeReference|UnionType|IndexedAccessType|TypeOperator|BooleanKeyword)$/;

/** A constant without a place is one of the shared ones, which are told apart by identity. */
const passedAs = (value: Constant, type: TypeRef): Constant =>
  value.place && MAY_LIST_VALUES.test(type.node.type) ? constant(value.value, value.place, type) : value;

const TYPED = new PairCache<Unknown, Node, Value>();

export function withType(tracer: Tracer, value: Value, type: TypeRef | undefined): Value {
  if (!type || SAYS_NOTHING.test(type.node.type)) return value;
  const known = peek(value);
  if (known.kind === 'constant') return passedAs(known, type);
  if (!mayBeUnknown(known)) return value;
  const apply = (plain: Value): Value => {
    if (plain.kind === 'constant') return passedAs(plain, type);
    if (plain.kind !== 'unknown' || plain.assumed !== undefined) return plain;
    return IS_PLAIN.test(type.node.type)
      ? instantiateType(tracer, plain, shapesOf(tracer, type))
      : TYPED.get(tracer, plain, type.node, () =>
          tracer.lazy(() => instantiateType(tracer, plain, shapesOf(tracer, type))),
        );
  };
  return known.kind === 'unknown'
    ? apply(known)
    : tracer.lazyCall(() => transform(tracer, known, apply), needsCall(known));
}

/** What a map or a record holds. */
export const entryTypeOf = (shapes: readonly Shape[] | undefined): TypeRef | undefined =>
  shapes?.flatMap((shape) => (shape.kind === 'opaque' ? (shape.entry ?? []) : []))[0];

/** A member of something whose type is `typeof` an object, or what a function that makes one returns. */
function memberOfSample(tracer: Tracer, sample: Value, name: string, member: Unknown): Value {
  const own = alternatives(tracer, sample)
    .filter(({ kind }) => kind === 'dictionary')
    .flatMap((object) => alternatives(tracer, tracer.semantics.readMember(tracer, object, name)))
    .find(({ kind }) => kind === 'native' || kind === 'dictionary');
  return own ? instantiateType(tracer, member, [{ kind: 'value', value: own }]) : member;
}

function memberOfRegistry(tracer: Tracer, mapped: MappedType, name: string, member: Unknown): Value {
  const shape = memberOfMapped(tracer, mapped, name);
  return shape ? instantiateType(tracer, member, [shape]) : member;
}

export function memberTyped(tracer: Tracer, owner: Unknown, name: string, member: Unknown): Value {
  const sample = owner.shapes?.find((shape) => shape.kind === 'value')?.value;
  if (sample && owner.shapes?.length === 1)
    return tracer.lazy(() => memberOfSample(tracer, sample, name, member), member);
  const declared = owner.shapes && memberOfShapes(owner.shapes, name);
  const mapped = declared ? undefined : owner.shapes?.find((shape) => shape.kind === 'opaque')?.mapped;
  if (mapped) return tracer.lazy(() => memberOfRegistry(tracer, mapped, name, member), member);
  const node = declared && annotationOf(declared.node);
  member.isOptional = declared && isOptional(declared.node);
  return withType(tracer, member, node ? { node, scope: declared.scope } : entryTypeOf(owner.shapes));
}

export function elementTyped(tracer: Tracer, list: Unknown, element: Unknown): Value {
  return withType(tracer, element, list.shapes?.find((shape) => shape.kind === 'array')?.element);
}

/** The result of a method of an interface, with the type that the interface gives it. */
export function resultTyped(tracer: Tracer, receiver: Unknown, name: string, result: Unknown): Value {
  if (name === 'get' && entryTypeOf(receiver.shapes))
    return withType(tracer, result, entryTypeOf(receiver.shapes));
  const declared = receiver.shapes && memberOfShapes(receiver.shapes, name);
  const signature = declared && (annotationOf(declared.node) ?? declared.node);
  const node = signature && 'returnType' in signature ? signature.returnType?.typeAnnotation : undefined;
  return withType(tracer, result, node && declared && { node, scope: declared.scope });
}

/** The result of a function that is known by its type alone. */
export function returnTyped(tracer: Tracer, callee: Unknown, result: Unknown): Value {
  return withType(tracer, result, callee.shapes?.find((shape) => shape.kind === 'primitive')?.result);
}

const listsAllMembers = (shape: Shape): boolean =>
  shape.kind === 'members' && shape.members.every(({ type }) => type !== 'TSIndexSignature');

/** Whether a value's type has a member, if the type is known well enough to say. */
export function declaresMember({ shapes }: Unknown, name: string): boolean | undefined {
  if (!shapes?.length || !shapes.every(listsAllMembers)) return undefined;
  const member = memberOfShapes(shapes, name)?.node;
  if (!member) return false;
  return shapes.length === 1 && !('optional' in member && member.optional) ? true : undefined;
}

/** Whether a type allows an array. Nothing, if there is no type. */
export const mayBeArray = (shapes: readonly Shape[] | undefined): boolean | undefined =>
  shapes?.some(({ kind }) => kind === 'array');

function typeOfShape(shape: Shape): string | undefined {
  if (shape.kind === 'primitive') return shape.name;
  if (shape.kind === 'literal') return typeof shape.value;
  return shape.kind === 'members' || shape.kind === 'array' || shape.kind === 'class' ? 'object' : undefined;
}

/** What `typeof` gives for every value of a type. */
export function typeOfShapes(shapes: readonly Shape[] = []): string | undefined {
  const names = new Set(shapes.map(typeOfShape));
  return names.size === 1 ? [...names][0] : undefined;
}

/** Every value of a type that lists them. */
export function domainOfShapes(shapes: readonly Shape[]): string[] | undefined {
  const values = shapes.flatMap((shape) => (shape.kind === 'literal' ? [String(shape.value)] : []));
  return values.length > 0 && values.length === shapes.length ? values : undefined;
}

/** A string has a `length`, and a branded string a marker such as `__brand`. */
const isData = (member: Node): boolean =>
  member.type === 'TSPropertySignature' && !/^(toString|length|__.*)$/.test(keyName(member.key) ?? '');

/** Whether every value of a type is an object of plain data, whose text is `[object Object]`. */
export const isPlainObject = (shapes: readonly Shape[] = []): boolean =>
  shapes.length > 0 &&
  shapes.every(
    (shape) => shape.kind === 'members' && shape.members.length > 0 && shape.members.every(isData),
  );
