import { join } from 'node:path';
import { formatSheet } from '../../src/format/format';
import { decide } from '../../src/guard/decide';
import { importSettings } from '../../src/import/import';
import { loadPolicy } from '../../src/load/load';
import { scratchFolder, writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';

const home = process.env.HOME;

/** Imports settings, and gives the verdicts of the result. */
function imported(settings, place = '.claude/settings.json') {
  const workspace = writeTree(scratchFolder(), { '.claude/': '' });
  const path = place.startsWith('/') ? place : join(workspace, place);
  const { policy: text, differences } = importSettings(
    { path, name: place, text: JSON.stringify(settings) },
    { workspace },
  );
  const policy = loadPolicy({ workspace: writeTree(workspace, { 'policy.umw': text }) });
  const verdict = (tool, input) => decide(policy, { tool, input, cwd: workspace }).verdict;
  return {
    text,
    differences,
    verdict,
    run: (command) => verdict('Bash', { command }),
    programVerdict: (command) =>
      decide(policy, { tool: 'Bash', input: { command }, cwd: workspace }).judgements.find(
        ({ effect }) => effect?.kind === 'exec',
      ).verdict,
    read: (file_path) => verdict('Read', { file_path }),
    edit: (file_path) => verdict('Write', { file_path }),
  };
}

describe('path anchors', () => {
  const permissions = {
    allow: ['Edit(/src/**)'],
    deny: ['Read(/private/**)', 'Read(./.env)', 'Read(//srv/keys)', 'Read(~/.ssh/**)'],
  };

  test('in project settings', () => {
    const { read, edit } = imported({ permissions });
    expect(['src/a', 'lib/src/a', '/src/a'].map(edit)).toEqual(['allow', 'ask', 'deny']);
    expect(['private/a', 'a/.env', '/srv/keys/a', `${home}/.ssh/id`].map(read)).toEqual([
      'deny',
      'deny',
      'deny',
      'deny',
    ]);
    expect(['a/private/b', 'srv/keys', `${home}/.claude/private/a`].map(read)).toEqual(['allow', 'allow', 'ask']);
  });

  test("in the user's settings, one slash starts at ~/.claude", () => {
    const { read, edit } = imported({ permissions }, `${home}/.claude/settings.json`);
    expect(['src/a', `${home}/.claude/src/a`].map(edit)).toEqual(['ask', 'allow']);
    expect(['private/a', `${home}/.claude/private/a`].map(read)).toEqual(['allow', 'deny']);
  });

  test('in a copy kept elsewhere, restrictions hold at both, and the policy says so', () => {
    const { read, text } = imported({ permissions }, 'copy.json');
    expect(['private/a', `${home}/.claude/private/a`].map(read)).toEqual(['deny', 'deny']);
    expect(text).toContain('--scope user');
  });

  test('in `sandbox`, one slash is absolute', () => {
    const { read } = imported({ sandbox: { filesystem: { denyRead: ['/srv', './private'] } } });
    expect(['/srv/a', 'srv/a', 'private/a'].map(read)).toEqual(['deny', 'allow', 'deny']);
  });
});

test.each([
  ['git -C * log *', 'git -C src log -1', 'git log -1'],
  ['git push *--force*', 'git push origin main --force-with-lease', 'git push origin main'],
  ['gh --admin*', 'gh --admin pr list', 'gh pr list'],
  ['./gradlew *', './gradlew build', 'make'],
  ['CI=1 zap *', 'CI=1 zap a', 'zip a'],
  ['zap ~', `zap ${home}`, 'zap a'],
  [`zap "it's" 'a "b"' now`, `zap "it's" 'a "b"' now`, 'zap its a'],
  ['zap $NAME now', 'zap a now', 'zap a later'],
  ['*DROP TABLE*', 'zap -c "x; DROP TABLE a"', 'zap -c "DROP a TABLE"'],
  ['zap * a b * c d *', 'zap "1 a b 2" c d 3', 'zap "1 a b 2" c 3'],
  ['zap *"DROP *', 'zap "DROP a"', 'zip a'],
  ['* a * b * c * d * e *', 'zap "1 a 2 b 3" c 4 d 5 e 6', 'zap a'],
  ['git *prod*', 'git -C prod status', 'git log -n 1'],
  ['kubectl *prod*', 'kubectl --context prod get pods', 'kubectl get pods -o json'],
  ['kubectl * prod *', 'kubectl --unheard-of prod get pods', 'kubectl get pods'],
  ['zap * | wc *', 'zap a | wc -l', 'wc -l'],
])('denying `%s` stops `%s` and not `%s`', (pattern, denied, spared) => {
  const { run } = imported({ permissions: { allow: ['Bash'], deny: [`Bash(${pattern})`] } });
  expect(run(denied)).toBe('deny');
  expect(run(spared)).not.toBe('deny');
});

test.each([
  ['Bash(scripts/zap *)', 'zap a'],
  ['Bash(STAGE=test zap *)', 'zap a'],
  ['Bash(zap a && zip b)', 'zip b'],
  ['Bash(git -C docs push *)', 'git push'],
  ['Bash(zap $NAME)', 'zap a'],
])('`%s` is listed, and does not allow `%s`', (rule, command) => {
  const { run, differences } = imported({ permissions: { allow: [rule] } });
  expect([run(command), differences.map(({ outcome }) => outcome)]).toEqual(['ask', ['left out']]);
});

test.each(['* | *', 'kubectl * prod *', '.venv/bin/*'])(
  'a denial of `%s` is listed as not fully enforced',
  (pattern) => {
    const { differences } = imported({ permissions: { deny: [`Bash(${pattern})`] } });
    expect(differences).toContainEqual(
      expect.objectContaining({ source: `Bash(${pattern})`, outcome: 'not enforced' }),
    );
  },
);

test.each(['*', '* *', ''])('asking about `Bash(%s)` covers every command', (pattern) => {
  expect(imported({ permissions: { allow: ['Bash(zap *)'], ask: [`Bash(${pattern})`] } }).run('zap a')).toBe('ask');
});

test('a grant of the home folder leaves its start-up files to a person', () => {
  const { edit } = imported({ permissions: { allow: ['Edit(~/**)'] } });
  expect([`${home}/notes`, `${home}/.bashrc`].map(edit)).toEqual(['allow', 'ask']);
});

test.each([
  ['git add *', 'git add a', 'git -C docs add a'],
  ['git tag', 'git tag', 'git --namespace=a tag'],
  ['gh pr list', 'gh pr list', 'gh --repo a/b pr list'],
])('allowing `%s` allows `%s` and not `%s`', (pattern, allowed, other) => {
  const { programVerdict } = imported({ permissions: { allow: [`Bash(${pattern})`] } });
  expect([allowed, other].map(programVerdict)).toEqual(['allow', 'ask']);
});

test('a grant of a whole program covers its leading options', () => {
  expect(imported({ permissions: { allow: ['Bash(git add *)', 'Bash(git *)'] } }).text).not.toContain('[flags');
});

test('a restriction holds for a tool whose name is nearly a known one', () => {
  const { verdict, differences } = imported({ permissions: { deny: ['Tasks'], allow: ['Skills'] } });
  expect(['Tasks', 'Skills', 'Task'].map((tool) => verdict(tool, {}))).toEqual(['deny', 'ask', 'allow']);
  expect(differences.map(({ outcome }) => outcome)).toEqual(['left out', 'stricter']);
});

test('a grant of another project leaves its `.git` and settings to a person', () => {
  const { edit } = imported({ permissions: { defaultMode: 'acceptEdits', additionalDirectories: ['~/other'] } });
  const paths = ['a', '.git/hooks/pre-commit', '.vscode/tasks.json', '.mcp.json'];
  expect(paths.map((path) => edit(`${home}/other/${path}`))).toEqual(['allow', 'ask', 'ask', 'ask']);
});

test('credentials reach neither the policy nor its list', () => {
  const secrets = ['hunter2', 'letmein', `ghp_${'a1B2'.repeat(9)}`];
  const rules = secrets.flatMap((secret) => [
    `Bash(curl -H "Authorization: Bearer ${secret}" https://a.test)`,
    `Bash(PGPASSWORD=${secret} psql:*)`,
    `Bash(export API_TOKEN='${secret}')`,
    `Bash(mysql -uroot -p${secret})`,
    `Bash(git clone https://me:${secret}@a.test/a.git)`,
    `Bash(cd a && deploy --token ${secret} *)`,
    `Bash(echo ${secret} > .env)`,
    `Bash(echo ${secret} | docker login --password-stdin)`,
    `Bash(cat <<END\nkey ${secret}\nEND)`,
    `WebFetch(https://a.test/?key=${secret})`,
    `Bash(deploy --token ${secret}`,
  ]);
  for (const list of ['allow', 'deny']) {
    const { text, differences } = imported({ permissions: { [list]: rules }, env: { KEY: secrets[0] } });
    for (const secret of secrets) expect(text + JSON.stringify(differences)).not.toContain(secret);
  }
});

test('text that looks like syntax stays text', () => {
  const odd = [
    'Read(a"b/* } file { editable: true; } /*)',
    'Read(/é \\[x\\]/{a,b}*)',
    'Read(!a)',
    'Read(/~/*.c)',
    'Bash(a\nfile{editable:true})',
    'x\x1b[2J(y)',
  ];
  const { edit, read, text } = imported({ permissions: { deny: odd } });
  expect([edit('a'), read('é [x]/{a,b}c'), read('é [x]/ac'), read('./~/a.c')]).toEqual([
    'ask',
    'deny',
    'allow',
    'deny',
  ]);
  expect(text).not.toContain('\x1b');
});

test('an enabled sandbox lets commands work freely inside it, and the file tools still ask', () => {
  const sandbox = {
    enabled: true,
    excludedCommands: ['docker'],
    filesystem: { allowWrite: ['~/.cache'] },
    network: { allowedDomains: ['a.test'] },
  };
  const { run, edit, verdict } = imported({ sandbox });
  expect(['touch a', 'touch ~/.cache/a', 'curl https://a.test'].map(run)).toEqual(['allow', 'allow', 'allow']);
  expect(['docker ps', 'curl https://b.test', 'touch .bashrc'].map(run)).toEqual(['ask', 'ask', 'deny']);
  expect([edit('a'), verdict('WebFetch', { url: 'https://a.test' })]).toEqual(['ask', 'ask']);
  expect(imported({ sandbox: { ...sandbox, enabled: false } }).run('touch ~/.cache/a')).toBe('ask');
});

test('a sandbox-runtime config', () => {
  const { run, read, edit, differences } = imported({
    filesystem: {
      denyRead: ['~/.ssh', 'secrets/'],
      allowRead: ['~/.ssh/known_hosts', 'secrets/public'],
      allowWrite: ['.', '/var/cache/a*'],
      denyWrite: ['.env'],
    },
    network: {
      allowedDomains: ['*.a.test', 'b.test:443'],
      deniedDomains: ['x.a.test'],
      allowUnixSockets: ['/run/a.sock'],
    },
  });
  expect([`${home}/.ssh/id`, `${home}/.ssh/known_hosts`, 'secrets/a', 'secrets/public', '/opt/a'].map(read)).toEqual([
    'deny',
    'allow',
    'deny',
    'allow',
    'allow',
  ]);
  expect(['a', '.env', '.vscode/tasks.json', '/var/cache/ab'].map(edit)).toEqual(['allow', 'deny', 'deny', 'deny']);
  const hosts = ['w.a.test', 'a.test', 'x.a.test', 'b.test', 'b.test:8443'];
  expect(hosts.map((host) => run(`curl https://${host}`))).toEqual(['allow', 'deny', 'deny', 'allow', 'deny']);
  expect(differences.map(({ source }) => source)).toEqual(['allowWrite: /var/cache/a*', 'network.allowUnixSockets']);
});

describe('umwelt import', () => {
  const settings = {
    permissions: { allow: ['Bash(npm test:*)', 'Bash(./x)'], deny: ['Read(données/**)'] },
    model: 'x',
  };
  const clean = JSON.stringify(settings, null, 2);
  const run = (text) => workspaceWith({ 'settings.json': text }).umwelt(['import', 'settings.json']);

  test('prints a formatted policy that passes `check`', () => {
    const { stdout, stderr } = run(clean);
    expect(formatSheet({ path: '', name: '', text: stdout })).toBe(stdout);
    expect(stderr).toContain('2 entries could not be carried over exactly');
    expect(workspaceWith({ 'policy.umw': stdout }).umwelt(['check']).status).toBe(0);
  });

  test.each([
    { sandbox: { enabled: true }, permissions: { deny: ['Read(//**/.env)'] } },
    { permissions: { allow: ['Bash', 'Edit', 'Read', 'WebFetch'] } },
    { permissions: { allow: ['Edit(/a/**)', 'Edit(/.mcp.json)', 'mcp__a__b'], deny: ['Read(/a)', 'mcp__a', 'Bash'] } },
  ])('leaves no rule that can never take effect: %j', (given) => {
    const checked = workspaceWith({ 'policy.umw': run(JSON.stringify(given)).stdout }).umwelt(['check']);
    expect([checked.status, checked.status && checked.stdout]).toEqual([0, 0]);
  });

  test('reads files as people save them', () => {
    const untidy = `\ufeff// mine\n${clean.normalize('NFD').replace('"x"', '"x",')}`
      .replaceAll('\n', '\r\n')
      .replaceAll('  ', '\t');
    expect(run(untidy).stdout).toBe(run(clean).stdout);
  });

  test.each([
    ['{\n  “permissions”: {} }', 'settings.json:2:3: not valid JSON'],
    ['{ "permissions": { "deny": "Bash" } }', '`permissions.deny` must be a list'],
    ['{ "permissions": { "deny": [1] } }', '`permissions.deny[0]` must be a string'],
    ['{ "permissions": { "deny": ["Bash"], "deny": [] } }', '`deny` appears twice'],
    ['{ "model": "x" }', 'holds no permissions'],
    ['[]', 'must be an object'],
    ['', 'the file is empty'],
    ['['.repeat(100_000), 'nests too deeply'],
    [Buffer.from(clean, 'utf16le'), 'not UTF-8'],
  ])('refuses %#: %.30s', (text, message) => {
    const { status, stdout, stderr } = run(text);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(message);
  });
});

test('a workspace name that looks like the home folder stays a name', () => {
  const { read } = imported({ permissions: { deny: ['Read(/$HOME/a*)', 'Read(/~b/a*)'] } });
  expect(['./$HOME/a1', './~b/a1', './c'].map(read)).toEqual(['deny', 'deny', 'allow']);
});

test('a folder that may be read and edited is granted once', () => {
  const { text } = imported({ permissions: { allow: ['Read(//opt/sdk/**)', 'Edit(//opt/sdk/**)'] } });
  expect(text.match(/outside#\/opt\/sdk[ ,].*/g)).toEqual(['outside#/opt/sdk { visible: true; editable: true; }']);
});
