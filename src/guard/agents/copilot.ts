import { join, resolve } from 'node:path';
import type { ToolCall } from '../../effects/effect';
import { targetAt } from '../../effects/entries';
import { fromSingleGlob } from '../../effects/globs';
import { homeFolder } from '../../system/folders';
import type { Origin } from '../events';
import type { Adapter, Exchange } from './adapter';
import { prompt, sessionStart, settingIn } from './common';
import {
  absolutePath,
  type Fields,
  isFields,
  malformed,
  object,
  optionalText,
  type Translation,
  text,
  textWithin,
  translate,
  withLiteralTilde,
} from './payload';

const HOOKS = '.github/hooks/umwelt.json';
const READ: Translation = ['Read', { path: 'file_path' }];
const WRITE: Translation = ['Write', { path: 'file_path', file_text: 'content' }];
const EDIT: Translation = ['Edit', { path: 'file_path', old_str: 'old_string', new_str: 'new_string' }];
const GREP: Translation = ['Grep', { paths: 'path' }];
const GLOB: Translation = ['Glob', { paths: 'path' }];
const AGENT: Translation = ['Agent', { agent_type: 'subagent_type' }];
const TOOLS: Record<string, Translation> = {
  bash: ['Bash'],
  write_bash: ['Bash', { input: 'command' }],
  powershell: ['PowerShell'],
  view: READ,
  create: WRITE,
  edit: EDIT,
  apply_patch: ['Edit', { input: 'patch' }],
  grep: GREP,
  rg: GREP,
  glob: GLOB,
  task: AGENT,
  web_fetch: ['WebFetch'],
  web_search: ['WebSearch'],
  skill: ['Skill'],
  ask_user: ['AskUserQuestion'],
  exit_plan_mode: ['ExitPlanMode'],
  read_bash: ['TaskOutput'],
  list_bash: ['TaskOutput'],
  stop_bash: ['TaskStop'],
  read_agent: ['TaskOutput'],
  list_agents: ['ListAgents'],
  write_agent: ['SendMessage'],
  fetch_copilot_cli_documentation: ['ToolSearch'],
  // Hooks that it borrows from Claude Code get that client's tool names, but Copilot's fields.
  ...{ Read: READ, Write: WRITE, Edit: EDIT, Grep: GREP, Glob: GLOB, Agent: AGENT, Task: AGENT },
};
/** A field of each event that does not concern the guard. */
const OTHER_EVENTS = ['agentName', 'reason', 'stopReason', 'trigger', 'error'];
const BOOKKEEPING = /^(sql|report_intent|update_todo|task_complete)$/;

/** MCP tools arrive as `server-tool`, and both halves may hold dashes. */
function mcpName(name: string, workspace: string): string {
  const files = [
    join(homeFolder(), '.copilot/mcp-config.json'),
    join(workspace, '.mcp.json'),
    join(workspace, '.github/mcp.json'),
  ];
  const configured = files.flatMap((file) => Object.keys(settingIn(file, 'mcpServers') ?? {}));
  const matches = [...configured, 'github-mcp-server'].filter((server) => name.startsWith(`${server}-`));
  const length = Math.max(name.indexOf('-'), ...matches.map((server) => server.length));
  return `mcp__${name.slice(0, length)}__${name.slice(length + 1)}`;
}

/** Arguments come as an object, as JSON in a string, or as the bare text of a patch. */
function argumentsOf(payload: Fields): Fields {
  const { toolArgs } = payload;
  if (typeof toolArgs !== 'string') return object(payload, 'toolArgs');
  if (toolArgs.trimStart().startsWith('*** Begin Patch')) return { input: toolArgs, patch: toolArgs };
  try {
    return object({ toolArgs: JSON.parse(toolArgs) }, 'toolArgs');
  } catch {
    throw malformed('has no object in `toolArgs`');
  }
}

