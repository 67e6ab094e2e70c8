# Shell builtins, shells, and programs that run another. docs/catalogue.md explains the keys.

# Plumbing needs no grant.
":, export, declare, typeset, local, readonly, unset, set, shopt, shift, read, mapfile, readarray, getopts, let":
  { implicit: true, classes: read-only, style: none, prints: nothing }
break, continue, return, exit, wait, trap, umask, disown:
  { implicit: true, classes: read-only, style: none, prints: nothing }
pushd, popd, dirs, jobs, ulimit, times: { implicit: true, classes: read-only, style: none }
command:
  implicit: true
  classes: read-only
  ordered: true
  flags: -v -V describe
  operands: command...
  when:
    describe: { operands: text..., prints: word }
builtin: { implicit: true, classes: read-only, ordered: true, operands: command... }
exec:
  implicit: true
  classes: read-only
  ordered: true
  options:
    text: -a
  operands: command...

cd, true, false: { classes: read-only, style: none, prints: nothing }
test [: { classes: read-only, style: none, prints: nothing }
echo: { classes: read-only, style: none, prints: arguments }
printf: { classes: read-only, style: none, prints: format }
pwd: { classes: read-only, prints: folder }
type, which, whereis: { classes: read-only, prints: word }
eval: { classes: interpreter, style: none }
source .: { classes: interpreter, ordered: true, operands: program... }
alias, enable: { style: none, operands: programs... }
hash:
  classes: read-only
  options:
    programs: -p

sh, bash, dash, zsh, ksh, ash:
  classes: interpreter
  style: exact
  ordered: true
  flags: -c command, -s stdin, -n no-exec, -l --login, -i interactive, +e, +x, +u
  options:
    text: -o +o, -O +O
    script: --rcfile --init-file
  operands: program...
  stdin: shell
  when:
    stdin: { operands: text..., always: { shell-input: "-" } }
    command: { operands: shell..., stdin: text }
fish, csh, tcsh, pwsh, powershell, nu, parallel, tmux, screen, at, crontab, script, expect: { unknown: program }

env:
  classes: read-only
  ordered: true
  flags: -i --ignore-environment, -0 --null, -v --debug
  options:
    text: -u --unset, -a --argv0
    hazard: -P
    chdir: -C --chdir
    shell-words...: -S --split-string
  operands: environment...
cross-env: { classes: read-only, style: none, operands: environment... }
timeout, gtimeout:
  classes: read-only
  ordered: true
  options:
    text: -k --kill-after, -s --signal
  operands: text command...
time:
  implicit: true
  classes: read-only
  ordered: true
  options:
    text: -f --format
    write: -o --output
  operands: command...
nice, ionice, stdbuf:
  classes: read-only
  ordered: true
  options:
    text: -n --adjustment --classdata, -c --class, -i --input, -o --output, -e --error
  operands: command...
nohup, setsid, caffeinate, unbuffer, chronic, busybox, noglob:
  { classes: read-only, ordered: true, operands: command... }
taskset, chrt: { classes: read-only, ordered: true, operands: text command... }
flock:
  ordered: true
  options:
    text: -w --wait --timeout, -E --conflict-exit-code
  operands: change locked...
watch:
  classes: read-only
  ordered: true
  options:
    text: -n --interval, -q --equexit
  operands: shell-words...
xargs:
  classes: read-only
  ordered: true
  flags: -0 --null, -r --no-run-if-empty, -t --verbose
  options:
    text: -d --delimiter, -E, -L max-lines, -P --max-procs, -s --max-chars, --process-slot-var, -R, -S
    text?: -e --eof, -l --max-lines
    marker: -I -J replace
    marker?: -i --replace
    batch: -n --max-args
    load: -a --arg-file
  operands: xargs...
strace, ltrace:
  ordered: true
  options:
    text: -e, -p --attach, -s --string-limit, -u --user, -E --env, -P --trace-path, -a, -I, -b, -O, -S, -X
    write: -o --output
  operands: command...
xvfb-run:
  ordered: true
  options:
    text: -s --server-args, -n --server-num, -p --xauth-protocol, -w --wait
    write: -e --error-file, -f --auth-file
  operands: command...
hyperfine:
  options:
    text: -w --warmup, -r --runs, -m --min-runs, -M --max-runs, -n --command-name, -u --time-unit
    shell: -p --prepare, -s --setup, -c --cleanup, --conclude, --reference
    write: --export-json, --export-csv, --export-markdown
    programs: -S --shell, -P --parameter-scan, -L --parameter-list
  operands: shell-lines...
dotenv:
  ordered: true
  options:
    load: -e -f --file
    text: -v, -c
  always: { mention: .env }
  operands: command...
  commands:
    run: { ordered: true, operands: command... }

sudo, doas, pkexec, run0:
  classes: privileged
  ordered: true
  flags: -s --shell, -i --login, -e --edit
  options:
    text: -u --user, -g --group, -h --host, -p --prompt, -C --close-from, -r --role, -t --type, -T --command-timeout, -U
    chdir: -D --chdir
    programs: -R --chroot
  operands: environment...
  when:
    shell, login: { stdin: shell }
    edit: { operands: edit... }
su, runuser:
  classes: privileged
  options:
    shell: -c --command
  unknown: program
chroot, nsenter, unshare, systemd-run, bwrap: { classes: privileged, unknown: program }
mount, umount, systemctl, service, launchctl, iptables, nft, sysctl, modprobe, useradd, usermod, passwd, setcap, chattr:
  { classes: privileged, opaque: true, operands: mention... }
shutdown, reboot, halt, poweroff, mkfs, mkfs.ext4, fdisk, parted, wipefs, diskutil:
  { classes: privileged destructive, unknown: operation }

# No policy lets the agent change umwelt's own policy or state.
umwelt:
  style: exact
  options:
    text: --policy, --world, --workspace, --mode, --context, --within, --format, --agent, --target, --base, --backend,
      --command, --scope
    write: -o --output, --html
  operands: mention...
  commands:
    install, uninstall, approve, hook, serve: { refused: true }
    init: { refused: true, flags: --print, when: { print: { refused: false, classes: read-only } } }
    mode: { classes: read-only, operands: forbidden..., flags: --reset, when: { reset: { refused: true } } }
    why, diff, log, ls, doctor, completion, help, lsp, compile: { classes: read-only }
    import: { operands: mention... }
    check:
      classes: read-only
      flags: --fix
      when:
        fix: { refused: true }
    fmt:
      refused: true
      flags: --check
      when:
        check: { refused: false, classes: read-only }
    run: { ordered: true, operands: command... }
    ratchet:
      operands: mention...
      commands:
        propose: {}
        review: { refused: true }
