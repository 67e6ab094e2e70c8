import { accessSync, constants } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Atom } from '../../src/patterns/formula';
import { ANYTHING, matches } from '../../src/patterns/pattern';
import type { Answer } from '../../src/query/answer';
import type { Claim } from '../../src/query/claims';
import { Cursor } from '../../src/survey/cursor';
import type { Disk } from '../../src/survey/disk';
import { isCreatable } from '../../src/survey/newcomers';
import type { Folder, Missing, Region } from '../../src/survey/survey';
import { entryAt } from '../../src/system/files';
import { childOf, isMangled, RUN_MARKER } from '../../world/listing';
import { ACCESS, type Access, decidingClaim } from './access';
import type { Cause } from './plan';

// Questions about a surveyed tree that decide whether plain mounts can express it.

export interface Obstacle {
  readonly cause: Cause;
  readonly loss: string;
  readonly claim?: Claim;
}

export const IN_PLACE_ONLY = 'files can be changed only in place, and none made or removed';
const LOOKS_LIKE_FILE = /.\.[a-z]+$|rc$|history$|config$/i;

const creationClaim = (answer: Answer): Claim | undefined => answer.standing('editable')[0];

/** The rules say `ask`, and a person has said yes. */
function isApproved({ value, answer }: Region<Access>): boolean {
  return value >= ACCESS.kept && !isCreatable(answer);
}

/** Something that must not be created in a folder, other than by a name that a rule spells out. */
function forbiddenNewcomer(disk: Disk, folder: Folder<Access>): { path?: string; claim?: Claim } | undefined {
  const newcomer = disk.newcomer(folder.path, 'forbidden');
  if (!newcomer) return undefined;
  const claim = creationClaim(newcomer.example?.answer ?? folder.answer);
  return isApproved(folder) && claim?.value === 'ask' ? undefined : { path: newcomer.example?.path, claim };
}

/** A claim that forbids creating a missing path, or something below it. */
export function forbidding(disk: Disk, missing: Missing<Access>): Claim | undefined {
  if (!isCreatable(missing.answer) && !isApproved(missing)) return creationClaim(missing.answer);
  const below = missing.asFolder.children.map((child) =>
    child.kind === 'missing' ? forbidding(disk, child) : undefined,
  );
  return forbiddenNewcomer(disk, missing.asFolder)?.claim ?? below.find(Boolean);
}

/** A claim that protects a path below this one, which a folder or a link in this one's place could supply. */
export function protectedBelow(disk: Disk, path: string): Claim | undefined {
  for (const name of Cursor.at(disk.policy, disk.names.all(path)).namedEntries) {
    const child = childOf(path, name);
    const claim = creationClaim(disk.answerAt(child, false));
    const found = claim?.rule && claim.value !== 'true' ? claim : protectedBelow(disk, child);
    if (found) return found;
  }
  return undefined;
}

/** Why an editable folder cannot simply be writable. */
export function obstacleIn(disk: Disk, folder: Folder<Access>, isInWritable: boolean): Obstacle | undefined {
  if (folder.value === ACCESS.kept) {
    return { cause: 'undeletable', loss: IN_PLACE_ONLY, claim: folder.answer.winner('deletable') };
  }
  const link = folder.children.find(
    ({ kind, path, value }) => kind === 'link' && (value < ACCESS.full || disk.restrictedLinks.has(path)),
  );
  if (link) {
    const loss = `${IN_PLACE_ONLY}, since mounts cannot hold the symlink \`${link.path}\``;
    return { cause: 'link', loss, claim: decidingClaim(link.answer, link.value) };
  }
  // What could be made in a folder that no rule spells out could also be made by way of its parent.
  const newcomer = isInWritable && !folder.isNamed ? undefined : forbiddenNewcomer(disk, folder);
  if (!newcomer) return undefined;
  const loss = `${IN_PLACE_ONLY}, since mounts cannot refuse a new \`${newcomer.path ?? 'name'}\``;
  return { cause: 'pattern', loss, claim: newcomer.claim };
}

