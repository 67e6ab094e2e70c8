import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { AGENT_NAMES, adapterFor } from '../../../src/guard/agents/index';
import { parsePayload } from '../../../src/guard/agents/payload';
import { Failure } from '../../../src/system/failure';
import { scratchFolder, writeTree } from '../../support/scratch';

// Captured from the real clients, and named `<agent>-<event>-<tool>`.
const FIXTURES = join(__dirname, 'fixtures');
const NAMES = readdirSync(FIXTURES).map((file) => file.replace('.json', ''));
const PROJECT = '/home/dev/project';

const payloadOf = (name) => JSON.parse(readFileSync(join(FIXTURES, `${name}.json`), 'utf8'));
const adapterOf = (name) => adapterFor(name.split('-')[0].replace('claude', 'claude-code'));
const read = (name, changes = {}, workspace = PROJECT) =>
  adapterOf(name).read({ ...payloadOf(name), ...changes }, workspace);

describe('reading', () => {
  test.each([
    [
      'claude-PreToolUse-Read_subagent',
      { call: { tool: 'Read' }, subagent: 'general-purpose', model: 'claude-opus-5-6' },
    ],
    ['claude-PreToolUse-Monitor', { call: { tool: 'Monitor' }, sandboxed: true }],
    ['claude-PreSkillShellCommand-Bash', { kind: 'before-tool', sandboxed: false, reportsResult: false }],
    ['claude-PostToolUse-Bash', { output: 'alpha\nbeta', exitStatus: 0, failed: false, callId: 'call_2_1' }],
    ['claude-PostToolUseFailure-Bash', { output: 'Exit code 3\nalpha\ngamma', exitStatus: 3, failed: true }],
    ['claude-PostToolUse-Bash_background', { exitStatus: undefined, outputFiles: [expect.stringMatching(/output$/)] }],
    ['claude-InstructionsLoaded-none', { kind: 'file-loaded', path: `${PROJECT}/src/a.ts` }],
    ['claude-SessionStart-fork', { kind: 'session-start', source: 'fork' }],
    ['codex-PreToolUse-apply_patch', { call: { tool: 'Edit', input: { patch: expect.any(String) } }, canAsk: false }],
    ['codex-PreToolUse-spawn_agent', { call: { tool: 'Agent', input: { prompt: 'SUBTASK_ go' } } }],
    ['codex-PostToolUse-Bash_exit3', { output: 'alpha\ngamma\n' }],
    ['gemini-BeforeTool-mcp_demo_echo', { call: { tool: 'mcp__demo__echo' }, canAsk: false }],
    ['gemini-BeforeTool-list_directory', { call: { tool: 'Glob', input: { path: 'src' } } }],
    ['gemini-BeforeTool-invoke_agent', { call: { tool: 'Agent', input: { subagent_type: 'generalist' } } }],
    ['gemini-AfterTool-run_shell_command', { exitStatus: 0, failed: false }],
    ['gemini-AfterTool-run_shell_command_exit3', { exitStatus: 3, failed: true }],
    ['gemini-BeforeAgent-none', { kind: 'prompt', text: 'go' }],
    [
      'copilot-preToolUse-create',
      { call: { tool: 'Write', input: { file_path: `${PROJECT}/new.txt`, content: 'hello\n' } } },
    ],
    ['copilot-preToolUse-demo-echo', { call: { tool: 'mcp__demo__echo' } }],
    ['copilot-preToolUse-bash_subagent', { parentSession: 'cd88932c-2015-45b3-9cbb-decb16c3d7f3' }],
    ['copilot-postToolUse-bash_exit3', { kind: 'after-tool', exitStatus: 3, failed: true }],
    ['copilot-PreToolUse-Read_claudeformat', { call: { tool: 'Read', input: { file_path: `${PROJECT}/notes.txt` } } }],
  ])('%s', (name, expected) => expect(read(name).event).toMatchObject(expected));

  test.each(NAMES.filter((name) => /-(PreToolUse|BeforeTool)-/i.test(name)))(
    '%s is a call with a Claude Code name',
    (name) => {
      expect(read(name).event).toMatchObject({
        kind: 'before-tool',
        call: { tool: expect.stringMatching(/^([A-Z]|mcp__)/) },
      });
    },
  );

  test.each(NAMES.filter((name) => /-(Subagent|PreCompact|PostToolBatch|PermissionRequest)/i.test(name)))(
    '%s is ignored',
    (name) => {
      expect(read(name)).toBeUndefined();
    },
  );

  test("Gemini's `dir_path` is where the line runs", () => {
    const { event } = read('gemini-BeforeTool-run_shell_command', {
      tool_input: { command: 'ls', dir_path: '../other' },
    });
    expect(event).toMatchObject({ call: { cwd: '/home/dev/other' } });
  });

  test('a field that the client ignores does not change what is judged', () => {
    const inputOf = (name, changes) => read(name, changes).event.call.input;
    expect(inputOf('copilot-preToolUse-view', { toolArgs: { path: '.env', file_path: 'a' } })).toEqual({
      file_path: '.env',
    });
    expect(inputOf('copilot-preToolUse-grep', { toolArgs: { path: 'src' } })).toEqual({ path: ['.', 'src'] });
    expect(inputOf('gemini-BeforeTool-grep_search', { tool_input: { path: 'src', glob: '*.md' } })).toEqual({});
  });

  test("Copilot's MCP servers may have dashes in their names", () => {
    const workspace = writeTree(scratchFolder(), { '.mcp.json': '{"mcpServers": {"my-db": {}}}' });
    const { event } = read('copilot-preToolUse-demo-echo', { toolName: 'my-db-drop-table' }, workspace);
    expect(event.call.tool).toBe('mcp__my-db__drop-table');
  });

  test("a client's own sandbox takes the place of ours", () => {
    const turn = (type) => `${JSON.stringify({ type: 'turn_context', payload: { sandbox_policy: { type } } })}\n`;
    const chatter = `${JSON.stringify({ payload: { text: turn('read-only').repeat(3000) } })}\n`;
    const folder = writeTree(scratchFolder(), {
      '.claude/settings.json': '{"sandbox": {"enabled": true}}',
      on: turn('danger-full-access') + turn('workspace-write') + chatter,
      off: turn('workspace-write') + turn('danger-full-access') + chatter,
    });
    expect(read('claude-PreToolUse-Bash', {}, folder).event.sandboxed).toBe(false);
    expect(read('codex-PreToolUse-Bash', { transcript_path: join(folder, 'on') }).event.sandboxed).toBe(false);
    expect(read('codex-PreToolUse-Bash', { transcript_path: join(folder, 'off') }).event.sandboxed).toBe(true);
  });
});

