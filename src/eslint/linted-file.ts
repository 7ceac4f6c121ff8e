import path from 'node:path';
import type { TSESTree } from '@typescript-eslint/utils';
import { NAMESPACE } from '../../rules/run.js';
import { projectFor } from '../project/open.js';
import { analyse } from '../sites/analyse.js';
import type { Context, LintedFile } from './adapter.js';
import { withoutDigest } from './cache-digest.js';

// Keyed by the tree, which is new for each lint. Oxlint has one `sourceCode` object for all files.
const linted = new WeakMap<TSESTree.Program, LintedFile | undefined>();

/** Opens the project once for each lint, however many rules ask. A file that the project ignores gives nothing. */
export function lintedFile(context: Context, program: TSESTree.Program): LintedFile | undefined {
  if (!linted.has(program)) {
    const named = path.resolve(context.cwd, context.filename);
    // Standard input and executable scripts have no extension. TypeScript's grammar covers JavaScript's.
    const file = path.extname(named) ? named : `${named}.ts`;
    const project = projectFor(file, context.sourceCode.text, withoutDigest(context.settings[NAMESPACE]));
    linted.set(program, project.isSourceFile(file) ? { file, analysis: analyse(project) } : undefined);
  }
  return linted.get(program);
}
