import { shellWord } from '../../src/system/text';
import type { Plan } from './plan';

/** Where the launcher finds `mkdir` and the like. `PATH` is no guide: it often holds folders that a sandbox can write. */
export const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin';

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
  PATH=$tools mkdir -m 1755 -- "$@" 2>/dev/null
  while [ $# -gt 0 ]; do [ -d "$2" ] || [ -f "$1" ] || { place=$1; return 1; }; shift 2; done
}

# Markers of killed runs go too, but not those whose process cannot be seen from here.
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
  PATH=$tools rmdir -- "$@" 2>/dev/null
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

export function needsHost({ placeholders, resources }: Plan): boolean {
  return placeholders.length > 0 || resources.maxProcs !== undefined;
}

/**
 * Shell functions for what a sandbox needs on the host, shared by `run` and the compiled script. `claim` belongs in
 * the process that goes on to start the sandbox, and `release` comes after its end. `owner` names the run, and ends in
 * the id of a process that lives as long.
 */
export function hostFunctions({ placeholders, resources: { maxProcs } }: Plan, owner: string): string {
  const parts = [`owner=${owner}\ntools=${SYSTEM_PATH}`];
  const claim: string[] = [];
  const release: string[] = [];
  if (placeholders.length > 0) {
    parts.push(PLACEHOLDERS, `placeholders() { "$1" ${placeholders.map(({ path }) => shellWord(path)).join(' ')}; }`);
    claim.push(
      '# Another run may remove a placeholder just before our marker is in it.',
      'placeholders hold || placeholders hold || placeholders hold ||',
      `  { printf 'umwelt: cannot make a placeholder to protect \`%s\`\\n' "$place" >&2; return 1; }`,
    );
    release.push('placeholders let_go');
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
  return [...parts, `claim() {\n${body(claim)}}`, `release() {\n${body(release)}}`].join('\n\n');
}
