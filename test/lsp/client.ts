import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { UMWELT } from '../support/workspace';

/** Starts `umwelt lsp` and speaks to it as an editor does. */
export async function editorIn({ root, env }) {
  const server = spawn(process.execPath, [UMWELT, 'lsp', '--stdio'], { cwd: root, env });
  const exited = new Promise((resolve) => server.on('exit', resolve));
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const documents = new Map();
  const published = new Map();
  let onPublish = () => {};
  connection.onNotification('textDocument/publishDiagnostics', (params) => {
    published.set(params.uri, params);
    onPublish();
  });
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await connection.sendNotification('initialized', {});
  const uriOf = (name) => (name.includes(':') ? name : pathToFileURL(join(root, name)).href);

  return {
    /** Opens or changes a buffer. A `|` in the text marks the position that is returned. */
    type(name, marked) {
      const uri = uriOf(name);
      const text = marked.replace('|', '');
      const version = (documents.get(uri)?.version ?? 0) + 1;
      documents.set(uri, TextDocument.create(uri, 'umwelt', version, text));
      if (version === 1)
        connection.sendNotification('textDocument/didOpen', {
          textDocument: { uri, languageId: 'umwelt', version, text },
        });
      else
        connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        });
      return { textDocument: { uri }, position: documents.get(uri).positionAt(marked.indexOf('|')) };
    },
    close(name) {
      documents.delete(uriOf(name));
      connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(name) } });
    },
    /** Waits until the diagnostics of the present text are as many as expected. */
    diagnostics: (name, count) =>
      new Promise((resolve) => {
        onPublish = () => {
          const last = published.get(uriOf(name));
          if (last?.diagnostics.length === count && last.version === documents.get(uriOf(name))?.version)
            resolve(last.diagnostics);
        };
        onPublish();
      }),
    request: (method, params) => connection.sendRequest(`textDocument/${method}`, params),
    edited: ({ uri }, edits) => TextDocument.applyEdits(documents.get(uri), edits),
    async quit() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      connection.dispose();
      return exited;
    },
  };
}
