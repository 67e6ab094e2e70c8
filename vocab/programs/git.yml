# docs/catalogue.md explains the keys.

git:
  own-options: true
  ordered: true
  flags: -v --version, -h --help, -P --no-pager, -p --paginate
  options:
    chdir: -C
    git-setting: -c
    programs: --config-env
    hazard: --git-dir, --work-tree
    hazard?: --exec-path
    text: --namespace, --attr-source
  always: { git-read: HEAD }
  operands: git-alias...
  commands:
    version, help, check-ref-format: { classes: read-only, always: {} }
    status, ls-tree, name-rev, show-ref, show-branch, count-objects, fsck, cherry: { classes: read-only }
    check-ignore, check-attr, var, verify-commit, verify-tag, merge-tree: { classes: read-only }
    shortlog, range-diff: { classes: read-only, options: { write: --output } }
    rev-list:
      classes: read-only
      flags:
        - --count
        - &walk --all, --reverse, --merges, --no-merges, --first-parent, --follow, -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 max-count
      options:
        write: --output
        text: -n --max-count, --max-parents, --grep, --author, --since, --until, --after, --before
      prints: git-hashes
      when:
        count: { prints: number }
    for-each-ref: { classes: read-only, options: { text: "--format, --sort, --count" }, prints: git-refs }
    merge-base, describe: { classes: read-only, prints: word }
    rev-parse:
      classes: read-only
      flags: --show-toplevel, --short, --verify, -q --quiet, --abbrev-ref, --symbolic-full-name
      prints: git-revision
      when:
        show-toplevel: { prints: git-root }
    ls-files:
      classes: read-only
      flags: -o --others, -i --ignored, --exclude-standard, --directory, -s -t -v -u --stage --full-name --eol --format
      prints: git-files
      when:
        stage, directory: { prints: unknown }
    diff, diff-tree, diff-index, diff-files, show, whatchanged: &diff
      classes: read-only
      always: { git-history: HEAD }
      flags:
        - --no-index, --name-only, --name-status, --stat, --numstat, --quiet, --cached --staged, --oneline
        - *walk
        - -p -u --patch --patch-with-stat --patch-with-raw -U --unified -c --cc --dd --binary --remerge-diff --diff-merges
      options:
        write: --output
        load: -O
        git-range: -L
        text: -S, -G, -I, -n --max-count, --grep, --author, --since, --until, --after, --before, --diff-filter
        text?: --format --pretty
      operands: git-show...
      when:
        name-only: { operands: text..., prints: git-files }
        name-status: { operands: text..., prints: unknown }
    log:
      <<: *diff
      operands: text...
      prints: git-log
      when:
        patch: { operands: git-show... }
        patch, name-only, name-status, stat, numstat, L: { prints: unknown }
    blame, annotate:
      classes: read-only
      always: { git-history: HEAD }
      options:
        text: -L, --since, --ignore-rev
        load: --contents, -S, --ignore-revs-file
      operands: git-show...
    cat-file: { classes: read-only, always: { git-history: HEAD }, operands: git-show... }
    hash-object:
      classes: read-only
      flags: --stdin, --stdin-paths
      operands: read...
      when:
        stdin-paths: { unknown: read }
    stripspace, interpret-trailers, mailinfo: { classes: read-only, operands: read... }
    grep:
      classes: read-only
      always: { git-history: HEAD }
      flags: --no-index, --untracked, --no-exclude-standard, -l --files-with-matches --name-only
      options:
        text: -e regexp, -A, -B, -C, -m --max-count, --max-depth, --threads
        load: -f file
        programs?: -O --open-files-in-pager
      operands: text git-search...
      when:
        regexp, file: { operands: git-search... }
        files-with-matches: { prints: git-files }
    archive:
      always: { git-history: HEAD }
      options:
        write: -o --output
        load: --add-file
        git-fetch: --remote
        launcher: --exec
        text: --format, --prefix
      operands: git-show...
    format-patch:
      always: { git-history: HEAD }
      flags: --stdout
      options:
        folder: -o --output-directory
        write: --output
      unknown: write
      when:
        stdout: { unknown: [] }
    bundle:
      always: { git-history: HEAD }
      operands: mention...
      commands:
        create: { operands: write text... }
    send-email, request-pull: { classes: publish, always: { git-history: HEAD }, outlet: true, unknown: connect }

    add stage:
      always: &changes { git-write: index }
      flags: -A --all, -u --update, -f --force, -p --patch, -i --interactive, -n --dry-run, -N --intent-to-add
      options:
        list: --pathspec-from-file
      operands: git-add...
    update-index:
      always: *changes
      flags: --stdin
      operands: mention...
      when:
        stdin: { unknown: read }
    commit:
      always: *changes
      flags: -a --all, --amend, -n --no-verify, --no-edit, --allow-empty, -s --signoff, -q --quiet
      options:
        text: -m --message, -C --reuse-message, -c --reedit-message, --author, --date, --fixup, --squash, --trailer, --cleanup
        text?: -S --gpg-sign, -u --untracked-files
        load: -F --file, -t --template
        list: --pathspec-from-file
      operands: mention...
    mv: { always: *changes, flags: -f --force, operands: move... }
    rm:
      always: *changes
      flags: --cached, -r recursive, -f --force, -n --dry-run
      options:
        list: --pathspec-from-file
      operands: git-remove...
      when:
        cached, dry-run: { operands: text... }
    clean:
      classes: destructive
      flags: -f --force, -d directories, -x -X ignored, -n --dry-run, -i --interactive
      options:
        text: -e --exclude
      operands: git-clean...
      default: .
      when:
        dry-run: { classes: read-only, operands: text... }
    checkout:
      always: *changes
      flags: -f --force, -p --patch, -t --track, --detach, --ours, --theirs
      options:
        text: -b -B --orphan branch, --conflict
        list: --pathspec-from-file
      operands: git-checkout...
      when:
        force: { classes: destructive }
    switch:
      always: *changes
      flags: -f --force --discard-changes, -d --detach, -t --track
      options:
        text: -c --create, -C --force-create, --orphan
      operands: git-switch...
      when:
        force: { classes: destructive }
    restore:
      classes: destructive
      always: *changes
      flags: -S --staged, -W --worktree, -p --patch
      options:
        text: -s --source
        list: --pathspec-from-file
      operands: git-restore...
      when:
        staged: { classes: [], operands: text... }
        worktree: { classes: destructive, operands: git-restore... }
    reset:
      always: *changes
      flags: --hard, --soft, --mixed, --merge, --keep, -p --patch, -q --quiet
      when:
        merge, keep: { operands: git-reset... }
        hard: { classes: destructive, operands: git-reset... }
    stash:
      always: *changes
      flags: -u --include-untracked, -a --all
      options:
        text: -m --message
        list: --pathspec-from-file
      operands: git-stash...
      commands:
        push, save: { operands: git-stash... }
        list: { classes: read-only, always: { git-read: HEAD }, options: { write: --output } }
        show: { classes: read-only, always: { git-history: HEAD }, options: { write: --output }, own-options: true }
        pop, apply: { always: *changes, operands: git-pick..., default: stash }
        drop, clear: { classes: destructive, always: *changes }
    merge:
      always: *changes
      flags: --abort, --continue, --no-ff, --ff-only, --squash, --no-verify
      options:
        text: -m --message, -s --strategy, -X --strategy-option
        load: -F --file
      operands: git-merge...
      default: "@{upstream}"
      when:
        abort, continue: { operands: git-reset..., default: HEAD }
    rebase:
      always: *changes
      flags: -i --interactive, --abort, --continue, --skip, --autosquash, --autostash, -f --force-rebase, --root
      options:
        shell: -x --exec
        git-switch: --onto
        text: -s --strategy, -X --strategy-option
      operands: git-rebase...
      default: "@{upstream}"
      when:
        abort, continue, skip: { default: ORIG_HEAD }
    cherry-pick, revert:
      always: *changes
      flags: --abort, --continue, --skip, -n --no-commit
      options:
        text: -m --mainline, -X --strategy-option, --strategy
      operands: git-pick...
    apply, am:
      always: *changes
      flags: --check, --stat, --numstat, --summary, --cached, --apply
      operands: read...
      unknown: write
      when:
        check, stat, numstat, summary, cached: { unknown: [] }
        apply: { unknown: write }
    read-tree, checkout-index, sparse-checkout, merge-file, rerere: { always: *changes, unknown: write }
    bisect:
      always: *changes
      unknown: write
      commands:
        log, terms: { classes: read-only, always: { git-read: HEAD } }
        run: { ordered: true, operands: command..., unknown: write }
    worktree:
      always: *changes
      flags: -f --force
      commands:
        list: { classes: read-only, always: { git-read: HEAD } }
        add: { options: { text: "-b -B branch, --reason" }, operands: folder text }
        remove: { classes: destructive, recursive: true, operands: delete }
        move: { operands: move... }
    submodule:
      always: *changes
      unknown: write connect
      commands:
        status, summary: { classes: read-only, always: { git-read: HEAD } }
        foreach: { ordered: true, operands: shell-words..., unknown: code }
    lfs: { always: *changes, operands: mention..., unknown: write connect }
    filter-branch, filter-repo: { classes: destructive, always: *changes, unknown: program }
    difftool, mergetool, instaweb, daemon, credential, hook, for-each-repo, maintenance: { unknown: program }

    branch:
      classes: read-only
      flags: >-
        -d --delete, -D force-delete, -f --force, -m --move, -M force-move, -c --copy, -C force-copy, -l --list, -a --all,
        -r --remotes, --show-current, --contains, --no-contains, --merged, --no-merged, --unset-upstream
      options:
        text: --sort, --format, --points-at, -u --set-upstream-to
      operands: git-name...
      prints: git-refs
      when:
        show-current: { prints: word }
        list, contains, no-contains, merged, no-merged: { operands: text... }
        force-delete: { implies: force delete, classes: destructive }
        force-move, force-copy: { implies: force }
        delete, set-upstream-to, unset-upstream: { always: *changes }
    tag:
      classes: read-only
      flags: -d --delete, -f --force, -l --list, -a --annotate, --contains, --merged, --points-at
      options:
        text: -m --message, -u --local-user, --sort, --format
        load: -F --file
      operands: git-name...
      when:
        list, contains, merged, points-at: { operands: text... }
    symbolic-ref: { classes: read-only, operands: text git-name, prints: word }
    notes: { always: *changes, options: { text: -m --message, load: -F --file } }
    reflog:
      classes: read-only
      options:
        write: --output
      commands:
        expire, delete: { classes: destructive, always: *changes }
    update-ref, replace, write-tree, commit-tree, pack-refs, repack: { always: *changes }
    gc, prune: { classes: destructive, always: *changes }
    init:
      always: {}
      options:
        text: -b --initial-branch, --object-format
        hazard: --template, --separate-git-dir
      operands: git-init
      default: .
    config:
      classes: read-only
      always: {}
      flags: >-
        --global, --system, --local, --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool, -l --list,
        --unset --unset-all --add --replace-all --rename-section --remove-section -e --edit change
      options:
        archive: -f --file
        text: --type, --default, --blob
      operands: git-config...
    remote:
      classes: read-only
      always: { git-read: config }
      commands:
        get-url: { classes: read-only }
        show: { operands: git-fetch... }
        update, prune, set-head: { always: *changes, operands: git-fetch... }
        add, remove rm, rename, set-url, set-branches: { always: { git-write: config } }

    fetch: &fetch
      always: *changes
      flags: --all, --multiple, -f --force, -p --prune, -t --tags
      options:
        launcher: --upload-pack
        text: --depth, --deepen, --shallow-since, -j --jobs, --filter, -o --server-option, -s --strategy, -X --strategy-option
      operands: git-fetch...
    pull: { <<: *fetch, unknown: write }
    ls-remote: { <<: *fetch, always: {} }
    clone:
      always: {}
      flags: --recurse-submodules --recursive
      options:
        launcher: -u --upload-pack
        git-setting: -c --config
        hazard: --template, --separate-git-dir
        text: -b --branch, -o --origin, --depth, --filter, -j --jobs, --reference, --shallow-since
      operands: git-clone...
      when:
        recurse-submodules: { unknown: connect }
    push send-pack:
      classes: publish
      always: { git-history: HEAD }
      flags: >-
        -f --force, --force-with-lease, --force-if-includes, -d --delete, -u --set-upstream, -n --dry-run, --all --branches,
        --mirror, --prune, --tags, --follow-tags, --no-verify, -q --quiet, -v --verbose
      options:
        git-repo: --repo
        launcher: --receive-pack --exec
        text: -o --push-option
      operands: git-push...
      when:
        mirror, force-with-lease: { implies: force }
        force, force-with-lease, delete, prune: { classes: publish destructive }
