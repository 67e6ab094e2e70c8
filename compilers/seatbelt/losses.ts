import { dirname } from 'node:path';
import { literalPrefix, type Pattern } from '../../src/patterns/pattern';
import type { Disk } from '../../src/survey/disk';
import { entryAt } from '../../src/system/files';
import { Losses } from '../losses';
import { BELOW } from '../paths';
import type { Term } from '../permission';
import { leading, partlyFilled } from './patterns';
import { AS_FILES, filterOf, type Place } from './places';
import type { Profile } from './profile';
import { isWrittenExactly } from './syntax';

const INEXACT = 'Seatbelt matches bytes, in strings of limited length, so a few more names are refused';
const PARTIAL =
  'it is exact for files, but where it covers only some, folders and links cannot freely be made, moved or removed';
const CROWDED = 'too many folders hold protected files to list, so none can be moved or removed';

function patternsIn(term: Term, place: Place): { pattern: Pattern; isPositive: boolean }[] {
  const found: { pattern: Pattern; isPositive: boolean }[] = [];
  filterOf(term, place, (pattern, isPositive) => {
    found.push({ pattern, isPositive });
    return [];
  });
  return found;
}

/** The one path that a pattern names, with or without all below it. */
function spelledPath(pattern: Pattern, { root }: Place): string | undefined {
  const { text, isWhole } = literalPrefix(pattern.endsWith(BELOW) ? pattern.slice(0, -BELOW.length) : pattern);
  return isWhole ? (root === '/' ? text : root + text) || '/' : undefined;
}

function grantLoss(pattern: Pattern, place: Place): string | undefined {
  const path = spelledPath(pattern, place);
  if (path === undefined) return PARTIAL;
  return entryAt(dirname(path)) ? undefined : `\`${dirname(path)}\` does not exist, and cannot be made`;
}

function restrictionLoss(disk: Disk, pattern: Pattern, place: Place, folders: readonly Pattern[]): string | undefined {
  const path = spelledPath(pattern, place);
  if (path === undefined) return folders.some((each) => each !== '') ? PARTIAL : undefined;
  const parent = dirname(path);
  if (entryAt(path) || parent === disk.names.workspace || !disk.answerForNewFolder(parent).allows('editable'))
    return undefined;
  return `\`${parent}\` cannot be made, moved or removed`;
}

/** How the profile is stricter than the policy. Nearly all of that comes of Seatbelt's blindness to what a folder holds. */
export function lossesOf(disk: Disk, { files, existing, isCrowded }: Profile): Losses {
  const losses = new Losses();
  const note = ({ claim, grants = [claim] }: Term, loss: string | undefined): void => losses.add(grants, loss);
  for (const { path, original } of existing.hardLinks) {
    const grants = ['visible', 'editable'].map((property) => disk.answerAt(path, true).winner(property));
    losses.add(grants, `\`${path}\` is restricted, being a hard link to \`${original}\``);
  }
  for (const { place, read, write, kept } of files.places) {
    const examine = (term: Term, isGrant: boolean, refused: (pattern: Pattern) => Pattern[]): void => {
      for (const { pattern, isPositive } of patternsIn(term, place)) {
        note(
          term,
          isPositive === isGrant ? grantLoss(pattern, place) : restrictionLoss(disk, pattern, place, refused(pattern)),
        );
      }
    };
    for (const term of write.allow) {
      if (isCrowded) note(term, CROWDED);
      examine(term, true, partlyFilled);
    }
    for (const term of [...write.deny, ...kept]) examine(term, false, leading);
    for (const term of write.deny.flatMap((each) => files.evadable(each))) examine(term, false, partlyFilled);
    for (const term of [...read.allow, ...read.deny, ...write.allow, ...write.deny, ...kept]) {
      if (!isWrittenExactly(filterOf(term, place, AS_FILES))) note(term, INEXACT);
    }
  }
  return losses;
}
