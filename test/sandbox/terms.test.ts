import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadPolicy } from '../../src/load/load';
import { runSandboxed } from '../../src/sandbox/run';
import { describeWith } from '../support/programs';
import { sandboxWith } from './support';

const NODE_FOLDER = `outside#"${dirname(dirname(process.execPath))}" { visible: true; }`;

/** As the hook runs a line: with a call's context and approvals, and both streams in one file. */
async function call(box, line, request = {}) {
  const file = join(box.top, 'output');
  const output = openSync(file, 'w');
  const policy = loadPolicy({ workspace: box.root });
  const stdio = ['ignore', output, output];
  const status = await runSandboxed({
    policy,
    context: {},
    argv: ['sh', '-c', line],
    cwd: box.root,
    stdio,
    ...request,
  });
  closeSync(output);
  return { status, output: readFileSync(file, 'utf8') };
}

describeWith(['bwrap', 'git'], 'what one sandbox is given', () => {
  test('the app may load what the agent may not read', () => {
    const policy = `file { visible: true; } exec:not(:command("npm run dev")) file#/.env { visible: false; }`;
    const box = sandboxWith(policy, { '.env': 'SECRET', 'bin/': '' });
    writeFileSync(join(box.root, 'bin/npm'), '#!/bin/sh\ncat .env', { mode: 0o755 });
    const env = { PATH: `${box.root}/bin:${box.env.PATH}` };
    expect(box.exec(['npm', 'run', 'dev'], { env }).stdout).toBe('SECRET');
    expect(box.exec(['npm', 'test'], { env }).stdout).toBe('');
    expect(box.exec(['cat', '.env']).stdout).toBe('');
    expect(box.sh('npm run dev; cat .env', { env }).stdout).toBe('');
  });

  test('a program denied by name is masked; one denied some arguments, or left unmentioned, is not', () => {
    const box = sandboxWith(
      `file { visible: true; }
       exec#tac, exec[name^="sha2"], exec#sh { allow: false; justification: "not here"; }
       exec:command("seq 9"), exec:not(#git) { allow: false; }`,
      {},
    );
    const ran = box.sh('seq 1; sha256sum /dev/null; cat /usr/bin/tac; tac /etc/passwd');
    expect(ran).toMatchObject({ stdout: '1\n' });
    expect(ran.stderr).toMatch(/umwelt: `\/usr\/bin\/tac` cannot be run: .umwelt\/policy.umw:2 .*not here/);
  });

  describe('an approved ask', () => {
    const POLICY = `file { editable: true; } dir#/.github/workflows, file#/ci.yml { editable: ask; }
      file#/asked { visible: ask; } file#/never { editable: false; }`;
    const approving = (box, kind, ...names) => ({
      approved: names.map((name) => ({ kind, path: join(box.root, name) })),
    });

    test('is granted for that path alone, and never where the policy says false', async () => {
      const box = sandboxWith(POLICY, {
        '.github/workflows/a': 'old',
        '.github/workflows/b': 'old',
        asked: 'text',
        never: 'old',
      });
      expect((await call(box, 'cat asked || echo x > ci.yml || echo x > .github/workflows/a')).status).not.toBe(0);
      const line =
        'sed -i s/old/new/ .github/workflows/a && printf new > ci.yml && ! echo x > .github/workflows/b && ! echo x > never';
      expect((await call(box, line, approving(box, 'write', '.github/workflows/a', 'ci.yml', 'never'))).status).toBe(0);
      expect(['.github/workflows/a', '.github/workflows/b', 'ci.yml', 'never'].map(box.read)).toEqual([
        'new',
        'old',
        'new',
        'old',
      ]);
      expect(await call(box, 'cat asked; echo x 2>&- > asked', approving(box, 'read', 'asked'))).toMatchObject({
        status: 2,
        output: 'text',
      });
    });

    test('can make a file in a missing folder, and remove a folder', async () => {
      const box = sandboxWith(POLICY, {});
      const made = await call(
        box,
        'mkdir -p .github/workflows && printf new > .github/workflows/a',
        approving(box, 'write', '.github/workflows/a'),
      );
      expect([made, box.read('.github/workflows/a')]).toEqual([{ status: 0, output: '' }, 'new']);
      const removed = await call(box, 'rm -r .github/workflows', approving(box, 'delete', '.github/workflows'));
      expect([removed, box.has('.github/workflows')]).toEqual([{ status: 0, output: '' }, false]);
    });
  });

  describe('labelled data', () => {
    const LABELS = `file { editable: true; } env#TOKEN { allow: true; } file#/.env, dir#/data, env#TOKEN { label: secret; }
      call:carries(secret) network { allow: false; }`;
    const TREE = { '.env': 'from-file\n', copy: 'from-copy\n', 'data/rows': 'rows' };
    beforeAll(() => {
      process.env.TOKEN = 'from-env';
    });

    test('is withheld from a sandbox with the network, unless the call carries it', async () => {
      const box = sandboxWith(`${LABELS} network { allow: true; }`, TREE);
      const marked = [{ path: join(box.root, 'copy'), label: 'secret' }];
      const line = 'echo $TOKEN; cat .env copy';
      const { output } = await call(box, line, { marked });
      expect(output).not.toContain('from-');
      expect(output).toContain('`.env` cannot be read: it is labelled `secret`');
      const context = { call: { id: '', facts: { carries: ['secret'] } } };
      expect((await call(box, line, { marked, context })).output).toBe('from-env\nfrom-file\nfrom-copy\n');
      box.write({ '../box.sh': box.umwelt(['compile', '--target', 'bwrap']).stdout });
      expect(box.spawn('sh', ['../box.sh', 'sh', '-c', 'echo $TOKEN; cat .env'], { env: { TOKEN: 'x' } }).stdout).toBe(
        '\n',
      );
    });

    test('stays where there is no outlet', async () => {
      expect((await call(sandboxWith(LABELS, TREE), 'echo $TOKEN; cat .env')).output).toBe('from-env\nfrom-file\n');
    });

    test('takes git’s history along if it is tracked', async () => {
      const box = sandboxWith(`${LABELS} network { allow: true; }`, TREE, { prepare: ({ commit }) => commit('data') });
      expect((await call(box, 'git show HEAD:data/rows')).output).toMatch(
        /not a git repository.*git tracks `data\/rows`/s,
      );
    });
  });
});

