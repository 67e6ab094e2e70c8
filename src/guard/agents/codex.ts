import type { ToolCall } from '../../effects/effect';
import type { Origin } from '../events';
import type { Adapter, Exchange } from './adapter';
import { hasOwnSandbox, refuseOddShell } from './codex-transcript';
import { feedback, originOf, prompt, sampleCall, sessionStart, unconcerned } from './common';
import {
  type Fields,
  object,
  optionalText,
  type Translation,
  text,
  textWithin,
  translate,
  withLiteralTilde,
} from './payload';

const TOOLS: Record<string, Translation> = {
  apply_patch: ['Edit', { command: 'patch' }],
  view_image: ['Read', { path: 'file_path' }],
  spawn_agent: ['Agent', { message: 'prompt', agent_type: 'subagent_type' }],
  send_input: ['SendMessage'],
  send_message: ['SendMessage'],
  resume_agent: ['SendMessage'],
  wait_agent: ['TaskOutput'],
  close_agent: ['TaskStop'],
  list_agents: ['ListAgents'],
  list_agent_models: ['ListAgents'],
  web_search: ['WebSearch'],
  tool_search: ['ToolSearch'],
  update_plan: ['TodoWrite'],
  request_user_input: ['AskUserQuestion'],
  list_mcp_resources: ['ListMcpResources'],
  read_mcp_resource: ['ReadMcpResource'],
};

function callOf(origin: Origin, payload: Fields): ToolCall {
  const { tool, input } = translate(TOOLS, text(payload, 'tool_name'), object(payload, 'tool_input'));
  return {
    tool,
    input: tool === 'Read' ? { ...input, file_path: withLiteralTilde(input.file_path) } : input,
    cwd: origin.cwd,
  };
}

function beforeTool(origin: Origin, payload: Fields): Exchange {
  const callId = optionalText(payload, 'tool_use_id');
  const call = callOf(origin, payload);
  const isShell = call.tool === 'Bash';
  if (isShell) refuseOddShell(origin, callId);
  return {
    event: {
      ...origin,
      kind: 'before-tool',
      call,
      callId,
      // Codex takes `ask` for a failed hook, and runs the call.
      canAsk: false,
      reportsResult: true,
      sandboxed: isShell && !hasOwnSandbox(origin),
    },
    answer: ({ decision, message, command }) => {
      // It also takes `allow` for a failed hook, unless that carries a rewrite.
      if (decision === 'allow' && command === undefined) return {};
      const output =
        decision === 'allow'
          ? { permissionDecision: 'allow', updatedInput: { ...call.input, command } }
          : { permissionDecision: 'deny', permissionDecisionReason: message };
      return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } };
    },
  };
}

function afterTool(origin: Origin, payload: Fields): Exchange {
  return {
    event: {
      ...origin,
      kind: 'after-tool',
      call: callOf(origin, payload),
      callId: optionalText(payload, 'tool_use_id'),
      output: textWithin(payload.tool_response),
      outputFiles: [],
      failed: false,
    },
    answer: (reply) => feedback('PostToolUse', reply),
  };
}

export const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  keepsDirectory: false,
  wiring: {
    file: '.codex/hooks.json',
    events: { before: ['PreToolUse', 'UserPromptSubmit', 'SessionStart'], after: ['PostToolUse'] },
    entry: (command, timeout) => ({ hooks: [{ type: 'command', command, timeout, onFailure: 'block' }] }),
    advice: 'Codex skips a hook until you trust it: start `codex` here and run `/hooks`',
  },
  sample: sampleCall('PreToolUse', 'Bash'),

  read(payload) {
    const name = text(payload, 'hook_event_name');
    const origin = originOf('codex', payload);
    switch (name) {
      case 'PreToolUse':
        return beforeTool(origin, payload);
      case 'PostToolUse':
        return afterTool(origin, payload);
      case 'UserPromptSubmit':
        return prompt(origin, payload);
      case 'SessionStart':
        return sessionStart(origin, payload);
      default:
        return unconcerned(payload, name);
    }
  },
};
