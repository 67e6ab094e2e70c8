import { dirname, join } from 'node:path';
import { gitLayout } from '../../world/git';
import { listFolder } from '../../world/listing';
import type { Source } from '../language/diagnostic';
import { quote } from '../patterns/quoting';
import { entryAt } from '../system/files';
import { configFolder, PACKAGE_FOLDER, stateFolder } from '../system/folders';
import { sqliteFolder } from '../system/sqlite';
import type { Inputs } from './inputs';

export function machineLimitFiles(): string[] {
  return ['/etc/umwelt', configFolder()].map((folder) => join(folder, 'limits.umw'));
}

function programPaths(): string[] {
  const own = entryAt(join(PACKAGE_FOLDER, 'src'))
    ? ['dist', 'vocab', 'package.json'].map((name) => join(PACKAGE_FOLDER, name))
    : [PACKAGE_FOLDER];
  return [...own, sqliteFolder(), process.execPath];
}

/** As ids below `/.git`. A new submodule changes one of the folders that this stamps, and so brings a new compile. */
function submoduleSettings(workspace: string, inputs: Inputs): string[] {
  const git = gitLayout(workspace);
  inputs.stamp(join(git?.commonDir ?? join(workspace, '.git'), 'modules'));
  if (!git) return [];
  const gitDirsBelow = (folder: string): string[] => {
    inputs.stamp(folder);
    const children = (listFolder(folder) ?? [])
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(folder, name));
    return children.flatMap((child) =>
      entryAt(join(child, 'HEAD')) ? [child, ...gitDirsBelow(join(child, 'modules'))] : gitDirsBelow(child),
    );
  };
  const gitDirs = [...new Set([git.commonDir, git.gitDir])].flatMap((top) => gitDirsBelow(join(top, 'modules')));
  return gitDirs.flatMap((gitDir) =>
    ['hooks', 'config'].map((name) => `/.git${gitDir.slice(git.commonDir.length)}/${name}`),
  );
}

function limits(type: string, paths: readonly string[], property: string, reason: string): string[] {
  return paths.map(
    (path) => `${type}#${quote(path)} { ${property}: false; justification: "Self-protection: ${reason}"; }`,
  );
}

/** The part of self-protection that depends on where things are. vocab/protection.umw holds the rest. */
export function protectionSource(policyFiles: readonly string[], workspace: string, inputs: Inputs): Source {
  const policyPaths = [...new Set([...policyFiles, ...machineLimitFiles().map(dirname)])];
  const rules = [
    ...limits('outside', policyPaths, 'editable', 'only a person can change the policy.'),
    ...limits('outside', programPaths(), 'editable', 'this is umwelt, or the Node that runs it.'),
    ...['visible', 'editable'].flatMap((property) =>
      limits('outside', [stateFolder()], property, "umwelt's journal and approved policy are kept here."),
    ),
    ...limits(
      'file',
      submoduleSettings(workspace, inputs),
      'editable',
      "git runs what a submodule's hooks and configuration name.",
    ),
  ];
  return { path: '', name: 'umwelt:protection', text: rules.join('\n') };
}
