import type { Command } from 'commander';
import { type Diagnostic, InvalidPolicy } from '../../language/diagnostic';
import { compilePolicy } from '../../load/compile';
import { planOf } from '../../load/load';
import { addCommand, contextOf, type PolicyOptions, withPolicyOptions } from '../options';
import { EXIT, formatDiagnostics, palette, print, printJson } from '../output';

function diagnosticsOf(options: PolicyOptions): readonly Diagnostic[] {
  try {
    contextOf(options, compilePolicy(planOf(options)).policy);
    return [];
  } catch (error) {
    if (error instanceof InvalidPolicy) return error.diagnostics;
    throw error;
  }
}

export function register(program: Command): void {
  withPolicyOptions(addCommand(program, 'check [policy]', 'report every mistake in the policy', 'check')).action(
    (file: string | undefined, options: PolicyOptions) => {
      const diagnostics = diagnosticsOf({ ...options, policy: file ?? options.policy });
      if (options.format === 'json') printJson({ diagnostics });
      else if (diagnostics.length > 0) print(formatDiagnostics(diagnostics, palette()));
      if (diagnostics.length > 0) process.exitCode = EXIT.badInput;
    },
  );
}
