// Which files are tests, whose Redis is a throwaway server.
import path from 'node:path';
import { isPlainlyTest, isTestSuiteName, mayNameTestHelpers } from '../../guesses/sample-code.js';
import { isTestFile } from '../../index/callers.js';
import { jsonFields } from '../../project/json.js';
import type { Project } from '../../project/project.js';
import type { SourceModule } from '../../syntax/loader.js';
import { outlineOf } from '../../syntax/outline.js';
import { query } from '../../syntax/queries.js';
import { clusterConstructionsIn } from './cluster-constructions.js';

const TEST_TOOLS = ['vitest', '@jest/', 'node:test', 'bun:test', 'testcontainers', 'redis-memory-server'];

const DECLARES_TESTS = /^(describe|it|test|suite|(before|after)(All|Each)?)$/;

const isTestTool = (specifier: string): boolean =>
  TEST_TOOLS.some((tool) => specifier.startsWith(tool) || specifier.startsWith(`@${tool}/`));

const importsTestTool = ({ program }: SourceModule): boolean =>
  program.body.some(
    (node) =>
      node.type === 'ImportDeclaration' && node.importKind !== 'type' && isTestTool(node.source.value),
  );

const declaresTests = (module: SourceModule): boolean =>
  outlineOf(module).calls.some(({ name, receiver }) => !receiver && DECLARES_TESTS.test(name));

const isUsedOnlyByTests = query('used only by tests', (project: Project, home: string): boolean => {
  const { name } = jsonFields(project.readText(path.join(home, 'package.json')));
  const users = (typeof name === 'string' ? project.filesMentioning(name) : []).filter(
    (file) => project.packageDirectory(file) !== home,
  );
  return users.length > 0 && users.every((file) => isTestFile(project, file));
});

/** A file whose name only hints at a test must also declare one, since a wrong guess would hide its faults. */
export function isTestCode(project: Project, file: string): boolean {
  const home = project.packageDirectory(file);
  if (isPlainlyTest(path.relative(home, file)) || isTestSuiteName(path.basename(home))) return true;
  if (mayNameTestHelpers(path.basename(home)) && isUsedOnlyByTests(project, home)) return true;
  const isHinted = isTestFile(project, file);
  const module =
    isHinted || TEST_TOOLS.some((tool) => project.mentions(file, tool)) ? project.load(file) : undefined;
  if (!module || 'problem' in module) return false;
  return importsTestTool(module) || (isHinted && declaresTests(module));
}

/** A test that builds a cluster client means to run on a cluster, so it is always checked. */
export const isSkippedTest = (project: Project, file: string): boolean =>
  project.configuration.tests === 'skip' &&
  isTestCode(project, file) &&
  clusterConstructionsIn(project, file).length === 0;
