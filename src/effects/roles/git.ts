import { basename, join, resolve } from 'node:path';
import { askGit } from '../../../world/git';
import { isWithin } from '../../../world/paths';
import { entryAt } from '../../system/files';
import type { Touch } from '../action';
import type { PathEffect, Tree } from '../effect';
import { isKnown } from '../holes';
import { invoke } from '../programs/invoke';
import { setGitSetting } from '../programs/settings';
import { type Repository, repositoryAt } from '../repository';
import { visitRemote } from '../urls';
import { each, type Role, type Use } from '../use';
import { hasWildcard } from '../wildcard';
import { setting } from './files';

/** In bytes: some hundreds of files. */
const SMALL_INDEX = 32_768;

function repositoryOf(use: Use): Repository | undefined {
  const cwd = use.pathOf('.');
  // With no repository here, git fails, or an earlier command of the line has made one.
  return cwd === undefined
    ? undefined
    : (repositoryAt(cwd) ?? { root: cwd, gitDir: `${cwd}/.git`, commonDir: `${cwd}/.git` });
}

function ask(use: Use, repository: Repository, args: readonly string[], bare = false): string | undefined {
  use.scene.budget.spend('questions');
  return askGit(repository.root, args, { bare });
}

/** Touches a file of the git folder. */
function inGitFolder(kind: PathEffect['kind']): Role {
  return each((use, name) => {
    const repository = repositoryOf(use);
    if (!repository) return void use.unknown(kind, 'the folder that git runs in cannot be known');
    use.touch(kind, `${name === 'config' ? repository.commonDir : repository.gitDir}/${name}`);
  });
}

const isExclusion = (word: string): boolean => /^:(?:\/?[!^]|\((?:[^)]*,)?exclude)/.test(word);

/** Pathspecs that only exclude start from everything. */
function included(words: readonly string[], everything = ':/'): readonly string[] {
  const kept = words.filter((word) => !isExclusion(word));
  return kept.length === 0 && words.length > 0 ? [everything] : kept;
}

function eachPathspec(play: (use: Use, word: string) => void): Role {
  return (use, words) => each(play)(use, included(words));
}

