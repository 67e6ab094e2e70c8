# Each table but `file-types` lists a role or kind, then the names that have it. A name may start or end with `*`.

# Variables that change what later programs do.
variables:
  text: GIT_CONFIG_NOSYSTEM
  hazard: >-
    PATH path HOME SHELL ENV BASH_ENV ZDOTDIR PS4 PROMPT_COMMAND SHELLOPTS BASHOPTS BASH_ALIASES BASH_CMDS BASH_FUNC_*
    GLOBIGNORE POSIXLY_CORRECT LD_* DYLD_* GCONV_PATH HOSTALIASES XDG_CONFIG_HOME XDG_STATE_HOME UMWELT_*
    GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_EXEC_PATH GIT_TEMPLATE_DIR GIT_OBJECT_DIRECTORY
    GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_ALLOW_PROTOCOL CURL_HOME WGETRC SYSTEM_WGETRC RIPGREP_CONFIG_PATH GREP_OPTIONS
    TAR_OPTIONS TAPE ZIPOPT UNZIP UNZIPOPT SIMPLE_BACKUP_SUFFIX PERL5OPT PERL5DB RUBYOPT PYTHONSTARTUP PYTHONHOME
    PYTHONINSPECT PYTEST_ADDOPTS JAVA_TOOL_OPTIONS _JAVA_OPTIONS MAKEFLAGS MAKEFILES GOFLAGS GH_CONFIG_DIR
    npm_config_script_shell npm_config_node_options npm_config_userconfig npm_config_git npm_config_prefix
    NPM_CONFIG_SCRIPT_SHELL NPM_CONFIG_NODE_OPTIONS NPM_CONFIG_USERCONFIG NPM_CONFIG_GIT NPM_CONFIG_PREFIX
  programs: GIT_CONFIG*
  launcher: >-
    PAGER *_PAGER MANPAGER EDITOR *_EDITOR VISUAL BROWSER LESSOPEN LESSCLOSE GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF
    GIT_PROXY_COMMAND *_ASKPASS RSYNC_RSH RUSTC_WRAPPER
  node-options: NODE_OPTIONS
  url: >-
    http_proxy https_proxy all_proxy ftp_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY FTP_PROXY npm_config_registry
    NPM_CONFIG_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL UV_INDEX_URL GH_HOST
  log: GIT_TRACE* GIT_INDEX_FILE SSLKEYLOGFILE HISTFILE

# The settings of `pytest -o`, and the kinds of `--cov-report`, that name a file or more options.
pytest-settings:
  hazard: addopts
  change: cache_dir html annotate
  write: log_file xml json lcov markdown

# What `git -c` may set, in lower case. Any other setting may run code.
git-settings:
  launcher: core.pager pager.* core.editor sequence.editor core.sshcommand core.askpass diff.external gpg.program
  programs: alias.* remote.* url.* include* push.* branch.* core.worktree
  url: http.proxy
  text: >-
    user.* author.* committer.* color.* advice.* column.* log.* status.* grep.* init.defaultbranch commit.gpgsign
    tag.gpgsign core.quotepath core.autocrlf core.safecrlf core.eol core.filemode core.abbrev core.whitespace
    core.longpaths core.ignorecase diff.noprefix diff.renames diff.algorithm diff.context diff.renamelimit
    diff.mnemonicprefix merge.conflictstyle merge.ff pull.rebase pull.ff rebase.autostash rebase.autosquash gc.auto
    safe.directory protocol.version

# The types of `rg -t` and the Grep tool. A type that is not here narrows nothing.
file-types:
  c: "*.[chH] *.[chH].in *.cats"
  cpp: "*.[ChH] *.cc *.[ch]pp *.[ch]xx *.hh *.inl *.in"
  cs: "*.cs"
  csharp: "*.cs"
  css: "*.css *.scss"
  go: "*.go"
  html: "*.htm *.html *.ejs"
  java: "*.java *.jsp *.jspx *.properties"
  js: "*.js *.jsx *.vue *.cjs *.mjs"
  json: "*.json *.sarif composer.lock"
  kotlin: "*.kt *.kts"
  markdown: "*.markdown *.md *.mdown *.mdwn *.mkd *.mkdn *.mdx"
  md: "*.markdown *.md *.mdown *.mdwn *.mkd *.mkdn *.mdx"
  php: "*.php *.php[3-8] *.pht *.phtml"
  py: "*.py *.pyi"
  python: "*.py *.pyi"
  ruby: "*.rb *.rbw *.rake *.gemspec Gemfile Rakefile config.ru .irbrc"
  rust: "*.rs"
  sql: "*.sql *.psql"
  swift: "*.swift"
  toml: "*.toml Cargo.lock"
  ts: "*.ts *.tsx *.cts *.mts"
  typescript: "*.ts *.tsx *.cts *.mts"
  txt: "*.txt"
  yaml: "*.yaml *.yml"

# Words in the name of a tool that nothing describes. The most destructive one decides.
verbs:
  read: get read show find grep describe inspect lookup explain
  # These may be nouns, so they count only at the start.
  leading-read: list ls view search glob count stat status info tree peek preview diff compare cat head tail
  connect: fetch download navigate browse visit crawl scrape request http curl ping connect clone pull
  write: >-
    write create add append insert put post set update edit modify change patch replace save store move rename mv copy
    mkdir make upload send push publish submit merge commit apply import sync assign approve close enable disable
    mark reply comment click type fill press toggle upsert deploy install restore revert checkout grant
  code: run exec execute eval evaluate query sql invoke call launch spawn start shell bash command
  delete: delete remove rm drop destroy purge clear erase wipe truncate unlink kill terminate reset revoke prune trash

# Words in the name of such a tool's argument.
arguments:
  path: path file filename filepath pathname dir directory directories folder cwd root notebook attachment
  source: source src from input old
  destination: destination dest dst to output out new save
  url: url uri endpoint link href host hostname domain
  shell: command cmd
  text: content contents text body message title description query pattern regex prompt comment summary string code sql
