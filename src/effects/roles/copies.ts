import { basename, dirname } from 'node:path';
import type { Touch } from '../action';
import { isKnown } from '../holes';
import { visitRemote } from '../urls';
import { each, type Role, type Use } from '../use';
import { setting } from './files';

interface Transfer {
  readonly sources: readonly string[];
  readonly destination: string;
  /** The destination is a folder, whatever is there now. */
  readonly into: boolean;
}

function transferOf(use: Use, words: readonly string[]): Transfer {
  const into = use.given('into').at(-1);
  if (into !== undefined) return { sources: words, destination: into, into: true };
  const last = words.at(-1) ?? '';
  const { holes } = use.scene;
  // Which of several words comes last is unsure.
  if (holes.isMany(last)) return { sources: words, destination: holes.unknown(holes.show(last)), into: false };
  if (words.length === 1) return { sources: words, destination: '.', into: true };
  return { sources: words.slice(0, -1), destination: last, into: false };
}

/** Where a source may land. An empty name stands for the contents of a folder. */
function landings(use: Use, { destination, into }: Transfer, name: string): string[] {
  const path = use.pathOf(destination);
  const isFolder = into || (path === undefined ? 'maybe' : use.scene.files.isFolder(path));
  if (use.has('no-target-directory') || ['', '.', '..'].includes(name)) return [destination];
  const inside = `${destination}/${name}`;
  if (isFolder === true) return [inside];
  return isFolder || destination.endsWith('/') ? [inside, destination] : [destination];
}

function land(use: Use, transfer: Transfer, source: string, how: Touch, name = basename(source)): string[] {
  const { files } = use.scene;
  const targets = landings(use, transfer, use.has('parents', 'relative') ? source : name);
  const places = use.scene.holes.only(source)?.kind === 'paths' ? undefined : use.locate(source);
  for (const target of targets) {
    if (!places) use.touch('write', target, { whole: true, ...how });
    for (const { path } of places ?? []) {
      use.touch('write', target, { whole: true, ...how, from: files.original(path, false) });
      if (files.isLink(path) && (how.tree || !use.name.endsWith('cp') || use.has('no-dereference')))
        use.touch('write', target, { link: true });
      // A source that is not there yet, such as a build's output, could be a folder that holds anything.
      if (how.tree && !files.exists(path) && files.isFolder(use.pathOf(target) ?? path))
        use.touch('write', target, { tree: how.tree, possible: true });
      // The disk does not yet show what the line has put in the source.
      for (const below of how.tree ? files.madeBelow(path) : [])
        use.touch('write', `${target}/${below}`, { link: files.isLink(`${path}/${below}`) });
    }
    if (use.has('backup', 'suffix')) use.touch('write', target + (use.given('suffix').at(-1) ?? '~'));
  }
  return targets;
}

/** Each text that a source may be, so that its last name can be taken. */
function spellings(use: Use, sources: readonly string[]): string[] {
  return sources.flatMap((source) => use.scene.holes.choices(source) ?? [source]);
}

const symlink: Role = (use, words) => {
  const transfer = transferOf(use, words);
  const replaces = use.has('no-dereference') && !transfer.into;
  for (const source of spellings(use, transfer.sources)) {
    const targets = landings(use, transfer, basename(source));
    for (const target of replaces ? new Set([...targets, transfer.destination]) : targets) {
      const path = use.pathOf(target);
      const relative = use.has('relative') || source.startsWith('/');
      const leads = relative ? source : `${dirname(target)}/${source}`;
      // A link to a hidden file is a way to read it.
      use.touch('read', leads);
      // An existing link is replaced, not written through.
      if (path !== undefined && use.scene.files.isLink(path)) use.touch('delete', target);
      use.touch('write', target, { link: true });
      const reached = relative ? use.pathOf(source) : source;
      if (path !== undefined && reached !== undefined && isKnown(reached)) use.scene.files.noteLink(path, reached);
    }
  }
};

const copy: Role = (use, words) => {
  if (use.has('symbolic-link')) return symlink(use, words);
  const transfer = transferOf(use, words);
  const tree = use.tree();
  for (const source of spellings(use, transfer.sources)) {
    use.touch('read', source, { tree });
    // A hard link is a second name under which to change the file.
    if (use.has('link')) use.touch('write', source, { tree });
    land(use, transfer, source, { tree });
  }
};

const move: Role = (use, words) => {
  const transfer = transferOf(use, words);
  for (const source of spellings(use, transfer.sources)) {
    const path = use.pathOf(source);
    const tree = path !== undefined && use.scene.files.isLink(path) ? undefined : {};
    use.touch('read', source, { tree });
    land(use, transfer, source, { tree });
    use.touch('delete', source, { tree });
  }
};

/** rsync and scp: either side may be another machine. */
const sync: Role = (use, words) => {
  const transfer = transferOf(use, words);
  const sends = visitRemote(use, transfer.destination);
  for (const source of spellings(use, transfer.sources)) {
    const tree = use.tree(source);
    if (visitRemote(use, source)) {
      if (!sends && (tree || /[*?[]/.test(source)))
        use.unknown('write', `what ${use.quote(source)} holds cannot be known`);
      for (const target of sends ? [] : landings(use, transfer, basename(source.replace(/^[^:]*:/, '')))) {
        use.touch('write', target, { whole: true });
      }
      continue;
    }
    use.touch('read', source, { tree });
    if (use.has('remove-source-files')) use.touch('delete', source, { tree });
    if (sends || words.length === 1) continue;
    const isFolder = Boolean(use.scene.files.isFolder(use.pathOf(source) ?? ''));
    const name = source.endsWith('/') ? '' : basename(source);
    const targets = land(use, { ...transfer, into: transfer.into || isFolder }, source, { tree }, name);
    for (const target of use.has('delete') ? targets : []) use.touch('delete', target, { tree: {}, possible: true });
  }
};

/** Replaces a file with its compressed form, or the other way about. */
function compress(ending: string): Role {
  return each((use, word) => {
    if (word === '-') return;
    const tree = use.tree();
    use.touch('read', word, { tree });
    const suffix = use.given('suffix').at(-1) ?? ending;
    // gzip adds the ending to a name that it does not find.
    const path = use.has('decompress') ? use.pathOf(word) : undefined;
    if (path !== undefined && !use.scene.files.exists(path) && use.scene.files.exists(path + suffix))
      use.touch('read', word + suffix);
    if (use.has('stdout', 'list', 'test')) return;
    const plain = word.replace(/\.t[gbx]z2?$/, '.tar.').replace(/\.[^./]*$/, '');
    use.touch('write', tree ? word : use.has('decompress') ? plain : word + suffix, { tree, whole: true });
    if (!use.has('keep')) use.touch('delete', word, { tree });
  });
}

export const COPY_ROLES = {
  copy,
  move,
  link: (use, words) => (use.has('symbolic') ? symlink : copy)(use, words),
  sync,
  into: setting,
  suffix: setting,
  gzip: compress('.gz'),
  bzip2: compress('.bz2'),
  xz: compress('.xz'),
  zstd: compress('.zst'),
} satisfies Record<string, Role>;
