# Package managers. Their registries are the user's choice, so which host they contact is never assumed.
# docs/catalogue.md explains the keys.

npm:
  flags: -g --global, -f --force, -v --version, -h --help, -y --yes, -D --save-dev, -s --silent, --ignore-scripts, --dry-run, --offline
  options:
    chdir: -C --prefix
    url: --registry, --proxy, --https-proxy
    launcher: --script-shell, --git, --editor, --browser
    node-options: --node-options
    hazard: --userconfig, --globalconfig
    text: -w --workspace, --loglevel, --tag, --omit, --include, --access, --otp, --cache, --depth
  operands: mention...
  opaque: true
  commands:
    test t tst, start, stop, restart, run run-script rum urn, rebuild rb: &script { operands: mention... }
    ls list ll la, explain why, root, prefix, bin, help, fund, query, sbom, get:
      &look { classes: read-only, opaque: false }
    view info show v, outdated, search, audit, ping, whoami, doctor, diff: &ask { unknown: connect }
    install i add in ins inst insta instal isnt isnta isntal isntall, ci clean-install ic install-clean, update up upgrade udpate:
      &install { classes: install, operands: package..., unknown: connect }
    install-test it, install-ci-test cit, uninstall remove rm r un unlink, dedupe ddp, prune, link ln:
      { classes: install, operands: package..., unknown: connect }
    publish pu pub publ publi publis:
      &publish { classes: publish, always: { git-add: . }, operands: mention..., outlet: true, unknown: connect }
    unpublish, deprecate, dist-tag, owner, access, token, team, org, login, adduser, logout:
      &account { classes: publish, outlet: true, unknown: connect }
    pack: { always: { git-add: . }, unknown: write }
    exec x: &exec
      ordered: true
      flags: --no --no-install no-install
      options:
        shell: -c --call
        package: -p --package
      operands: packaged...
    explore, edit: { unknown: program }
    init create innit: { always: { change: package.json }, operands: generator... }
    version: { operands: bump... }
    cache: { operands: mention... }
    set: { always: { change: ~/.npmrc } }
    config c:
      always: { change: ~/.npmrc }
      commands:
        get, list ls: { classes: read-only, opaque: false, always: {} }
    pkg:
      always: { change: package.json }
      commands:
        get: { classes: read-only, opaque: false, always: { load: package.json } }
npx, pnpx, bunx:
  <<: *exec
  style: exact
  opaque: true
pnpm, yarn:
  style: exact
  flags: -g --global, -v --version, -h --help, -D --save-dev
  options:
    chdir: -C --dir --cwd
    url: --registry
    text: -F --filter, --reporter, --loglevel, --tag, --access
  # A word that is no subcommand is a script or a program of the project's.
  operands: module...
  opaque: true
  commands: &managers
    test t, start, build: *script
    run: { ordered: true, operands: module... }
    list ls, why, root, bin: *look
    view info, outdated, audit: *ask
    install i, add, update up upgrade, remove rm uninstall, dedupe, link, import: *install
    publish: *publish
    login, logout, owner, npm: *account
    exec: { ordered: true, options: { shell-words...: -c --shell-mode }, operands: command... }
    dlx x: *exec
    create, init: { always: { change: package.json }, operands: generator... }
    workspace: { ordered: true, operands: text again... }
    config: { unknown: write }
bun:
  like: node
  commands: *managers

pip:
  style: gnu
  flags: -V --version, -h --help, -U --upgrade, --user
  options:
    load: -r --requirement, -c --constraint
    package: -e --editable, -f --find-links
    url: -i --index-url, --extra-index-url, --proxy
    folder: -t --target, --prefix, --root, -d --dest, -w --wheel-dir
    change: --log, --report
  operands: mention...
  opaque: true
  commands:
    list, show, freeze, check, help, debug, inspect: *look
    install, download, wheel: *install
    uninstall: { classes: install }
    index, search: *ask
    cache, config: { unknown: write }
uv:
  style: exact
  flags: -V --version, -h --help
  options:
    chdir: --directory
    url: --index-url, --extra-index-url, --default-index
    load: --env-file, -r --requirement --requirements, --with-requirements
    text: -p --python, --project, --package, --extra, --group, --only-group, --no-group, --color, --cache-dir, --index
  operands: mention...
  opaque: true
  commands:
    run:
      ordered: true
      options:
        package: -w --with, --with-editable
        module...: -m --module
      operands: python-command...
      when:
        with: { classes: install, unknown: connect }
    add, remove, sync, lock, build, python, self: *install
    tree, version, export, help, cache, init: *script
    venv: { operands: folder, default: .venv }
    publish: *publish
    pip:
      operands: mention...
      commands:
        list, show, freeze, check, tree: *look
        install, sync, compile, uninstall: *install
    tool:
      <<: *install
      commands:
        run: &fetched
          classes: install
          ordered: true
          options:
            package: --from --spec, --with
            text: -p --python
          operands: command...
          unknown: connect
uvx: { <<: *fetched, style: exact, opaque: true }
pipx:
  <<: *install
  opaque: true
  commands:
    list: *look
    run: *fetched
poetry, pdm, pipenv, hatch, rye, conda, mamba, micromamba, pixi:
  style: exact
  options:
    chdir: -C --directory
    text: -n --name, -p --prefix, -e --environment
  operands: mention...
  opaque: true
  commands:
    run: { ordered: true, operands: python-command... }
    shell: { unknown: program }
    list, show, info, check: *look
    install, add, update, upgrade, remove, uninstall, sync, lock, create: *install
    publish, upload: *publish
twine, flit: { <<: *publish, opaque: true }

cargo:
  style: exact
  flags: -V --version, -h --help
  options:
    chdir: -C
    hazard: --config
    load: --manifest-path
    folder: --target-dir
    url: --git, --index
    text: -p --package, -F --features, --bin, --example, --test, --target, --profile, -j --jobs, --color, -Z
  operands: mention...
  opaque: true
  commands:
    build b, check c, test t, run r, bench, doc d, clippy, fmt, fix, clean, tree, metadata: *script
    install, add, remove rm, update, fetch, vendor, uninstall: *install
    publish: *publish
    yank, owner, login: *account
    new, init: { operands: folder }
rustup: { <<: *install, opaque: true }
go:
  style: words
  options:
    chdir: -C
    write: -o, -coverprofile, -cpuprofile, -memprofile
    launcher: -exec, -toolexec, -vettool
    text: -run, -bench, -count, -timeout, -tags, -ldflags, -gcflags, -p, -mod
  operands: mention...
  opaque: true
  commands:
    build, test, run, vet, fmt, generate, list, doc, clean, tool, work: *script
    version: *look
    env: { flags: -w -u write, when: { write: { unknown: write } } }
    get, install: *install
    mod:
      operands: mention...
      commands:
        download, tidy, vendor: *install
gem, composer:
  operands: mention...
  opaque: true
  commands:
    list, show: *look
    install, update, require, uninstall, remove: *install
    push: *publish
    exec: { ordered: true, operands: command... }
bundle, bundler: { like: gem }
brew:
  operands: mention...
  opaque: true
  commands:
    list ls, info, config: *look
    install, reinstall, upgrade, update, uninstall remove rm, tap: *install
apt, apt-get, dnf, yum, apk, pacman, zypper, snap, dpkg:
  classes: install privileged
  operands: mention...
  opaque: true
  unknown: connect
  commands:
    list, show, search, policy: *look
