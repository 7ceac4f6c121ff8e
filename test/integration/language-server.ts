import { spawn } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { TOOLS } from './consumer.js';

export interface Diagnostic {
  readonly code: string;
  readonly range: { start: { line: number } };
}

/** Starts ESLint's language server on a project, and talks to it as an editor does. */
export async function openEditor(root: string) {
  const server = spawn(path.join(TOOLS, 'vscode-eslint-language-server'), ['--stdio'], { cwd: root });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const uriOf = (file: string) => pathToFileURL(path.join(root, file)).href;
  const workspaceFolder = { uri: uriOf(''), name: 'shop' };
  const settings = {
    validate: 'on',
    run: 'onType',
    workspaceFolder,
    nodePath: null,
    experimental: {},
    problems: {},
    rulesCustomizations: [],
    codeAction: { disableRuleComment: { enable: false }, showDocumentation: { enable: false } },
  };
  connection.onRequest((method) => (method === 'workspace/configuration' ? [settings] : null));
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: workspaceFolder.uri,
    workspaceFolders: [workspaceFolder],
    capabilities: { workspace: { configuration: true }, textDocument: { diagnostic: {} } },
  });
  await connection.sendNotification('initialized', {});

  let version = 0;
  const diagnostics = async (file: string) => {
    const report = await connection.sendRequest('textDocument/diagnostic', {
      textDocument: { uri: uriOf(file) },
    });
    return (report as { items: Diagnostic[] }).items;
  };
  return {
    diagnostics,
    open: (file: string, text: string) =>
      connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri: uriOf(file), languageId: 'typescript', version: ++version, text },
      }),
    type: (file: string, text: string) =>
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri: uriOf(file), version: ++version },
        contentChanges: [{ text }],
      }),
    async actions(file: string) {
      const found = await diagnostics(file);
      const request = {
        textDocument: { uri: uriOf(file) },
        range: found[0]!.range,
        context: { diagnostics: found },
      };
      return (await connection.sendRequest('textDocument/codeAction', request)) as {
        title: string;
        command: { command: string };
      }[];
    },
    close() {
      connection.dispose();
      server.kill();
    },
  };
}
