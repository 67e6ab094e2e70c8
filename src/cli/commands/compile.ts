import type { Command } from 'commander';
import { findTarget, targetNames } from '../../../compilers';
import { summarize } from '../../../compilers/report';
import { seriousFindings } from '../../load/findings';
import { Failure } from '../../system/failure';
import { addCommand, openPolicy, type PolicyOptions, withPolicyOptions } from '../options';
import { emit, formatDiagnostics, isTerminal, note, palette, printError, printJson } from '../output';
import { withProgress } from '../progress';
import { saveOutput } from '../save';

interface CompileOptions extends PolicyOptions {
  readonly target: string;
  readonly output?: string;
  readonly acceptWeaker?: boolean;
}

function compile(file: string | undefined, options: CompileOptions): void {
  const { target, output, format, acceptWeaker = false } = options;
  const compiler = findTarget(target);
  const { policy, context } = withProgress('reading the policy', () =>
    openPolicy({ ...options, policy: file ?? options.policy }),
  );
  const {
    contents,
    json,
    report,
    notes = [],
  } = withProgress('compiling', () => compiler.compile({ policy, context, acceptWeaker }));
  const isText = typeof contents === 'string';
  if (output !== undefined) saveOutput(output, contents);
  else if (!isText && (format === 'json' || isTerminal()))
    throw new Failure(`\`${target}\` gives a binary file`, 'name one with `-o FILE`');
  if (format === 'json') printJson({ target, ...(json ?? (isText ? { contents } : {})), report, notes });
  else if (output === undefined) emit(contents);
  const warnings = seriousFindings(policy, context);
  if (warnings.length > 0) printError(`${formatDiagnostics(warnings, palette('stderr'))}\n`);
  for (const line of [...notes, ...summarize(report, target)]) note(line);
}

export function register(program: Command): void {
  const examples = ['compile --target bwrap --mode implement > box.sh', 'compile --target sqlite -o policy.db'];
  withPolicyOptions(
    addCommand(program, 'compile [policy]', 'write the policy for a sandbox or another program', ...examples),
  )
    .requiredOption('--target <name>', targetNames().join(', '))
    .option('-o, --output <file>', 'write here instead of to standard output')
    .option('--accept-weaker', 'allow a result that is wider than the policy where the target cannot express a rule')
    .action(compile);
}
