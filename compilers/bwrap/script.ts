import { printable, shellWord } from '../../src/system/text';
import { isWithin } from '../../world/paths';
import { hostFunctions } from '../mounts/host';
import { SHARES_TERMINAL, underInit } from '../mounts/init';
import type { Plan } from '../mounts/plan';
import { isBound } from '../mounts/table';
import { INSTALL_ADVICE, NAMESPACE_ADVICE } from './advice';
import { type Section, sectionsFor, wordsOf } from './options';
import { seccompFilter } from './seccomp';

const FAIL = `fail() { printf 'umwelt: %s\\n  help: %s\\n' "$1" "$2" >&2; exit 125; }`;
const COMPILE_AGAIN = 'the tree has changed since this was compiled; compile it again';

const words = (list: readonly string[]): string => list.map(shellWord).join(' ');
const below = (folder: string): string => (folder === '/' ? '/*' : `${shellWord(folder)}/*`);

/** A shell pattern for all in the workspace, and in the writable mounts outside it. */
function ownFolders({ workspace, mounts }: Plan): string {
  const outside = mounts.filter(({ kind, path }) => kind === 'writable' && !isWithin(path, workspace));
  return [workspace, ...outside.map(({ path }) => path)].map(below).join(' | ');
}

function findBubblewrap(plan: Plan): string {
  return `# A copy in a folder that the command can write is not to be trusted.
bwrap=$(
  IFS=:
  set -f
  for folder in $PATH; do
    [ -x "$folder/bwrap" ] && folder=$(cd -P -- "$folder" && pwd) || continue
    case $folder/ in /usr/bin/) ;; ${ownFolders(plan)}) continue ;; esac
    printf %s "$folder/bwrap"
    break
  done
)
[ -n "$bwrap" ] || fail 'bubblewrap is not installed' ${shellWord(INSTALL_ADVICE)}`;
}

/** bubblewrap would make a missing mount point on the host. */
function checkTree({ mounts, pins, scaffolds }: Plan): string {
  const points = mounts.filter(({ kind }) => kind === 'empty' || kind === 'masked').map(({ path }) => path);
  const bound = mounts.filter(isBound);
  const onHost = [...points, ...pins].filter(
    (point) => !scaffolds?.includes(point) && bound.some(({ path }) => isWithin(point, path)),
  );
  if (onHost.length === 0) return '';
  return `for path in ${words(onHost)}; do
  [ -e "$path" ] || fail "\\\`$path\\\` is gone" '${COMPILE_AGAIN}'
done`;
}

function watch({ resources: { wallTime } }: Plan): string {
  const wait =
    wallTime === undefined
      ? 'read -r report'
      : `report=$(PATH=$tools timeout --foreground ${wallTime} cat) || {
    kill -s KILL "\${sandbox%,}"
    read -r _
    echo 'umwelt: the command was stopped: it ran past its \`wall-time\` of ${wallTime}s' >&2
    return 124
  }`;
  return `# bubblewrap reports the sandbox's first process, then an exit code if the command ran.
watch() {
  read -r _ _ sandbox _
  ${wait}
  case $report in *exit-code*) report=\${report#*: }; return "\${report% *}" ;; esac
  "$bwrap" --unshare-user --unshare-pid --unshare-net --ro-bind / / --proc /proc /bin/sh -c : 2>/dev/null ||
    fail 'the sandbox could not start' ${shellWord(NAMESPACE_ADVICE)}
  fail 'the sandbox could not start, or was killed' 'if the tree has changed since this was compiled, compile it again'
}`;
}

function start({ environment }: Plan): string {
  const names = environment.filter((name) => /^[A-Za-z_]\w*$/.test(name));
  const passed = names.map((name) => `    \${${name}+"${name}=$${name}"} \\\n`).join('');
  return `# Only these variables pass, and only the standard descriptors. A plain sh cannot close those above 9.
start() {
  claim || exit
  set -- /usr/bin/env -i \\
${passed}    "$bwrap" --json-status-fd 7 --seccomp 8 $session --chdir "$folder" "$@"
  for descriptor in /proc/self/fd/??*; do
    if [ -e "$descriptor" ] && [ ! "$descriptor" -ef "$0" ]; then
      set -- "$(PATH=$tools command -v bash)" -p -c \\
        'for open in /proc/self/fd/??*; do eval "exec \${open##*/}>&-"; done; exec "$@"' bash "$@"
      break
    fi
  done
  exec "$@" 8<&0 7>&1 <&5 >&6 3>&- 4>&- 5>&- 6>&- 9>&-
}`;
}