describe('answering', () => {
  const specific = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
  const allow = { decision: 'allow' };
  const deny = { decision: 'deny', message: 'no' };
  const ask = { decision: 'ask', message: 'no' };
  const denied = { permissionDecision: 'deny', permissionDecisionReason: 'no' };

  test.each([
    ['claude-PreToolUse-Bash', allow, specific({ permissionDecision: 'allow' })],
    ['claude-PreToolUse-Bash', { ...allow, observed: true }, {}],
    ['claude-PreToolUse-Bash', deny, specific(denied)],
    [
      'claude-PreToolUse-Bash_background',
      { ...ask, command: 'x' },
      specific({ ...denied, permissionDecision: 'ask', updatedInput: { command: 'x', run_in_background: true } }),
    ],
    ['codex-PreToolUse-Bash', allow, {}],
    [
      'codex-PreToolUse-Bash',
      { ...allow, command: 'x' },
      specific({ permissionDecision: 'allow', updatedInput: { command: 'x' } }),
    ],
    ['codex-PreToolUse-Bash', { ...ask, command: 'x' }, specific(denied)],
    ['gemini-BeforeTool-run_shell_command', allow, {}],
    ['gemini-BeforeTool-run_shell_command', ask, { decision: 'deny', reason: 'no' }],
    ['copilot-preToolUse-bash', allow, {}],
    ['copilot-preToolUse-bash', deny, denied],
    ['copilot-preToolUse-bash', { ...allow, command: 'x' }, { modifiedArgs: { command: 'x', description: 'test' } }],
    ['claude-UserPromptSubmit-none', { ...deny, broken: true }, { systemMessage: 'no' }],
    ['codex-PostToolUse-Bash', deny, { decision: 'block', reason: 'no' }],
  ])('%s with %j', (name, reply, expected) => expect(read(name).answer(reply)).toEqual(expected));

  test("Claude Code keeps the prompts that are not about permission, and plan mode's", () => {
    expect(read('claude-PreToolUse-Bash', { tool_name: 'ExitPlanMode' }).answer(allow)).toEqual({});
    const planning = read('claude-PreToolUse-Bash', { permission_mode: 'plan' });
    expect(planning.answer(allow)).toEqual({});
    expect(planning.answer({ ...allow, readOnly: true })).toEqual(specific({ permissionDecision: 'allow' }));
  });

  test('a result that could not be recorded is withheld from Claude Code', () => {
    const answer = read('claude-PostToolUse-Read').answer(deny);
    expect(answer).toMatchObject({
      hookSpecificOutput: { updatedToolOutput: { type: 'text', file: { content: '' } } },
    });
  });

  test("Copilot running Claude Code's hook is never told `allow`, and is judged only once", () => {
    const payload = payloadOf('copilot-PreToolUse-Bash_claudeformat');
    const exchange = adapterFor('claude-code').read(payload, PROJECT);
    expect(exchange.answer(allow)).toEqual({});
    expect(exchange.answer(deny)).toEqual(specific(denied));
    const both = writeTree(scratchFolder(), { '.github/hooks/umwelt.json': '{"hooks": {"preToolUse": [{}]}}' });
    expect(adapterFor('claude-code').read(payload, both)).toBeUndefined();
  });
});