/** Touches what a pathspec may match. */
function touchPathspec(use: Use, kind: PathEffect['kind'], word: string, tree: Tree, how: Touch = {}): void {
  const path = use.pathOf(word);
  const possible = kind !== 'read';
  if (word.startsWith(':')) use.touch(kind, repositoryOf(use)?.root ?? word, { ...how, tree, possible });
  else if (hasWildcard(word) && !(path && use.scene.files.exists(path))) {
    const filter = { any: [word, `${word}/*`].map((pattern) => ({ path: pattern.replace(/^\.\//, ''), prefix: '' })) };
    const plain = isKnown(word) && !/^\/|\.\./.test(word);
    use.touch(kind, plain ? '.' : (repositoryOf(use)?.root ?? word), {
      ...how,
      tree: plain ? { ...tree, filter } : tree,
      possible,
    });
  } else
    use.touch(kind, word, { ...how, tree, ...(possible && path && use.scene.files.isFolder(path) && { possible }) });
}

/** Revisions and paths whose contents it prints. */
const show: Role = (use, words) => {
  const root = repositoryOf(use)?.root ?? '/';
  const paths = words.map((word) => use.pathOf(word));
  const isOutside = paths.some((path) => path !== undefined && !isWithin(use.scene.files.real(path), root));
  const tree: Tree = use.has('no-index', 'untracked') || isOutside ? {} : { git: 'tracked' };
  words.forEach((word, index) => {
    const [, inRevision] = /^(?::\d(?=:)|[^:]*):(?![/(!^])(.+)/s.exec(word.replace(/^([^:{]*)\{[^}]*\}/, '$1')) ?? [];
    const path = paths[index];
    if (inRevision !== undefined) use.touch('read', /^\.\.?\//.test(inRevision) ? inRevision : `${root}/${inRevision}`);
    else if (path === undefined) {
      if (!tree.git || use.scene.holes.within(word).some((hole) => hole.kind !== 'word'))
        use.touch('read', word, { tree });
    } else if (index >= (use.args.separator ?? words.length) || use.scene.files.exists(path) || !tree.git) {
      use.touch('read', word, { tree });
    }
  });
};

/** Revisions and pathspecs. Only some of its options reach files that git does not track. */
const search: Role = (use, words) => {
  if (!use.has('no-index', 'untracked')) return show(use, words);
  for (const word of words.length > 0 ? included(words, '.') : ['.']) touchPathspec(use, 'read', word, {});
};

/** It prints or sends what is committed. */
const history: Role = (use) => {
  const repository = repositoryOf(use);
  use.step.repository = repository?.root;
  inGitFolder('read')(use, ['HEAD']);
  // The workspace's own git folder is hidden if it tracks a hidden file. No other is.
  const { workspace } = use.scene.surroundings;
  if (!repository || repository.root === workspace || !entryAt(repository.gitDir)) return;
  const around = repositoryAt(workspace);
  if (around?.root === workspace && around.commonDir === repository.commonDir) return;
  const root = isWithin(workspace, repository.root) ? workspace : repository.root;
  use.touch('read', root, { tree: { git: 'tracked', committed: true } });
};

const add: Role = (use, words) => {
  const everything = use.has('all', 'update', 'patch', 'interactive') ? [':/'] : [];
  const git = use.has('update', 'patch') ? 'tracked' : 'unignored';
  for (const word of words.length > 0 ? included(words) : everything)
    touchPathspec(use, 'read', word, use.has('force') ? {} : { git });
};

/** The tracked files, if judging each is quicker than a survey. */
function fewTracked(use: Use, repository: Repository, pathspecs: readonly string[]): string | undefined {
  const index = entryAt(join(repository.gitDir, 'index'));
  if (!index) return '';
  return index.size < SMALL_INDEX ? ask(use, repository, ['ls-files', '-z', '--', ...pathspecs]) : undefined;
}

/** The work tree may come to differ in the files that `git diff` lists for these revisions. */
function rewrite(use: Use, revisions: readonly string[], pathspecs: readonly string[] = []): void {
  const repository = repositoryOf(use);
  if (!repository) return;
  // No sandbox answers for an unknown program, so this is never allowed, whatever the final judgement of the command is.
  if (use.step.effects.some((effect) => effect.kind === 'exec' && use.scene.surroundings.forbids?.(effect)))
    return void use.unknown('program', `which files ${use.quote(use.name)} would change was not worked out`);
  // Comparing files runs the filters that git's settings name, and only the workspace's own are out of the agent's reach.
  const canAsk =
    revisions.every((it) => isKnown(it) && !it.startsWith('-')) && repository.root === use.scene.surroundings.workspace;
  const args = [
    'diff',
    '--name-only',
    '--no-renames',
    '--ignore-submodules',
    '--no-ext-diff',
    '-z',
    ...revisions,
    '--',
    ...pathspecs,
  ];
  // An earlier step may have moved the revisions, as in `git fetch && git merge`.
  const moved = use.scene.steps.some(
    (step) => step !== use.step && step.effects.some(({ kind }) => kind === 'connect'),
  );
  // Where the revisions cannot be compared, any tracked file may change.
  const changed =
    (canAsk && !moved ? ask(use, repository, args, true) : undefined) ?? fewTracked(use, repository, pathspecs);
  if (changed === undefined)
    return void use.touch('write', repository.root, { tree: { git: 'tracked' }, possible: true });
  for (const name of changed.split('\0').filter(Boolean))
    use.touch('write', join(repository.root, name), { possible: true });
}

const restore: Role = eachPathspec((use, word) =>
  touchPathspec(use, 'write', word, { git: 'unignored' }, { whole: true }),
);

/** Without `push`, only the words after `--` are pathspecs. */
const stash: Role = (use, words) => {
  const takesPaths = use.name === 'git stash push' || (use.name === 'git stash' && use.args.separator === 0);
  const given = takesPaths ? included(words) : [];
  const pathspecs = given.length > 0 ? given : [':/'];
  const cwd = use.pathOf('.');
  for (const word of pathspecs) {
    const path = use.pathOf(word);
    if (word.startsWith(':')) rewrite(use, ['HEAD']);
    else if (
      cwd !== undefined &&
      path !== undefined &&
      isKnown(word) &&
      (hasWildcard(word) || use.scene.files.isFolder(path))
    )
      rewrite(use, ['HEAD'], [resolve(use.scene.files.real(cwd), word)]);
    else restore(use, [word]);
    if (!use.has('include-untracked', 'all')) continue;
    touchPathspec(use, 'read', word, use.has('all') ? {} : { git: 'unignored' });
    touchPathspec(use, 'delete', word, use.has('all') ? {} : { git: 'untracked' });
  }
};

function switchTo(use: Use, revision: string | undefined): void {
  if (revision !== undefined) rewrite(use, ['HEAD', revision === '-' ? '@{-1}' : revision]);
  if (use.has('force')) rewrite(use, ['HEAD']);
}

const checkout: Role = (use, words) => {
  const [first] = words;
  const path = first === undefined ? undefined : use.pathOf(first);
  const isPath =
    !use.has('branch') && (hasWildcard(first ?? '') || (path !== undefined && use.scene.files.exists(path)));
  const paths = words.slice(use.args.separator ?? (isPath ? 0 : 1));
  if (paths.length > 0) restore(use, paths);
  else if (use.scene.holes.only(first ?? '')?.kind === 'paths') restore(use, words);
  else switchTo(use, first);
};

function remoteUrls(use: Use, name: string | undefined, direction: string): string[] {
  const repository = repositoryOf(use);
  if (!repository) return [];
  const rows = (ask(use, repository, ['remote', '-v']) ?? '')
    .split('\n')
    .map((row) => /^(\S+)\t(.*?) \((\w+)\)/.exec(row) ?? []);
  const remotes = rows.filter((row) => row[3] === direction);
  let chosen = name;
  if (chosen === undefined && remotes.length > 1 && !use.has('all', 'multiple')) {
    const format = `--format=%(HEAD)%(${direction === 'push' ? 'push' : 'upstream'}:remotename)`;
    chosen = /^\*(.+)/m.exec(ask(use, repository, ['branch', format]) ?? '')?.[1] ?? 'origin';
  }
  return remotes.filter((row) => chosen === undefined || row[1] === chosen).map((row) => row[2] as string);
}

function reach(use: Use, url: string, pushes: boolean): void {
  if (/^\w+::/.test(url)) use.unknown('code', `${use.quote(url)} runs a helper program`);
  else if (!visitRemote(use, url)) use.touch(pushes ? 'write' : 'read', `${url}/HEAD`);
}

function remote(direction: 'fetch' | 'push'): Role {
  return (use, [first, ...refspecs]) => {
    const name = first ?? use.given('git-repo').at(-1);
    const urls = name !== undefined && /^\.|[/:]/.test(name) ? [name] : remoteUrls(use, name, direction);
    for (const url of urls) reach(use, url, direction === 'push');
    if (urls.length === 0) use.unknown('connect', `where the remote ${use.quote(name ?? 'origin')} is cannot be known`);
    if (direction !== 'push') return;
    const flags = use.args.flags as Set<string>;
    if ([first, ...refspecs].some((word) => word?.startsWith('+'))) flags.add('force');
    if (refspecs.some((word) => /^\+?:./.test(word))) flags.add('delete');
  };
}

const clone: Role = (use, [url, folder]) => {
  if (url === undefined) return;
  reach(use, url, false);
  use.touch('write', folder ?? basename(url.replace(/(?:\/?\.git)?\/*$/, '').replace(/^.*:/, '')), { folder: true });
};

const config: Role = (use, words) => {
  const verb = /^(?:get|list|set|unset|edit|rename-section|remove-section)$/.exec(words[0] ?? '')?.[0];
  const reads = verb
    ? verb === 'get' || verb === 'list'
    : use.has('get', 'list') || (words.length < 2 && !use.has('change'));
  const kind = reads ? 'read' : 'write';
  const file = use.given('archive').at(-1);
  if (file !== undefined) use.touch(kind, file);
  else if (reads && use.has('global', 'system')) return;
  else if (use.has('global')) use.touch(kind, join(use.scene.surroundings.home, '.gitconfig'));
  else if (use.has('system')) use.touch(kind, '/etc/gitconfig');
  else inGitFolder(kind)(use, ['config']);
};

/** A subcommand that git does not have: the user's alias, or a program named `git-…`. */
const alias: Role = (use, [name, ...args]) => {
  if (name === undefined) return;
  const repository = repositoryOf(use);
  const value =
    repository && isKnown(name) ? ask(use, repository, ['config', '--get', `alias.${name}`])?.trim() : undefined;
  if (value && !/^!|["'\\]/.test(value)) use.output = invoke(use, ['git', ...value.split(/\s+/), ...args]);
  else use.unknown('program', `what ${use.quote(`git ${name}`)} runs cannot be known`);
};

export const GIT_ROLES = {
  'git-read': inGitFolder('read'),
  'git-write': inGitFolder('write'),
  'git-history': history,
  'git-setting': each(setGitSetting),
  'git-show': show,
  'git-range': each((use, word) => use.touch('read', word.slice(word.lastIndexOf(':') + 1))),
  'git-search': search,
  'git-add': add,
  'git-restore': restore,
  'git-remove': eachPathspec((use, word) => touchPathspec(use, 'delete', word, { git: 'unignored' })),
  'git-clean': eachPathspec((use, word) =>
    touchPathspec(use, 'delete', word, use.has('ignored') ? {} : { git: 'untracked' }),
  ),
  'git-stash': stash,
  'git-checkout': checkout,
  'git-switch': (use, [revision]) => switchTo(use, revision),
  /** The work tree is made to match this revision. */
  'git-reset': (use, [revision = 'HEAD']) => rewrite(use, [revision]),
  'git-merge': each((use, revision) => rewrite(use, [`HEAD...${revision}`])),
  'git-pick': each((use, revision) => rewrite(use, revision.includes('..') ? [revision] : [`${revision}^`, revision])),
  'git-rebase': each((use, revision) => switchTo(use, revision)),
  /** A branch or tag that it makes, moves or removes. */
  'git-name': (use, words) => words.length === 0 || inGitFolder('write')(use, ['packed-refs']),
  'git-init': each((use, folder) => use.touch('write', `${folder}/.git/HEAD`)),
  'git-fetch': remote('fetch'),
  'git-push': remote('push'),
  'git-repo': setting,
  'git-clone': clone,
  'git-config': config,
  'git-alias': alias,
} satisfies Record<string, Role>;
