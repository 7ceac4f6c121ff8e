import { printable } from '../../../rules/run.js';
import { relativePath } from '../../project/paths.js';
import { ERROR, type FileResult } from '../results.js';
import type { Terminal } from '../terminal.js';

const escapeData = (text: string): string => printable(text).replaceAll('%', '%25');

const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** Workflow commands, which GitHub shows as annotations on a pull request. */
export function github(results: readonly FileResult[], { cwd }: Terminal): string {
  // GitHub reads paths from the top of the checkout, whatever the step's working directory.
  const base = process.env.GITHUB_WORKSPACE ?? cwd;
  const lines = results.flatMap(({ filePath, messages }) =>
    messages.map(({ severity, ruleId, line, column: col, endLine, endColumn, message }) => {
      // Columns are allowed only on an annotation of one line.
      const columns = endLine === line && { col, endColumn };
      const properties = Object.entries({
        file: relativePath(base, filePath),
        line,
        endLine,
        ...columns,
        title: ruleId,
      })
        .map(([name, value]) => `${name}=${escapeProperty(String(value))}`)
        .join(',');
      return `::${severity === ERROR ? 'error' : 'warning'} ${properties}::${escapeData(message)}\n`;
    }),
  );
  return lines.join('');
}
