import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { BARE_NODE, bigTree, median, race, report, scratch, UMWELT, writeFiles } from '../support.mjs';

const SHAPES = [
  (n) => `dir#/packages/pkg${n} { editable: true; }`,
  (n) => `mode#m${n % 4} file:glob("apps/app${n}/**/*.{ts,tsx}") { editable: true; }`,
  (n) => `file[name$=".k${n}"]:not(#/test) { visible: false; justification: "keys"; }`,
  (n) => `network#api${n}.example.com { allow: true; }`,
  (n) => `exec:command("tool${n} run *") { allow: ask; }`,
];
const POLICY = Array.from({ length: 1000 }, (_, n) => SHAPES[n % SHAPES.length](n)).join('\n');

/** Median milliseconds from an edit to the diagnostics for it: for one that makes a mistake, and for one that mends it. */
async function editTimes({ root, env }) {
  const server = spawn(process.execPath, [UMWELT, 'lsp'], { cwd: root, env });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const uri = pathToFileURL(join(root, 'policy.umw')).href;
  const errorsOf = (version) =>
    new Promise((resolve) =>
      connection.onNotification('textDocument/publishDiagnostics', (sent) => {
        if (sent.version === version) resolve(sent.diagnostics.filter(({ severity }) => severity === 1).length);
      }),
    );
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'umwelt', version: 0, text: POLICY },
  });
  await errorsOf(0);
  const times = [[], []];
  for (let version = 1; version <= 30; version++) {
    const mistakes = version % 2;
    const range = { start: { line: 500, character: 0 }, end: { line: 500, character: 3 } };
    const start = performance.now();
    connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges: [{ range, text: mistakes ? 'dri' : 'dir' }],
    });
    if ((await errorsOf(version)) !== mistakes) throw new Error('the diagnostics are wrong');
    times[mistakes].push(performance.now() - start);
  }
  connection.dispose();
  server.kill();
  return times.map(median);
}

export default async function editor() {
  const place = scratch({ 'policy.umw': POLICY });
  const allow = Array.from({ length: 1000 }, (_, n) =>
    n % 2 ? `Bash(tool${n % 40} task${n} *)` : `Edit(/packages/pkg${n}/**)`,
  );
  writeFiles(place.root, { 'settings.json': JSON.stringify({ permissions: { allow } }) });
  const umwelt = (...args) => [process.execPath, UMWELT, ...args];
  const commands = {
    node: BARE_NODE,
    fmt: { argv: umwelt('fmt', '-'), input: POLICY },
    import: umwelt('import', 'settings.json'),
  };
  const times = race(place, commands, 5);
  const [mended, mistaken] = await editTimes(place);
  report('diagnostics for a mistake, 1,000 rules', mistaken, 'node -e 0', times.node, { atMost: 5 });
  report('diagnostics once it is mended', mended, 'node -e 0', times.node, { atMost: 5 });
  report('fmt, 1,000 rules', times.fmt, 'node -e 0', times.node);
  report('import, 1,000 entries', times.import, 'node -e 0', times.node);

  const tree = bigTree();
  writeFiles(tree.home, {
    'ls.umw': 'file { visible: true; } file[name$=".pem"] { visible: false; } dir[name="src"] { editable: true; }',
  });
  const listing = race(tree, { node: BARE_NODE, ls: umwelt('ls', '--policy', join(tree.home, 'ls.umw')) }, 3);
  report('ls, 100,000 files', listing.ls, 'node -e 0', listing.node);
}
