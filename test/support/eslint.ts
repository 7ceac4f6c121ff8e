import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as parser from '@typescript-eslint/parser';
import { ESLint, type Linter } from 'eslint';
import plugin from '../../src/eslint/index.js';

/** ESLint as the documentation sets it up. */
export const eslintIn = (
  cwd: string,
  preset: 'recommended' | 'strict' = 'recommended',
  ...more: Linter.Config[]
) =>
  new ESLint({
    cwd,
    overrideConfigFile: true,
    overrideConfig: [
      { files: ['**/*.{js,cjs,mjs,jsx,ts,cts,mts,tsx}'], languageOptions: { parser } },
      { linterOptions: { reportUnusedDisableDirectives: 'off' } },
      plugin.configs[preset],
      ...more,
    ],
  });

/** In place of `lintFiles`, whose dynamic imports do not work in Jest. */
export async function lintFolder(eslint: ESLint, root: string): Promise<ESLint.LintResult[]> {
  const results = [];
  for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
    if (!/\.[cm]?[jt]sx?$/.test(name)) continue;
    const filePath = path.join(root, name);
    results.push(
      ...(await eslint.lintText(readFileSync(filePath, 'utf8'), { filePath, warnIgnored: false })),
    );
  }
  return results;
}
