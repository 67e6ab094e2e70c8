import type { Disk } from '../../src/survey/disk';
import { placesWhere, type Region } from '../../src/survey/survey';
import { ancestorsOf } from '../../world/paths';
import { ACCESS, type Access, type Rights } from '../mounts/access';
import { type HardLink, hardLinksIn } from '../mounts/hard-links';
import { admits, type Filter } from './filter';

/** What patterns cannot say about the tree as it stands. */
export interface Existing {
  /** Hidden for a reason other than their own rules. */
  readonly concealed: readonly string[];
  /** Other names of restricted files. */
  readonly hardLinks: readonly HardLink[];
  /** Folders whose renaming would carry off something that must stay. */
  readonly pins: readonly string[];
}

function foldersHolding(root: Region<Access>): string[] {
  const folders: string[] = [];
  const mustStay = (region: Region<Access>): boolean => {
    if (region.kind !== 'folder') return region.kind !== 'missing' && region.value < ACCESS.full;
    const holdsSome = region.children.map(mustStay).includes(true) || region.value < ACCESS.full || !region.isReadable;
    if (holdsSome) folders.push(region.path);
    return holdsSome;
  };
  mustStay(root);
  return folders;
}

/** Only the folders that the profile would otherwise let go, the `removable`, are pinned. */
export function examine(disk: Disk, { judge, marks }: Rights, removable: Filter): Existing {
  const root = disk.survey('/', { valueOf: judge, marks });
  const concealed = [...placesWhere(root, (access) => access === ACCESS.hidden)]
    .filter(({ answer }) => answer.allows('visible'))
    .map(({ path }) => path);
  const hardLinks = hardLinksIn(disk, root);
  const staying = [...disk.names.turningPoints, ...disk.restrictedLinks, ...hardLinks.map(({ path }) => path)];
  const folders = new Set([disk.names.workspace, ...staying.flatMap(ancestorsOf), ...foldersHolding(root)]);
  return {
    concealed: concealed.sort(),
    hardLinks,
    pins: [...folders].filter((path) => admits(removable, path)).sort(),
  };
}
