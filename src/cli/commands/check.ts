import { join, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { ancestorsOf, isWithin } from '../../../world/paths';
import type { Report } from '../../analysis/check';
import { KINDS, kindOf } from '../../analysis/checks/finding';
import { type Diagnostic, InvalidPolicy } from '../../language/diagnostic';
import { type Compiled, compilePolicy } from '../../load/compile';
import { findingsOf } from '../../load/findings';
import { type Plan, planOf } from '../../load/load';
import { Failure } from '../../system/failure';
import { entryAt } from '../../system/files';
import { counted, suggestion } from '../../system/text';
import { applyFixes } from '../fixing';
import { addCommand, contextOf, type PolicyOptions, withPolicyOptions } from '../options';
import { EXIT, formatDiagnostics, note, palette, print, printJson } from '../output';
import { withProgress } from '../progress';
import { sarifOf } from '../sarif';

interface CheckOptions extends PolicyOptions {
  readonly fix?: boolean;
  readonly strict?: boolean;
  readonly requireJustification?: boolean;
  readonly ignore?: readonly string[];
}

function ignoredCodes(text: string, earlier: readonly string[] = []): string[] {
  const codes = text.split(',');
  const unknown = codes.find((code) => !kindOf(code));
  if (unknown !== undefined)
    throw new Failure(`no finding has the code \`${unknown}\``, suggestion(unknown, Object.keys(KINDS)));
  return [...earlier, ...codes];
}

function diagnosticsOf(plan: Plan, options: CheckOptions): readonly Diagnostic[] {
  const examine = (compiled: Compiled): Report =>
    withProgress('checking the policy', () =>
      findingsOf(compiled, { ...options, context: contextOf(options, compiled.policy) }),
    );
  const compiled = compilePolicy(plan);
  const { diagnostics, fixes } = examine(compiled);
  if (!options.fix || fixes.length === 0) return diagnostics;
  const fixed = applyFixes(plan, compiled, fixes);
  note(`removed ${counted(fixes.length, 'redundant declaration')}; the policy means the same`);
  return examine(fixed).diagnostics;
}

function repositoryPath(file: string, workspace: string): string {
  const top = [workspace, ...ancestorsOf(workspace)].find((folder) => entryAt(join(folder, '.git'))) ?? workspace;
  const path = resolve(workspace, file);
  return isWithin(path, top) ? relative(top, path) : path;
}

function statusOf(diagnostics: readonly Diagnostic[], isStrict: boolean): number {
  if (diagnostics.some(({ severity }) => severity === 'error')) return EXIT.badInput;
  const fails = diagnostics.some(
    ({ code, severity }) =>
      kindOf(code)?.isDead || (isStrict && severity === 'warning') || code === 'missing-justification',
  );
  return fails ? EXIT.finding : EXIT.success;
}

function check(file: string | undefined, options: CheckOptions): void {
  const plan = planOf({ ...options, policy: file ?? options.policy });
  let diagnostics: readonly Diagnostic[];
  try {
    diagnostics = diagnosticsOf(plan, options);
  } catch (error) {
    if (!(error instanceof InvalidPolicy)) throw error;
    diagnostics = error.diagnostics;
  }
  if (options.format === 'json') printJson({ diagnostics });
  else if (options.format === 'sarif')
    printJson(sarifOf(diagnostics, (name) => repositoryPath(name, plan.location.workspace)));
  else if (diagnostics.length > 0) print(formatDiagnostics(diagnostics, palette()));
  process.exitCode = statusOf(diagnostics, options.strict ?? false);
}

export function register(program: Command): void {
  const description = 'report mistakes in the policy, and rules that do not do what they seem to';
  const command = addCommand(program, 'check [policy]', description, 'check', 'check --fix', 'check --format sarif');
  withPolicyOptions(command, ['text', 'json', 'sarif'])
    .option('--fix', 'remove redundant rules, once that is proved to keep the meaning')
    .option('--strict', 'exit 1 for any warning')
    .option('--require-justification', 'fail for a restriction that gives no reason')
    .option('--ignore <codes>', 'leave out the findings with these codes', ignoredCodes)
    .action(check);
}
