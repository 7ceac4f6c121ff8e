import type { Linter } from 'eslint';
import { printable } from '../../../rules/run.js';
import { relativePath } from '../../project/paths.js';
import { linesOf, underline } from '../code-frame.js';
import { ERROR, type FileResult } from '../results.js';
import { paint, type Terminal } from '../terminal.js';

function describe(
  file: string,
  lines: readonly string[],
  finding: Linter.LintMessage,
  terminal: Terminal,
): string {
  const { line, column, endLine, endColumn = column, message, ruleId } = finding;
  const [level, colour] =
    finding.severity === ERROR ? (['error', 'red'] as const) : (['warning', 'yellow'] as const);
  const text = lines[line - 1] ?? '';
  const { code, marks } = underline(text, column - 1, endLine === line ? endColumn - 1 : text.length);
  const gutter = (label: string): string =>
    paint(terminal, 'dim', `  ${label.padStart(String(line).length)} |`);
  const place = paint(terminal, 'bold', `${file}:${line}:${column}`);
  return `${place}  ${paint(terminal, colour, level)}  ${paint(terminal, 'dim', ruleId ?? '')}
  ${message}

${gutter(String(line))} ${code}
${gutter('')} ${paint(terminal, colour, marks)}

`;
}

export function stylish(results: readonly FileResult[], terminal: Terminal): string {
  const blocks = results.flatMap(({ filePath, messages, source = '' }) => {
    const [file, lines] = [printable(relativePath(terminal.cwd, filePath)), linesOf(source)];
    return messages.map((message) => describe(file, lines, message, terminal));
  });
  return blocks.join('');
}
