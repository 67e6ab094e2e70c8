import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { ImportOptions } from '../../import/import';
import { readFromDisk } from '../../load/inputs';
import { Failure } from '../../system/failure';
import { counted } from '../../system/text';
import { addCommand } from '../options';
import { emit, note, printJson } from '../output';

function importFile(name: string, options: ImportOptions & { format: string }): void {
  const { importSettings } = require('../../import/import') as typeof import('../../import/import');
  const path = resolve(name);
  const text = readFromDisk(path);
  if (text === undefined)
    throw new Failure(`cannot find \`${name}\``, 'name a settings file, such as `.claude/settings.json`');
  const { policy, differences } = importSettings({ path, name, text }, options);
  if (options.format === 'json') printJson({ policy, differences });
  else emit(policy);
  for (const { source, reason } of differences.filter(({ outcome }) => outcome === 'not enforced'))
    note(`\`${source}\` is not fully enforced: ${reason}`);
  const count = new Set(differences.map(({ source }) => source)).size;
  if (count > 0)
    note(`${counted(count, 'entry', 'entries')} could not be carried over exactly; the end of the policy lists each`);
}

export function register(program: Command): void {
  const description = "print a policy that grants no more than Claude Code's settings or a sandbox-runtime config";
  addCommand(
    program,
    'import <file>',
    description,
    'import .claude/settings.json > policy.umw',
    'import ~/.srt-settings.json',
  )
    .addOption(
      new Option(
        '--scope <scope>',
        "whose settings these are, which decides where `/a` starts (default: by the file's place)",
      ).choices(['project', 'user']),
    )
    .option(
      '--workspace <dir>',
      'the workspace that the policy is for (default: the project that holds the file, or here)',
    )
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .action(importFile);
}
