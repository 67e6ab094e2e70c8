import { isDeepStrictEqual } from 'node:util';
import { atom } from '../../src/patterns/formula';
import { literal, type Pattern } from '../../src/patterns/pattern';
import { whereOf } from '../../src/query/claims';
import type { Disk } from '../../src/survey/disk';
import { type Access, STEPS } from '../mounts/access';
import { BELOW } from '../paths';
import { type Approved, type Permission, pathPermission, plainPatterns, type Term } from '../permission';
import { all, allow, any, deny, type Filter, FOLDER, not, type Rule, SYMLINK } from './filter';
import { filled, holding, isAboutNames, leading, partlyFilled } from './patterns';
import { AS_FILES, filterOf, type Place, placesOf, type Reading } from './places';

export const READ = 'file-read* file-map-executable file-clone process-exec';
export const WRITE = 'file-write* file-link';

// Seatbelt judges a rename by its two paths alone, and cannot tell a folder that is made from one that is moved in.
// So a folder may appear only where anything could be made below it, and go only if all below it could.
const WHOLLY: Reading = filled;
const SURELY: Reading = (pattern, isPositive) => (isPositive ? filled(pattern) : holding(pattern));
const POSSIBLY: Reading = (pattern, isPositive) => SURELY(pattern, !isPositive);
const ON_THE_WAY: Reading = (pattern, isPositive) => (isPositive ? leading(pattern) : filled(pattern));

/** The terms that hold in one place. */
interface PlaceTerms {
  readonly place: Place;
  readonly read: Permission;
  readonly write: Permission;
  /** What may be changed, but not removed. */
  readonly kept: readonly Term[];
}

type Choice = (terms: PlaceTerms) => readonly Term[];

const FIXED: Choice = ({ write, kept }) => [...write.deny, ...kept];

function narrowedTo(term: Term, patterns: readonly Pattern[]): Term {
  return { ...term, formula: atom('id', patterns) };
}

/** A real path for which a person has said yes, up to some access. */
export interface Approval {
  readonly path: string;
  readonly access: Access;
}

function approvedIn(disk: Disk, type: string, approvals: readonly Approval[]): Approved {
  return (property) => {
    const names = approvals
      .filter(({ access }) => access > STEPS.indexOf(property))
      .map(({ path }) => disk.names.own(path));
    const ids = names
      .filter((name) => name.type === type)
      .map(({ id }) => literal(id === '/' ? '' : id.normalize('NFC')));
    return atom(
      'id',
      ids.flatMap((id) => [id, id + BELOW]),
    );
  };
}

function termsFor(disk: Disk, type: string, approvals: readonly Approval[]): Omit<PlaceTerms, 'place'> {
  const permission = (property: string): Permission =>
    pathPermission(disk, type, property, approvedIn(disk, type, approvals));
  const kept =
    type === 'file' ? permission('deletable').deny.filter(({ claim }) => claim.property === 'deletable') : [];
  return { read: permission('visible'), write: permission('editable'), kept };
}

/** The policy's path rules, place by place. */
export class FileRules {
  readonly places: readonly PlaceTerms[];
  /** Whether a folder could be moved in from somewhere that the workspace's rules do not reach. */
  private readonly writesOutside: boolean;

  constructor(disk: Disk, approvals: readonly Approval[]) {
    const [inside, outside] = [termsFor(disk, 'file', approvals), termsFor(disk, 'outside', approvals)];
    const carried = (terms: readonly Term[]): Term[] => terms.filter(({ claim }) => claim.restricts);
    const mirrored = (permission: Permission): Permission => ({ allow: [], deny: carried(permission.deny) });
    this.writesOutside = outside.write.allow.length > 0;
    this.places = placesOf(disk).map((place) => {
      const { read, write, kept } = place.type === 'file' ? inside : outside;
      if (place.isMirror) return { place, read: mirrored(read), write: mirrored(write), kept: carried(kept) };
      return write.allow.length > 0
        ? { place, read, write, kept }
        : { place, read, write: { allow: [], deny: [] }, kept: [] };
    });
  }

  private rules(rule: typeof allow, operations: string, choose: Choice, forFolders: Reading = AS_FILES): Rule[] {
    return this.places.flatMap((terms) =>
      choose(terms).map((term) => {
        const [files, folders] = [filterOf(term, terms.place, AS_FILES), filterOf(term, terms.place, forFolders)];
        const filter = isDeepStrictEqual(files, folders) ? files : any([all(not(FOLDER), files), all(FOLDER, folders)]);
        return rule(operations, filter, whereOf(term.claim));
      }),
    );
  }

  private where(choose: Choice, reading: Reading): Filter {
    return any(this.places.flatMap((terms) => choose(terms).map((term) => filterOf(term, terms.place, reading))));
  }

  reading(): Rule[] {
    return [...this.rules(allow, READ, ({ read }) => read.allow), ...this.rules(deny, READ, ({ read }) => read.deny)];
  }

  writing(): Rule[] {
    return [
      ...this.rules(allow, WRITE, ({ write }) => write.allow, SURELY),
      ...this.rules(deny, WRITE, ({ write }) => write.deny, WHOLLY),
      ...this.rules(deny, 'file-write-unlink', ({ kept }) => kept, WHOLLY),
    ];
  }

  /** The folders that lead to what is visible outside the workspace. */
  approaches(): Filter {
    return this.where(({ place, read }) => (place.type === 'outside' ? read.allow : []), ON_THE_WAY);
  }

  /** Folders of the workspace in which everything is hidden. */
  hiddenFolders(): Filter {
    return this.where(({ place, read }) => (place.type === 'file' ? read.deny : []), WHOLLY);
  }

  /**
   * The part of a restriction on making files that a moved folder could get round. A name that can be made nowhere
   * cannot be moved in either, and a sandbox need not refuse to make a hidden file.
   */
  evadable(term: Term): Term[] {
    if (term.claim.property !== 'editable') return [];
    const patterns = this.writesOutside ? undefined : plainPatterns(term);
    return [
      patterns
        ? narrowedTo(
            term,
            patterns.filter((pattern) => !isAboutNames(pattern)),
          )
        : term,
    ];
  }

  /** The names that can be made nowhere, as restrictions on a scratch folder. */
  forbiddenNames(root: string): Rule[] {
    const place: Place = { root, type: 'file', id: '', except: [], isMirror: true };
    const terms = this.places.find((each) => each.place.type === 'file')?.write.deny ?? [];
    return terms
      .filter(({ claim }) => claim.property === 'editable' && !this.writesOutside)
      .map((term) => narrowedTo(term, plainPatterns(term)?.filter(isAboutNames) ?? []))
      .map((term) =>
        deny(WRITE, any([filterOf(term, place, AS_FILES), filterOf(term, place, WHOLLY)]), whereOf(term.claim)),
      );
  }

  /** Where no folder may appear, and no link that would stand for one. */
  unmakeable(): Filter {
    const filters = this.places.flatMap(({ place, write }) =>
      write.deny
        .flatMap((term) => this.evadable(term))
        .map((term) => filterOf(term, place, plainPatterns(term) ? partlyFilled : POSSIBLY)),
    );
    return all(any([FOLDER, SYMLINK]), any(filters));
  }

  /** The folders on the way to a restriction, whether or not they hold a match yet. */
  leadingFolders(): Filter {
    return this.where(FIXED, ON_THE_WAY);
  }

  /** The folders that these rules let go. */
  removableFolders(): Filter {
    const granted = this.where(({ write }) => write.allow, SURELY);
    return all(granted, not(this.where(FIXED, WHOLLY)), not(this.leadingFolders()));
  }
}
