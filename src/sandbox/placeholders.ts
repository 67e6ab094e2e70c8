import { spawnSync } from 'node:child_process';
import { hostFunctions, needsHost } from '../../compilers/mounts/host';
import type { Plan } from '../../compilers/mounts/plan';
import type { Launch } from './backend';

let runs = 0;

/**
 * A launch that first claims what the plan needs on the host, and releases it afterwards. `lines` are further shell
 * commands to run in the same process, which saves starting another.
 */
export function holding(plan: Plan, launch: Launch, lines: readonly string[] = []): Launch {
  const functions = needsHost(plan) ? hostFunctions(plan, `${runs++}-${process.pid}`) : undefined;
  const script = [...lines, ...(functions ? [functions, 'claim || exit 125'] : []), 'exec "$@"'];
  return {
    ...launch,
    argv: ['/bin/sh', '-c', script.join('\n'), 'umwelt', ...launch.argv],
    release(onUndone): void {
      launch.release?.(onUndone);
      if (!functions) return;
      const { status, stderr } = spawnSync('/bin/sh', ['-c', `${functions}\nrelease`], { env: {}, encoding: 'utf8' });
      if (status === 1) onUndone(stderr.trim().replace(/^umwelt: /, ''));
    },
  };
}