describe('malformed payloads', () => {
  test.each([
    ['', /not JSON/],
    ['{"secret": hunter2}', /^the hook's payload is not JSON$/],
    ['[]', /not a JSON object/],
    [`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, /nests more than/],
  ])('%#', (text, message) => expect(() => parsePayload(Buffer.from(text))).toThrow(message));

  test("no adapter takes another client's call for an event to ignore", () => {
    for (const adapter of AGENT_NAMES.map(adapterFor)) {
      for (const other of AGENT_NAMES.map(adapterFor)) {
        const attempt = () => adapter.read({ ...other.sample('ls', PROJECT, 's') }, PROJECT)?.event.kind;
        let kind;
        try {
          kind = attempt();
        } catch (error) {
          kind = error instanceof Failure && 'refused';
        }
        expect(['before-tool', 'refused']).toContain(kind);
      }
    }
  });

  test('a damaged call is refused with a message, or is still judged', () => {
    const calls = NAMES.filter((name) => /-(PreToolUse|BeforeTool)-/i.test(name));
    const damaged = fc.property(
      fc.constantFrom(...calls),
      fc.nat(),
      fc.option(fc.jsonValue(), { nil: undefined }),
      (name, pick, value) => {
        const payload = payloadOf(name);
        const keys = Object.keys(payload);
        const bytes = Buffer.from(JSON.stringify({ ...payload, [keys[pick % keys.length]]: value }));
        try {
          return adapterOf(name).read(parsePayload(bytes), PROJECT).event.kind === 'before-tool';
        } catch (error) {
          return error instanceof Failure;
        }
      },
    );
    fc.assert(damaged, { seed: 4, numRuns: 3000 });
  });
});
