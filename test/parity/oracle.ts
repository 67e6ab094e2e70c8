import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { matches, stepsOf } from '../../src/patterns/pattern';
import { FOLDERS, NEW_NAMES } from './worlds';

/** Every entry at and below a folder, in a fixed order. */
export function entriesOf(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((left, right) => (left.name < right.name ? -1 : 1));
  return [
    { path: folder, kind: 'folder' },
    ...entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entriesOf(path);
      return [entry.isSymbolicLink() ? { path, kind: 'link', target: readlinkSync(path) } : { path, kind: 'file' }];
    }),
  ];
}

/** Read, write, delete and rename on every entry; and new files and folders in every folder. */
export function attemptsOn(roots) {
  const entries = roots.flatMap(entriesOf);
  const folders = entries.filter(({ kind }) => kind === 'folder').map(({ path }) => path);
  const onEntry = (entry, index) => {
    const { path, kind } = entry;
    const elsewhere = [1, 2, 3].map((step) => folders[(index + step * step) % folders.length]);
    const names = kind === 'folder' ? ['moved', 'lib'] : ['moved', 'z.ts'];
    const places = [
      ...names.map((name) => join(dirname(path), name)),
      ...elsewhere.map((each) => join(each, basename(path))),
    ];
    const renames = [...new Set(places)].filter((to) => !existsSync(to) && !to.startsWith(`${path}/`));
    return [
      ...(kind === 'folder' ? [] : ['read', 'write', 'delete']).map((operation) => ({ ...entry, operation })),
      ...renames.map((to) => ({ ...entry, operation: 'rename', to })),
    ];
  };
  const inFolder = (folder) =>
    NEW_NAMES.map((name) => join(folder, name))
      .filter((path) => !existsSync(path))
      .flatMap((path) => ['create', 'mkdir'].map((operation) => ({ operation, path })));
  return [...entries.flatMap(onEntry), ...folders.flatMap(inFolder)];
}

const PROPERTIES = { file: ['visible', 'editable', 'deletable'], outside: ['visible', 'editable'] };

function couldStartWith(pattern, text) {
  const sources = stepsOf(pattern).map(({ source }) => source);
  return sources.some((_, end) => matches(sources.slice(0, end + 1).join(''), text));
}

/** The claims that could match something below a folder. */
function claimsBelow(disk, folder) {
  return disk.names.all(folder).flatMap(({ type, id }) => {
    const couldPass = ({ patterns, negated, fact }) =>
      negated || fact !== 'id' || patterns.some((pattern) => couldStartWith(pattern, `${id}/`));
    const compounds = disk.policy
      .compounds(type)
      .filter(({ formula }) => formula.some((clause) => clause.every(couldPass)));
    return PROPERTIES[type]
      .flatMap((property) => disk.scope.claims(type, property))
      .filter(({ claim }) => compounds.some((compound) => compound.id === claim.compound));
  });
}

/** A path that must not be made stays forbidden only while its folders stay. */
function guardsMissingPath(region) {
  if (region.kind === 'missing') return !region.answer.allows('editable') || guardsMissingPath(region.asFolder);
  return region.kind === 'folder' && region.children.some(guardsMissingPath);
}

/**
 * What the cascade says about an attempt. `may` is false where it must fail, and `must` true where it has to work unless
 * one of the `claims` that bear on it is reported as stricter. The two differ only over making a hidden file.
 */
export function verdictOn(disk, { operation, path, kind, to }) {
  const answers = [];
  const ask = (at, followLast = true) => {
    answers.push(disk.judge(at, followLast).answer);
    return answers.at(-1);
  };
  const both = (isAllowed) => ({ may: isAllowed, must: isAllowed });
  const removal = (at) => {
    const answer = ask(at, false);
    return both(answer.allows(answer.type === 'file' ? 'deletable' : 'editable'));
  };
  const creation = (at) => {
    const answer = ask(at, false);
    return { may: answer.standing('editable')[0].value === 'true', must: answer.allows('editable') };
  };
  const newFolder = (at) => {
    const inside = NEW_NAMES.map((name) => creation(join(at, name)));
    answers.push(disk.answerForNewFolder(at));
    const must = answers.at(-1).allows('editable');
    return { must, may: must || inside.some(({ may }) => may) || creation(at).may };
  };
  // A link that no rule shows need not be there to follow.
  const found = () => ({ may: true, must: ask(path, false).allows('visible') });
  const move = () => {
    if (path === disk.names.workspace) return [both(false)];
    const moved = kind === 'folder' ? entriesOf(path) : [{ path, kind }];
    const steps = moved.flatMap((entry) => {
      const destination = to + entry.path.slice(path.length);
      if (entry.kind !== 'folder') return [removal(entry.path), creation(destination)];
      return [
        { may: true, must: removal(join(entry.path, 'new')).must },
        entry.path === path ? newFolder(destination) : both(true),
      ];
    });
    // The top folder of a grant is a mount point, and stays where it is.
    const mayLeave = kind !== 'folder' || ask(join(dirname(path), 'new')).allows('editable');
    return [...steps, { may: true, must: mayLeave && !guardsMissingPath(disk.survey(path, { valueOf: () => 0 })) }];
  };
  const parts = {
    read: () => [both(ask(path).allows('visible')), found()],
    write: () => [both(ask(path).allows('editable')), found()],
    delete: () => [removal(path)],
    // `dir#/src` grants a file called `src` too, but nobody means that.
    create: () => [creation(path), { may: true, must: !FOLDERS.includes(basename(path)) }],
    mkdir: () => [newFolder(path)],
    rename: move,
  }[operation]();
  const folders = operation === 'mkdir' ? [path] : operation === 'rename' && kind !== 'file' ? [path, to] : [];
  const claims = () =>
    [
      ...answers.flatMap((answer) => PROPERTIES[answer.type].flatMap((property) => answer.candidates(property))),
      ...folders.flatMap((folder) => claimsBelow(disk, folder)),
    ].map(({ claim }) => claim);
  return { may: parts.every(({ may }) => may), must: parts.every(({ must }) => must), claims };
}
