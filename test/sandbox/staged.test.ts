import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTree } from '../staging/support';
import { describeWith } from '../support/programs';
import { UMWELT } from '../support/workspace';
import { sandboxWith, USERS } from './support';

const ONLY_PYTHON = 'file { visible: true; } file[name$=".py"] { editable: true; }';
const NO_LOCKS =
  'file { editable: true; } file[name$=".lock"] { editable: false; justification: "run the installer"; }';

function filesOf(box) {
  const entries = Object.entries(readTree(box.root));
  return Object.fromEntries(entries.filter(([name]) => !name.endsWith('/') && !name.startsWith('.umwelt/')));
}

describeWith(['bwrap'], 'rules that mounts cannot express', () => {
  describe.each(USERS)('as %s', (user) => {
    test('only *.py is editable', () => {
      const box = sandboxWith(ONLY_PYTHON, { 'a.py': 'a', 'notes.md': 'notes' }, { user });
      expect(box.sh('sed -i s/a/b/ a.py; mkdir -p p/q; printf new > p/q/new.py')).toMatchObject({
        status: 0,
        stderr: '',
      });
      const ran = box.sh('printf changed > notes.md; printf c > c.py; mv a.py a.txt');
      expect(ran).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('`notes.md` was not changed: no rule in'),
      });
      expect(filesOf(box)).toEqual({ 'a.py': 'b', 'c.py': 'c', 'notes.md': 'notes', 'p/q/new.py': 'new' });
      const [, kept] = /kept in `(.*)`/.exec(ran.stderr);
      expect(readFileSync(`${kept}${box.root}/notes.md`, 'utf8')).toBe('changed');
    });

    test('thousands of files are hidden', () => {
      const keys = Array.from({ length: 2500 }, (_, n) => [`keys/${n % 50}/${n}.pem`, 'SECRET']);
      const policy = 'file { visible: true; } dir#/keys/7 { editable: true; } file[name$=".pem"] { visible: false; }';
      const box = sandboxWith(policy, { ...Object.fromEntries(keys), 'keys/1/a.txt': 'a\n' }, { user });
      const ran = box.sh('grep -rh . keys; touch keys/new || echo refused; touch keys/7/new');
      expect(ran).toMatchObject({ status: 0, stdout: 'a\nrefused\n' });
      expect(box.has('keys/7/new')).toBe(true);
      expect(box.umwelt(['compile', '--target', 'bwrap'])).toMatchObject({ status: 2, stdout: '' });
    });
  });

  test('no new *.lock, and the command’s own status is kept', () => {
    const box = sandboxWith(NO_LOCKS, {});
    const ran = box.sh('printf a > a; mkdir d; printf x > d/x.lock; touch brief.lock; rm brief.lock; exit 3');
    expect(ran.status).toBe(3);
    expect(ran.stderr).toMatch(/`d\/x.lock` was not created: .umwelt\/policy.umw:1 .*run the installer/);
    expect(filesOf(box)).toEqual({ a: 'a' });
  });

  test('deletable: false', () => {
    const policy = 'file { editable: true; } dir#/migrations, file#/docs/LICENSE { deletable: false; }';
    const box = sandboxWith(policy, { 'migrations/1.sql': 'one', 'docs/LICENSE': 'old', other: 'x' });
    const ran = box.sh('sed -i s/old/new/ docs/LICENSE; printf two > migrations/2.sql; rm other migrations/1.sql');
    expect(ran.status).toBe(1);
    expect(filesOf(box)).toEqual({ 'migrations/1.sql': 'one', 'migrations/2.sql': 'two', 'docs/LICENSE': 'new' });
  });

  test('single editable files can be replaced and made, while folders keep their mounts', () => {
    const policy =
      'file { visible: true; } file#/package.json, file#/CHANGES, dir#/src, dir#/build { editable: true; }';
    const box = sandboxWith(policy, { 'package.json': 'old', README: 'r', 'src/': '', 'docs/': '' });
    const line = `sed -i s/old/new/ package.json && printf c > CHANGES && touch src/a && mkdir -p build && touch build/b &&
      ! touch README && ! touch docs/new`;
    expect(box.sh(line).status).toBe(0);
    expect(filesOf(box)).toEqual({ 'package.json': 'new', CHANGES: 'c', README: 'r', 'src/a': '', 'build/b': '' });
  });

  test.each([
    ['dir#/a { editable: true; } file:not([name$=".pem"]) { visible: false; }', 'a/new.pem'],
    ['file { editable: true; } dir#/a > file { visible: false; }', 'a/new/file'],
  ])('a folder whose files are hidden by a pattern takes the new ones that are not: %s', (policy, name) => {
    const box = sandboxWith(policy, { 'a/x.ts': 'SECRET' });
    expect(box.sh(`cat a/x.ts; mkdir -p "$(dirname ${name})"; printf new > ${name}`)).toMatchObject({
      status: 0,
      stdout: '',
    });
    expect(filesOf(box)).toEqual({ 'a/x.ts': 'SECRET', [name]: 'new' });
    expect(box.umwelt(['compile', '--target', 'bwrap']).stderr).toContain('is stricter');
  });

  test('self-protection holds in an overlay, against links too', () => {
    const box = sandboxWith(NO_LOCKS, { 'mine/settings.json': '{}' });
    const before = readTree(box.root);
    const ran = box.sh(
      'ln -s mine .claude; echo x > .mcp.json; echo x >> .umwelt/policy.umw; mv .umwelt moved; rm -r moved',
    );
    expect(ran.status).toBe(1);
    expect(readTree(box.root)).toEqual(before);
  });

  test('symlinked dotfiles neither stop start-up nor leak', () => {
    const box = sandboxWith(
      'file { editable: true; } file#/.env { visible: false; } outside#~/.gitconfig { visible: true; }',
      {
        '.env': { link: 'config/real' },
        'config/real': 'SECRET',
        '.claude': { link: 'shared' },
        'shared/settings.json': '{}',
        '.mcp.json': { link: '../home/missing' },
        '../home/.gitconfig': { link: 'dotfiles/gitconfig' },
        '../home/dotfiles/gitconfig': 'config\n',
      },
    );
    const before = filesOf(box);
    const ran = box.sh(
      'cat ~/.gitconfig .env config/real; printf n > new; echo x > shared/settings.json; rm -f .claude .env',
    );
    expect(ran.stdout).toBe('config\n');
    expect(filesOf(box)).toEqual({ ...before, new: 'n' });
  });

  test('without overlays, stricter mounts stand in', () => {
    const box = sandboxWith(ONLY_PYTHON, { 'a.py': 'a' });
    const old = `#!/bin/sh\ncase "$*" in *--overlay*) echo 'bwrap: Unknown option --overlay-src' >&2; exit 1; esac\nexec /usr/bin/bwrap "$@"`;
    writeFileSync(join(box.home, 'bwrap'), old, { mode: 0o755 });
    const env = { PATH: `${box.home}:${box.env.PATH}` };
    const ran = box.sh('cat >> a.py; touch new.py || echo refused', { env, input: 'piped' });
    expect(ran).toMatchObject({ status: 0, stdout: 'refused\n', stderr: expect.stringContaining('stricter mounts') });
    expect(filesOf(box)).toEqual({ 'a.py': 'apiped' });
    expect(box.umwelt(['run', '--dry-run', '--', 'rm', 'a.py'], { env }).status).toBe(125);
  });

  test('a dry run lists every change, inside the workspace and out, and makes none', () => {
    const policy = `${NO_LOCKS} outside#~/cache, outside#~/new-cache, outside#~/one.txt { editable: true; }`;
    const box = sandboxWith(policy, { a: 'a', b: 'b', '../home/cache/': '', '../home/one.txt': '1' });
    const line = 'echo x > a; rm b; touch c.lock ~/cache/d ~/new-cache/e; echo 2 > ~/one.txt';
    const ran = box.umwelt(['run', '--dry-run', '--format', 'json', '--', 'sh', '-c', line]);
    expect(JSON.parse(ran.stdout).changes).toEqual([
      { action: 'create', path: join(box.home, 'cache/d'), refusal: null },
      { action: 'create', path: join(box.home, 'new-cache/e'), refusal: null },
      { action: 'modify', path: join(box.home, 'one.txt'), refusal: null },
      { action: 'modify', path: 'a', refusal: null },
      { action: 'delete', path: 'b', refusal: null },
      { action: 'create', path: 'c.lock', refusal: expect.stringContaining('run the installer') },
    ]);
    expect([ran.status, filesOf(box), box.read('../home/one.txt')]).toEqual([1, { a: 'a', b: 'b' }, '1']);
    expect(readdirSync(box.home).sort()).toEqual(['.local', 'cache', 'one.txt']);
  });
});

