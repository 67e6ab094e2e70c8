import { spawnSync } from 'node:child_process';

const SYSTEM = ['/usr', '/bin', '/lib', '/lib64', '/etc/alternatives'].flatMap((path) => ['--ro-bind-try', path, path]);

/** Runs a line in a sandbox that has no network, and in which only `top` can change. Gives all that it printed. */
export function runThrowaway(line, top, cwd) {
  const mounts = [...SYSTEM, '--dev', '/dev', '--proc', '/proc', '--bind', top, top, '--chdir', cwd];
  const env = ['--clearenv', '--setenv', 'PATH', '/usr/bin:/bin', '--setenv', 'HOME', `${top}/home`];
  const { stdout, stderr } = spawnSync(
    'bwrap',
    [...mounts, ...env, '--unshare-all', '--die-with-parent', 'bash', '-c', line],
    { stdio: ['ignore', 'pipe', 'pipe'], encoding: 'latin1', timeout: 10_000, maxBuffer: 2 ** 26 },
  );
  return `${stdout}${stderr}`;
}
