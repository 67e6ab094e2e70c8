import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { pathOf } from '../support/programs';
import { PROJECT, workspaceWith } from '../support/workspace';

const INSTALL_MS = 600_000;
const SQLITE = join(PROJECT, 'node_modules/better-sqlite3');
const { version: sqliteVersion } = JSON.parse(readFileSync(join(SQLITE, 'package.json'), 'utf8'));

const CONSUMER = `import { type Decision, InvalidPolicy, loadPolicy } from 'umwelt';
const decision: Decision = loadPolicy().decide({ tool: 'Read', input: { file_path: '.env' } });
if (decision.verdict !== 'allow') console.log(decision.verdict, decision.rule?.line, InvalidPolicy.name);
// @ts-expect-error An allowed call has no message.
else console.log(decision.message);
`;

// Packing builds, and must not do so in the checkout while other tests use it.
const source = workspaceWith();

function npm(cwd, ...args) {
  const env = { ...process.env, HOME: userInfo().homedir, npm_config_better_sqlite3_local_prebuilds: source.home };
  return execFileSync('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

beforeAll(() => {
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PROJECT,
    encoding: 'utf8',
  });
  for (const name of listed.split('\0').filter((each) => each && existsSync(join(PROJECT, each))))
    cpSync(join(PROJECT, name), join(source.root, name));
  source.commit('.');
  symlinkSync(join(PROJECT, 'node_modules'), join(source.root, 'node_modules'));
  // Offered as a prebuilt binary, the checkout's addon spares each install minutes of compiling.
  const archive = `better-sqlite3-v${sqliteVersion}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  source.spawn('tar', ['-czf', join(source.home, archive), '-C', SQLITE, 'build/Release/better_sqlite3.node']);
});

test.each([
  ['a tarball', () => join(source.top, npm(source.root, 'pack', '--silent', '--pack-destination', source.top).trim())],
  ['a git URL', () => `git+file://${source.root}`],
])(
  'installed from %s, it guards, sandboxes and can be imported',
  (_, specifier) => {
    const user = workspaceWith({
      'package.json': JSON.stringify({ private: true, overrides: { 'better-sqlite3': sqliteVersion } }),
      '.env': 'TOKEN=secret',
      'policy.umw': 'tool.builtin, exec { allow: true; }\nfile { visible: true; }\nfile#/.env { visible: false; }\n',
      'esm.mts': CONSUMER,
      'cjs.cts': CONSUMER,
    });
    npm(user.root, 'install', specifier());
    const umwelt = (args, options = {}) => user.spawn('node_modules/.bin/umwelt', args, options);

    expect(umwelt(['check'])).toMatchObject({ status: 0, stderr: '' });
    expect(umwelt(['why', '.env', 'visible']).stdout).toContain('policy.umw:3');
    const event = {
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: user.root,
      tool_name: 'Bash',
      tool_input: { command: 'cat .env' },
    };
    const hook = umwelt(['hook', '--agent', 'claude-code', '--no-sandbox'], { input: JSON.stringify(event) });
    expect(hook.stdout + hook.stderr).toContain('policy.umw:3');
    if (pathOf('bwrap')) {
      const { stdout } = umwelt(['run', '--', 'sh', '-c', 'cat .env; head -c 4 policy.umw']);
      expect(stdout).toBe('tool');
    }
    const initialize = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: { capabilities: {} } });
    const talk = `(printf 'Content-Length: %s\\r\\n\\r\\n%s' \${#0} "$0"; until [ -s reply ]; do sleep 0.1; done) | node_modules/.bin/umwelt lsp > reply 2>&1`;
    user.spawn('sh', ['-c', talk, initialize]);
    expect(user.read('reply')).toContain('Content-Length');

    const compile = ['--strict', '--module', 'nodenext', 'esm.mts', 'cjs.cts'];
    expect(user.spawn(join(PROJECT, 'node_modules/.bin/tsc'), compile)).toMatchObject({ status: 0, stdout: '' });
    for (const file of ['esm.mjs', 'cjs.cjs']) expect(user.spawn('node', [file]).stdout).toBe('deny 3 InvalidPolicy\n');
  },
  INSTALL_MS,
);