/** Kills the process just before its nth change to the disk, counted from when the command has ended. */
const KILLER = `
  const fs = require('fs');
  let left = Number(process.env.KILL_AT), armed = false;
  for (const name of ['chmod', 'copyFile', 'lutimes', 'mkdir', 'rename', 'rm', 'rmdir', 'symlink', 'unlink', 'writeFile']) {
    const real = fs[name + 'Sync'];
    fs[name + 'Sync'] = (...args) => {
      armed ||= name === 'chmod' && String(args[0]).endsWith('.upper') && args[1] === 0o700;
      if (armed && left-- === 0) process.kill(process.pid, 'SIGKILL');
      return real(...args);
    };
  }`;

describeWith(['bwrap'], 'kill -9', () => {
  const BEFORE = { edited: 'old', moved: 'cargo', 'gone/file': 'gone', kind: 'file' };
  const AFTER = { edited: 'new', 'to/moved': 'cargo', 'kind/file': 'in' };
  const LINE =
    'printf new > edited; mkdir to; mv moved to; rm -r gone kind; mkdir kind; printf in > kind/file; printf x > x.lock';
  const keptBy = (box, { stderr }) => readTree(/kept in `(.*)`/.exec(stderr)[1] + box.root);

  test('at any point of a write-back loses nothing, and the next run recovers', () => {
    const box = sandboxWith(NO_LOCKS, { '../killer.js': KILLER });
    const seen = new Set();
    for (let step = 0; !seen.has('not killed'); step += Number(process.env.STRIDE ?? 3)) {
      box.spawn('sh', ['-c', 'rm -rf -- * ../home/.local/state/umwelt/*/kept']);
      box.write(BEFORE);
      const args = ['-r', join(box.top, 'killer.js'), UMWELT, 'run', '--', 'sh', '-c', LINE];
      const { signal } = box.spawn(process.execPath, args, { env: { KILL_AT: String(step) } });
      const meanwhile = filesOf(box);
      expect(['old', 'new']).toContain(meanwhile.edited);
      expect(meanwhile.moved ?? meanwhile['to/moved']).toBe('cargo');

      const next = box.exec(['true']);
      const isSetAside = next.stderr.includes('before its changes were applied');
      expect([next.status, filesOf(box)]).toEqual([0, isSetAside ? BEFORE : AFTER]);
      const kept = box.spawn('sh', ['-c', 'find ../home/.local/state/umwelt/*/kept -type f -exec cat {} +']).stdout;
      if (isSetAside) expect(keptBy(box, next)).toMatchObject({ ...AFTER, 'x.lock': 'x' });
      else expect(kept).toBe('x');
      seen.add(signal === null ? 'not killed' : isSetAside ? 'set aside' : 'finished');
    }
    expect([...seen]).toEqual(['set aside', 'finished', 'not killed']);
  });

  test('that leaves a damaged record stops no later run, and loses no file', async () => {
    const box = sandboxWith(NO_LOCKS, {});
    const { child, ended } = await box.start('printf half > work; echo ready; sleep 30');
    child.kill('SIGKILL');
    await ended;
    box.spawn('sh', ['-c', 'cd ~/.local/state/umwelt/*/stages/*/ && echo "{" > decision.json']);
    const next = box.exec(['true']);
    const [, kept] = /kept in `(.*)`/.exec(next.stderr);
    expect([next.status, box.spawn('find', [kept, '-name', 'work', '-type', 'f']).stdout]).toEqual([
      0,
      expect.stringContaining('work'),
    ]);
  });

  test('while the command runs keeps its files, and a live run is left alone', async () => {
    const box = sandboxWith(NO_LOCKS, {});
    const { child, ended } = await box.start('printf half > work; echo ready; sleep 30');
    expect(box.exec(['true']).stderr).toBe('');
    child.kill('SIGKILL');
    await ended;
    expect(keptBy(box, box.exec(['true']))).toEqual({ work: 'half' });
    expect(box.exec(['true']).stderr).toBe('');
  });
});
