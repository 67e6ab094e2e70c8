import { dirname } from 'node:path';
import { MASK } from '../journal/redact';
import { quote } from '../language/strings';
import { whereOf } from '../query/claims';
import type { Policy } from '../query/policy';
import { areasOf, callsIn, selectorOf } from './areas';
import type { Replayed, Use } from './usage';

/** Something that keeps happening though the policy does not grant it. It is never applied. */
export interface Widening {
  readonly rule: string;
  readonly calls: number;
  readonly leave: 'approved' | 'unenforced';
  /** The restriction that a grant alone would not overcome. */
  readonly heldBy?: string;
  readonly example: string;
}

const MIN_CALLS = { approved: 3, unenforced: 1 };

function selectorsFor(
  type: string,
  uses: readonly Use[],
  policy: Policy,
): { selector: string; uses: readonly Use[] }[] {
  if (type !== 'outside')
    return areasOf(type, uses, policy.header).map((area) => ({ selector: selectorOf(area), uses: area.uses }));
  const folders = new Map<string, Use[]>();
  for (const use of uses) folders.set(dirname(use.entity.id), [...(folders.get(dirname(use.entity.id)) ?? []), use]);
  // One file is named as such: its folder may be the home folder.
  return [...folders].map(([folder, own]) => {
    const [only, other] = new Set(own.map(({ entity }) => entity.id));
    return { selector: `outside#${quote(other ? folder : (only as string))}`, uses: own };
  });
}

/** The calls that people keep approving, and those that ran only because nothing was enforced. */
export function wideningsOf(replayed: readonly Replayed[], policy: Policy): Widening[] {
  const groups = new Map<string, Use[]>();
  for (const { call, count, decision } of replayed) {
    const by = { summary: call.summary, count };
    for (const { verdict, subject, property, rule, effect } of call.leave ? decision.judgements : []) {
      if (
        verdict === 'allow' ||
        !subject?.id ||
        subject.id.includes(MASK) ||
        !rule ||
        rule.value === 'true' ||
        rule.policy.role !== 'policy'
      )
        continue;
      const heldBy = rule.tier === 'rule' || rule.tier === 'limit' ? whereOf(rule) : undefined;
      const key = JSON.stringify([subject.type, property === 'deletable' ? 'editable' : property, call.leave, heldBy]);
      const use = { entity: subject, isFolder: effect?.kind === 'write' && effect.folder, by };
      if (!groups.get(key)?.push(use)) groups.set(key, [use]);
    }
  }
  const widenings = [...groups].flatMap(([key, own]) => {
    const [type, property, leave, heldBy] = JSON.parse(key) as [string, string, Widening['leave'], string | null];
    return selectorsFor(type, own, policy).map(({ selector, uses }) => ({
      rule: `${selector} { ${property}: true; }`,
      calls: callsIn(uses),
      leave,
      heldBy: heldBy ?? undefined,
      example: (uses[0] as Use).by.summary,
    }));
  });
  return widenings
    .filter(({ calls, leave }) => calls >= MIN_CALLS[leave])
    .sort((left, right) => right.calls - left.calls);
}
