import { PERMISSIONS } from '../../language/properties';
import { groupBy } from '../../system/groups';
import { counted } from '../../system/text';
import { contextText, entityText, plainText } from '../naming';
import type { Cause, Change, Difference, Direction, Verdict } from './change';

/** One or more changes that read alike: `now editable in mode#implement`, then the examples. */
interface Sentence {
  readonly direction: Direction;
  readonly phrase: string;
  /** Empty where nothing need be active. */
  readonly context: string;
  readonly examples: readonly string[];
  readonly cause: Cause;
}

function itemsOf(value: string | null): string[] | undefined {
  return value?.startsWith('[') ? JSON.parse(value) : undefined;
}

function phraseOf({ property, before, after, direction }: Change, properties: readonly string[]): string {
  const adjective = properties
    .map((each) => (each === 'allow' ? 'allowed' : each))
    .join(after === 'false' ? ' or ' : ' and ');
  if (PERMISSIONS.includes(before ?? '') && PERMISSIONS.includes(after ?? '')) {
    if (after === 'false') return `no longer ${adjective}`;
    if (after === 'ask') return `now ${adjective} ${direction === 'wider' ? 'on' : 'only after'} asking`;
    return `now ${adjective}${before === 'ask' ? ' without asking' : ''}`;
  }
  const [old, now] = [itemsOf(before), itemsOf(after)];
  if (!old || !now) return `${property} ${before ?? 'unbounded'} → ${after ?? 'unbounded'}`;
  const lacking = (items: string[], other: string[], verb: string): string[] => {
    const quoted = items.filter((item) => !other.includes(item)).map((item) => `\`${item}\``);
    return quoted.length > 0 ? [`${verb} ${quoted.join(', ')}`] : [];
  };
  return `${property} ${[...lacking(old, now, 'loses'), ...lacking(now, old, 'gains')].join(' and ')}`;
}

export function sentencesOf(changes: readonly Change[]): Sentence[] {
  const alike = groupBy(changes, ({ property, ...rest }) =>
    JSON.stringify([rest, PERMISSIONS.includes(rest.after ?? '') || property]),
  );
  const single = [...alike.values()].map((group) => {
    const [change] = group;
    const { direction, witness, cause, remark } = change;
    const phrase = phraseOf(
      change,
      group.map(({ property }) => property),
    );
    const said = { direction, phrase: remark ? `${phrase} ${remark}` : phrase, context: contextText(witness), cause };
    return { said, example: plainText(witness.entity) };
  });
  return [...groupBy(single, ({ said }) => JSON.stringify(said)).values()].map((group) => ({
    ...group[0].said,
    examples: group.map(({ example }) => example),
  }));
}

export function summaryOf(verdict: Verdict, sentences: readonly Sentence[]): string {
  const count = (direction: Direction): number => sentences.filter((each) => each.direction === direction).length;
  const narrowings = count('narrower') > 0 ? ` and ${counted(count('narrower'), 'narrowing')}` : '';
  return {
    same: 'both policies grant exactly the same',
    narrower: `the new policy grants nothing new (${counted(count('narrower'), 'narrowing')})`,
    wider: `the new policy grants more (${counted(count('wider'), 'widening')}${narrowings})`,
    unknown: 'the new policy could not be proved to grant nothing new',
  }[verdict];
}

/** The documented form, for `--format json`. */
export function differenceJson({ verdict, changes, doubts }: Difference): object {
  return {
    verdict,
    changes: changes.map(({ direction, property, witness, before, after, cause, remark }) => ({
      direction,
      property,
      witness: entityText(witness.entity),
      context: contextText(witness),
      before,
      after,
      rule: cause,
      remark,
    })),
    unproved: doubts.map(({ reason, cause }) => ({ reason, rule: cause })),
  };
}