function filterText(): string {
  const escaped = [...seccompFilter()].map((byte) => `\\${byte.toString(8)}`);
  const lines = Array.from({ length: Math.ceil(escaped.length / 40) }, (_, row) =>
    escaped.slice(row * 40, row * 40 + 40).join(''),
  );
  return `# A seccomp filter: no Unix or virtual-machine sockets, io_uring, keyrings, or typing into the terminal.
filter() {
${lines.map((line) => `  printf '${line}'\n`).join('')}}`;
}

function launch(plan: Plan): string {
  return `# From anywhere else, the command starts in the workspace.
folder=$(pwd -P)
case $folder/ in ${ownFolders(plan)}) ;; *) folder=${shellWord(plan.workspace)} ;; esac

# At a terminal, Ctrl-C is the command's to handle. Elsewhere it gets a session of its own.
if ${SHARES_TERMINAL}; then
  trap '' INT QUIT
  session=
else
  trap : INT QUIT
  session=--new-session
fi

exec 5<&0 6>&1
filter | start "$@" | watch
status=$?
release || [ $status != 0 ] || status=1
exit $status`;
}

/** Shell text that starts bubblewrap with its arguments, `"$@"`, and does what those alone cannot. */
function launcher(plan: Plan): string {
  const parts = [findBubblewrap(plan), checkTree(plan), hostFunctions(plan, '$$'), filterText(), start(plan)];
  return [...parts, watch(plan), launch(plan)].filter(Boolean).join('\n\n');
}

/** Where the script lies is only known when it runs. Like the policy, it must not be changed or moved from inside. */
function protectSelf({ mounts }: Plan): { before: string; after: string } | undefined {
  const first = mounts.findIndex(({ kind }) => kind === 'writable');
  if (first === -1) return undefined;
  const cases = mounts
    .slice(first)
    .toReversed()
    .filter(
      ({ kind, path }) =>
        kind === 'writable' || mounts.some((outer) => outer.kind === 'writable' && isWithin(path, outer.path)),
    )
    .map(({ kind, path }) => `  ${below(path)}) ${kind === 'writable' ? `root=${shellWord(path)} ` : ''};;\n`);
  return {
    before: `# This script: if the command could write it, its folders are pinned here and it is made read-only at the end.
self=$(/usr/bin/env -i realpath -- "$0")
root=
[ ! -f "$self" ] || case $self/ in
${cases.join('')}esac
if [ -n "$root" ]; then
  add --ro-bind "$root" "$root"
  folder=\${self%/*}
  while [ \${#folder} -gt \${#root} ]; do add --tmpfs "$folder"; folder=\${folder%/*}; done
fi`,
    after: '[ -z "$root" ] || add --ro-bind "$self" "$self"',
  };
}

function sectionText({ title, options }: Section): string {
  const lines = options.map(
    ({ words: list, reason }) => `add ${words(list)}${reason ? `  # ${printable(reason)}` : ''}`,
  );
  return [`# ${title}`, ...lines].join('\n');
}

/** A POSIX script that runs its arguments in the sandbox. `heading` becomes its opening comment. */
export function bwrapScript(plan: Plan, heading: readonly string[] = []): string {
  const self = protectSelf(plan);
  const about = ['Runs a command in a bubblewrap sandbox: sh THIS-FILE COMMAND [ARGUMENT...]', ...heading];
  const parts = [
    ['#!/bin/sh', ...about.map((line) => `# ${printable(line)}`.trimEnd())].join('\n'),
    `${FAIL}
[ $# -gt 0 ] || fail 'no command was given' "usage: sh $0 COMMAND [ARGUMENT...]"

# Collects arguments for bubblewrap. Only the names of variables are ever evaluated.
count=0 options=
add() { for word do count=$((count + 1)); eval "word$count=\\$word"; options="$options \\"\\$word$count\\""; done; }`,
    self?.before,
    ...sectionsFor(plan).map(sectionText),
    self?.after,
    `# The first process reaps orphans and sets the resource limits
add -- ${words(underInit([], plan.resources))}
eval "set -- $options \\"\\$@\\""`,
    launcher(plan),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

/** The same sandbox as an argument vector, to which a caller appends the command. */
export function bwrapArgv(plan: Plan): string[] {
  const options = [...wordsOf(sectionsFor(plan)), '--', ...underInit([], plan.resources)];
  return ['/bin/sh', '-c', `${FAIL}\n${launcher(plan)}`, 'bwrap', ...options];
}
