import { dirname, join } from 'node:path';
import type { Source } from '../language/diagnostic';
import { quote } from '../language/strings';
import { entryAt } from '../system/files';
import { configFolder, PACKAGE_FOLDER, stateFolder } from '../system/folders';
import { sqliteFolder } from '../system/sqlite';

export function machineLimitFiles(): string[] {
  return ['/etc/umwelt', configFolder()].map((folder) => join(folder, 'limits.umw'));
}

function programPaths(): string[] {
  const own = entryAt(join(PACKAGE_FOLDER, 'src'))
    ? ['dist', 'vocab', 'package.json'].map((name) => join(PACKAGE_FOLDER, name))
    : [PACKAGE_FOLDER];
  return [...own, sqliteFolder(), process.execPath];
}

/** The part of self-protection that depends on where things are. vocab/protection.umw holds the rest. */
export function protectionSource(policyFiles: readonly string[]): Source {
  const limit = (paths: readonly string[], property: string, reason: string): string =>
    `outside:is(${paths.map((path) => `#${quote(path)}`).join(', ')}) { ${property}: false; justification: "Self-protection: ${reason}"; }`;
  const rules = [
    limit(
      [...new Set([...policyFiles, ...machineLimitFiles().map(dirname)])],
      'editable',
      'only a person can change the policy.',
    ),
    limit(programPaths(), 'editable', 'this is umwelt, or the Node that runs it.'),
    ...['visible', 'editable'].map((property) =>
      limit([stateFolder()], property, "umwelt's journal and approved policy are kept here."),
    ),
  ];
  return { path: '', name: 'umwelt:protection', text: rules.join('\n') };
}
