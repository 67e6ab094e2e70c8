import type { Command } from 'commander';
import { adapterFor } from '../../guard/agents/index';
import { sourceOf } from '../../hook/options';
import { install } from '../../install/install';
import { saveApproved } from '../../load/approved';
import { compilePolicy } from '../../load/compile';
import { planOf } from '../../load/load';
import { sandboxProblem } from '../../sandbox/probe';
import { addCommand, contextOf, type PolicyOptions } from '../options';
import { note, print, printJson } from '../output';
import { withHookOptions } from './hook';

interface Options extends PolicyOptions {
  readonly agent: string;
  readonly sandbox: boolean;
  readonly observe?: boolean;
  readonly resident?: boolean;
}

function run(options: Options): void {
  const adapter = adapterFor(options.agent);
  const { policy, snapshot } = compilePolicy(planOf(options));
  contextOf(options, policy);
  const { workspace } = policy;
  const { sandbox, observe = false, resident = false } = options;
  const changed = install({ adapter, source: { ...sourceOf(options), workspace }, sandbox, observe, resident });
  saveApproved(workspace, snapshot);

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
