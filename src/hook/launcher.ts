// The short script that a rewritten command starts with.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Adapter } from '../guard/agents/adapter';
import { entryAt, writeAtomically } from '../system/files';
import { configFolder, makePrivateFolder, PACKAGE_FOLDER, stateFolder, workspaceState } from '../system/folders';
import { shellWord } from '../system/text';

export const PROGRAM: string = join(PACKAGE_FOLDER, 'dist/umwelt.cjs');

/** These would load others' code into umwelt, or slow its start. */
export const NODE_VARIABLES: readonly string[] = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];

/** The client's shell may have other variables than its hooks, and must still find the same state and limits. */
export function launcherText(workspace: string): string {
  const variables = [
    `UMWELT_STATE=${shellWord(workspaceState(workspace))}`,
    `XDG_STATE_HOME=${shellWord(dirname(stateFolder()))}`,
    `XDG_CONFIG_HOME=${shellWord(dirname(configFolder()))}`,
    ...NODE_VARIABLES.map((name) => `UMWELT_${name}="$${name}" ${name}=`),
  ];
  return `#!/bin/sh
# Written by umwelt: starts the sandbox of a shell call that its hook has judged.
export ${variables.join(' \\\n  ')}
exec ${shellWord(process.execPath)} ${shellWord(PROGRAM)} "$@"
`;
}

function isCurrent(path: string, text: string): boolean {
  return entryAt(path)?.isFile() === true && readFileSync(path, 'utf8') === text;
}

/** The launcher that `install` put in the workspace, if it is up to date, or else one in the state folder. */
export function launcherFor({ wiring }: Adapter, workspace: string): string {
  const text = launcherText(workspace);
  if (wiring.launcher && isCurrent(join(workspace, wiring.launcher), text)) return join(workspace, wiring.launcher);
  const path = join(workspaceState(workspace), 'umwelt');
  if (!isCurrent(path, text)) {
    makePrivateFolder(dirname(path));
    writeAtomically(path, text, { mode: 0o700 });
  }
  return path;
}
