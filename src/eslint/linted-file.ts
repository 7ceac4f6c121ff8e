import path from 'node:path';
import type { TSESTree } from '@typescript-eslint/utils';
import { NAMESPACE } from '../../rules/run.js';
import { projectFor } from '../project/open.js';
import { analyse } from '../sites/analyse.js';
import type { Context, LintedFile } from './adapter.js';
import { withoutDigest } from './cache-digest.js';

// Keyed by the tree, which is new for each lint. Oxlint has one `sourceCode` object for all files.
const linted = new WeakMap<TSESTree.Program, LintedFile>();

/** Opens the project once for each lint, however many rules ask. */
export function lintedFile(context: Context, program: TSESTree.Program): LintedFile {
  let result = linted.get(program);
  if (!result) {
    const named = path.resolve(context.cwd, context.filename);
    // Standard input and executable scripts have no extension. TypeScript's grammar covers JavaScript's.
    const file = path.extname(named) ? named : `${named}.ts`;
    const project = projectFor(file, context.sourceCode.text, withoutDigest(context.settings[NAMESPACE]));
    linted.set(program, (result = { file, analysis: analyse(project) }));
  }
  return result;
}
