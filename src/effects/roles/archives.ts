import { visitRemote } from '../urls';
import { type Given, type Role, Use } from '../use';
import { changeFolder, read, setting } from './files';
import { excludeMember } from './selection';

function unpack(use: Use, folder: string): void {
  use.touch('write', folder, { folder: true });
  use.unknown('write', `the archive decides which files are written in ${use.quote(folder)}`);
}

const tar: Role = (use, words) => {
  const packs = use.has('create', 'append', 'update');
  for (const archive of use.given('archive')) {
    if (archive === '-' || (!use.has('force-local') && visitRemote(use, archive))) continue;
    if (packs || use.has('delete', 'concatenate')) use.touch('write', archive, { whole: use.has('create') });
    else use.touch('read', archive);
  }
  // Each `-C` and `--exclude` holds only for the operands after it.
  const inside = new Use(use, use.name);
  const pending = use.args.given.filter(({ role }) => role === 'base' || role === 'exclude-member').reverse();
  const enter = (position: number): void => {
    while ((pending.at(-1)?.at ?? Number.POSITIVE_INFINITY) <= position) {
      const {
        role,
        words: [word = ''],
      } = pending.pop() as Given;
      if (role === 'base') changeFolder(inside, word);
      else excludeMember(use, word);
    }
  };
  words.forEach((word, position) => {
    enter(position);
    const tree = use.tree(word);
    if (packs || use.has('concatenate', 'diff')) inside.touch('read', word, { tree });
    if (use.has('remove-files')) inside.touch('delete', word, { tree });
  });
  enter(words.length);
  if (use.has('extract') && !use.has('to-stdout')) unpack(inside, '.');
};

const zip: Role = (use, [archive, ...members]) => {
  if (archive === undefined) return;
  if (archive !== '-') use.touch('write', /\.[^/]*$/.test(archive) ? archive : `${archive}.zip`);
  for (const member of members) {
    // zip matches a quoted pattern itself.
    const matches = /[*?[]/.test(member) ? use.scene.files.glob(member, use.pathOf('.') ?? '/', true) : [];
    for (const word of [member, ...matches]) {
      read(use, word);
      if (use.has('move')) use.touch('delete', word, { tree: use.tree(word) });
    }
  }
};

export const ARCHIVE_ROLES = {
  tar,
  zip,
  unzip: (use, [archive = '']) => {
    use.touch('read', archive);
    if (!use.has('list', 'test', 'pipe')) unpack(use, use.given('into').at(-1) ?? '.');
  },
  archive: setting,
  base: setting,
  'exclude-member': setting,
} satisfies Record<string, Role>;
