import { resolve } from 'node:path';
import { expandHome } from '../../world/paths';
import { readClient } from '../effects/catalogue/claude-code';
import { entryAt } from '../system/files';
import { CommandTranslator } from './commands';
import type { Draft } from './draft';
import type { PathTranslator, Places } from './paths';
import { type Anchors, addRule, asking, type Reading } from './rules';
import { readSandbox, startUpFiles } from './sandbox';
import type { Setting } from './settings';
import { addTool } from './tools';

const MODES = ['default', 'manual', 'acceptEdits', 'plan', 'dontAsk'];
const IN_SANDBOX = 'tool#Bash ';

/** What Claude Code does where no rule matches. */
function addBaseline(reading: Reading): void {
  const { draft, mode } = reading;
  const asks = asking(reading) === 'ask';
  const edits = asks && mode !== 'plan' ? 'editable: ask;' : '';
  draft.defaults.push(
    `file { visible: true; ${mode === 'acceptEdits' ? 'editable: true;' : edits} }`,
    `tool:not(#Bash) outside { visible: ${asking(reading)}; }`,
    ...(asks ? [`outside#~ { visible: ask; ${edits} }`, 'exec, network, tool { allow: ask; }'] : []),
  );
  if (!MODES.includes(mode)) draft.note(`defaultMode: ${mode}`, 'stricter', 'what no rule allows is asked about');
  const remark = 'Claude Code runs these unasked.';
  const selector = `exec.read-only:is(${readClient()
    ['unprompted-programs'].map((name) => `#${name}`)
    .join(', ')})`;
  draft.add({ section: 'Commands', selector, property: 'allow', level: 'true', remark });
  for (const tool of readClient()['unprompted-tools']) addTool(draft, tool, tool, 'true');
}

/** Any command that stays in the sandbox runs unasked. */
function addFreeRunning(reading: Reading, sandbox: Setting): void {
  const { draft, paths, commands, places } = reading;
  const everything = { source: 'sandbox', pattern: '**', level: 'true', context: IN_SANDBOX } as const;
  commands.add('*', 'true');
  paths.add({ ...everything, base: places.workspace, property: 'editable' });
  draft.add({ section: 'Outside the workspace', selector: `${IN_SANDBOX}outside`, property: 'visible', level: 'true' });
  for (const pattern of sandbox.at('excludedCommands').texts())
    commands.add(pattern.includes('*') ? pattern : `${pattern} *`, asking(reading));
}

/** `outside` takes no patterns, so the names that Claude Code protects are named at the top of each grant. */
function addProtectedOutside(reading: Reading): void {
  const { draft, paths, places } = reading;
  const restriction = { source: '', property: 'editable', level: asking(reading) } as const;
  const { 'start-up-files': files, 'settings-folders': folders } = readClient();
  if (paths.grantsEditing(places.home))
    for (const pattern of [...files, '.claude']) paths.add({ ...restriction, base: places.home, pattern });
  for (const base of paths.editableOutside.filter((path) => !entryAt(path)?.isFile())) {
    for (const pattern of ['.git', ...folders, ...files])
      paths.add({ ...restriction, base, pattern, context: 'tool:not(#Bash) ' });
    draft.note(
      `${base}/**/.git`,
      'not enforced',
      'this and the other protected names are found only at the top of the folder',
    );
  }
}

function addProtectedPaths(reading: Reading, runsFreely: boolean): void {
  const { draft, mode } = reading;
  const restriction = { property: 'editable', level: asking(reading) } as const;
  const isEditable = draft.lines.some(
    ({ section, property, level, selector }) =>
      section === 'Files' && property === 'editable' && level === 'true' && !selector.startsWith(IN_SANDBOX),
  );
  if (!isEditable && mode !== 'acceptEdits') return;
  const line = {
    ...restriction,
    section: 'Files',
    remark: 'Claude Code asks about these whatever its rules allow.',
  } as const;
  const forGit = 'To let git itself work here unasked, put `exec:not(#git)` before this selector.';
  draft.add(
    { ...line, selector: `dir:glob("**/{${readClient()['settings-folders'].join()}}")` },
    { ...line, selector: startUpFiles() },
    runsFreely
      ? { ...line, selector: 'tool:not(#Bash) dir[name=".git"]' }
      : { ...line, selector: 'dir[name=".git"]', remark: forGit },
  );
}

export function importClaudeSettings(
  settings: Setting,
  draft: Draft,
  paths: PathTranslator,
  places: Places,
  anchors: Anchors,
): void {
  const [permissions, sandbox] = [settings.at('permissions'), settings.at('sandbox')];
  const mode = permissions.at('defaultMode').text('default');
  const isSandboxed = sandbox.at('enabled').flag(false);
  const runsFreely = sandbox.at('autoAllowBashIfSandboxed').flag(true) && isSandboxed && mode !== 'plan';
  const commands = new CommandTranslator(draft, paths, places);
  const reading = { draft, paths, commands, places, anchors, mode, isSandboxed };

  addBaseline(reading);
  if (!runsFreely) {
    draft.preface
      .add(
        'Claude Code lets an allowed command write and connect anywhere. Here the rules on files and hosts bind commands',
      )
      .add(
        'too, so builds and tests may need more than this file grants, such as `tool#Bash file { editable: true; }`.',
      );
  }
  for (const [list, level] of [
    ['allow', 'true'],
    ['ask', asking(reading)],
    ['deny', 'false'],
  ] as const)
    for (const rule of permissions.at(list).texts()) addRule(reading, rule.trim(), level);
  for (const source of permissions.at('additionalDirectories').texts()) {
    const base = resolve(places.workspace, expandHome(source, places.home));
    paths.add({
      source,
      base,
      pattern: '**',
      property: mode === 'acceptEdits' ? 'editable' : 'visible',
      level: 'true',
    });
  }
  readSandbox(sandbox, { draft, paths, places, base: anchors[0], context: IN_SANDBOX, grantsWrites: runsFreely });
  if (runsFreely) addFreeRunning(reading, sandbox);
  addProtectedOutside(reading);
  addProtectedPaths(reading, runsFreely);
  commands.finish(asking(reading));
}
