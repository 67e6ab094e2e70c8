import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith } from '../support/programs';
import { sandboxWith, USERS } from './support';

const POLICY = `
  file { editable: true; }
  outside#~/remote.git { editable: true; }
  file[name=".env"], dir#/private { visible: false; }
  file[name$=".pem"], dir#/fixtures { visible: false; visible-in-git: true; }`;

const TRACKED = { 'a.txt': 'a\n', 'certs/test [1].pem': 'KEY\n', 'fixtures/keys/one': 'KEY\n' };
const UNTRACKED = { '.env': 'SECRET\n', 'sub/.env': 'SECRET\n', 'private/notes': 'SECRET\n' };

const DAY = `set -e
  test -z "$(git status --porcelain)"
  git checkout -q -b feature
  echo b > b.txt; git add -A; git commit -q -m 'Add b'
  echo more >> a.txt; echo c > c.txt; git stash -q -u; test ! -e c.txt; git stash pop -q
  git add .; git commit -q -a -m 'Add c'
  git checkout -q -b other main; echo d > d.txt; git add -A; git commit -q -m 'Add d'
  git checkout -q feature; git rebase -q other; git clean -fdq; git reset -q --hard
  git push -q ~/remote.git feature
  test -z "$(git status --porcelain)"`;

function repository(options = {}, policy = POLICY) {
  const prepare = ({ commit, git, home }) => {
    commit('.umwelt', ...Object.keys(TRACKED).map((name) => `:(literal)${name}`));
    git('config', 'user.name', 'Test');
    git('config', 'user.email', 'test@example.test');
    git('init', '-q', '--bare', join(home, 'remote.git'));
  };
  return sandboxWith(policy, { ...TRACKED, ...UNTRACKED }, { prepare, ...options });
}

function expectCleanDay(box, ran, cwd = box.root) {
  expect(ran).toMatchObject({ status: 0, stderr: '' });
  const git = (...args) => box.host('git', args, { cwd }).stdout;
  expect(git('diff', '--name-status', 'main', 'feature')).toBe('M\ta.txt\nA\tb.txt\nA\tc.txt\nA\td.txt\n');
  expect(git('--git-dir', join(box.home, 'remote.git'), 'rev-parse', 'feature')).toBe(git('rev-parse', 'feature'));
  expect(git('ls-files', '-t')).not.toMatch(/^S/m);
}

describeWith(['bwrap', 'git'], 'git, with hidden files about', () => {
  test.each(USERS)('a day’s work goes through as %s, and records none of them', (user) => {
    const box = repository({ user });
    expectCleanDay(box, box.sh(DAY));
    expect(box.host('git', ['status', '--porcelain']).stdout).toBe('?? .env\n?? private/\n?? sub/\n');
    expect(box.read('certs/test [1].pem')).toBe('KEY\n');
  });

  test('so it does in a linked worktree', () => {
    const box = repository();
    const cwd = join(box.top, 'linked');
    box.git('worktree', 'add', '-q', '--detach', cwd);
    box.write({ '../linked/.env': 'SECRET\n' });
    expectCleanDay(box, box.sh(DAY, { cwd }), cwd);
    const escapes = 'echo x > .git || echo x > ../work/.git/hooks/pre-commit || cat ../work/a.txt';
    expect(box.sh(escapes, { cwd }).status).not.toBe(0);
  });

  test('and under an overlay', () => {
    const box = repository({}, `${POLICY} file[name$=".sum"] { editable: false; }`);
    expectCleanDay(box, box.sh(DAY));
  });

  test('nothing of a running sandbox shows in the host’s status, and a kill leaves no mark for long', async () => {
    const box = repository();
    box.git('update-index', '--skip-worktree', 'fixtures/keys/one');
    const before = box.git('status', '--porcelain').stdout;
    const { child, ended } = await box.start('echo ready; read _; git status --porcelain; sleep 30');
    box.exec(['true']);
    expect(box.git('status', '--porcelain').stdout).toBe(before);
    expect(box.git('ls-files', '-t').stdout).toContain('S certs/');
    child.kill('SIGKILL');
    await ended;
    box.exec(['true']);
    expect(box.git('ls-files', '-t').stdout.match(/^S.*/gm)).toEqual(['S fixtures/keys/one']);
  });

  test('the user’s own excludes still hold', () => {
    const box = repository();
    appendFileSync(join(box.root, '.git/info/exclude'), '*.log');
    expect(box.sh('touch a.log new; git status --porcelain').stdout).toBe('?? new\n');
  });

  test('in a compiled script, git refuses sooner than record a hidden file as gone', () => {
    const box = repository({ form: 'script' });
    box.sh('git add -A; git add -u fixtures; git commit -qam all; git commit -qm staged');
    expect(box.git('ls-tree', '-r', '--name-only', 'HEAD').stdout).toMatch(/certs\/test.*fixtures\/keys\/one/s);
    expect(box.git('diff', 'HEAD').stdout).toBe('');
  });

  test('a planted `commondir`, which would give git another configuration, does not stay', () => {
    for (const form of ['run', 'script']) {
      const box = repository({ form });
      const ran = box.sh('echo ../elsewhere > .git/commondir');
      expect(ran).toMatchObject({ status: 1, stderr: expect.stringContaining('commondir') });
      expect(box.has('.git/commondir')).toBe(false);
    }
  });
});
