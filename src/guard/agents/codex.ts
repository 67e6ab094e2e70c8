import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { ToolCall } from '../../effects/effect';
import { Failure } from '../../system/failure';
import { entryAt } from '../../system/files';
import type { Origin } from '../events';
import type { Adapter, Exchange } from './adapter';
import { feedback, originOf, prompt, sampleCall, sessionStart, unconcerned } from './common';
import { type Fields, object, optionalText, type Translation, text, textWithin, translate } from './payload';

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
const SYSTEM_SHELL = /^(\/usr)?\/bin\/(ba|da|z)?sh$|^(ba|z)?sh$/;

/** The payload of the transcript's last record that holds `mark`. Within JSON strings quotes are escaped, so none can fake one. */
function lastRecord(transcript: string | undefined, mark: string): Fields | undefined {
  if (!transcript || !entryAt(transcript)?.isFile()) return undefined;
  const descriptor = openSync(transcript, 'r');
  try {
    const { size } = fstatSync(descriptor);
    for (let length = 1 << 16; ; length *= 8) {
      const tail = Buffer.allocUnsafe(Math.min(length, size));
      readSync(descriptor, tail, 0, tail.length, size - tail.length);
      const found = tail.lastIndexOf(mark);
      const start = found < 0 ? 0 : tail.lastIndexOf('\n', found) + 1;
      if (start === 0 && tail.length < size) continue;
      const end = tail.indexOf('\n', found);
      return found < 0 || end < 0 ? undefined : JSON.parse(tail.toString('utf8', start, end)).payload;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Ours cannot start inside the client's, which keeps the state folder read-only. */
function hasOwnSandbox({ transcript }: Origin): boolean {
  const type = optionalText(lastRecord(transcript, '"sandbox_policy":{')?.sandbox_policy, 'type');
  return type === 'read-only' || type === 'workspace-write';
}

/** The model may name any program as the shell for its line, and the payload leaves that out. It would run unsandboxed. */
function refuseOddShell({ transcript }: Origin, callId: string | undefined): void {
  const record = lastRecord(transcript, `"call_id":${JSON.stringify(callId)}`);
  const shell = optionalText(JSON.parse(optionalText(record, 'arguments') ?? '{}'), 'shell');
  if (shell === undefined || SYSTEM_SHELL.test(shell)) return;
  throw new Failure(`\`${shell}\` is not one of the system's shells`, 'have the agent leave `shell` out of the call');
}

function callOf(origin: Origin, payload: Fields): ToolCall {
  return { ...translate(TOOLS, text(payload, 'tool_name'), object(payload, 'tool_input')), cwd: origin.cwd };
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
