// Reads type annotations far enough to tell a string from an object, and to name a class or a package.
import type * as Oxc from 'oxc-parser';
import { originOfExport, originOfImport, type Origin } from '../../index/exports.js';
import { Cache } from '../values/cache.js';
import { bareCall } from '../values/call.js';
import { force } from '../values/force.js';
import type { Scope } from '../values/scope.js';
import type { Shape, TypeRef } from '../values/shape.js';
import { documentedDeclarations } from './jsdoc.js';
import type { Declarations, TypeDeclaration } from '../../syntax/declarations.js';
import { annotationOf, keyName, type Node } from '../../syntax/nodes.js';
import { literalOf } from '../values/text.js';
import type { Tracer } from '../values/tracer.js';
import { unknown, type Value } from '../values/values.js';

const OPAQUE: Shape[] = [{ kind: 'opaque' }];

const KEYWORDS: Readonly<Record<string, Shape[]>> = {
  TSStringKeyword: [{ kind: 'primitive', name: 'string' }],
  TSTemplateLiteralType: [{ kind: 'primitive', name: 'string' }],
  TSNumberKeyword: [{ kind: 'primitive', name: 'number' }],
  TSBooleanKeyword: [true, false].map((value) => ({ kind: 'literal', value })),
  TSNullKeyword: [],
  TSUndefinedKeyword: [],
  TSVoidKeyword: [],
};

const KEEPS_ITS_ARGUMENT = /^(Promise|Awaited|Readonly|Partial|Required|NonNullable|Pick|Omit|InstanceType)$/;
const HOLDS_ITS_ARGUMENT = /^(Array|ReadonlyArray|Set|ReadonlySet|Iterable)$/;

const HOLDS_ITS_SECOND_ARGUMENT = /^(Readonly|Weak)?Map$|^Record$/;

function pathOf(name: Node): string[] {
  if (name.type === 'TSQualifiedName') return [...pathOf(name.left), name.right.name];
  if (name.type === 'MemberExpression') return [...pathOf(name.object), keyName(name.property) ?? ''];
  return [keyName(name) ?? ''];
}

function ofDeclaration(tracer: Tracer, node: TypeDeclaration, scope: Scope): Shape[] {
  if (node.type === 'TSTypeAliasDeclaration') {
    const { typeAnnotation, typeParameters } = node;
    if (typeAnnotation.type === 'TSMappedType') {
      const parameters = typeParameters?.params.map(({ name }) => name.name);
      return [{ kind: 'opaque', mapped: { node: typeAnnotation, scope, parameters } }];
    }
    const named = (shape: Shape): Shape =>
      (shape.kind === 'members' || shape.kind === 'literal') && !shape.name
        ? { ...shape, name: node.id.name }
        : shape;
    return shapesOf(tracer, { node: typeAnnotation, scope }).map(named);
  }
  const inherited = node.extends.flatMap((parent) => shapesOf(tracer, { node: parent, scope }));
  return [{ kind: 'members', members: node.body.body, scope, name: node.id.name }, ...inherited];
}

function ofValue(tracer: Tracer, deferred: Value, path: readonly string[]): Shape[] {
  const value = force(
    tracer,
    path.reduce((owner, name) => tracer.semantics.readMember(tracer, owner, name), deferred),
  );
  if (value.kind === 'closure') return [{ kind: 'class', closure: value }];
  if (value.kind !== 'dictionary' && value.kind !== 'list') return OPAQUE;
  const literals = tracer.semantics.entriesOf(tracer, value).map((entry) => literalOf(tracer, entry.value));
  return literals.includes(undefined)
    ? OPAQUE
    : literals.map((literal) => ({ kind: 'literal', value: literal }));
}

function ofOrigin(tracer: Tracer, from: Scope, origin: Origin, path: readonly string[]): Shape[] {
  if (origin.kind === 'unseen' || origin.kind === 'text') return OPAQUE;
  if (origin.kind === 'package')
    return [
      { kind: 'external', packageName: origin.packageName, name: path.at(-1) ?? origin.name, scope: from },
    ];
  const [first, ...rest] = path;
  if (origin.name === '*' && first)
    return ofOrigin(tracer, from, originOfExport(tracer.loader, origin.file, first), rest);
  const module = tracer.loader.load(origin.file);
  if ('problem' in module) return OPAQUE;
  if (origin.kind === 'variable')
    return ofName(tracer, tracer.semantics.scopeOfModule(tracer, module), [origin.name, ...path]);
  return ofValue(tracer, tracer.semantics.valueOfOrigin(tracer, from.module, origin, origin.name), path);
}

