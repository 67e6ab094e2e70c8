import { spawn } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { heldPaths, hostFunctions, needsHost } from '../../compilers/mounts/host';
import type { Plan } from '../../compilers/mounts/plan';
import { childOf, listFolder, RUN_MARKER } from '../../world/listing';
import type { Launch } from './backend';

const MOST_OPENED = 64;
/** It releases nothing unless told to: if we are killed, the sandbox may still be on its way out. */
const ON_REQUEST = 'read -r _ || exit; release 2>&1; printf "\\0"';

let runs = 0;

/** Removing a folder can wait for the disk, but one that is open is only unlinked, and freed once it is closed. */
function openStandIns(plan: Plan): number[] {
  const withMarkers = (folder: string): string[] => {
    const markers = listFolder(folder)?.filter(({ name }) => name.startsWith(RUN_MARKER)) ?? [];
    return [folder, ...markers.map(({ name }) => childOf(folder, name))];
  };
  const folders = heldPaths(plan).flatMap(withMarkers).slice(0, MOST_OPENED);
  return folders.flatMap((folder) => {
    try {
      return openSync(folder, constants.O_DIRECTORY | constants.O_NOFOLLOW);
    } catch {
      return [];
    }
  });
}

/**
 * Starts the shell that will tidy the host, so that the end of a run need not wait for one. The function that it gives
 * sets the shell to work, and resolves to what that had to undo; to undefined if the shell has died.
 */
function standBy(plan: Plan, functions: string): () => Promise<string | undefined> {
  const opened = openStandIns(plan);
  const shell = spawn('/bin/sh', ['-c', `${functions}\n${ON_REQUEST}`], {
    cwd: '/',
    env: {},
    stdio: ['pipe', 'pipe', 'ignore', ...opened],
    detached: true,
  });
  for (const descriptor of opened) closeSync(descriptor);
  const { stdin, stdout } = shell;
  const answer = new Promise<string | undefined>((resolve) => {
    let said = '';
    const giveUp = (): void => resolve(undefined);
    shell.on('error', giveUp).on('close', giveUp);
    stdin?.on('error', giveUp);
    stdout?.setEncoding('utf8').on('data', (text) => {
      said += text;
      if (said.endsWith('\0')) resolve(said.slice(0, -1));
    });
  });
  return () => {
    stdin?.end('\n');
    return answer.finally(() => {
      stdout?.destroy();
      shell.unref();
    });
  };
}

/**
 * A launch that first claims what the plan needs on the host, and releases it afterwards. `lines` are further shell
 * commands to run in the same process, which saves starting another.
 */
export function withHostClaims(plan: Plan, launch: Launch, lines: readonly string[] = []): Launch {
  const functions = needsHost(plan) ? hostFunctions(plan, `${runs++}-${process.pid}`) : undefined;
  const script = [...lines, ...(functions ? [functions, 'claim || exit 125'] : []), 'exec "$@"'];
  let tidy: ReturnType<typeof standBy> | undefined;
  return {
    ...launch,
    argv: ['/bin/sh', '-c', script.join('\n'), 'umwelt', ...launch.argv],
    onStart(): void {
      if (functions) tidy = standBy(plan, functions);
    },
    async release(onUndone): Promise<void> {
      await launch.release?.(onUndone);
      if (!functions) return;
      const undone = (await tidy?.()) ?? (await standBy(plan, functions)());
      if (undone) onUndone(undone.trim().replace(/^umwelt: /, ''));
    },
  };
}
