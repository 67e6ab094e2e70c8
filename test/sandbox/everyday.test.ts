import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs';
import { UMWELT } from '../support/workspace';
import { sandboxWith, USERS } from './support';

const BY_FOLDER = 'file { visible: true; } dir#/src, dir#/build { editable: true; }';
const OPEN = 'file { editable: true; }';
const QUIET = { status: 0, stderr: '' };

describeWith(['bwrap', 'git', 'python3'], 'everyday commands', () => {
  test.each(USERS)('a granted folder is made, remade and removed by %s', (user) => {
    const box = sandboxWith(BY_FOLDER, { 'src/a': '', 'README.md': 'old' }, { user });
    const build = join(box.root, 'build');
    expect(box.sh('mkdir build && cd build && touch one ../src/b')).toMatchObject(QUIET);
    expect(box.sh('rm -rf build && mkdir build && ls build && touch build/two')).toMatchObject({
      ...QUIET,
      stdout: '',
    });
    expect(readdirSync(build)).toEqual(['two']);
    expect(box.sh('rm -r build; echo new > README.md; touch stray').status).not.toBe(0);
    expect(readdirSync(box.root).sort()).toEqual(['.umwelt', 'README.md', 'src']);
    expect(readFileSync(join(box.root, 'README.md'), 'utf8')).toBe('old');
  });

  test('a granted folder that is left empty stays', () => {
    const box = sandboxWith(BY_FOLDER, {});
    expect(box.sh('mkdir -p build')).toMatchObject(QUIET);
    expect([box.has('build'), box.has('src')]).toEqual([true, false]);
  });

  test('a program that trips over a folder made for it is told so', () => {
    const ran = sandboxWith(BY_FOLDER, {}).exec(['python3', '-c', 'import os; os.mkdir("build")']);
    expect(ran.stderr).toContain('`build`: the sandbox makes this folder before the command starts');
  });

  test('a write beside a workspace in /tmp fails instead of being lost', () => {
    const box = sandboxWith(OPEN, {});
    const top = mkdtempSync('/tmp/umwelt-test-');
    try {
      const cwd = mkdtempSync(`${top}/w`);
      writeFileSync(join(cwd, 'policy.umw'), OPEN);
      const line = 'touch here /tmp/scratch && touch ../beside';
      const ran = box.host(process.execPath, [UMWELT, 'run', '--', 'sh', '-c', line], { cwd });
      expect(ran).toMatchObject({ status: 1, stderr: expect.stringMatching(/beside` cannot be made: .* editable/) });
      expect(existsSync(join(cwd, 'here'))).toBe(true);
    } finally {
      rmSync(top, { recursive: true });
    }
  });

  test('Python imports a module where only `*.py` is editable', () => {
    const box = sandboxWith('file { visible: true; } file[name$=".py"] { editable: true; }', { 'app.py': '' });
    expect(box.exec(['python3', '-c', 'import app'])).toMatchObject(QUIET);
  });

  test.each(['run', 'script'])('a missing program is named plainly (%s)', (form) => {
    const ran = sandboxWith(OPEN, {}, { form }).exec(['nosuch']);
    expect(ran).toMatchObject({ status: 127, stderr: 'umwelt: nosuch: command not found\n' });
  });

  test('the policy is not blamed for a script that is not executable', () => {
    const ran = sandboxWith(BY_FOLDER, { 'go.sh': 'true' }).sh('./go.sh');
    expect(ran).toMatchObject({ status: 126, stderr: expect.not.stringContaining('umwelt') });
  });

  test('what git cannot do is explained, even where it claims success', () => {
    const box = sandboxWith(OPEN, {});
    rmSync(join(box.root, '.git'), { recursive: true, force: true });
    expect(box.sh('git init').stderr).toContain('`.git` has to be made outside the sandbox');
    const identity = 'git config --global user.name A; git config --global user.email a@example.com';
    box.host('sh', [
      '-c',
      `${identity}; git init -q; git config user.useConfigOnly true; git commit --allow-empty -m a`,
    ]);
    expect(box.sh('git branch --track other')).toMatchObject({
      stderr: expect.stringContaining('git saved no setting'),
    });
    const anonymous = 'env -i PATH="$PATH" HOME="$HOME" git commit --allow-empty -m b';
    expect(box.sh(anonymous).stderr).toContain('.gitconfig` cannot be read');
  });
});