function ofNameIn(
  tracer: Tracer,
  scope: Scope,
  { types, values }: Declarations,
  [name = '', ...path]: readonly string[],
): Shape[] | undefined {
  const declaration = values.get(name);
  if (declaration?.type === 'import')
    return ofOrigin(tracer, scope, originOfImport(tracer.loader, scope.module.file, declaration), path);
  const own = declaration?.type === 'ClassDeclaration' ? undefined : types.get(name);
  if (own) return own.flatMap((node) => ofDeclaration(tracer, node, scope));
  if (!declaration) return undefined;
  const required =
    declaration.type === 'VariableDeclarator' ? requiredPackage(tracer, scope, declaration) : undefined;
  if (required) return [{ kind: 'external', packageName: required, name: path.at(-1) ?? name, scope }];
  if (!scope.parent) tracer.semantics.loadModule(tracer, scope.module);
  return ofValue(tracer, tracer.semantics.readVariable(tracer, scope, name), path);
}

/** The package in `const Name = require('package')`, whose classes JSDoc may name. */
function requiredPackage(
  tracer: Tracer,
  { module }: Scope,
  { init }: Oxc.VariableDeclarator,
): string | undefined {
  const specifier =
    init?.type === 'CallExpression' && keyName(init.callee) === 'require' ? init.arguments[0] : undefined;
  const target =
    specifier?.type === 'Literal' ? tracer.loader.resolve(String(specifier.value), module.file) : undefined;
  return target?.kind === 'package' ? target.name : undefined;
}

function ofName(tracer: Tracer, start: Scope, path: readonly string[]): Shape[] {
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    const parameters = 'typeParameters' in scope.node ? scope.node.typeParameters?.params : undefined;
    const bound = parameters?.find(({ name }) => name.name === path[0])?.constraint;
    // A type parameter may have more members than its bound.
    if (bound) return [...shapesOf(tracer, { node: bound, scope }), ...OPAQUE];
    const found = ofNameIn(tracer, scope, scope.declarations, path);
    if (found) return found;
  }
  const isDocumented = /@(typedef|import) /.test(start.module.text);
  return (
    (isDocumented ? ofNameIn(tracer, start, documentedDeclarations(start.module), path) : undefined) ?? OPAQUE
  );
}

/** What a function returns that is known by `typeof`. */
export function resultOf(tracer: Tracer, shape: Shape): Shape {
  if (shape.kind !== 'value') return { kind: 'opaque' };
  const call = (): Value =>
    tracer.semantics.call(
      tracer,
      shape.value,
      bareCall(tracer, shape.value, [unknown('input', 'options', { isFresh: true })]),
    );
  return { kind: 'value', value: tracer.lazy(call) };
}

function withArguments(shape: Shape, given: readonly TypeRef[]): Shape {
  if (shape.kind !== 'opaque' || !shape.mapped || shape.mapped.bindings) return shape;
  const { parameters = [] } = shape.mapped;
  const bindings = new Map(given.map((type, index) => [parameters[index] ?? '', type]));
  return { ...shape, mapped: { ...shape.mapped, bindings } };
}

function ofReference(
  tracer: Tracer,
  scope: Scope,
  name: Node,
  typeArguments: Oxc.TSTypeParameterInstantiation | null,
): Shape[] {
  const path = pathOf(name);
  if (path.join() === 'Buffer') return [{ kind: 'primitive', name: 'object' }];
  const first = typeArguments?.params[0];
  const generic = first && path.length === 1 ? (path[0] ?? '') : '';
  if (first && HOLDS_ITS_ARGUMENT.test(generic)) return [{ kind: 'array', element: { node: first, scope } }];
  const held = HOLDS_ITS_SECOND_ARGUMENT.test(generic) ? typeArguments?.params[1] : undefined;
  if (held) return [{ kind: 'opaque', entry: { node: held, scope } }];
  if (first && KEEPS_ITS_ARGUMENT.test(generic)) {
    const shapes = shapesOf(tracer, { node: first, scope });
    // These change which members there are, so the result cannot say that one is present or absent.
    return /Pick|Omit|Partial/.test(generic) ? [...shapes, ...OPAQUE] : shapes;
  }
  if (first && generic === 'ReturnType')
    return shapesOf(tracer, { node: first, scope }).map((shape) => resultOf(tracer, shape));
  const given = typeArguments?.params.map((node) => ({ node, scope }));
  return ofName(tracer, scope, path).map((shape) => (given ? withArguments(shape, given) : shape));
}