describeWith(['bwrap', 'curl'], 'a failure explains itself', () => {
  let box;
  beforeAll(() => {
    const policy = `file { visible: true; } dir#/src { editable: true; } ${NODE_FOLDER}
      dir#/src/deep/gen { editable: false; justification: "run the generator"; }
      file#/.env, dir#/secrets { visible: false; }`;
    const tree = { '.env': '', 'secrets/key': '', 'src/deep/gen/a': '', README: '', '../home/.tool/config': '' };
    box = sandboxWith(policy, tree);
  });

  test.each([
    ['cat .env', '`.env` cannot be read: .umwelt/policy.umw:3 says `file#/.env { visible: false }`'],
    ['cat secrets/key', '`secrets/key` cannot be read: .umwelt/policy.umw:3'],
    [
      'cd src/deep && echo x > gen/a',
      '`src/deep/gen/a` cannot be written: .umwelt/policy.umw:2 says `dir#/src/deep/gen { editable: false }`: run the generator',
    ],
    ['touch new', '`new` cannot be made: no rule in .umwelt/policy.umw makes it editable'],
    [`${process.execPath} -e 'fs.writeFileSync("README", "")'`, '`README` cannot be written'],
    ['mv src/deep src/moved', 'it holds `src/deep/gen`'],
    ['cat ~/.tool/config', '/.tool/config` cannot be read: no rule in .umwelt/policy.umw makes it visible'],
    ['curl -sS http://localhost:1/', 'no rule in .umwelt/policy.umw allows `localhost:1`'],
  ])('%s', (line, explanation) => {
    const added = box.sh(line).stderr.match(/^umwelt: .*/gm);
    expect(added).toEqual([expect.stringContaining(explanation)]);
  });

  test.each([
    'cat no-such-file',
    'cat /tmp/none ~/none src/none/none',
    'cat .env; true',
    'touch src/x; chmod 0 src/x; cat src/x',
  ])('but not `%s`', (line) => expect(box.sh(line).stderr).not.toContain('umwelt:'));

  test('so does a sandbox that shows nothing, or waits for a mode', () => {
    const ran = sandboxWith('mode#implement file { editable: true; }', { a: '' }).exec(['ls', '-A']);
    expect(ran).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringMatching(/no mode is active.*nothing in the workspace/s),
    });
  });
});
