import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UMWELT, workspaceWith } from '../support/workspace';

const NOBODY = 65534;
const isRoot = process.getuid() === 0;

/** Root can become an ordinary user, if that user can reach Node and the build; nobody can go the other way. */
function canBecomeNobody() {
  return isRoot && spawnSync(process.execPath, [UMWELT, '--help'], { uid: NOBODY, gid: NOBODY, cwd: '/' }).status === 0;
}

export const USERS = isRoot ? ['root', ...(canBecomeNobody() ? ['an ordinary user'] : [])] : ['an ordinary user'];
if (USERS.length === 1) process.stderr.write(`skipped the sandbox tests as anyone but ${USERS[0]}\n`);

export const CASES = ['run', 'script'].flatMap((form) => USERS.map((user) => [form, user]));

/** A workspace that `user` owns, with a way to run commands in its sandbox: through `run`, or a compiled script. */
export function sandboxWith(
  policy,
  tree,
  { form = 'run', user = USERS[0], flags = [], prepare = (_space) => {} } = {},
) {
  const space = workspaceWith({ '.umwelt/policy.umw': policy, ...tree });
  prepare(space);
  const ids = isRoot && user !== 'root' ? { uid: NOBODY, gid: NOBODY } : {};
  if (ids.uid) spawnSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, space.top]);
  const host = (program, args, options = {}) => space.spawn(program, args, { ...ids, ...options });
  const script = join(space.top, 'box.sh');
  if (form === 'script') {
    const compiled = host(process.execPath, [UMWELT, 'compile', '--target', 'bwrap', ...flags]);
    if (compiled.status !== 0) throw new Error(compiled.stderr);
    writeFileSync(script, compiled.stdout);
  }
  const launcher = form === 'script' ? ['/bin/sh', script] : [process.execPath, UMWELT, 'run', ...flags, '--'];
  const exec = (argv, options = {}) => host(launcher[0], [...launcher.slice(1), ...argv], options);
  return {
    ...space,
    ids,
    host,
    launcher,
    exec,
    sh: (line, options = {}) => exec(['sh', '-c', line], options),
    /** Starts a line and resolves once it has printed something. */
    async start(line, options = {}) {
      const args = [...launcher.slice(1), 'sh', '-c', line];
      const child = spawn(launcher[0], args, { cwd: space.root, env: space.env, ...ids, ...options });
      const printed = { stdout: '', stderr: '' };
      for (const name of ['stdout', 'stderr']) {
        child[name].on('data', (chunk) => {
          printed[name] += chunk;
        });
      }
      const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...printed }));
      await Promise.race([once(child.stdout, 'data'), ended]);
      return { child, ended };
    },
  };
}

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 1000) throw new Error(`never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
