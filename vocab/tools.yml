# The agents' own tools, by Claude Code's names. docs/catalogue.md explains the keys.

Bash:
  input: { command: shell }
  needs: command
Monitor:
  input: { command: shell, ws.url: url }
  needs: command ws.url
PowerShell:
  unknown: program

Read:
  input: { file_path: load, path: load, globs: read-glob }
  needs: file_path path globs
NotebookRead:
  input: { notebook_path: load }
  needs: notebook_path
LSP:
  input: { filePath: load }
Grep:
  input: { glob: globs, type: file-type, path: read }
  defaults: { path: . }
  recursive: true
  skips: git ignored
  when:
    no_ignore: { skips: git }
    follow: { follows: true }
# These give only names, which are never hidden.
Glob, LS: {}

Write:
  input: { file_path: write }
  needs: file_path
Edit, MultiEdit:
  input: { file_path: change, patch: patch }
  needs: file_path patch
NotebookEdit:
  input: { notebook_path: change }
  needs: notebook_path

WebFetch:
  input: { url: url, prompt: prompt }
  needs: url prompt
WebSearch:
  outlet: true
ListMcpResources, ListMcpResourcesTool: {}
ReadMcpResource, ReadMcpResourceTool:
  input: { uri: resource }
  outlet: true
Artifact:
  input: { file_path: load, file_paths: load, out_dir: change }
  outlet: true
  unknown: connect

Agent, Task:
  target: subagent_type
  defaults: { subagent_type: general-purpose }
  when:
    isolation=remote: { outlet: true, unknown: operation }
Skill:
  target: skill
SlashCommand:
  target: command

# These start work that the hook may never see.
Workflow:
  input: { scriptPath: load }
  unknown: code
CronCreate, RemoteTrigger:
  outlet: true
  unknown: operation
EnterWorktree, ExitWorktree:
  always: { git-write: index }
  when:
    discard_changes: { unknown: delete }

# The agent's own bookkeeping.
TodoWrite, TodoRead, TaskCreate, TaskGet, TaskList, TaskUpdate, TaskOutput, TaskStop, BashOutput, KillShell, KillBash:
  {}
AskUserQuestion, EnterPlanMode, ExitPlanMode, ToolSearch, SendMessage, StructuredOutput, CronList, CronDelete: {}
ListAgents, ReportFindings, ScheduleWakeup: {}
