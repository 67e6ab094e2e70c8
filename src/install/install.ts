import { join } from 'node:path';
import { gitLayout } from '../../world/git';
import type { Adapter } from '../guard/agents/adapter';
import { AGENT_NAMES, adapterFor } from '../guard/agents/index';
import { launcherText } from '../hook/launcher';
import { readFromDisk } from '../load/inputs';
import { entryAt } from '../system/files';
import { entriesFor, type Installation } from './command';
import { removeFile, updateFile } from './files';
import { isBare, ourEntries, parseSettings, withHooks, withoutHooks } from './settings';

/** What we write holds this machine's paths, so a file of our making is kept out of commits. */
function setExcluded(workspace: string, file: string, isExcluded: boolean): void {
  const git = gitLayout(workspace);
  if (!git) return;
  const path = join(git.commonDir, 'info/exclude');
  const old = readFromDisk(path) ?? '';
  const lines = `# umwelt, in ${JSON.stringify(workspace)}\n/${file}\n`;
  if (old.includes(lines) === isExcluded) return;
  updateFile(path, isExcluded ? `${old}${/[^\n]$/.test(old) ? '\n' : ''}${lines}` : old.replace(lines, ''));
}

export function settingsText({ wiring }: Adapter, workspace: string): string | undefined {
  return readFromDisk(join(workspace, wiring.file));
}

/** The named agent, or else all that have the hook. A file that cannot be parsed counts if it mentions us. */
export function namedOrInstalled(agent: string | undefined, workspace: string): Adapter[] {
  if (agent !== undefined) return [adapterFor(agent)];
  return AGENT_NAMES.map(adapterFor).filter((adapter) =>
    settingsText(adapter, workspace)?.includes(` hook --agent ${adapter.name}`),
  );
}

/** False if all was as it should be already. */
export function install(installation: Installation): boolean {
  const { adapter, source } = installation;
  const { file, launcher } = adapter.wiring;
  const old = settingsText(adapter, source.workspace);
  const text = withHooks(old ?? '', adapter, entriesFor(installation));
  // The settings come last, so that they never name something that is not there.
  if (old === undefined) setExcluded(source.workspace, file, true);
  if (launcher) setExcluded(source.workspace, launcher, true);
  const hasNewLauncher =
    !!launcher && updateFile(join(source.workspace, launcher), launcherText(source.workspace), 0o755);
  return updateFile(join(source.workspace, file), text) || hasNewLauncher;
}

/** False if it was not installed. */
export function uninstall(adapter: Adapter, workspace: string): boolean {
  const { file, launcher } = adapter.wiring;
  const old = settingsText(adapter, workspace);
  if (old === undefined || ourEntries(parseSettings(old, adapter), adapter).length === 0) return false;
  const text = withoutHooks(old, adapter);
  const path = join(workspace, file);
  const isOurs = isBare(text, adapter) && !entryAt(path)?.isSymbolicLink();
  if (!isOurs) updateFile(path, text);
  for (const made of [...(isOurs ? [file] : []), ...(launcher ? [launcher] : [])]) {
    removeFile(join(workspace, made), workspace);
    setExcluded(workspace, made, false);
  }
  return true;
}
