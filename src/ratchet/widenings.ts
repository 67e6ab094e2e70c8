import { dirname } from 'node:path';
import type { Judgement } from '../guard/decision';
import { MASK } from '../journal/redact';
import { quote } from '../patterns/quoting';
import { whereOf } from '../query/claims';
import type { Header } from '../query/header';
import { groupBy } from '../system/groups';
import { areasOf, callsIn, selectorOf } from './areas';
import { ruleOf } from './step';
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

/** A use that the policy does not grant. */
interface Want extends Use, Pick<Widening, 'leave' | 'heldBy'> {
  readonly property: string;
}

const MIN_CALLS = { approved: 3, unenforced: 1 };

function wantOf({ verdict, subject, property, rule, effect }: Judgement, leave: Want['leave'], by: Use['by']): Want[] {
  if (verdict === 'allow' || !property || !subject?.id || subject.id.includes(MASK)) return [];
  if (rule?.policy.role !== 'policy' || rule.value === 'true') return [];
  const heldBy = rule.tier === 'rule' || rule.tier === 'limit' ? whereOf(rule) : undefined;
  const isFolder = effect?.kind === 'write' && effect.folder;
  return [
    {
      entity: subject,
      isFolder,
      by,
      leave,
      heldBy,
      property: property === 'deletable' && rule.property !== property ? 'editable' : property,
    },
  ];
}

/** A restriction on a program is mostly about one of its subcommands. */
function commandOf({ entity }: Use): string {
  const words = entity.facts?.command?.slice(0, 2) ?? [];
  const isPlain = Array.isArray(words) && words.length === 2 && words.every((word) => /^[a-z][a-z-]*$/.test(word));
  return isPlain ? `exec:command("${words.join(' ')} *")` : `exec#${quote(entity.id)}`;
}

function selectorsFor(wants: readonly [Want, ...Want[]], header: Header): (readonly [string, readonly Use[]])[] {
  const [{ entity, heldBy }] = wants;
  if (entity.type === 'exec' && heldBy) return [...groupBy(wants, commandOf)];
  if (entity.type !== 'outside')
    return areasOf(entity.type, wants, header).map((area) => [selectorOf(area), area.uses]);
  // One file is named as such: its folder may be the home folder.
  return [...groupBy(wants, (each) => dirname(each.entity.id))].map(([folder, own]) => {
    const { id } = own[0].entity;
    return [`outside#${quote(own.every((each) => each.entity.id === id) ? id : folder)}`, own];
  });
}

/** The calls that people keep approving, and those that ran only because nothing was enforced. */
export function wideningsOf(replayed: readonly Replayed[], header: Header): Widening[] {
  const wants = replayed.flatMap(({ call: { summary, leave }, count, decision }) => {
    const by = { summary, count };
    return leave ? decision.judgements.flatMap((judgement) => wantOf(judgement, leave, by)) : [];
  });
  const alike = groupBy(wants, ({ entity, property, leave, heldBy }) => [entity.type, property, leave, heldBy].join());
  const widenings = [...alike.values()].flatMap((own) => {
    const [{ property, leave, heldBy }] = own;
    return selectorsFor(own, header).map(([selector, uses]) => ({
      rule: ruleOf([selector], property),
      calls: callsIn(uses),
      leave,
      heldBy,
      example: (uses[0] as Use).by.summary,
    }));
  });
  return widenings
    .filter(({ calls, leave }) => calls >= MIN_CALLS[leave])
    .sort((left, right) => right.calls - left.calls);
}
