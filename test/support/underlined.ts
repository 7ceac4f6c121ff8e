import type { Rule } from '../../rules/rule.js';
import type { Files } from './folder.js';
import { lint } from './lint.js';

/** What a user sees of a rule's findings in `main.ts`: the code with each underlined, and its message. */
export function underlined(rule: Rule, code: string, files: Files = {}, options: object = {}): string {
  const findings = lint({ ...files, 'main.ts': code }, { rules: [[rule, options]] });
  expect(findings.map(({ file }) => file)).toEqual(['main.ts']);
  const [{ line, column, text, message }] = findings as [(typeof findings)[number]];
  const underline = ' '.repeat(column - 1) + '^'.repeat(text.split('\n', 1).join().length);
  return ['', ...code.split('\n').toSpliced(line, 0, underline), message, ''].join('\n');
}
