// What the journal keeps of a decision, and how to read it back.
import type { Analysis, Step } from '../../effects/effect';
import { type CallFilter, type CallRow, listCalls } from '../../journal/calls';
import { consultJournal } from '../../journal/journal';
import type { Claim } from '../../query/claims';
import type { Context } from '../../query/entity';
import type { Verdict } from '../decision';

/** A step without its data. Its `text` is a summary. */
export interface StoredStep extends Step {
  readonly carries?: readonly string[];
}

export interface StoredRule extends Pick<Claim, 'property' | 'value' | 'tier' | 'justification'> {
  readonly file: string;
  readonly line: number;
  readonly selector: string;
}

export interface StoredJudgement {
  readonly verdict: Verdict;
  readonly step?: number;
  /** Its index among the step's effects. */
  readonly effect?: number;
  readonly entity?: string;
  readonly property?: string;
  /** Absent where no rule matched. */
  readonly rule?: StoredRule;
  readonly reason?: string;
}

export interface Detail {
  /** What `judge` needs to decide the call again. */
  readonly analysis: Omit<Analysis, 'steps'> & { readonly steps: readonly StoredStep[] };
  readonly context: Context;
  readonly contained: boolean;
  /** The labels that had reached the model. */
  readonly after?: readonly string[];
  readonly judgements: readonly StoredJudgement[];
  /** The chain behind each label, in words. */
  readonly proofs?: readonly string[];
  /** It had too many effects to keep them all. */
  readonly partial?: boolean;
}

export type Entry = CallRow<Detail>;

/** A workspace's recorded calls, oldest first. */
export function readJournal(workspace: string, filter: CallFilter = {}): Entry[] {
  return consultJournal(workspace, (journal) => listCalls<Detail>(journal, filter));
}

/** What a step or call is called in the graph: a shell's summary speaks for itself, and another tool's is only its target. */
export function titleOf(tool: string, summary: string): string {
  return tool === 'Bash' && summary ? summary : `${tool} ${summary}`.trim();
}
