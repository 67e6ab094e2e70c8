import type { Resources } from './plan';

/**
 * A shell test. Where it holds, the launcher ignores Ctrl-C, which would otherwise kill bubblewrap and with it a
 * command that means to handle the key; the sandbox's first process then gives the signal back to the command.
 */
export const SHARES_TERMINAL =
  '{ [ -t 0 ] || [ -t 1 ] || [ -t 2 ]; } && /usr/bin/env --default-signal=INT /bin/sh -c : 2>/dev/null';

/** A call fails only where the limit is already lower. Memory bounds data, not addresses, which Node reserves freely. */
function limitCalls({ memory, cpuTime, maxFds, maxProcs }: Resources): string[] {
  const calls: string[] = [];
  if (memory !== undefined) calls.push(`ulimit -d ${Math.floor(memory / 1024)}`);
  if (cpuTime !== undefined) {
    // The soft limit comes first, since its signal names the cause.
    calls.push(`ulimit -S -t ${Math.ceil(cpuTime)}`, `ulimit -H -t ${Math.ceil(cpuTime) + 1}`);
  }
  if (maxProcs !== undefined) calls.push(`{ ulimit -u ${maxProcs} || ulimit -p ${maxProcs}; }`);
  const quiet = calls.map((call) => `${call} 2>/dev/null`);
  // The shell could not undo a redirection once descriptors are scarce.
  return maxFds === undefined ? quiet : [...quiet, `(ulimit -n ${maxFds}) 2>/dev/null && ulimit -n ${maxFds}`];
}

/**
 * A command under a small shell that serves as the sandbox's first process. The shell reaps orphans, searches `PATH`
 * and sets the limits, and the kernel ends every other process before it reports the shell's exit.
 */
export function underInit(command: readonly string[], resources: Resources, firstLines: string[] = []): string[] {
  const limits = limitCalls(resources);
  const lines = [
    ...firstLines,
    'trap : HUP INT QUIT TERM',
    `command -v -- "$1" >/dev/null || [ -e "$1" ] || { printf 'umwelt: %s: command not found\\n' "$1" >&2; exit 127; }`,
    `if ${SHARES_TERMINAL}; then`,
    `  set -- /usr/bin/env --default-signal=INT,QUIT /bin/sh -c "exec \\"\\$@\\"" umwelt "$@"`,
    'fi',
    limits.length > 0 ? `(${limits.join('; ')}; exec "$@")` : '(exec "$@")',
    'exit',
  ];
  return ['/bin/sh', '-c', lines.join('\n'), 'umwelt', ...command];
}
