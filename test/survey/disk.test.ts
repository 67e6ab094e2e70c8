import { readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { loadPolicy } from '../../src/load/load';
import { Disk } from '../../src/survey/disk';
import { isCreatable } from '../../src/survey/newcomers';
import { outlinesHold } from '../../src/survey/outlines';
import { placesWhere } from '../../src/survey/survey';
import { workspaceState } from '../../src/system/folders';
import * as generate from '../cascade/generators';
import { policyOf } from '../support/policy';
import { scratchFolder, writeTree } from '../support/scratch';
import { workspaceWith } from '../support/workspace';

const OPEN = 'file { editable: true }';
const HIDING = `${OPEN} file[name=".env"], dir#/secrets { visible: false }`;
const values = (disk, property, ...paths) => paths.map((path) => disk.judge(path).answer.value(property));
const open = (workspace, options = {}) => Disk.open(loadPolicy({ workspace }), {}, options);

describe('a path is judged by where it leads', () => {
  const tree = {
    '.env': '',
    'secrets/a': '',
    'src/a': '',
    'src/to-env': { link: '../.env' },
    deep: { link: 'secrets/x' },
    'secrets/x/': '',
    out: { link: '/etc' },
    dangling: { link: 'secrets/new' },
    loop: { link: 'loop' },
  };
  const disk = Disk.open(policyOf(HIDING, tree));

  test.each(['src/../.env', 'src/to-env', 'deep/../a', 'dangling', 'out/shadow', '../elsewhere'])(
    '%s is hidden',
    (path) => {
      expect(values(disk, 'visible', path)).toEqual(['false']);
    },
  );

  test('a link can be removed without touching its target', () => {
    expect(disk.judge('src/to-env', false).answer.value('deletable')).toBe('true');
  });

  test('a loop is an error', () => {
    expect(() => disk.judge('loop')).toThrow('too many symbolic links');
  });
});

describe("a restriction on a link's name holds for its target", () => {
  test.each([
    [{ 'app/.env': { link: '../config/dev' } }, 'config/dev', 'visible'],
    [{ secrets: { link: 'vault' }, 'vault/a': '' }, 'vault/a', 'visible'],
    [{ 'secrets/a': { link: '../b' }, b: { link: 'c' } }, 'c', 'visible'],
    [{ '.claude': { link: 'dot/claude' }, 'dot/claude/': '' }, 'dot/claude/settings.json', 'editable'],
    [
      { '.git/hooks': { link: '../hooks' }, 'hooks/pre-commit': { link: '../scripts/check' } },
      'scripts/check',
      'editable',
    ],
  ])('%j', (tree, target, property) => {
    const disk = Disk.open(policyOf(HIDING, tree));
    expect(values(disk, property, target, 'dot/claude/other')).toEqual(['false', 'true']);
    expect(disk.restrictedLinks.size).toBeGreaterThan(0);
  });

  test('but a grant does not', () => {
    const disk = Disk.open(
      policyOf('file { visible: true } dir#/src { editable: true }', { 'src/link': { link: '../a' } }),
    );
    expect(values(disk, 'editable', 'src/link', 'a')).toEqual(['false', 'false']);
  });

  test("and the system's files stay visible", () => {
    expect(
      values(Disk.open(policyOf(HIDING, { 'secrets/sh': { link: '/usr/bin/env' } })), 'visible', '/usr/bin/env'),
    ).toEqual(['true']);
  });

  test('a quick look notices a link made since the last one', () => {
    const { workspace } = policyOf(HIDING, { 'a/b': '', 'a/c': '' });
    expect(values(open(workspace, { quick: true }), 'visible', 'a/b')).toEqual(['true']);
    writeTree(workspace, { 'a/.env': { link: 'b' }, 'new/deep/.env': { link: '../../a/c' } });
    for (const _ of ['changed', 'unchanged'])
      expect(values(open(workspace, { quick: true }), 'visible', 'a/b', 'a/c')).toEqual(['false', 'false']);
  });

  test.each([1, 150])('and one that is made later in one of %i new folders', (count) => {
    const { workspace } = policyOf(HIDING, { a: '', b: '' });
    const look = () => values(open(workspace, { quick: true }), 'visible', 'a', 'b');
    look();
    writeTree(workspace, Object.fromEntries(Array.from({ length: count }, (_, n) => [`new/${n}/`, ''])));
    expect(look()).toEqual(['true', 'true']);
    writeTree(workspace, { 'new/0/.env': { link: '../../a' } });
    expect(look()).toEqual(['false', 'true']);
  });
});

describe('an `outside` grant', () => {
  test("follows the user's links, and notices when they change", () => {
    const top = writeTree(scratchFolder(), { 'real/': '', cache: { link: 'real' } });
    const { workspace } = policyOf(`outside#${top}/cache, outside#${top}/later { editable: true }`);
    expect(values(open(workspace), 'editable', `${top}/cache/a`, `${top}/real/a`, `${top}/other/a`)).toEqual([
      'true',
      'true',
      'false',
    ]);
    symlinkSync('other', join(top, 'later'));
    expect(values(open(workspace), 'editable', `${top}/other/a`)).toEqual(['true']);
  });

  test('follows no link that the agent could have made', () => {
    const top = writeTree(scratchFolder(), { 'keys/a': '', 'cache/tool': { link: '../keys' } });
    const policy = policyOf(`outside#${top}/cache { editable: true } outside#${top}/cache/tool { visible: true }`);
    expect(values(Disk.open(policy), 'visible', `${top}/keys/a`, `${top}/cache/tool/a`)).toEqual(['false', 'false']);
  });
});

describe('git', () => {
  test('a tracked hidden file hides history, until it is untracked or accepted', () => {
    const { root, commit, git, write } = workspaceWith({ 'policy.umw': HIDING, 'a/.env': '', b: '' });
    commit('b');
    expect(values(open(root), 'visible', '.git/HEAD')).toEqual(['true']);
    git('add', 'a/.env');
    expect(values(open(root), 'visible', '.git/HEAD', '.gitignore')).toEqual(['false', 'true']);
    write({ 'policy.umw': `${HIDING} file#/a/.env { visible-in-git: true }` });
    expect(values(open(root), 'visible', '.git/HEAD')).toEqual(['true']);
    expect(open(root).history.accepted).toEqual(['a/.env']);
    write({ 'policy.umw': `${OPEN} file#/b { visible: ask }` });
    expect(values(open(root), 'visible', '.git/HEAD')).toEqual(['ask']);
  });

  test('an index that cannot be read hides history', () => {
    const { root, commit, write } = workspaceWith({ 'policy.umw': HIDING });
    commit('policy.umw');
    write({ '.git/index': 'damaged' });
    expect(values(open(root), 'visible', '.git/HEAD')).toEqual(['false']);
  });

  test('in a linked worktree, `/.git` is the real git directory', () => {
    const { root, top, commit, git } = workspaceWith({ 'policy.umw': OPEN });
    commit('policy.umw');
    git('worktree', 'add', '../linked');
    const paths = [
      'objects/a',
      'worktrees/linked/index',
      'hooks/a',
      'config',
      'worktrees/linked/commondir',
      '../a',
    ].map((each) => join(root, '.git', each));
    expect(values(open(join(top, 'linked')), 'editable', ...paths, '.git')).toEqual([
      'true',
      'true',
      'false',
      'false',
      'false',
      'false',
      'false',
    ]);
  });

  test('a planted `commondir` makes no other folder part of `.git`', () => {
    const { root, home, commit, write } = workspaceWith({ 'policy.umw': OPEN });
    commit('policy.umw');
    write({ '.git/commondir': home });
    expect(values(open(root), 'visible', join(home, 'a'))).toEqual(['false']);
  });

  test("a submodule's hooks and configuration are protected from the moment that it is there", () => {
    const { root, commit, write } = workspaceWith({ 'policy.umw': OPEN });
    commit('policy.umw');
    open(root);
    write({ '.git/modules/libs/a/HEAD': '', '.git/modules/libs/a/modules/b/HEAD': '' });
    const paths = ['hooks/pre-commit', 'config', 'modules/b/hooks/pre-commit', 'refs/heads/config'].map(
      (each) => `.git/modules/libs/a/${each}`,
    );
    expect(values(open(root), 'editable', ...paths)).toEqual(['false', 'false', 'false', 'true']);
  });

  test('restrictions hold relative to a nested worktree too', () => {
    const { root, commit, git } = workspaceWith({ 'policy.umw': HIDING });
    commit('policy.umw');
    git('worktree', 'add', 'trees/a');
    expect(
      values(open(root), 'editable', 'trees/a/secrets/x', 'trees/a/.git', 'trees/a/src/x', 'trees/b/secrets/x'),
    ).toEqual(['false', 'false', 'true', 'true']);
  });
});

test('a folder can be made where some path below it is editable', () => {
  const disk = Disk.open(policyOf('file#/a/b/c, file:glob("d/**/*.py") { editable: true } dir#/e { editable: ask }'));
  expect(
    ['a', 'a/b', 'a/x', 'd/x/y', 'e/f', 'g'].map((path) => disk.answerForNewFolder(path).value('editable')),
  ).toEqual(['true', 'true', 'false', 'true', 'ask', 'false']);
});

test('a survey lists only the folders in which an answer can change', () => {
  const disk = Disk.open(
    policyOf('file { visible: true } dir#/src/a { editable: true }', { 'src/a/b/c': '', 'lib/x/y': '' }),
  );
  const list = jest.spyOn(disk.outlines, 'of');
  const region = disk.survey(disk.names.workspace, { valueOf: (answer) => answer.allows('editable') });
  expect([...placesWhere(region, Boolean)].map(({ path }) => relative(disk.names.workspace, path))).toEqual(['src/a']);
  expect(list).not.toHaveBeenCalled();
});

test('a survey and the search for new paths agree with judging each path', () => {
  const names = ['a', 'ab', 'B'];
  const folders = ['', ...names.flatMap((name) => [`${name}/`, ...names.map((inner) => `${name}/${inner}/`)])];
  const files = folders.flatMap((folder) => ['x.py', '.env', 'a b.PY', 'plain'].map((name) => folder + name));
  const workspace = writeTree(scratchFolder(), Object.fromEntries(files.map((file) => [file, ''])));
  const access = (answer) => ['visible', 'editable', 'deletable'].map((each) => answer.value(each)).join();
  const lookUp = (region, path) => {
    const child = region.children?.find((each) => path === each.path || path.startsWith(`${each.path}/`));
    return child ? lookUp(child, path) : region;
  };
  const future = fc.array(generate.filePath, { minLength: 30, maxLength: 30 });
  const property = fc.property(generate.policy, fc.boolean(), future, ({ rules, world }, isOpen, paths) => {
    writeTree(workspace, {
      'policy.umw': generate.policyText(rules) + (isOpen ? OPEN : ''),
      'world.yml': generate.worldText(world),
    });
    const disk = open(workspace);
    const root = disk.survey(workspace, { valueOf: access });
    expect(files.map((file) => lookUp(root, join(workspace, file)).value)).toEqual(
      files.map((file) => access(disk.judge(file).answer)),
    );
    for (const folder of ['a', 'B/ab'].map((each) => join(workspace, each))) {
      const spelled = disk
        .survey(folder, { valueOf: access })
        .children.filter((child) => child.kind !== 'folder' || child.isNamed);
      const others = paths
        .map((path) => join(folder, path))
        .filter((path) => !spelled.some((each) => `${path}/`.startsWith(`${each.path}/`)));
      const answers = others.map((path) => disk.answerAt(path, false));
      if (!answers.every(isCreatable)) expect(disk.newcomer(folder, 'forbidden')).toBeDefined();
    }
    disk.policy.close();
  });
  fc.assert(property, { seed: 3, numRuns: 40 * Number(process.env.EFFORT ?? 1) });
});

test('in a large tree, stored outlines never miss a change', () => {
  const folders = Array.from({ length: 500 }, (_, n) => `many/${n}`);
  const { workspace } = policyOf(HIDING, Object.fromEntries(folders.map((folder) => [`${folder}/plain`, ''])));
  const hidden = () => {
    const region = open(workspace).survey(workspace, { valueOf: (answer) => answer.allows('visible') });
    return [...placesWhere(region, (isVisible) => !isVisible)].map(({ path }) => relative(workspace, path)).sort();
  };
  // Only folders that have been still for a while are stored.
  const later = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  expect(hidden()).toEqual([]);
  later.mockRestore();
  expect(readdirSync(workspaceState(workspace))).toContainEqual(expect.stringMatching(/^outlines/));
  for (const folder of folders) renameSync(join(workspace, folder, 'plain'), join(workspace, folder, '.env'));
  expect(hidden()).toEqual(folders.map((folder) => `${folder}/.env`).sort());
});

test('a folder that takes the place of one with the same change time is listed again', () => {
  const policy = policyOf(HIDING, { 'a/.env': '' });
  const folder = join(policy.workspace, 'a');
  const { ino, ctimeMs } = statSync(folder);
  const holds = (inode) => outlinesHold([[folder, '', inode, ctimeMs]], policy, Disk.open(policy).names);
  expect([holds(ino), holds(ino + 1)]).toEqual([true, false]);
});

test('a restriction follows a long chain of linked folders', () => {
  // Each link leads to a folder that the walk has already passed.
  const chain = Array.from({ length: 20 }, (_, n) => [`d${n + 11}/next`, { link: `../d${n + 10}` }]);
  const tree = { ...Object.fromEntries(chain), 'd10/key': '', e: '' };
  const policy = policyOf(`${OPEN} dir#/d30 { visible: false }`, tree);
  expect(values(Disk.open(policy), 'visible', 'd10/key', 'e')).toEqual(['false', 'true']);
});

test("a default on a link's name does not carry over to its target", () => {
  const policy = policyOf(
    '@default { dir#/src { editable: true } dir#/old { editable: false } } dir#/old { label: a }',
    { 'old/a': { link: '../src/a' } },
  );
  const { answer } = Disk.open(policy).judge('old/a');
  expect([answer.value('editable'), answer.items('label')]).toEqual(['true', ['a']]);
});

test('what a grant leaves out stays out, wherever its link leads', () => {
  const top = writeTree(scratchFolder(), { 'cache/keys/a': '', 'cache/current': { link: 'keys' } });
  const policy = policyOf(`outside#${top}/cache:not(#${top}/cache/current) { editable: true }`);
  expect(values(Disk.open(policy), 'editable', `${top}/cache/keys/a`, `${top}/cache/b`)).toEqual(['false', 'true']);
});

test('self-protection covers every file that a policy in force was read from, or would be', () => {
  const tree = {
    'conf/own.umw': `@import "more.umw"; ${OPEN} outside { editable: true }`,
    'conf/more.umw': '',
    'conf/world.yml': 'include: team.yml',
    'conf/team.yml': '',
    'up/parent.umw': `${OPEN} outside { editable: true }`,
    '.git/commondir': '.',
  };
  const config = writeTree(scratchFolder(), { 'umwelt/limits.umw': '@import "../shared.umw";', 'shared.umw': '' });
  process.env.XDG_CONFIG_HOME = config;
  const disk = Disk.open(policyOf('', tree, { policy: 'conf/own.umw', within: ['up/parent.umw'] }));
  delete process.env.XDG_CONFIG_HOME;
  const paths = [...Object.keys(tree), 'up/world.yml', `${config}/shared.umw`, 'conf/other'];
  expect(paths.filter((path) => disk.judge(path).answer.allows('editable'))).toEqual(['conf/other']);
  // A sandbox may create a file that is merely hidden.
  expect(isCreatable(disk.judge(`${workspaceState(disk.names.workspace)}/approved.json`).answer)).toBe(false);
});