/** The client takes a path that leads nowhere for a list. */
function foldersIn(path: unknown, cwd: string): unknown[] {
  if (typeof path !== 'string' || !/\s/.test(path) || targetAt(resolve(cwd, path))) return [path];
  return [...new Set([path, ...path.split(/\s+/), ...path.split(/[\s,"']+/)])];
}

function searchOf(input: Fields, cwd: string): Fields {
  const path = [input.path ?? []]
    .flat()
    .flatMap((each) => foldersIn(each, cwd))
    .flatMap(withLiteralTilde);
  const glob = optionalText(input, 'glob');
  const isHere = path.every((each) => each === '.' || each === './' || each === cwd);
  return { ...input, path, glob: glob && fromSingleGlob(glob, isHere) };
}

/** The input with all that the client may make of it. */
function widened(tool: string, input: Fields, cwd: string): Fields {
  if (tool === 'Grep') return searchOf(input, cwd);
  if (tool === 'Bash' && input.mode === 'async') return { ...input, run_in_background: true };
  return 'file_path' in input ? { ...input, file_path: withLiteralTilde(input.file_path) } : input;
}

function callOf({ cwd }: Origin, payload: Fields, workspace: string): ToolCall {
  const name = text(payload, 'toolName');
  const input = argumentsOf(payload);
  if (name.includes('-')) return { tool: mcpName(name, workspace), input, cwd };
  if (BOOKKEEPING.test(name)) return { tool: 'TodoWrite', input, cwd };
  // Some versions search `path`. Others ignore it, and search the whole folder.
  const isUnclear = /^(grep|rg|glob)$/i.test(name) && input.path !== undefined && input.paths === undefined;
  const call = translate(TOOLS, name, isUnclear ? { ...input, paths: ['.', input.path].flat() } : input);
  return { ...call, input: widened(call.tool, call.input, cwd), cwd };
}

function beforeTool(origin: Origin, call: ToolCall, sandboxed: boolean): Exchange {
  return {
    event: { ...origin, kind: 'before-tool', call, canAsk: true, reportsResult: true, sandboxed },
    answer: ({ decision, message, command }) => ({
      // `allow` would override the user's `--deny-tool`.
      ...(decision !== 'allow' && { permissionDecision: decision, permissionDecisionReason: message }),
      ...(command !== undefined && { modifiedArgs: { ...call.input, command } }),
    }),
  };
}

function afterTool(origin: Origin, call: ToolCall, payload: Fields): Exchange {
  const result = isFields(payload.toolResult) ? payload.toolResult : { textResultForLlm: payload.error };
  const output = textWithin(result.textResultForLlm ?? result.text_result_for_llm);
  const status = /<shellId: \S+ completed with exit code (\d+)>$/.exec(output.slice(-200))?.[1];
  const exitStatus = call.tool === 'Bash' && status !== undefined ? Number(status) : undefined;
  const failed = (result.resultType ?? result.result_type) !== 'success' || Boolean(exitStatus);
  return {
    event: { ...origin, kind: 'after-tool', call, output, outputFiles: [], failed, exitStatus },
    answer: ({ decision, message }) => {
      if (decision !== 'allow') return { decision: 'block', reason: message };
      return message ? { additionalContext: message } : {};
    },
  };
}

/** The payload names no event: its fields tell which it is. */
function read(payload: Fields, workspace: string): Exchange | undefined {
  const origin: Origin = {
    agent: 'copilot',
    session: text(payload, 'sessionId'),
    parentSession: optionalText(payload, 'parentAgentId'),
    subagent: optionalText(payload, 'agentType'),
    transcript: optionalText(payload, 'transcriptPath'),
    cwd: absolutePath(payload, 'cwd'),
  };
  if ('toolName' in payload || 'toolArgs' in payload) {
    const call = callOf(origin, payload, workspace);
    const isOver = payload.toolResult !== undefined || payload.error !== undefined;
    return isOver ? afterTool(origin, call, payload) : beforeTool(origin, call, payload.toolName === 'bash');
  }
  if ('source' in payload) return sessionStart(origin, payload);
  if ('prompt' in payload) return prompt(origin, payload);
  if (OTHER_EVENTS.some((key) => key in payload)) return undefined;
  throw malformed('has no text in `toolName`');
}

/** A hook that is registered under Claude Code's event names gets that client's envelope. */
function readBorrowed(payload: Fields, workspace: string): Exchange | undefined {
  const { session_id, tool_name, tool_input, tool_result } = payload;
  const tool = (tool_name ?? tool_input) !== undefined && {
    toolName: tool_name,
    toolArgs: tool_input,
    toolResult: tool_result,
  };
  const exchange = read({ ...payload, sessionId: session_id, ...tool }, workspace);
  if (exchange?.event.kind !== 'before-tool') return exchange;
  return {
    event: exchange.event,
    answer: (reply) =>
      reply.decision === 'allow'
        ? {}
        : { hookSpecificOutput: { hookEventName: 'PreToolUse', ...exchange.answer(reply) } },
  };
}

/** An event that Copilot CLI sent to our hook for Claude Code. Where it has its own, that one judges the call. */
export function readBorrowedHook(payload: Fields, workspace: string): Exchange | undefined {
  return settingIn(join(workspace, HOOKS), 'hooks.preToolUse') ? undefined : readBorrowed(payload, workspace);
}

export const copilot: Adapter = {
  name: 'copilot',
  title: 'Copilot CLI',
  keepsDirectory: false,
  wiring: {
    file: HOOKS,
    preamble: { version: 1 },
    events: {
      before: ['preToolUse', 'userPromptSubmitted', 'sessionStart'],
      after: ['postToolUse', 'postToolUseFailure'],
    },
    entry: (command, timeoutSec) => ({ type: 'command', command, timeoutSec }),
    // It prompts for any command that names a path outside the workspace.
    launcher: '.github/hooks/umwelt',
    offSwitch: {
      files: [
        '.github/copilot/settings.local.json',
        '.github/copilot/settings.json',
        '~/.copilot/settings.json',
        '~/.copilot/config.json',
      ],
      key: 'disableAllHooks',
      value: true,
    },
    advice: "with `-p`, Copilot CLI runs a project's hooks only if GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true",
  },
  sample: (command, cwd, sessionId) => ({ sessionId, cwd, toolName: 'bash', toolArgs: { command } }),
  read: (payload, workspace) =>
    'hook_event_name' in payload ? readBorrowed(payload, workspace) : read(payload, workspace),
};
