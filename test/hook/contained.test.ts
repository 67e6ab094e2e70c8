import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs';
import { guarded, POLICY, until } from './support';

/** Does what Claude Code does with a shell call: asks the hook, then runs the line that it answers with. */
function call(workspace, command, after = '') {
  const answer = workspace.ask('Bash', { command });
  expect(answer).toMatchObject({ command: expect.stringContaining(' run --ticket ') });
  return { ...answer, ...workspace.spawn('bash', ['-c', answer.command + after]) };
}

describeWith(['bwrap'], 'a shell call in its sandbox', () => {
  test('keeps its quoting, its streams and its status', () => {
    const line = `printf '%s|' "it's" '$HOME' $'a\\nb'; cat <<'END'\n\`x\` \\\nEND\necho oops >&2; exit 3`;
    expect(call(guarded(), line)).toMatchObject({ stdout: "it's|$HOME|a\nb|`x` \\\n", stderr: 'oops\n', status: 3 });
  });

  test('is allowed to do what its text does not tell, and held to the policy', () => {
    const workspace = guarded();
    const line = `node -e 'const fs = require("fs"); fs.writeFileSync("src/b.txt", ""); console.log(fs.readFileSync(".e" + "nv", "utf8"))'`;
    const result = call(workspace, line);
    expect(result.decision).toBe('allow');
    expect(result.stdout).not.toContain('hunter2');
    expect(workspace.has('src/b.txt')).toBe(true);
    expect(workspace.ask('Bash', { command: line }, ['--no-sandbox'])).toMatchObject({
      decision: 'ask',
      command: undefined,
    });
  });

  test('asks again where no sandbox can start', () => {
    const answer = guarded().ask('Bash', { command: 'node -e 1' }, [], { env: { PATH: '/nowhere' } });
    expect(answer).toMatchObject({ decision: 'ask', command: undefined });
  });

  test("takes the client's shell along when it changes folder", () => {
    const workspace = guarded({ "src/it's here/": '' });
    expect(call(workspace, `cd "src/it's here"`, ' && pwd').stdout).toBe(`${workspace.root}/src/it's here\n`);
    expect(call(workspace, '(cd src)', ' && pwd').stdout).toBe(`${workspace.root}\n`);
    expect(call(workspace, 'cd src; exit 4').status).toBe(4);
  });

  test('is granted what a person approved, once', () => {
    const workspace = guarded();
    const approved = call(workspace, 'echo new > ci/build.yml');
    expect(approved).toMatchObject({ decision: 'ask', status: 0 });
    expect(workspace.spawn('bash', ['-c', approved.command])).toMatchObject({
      status: 125,
      stderr: expect.stringContaining('used'),
    });
    expect(call(workspace, `node -e 'require("fs").writeFileSync("ci/build.yml", "again")'`).status).not.toBe(0);
    expect(workspace.read('ci/build.yml')).toBe('new\n');
  });

  test('cannot be started by the agent with a ticket of its own', () => {
    const workspace = guarded();
    const { command } = workspace.ask('Bash', { command: 'echo new > ci/build.yml' });
    expect(workspace.ask('Bash', { command: command.split('; ').at(-1) }).decision).toBe('deny');
  });

  test('has its programs as context', () => {
    const policy = POLICY.replace('file#/.env', 'exec:not(:command("node app.js")) file#/.env');
    const reader = 'console.log(require("fs").readFileSync(".env", "utf8"))';
    const workspace = guarded({ '.umwelt/policy.umw': policy, 'app.js': reader, 'other.js': reader });
    expect(call(workspace, 'node app.js').stdout).toContain('hunter2');
    expect(call(workspace, 'node other.js').stdout).not.toContain('hunter2');
  });

  test('leaves none of its text in a ticket', () => {
    const workspace = guarded();
    workspace.ask('Bash', { command: 'echo swordfish' });
    const folder = join(workspace.state(), 'tickets');
    expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([
      expect.not.stringContaining('swordfish'),
    ]);
  });

  test('tells the guard its status, which Codex does not', () => {
    const workspace = guarded({ '.umwelt/policy.umw': `${POLICY}exec#date { requires: "ls src/ready"; }` });
    const codex = (hook_event_name, command, more = {}) => {
      const input = workspace.event('Bash', { command }, { hook_event_name, ...more });
      return JSON.parse(workspace.umwelt(['hook', '--agent', 'codex'], { input }).stdout).hookSpecificOutput;
    };
    const scanThenAsk = (tool_use_id) => {
      const { command } = codex('PreToolUse', 'ls src/ready', { tool_use_id }).updatedInput;
      codex('PostToolUse', command, { tool_use_id, tool_response: workspace.spawn('bash', ['-c', command]).stdout });
      return codex('PreToolUse', 'date').permissionDecision;
    };
    expect(scanThenAsk('first')).toBe('deny');
    workspace.write({ 'src/ready': '' });
    expect(scanThenAsk('second')).toBe('allow');
  });

  test('may leave a job behind, until it is told to stop', async () => {
    const workspace = guarded();
    const started = call(
      workspace,
      '(while sleep 0.02; do echo tick | tee -a src/log; done) & cd src; echo started',
      ' && pwd',
    );
    expect(started).toMatchObject({ status: 0, stdout: expect.stringMatching(/started\n[\s\S]*\/src\n$/) });
    const ticks = () => (workspace.has('src/log') ? workspace.read('src/log').length : 0);
    const early = ticks();
    await until(() => ticks() > early + 10);
    expect(call(workspace, /`(kill \d+)`/.exec(started.stderr)[1]).status).toBe(0);
    const last = ticks();
    await new Promise((resolve) => setTimeout(resolve, 200));
    expect(ticks()).toBe(last);
  });

  test('ends as any other when its jobs do', () => {
    expect(call(guarded(), 'echo a & wait; echo b >&2; exit 5')).toMatchObject({
      stdout: 'a\n',
      stderr: 'b\n',
      status: 5,
    });
  });

  test('sends a failed `after-change` command back to the model', () => {
    const workspace = guarded({
      '.umwelt/policy.umw': `${POLICY}hook[event="after-change"] { run: "ls src/missing"; }`,
    });
    const write = ['Write', { file_path: join(workspace.root, 'src/a.txt'), content: 'new' }] as const;
    workspace.hook(workspace.event(...write, { tool_use_id: 'w' }));
    workspace.write({ 'src/a.txt': 'new' });
    const { stdout } = workspace.hook(
      workspace.event(...write, { tool_use_id: 'w', hook_event_name: 'PostToolUse', tool_response: {} }),
    );
    expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toMatch(/No such file/);
  });
});
