import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { isWithin } from '../../../world/paths';
import { formatSheet } from '../../format/format';
import { Problems, type Source } from '../../language/diagnostic';
import { parseWithImports } from '../../language/imports';
import { Inputs, readFromDisk } from '../../load/inputs';
import { locate } from '../../load/locate';
import { replaceText } from '../../load/versions';
import { Failure } from '../../system/failure';
import { readText } from '../../system/files';
import { isShippedName } from '../../system/shipped';
import { printable } from '../../system/text';
import { addCommand, type PolicyOptions, withPolicyOptions } from '../options';
import { EXIT, emit, print, printJson } from '../output';

interface FormatOptions extends PolicyOptions {
  readonly check?: boolean;
}

const STANDARD_INPUT = '-';

function sourceAt(name: string): Source {
  if (name === STANDARD_INPUT) return { path: name, name: 'standard input', text: readText(0) };
  const path = resolve(name);
  const text = readFromDisk(path);
  if (text === undefined) throw new Failure(`cannot find the policy \`${name}\``, 'check the path');
  return { path, name: relative('.', path), text };
}

/** The policy, and the files of the workspace that it imports. */
function ownSources(options: PolicyOptions): Source[] {
  const { workspace, policy } = locate(options);
  const root = sourceAt(policy);
  return parseWithImports(root, new Inputs(workspace).read, new Problems())
    .map(({ source }) => source)
    .filter((source) => source === root || (isWithin(source.path, workspace) && !isShippedName(source.name)));
}

function format(files: readonly string[], options: FormatOptions): void {
  const sources = files.length > 0 ? files.map(sourceAt) : ownSources(options);
  // All are formatted before any is written, so that a mistake in one leaves every file as it was.
  const results = sources.map((source) => ({ source, text: formatSheet(source) }));
  const changed: string[] = [];
  for (const { source, text } of results) {
    if (source.path === STANDARD_INPUT && !options.check) emit(text);
    else if (text !== source.text) {
      changed.push(source.name);
      if (!options.check) replaceText(source.path, text);
    }
  }
  if (options.format === 'json') printJson({ changed });
  else for (const name of changed) print(`${options.check ? 'would format' : 'formatted'} ${printable(name)}`);
  if (options.check && changed.length > 0) process.exitCode = EXIT.finding;
}

export function register(program: Command): void {
  const description = 'lay out the policy and its imports, or these files, in the standard way';
  withPolicyOptions(addCommand(program, 'fmt [files...]', description, 'fmt', 'fmt --check', 'fmt - < policy.umw'))
    .option('--check', 'change nothing; exit 1 if a file is not formatted')
    .action(format);
}
