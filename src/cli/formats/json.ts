import type { ESLint } from 'eslint';
import { countSeverity, ERROR, WARNING, type FileResult } from '../results.js';

export function json(results: readonly FileResult[]): string {
  const complete = results.map(({ filePath, messages, suppressedMessages, source }): ESLint.LintResult => ({
    filePath,
    messages: [...messages],
    suppressedMessages: [...suppressedMessages],
    errorCount: countSeverity(messages, ERROR),
    fatalErrorCount: 0,
    warningCount: countSeverity(messages, WARNING),
    fixableErrorCount: 0,
    fixableWarningCount: 0,
    source,
    usedDeprecatedRules: [],
  }));
  return `${JSON.stringify(complete)}\n`;
}
