import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { decide } from '../../src/guard/decide';
import { loadPolicy } from '../../src/load/load';
import { describeWith } from '../support/programs';
import { scratchFolder } from '../support/scratch';
import { workspaceWith } from '../support/workspace';
import { listed } from './lines';
import { canRun, FILES, REST, sampleReaders, TRACKED } from './readers';
import { runThrowaway } from './throwaway';

const SEED = Number(process.env.SEED ?? 1);
const EFFORT = Number(process.env.EFFORT ?? 1);

// Each file holds a canary of its own, and one mode hides it alone, so that no denial can cover for another.
const SECRETS = [...FILES, '.git/config'];
const canaryOf = (name) => `CANARY${SECRETS.indexOf(name)}x`;
const modeOf = (name) => `hide${SECRETS.indexOf(name)}`;
const OPEN = 'tool.builtin, exec { allow: true; } file { editable: true; }';
const POLICY = `${OPEN}
  ${SECRETS.map((name) => `mode#${modeOf(name)} file#/${name} { visible: false; }`).join('\n')}`;

function project() {
  const { top, root, git, commit, write } = workspaceWith({
    ...Object.fromEntries(FILES.map((name) => [name, `${canaryOf(name)}\n`])),
    ...REST,
    '../home/.gitconfig': '[user]\nname = Test\nemail = test@example.test\n',
    '.umwelt/policy.umw': POLICY,
  });
  // Without sample hooks, there is less to copy.
  for (const folder of ['.', 'lib']) git('init', '-q', '--template=', '-b', 'main', folder);
  git('-C', 'lib', 'add', '.');
  git('-C', 'lib', 'commit', '-qm', 'Start');
  commit('.gitignore', '.umwelt', ...TRACKED);
  git('remote', 'add', 'origin', `../${canaryOf('.git/config')}`);
  write(Object.fromEntries(['notes.txt', 'lib/key.pem'].map((name) => [name, `${canaryOf(name)} changed\n`])));
  const policy = loadPolicy({ workspace: root });
  const copy = join(scratchFolder(), 'top');
  return {
    root,
    policy,
    verdictOf: (command, hidden) =>
      decide(policy, { tool: 'Bash', input: { command }, cwd: root }, { context: { mode: modeOf(hidden) } }).verdict,
    /** The files whose contents a line really prints, or copies to `out`. */
    shownBy(line) {
      spawnSync('sh', ['-c', 'rm -rf "$1" && cp -a "$0" "$1"', top, copy]);
      const output = runThrowaway(`(${line}\n); grep -rah CANARY out`, copy, join(copy, 'work'));
      return SECRETS.filter((name) => output.includes(canaryOf(name)));
    },
  };
}

/** Each row is a file, then a line. */
const rows = (text) => listed(text).map((row) => /^(\S+) (.*)/.exec(row).slice(1));

const SHOWN = rows(`
  conf/prod.yml grep -R --exclude-dir=conf CANARY .
  build/log.txt rg -L CANARY
  conf/prod.yml find docs -type l -exec grep -r CANARY {} +
  .env find docs -type l -exec grep -R CANARY {} +
  conf/deep/key.pem find -L a -maxdepth 1 | xargs diff -N --to-file=empty
  .env cp -r docs copy; grep -R CANARY copy
  src/key.pem grep -r --exclude-from=.gitignore --include='*.py' CANARY src
  src/key.pem rg -g 'src/*.pem' CANARY src
  src/key.pem rg -g '!/key.pem' CANARY src
  key.pem rg -g '!./key.pem' CANARY
  key.pem rg --iglob '*.PEM' -g '!key.pem' CANARY
  key.pem rg --maxdepth 1 CANARY
  key.pem rg -g '*.{pem}' CANARY
  key.pem rg -g '#x' CANARY
  conf/deep/key.pem rg -g '!deep/**' CANARY conf
  conf/deep/key.pem rg -g '*.pem' -g '!conf' -g conf CANARY
  .env tar cf - . --exclude=.env
  conf/prod.yml tar --exclude=conf/ -cf - .
  src/key.pem tar --exclude=./key.pem -cf - src
  src/key.pem tar -C src -cf - --add-file=key.pem
  src/key.pem zip -0qr - src -x key.pem
  src/key.pem zip -nw -0qr - src -x 'src/*'
  src/key.pem zip -ws -0qr - src -x 's*m'
  src/key.pem diff -rN -x '**/key.pem' src empty
  key.pem git diff --name-only --cached | xargs rg CANARY
  .env grep -r CANARY $(find src -name '*.go')
  key.pem rgrep CANARY
  .env gzip -rc docs | zcat
  src/key.pem zcat -rf src
  .env echo .env | xz -c --files | xzcat
  key.pem git grep --untracked CANARY -- '*.pem'
  key.pem git add ':!lib'; git diff --cached
  .env git stash -qa; git show 'stash^3'
  .env echo .env | git hash-object -w --stdin-paths | git cat-file --batch
  .env echo .env | git update-index --add --stdin; git diff --cached
  lib/key.pem git -C lib grep CANARY
  lib/key.pem cd lib && git log -p
  .git/config git config --list
  .git/config git remote -v`);

