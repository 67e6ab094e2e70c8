import { describeNarrowing } from '../../compilers/mounts/notes';
import { waitingModes } from '../../compilers/sandbox';
import { isWithin, shownPath } from '../../world/paths';
import { loadPolicy } from '../load/load';
import { type Context, UNKNOWN } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Preparation } from '../sandbox/preparation';
import { type Backend, runSandboxed, STATUS } from '../sandbox/run';
import type { Change } from '../staging/changes';
import type { WriteBack } from '../staging/staging';
import { compareText, counted, printable, shellWord } from '../system/text';
import type { PolicyOptions } from './options';
import { note, palette, print, printJson, reportFailure } from './output';

export interface RunOptions extends PolicyOptions {
  readonly backend?: Backend;
  readonly dryRun?: boolean;
}

const MOST_NARROWINGS = 3;

/** The programs of the command, for rules that have `exec` as context. */
function programsOf(argv: readonly string[], policy: Policy, context: Context): Context {
  if (context.exec || !policy.header.policies.some(({ contextTypes }) => contextTypes.includes('exec'))) return {};
  const { analyseCall, contextOf } = require('../guard/decide') as typeof import('../guard/decide');
  const call = { tool: 'Bash', input: { command: argv.map(shellWord).join(' ') }, cwd: process.cwd() };
  return { exec: contextOf(analyseCall(policy, call)).exec ?? UNKNOWN };
}

function announce({ plan, notes }: Preparation): void {
  const narrowed = plan.narrowed.filter(
    ({ claims, cause }) => claims.length > 0 && cause !== 'missing' && cause !== 'file',
  );
  const stricter = narrowed
    .slice(0, MOST_NARROWINGS)
    .map((narrowing) => `stricter than the policy: ${describeNarrowing(narrowing, plan.workspace)}`);
  for (const line of [...notes, ...stricter]) note(line);
}

function listChanges({ applied, refused }: WriteBack, workspace: string, format: string): void {
  const { refusalCause } = require('../sandbox/overlays') as typeof import('../sandbox/overlays');
  const entry = ({ action, path }: Change): { action: string; path: string } => ({
    action,
    path: shownPath(path, workspace),
  });
  const changes = [
    ...applied.filter(({ action }) => action !== 'touch').map((change) => ({ ...entry(change), refusal: null })),
    ...refused.map((refusal) => ({ ...entry(refusal.change), refusal: refusalCause(refusal, workspace) })),
  ].sort((left, right) => compareText(left.path, right.path));
  const { red } = palette();
  const lineOf = ({ action, path, refusal }: (typeof changes)[number]): string =>
    `${action.padEnd(13)} ${printable(path)}${refusal ? `  ${red('refused:')} ${printable(refusal)}` : ''}`;
  if (format === 'json') printJson({ changes });
  else for (const change of changes) print(lineOf(change));
  note(`dry run: ${counted(changes.length, 'change')}, ${refused.length} refused; nothing was applied`);
}

export async function run(
  argv: readonly string[],
  options: RunOptions,
  open: () => { policy: Policy; context: Context },
): Promise<void> {
  process.exitCode = STATUS.cannotStart;
  const { policy, context } = open();
  const { workspace } = policy;
  for (const line of waitingModes(policy, context)) note(line);
  process.exitCode = await runSandboxed({
    policy,
    context: { ...context, ...programsOf(argv, policy, context) },
    argv,
    cwd: options.workspace !== undefined && !isWithin(process.cwd(), workspace) ? workspace : process.cwd(),
    backend: options.backend,
    onPrepared: announce,
    onDryRun: options.dryRun ? (changes) => listChanges(changes, workspace, options.format) : undefined,
  });
}

/** `umwelt run -- COMMAND` with no options, which is spared the time that the command-line framework takes to load. */
export function runPlainly(argv: readonly string[]): void {
  run(argv, { format: 'text' }, () => ({ policy: loadPolicy({ approved: true }), context: {} })).catch(reportFailure);
}