/** Whether one restriction covers all that could lie below a folder. Most do, which spares a search. */
function isShutThroughout({ policy, names }: Disk, { path, answer }: Folder<Access>): boolean {
  const start = `${names.own(path).id}/`;
  const coversAll = ({ fact, negated, patterns }: Atom): boolean =>
    fact === 'id' && !negated && patterns.some((pattern) => pattern.endsWith(ANYTHING) && matches(pattern, start));
  const restrictions = [...answer.standing('editable'), ...answer.standing('visible')].filter(
    ({ value, tier }) => value !== 'true' && (tier === 'rule' || tier === 'limit'),
  );
  return restrictions.some(({ compound }) => {
    const test = policy.compounds(answer.type).find(({ id }) => id === compound);
    return test?.formula.some((clause) => clause.every(coversAll));
  });
}

/** A new file that a pattern admits in a folder that is not itself editable. Outside the workspace there are no patterns. */
export function admittedNewcomer(disk: Disk, folder: Folder<Access>): { path: string; answer: Answer } | undefined {
  const { value, answer, isNamed } = folder;
  const isLowered = value < ACCESS.kept && answer.allows('editable');
  const isHiddenByPattern = value === ACCESS.hidden && isCreatable(answer);
  if (answer.type === 'outside' || isLowered || !(isNamed || isHiddenByPattern)) return undefined;
  return isShutThroughout(disk, folder) ? undefined : disk.newcomer(folder.path, 'editable')?.example;
}

/** Whether anything may be made at or below a missing path. */
export function grantsAnything(disk: Disk, missing: Missing<Access>): boolean {
  return missing.value >= ACCESS.kept || grantsBelow(disk, missing.asFolder);
}

export function grantsBelow(disk: Disk, folder: Folder<Access>): boolean {
  if (folder.value >= ACCESS.kept || admittedNewcomer(disk, folder)) return true;
  return folder.children.some((child) => child.kind === 'missing' && grantsAnything(disk, child));
}

/** A path id covers a file as well as a folder, so for a missing path only its rule or its name can tell. */
export function isMeantAsFolder({ path, value, answer, asFolder }: Missing<Access>): boolean {
  if (value < ACCESS.kept || asFolder.children.length > 0) return true;
  const { rule, value: granted } = answer.winner('editable');
  if (granted !== 'true') return false;
  return answer.type === 'outside' ? !LOOKS_LIKE_FILE.test(basename(path)) : (rule?.target.startsWith('dir') ?? false);
}

/** Whether this user could make a missing path, if need be after a `chmod`. */
export function canBeMade(path: string): boolean {
  const parent = entryAt(dirname(path));
  if (!parent) return canBeMade(dirname(path));
  try {
    accessSync(dirname(path), constants.W_OK);
    return parent.isDirectory();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EACCES' && parent.uid === process.getuid?.();
  }
}

/** Whether a folder could not be listed, or holds a special case under a name that cannot be spelled. */
export function isUnsure({ isReadable, isUniform, children, value }: Folder<Access>): boolean {
  const differs = (child: Region<Access>): boolean =>
    child.value !== value || (child.kind === 'folder' && !child.isUniform);
  return !isReadable || (!isUniform && children.some((child) => isMangled(child.path) && differs(child)));
}

/** A folder's entries, with those that the survey left out as ordinary. */
export function everyEntry(disk: Disk, folder: Folder<Access>): Region<Access>[] {
  const { answer, value, children } = folder;
  const listed = new Set(children.map((child) => child.path));
  const others = (disk.list(folder.path) ?? []).flatMap((entry): Region<Access>[] => {
    const path = childOf(folder.path, entry.name);
    if (listed.has(path)) return [];
    if (entry.isDirectory()) return [{ ...folder, path, children: [], isUniform: true, isNamed: false }];
    return [{ kind: entry.isSymbolicLink() ? 'link' : 'file', path, answer, value }];
  });
  return [...children, ...others].filter(({ path }) => !basename(path).startsWith(RUN_MARKER));
}
