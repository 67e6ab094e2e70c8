import { Disk } from '../../survey/disk';
import { levelsOf, valueIn } from '../levels';
import type { Cascade } from '../meaning';
import { contextOf } from '../witness';
import type { Comparison } from './comparison';

/**
 * A restriction on a symlink's name also holds for its target, so dropping one can matter even where that name was never
 * granted. Any path could become a link, so this is judged by the links that the workspace has now.
 */
export function compareLinks(comparison: Comparison, tight: Cascade, loose: Cascade): void {
  const { vocabulary, policy } = comparison.tight.subject;
  const lost = [...vocabulary.properties.values()].flatMap((property) =>
    comparison.silentLosses(tight, loose, 'file', property),
  );
  const disks = new Map<string, readonly [Disk, Disk] | undefined>();
  for (const claim of lost) {
    const { property, value } = claim;
    const cause = comparison.cause(claim, 'tight');
    const { active } = comparison.find(cause, 'file', claim.applies) ?? {};
    if (!active) continue;
    const context = contextOf({ active });
    const key = JSON.stringify(context);
    if (!disks.has(key)) {
      const disk = Disk.open(policy, context);
      disks.set(
        key,
        disk.restrictedLinks.size > 0 ? [disk, Disk.open(comparison.loose.subject.policy, context)] : undefined,
      );
    }
    const [before, after] = disks.get(key) ?? [];
    if (!before || !after) continue;
    const levels = levelsOf(property, [value]).filter((level) => !level.isReachedBy(value));
    for (const link of before.restrictedLinks) {
      const { entity, answer: was } = before.judge(link);
      const is = after.judge(link).answer;
      const isLifted =
        property.types.includes(entity.type) &&
        levels.some((level) => level.isReachedBy(valueIn(is, property)) && !level.isReachedBy(valueIn(was, property)));
      if (!isLifted) continue;
      const witness = { entity: { type: entity.type, id: entity.id }, active };
      const remark = `as the target of the link \`${before.names.own(link).id.slice(1)}\``;
      comparison.add(
        { property: property.name, witness, cause, remark },
        was.value(property.name),
        is.value(property.name),
      );
    }
  }
}
