import { basename, dirname, join } from 'node:path';
import { realFolder, resolvePath } from '../../world/paths';
import { formatSheet } from '../format/format';
import type { Source } from '../language/diagnostic';
import { Failure } from '../system/failure';
import { homeFolder } from '../system/folders';
import { importClaudeSettings } from './claude';
import { type Difference, Draft } from './draft';
import { PathTranslator } from './paths';
import { withoutDeadRules } from './prune';
import type { Anchors } from './rules';
import { importRuntimeConfig } from './sandbox';
import { Setting } from './settings';

export interface ImportOptions {
  /** By default the project that holds the settings, or the current folder. */
  readonly workspace?: string;
  /** Whose settings these are. By default, the file's place tells. */
  readonly scope?: 'project' | 'user';
}

interface Imported {
  readonly policy: string;
  readonly differences: readonly Difference[];
}

const real = (path: string): string => resolvePath(path, '/').path;

/** A policy for Claude Code's settings or a sandbox-runtime config. `source.path` is absolute. */
export function importSettings(source: Source, options: ImportOptions = {}): Imported {
  const settings = Setting.parse(source);
  const home = real(homeFolder());
  const userFolder = real(process.env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
  const folder = dirname(source.path);
  const isUsers = real(folder) === userFolder || real(source.path) === real(join(userFolder, 'settings.json'));
  const project = !isUsers && basename(folder) === '.claude' ? realFolder(dirname(folder)) : undefined;
  const workspace = realFolder(options.workspace ?? project ?? '.');
  const scope = options.scope ?? (isUsers ? 'user' : project && 'project');
  const anchors: Anchors = scope === 'user' ? [userFolder] : scope ? [project ?? workspace] : [workspace, userFolder];

  const places = { workspace, home };
  const draft = new Draft();
  const paths = new PathTranslator(draft, places);
  if (settings.at('permissions').exists || settings.at('sandbox').exists)
    importClaudeSettings(settings, draft, paths, places, anchors);
  else if (settings.at('filesystem').exists || settings.at('network').exists)
    importRuntimeConfig(settings, draft, paths, places);
  else {
    const help =
      "give Claude Code's settings, with `permissions` or `sandbox`, or a sandbox-runtime config, with `filesystem` or `network`";
    throw new Failure(`\`${source.name}\` holds no permissions`, help);
  }
  paths.finish();
  for (const name of settings.unread()) draft.note(name, 'left out', 'settings that have no counterpart in a policy');
  const rules = withoutDeadRules(draft, draft.rules(`Imported from ${basename(source.name)}.`), workspace);
  const policy = formatSheet({ path: '', name: 'the imported policy', text: `${rules}\n\n${draft.appendix()}` });
  return { policy, differences: draft.differences };
}