export function memberOfShapes(
  shapes: readonly Shape[],
  name: string,
): { node: Node; scope: Scope } | undefined {
  for (const shape of shapes) {
    if (shape.kind !== 'members') continue;
    const node = shape.members.find((member) => 'key' in member && keyName(member.key) === name);
    if (node) return { node, scope: shape.scope };
  }
  return undefined;
}

function ofIndexedAccess(tracer: Tracer, scope: Scope, node: Oxc.TSIndexedAccessType): Shape[] {
  const shapes = shapesOf(tracer, { node: node.objectType, scope });
  const [first] = shapes;
  if (node.indexType.type !== 'TSLiteralType')
    return first?.kind === 'value' ? ofValue(tracer, first.value, []) : OPAQUE;
  const member = memberOfShapes(shapes, keyName(node.indexType.literal) ?? '');
  const annotation = member && annotationOf(member.node);
  return annotation ? shapesOf(tracer, { node: annotation, scope: member.scope }) : OPAQUE;
}

/** `keyof`, for a type that lists its members and for `typeof` an object. */
function keysOf(tracer: Tracer, shapes: readonly Shape[]): Shape[] {
  const names = shapes.flatMap((shape) => {
    if (shape.kind === 'members')
      return shape.members.map((member) =>
        'key' in member ? keyName(member.key, 'computed' in member && member.computed) : undefined,
      );
    const object = shape.kind === 'value' ? force(tracer, shape.value) : undefined;
    return object?.kind === 'dictionary'
      ? tracer.semantics.entriesOf(tracer, object).map(({ key }) => literalOf(tracer, key))
      : [undefined];
  });
  return names.length === 0 || names.includes(undefined)
    ? OPAQUE
    : [...new Set(names)].map((value) => ({ kind: 'literal', value }));
}

function ofNode(tracer: Tracer, { node, scope }: TypeRef): Shape[] {
  const of = (inner: Node): Shape[] => shapesOf(tracer, { node: inner, scope });
  switch (node.type) {
    case 'TSUnionType':
    case 'TSIntersectionType':
      return node.types.flatMap(of);
    case 'TSLiteralType':
      return node.literal.type === 'Literal' && typeof node.literal.value !== 'bigint'
        ? [{ kind: 'literal', value: node.literal.value }]
        : OPAQUE;
    case 'TSArrayType':
      return [{ kind: 'array', element: { node: node.elementType, scope } }];
    case 'TSTypeOperator':
      if (node.operator === 'keyof') return keysOf(tracer, of(node.typeAnnotation));
      return node.operator === 'readonly' ? of(node.typeAnnotation) : OPAQUE;
    case 'TSFunctionType':
      return [
        { kind: 'primitive', name: 'function', result: { node: node.returnType.typeAnnotation, scope } },
      ];
    case 'TSMappedType':
      return [{ kind: 'opaque', mapped: { node, scope } }];
    case 'TSTypeLiteral':
      return [{ kind: 'members', members: node.members, scope }];
    case 'TSTypeReference':
      return ofReference(tracer, scope, node.typeName, node.typeArguments);
    case 'TSInterfaceHeritage':
    case 'TSClassImplements':
      return ofReference(tracer, scope, node.expression, node.typeArguments);
    case 'TSImportType': {
      const [name = 'default', ...path] = node.qualifier ? pathOf(node.qualifier) : [];
      return ofOrigin(
        tracer,
        scope,
        originOfImport(tracer.loader, scope.module.file, { specifier: node.source.value, name }),
        path,
      );
    }
    case 'TSTypeQuery': {
      const [name = '', ...path] = pathOf(node.exprName);
      const read = (): Value =>
        path.reduce(
          (owner, key) => tracer.semantics.readMember(tracer, owner, key),
          tracer.semantics.readVariable(tracer, scope, name),
        );
      return [{ kind: 'value', value: tracer.lazy(read) }];
    }
    case 'TSIndexedAccessType':
      return ofIndexedAccess(tracer, scope, node);
    default:
      return KEYWORDS[node.type] ?? OPAQUE;
  }
}

const SHAPES = new Cache<Node, { shapes: Shape[]; isStarted: boolean }>();

export function shapesOf(tracer: Tracer, type: TypeRef): Shape[] {
  const keyword = KEYWORDS[type.node.type];
  if (keyword) return keyword;
  // A type that refers to itself finds the placeholder.
  const memo = SHAPES.get(tracer, type.node, () => ({ shapes: OPAQUE, isStarted: false }));
  if (!memo.isStarted) {
    memo.isStarted = true;
    tracer.enter();
    // Without the set, each diamond of aliases or interfaces would double the list.
    memo.shapes = [...new Set(tracer.leave(ofNode(tracer, type)))];
  }
  return memo.shapes;
}
