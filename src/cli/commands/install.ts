import type { Command } from 'commander';
import { adapterFor } from '../../guard/agents/index';
import { sourceOf } from '../../hook/options';
import { install } from '../../install/install';
import { pendingApproval } from '../../load/approval';
import { seriousFindings } from '../../load/findings';
import { loadPolicy } from '../../load/load';
import { sandboxProblem } from '../../sandbox/probe';
import { formatDifference } from '../difference';
import { addCommand, contextOf, type PolicyOptions } from '../options';
import { formatDiagnostics, note, palette, print, printError, printJson } from '../output';
import { withHookOptions } from './hook';

interface Options extends PolicyOptions {
  readonly agent: string;
  readonly sandbox: boolean;
  readonly observe?: boolean;
  readonly resident?: boolean;
}

function run(options: Options): void {
  const adapter = adapterFor(options.agent);
  const approval = pendingApproval(options);
  const policy = loadPolicy(options);
  const warnings = seriousFindings(policy, contextOf(options, policy));
  const { workspace } = policy;
  const { sandbox, observe = false, resident = false } = options;
  const changed = install({ adapter, source: { ...sourceOf(options), workspace }, sandbox, observe, resident });
  approval.record();

  if (warnings.length > 0) printError(formatDiagnostics(warnings, palette('stderr')));
  if (!approval.lack && ['wider', 'unknown'].includes(approval.difference.verdict)) {
    printError(formatDifference(approval.difference, palette('stderr')));
    note('these changes to the policy are now approved');
  }

  const { file, advice } = adapter.wiring;
  if (options.format === 'json') printJson({ agent: adapter.name, file, changed });
  else print(`${changed ? 'installed' : 'already installed'} for ${adapter.title} in \`${file}\``);
  const problem = sandbox && !observe && sandboxProblem(workspace);
  if (problem) note(`no sandbox can start, so more calls will ask: ${problem}`);
  if (observe) note('the hook only records: it enforces nothing but self-protection');
  if (advice) note(advice);
}

export function register(program: Command): void {
  const description = 'guard an agent in this workspace: add the hook to its settings, and approve the policy';
  const examples = ['install --agent claude-code', 'install --agent codex --resident'];
  withHookOptions(addCommand(program, 'install', description, ...examples)).action(run);
}
