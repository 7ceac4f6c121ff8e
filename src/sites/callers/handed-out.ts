// Whether an instance of a class goes to a package, which may then call its methods, as an RPC server does.
import { isBuiltin } from 'node:module';
import { eachCaller } from '../../index/callers.js';
import { flowsFrom, type Flow } from '../../index/flows.js';
import { flowsOf } from '../../index/references.js';
import { LIMITS } from '../../limits.js';
import type { Project } from '../../project/project.js';
import type { SourceModule } from '../../syntax/loader.js';
import { bindingAt, inside, pathIn, type ModulePath } from '../../syntax/node-paths.js';
import { unwrap } from '../../syntax/nodes.js';
import type { Routine } from '../../syntax/outline.js';
import { importedAt } from '../../syntax/imports.js';

/** Whether an expression is an export of a package, or a member or a result of one: `new Server().add`. */
function isOfPackage(project: Project, at: ModulePath, depth = 0): boolean {
  const specifier = importedAt(at)?.specifier;
  if (specifier !== undefined)
    return !isBuiltin(specifier) && project.resolve(specifier, at.module.file).kind === 'package';
  const node = unwrap(at.node);
  if ('callee' in node) return isOfPackage(project, inside(at, node.callee), depth);
  if (node.type === 'MemberExpression') return isOfPackage(project, inside(at, node.object), depth);
  const declaration = node.type === 'Identifier' ? bindingAt(at, node.name)?.declaration : undefined;
  const value = declaration?.type === 'VariableDeclarator' ? declaration.init : undefined;
  return (
    !!value && depth < LIMITS.aliasesOfImport && isOfPackage(project, pathIn(at.module, value), depth + 1)
  );
}

function goesToPackage(project: Project, module: SourceModule, flows: readonly Flow[], depth = 0): boolean {
  return flows.some((flow) => {
    if (flow.read.length > 0) return false;
    if (flow.kind === 'pass') return !!flow.to && isOfPackage(project, pathIn(module, flow.to));
    const into = flow.kind === 'store' && flow.into.steps.length === 0 ? flow.into.holder : undefined;
    return (
      into?.kind === 'variable' &&
      depth < LIMITS.aliasesOfImport &&
      goesToPackage(project, module, flowsOf(module, into), depth + 1)
    );
  });
}

/** An instance is followed through the variables of the file that builds it. */
export const isHandedToPackage = (project: Project, type: Routine): boolean =>
  [...eachCaller(project, type)].some(
    ({ routine: { module }, node }) =>
      node.type === 'NewExpression' && goesToPackage(project, module, flowsFrom(pathIn(module, node))),
  );