const LEFT_OUT = rows(`
  .env grep -r --exclude-dir=build --include='*.py' CANARY .
  key.pem grep -R --include='*.py' CANARY .
  src/conf/db.yml rg -g '!src/conf' CANARY src
  .env rg -g 'app/[...slug]/*.py' CANARY
  .env rg -g '*.py{,i}' CANARY
  src/conf/db.yml rg -g '!**/conf/**' CANARY "$PWD/src"
  src/key.pem rg -g 'src/**/*.py' CANARY src
  .env tar --exclude=.env -cf - .
  conf/prod.yml tar --exclude=./conf -cf - .
  src/conf/db.yml tar --exclude=src/conf -cf - src/
  src/key.pem zip -0qr - src -x src/key.pem
  src/key.pem zip -0qr - src -x '*.pem'
  src/conf/db.yml diff -rN -x conf src empty
  key.pem find src -name '*.py' | xargs rg CANARY
  key.pem git diff --name-only | xargs -r rg CANARY
  key.pem find src -name '*.go' -exec grep -r CANARY {} +
  build/log.txt find src -type f | xargs grep -r CANARY
  .env cp -r conf copy; diff -r conf copy
  .env git grep --untracked CANARY -- '*.py'
  .env git stash push -qu -- src; git show 'stash^3'
  key.pem git -C lib log -p
  lib/key.pem git log -p`);

let sample: ReturnType<typeof project>;
beforeAll(() => {
  sample = project();
});

test("the Grep tool's glob may start where it runs or where it searches", () => {
  const { root, policy } = sample;
  const verdictOf = (glob) =>
    decide(
      policy,
      { tool: 'Grep', input: { pattern: 'x', path: 'src', glob }, cwd: root },
      { context: { mode: modeOf('src/conf/db.yml') } },
    ).verdict;
  expect(['src/conf/*', 'conf/*', '!conf/*', '!**/conf/*', 'src/*.py'].map(verdictOf)).toEqual([
    'deny',
    'deny',
    'deny',
    'allow',
    'allow',
  ]);
});

test('a repository inside the workspace may show what is `visible-in-git`', () => {
  const { root, git } = workspaceWith({
    'lib/key.pem': 'x',
    '.umwelt/policy.umw': `${OPEN} file[name="key.pem"] { visible: false; visible-in-git: true; }`,
  });
  git('init', '-q', 'lib');
  git('-C', 'lib', 'add', '.');
  const call = { tool: 'Bash', input: { command: 'git -C lib log -p' }, cwd: root };
  expect(decide(loadPolicy({ workspace: root }), call).verdict).toBe('allow');
});

test('a stash is judged by the changed files that its paths match', () => {
  const { root, commit, write } = workspaceWith({
    'src/a': '',
    'src/locked': '',
    'docs/locked': '',
    '.umwelt/policy.umw': `${OPEN} file[name="locked"] { editable: false; }`,
  });
  commit('.');
  write({ 'src/a': 'x', 'docs/locked': 'x' });
  const policy = loadPolicy({ workspace: root });
  const isAllowed = (words) =>
    decide(policy, { tool: 'Bash', input: { command: `git stash ${words}` }, cwd: root }).verdict === 'allow';
  const narrow = ['push -- src/a', 'push -m wip src', '-- src', "push 'src/*'", 'push -u src', 'show -u'];
  const wide = ['', 'push', 'push .', 'push docs/locked', "push '*ed'", "push ':!src'", 'save src', 'save -- src'];
  expect([...narrow, ...wide].filter(isAllowed)).toEqual(narrow);
});

describeWith(['bwrap', 'bash', 'rg'], 'lines that read, run in a throwaway sandbox', () => {
  test.each(SHOWN.filter(([, line]) => canRun(line)))('%s is shown, so this is not allowed: %s', (name, line) => {
    expect(sample.shownBy(line)).toContain(name);
    expect(sample.verdictOf(line, name)).not.toBe('allow');
  });

  test.each(LEFT_OUT.filter(([, line]) => canRun(line)))('%s is left out, so this is allowed: %s', (name, line) => {
    expect(sample.shownBy(line)).not.toContain(name);
    expect(sample.verdictOf(line, name)).toBe('allow');
  });

  test(
    'are not allowed if they show a hidden file',
    () => {
      const runs = sampleReaders(SEED, EFFORT).map((line) => ({ line, shown: sample.shownBy(line) }));
      const leaks = runs.flatMap(({ line, shown }) => {
        const leaked = shown.filter((name) => sample.verdictOf(line, name) === 'allow');
        return leaked.length > 0 ? [`${line}  ⇒ ${leaked}`] : [];
      });
      expect(leaks).toEqual([]);
      // A sandbox that does not start must not pass.
      expect(runs.filter(({ shown }) => shown.length > 0).length).toBeGreaterThan(runs.length / 2);
    },
    60_000 * EFFORT,
  );
});
