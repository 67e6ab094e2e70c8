import { basename, dirname, join } from 'node:path/posix';
import { listFolder } from '../../world/listing';
import { Automaton } from '../patterns/automaton';
import type { Pattern } from '../patterns/pattern';
import type { Entity } from '../query/entity';
import type { Policy } from '../query/policy';
import { entryAt } from '../system/files';
import { nearest } from '../system/text';
import { answerFor } from './witness';

/** What a restriction on files names. Plain data, so that it can be cached. */
export interface Aim {
  /** From the workspace root, if it names one path. */
  readonly path?: string;
  /** The names, each after a slash, that it was perhaps meant to cover at any depth. */
  readonly names: readonly Pattern[];
  readonly property: string;
  readonly value: string;
  readonly active: readonly Entity[];
}

/** Something on the disk that a restriction was probably meant for, and that escapes it. */
export interface Miss {
  readonly path: string;
  readonly isFolder: boolean;
  /** It has the same name and lies deeper. Otherwise its name is spelled a little differently. */
  readonly isNamesake: boolean;
}

/** What lies in these is not the project's own. */
const FOREIGN_FOLDERS = ['.git', 'node_modules', '.venv', 'site-packages'];
/** Shorter names are often alike by chance, as `.env` and `.venv` are. */
const MIN_MISSPELLED_LENGTH = 5;

function escapes(policy: Policy, { property, value, active }: Aim, { path, isFolder }: Miss): boolean {
  const answer = answerFor(policy, { entity: { type: 'file', id: `/${path}${isFolder ? '/x' : ''}` }, active });
  const { scale, isSet } = policy.header.properties[property] ?? {};
  if (!answer) return false;
  if (isSet) return (JSON.parse(value) as string[]).some((item) => !answer.items(property).includes(item));
  return scale !== undefined && scale.indexOf(answer.value(property) as string) > scale.indexOf(value);
}

function misspelling({ workspace }: Policy, path = ''): Miss | undefined {
  if (basename(path).length < MIN_MISSPELLED_LENGTH || entryAt(join(workspace, path))) return undefined;
  const entries = listFolder(join(workspace, dirname(path))) ?? [];
  const near = nearest(
    basename(path),
    entries.map(({ name }) => name),
    1,
  );
  const entry = entries.find(({ name }) => name === near);
  return entry && { path: join(dirname(path), entry.name), isFolder: entry.isDirectory(), isNamesake: false };
}

/** For each aim, one miss if there is any. At most `maxFolders` are listed, the nearest first. */
export function missesOf(policy: Policy, aims: readonly Aim[], maxFolders: number): Map<Aim, Miss> {
  const misses = new Map<Aim, Miss>();
  const consider = (aim: Aim, miss: Miss | undefined): void => {
    if (miss && !misses.has(aim) && escapes(policy, aim, miss)) misses.set(aim, miss);
  };
  for (const aim of aims) consider(aim, misspelling(policy, aim.path));
  const owners = aims.flatMap((aim) => aim.names.map(() => aim));
  const start = new Automaton(aims.flatMap(({ names }) => names)).start.after('/');
  const folders = owners.length > 0 ? [''] : [];
  for (const folder of folders) {
    for (const entry of listFolder(join(policy.workspace, folder)) ?? []) {
      const isFolder = entry.isDirectory();
      if (isFolder && FOREIGN_FOLDERS.includes(entry.name)) continue;
      if (isFolder && folders.length < maxFolders) folders.push(join(folder, entry.name));
      const state = start.after(entry.name);
      if (folder === '' || !state.isMatch) continue;
      for (const at of state.matched)
        consider(owners[at] as Aim, { path: join(folder, entry.name), isFolder, isNamesake: true });
    }
  }
  return misses;
}
