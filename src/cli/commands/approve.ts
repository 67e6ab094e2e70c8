import type { Command } from 'commander';
import { differenceJson } from '../../analysis/diff/wording';
import { pendingApproval } from '../../load/approval';
import { formatDifference } from '../difference';
import { addCommand, type PolicyOptions, withPolicyOptions } from '../options';
import { EXIT, isTerminal, note, palette, print, printJson } from '../output';
import { withProgress } from '../progress';
import { ask, STDIN } from '../questions';

interface ApproveOptions extends PolicyOptions {
  readonly yes?: boolean;
}

function isConfirmed({ yes, format }: ApproveOptions): boolean {
  if (yes) return true;
  if (format === 'text' && isTerminal(STDIN) && isTerminal())
    return /^y(?:es)?$/i.test(ask('\nApprove this? [y/N] ') ?? '');
  note('only a person can approve this: run `umwelt approve` in a terminal, or pass `--yes`');
  return false;
}

function approve(options: ApproveOptions): void {
  const { isCurrent, lack, difference, record } = withProgress('comparing the policies', () =>
    pendingApproval(options),
  );
  const isText = options.format === 'text';
  if (lack) note(`${lack}, so all that this one grants is shown`);
  if (isText && !isCurrent) print(formatDifference(difference, palette()));
  const isSafe = difference.verdict === 'same' || difference.verdict === 'narrower';
  // Without a usable record there is no proof of anything, not even for a policy that grants nothing.
  const approved = isCurrent || (isSafe && !lack) || isConfirmed(options);
  if (approved && !isCurrent) record();
  if (!isText) printJson({ approved, ...differenceJson(difference) });
  else print(isCurrent ? 'the policy is already approved' : approved ? 'approved' : 'not approved');
  if (!approved) process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  const description = 'show what an edit of the policy grants, and let it take effect';
  withPolicyOptions(addCommand(program, 'approve', description, 'approve', 'approve --yes'))
    .option('-y, --yes', 'approve without asking')
    .action(approve);
}
