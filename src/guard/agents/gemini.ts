import { resolve } from 'node:path';
import type { ToolCall } from '../../effects/effect';
import type { Origin } from '../events';
import type { Adapter, Exchange } from './adapter';
import { feedback, originOf, prompt, sampleCall, sessionStart, unconcerned } from './common';
import { addressesIn, pathsFor, pinnedPath } from './gemini-paths';
import { refuseOption, searchOf } from './gemini-search';
import { type Fields, isFields, object, optionalText, type Translation, text, textWithin, translate } from './payload';

const TOOLS: Record<string, Translation> = {
  run_shell_command: ['Bash', { is_background: 'run_in_background' }],
  read_file: ['Read'],
  read_many_files: ['Read', { include: 'globs' }],
  write_file: ['Write'],
  replace: ['Edit'],
  grep_search: ['Grep', { dir_path: 'path', include_pattern: 'glob' }],
  glob: ['Glob', { dir_path: 'path' }],
  list_directory: ['Glob', { dir_path: 'path' }],
  web_fetch: ['WebFetch'],
  google_web_search: ['WebSearch'],
  invoke_agent: ['Agent', { agent_name: 'subagent_type' }],
  activate_skill: ['Skill', { name: 'skill' }],
  ask_user: ['AskUserQuestion'],
  enter_plan_mode: ['EnterPlanMode'],
  exit_plan_mode: ['ExitPlanMode'],
  list_background_processes: ['TaskOutput'],
  read_background_output: ['TaskOutput'],
  list_mcp_resources: ['ListMcpResources'],
  read_mcp_resource: ['ReadMcpResource'],
  get_internal_docs: ['ToolSearch'],
};
const BOOKKEEPING = /^(write_todos|update_topic|complete_task|tracker_\w+)$/;

/** The input with all that the client may make of its paths and addresses. */
function widened(tool: string, input: Fields, cwd: string): Fields {
  if (tool === 'WebFetch') return { ...input, url: addressesIn(input) };
  const field = tool === 'Grep' ? 'path' : 'file_path';
  const path = optionalText(input, field);
  const paths = path === undefined ? [] : pathsFor(path, cwd);
  const mended = paths.some((each) => each !== path) ? { ...input, [field]: paths } : input;
  return tool === 'Grep' ? searchOf(mended, cwd) : mended;
}

function callOf({ cwd }: Origin, payload: Fields): ToolCall {
  const name = text(payload, 'tool_name');
  const input = object(payload, 'tool_input');
  if (isFields(payload.mcp_context)) {
    const { mcp_context: mcp } = payload;
    return { tool: `mcp__${text(mcp, 'server_name')}__${text(mcp, 'tool_name')}`, input, cwd };
  }
  if (BOOKKEEPING.test(name)) return { tool: 'TodoWrite', input, cwd };
  if (!Object.hasOwn(TOOLS, name)) return { tool: name, input, cwd };
  // The client ignores these, so they must not narrow the search that we judge.
  const { path: _path, glob: _glob, type: _type, ...own } = input;
  const folder = name === 'run_shell_command' ? optionalText(input, 'dir_path') : undefined;
  const { tool, input: renamed } = translate(TOOLS, name, own);
  return { tool, input: widened(tool, renamed, cwd), cwd: resolve(cwd, folder ?? '.') };
}

function beforeTool(origin: Origin, payload: Fields): Exchange {
  const call = callOf(origin, payload);
  if (call.tool === 'Grep') refuseOption(call.input, call.cwd);
  const input = object(payload, 'tool_input');
  const pinned = call.tool === 'Edit' ? pinnedPath(input, call.cwd) : undefined;
  // The client puts this in place of the whole input.
  const changed = (fields: Fields): object => ({ hookSpecificOutput: { tool_input: { ...input, ...fields } } });
  return {
    // Gemini CLI's `ask` overrides the user's deny rules, and hangs where there is no terminal.
    event: {
      ...origin,
      kind: 'before-tool',
      call,
      canAsk: false,
      reportsResult: true,
      sandboxed: call.tool === 'Bash',
    },
    answer: ({ decision, message, command, observed }) => {
      if (decision !== 'allow') return { decision: 'deny', reason: message };
      if (pinned !== undefined && !observed) return changed({ file_path: pinned });
      return command === undefined ? {} : changed({ command });
    },
  };
}

/** The client ends a finished command's result with its status, unless that is 0, and then its process group. */
function exitStatusOf(output: string): number | undefined {
  if (/^(Signal|Error): /m.test(output)) return undefined;
  const ending = /(?:\nExit Code: (\d+))?(?:\nBackground PIDs: .*)?\nProcess Group PGID: \d+(?:\n<\/\w+>)?(?:\n\n.*)?$/;
  const found = ending.exec(output.slice(-500));
  return found ? Number(found[1] ?? 0) : undefined;
}

function afterTool(origin: Origin, payload: Fields): Exchange {
  const call = callOf(origin, payload);
  const response = object(payload, 'tool_response');
  const output = textWithin(response.llmContent);
  const exitStatus = call.tool === 'Bash' ? exitStatusOf(output) : undefined;
  const failed = Boolean(response.error || exitStatus);
  return {
    event: { ...origin, kind: 'after-tool', call, output, outputFiles: [], failed, exitStatus },
    answer: (reply) => feedback('AfterTool', reply),
  };
}

export const gemini: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  keepsDirectory: false,
  wiring: {
    file: '.gemini/settings.json',
    allowsComments: true,
    events: { before: ['BeforeTool', 'BeforeAgent', 'SessionStart'], after: ['AfterTool'] },
    entry: (command, seconds) => ({ hooks: [{ name: 'umwelt', type: 'command', command, timeout: seconds * 1000 }] }),
    offSwitch: {
      files: ['.gemini/settings.json', '~/.gemini/settings.json'],
      key: 'hooksConfig.enabled',
      value: false,
    },
    advice: "Gemini CLI runs a project's hooks only in a folder that you have trusted",
  },
  sample: sampleCall('BeforeTool', 'run_shell_command'),

  read(payload) {
    const name = text(payload, 'hook_event_name');
    const origin = originOf('gemini', payload);
    switch (name) {
      case 'BeforeTool':
        return beforeTool(origin, payload);
      case 'AfterTool':
        return afterTool(origin, payload);
      case 'BeforeAgent':
        return prompt(origin, payload);
      case 'SessionStart':
        return sessionStart(origin, payload);
      default:
        return unconcerned(payload, name);
    }
  },
};
