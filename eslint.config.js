import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** A folder imports only from those before it. */
const LAYERS = [
  'src/keys',
  'src/redis',
  'src/lua',
  'src/trace',
  'src/project',
  'src/sites',
  'src/families',
  'rules',
  'src/map',
  'src/eslint',
  'src/cli',
];

const layering = LAYERS.slice(0, -1).map((folder, index) => {
  const later = LAYERS.slice(index + 1).map((name) => name.replace('src/', ''));
  const pattern = {
    regex: String.raw`^(\.\./)+(src/)?(${later.join('|')})/`,
    message: `${folder} may import only from the folders before it in eslint.config.js.`,
  };
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] } };
});

export default defineConfig(
  globalIgnores(['coverage/', 'dist/', 'fixtures/']),
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: { eqeqeq: 'error' },
  },
  {
    files: ['**/*.ts'],
    ignores: ['src/**', 'rules/**'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.jest },
  },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked, tseslint.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  layering,
);
