import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { adapterFor } from '../../src/guard/agents/index';
import { workspaceWith } from '../support/workspace';

export const POLICY = `tool.builtin { allow: true; }
file { visible: true; }
file#/.env { visible: false; justification: "no secrets"; }
dir#/src { editable: true; }
dir#/ci { editable: ask; }
exec { allow: true; }
`;

/** A workspace under POLICY, with ways to call its hook as Claude Code would. */
export function guarded(tree = {}) {
  const workspace = workspaceWith({
    '.umwelt/policy.umw': POLICY,
    '.env': 'KEY=hunter2hunter2\n',
    'src/a.txt': 'alpha\n',
    'ci/build.yml': '',
    ...tree,
  });
  const event = (tool_name, tool_input, more = {}) =>
    JSON.stringify({
      session_id: 's',
      cwd: workspace.root,
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input,
      ...more,
    });
  const hook = (input, args = [], options = {}) =>
    workspace.umwelt(['hook', '--agent', 'claude-code', ...args], { input, ...options });
  return {
    ...workspace,
    event,
    hook,
    /** The answer to a call. */
    ask: (tool, input, args = [], options = {}) => outputOf(hook(event(tool, input), args, options)),
    state: () => {
      const folder = join(workspace.home, '.local/state/umwelt');
      return join(
        folder,
        readdirSync(folder).find((name) => name.startsWith('work-')),
      );
    },
    /** Installs the hook, and gives the shell command that the client would run before a tool. */
    install: (agent = 'claude-code', ...args) => {
      expect(workspace.umwelt(['install', '--agent', agent, ...args])).toMatchObject({ status: 0 });
      const { file, events } = adapterFor(agent).wiring;
      const entry = JSON.parse(workspace.read(file)).hooks[events.before[0]].at(-1);
      return entry.command ?? entry.hooks[0].command;
    },
    start: (program, args, input) => {
      const child = spawn(program, args, { cwd: workspace.root, env: workspace.env });
      child.stdin.on('error', () => {});
      if (input !== undefined) child.stdin.end(input);
      const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
      return { child, result: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
    },
  };
}

export function outputOf({ status, stdout, stderr }) {
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const { permissionDecision, permissionDecisionReason, updatedInput } = JSON.parse(stdout).hookSpecificOutput ?? {};
  return { decision: permissionDecision, reason: permissionDecisionReason, command: updatedInput?.command };
}

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 1500) throw new Error(`never came true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
