// Findings in ESLint's result format.
import type { Linter } from 'eslint';
import type { Finding, Suggestion } from '../../rules/rule.js';
import { messageOf, ruleIdOf, type RuleSetting } from '../../rules/run.js';
import type { Project } from '../project/project.js';

export const WARNING = 1;
export const ERROR = 2;

export interface FileResult {
  readonly filePath: string;
  readonly messages: readonly Linter.LintMessage[];
  readonly suppressedMessages: readonly Linter.SuppressedLintMessage[];
  /** Present when there are messages. */
  readonly source?: string;
}

export const countSeverity = (messages: readonly Linter.LintMessage[], wanted: number): number =>
  messages.filter(({ severity }) => severity === wanted).length;

export const byPosition = (a: Linter.LintMessage, b: Linter.LintMessage): number =>
  a.line - b.line || a.column - b.column;

/** Joins edits into the one replacement that the format holds. */
function mergeEdits(edits: Suggestion['edits'], source: string): Linter.LintSuggestion['fix'] {
  const sorted = edits.toSorted((a, b) => a.place.start - b.place.start || a.place.end - b.place.end);
  const start = sorted[0]?.place.start ?? 0;
  let [text, end] = ['', start];
  for (const edit of sorted) {
    text += source.slice(end, edit.place.start) + edit.text;
    end = edit.place.end;
  }
  return { range: [start, end], text };
}

export function toMessage(
  project: Project,
  source: string,
  { rule, severity }: RuleSetting,
  finding: Finding,
): Linter.LintMessage {
  const { place, messageId, suggestions = [] } = finding;
  const end = project.positionOf({ ...place, start: place.end });
  return {
    ruleId: ruleIdOf(rule),
    severity: severity === 'error' ? ERROR : WARNING,
    message: messageOf(rule, finding),
    ...project.positionOf(place),
    messageId,
    endLine: end.line,
    endColumn: end.column,
    ...(suggestions.length > 0 && {
      suggestions: suggestions.map(({ edits, ...wording }) => ({
        ...wording,
        fix: mergeEdits(edits, source),
        desc: messageOf(rule, wording),
      })),
    }),
  };
}
