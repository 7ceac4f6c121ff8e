// ESLint's bulk suppressions. ESLint does not export the code that applies them.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Linter } from 'eslint';
import { relativePath } from '../project/paths.js';
import { UsageError } from './arguments.js';
import { ERROR, type FileResult } from './results.js';

/** By file and rule, the number of errors that are known. */
type Baseline = Record<string, Record<string, { count?: number } | null> | null> | null;

function readBaseline(cwd: string, location: string | undefined): Baseline {
  const file = location ?? 'eslint-suppressions.json';
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path.resolve(cwd, file)))) as Baseline;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' && location === undefined) return null;
    throw new UsageError(`Cannot read the suppressions in ${file}: ${message}`);
  }
}

/** Gives a function that hides a rule's findings in a file, unless it has more errors there than are known. */
export function openBaseline(cwd: string, location: string | undefined): (result: FileResult) => FileResult {
  const baseline = readBaseline(cwd, location);
  return (result) => {
    const known = baseline?.[relativePath(cwd, result.filePath)];
    if (!known) return result;
    const errors = new Map<string | null, number>();
    for (const { ruleId, severity } of result.messages) {
      if (severity === ERROR) errors.set(ruleId, (errors.get(ruleId) ?? 0) + 1);
    }
    const isKnown = ({ ruleId }: Linter.LintMessage): boolean =>
      (errors.get(ruleId) ?? Infinity) <= (known[ruleId ?? '']?.count ?? 0);
    const suppressed = result.messages
      .filter(isKnown)
      .map((message) => ({ ...message, suppressions: [{ kind: 'file', justification: '' }] }));
    return {
      ...result,
      messages: result.messages.filter((message) => !isKnown(message)),
      suppressedMessages: [...result.suppressedMessages, ...suppressed],
    };
  };
}
