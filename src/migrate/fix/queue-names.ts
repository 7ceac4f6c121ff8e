// The expressions that name a queue: where it is opened, and where code only refers to it.
import { isTestFile } from '../../index/callers.js';
import { originOfImport } from '../../index/exports.js';
import { perObject } from '../../keys/collections.js';
import { argumentsOf, dottedName } from '../../operations/node-paths.js';
import type { Project } from '../../project/project.js';
import type { Analysis } from '../../sites/model.js';
import { bindingAt, inside, pathIn, type ModulePath } from '../../syntax/node-paths.js';
import { keyName, nameOf, nodesIn, textAt, type Node } from '../../syntax/nodes.js';

/** The nodes outside tests that pass a test, in the files that have a word. */
function search(project: Project, word: string, isWanted: (node: Node) => boolean): ModulePath[] {
  return project
    .filesMentioning(word)
    .filter((file) => !isTestFile(project, file))
    .flatMap((file) => {
      const module = project.load(file);
      if ('problem' in module) return [];
      return nodesIn(module.program)
        .filter(isWanted)
        .map((node) => pathIn(module, node));
    });
}

const calls = (callee: RegExp) => (node: Node) =>
  'callee' in node && callee.test(dottedName(node.callee) ?? '');

/** Calls that take a queue's name and are no site, since they use one key or none. */
export const referencesIn = perObject(({ project }: Analysis) => [
  ...search(project, 'QueueEvents', calls(/\bQueueEvents(Pro)?$/)),
  ...search(project, '@nestjs/bull', calls(/^(InjectQueue|Processor|QueueEventsListener|getQueueToken)$/)),
  ...search(project, 'BullBoardModule', calls(/^BullBoardModule\.forFeature$/)),
]);

const isNameOfJob = (node: Node): boolean =>
  node.type === 'MemberExpression' && nameOf(node) === 'queueName' && /job$/i.test(nameOf(node.object) ?? '');

/** Flows name queues in data, and `job.queueName` gives the name back with its braces. */
export const namesInData = perObject(({ project }: Analysis) => [
  ...search(project, 'FlowProducer', calls(/\b(Inject)?FlowProducer(Pro)?$/)),
  ...search(project, '.queueName', isNameOfJob),
]);

/** The first argument of a call, or the `name` among its options. */
export function nameGivenAt(at: ModulePath): ModulePath | undefined {
  const [first, ...others] = at.node.type === 'ObjectExpression' ? [at.node] : argumentsOf(at.node);
  if (!first || first.type === 'SpreadElement') return undefined;
  if (first.type !== 'ObjectExpression') return inside(at, first);
  const field = first.properties.find(
    (own) => own.type === 'Property' && keyName(own.key, own.computed) === 'name',
  );
  const isPlain = field?.type === 'Property' && !field.shorthand && others.length === 0;
  return isPlain ? pathIn(at.module, field.value) : undefined;
}

/** Equal for two expressions that surely give one name: the same string, or the same path from one variable. */
export function identityOf(project: Project, name: ModulePath): string {
  const { module, node } = name;
  if (node.type === 'Literal') return JSON.stringify(node.value);
  const [root = '', ...fields] = dottedName(node)?.split('.') ?? [];
  const { declaration, scope } = bindingAt(name, root) ?? {};
  const home = declaration?.type === 'import' ? originOfImport(project, module.file, declaration) : undefined;
  if (home && 'file' in home) return [home.file, home.name, ...fields].join(' ');
  if (scope?.node.type === 'Program') return [module.file, root, ...fields].join(' ');
  return [module.file, scope?.node.start ?? node.start, textAt(module, node)].join(' ');
}
