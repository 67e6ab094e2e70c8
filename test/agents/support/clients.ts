import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeTree } from '../../support/scratch';
import { mockModel, PROTOCOLS } from './model';

const installed = (path) => join(process.env.UMWELT_CLIENTS, 'node_modules', path);
/** How long one turn may take. */
const STALL_MS = 180_000;
const KEY = 'not-a-real-key';

/** How to start each client against a mock model, and how its model spells a shell call and a file write. */
export const CLIENTS = {
  'claude-code': {
    protocol: PROTOCOLS.anthropic,
    shell: (command, more = {}) => ({ tool: 'Bash', input: { command, ...more } }),
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
    launch: ({ url }) => ({
      program: installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
      args: [
        ...['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
        ...['--permission-mode', 'default', '--permission-prompt-tool', 'stdio'],
      ],
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
      converse: answerPrompts,
    }),
  },

  codex: {
    protocol: PROTOCOLS.responses,
    shell: (cmd, more = {}) => ({ tool: 'exec_command', input: { cmd, ...more } }),
    write: (path, content) => ({
      tool: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`,
    }),
    launch: ({ url, prompt, workspace }) => {
      const config = `model = "gpt-5.5"
model_provider = "mock"
sandbox_mode = "danger-full-access"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
[projects."${workspace.root}"]
trust_level = "trusted"
`;
      writeTree(workspace.home, { '.codex/config.toml': config });
      return {
        program: installed('.bin/codex'),
        args: ['exec', '--json', '--dangerously-bypass-hook-trust', prompt],
        env: { MOCK_KEY: KEY },
      };
    },
  },

  gemini: {
    protocol: PROTOCOLS.gemini,
    shell: (command, more = {}) => ({ tool: 'run_shell_command', input: { command, ...more } }),
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    launch: ({ url, prompt, workspace }) => {
      const settings = { security: { auth: { selectedType: 'gemini-api-key' } } };
      writeTree(workspace.home, { '.gemini/settings.json': JSON.stringify(settings) });
      return {
        program: installed('.bin/gemini'),
        args: ['-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '-o', 'stream-json', '-p', prompt],
        env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      };
    },
  },

  copilot: {
    protocol: PROTOCOLS.chat,
    shell: (command, more = {}) => ({ tool: 'bash', input: { command, description: 'run', ...more } }),
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
    launch: ({ url, prompt }) => ({
      program: installed('.bin/copilot'),
      args: ['-p', prompt, '--allow-all-tools'],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: 'gpt-4.1',
        GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true',
      },
    }),
  },
};

/** Plays the person in front of Claude Code: sends the prompt, and answers and records each permission prompt. */
function answerPrompts(child, { prompt, approve, prompts }) {
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  send({ type: 'user', message: { role: 'user', content: prompt } });
  createInterface(child.stdout).on('line', (line) => {
    const { type, request, request_id } = JSON.parse(line);
    if (type === 'result') child.stdin.end();
    if (type !== 'control_request') return;
    prompts.push(request);
    const response = approve
      ? { behavior: 'allow', updatedInput: request.input }
      : { behavior: 'deny', message: 'the person said no' };
    send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  });
}

/** Runs one session of a real client in a scratch workspace, with `mockModel` playing the script. */
export async function drive(agent, workspace, script, { prompt = 'go', approve = false, args = [], env = {} } = {}) {
  let pending;
  const stalled = setTimeout(() => child.kill('SIGKILL'), STALL_MS);
  const model = await mockModel(CLIENTS[agent].protocol, script, (calls) => {
    pending = calls;
    stalled.refresh();
    if (process.env.UMWELT_DEBUG)
      process.stderr.write(`${JSON.stringify([new Date(), model.results.at(-1), calls])}\n`);
  });
  const launch = CLIENTS[agent].launch({ url: model.url, prompt, workspace });
  const child = spawn(launch.program, [...launch.args, ...args], {
    cwd: workspace.root,
    env: { ...workspace.env, SHELL: '/bin/bash', ...launch.env, ...env },
  });
  const prompts = [];
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  if (launch.converse) launch.converse(child, { prompt, approve, prompts });
  else child.stdin.end();
  const [status] = await once(child, 'exit');
  clearTimeout(stalled);
  model.close();
  if (status !== 0)
    throw new Error(`${agent} ended with ${status} at ${JSON.stringify(pending)}:\n${output.slice(-2000)}`);
  return { results: model.results, prompts, output, lastRequest: model.lastRequest() };
}
