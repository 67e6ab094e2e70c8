import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { holdsCredentials, hostsIn } from '../../src/init/machine';
import { writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';

const POLICY = '.umwelt/policy.umw';

const LOOK_ALIKES = { 'lib/secrets/index.js': '', 'lib/.github/workflows/ci.yml': '', 'lib/.gitlab-ci.yml': '' };

function initialised(tree, home = {}, env = {}) {
  const workspace = workspaceWith(tree);
  writeTree(workspace.home, home);
  workspace.commit('.');
  expect(workspace.umwelt(['init'], { env }).status).toBe(0);
  const value = (entity, property) =>
    JSON.parse(workspace.umwelt(['why', entity, '--format', 'json']).stdout).properties[property].value;
  return { ...workspace, text: workspace.read(POLICY), value };
}

test.each([
  ['package.json', 'node'],
  ['api/pyproject.toml', 'python'],
  ['Cargo.toml', 'rust'],
  ['go.mod', 'go'],
  ['README.md', undefined],
])('%s gives a short policy that is clean and formatted', (marker, preset) => {
  const { text, umwelt } = initialised({ [marker]: '{}', ...LOOK_ALIKES });
  expect([...text.matchAll(/"umwelt:(\w+)"/g)].map(([, name]) => name)).toEqual([
    'project',
    'careful',
    ...(preset ? [preset] : []),
  ]);
  expect(text.split('\n').length).toBeLessThan(60);
  expect(umwelt(['check', '--format', 'json'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/"diagnostics": \[\]/),
  });
  expect(umwelt(['fmt', '--check']).status).toBe(0);
});

test.each([POLICY, 'policy.umw'])('%s is never overwritten', (name) => {
  const workspace = workspaceWith({ [name]: 'mine' });
  expect(workspace.umwelt(['init'])).toMatchObject({ status: 2, stderr: expect.stringContaining('already') });
  expect(workspace.umwelt(['init', '--print']).stdout).toContain('@examples');
  expect(workspace.read(name)).toBe('mine');
});

test('the home folder is no project', () => {
  const { umwelt, home } = workspaceWith();
  expect(umwelt(['init'], { cwd: home })).toMatchObject({ status: 2, stderr: expect.stringContaining('home folder') });
});

test("registries come from the user's settings, and their credentials stay out of the policy and out of reach", () => {
  const npmrc =
    '\ufeffregistry=https://npm.example.test/\r\n; registry=https://old.example.test/\r\n@a:registry=http://127.0.0.1:4873/\r\n//npm.example.test/:_authToken=hunter2\r\n';
  const env = { PIP_INDEX_URL: 'https://me:hunter2@pip.example.test/simple' };
  const { text, value } = initialised({ 'package.json': '{}', 'setup.py': '' }, { '.npmrc': npmrc }, env);
  expect(text).toMatch(/network#npm\.example\.test[\s\S]*network#localhost:4873[\s\S]*network#pip\.example\.test/);
  expect(text).not.toMatch(/hunter2|old\.example/);
  expect([value('outside#~/.npmrc', 'visible'), value('env#PIP_INDEX_URL', 'allow')]).toEqual(['false', 'false']);
  expect(value('exec#npm[class=install] outside#~/.npmrc', 'visible')).toBe('true');
});

test('a login for publishing is hidden even from installs', () => {
  const { text } = initialised({ 'package.json': '{}' }, { '.npmrc': '//npm.example.test/:_authToken=hunter2\n' });
  expect(text).not.toContain('.npmrc');
});

test('toolchains under the home folder become visible, but not what lies beside them', () => {
  const programs = ['.nvm/versions/node/v20/bin/bun', '.local/bin/pnpm', 'sdk/deno/bin/deno', 'dotfiles/bin/jq'];
  const workspace = workspaceWith({ 'package.json': '{}', 'bin/yarn': '#!/bin/sh\ntouch ran', 'yarn.lock': '' });
  writeTree(workspace.home, { ...Object.fromEntries(programs.map((path) => [path, ''])), 'sdk/deno/lib/': '' });
  const paths = [...programs.map((path) => join(workspace.home, path)), join(workspace.root, 'bin/yarn')];
  for (const path of paths) chmodSync(path, 0o755);
  const PATH = [...paths.map((path) => join(path, '..')), workspace.env.PATH].join(':');
  const { stdout } = workspace.umwelt(['init', '--print'], { env: { PATH } });
  expect(stdout.match(/(?<=outside#)~[^\s,]*/g).sort()).toEqual([
    '~/.local/bin',
    '~/.nvm/versions',
    '~/dotfiles/bin',
    '~/sdk/deno',
  ]);
});

test('git remotes are reachable, and a local one keeps its hooks', () => {
  const workspace = workspaceWith();
  workspace.commit('.');
  const bare = join(workspace.top, 'my "remote".git');
  workspace.git('init', '-q', '--bare', bare);
  for (const [name, url] of Object.entries({
    a: 'git@git.example.test:a/b.git',
    b: 'https://me:hunter2@hub.example.test/b',
    c: bare,
  })) {
    workspace.git('remote', 'add', name, url);
  }
  workspace.umwelt(['init']);
  expect(workspace.read(POLICY)).toContain('network#git.example.test, network#hub.example.test {');
  const editable = (path) =>
    JSON.parse(workspace.umwelt(['why', join(bare, path), '--format', 'json']).stdout).properties.editable.value;
  expect([editable('refs/heads/main'), editable('hooks/update')]).toEqual(['true', 'false']);
});

test('the policy keeps loading as the repository changes', () => {
  const workspace = initialised({ 'package.json': '{}', 'setup.py': '', 'Cargo.toml': '', 'go.mod': '' });
  workspace.write({
    '.env': '',
    'src/key.pem': '',
    'secrets/a': '',
    'package.json': '{"scripts": {"test": "sudo cat .env"}}',
  });
  workspace.commit('.');
  workspace.git('clone', '-q', '.', '../clone');
  workspace.git('remote', 'add', 'origin', '../clone');
  expect(workspace.umwelt(['why', 'package.json']).status).toBe(0);
  expect(workspace.umwelt(['init', '--print'], { cwd: join(workspace.top, 'clone') }).status).toBe(0);
});

test('secrets are hidden, their look-alikes are not, and git still works with a tracked one', () => {
  const { value, text } = initialised({ 'test/key.pem': '' });
  const hidden = ['.env', 'api/.env.local', 'test/key.pem', 'secrets/a.txt'];
  const visible = ['.env.example', 'src/secrets.ts', '.venv/lib/site-packages/certifi/cacert.pem', '.git/HEAD'];
  expect([...hidden, ...visible].filter((path) => value(`file#/${path}`, 'visible') === 'false')).toEqual(hidden);
  expect(text).toContain('file#/test/key.pem { visible-in-git: true; }');
});

test('a tracked secret stays out of reach through git too, until a person accepts that', () => {
  const { value, text, write, umwelt } = initialised({ '.env': 'KEY=1', 'package.json': '{}' });
  expect(value('file#/.git/HEAD', 'visible')).toBe('false');
  expect(umwelt(['check']).stdout).toContain('tracked-hidden-file');
  write({ [POLICY]: text.replace('// file#/.env {', 'file#/.env {') });
  expect(value('file#/.git/HEAD', 'visible')).toBe('true');
});

test.each([
  ['//r.example.test/:_authToken=x', true],
  ['npmAuthToken: x', true],
  ['index-url = https://me:x@r.example.test/', true],
  ['[url "https://ghp_0123456789abcdefghijklm@example.test/"]', true],
  ['[http]\n  extraHeader = Authorization: x', true],
  ['[user]\n  email = me@example.test\n  signingkey = ABC\n[url "ssh://git@example.test/"]', false],
  ['registry=http://localhost:4873/', false],
])('%j holds credentials: %s', (text, expected) => expect(holdsCredentials(text)).toBe(expected));

test('only a service on this machine keeps its port', () => {
  expect(hostsIn('sparse+https://A.example.test:8443/x, git://127.0.0.1/r http://[::1]:81')).toEqual([
    'a.example.test',
    'localhost:9418',
    'localhost:81',
  ]);
});
