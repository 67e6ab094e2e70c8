# What `import` and `compile --target claude-settings` must know about Claude Code, as seen in version 2.1.358.

# Commands that it runs without asking, whatever its allow list says. Only a deny rule stops them.
runs-unasked: >-
  arch, base64, basename, cal, cat, cd, cmp, column, comm, cut, date, df, diff, dirname, du, echo, egrep, expand, expr,
  false, fd, fdfind, fgrep, file, find, fmt, fold, free, grep, groups, head, help, hexdump, history, hostname, id,
  ifconfig, jq, locale, ls, lsof, man, md5sum, netstat, nl, nproc, numfmt, od, paste, pgrep, pr, printf, ps, pwd,
  readlink, realpath, rev, rg, sed, seq, sha1sum, sha256sum, sleep, sort, ss, stat, strings, tac, tail, test, tput, tr,
  tree, true, tsort, type, uname, unexpand, uniq, uptime, wc, which, whoami, xargs,
  git blame, git branch, git cat-file, git config --get, git describe, git diff, git for-each-ref, git grep, git log,
  git ls-files, git ls-remote, git merge-base, git reflog, git remote, git rev-list, git rev-parse, git shortlog,
  git show, git stash list, git stash show, git status, git tag, git worktree list,
  docker images, docker inspect, docker logs, docker ps, ip addr,
  node --version, node -v, python --version, python3 --version, claude --help

# The tools that `Read(…)` and `Edit(…)` rules govern.
readers: Read, Grep, Glob, LSP
editors: Edit, Write, NotebookEdit

# Tools that an allow rule may name whole, since they take no path, host or command.
self-contained: Agent, Skill, WebSearch

# Its other tools. Many need no permission, so each that the policy does not allow is denied by name.
others: >-
  Bash, Monitor, PowerShell, WebFetch, Artifact, Workflow, CronCreate, CronDelete, CronList, RemoteTrigger, ScheduleWakeup,
  EnterWorktree, ExitWorktree, EnterPlanMode, ExitPlanMode, AskUserQuestion, ListAgents, SendMessage, ReportFindings,
  ListMcpResourcesTool, ReadMcpResourceTool, ToolSearch, TodoWrite, TaskCreate, TaskGet, TaskList, TaskUpdate, TaskOutput,
  TaskStop

# Tools that never prompt, or prompt for what they touch, which other rules decide.
unprompted-tools: >-
  Read, Grep, Glob, Edit, MultiEdit, Write, NotebookEdit, Bash, WebFetch, Agent, Task, TodoWrite, TaskCreate, TaskGet,
  TaskList, TaskUpdate, TaskOutput, TaskStop, AskUserQuestion, EnterPlanMode, ToolSearch

# The part of `runs-unasked` that an import grants, for as long as a command only reads.
unprompted-programs: ls, cat, echo, pwd, head, tail, grep, find, wc, which, diff, stat, du, cd, git

# A restriction on the first tool of a family holds for the others too.
families: Edit MultiEdit Write NotebookEdit, Read Grep, Bash Monitor, Agent Task, Task Agent

# It guards these whatever is allowed, because programs read them when they start.
settings-folders: .claude, .vscode, .idea, .husky
start-up-files: .bashrc, .bash_profile, .zshrc, .zprofile, .profile, .gitconfig, .gitmodules, .ripgreprc, .mcp.json
