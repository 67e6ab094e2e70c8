import { spawn } from 'node:child_process';
import { PROGRAM } from './launcher';
import { type Source, sourceArguments } from './options';

/** In the workspace's state folder. Both sides name it from there, because a socket's path may be only 100 bytes long. */
export const SOCKET = 'hook.sock';

/** Leaves a server running for the next call. If one is already there, the new one sees that and ends. */
export function startServer(source: Source): void {
  const server = spawn(process.execPath, [PROGRAM, 'serve', ...sourceArguments(source)], {
    detached: true,
    stdio: 'ignore',
  });
  // Without a server, the next call is answered as this one was.
  server.on('error', () => {}).unref();
}
