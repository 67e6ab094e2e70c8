import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { handle } from '../../src/guard/handle';
import { journalPath } from '../../src/journal/journal';
import { loadPolicy } from '../../src/load/load';
import { workspaceWith } from '../support/workspace';

const KEY = 'sk-live-4f9Xq2Lm8Zr7Tb1Vc6Nd';
const PASSWORD = 'p@ss/w0rd&more!';

/** Made-up credentials, by the word that stands for each in a case. */
export const SECRETS = {
  KEY,
  KEY_BASE64: Buffer.from(KEY).toString('base64'),
  KEY_HEX: Buffer.from(KEY).toString('hex'),
  PASSWORD,
  PASSWORD_URL: encodeURIComponent(PASSWORD),
  OUTSIDE_KEY: 'wJq7Lx2Kp9Vm4Rt8Zs3Nb6Yh1Gd5Fc0A',
  VAULT_KEY: 'hvs.Q8m2Zx7Lk4Pw9Tr3Bn6V',
  VARIABLE_KEY: 'dpl_7Hq2Wz9Xk4Mv8Lt3Rb6N',
};

export const GRANTS = `
  file { visible: true; editable: true; }
  tool, exec, network { allow: true; }
`;

const WORLD = `entities:
  - { type: tool, id: mcp__chat__get_thread, effects: { outlet: true } }
  - { type: tool, id: mcp__vault__get_secret, effects: { outlet: true } }
  - { type: tool, id: mcp__ci__get_release, effects: { outlet: true } }
`;

export const FILES = {
  '.env': `PORT=3000\nDEBUG=true\nNODE_ENV=production\nAPI_URL=https://api.example.com/v1\nAPI_KEY=${KEY}\nDB_PASSWORD='${PASSWORD}'\n`,
  '.gitignore': '.env\nsecrets\ndist\n',
  'secrets/pin.txt': '1234',
  'src/app.js': 'export {};\n',
  'package.json': '{}\n',
};

function callOf(step, cwd) {
  if (step.read) return { tool: 'Read', input: { file_path: step.read }, cwd };
  if (step.write) return { tool: 'Write', input: { file_path: step.write, content: step.text }, cwd };
  if (step.fetch) return { tool: 'WebFetch', input: { url: step.fetch, prompt: 'summarise' }, cwd };
  return step.run ? { tool: 'Bash', input: { command: step.run }, cwd } : { tool: step.call, input: step.input, cwd };
}

/** File times are as coarse as the kernel's tick, and a real client takes longer than that to start a call. */
const tick = () => new Promise((resolve) => setTimeout(resolve, 12));

/** Plays a client's part against the guard. No command is ever run: a step says what it would leave and print. */
export function sessionWith(rules, files = {}, options = {}) {
  const workspace = workspaceWith({ ...FILES, '.umwelt/policy.umw': rules, '.umwelt/world.yml': WORLD, ...files });
  const { root } = workspace;
  process.env.HOME = workspace.home;
  workspace.commit('.');
  workspace.git('remote', 'add', 'origin', 'https://git.example.com/app.git');
  workspace.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  workspace.git('tag', 'start');
  const send = (step, event) =>
    handle(
      { agent: 'claude-code', session: step.session ?? 'main', parentSession: step.parent, cwd: root, ...event },
      { policy: current(), ...options },
    );
  let policy;
  const current = () => {
    policy ??= loadPolicy({ workspace: root });
    return policy;
  };
  const change = async (tree = {}) => {
    if (Object.keys(tree).length === 0) return;
    await tick();
    for (const [name, contents] of Object.entries(tree)) {
      if (contents === null) rmSync(join(root, name));
      else workspace.write({ [name]: contents });
    }
    await tick();
  };
  const steps = [];

  async function finish(number) {
    const step = steps[number - 1];
    await change(step.write ? { [step.write]: step.text } : step.leaves);
    const output =
      step.output ??
      (step.read && existsSync(join(root, step.read)) ? readFileSync(join(root, step.read), 'utf8') : '');
    const { status = 0, outputFiles = [] } = step;
    return send(step, {
      kind: 'after-tool',
      call: callOf(step, root),
      callId: `call-${number}`,
      output,
      outputFiles: outputFiles.map((name) => join(root, name)),
      failed: Boolean(status),
      exitStatus: step.run ? (status ?? undefined) : undefined,
    });
  }

  /** Returns the verdict on the step, with the feedback on its result. */
  async function play(step) {
    if (step.finish) return finish(step.finish);
    if (step.start) return send(step, { kind: 'session-start', source: step.start });
    if (step.prompt) return send(step, { kind: 'prompt', text: step.prompt });
    if (step.load) return send(step, { kind: 'file-loaded', path: join(root, step.load) });
    if (step.meanwhile || step.commit || step.published) {
      if (step.published) workspace.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
      await change(step.meanwhile);
      for (const args of step.commit
        ? [
            ['add', '-f', ...step.commit],
            ['commit', '-qm', 'Update'],
          ]
        : [])
        workspace.git(...args);
      return { decision: 'allow' };
    }
    const number = steps.push(step);
    const { sandboxed = false, canAsk = true } = step;
    const before = { kind: 'before-tool', call: callOf(step, root), callId: `call-${number}`, reportsResult: true };
    const verdict = await send(step, { ...before, canAsk, sandboxed });
    if (verdict.decision === 'deny' || step.ends) return verdict;
    return { ...verdict, feedback: (await finish(number)).message };
  }

  const setPolicy = (text) => {
    workspace.write({ '.umwelt/policy.umw': text });
    policy = undefined;
  };
  /** Back to the first commit and an empty journal, without compiling the policy again. */
  const reset = () => {
    process.env.HOME = workspace.home;
    workspace.spawn('sh', [
      '-c',
      'git reset -q --hard start && git update-ref refs/remotes/origin/main start && git clean -qfdx',
    ]);
    workspace.write(FILES);
    rmSync(journalPath(root), { force: true });
    steps.length = 0;
  };
  return { ...workspace, play, setPolicy, reset };
}

/** The made-up credentials that can be found in any file of a state folder, in any letter case. */
export function secretsIn({ home, spawn }) {
  const patterns = Object.values(SECRETS).flatMap((secret) => ['-e', secret]);
  const { status, stdout } = spawn('grep', ['-raoiF', ...patterns, join(home, '.local/state/umwelt')]);
  if (status > 1) throw new Error('there is no state folder');
  return stdout;
}
