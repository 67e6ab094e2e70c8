import type { Command } from 'commander';
import { diffPolicies } from '../../analysis/diff/diff';
import { differenceJson } from '../../analysis/diff/wording';
import { type Compiled, compilePolicy } from '../../load/compile';
import { planOf } from '../../load/load';
import { compileEarlier } from '../../load/versions';
import type { Context } from '../../query/entity';
import { Failure } from '../../system/failure';
import { formatDifference, markdownDifference } from '../difference';
import { addCommand, contextOf, type PolicyOptions, withPolicyOptions } from '../options';
import { EXIT, note, palette, print, printJson } from '../output';
import { withProgress } from '../progress';

interface DiffOptions extends PolicyOptions {
  readonly base?: string;
}

function versions(files: readonly string[], options: DiffOptions): [Compiled, Compiled] {
  const { base } = options;
  if (base === undefined ? files.length !== 2 : files.length > 1)
    throw new Failure('name two policies, or a commit', 'run `umwelt diff OLD NEW` or `umwelt diff --base main`');
  const policy = files.at(-1) ?? options.policy;
  const plan = planOf({ ...options, policy });
  const now = compilePolicy(plan);
  if (base === undefined) return [compilePolicy(planOf({ ...options, policy: files[0] })), now];
  const { readerAt } = require('../../load/revision') as typeof import('../../load/revision');
  const named = [policy ?? [], options.world ?? []].flat();
  try {
    const { compiled, existed } = compileEarlier(plan, readerAt(base, plan.location.workspace, named));
    if (!existed) note(`\`${base}\` has no policy, so all that this one grants is new`);
    return [compiled, now];
  } catch (error) {
    if (error instanceof Failure && 'diagnostics' in error) note(`these errors are in the policy at \`${base}\``);
    throw error;
  }
}

/** A mode that only one of the two knows can still be chosen. */
function chosenContext(options: DiffOptions, old: Compiled, now: Compiled): Context {
  try {
    return contextOf(options, now.policy);
  } catch {
    return contextOf(options, old.policy);
  }
}

function diff(files: string[], options: DiffOptions): void {
  const [old, now] = versions(files, options);
  const context = chosenContext(options, old, now);
  const difference = withProgress('comparing the policies', () => diffPolicies(old, now, { context }));
  if (options.format === 'json') printJson(differenceJson(difference));
  else print(options.format === 'markdown' ? markdownDifference(difference) : formatDifference(difference, palette()));
  if (difference.verdict === 'wider' || difference.verdict === 'unknown') process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  const examples = ['diff old.umw new.umw', 'diff --base origin/main --format markdown'];
  const command = addCommand(program, 'diff [policies...]', 'prove whether a change grants anything new', ...examples);
  withPolicyOptions(command, ['text', 'json', 'markdown'])
    .usage('[options] OLD NEW | --base <commit>')
    .option('--base <commit>', 'compare the policy with its version at this commit')
    .action(diff);
}
