import { pathToFileURL } from 'node:url';
import type { Linter } from 'eslint';
import { rules } from '../../../rules/index.js';
import { ruleIdOf } from '../../../rules/run.js';
import { VERSION } from '../../eslint/package.js';
import { relativePath } from '../../project/paths.js';
import { ERROR, type FileResult } from '../results.js';
import type { Terminal } from '../terminal.js';

const BASE = '%SRCROOT%';

// In a SARIF message, brackets make a link and `{0}` is a placeholder. Viewers fill placeholders only when a
// message has arguments, so braces stay as the key has them.
const escapeLinks = (text: string): string => text.replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](');

function resultOf(uri: string, message: Linter.LintMessage): object {
  const { ruleId, severity, line: startLine, column: startColumn, endLine, endColumn } = message;
  const region = { startLine, startColumn, endLine, endColumn };
  return {
    ruleId,
    level: severity === ERROR ? 'error' : 'warning',
    message: { text: escapeLinks(message.message) },
    locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: BASE }, region } }],
  };
}

export function sarif(results: readonly FileResult[], { cwd }: Terminal): string {
  const driver = {
    name: 'redis-cluster-lint',
    version: VERSION,
    rules: rules.map((rule) => ({
      id: ruleIdOf(rule),
      shortDescription: { text: rule.description },
      defaultConfiguration: { level: rule.severity === 'error' ? 'error' : 'warning' },
    })),
  };
  const run = {
    tool: { driver },
    originalUriBaseIds: { [BASE]: { uri: pathToFileURL(`${cwd}/`).href } },
    columnKind: 'utf16CodeUnits',
    results: results.flatMap(({ filePath, messages }) => {
      const uri = relativePath(cwd, filePath).split('/').map(encodeURIComponent).join('/');
      return messages.map((message) => resultOf(uri, message));
    }),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
