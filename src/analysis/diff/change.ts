import type { Claim } from '../../cascade/lower';
import { locate, textOf } from '../../language/diagnostic';
import { selectorText } from '../../language/syntax';
import type { Witness } from '../witness';

export type Direction = 'wider' | 'narrower';
export type Verdict = 'same' | Direction | 'unknown';

/** The rule responsible. One that was removed is located in the old policy. One that was kept matches differently in the new world. */
export interface Cause {
  readonly edit: 'added' | 'removed' | 'kept';
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** One case in which the two policies differ. Both values are the database's. */
export interface Change {
  readonly direction: Direction;
  readonly property: string;
  readonly witness: Witness;
  /** Null is no bound. */
  readonly before: string | null;
  readonly after: string | null;
  readonly cause: Cause;
  /** Where the values are not simply the witness's own. */
  readonly remark?: string;
}

/** Something that could be neither shown nor ruled out. */
export interface Doubt {
  readonly reason: string;
  readonly cause?: Cause;
}

export interface Difference {
  readonly verdict: Verdict;
  readonly changes: readonly Change[];
  readonly doubts: readonly Doubt[];
}

export function statementText({ statement: { selector, declaration, value, rule } }: Claim): string {
  const isSet = value.items !== undefined;
  const text = `${selectorText(selector)} { ${declaration.property}: ${isSet ? textOf(declaration.valueSpan) : value.text} }`;
  return (rule.tier === 'rule' ? text : `@${rule.tier} ${text}`).replace(/\s*[\r\n]\s*/g, ' ');
}

export function causeOf(claim: Claim, edit: Cause['edit']): Cause {
  const { file, line } = locate(claim.statement.selector.span);
  return { edit, file, line, text: statementText(claim) };
}
