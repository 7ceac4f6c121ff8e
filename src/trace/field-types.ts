import type * as Oxc from 'oxc-parser';
import { documentedType } from './jsdoc.js';
import type { ModuleLoader, SourceModule } from './loader.js';
import { scopeOfModule } from './modules.js';
import { declarationsOf } from './syntax/declarations.js';
import { annotationOf, isClass, keyName, perNode, type FunctionNode, type Node } from './syntax/nodes.js';
import { outlineOf } from './syntax/outline.js';
import type { Scope } from './scope.js';
import { nameOfDefinition } from './syntax/naming.js';
import type { Tracer } from './tracer.js';
import type { TypeRef } from './shapes.js';
import type { Closure } from './values.js';

/** The members of a class or an interface, by name. */
export const membersByName = perNode((body: { readonly body: readonly Node[] }): Map<string, Node> => {
  const named = body.body.flatMap((member) =>
    'key' in member ? [[keyName(member.key) ?? '', member] as const] : [],
  );
  return new Map(named.reverse());
});

/** The `.d.ts` file that lies beside a compiled one. */
function typingsOf(loader: ModuleLoader, { file }: SourceModule): SourceModule | undefined {
  const typings = file.replace(/\.([cm]?)js$/, '.d.$1ts');
  const module =
    typings === file || loader.readText(typings) === undefined ? undefined : loader.load(typings);
  return module && 'program' in module ? module : undefined;
}

/** How the typings beside a compiled module declare a member of any of its classes. */
export function memberInTypings(
  loader: ModuleLoader,
  module: SourceModule,
  name: string,
): { member: Node; typings: SourceModule } | undefined {
  const typings = typingsOf(loader, module);
  if (!typings) return undefined;
  const classes = [...declarationsOf(typings.program).values.values()].filter(
    (node): node is Oxc.Class => node.type === 'ClassDeclaration',
  );
  const member = classes.map(({ body }) => membersByName(body).get(name)).find((found) => found);
  return member && { member, typings };
}

/** A field's type, from the class, an interface of its name, JSDoc or the typings beside the file. */
export function declaredFieldType(
  tracer: Tracer,
  { node, scope }: Closure,
  name: string,
): TypeRef | undefined {
  if (!isClass(node)) return undefined;
  const merged = scope.parent?.declarations.types.get(node.id?.name ?? '') ?? [];
  const bodies = [
    node.body,
    ...merged.flatMap((type) => (type.type === 'TSInterfaceDeclaration' ? [type.body] : [])),
  ];
  const member = bodies.map((body) => membersByName(body).get(name)).find((found) => found);
  if (member?.type === 'MethodDefinition') return undefined;
  const annotation = member && annotationOf(member);
  if (annotation) return { node: annotation, scope };
  const writes = outlineOf(scope.module).writes.get(`.${name}`) ?? [];
  const documented = [
    member,
    ...writes.filter(({ routine }) => routine.node === node).map((write) => write.node),
  ]
    .map((place) => place && documentedType(scope, place))
    .find((type) => type);
  if (documented) return documented;
  const compiled = memberInTypings(tracer.loader, scope.module, name);
  const declared = compiled && annotationOf(compiled.member);
  return declared && { node: declared, scope: scopeOfModule(tracer, compiled.typings) };
}

/** The signatures that typings give to a module's functions, methods and constructors, by name. */
const signaturesIn = perNode(({ program }: SourceModule): Map<string, Node> => {
  const declarations = program.body.map((node) =>
    'declaration' in node && node.declaration ? node.declaration : node,
  );
  return new Map(
    declarations.flatMap((node): [string, Node][] => {
      if (node.type === 'TSDeclareFunction') return [[node.id?.name ?? 'default', node]];
      if (node.type === 'VariableDeclaration')
        return node.declarations.map(({ id }) => [keyName(id) ?? '', annotationOf(id) ?? id]);
      if (node.type !== 'ClassDeclaration') return [];
      return [...membersByName(node.body)].map(([name, member]) => [
        name === 'constructor' ? (node.id?.name ?? 'default') : name,
        member.type === 'MethodDefinition' ? member.value : member,
      ]);
    }),
  );
});

/** A parameter's type, from JSDoc or the typings beside the file. */
export function declaredParameterType(
  tracer: Tracer,
  scope: Scope,
  node: FunctionNode,
  index: number,
): TypeRef | undefined {
  const documented = documentedType(scope, node, node.params[index]);
  if (documented) return documented;
  const typings = tracer.once(typingsOf, scope.module, () => typingsOf(tracer.loader, scope.module));
  const routine = typings && outlineOf(scope.module).routineOf.get(node);
  // A constructor belongs to its class's routine; a callback to the one around it.
  if (!routine || (routine.node !== node && scope.closure?.home?.node !== routine.node)) return undefined;
  const signature = signaturesIn(typings).get(nameOfDefinition(routine.trail) ?? '');
  const parameter =
    signature && 'returnType' in signature && 'params' in signature ? signature.params[index] : undefined;
  const declared = parameter && annotationOf(parameter);
  return declared && { node: declared, scope: scopeOfModule(tracer, typings) };
}
