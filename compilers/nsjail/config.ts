import { printable } from '../../src/system/text';
import type { Plan, Resources } from '../mounts/plan';
import type { Machine } from './machine';
import { type Section, sectionsFor } from './mounts';
import { KAFEL_POLICY } from './seccomp';
import { fieldsOf, type Message } from './textproto';

const MEBIBYTE = 2 ** 20;

/** Unless told otherwise, nsjail allows files of 1 MiB, 32 descriptors, 4 GiB of addresses and 600 seconds. */
function limits({ memory, cpuTime, wallTime, maxFds, maxProcs }: Resources, { isRoot }: Machine): Message {
  const bounds = {
    as: memory === undefined ? undefined : Math.floor(memory / MEBIBYTE),
    cpu: cpuTime === undefined ? undefined : Math.ceil(cpuTime),
    fsize: undefined,
    nofile: maxFds,
    nproc: maxProcs,
  };
  const rlimits = Object.entries(bounds).flatMap(([name, bound]) => [
    [`rlimit_${name}_type`, { constant: bound === undefined ? 'HARD' : 'VALUE' }],
    [`rlimit_${name}`, bound],
  ]);
  // The kernel exempts root from the limit on processes.
  const group = { cgroup_pids_max: maxProcs, cgroup_pids_parent: '.', detect_cgroupv2: true };
  return {
    time_limit: wallTime === undefined ? 0 : Math.max(1, Math.floor(wallTime)),
    ...Object.fromEntries(rlimits),
    ...(isRoot && maxProcs !== undefined ? group : {}),
  };
}

function sectionLines({ title, entries }: Section): string[] {
  const lines = entries.map(({ mount, reason }) => `${fieldsOf({ mount })}${reason ? `  # ${printable(reason)}` : ''}`);
  return [`# ${title}`, ...lines];
}

/** A config from its mounts and the settings that differ between a compiled one and one that `run` makes. */
export function configText(settings: Message, sections: readonly Section[], heading: readonly string[] = []): string {
  const parts = [
    heading.map((line) => `# ${printable(line)}`.trimEnd()),
    fieldsOf({ mode: { constant: 'ONCE' }, nice_level: 0, clone_newuts: false, ...settings }),
    ...sections.map(sectionLines),
    [
      '# No Unix or virtual-machine sockets, io_uring, keyrings, nested sandboxes, or typing into the terminal',
      ...fieldsOf({ seccomp_string: KAFEL_POLICY }),
    ],
  ];
  return `${parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

/** A config that stands alone. The plan must have no placeholders, since nothing would remove them. */
export function nsjailConfig(plan: Plan, machine: Machine, heading: readonly string[] = []): string {
  const settings = {
    log_level: { constant: 'ERROR' },
    cwd: plan.workspace,
    clone_newnet: !plan.network,
    envar: plan.environment.filter((name) => !name.includes('=')),
    ...limits(plan.resources, machine),
  };
  const usage = 'Runs a command in an nsjail sandbox: nsjail -C THIS-FILE -- /path/to/COMMAND [ARGUMENT...]';
  return configText(settings, sectionsFor(plan, machine), [usage, ...heading]);
}
