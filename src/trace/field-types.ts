import type * as Oxc from 'oxc-parser';
import { documentedType } from './jsdoc.js';
import type { ModuleLoader, SourceModule } from './loader.js';
import { scopeOfModule } from './modules.js';
import { declarationsOf } from './syntax/declarations.js';
import { annotationOf, isClass, keyName, perNode, type Node } from './syntax/nodes.js';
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
  const documented = member && documentedType(scope, member);
  if (documented) return documented;
  const compiled = memberInTypings(tracer.loader, scope.module, name);
  const declared = compiled && annotationOf(compiled.member);
  return declared && { node: declared, scope: scopeOfModule(tracer, compiled.typings) };
}
