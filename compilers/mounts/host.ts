import { SYSTEM_FOLDERS } from '../../src/system/programs';
import { shellWord } from '../../src/system/text';
import type { Plan } from './plan';

/** Where the launcher finds `mkdir` and the like. `PATH` is no guide: it often holds folders that a sandbox can write. */
export const SYSTEM_PATH = SYSTEM_FOLDERS.join(':');

/** The sticky bit marks a folder as ours. */
export const SCAFFOLD_MODE = 0o1755;

const PLACEHOLDERS = `# A missing path can only be protected by mounting on it, so it gets a placeholder: a sticky folder, which git
# ignores. Each run that needs it keeps a marker inside, so that rmdir succeeds only for the last one to leave.
read -r boot </proc/sys/kernel/random/boot_id
name_space() { space=\${20}; } # The start time of process 1 tells process namespaces apart.
space=0
{ read -r first </proc/1/stat && name_space \${first##*) }; } 2>/dev/null
here=.umwelt-run-\${boot%%-*}
marker=$here-$space-$owner

hold() {
  for place do set -- "$@" "$place" "$place/$marker"; shift; done
  PATH=$tools mkdir -m ${SCAFFOLD_MODE.toString(8)} -- "$@" 2>/dev/null
  while [ $# -gt 0 ]; do [ -d "$2" ] || [ -f "$1" ] || { place=$1; return 1; }; shift 2; done
}

# Given children first. Markers of killed runs go too, but not those whose process cannot be seen from here.
let_go() {
  for place do
    for other in "$place"/.umwelt-run-*; do
      case \${other##*/} in
        "$marker") ;;
        "$here-$space"-*) [ ! -d "/proc/\${other##*-}" ] || continue ;;
        "$here"-*) continue ;;
      esac
      set -- "$@" "$other"
    done
    [ ! -k "$place" ] || set -- "$@" "$place"
    shift
  done
  PATH=$tools rmdir -- "$@" 2>/dev/null && return
  # A folder that has been filled is ours no longer.
  for place do
    [ -k "$place" ] && for other in "$place"/* "$place"/.[!.]*; do
      if [ -e "$other" ] && [ ! -k "$other" ]; then PATH=$tools chmod a-t -- "$place"; break; fi
    done
  done 2>/dev/null
}`;

const SET_ASIDE = `# Git would obey this file outside the sandbox, and cannot work with a placeholder for it.
set_aside() {
  [ -e "$1" ] || [ -L "$1" ] || return 0
  PATH=$tools mv -T -- "$1" "$1.refused-$owner" || PATH=$tools rm -rf -- "$1"
  printf 'umwelt: \\140%s\\140 was set aside: it would give git another configuration\\n' "$1" >&2
  tampered=1
}`;

const PROCESS_GROUP = `# The kernel exempts root from the limit on processes, so root's sandbox gets a control group.
group=
if [ "$(PATH=$tools id -u)" = 0 ]; then
  while IFS=: read -r _ controllers path; do
    case $controllers in
      pids) group=/sys/fs/cgroup/pids$path/umwelt-$owner; break ;;
      '') group=/sys/fs/cgroup\${path%/*}/umwelt-$owner ;;
    esac
  done </proc/self/cgroup
fi

# The launcher and the sandbox's first process count too.
confine() {
  [ -z "$group" ] || {
    PATH=$tools mkdir -p -- "$group" && echo $(($1 + 2)) >"$group/pids.max" && echo 0 >"$group/cgroup.procs"
  } 2>/dev/null
}`;

/** The folders that exist only for the run, parents first. */
export function heldPaths({ scaffolds = [], placeholders }: Plan): string[] {
  return [...scaffolds, ...placeholders.map(({ path }) => path)];
}

export function needsHost(plan: Plan): boolean {
  return heldPaths(plan).length > 0 || Boolean(plan.traps?.length) || plan.resources.maxProcs !== undefined;
}

/**
 * Shell functions for what a sandbox needs on the host, shared by `run` and the compiled script. `claim` belongs in
 * the process that goes on to start the sandbox. `release` comes after its end, and fails if it had to undo the
 * command's work. `owner` names the run, and ends in the id of a process that lives as long.
 */
export function hostFunctions(plan: Plan, owner: string): string {
  const held = heldPaths(plan).map(shellWord);
  const { maxProcs } = plan.resources;
  const parts = [`owner=${owner}\ntools=${SYSTEM_PATH}\ntampered=0`];
  const claim: string[] = [];
  const release: string[] = [];
  if (plan.traps?.length) {
    parts.push(SET_ASIDE);
    release.push(...plan.traps.map((path) => `set_aside ${shellWord(path)}`));
  }
  if (held.length > 0) {
    parts.push(PLACEHOLDERS, `hold_all() { hold ${held.join(' ')}; }`);
    claim.push(
      '# Another run may remove a placeholder just before our marker is in it.',
      'hold_all || hold_all || hold_all ||',
      `  { printf 'umwelt: cannot make a placeholder at \`%s\`\\n' "$place" >&2; return 1; }`,
    );
    release.push(`let_go ${held.toReversed().join(' ')}`);
  }
  if (maxProcs !== undefined) {
    parts.push(PROCESS_GROUP);
    claim.push(
      `confine ${maxProcs} ||`,
      `  { echo 'umwelt: root needs a writable control group for \`max-procs\`; run as an ordinary user' >&2; return 1; }`,
    );
    release.push('[ -z "$group" ] || PATH=$tools rmdir -- "$group" 2>/dev/null');
  }
  const body = (lines: string[]): string => (lines.length > 0 ? lines : [':']).map((line) => `  ${line}\n`).join('');
  return [...parts, `claim() {\n${body(claim)}}`, `release() {\n${body([...release, 'return $tampered'])}}`].join(
    '\n\n',
  );
}
