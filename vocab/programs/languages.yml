# Interpreters, compilers, test runners and linters. docs/catalogue.md explains the keys.

node, nodejs, tsx, ts-node, vite-node:
  classes: interpreter
  style: exact
  ordered: true
  flags: >-
    -v --version, -h --help, -c --check, -i --interactive, --test, --watch, --inspect, --inspect-brk, --no-warnings,
    --no-deprecation, --trace-warnings, --enable-source-maps, --experimental-vm-modules, --experimental-strip-types, --expose-gc
  options:
    code: -e --eval, -p --print
    preload: -r --require, --import, --loader --experimental-loader, --test-reporter
    load: --env-file, --env-file-if-exists, --tsconfig, -P --project
    log: --test-reporter-destination, --redirect-warnings
    text: -C --conditions, --input-type, --test-name-pattern, --test-concurrency, --test-timeout, --title, --watch-path, --run
  operands: program...
  stdin: code
  opaque: true
  when:
    eval, print, run: { operands: mention..., stdin: text }
    test: { operands: mention..., stdin: text }
    interactive: { unknown: code }
python, pypy, py:
  classes: interpreter
  style: exact
  ordered: true
  flags: -V --version, -h --help, -i interactive
  options:
    code mention...: -c command
    module...: -m module
    text: -W, -X, --check-hash-based-pycs
  operands: program...
  stdin: code
  opaque: true
  when:
    command, module: { stdin: text }
    interactive: { unknown: code }
# Modules of Python's own that take code or reach the network.
timeit, pdb, code, asyncio, ipython: { classes: interpreter, unknown: code }
http.server: { unknown: read connect }
json.tool: { options: { text: --indent }, operands: read write }
venv, virtualenv: { options: { text: "-p --python, --prompt" }, operands: folder..., opaque: true }
perl:
  classes: interpreter
  style: exact
  ordered: true
  flags: -v --version
  options:
    code: -e -E eval
    code?: -M -m module
    text?: -i in-place, -F, -I, -x, -C, -d
  operands: program...
  stdin: code
  opaque: true
  when:
    eval: { operands: mention..., stdin: text }
    in-place: { operands: rewrite... }
lua, luajit, Rscript, julia, osascript, elixir, groovy, swift:
  classes: interpreter
  style: exact
  ordered: true
  flags: -v --version
  options:
    code: -e -E --eval
    text: -I, -r, -l
  operands: program...
  stdin: code
  opaque: true
  when:
    eval: { operands: mention..., stdin: text }
ruby:
  like: lua
  options:
    text?: -i in-place
  when:
    in-place: { operands: rewrite... }
php:
  like: lua
  options:
    code: -r -B -R -E eval
    script: -f eval
    text: -d, -S eval
deno:
  classes: interpreter
  operands: program...
  stdin: code
  opaque: true
  commands:
    run, serve: { classes: interpreter, ordered: true, operands: program... }
    eval, repl: { classes: interpreter, unknown: code }
    test, check, lint, task, bench, doc, info: { operands: mention... }
    fmt: { operands: mention... }
    install, add, cache: { classes: install, unknown: connect }
    publish: { classes: publish, outlet: true, unknown: connect }
java, kotlin, scala, dotnet: { classes: interpreter, style: words, operands: mention..., opaque: true }

cc, gcc, g++, c++, clang, clang++, rustc, javac, as, ld:
  style: exact
  options:
    write: -o --output
    hazard: -wrapper, -fplugin
    text: -I, -L, -D, -l, -x, -W, -f, -O, -m, --edition
  operands: mention...
  opaque: true
make, gmake:
  local: true
  options:
    chdir: -C --directory
    script: -f --file --makefile
    code: -E --eval
    text: -I --include-dir, -o --old-file, -W --what-if
  operands: make...
  opaque: true
just, task, ninja, cmake, ctest, meson, bazel, rake, tox, nox, turbo, nx, pre-commit:
  { style: exact, operands: mention..., opaque: true }
mvn, mvnw, gradle, gradlew:
  local: true
  style: exact
  operands: mention...
  opaque: true
  commands:
    deploy, publish: { classes: publish, outlet: true, unknown: connect }

pytest py.test:
  style: exact
  options:
    text: -k, -m, -n --numprocesses, -p, -W, -r, --tb, --maxfail, --durations, --deselect, --ignore, --timeout, --rootdir
    pytest-setting: -o --override-ini, --cov-report
    load: -c --config-file
    write: --junitxml --junit-xml, --log-file, --html, --report-log
    clear: --basetemp
    log?: --debug
  operands: mention...
  opaque: true
jest, vitest, mocha, ava, playwright, cypress, rspec, phpunit:
  style: exact
  options:
    text: -t --testNamePattern, -g --grep, --reporter
    write: --outputFile
  operands: mention...
  opaque: true
coverage:
  operands: mention...
  opaque: true
  commands:
    run: { like: python }
tsc:
  style: words
  options:
    folder: --outDir
    write: --outFile
  operands: mention...
  opaque: true
mypy, pyright, flake8, pylint, shellcheck, golangci-lint, vite, next, webpack, esbuild, rollup, uvicorn, flask, gitleaks:
  { style: exact, operands: mention..., opaque: true }

# Formatters rewrite the files that they are given.
prettier, eslint, stylelint, gofmt, goimports, shfmt, clang-format, autopep8, rubocop:
  style: exact
  flags: -w -i --write --fix --in-place
  options:
    load: --config, --ignore-path
    write: -o --output-file
  operands: mention...
  opaque: true
  when:
    write: { operands: rewrite... }
black, isort, rustfmt:
  style: exact
  flags: --check --check-only, --diff
  options:
    text: -l --line-length, -t --target-version, --profile, --edition, --exclude
    load: --config
  operands: rewrite...
  opaque: true
  when:
    check, diff: { operands: mention... }
ruff, biome:
  style: exact
  flags: --fix --write --apply, --check, --diff
  options:
    text: --select, --ignore, --exclude, --line-length, --output-format
    mention: --config
    write: -o --output-file
  operands: mention...
  opaque: true
  when:
    fix: { operands: rewrite... }
  commands:
    check, lint, ci: { operands: mention... }
    format:
      operands: rewrite...
      when:
        check, diff: { operands: mention... }
