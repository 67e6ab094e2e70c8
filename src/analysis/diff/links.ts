import type { Entity } from '../../query/entity';
import { Disk } from '../../survey/disk';
import { entryAt } from '../../system/files';
import { type Level, levelsOf, valueIn } from '../levels';
import { none, type Proposition } from '../logic/propositions';
import { type Cascade, casesOf, type Reach } from '../meaning';
import { plainText } from '../naming';
import { contextOf, type Witness } from '../witness';
import type { Comparison } from './comparison';

/** A real path, whose restrictions include those on another name. */
interface Alias {
  readonly own: Entity;
  readonly name: Entity;
  readonly isFile: boolean;
}

const idOf = ({ id }: Entity): string => (id === '/' ? '' : id.normalize('NFC'));

function aliasesOn({ names }: Disk): Alias[] {
  return [...new Set(names.turningPoints)].flatMap((path) =>
    names
      .others(path)
      .filter(({ type }) => type === 'file')
      .map((name) => ({ own: names.own(path), name, isFile: entryAt(path)?.isDirectory() === false })),
  );
}

/** Follows one lost restriction to the paths that it reached under another name. */
class Loss {
  constructor(
    private readonly comparison: Comparison,
    private readonly claim: Reach,
    private readonly level: Level,
    /** The cases that it barred, and nothing bars now. */
    private readonly lifted: readonly Proposition[],
    private readonly disks: readonly [Disk, Disk],
  ) {}

  /** Finds a lifted case under the name and a granted one under the real path, then tries each in the other's place. */
  follow(alias: Alias): void {
    const { comparison, claim, level, lifted } = this;
    const { own, name, isFile } = alias;
    if (!claim.property.types.includes(own.type)) return;
    const cause = comparison.cause(claim, 'tight');
    const granted = [comparison.loose.reaches(own.type, claim.property, level), claim.context];
    const find = (top: Entity, cases: readonly Proposition[], rest = isFile ? '' : undefined): Witness | undefined => {
      const slot = comparison.universe.target(top.type);
      const place = rest === undefined ? slot.isWithin(idOf(top) || '/') : slot.hasId([idOf(top) + rest]);
      return comparison.find(cause, top.type, ...cases, place);
    };
    const named = find(name, lifted);
    const real = named && find(own, granted);
    if (!named || !real) return;
    const [namedRest, realRest] = [named.entity.id.slice(idOf(name).length), real.entity.id.slice(idOf(own).length)];
    const candidates = [find(own, granted, namedRest), real, { ...real, active: find(name, lifted, realRest)?.active }];
    if (candidates.some((each) => each?.active && this.confirm({ ...each, active: each.active }, alias))) return;
    // A restriction that was added can only narrow, so it must not fail the comparison.
    if (comparison.direction === 'narrower') return;
    const reason = `it also held for \`${plainText(own)}\`, ${remarkOn(alias)}`;
    comparison.doubts.push({ reason, cause });
  }

  private confirm(witness: Witness, alias: Alias): boolean {
    const { comparison, claim, level, disks } = this;
    const { property } = claim;
    const [was, is] = disks.map(
      (disk) => disk.under(contextOf(witness)).judge(disk.names.pathOf(witness.entity)).answer,
    );
    if (!was || !is || level.isReachedBy(valueIn(was, property)) || !level.isReachedBy(valueIn(is, property)))
      return false;
    const cause = comparison.cause(claim, 'tight');
    comparison.add(
      { property: property.name, witness, cause, remark: remarkOn(alias) },
      was.value(property.name),
      is.value(property.name),
    );
    return true;
  }
}

function remarkOn({ name }: Alias): string {
  return name.id === '/' ? 'in a nested worktree' : `as the target of the link \`${plainText(name)}\``;
}

/**
 * A restriction on a symlink's name also holds for its target, and any restriction holds again in a nested worktree. So
 * dropping one can matter even where nothing grants its own paths. Any path could become a link or a worktree, so this is
 * judged by those that the workspace has now.
 */
export function compareLinks(comparison: Comparison, tight: Cascade, loose: Cascade): void {
  const { vocabulary, policy } = comparison.tight.subject;
  const lost = [...vocabulary.properties.values()].flatMap((property) =>
    comparison.silentLosses(tight, loose, 'file', property),
  );
  if (lost.length === 0) return;
  const before = Disk.open(policy);
  const aliases = aliasesOn(before);
  if (aliases.length === 0) return;
  const disks = [before, Disk.open(comparison.loose.subject.policy)] as const;
  for (const claim of lost) {
    const { property, value, applies } = claim;
    for (const level of levelsOf(property, [value]).filter((each) => !each.isReachedBy(value))) {
      const bars = comparison.loose.inputsOf(property).flatMap((input) => loose.sides('file', input, level).barring);
      const lifted = [none(casesOf(bars)), applies];
      const loss = new Loss(comparison, claim, level, lifted, disks);
      for (const alias of aliases) loss.follow(alias);
    }
  }
}
