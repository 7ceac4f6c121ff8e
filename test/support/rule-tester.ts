// Runs a rule inside ESLint, with typescript-eslint's RuleTester:
//
//   testRule(rule, { valid: ['redis.get(key)'], invalid: [{ code, files, errors: [{ messageId }] }] });
//
// Each case is `main.ts` (or its `filename`) in a project of its own, beside its `files`. Configuration goes in
// `config`. Code that uses `redis` without declaring it gets an ioredis Cluster of that name.
import path from 'node:path';
import { RuleTester, type InvalidTestCase, type ValidTestCase } from '@typescript-eslint/rule-tester';
import type { Rule } from '../../rules/rule.js';
import { toEslintRule } from '../../src/eslint/adapter.js';
import { lintedFile } from '../../src/eslint/linted-file.js';
import { clientImport, withClient } from './client.js';
import { writeProject, type Files } from './folder.js';

interface InProject {
  readonly files?: Files;
  /** The content of `redis-cluster.config.json`. */
  readonly config?: object;
}

type Valid = ValidTestCase<[object?]> & InProject;
type Invalid = InvalidTestCase<string, [object?]> & InProject;

const FILENAME = 'main.ts';

function layOut<T extends Valid>({ files, config, ...test }: T) {
  const { code, filename = FILENAME, name = code } = test;
  const sources = withClient({ ...files, [filename]: code });
  const root = writeProject({ ...sources, ...(config && { 'redis-cluster.config.json': config }) });
  return { ...test, name, code: sources[filename] as string, filename: path.join(root, filename) };
}

function layOutInvalid(test: Invalid) {
  const supplied = clientImport(test.filename ?? FILENAME, test.code);
  const errors = test.errors.map(({ suggestions, ...error }) => ({
    ...error,
    ...(suggestions && {
      suggestions: suggestions.map((one) => ({ ...one, output: one.output + supplied })),
    }),
  }));
  return { ...layOut(test), errors };
}

export function testRule(rule: Rule, tests: { valid: (string | Valid)[]; invalid: Invalid[] }): void {
  new RuleTester().run(rule.name, toEslintRule(rule, lintedFile), {
    valid: tests.valid.map((test) => layOut(typeof test === 'string' ? { code: test } : test)),
    invalid: tests.invalid.map(layOutInvalid),
  });
}
