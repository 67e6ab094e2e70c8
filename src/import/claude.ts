import { resolve } from 'node:path';
import { expandHome } from '../../world/paths';
import { redactName, redactWord } from '../journal/redact';
import { CommandTranslator } from './commands';
import type { Draft, Level } from './draft';
import { addDomain } from './hosts';
import type { PathRule, PathTranslator, Places } from './paths';
import { readSandbox, START_UP_FILES } from './sandbox';
import type { Setting } from './settings';
import { addTarget, addTool } from './tools';

/** Where `/a` starts. If the file's place does not tell, restrictions hold at each of them and grants at the first. */
export type Anchors = readonly [string, ...string[]];

const LISTS = { allow: 'true', ask: 'ask', deny: 'false' } as const;
const PATH_TOOLS: Readonly<Record<string, PathRule['property']>> = {
  ...{ Read: 'visible', Grep: 'visible', Glob: 'visible' },
  ...{ Edit: 'editable', Write: 'editable', MultiEdit: 'editable', NotebookEdit: 'editable' },
};
/** These never prompt, or prompt for what they touch, which other rules decide. */
const FREE_TOOLS =
  'Read Grep Glob Edit MultiEdit Write NotebookEdit Bash WebFetch Agent Task TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop AskUserQuestion EnterPlanMode ToolSearch';
const FREE_COMMANDS =
  'exec.read-only:is(#ls, #cat, #echo, #pwd, #head, #tail, #grep, #find, #wc, #which, #diff, #stat, #du, #cd, #git)';
const PARAMETER = /^(?:model|isolation|run_in_background|timeout|dangerouslyDisableSandbox):/;

class ClaudeImport {
  private readonly commands: CommandTranslator;
  private readonly mode: string;
  private readonly isSandboxed: boolean;
  /** Whether any command that stays in the sandbox runs unasked. */
  private readonly runsFreely: boolean;

  constructor(
    private readonly settings: Setting,
    private readonly draft: Draft,
    private readonly paths: PathTranslator,
    private readonly places: Places,
    private readonly anchors: Anchors,
  ) {
    this.commands = new CommandTranslator(draft, paths, places);
    this.mode = settings.at('permissions').at('defaultMode').text('default');
    this.isSandboxed = settings.at('sandbox').at('enabled').flag(false);
    this.runsFreely =
      settings.at('sandbox').at('autoAllowBashIfSandboxed').flag(true) && this.isSandboxed && this.mode !== 'plan';
  }

  run(): void {
    const permissions = this.settings.at('permissions');
    this.baseline();
    for (const [list, level] of Object.entries(LISTS))
      for (const rule of permissions.at(list).texts()) this.rule(rule.trim(), this.settled(level));
    for (const folder of permissions.at('additionalDirectories').texts()) {
      const base = resolve(this.places.workspace, expandHome(folder, this.places.home));
      const property = this.mode === 'acceptEdits' ? 'editable' : 'visible';
      this.paths.add({ source: folder, base, pattern: '**', property, level: 'true' });
    }
    this.sandbox(this.settings.at('sandbox'));
    this.protectedPaths();
    this.commands.finish();
  }

  /** In `dontAsk` mode, whatever would prompt is refused. */
  private settled(level: Level): Level {
    return level === 'ask' && this.mode === 'dontAsk' ? 'false' : level;
  }

  /** What Claude Code does where no rule matches. */
  private baseline(): void {
    const { draft, mode } = this;
    const editable = mode === 'acceptEdits' ? 'true' : mode === 'plan' ? 'false' : this.settled('ask');
    draft.defaults.push(`file { visible: true; ${editable === 'false' ? '' : `editable: ${editable};`} }`);
    if (mode === 'dontAsk') draft.defaults.push('tool:not(#Bash) outside { visible: false; }');
    else {
      draft.defaults.push('tool:not(#Bash) outside { visible: ask; }');
      draft.defaults.push(
        `outside#~ { visible: ask; ${mode === 'plan' ? '' : 'editable: ask;'} }`,
        'exec, network, tool { allow: ask; }',
      );
    }
    if (!['default', 'manual', 'acceptEdits', 'plan', 'dontAsk'].includes(mode))
      draft.note(`defaultMode: ${mode}`, 'stricter', 'what no rule allows is asked about');
    draft.add({
      section: 'Commands',
      selector: FREE_COMMANDS,
      property: 'allow',
      level: 'true',
      remark: 'Claude Code runs these unasked.',
    });
    for (const tool of FREE_TOOLS.split(' ')) addTool(draft, tool, tool, 'true');
    if (this.runsFreely) return;
    draft.preface.push(
      'Claude Code lets an allowed command write and connect anywhere. Here the rules on files and hosts bind commands',
      'too, so builds and tests may need more than this file grants, such as `tool#Bash file { editable: true; }`.',
    );
  }

  private rule(source: string, level: Level): void {
    const [, tool, inside = ''] = /^([^\s()]+)(?:\((.*)\))?$/s.exec(source) ?? [];
    const isWhole = inside.trim() === '*' && !(level === 'true' && Object.hasOwn(PATH_TOOLS, tool ?? ''));
    const specifier = isWhole ? '' : inside.trim();
    const shown = tool
      ? `${redactName(tool)}${inside && `(${inside.split(' ').map(redactWord).join(' ')})`}`
      : source.replace(/\(.*/s, '(…').replace(/\s.*/s, ' …');
    if (tool === undefined)
      this.draft.note(redactName(shown), 'left out', 'this is not `Tool` or `Tool(…)`, so Claude Code ignores it too');
    else if (this.mode === 'plan' && level !== 'false' && PATH_TOOLS[tool] === 'editable')
      this.draft.note(shown, 'left out', 'plan mode changes nothing');
    else if (specifier === '') this.wholeTool(shown, tool, level);
    else if (tool === 'Bash' && PARAMETER.test(specifier))
      this.draft.note(shown, level === 'true' ? 'left out' : 'not enforced', "a rule cannot test a tool's parameters");
    else if (tool === 'Bash') this.commands.add(specifier, level);
    else if (redactName(specifier) !== specifier && level === 'true')
      this.draft.note(shown, 'left out', 'a saved approval that may hold a credential or other data');
    else if (Object.hasOwn(PATH_TOOLS, tool)) this.path(shown, tool, specifier, level);
    else if (tool === 'WebFetch' && specifier.startsWith('domain:'))
      addDomain(
        this.draft,
        shown,
        specifier.slice('domain:'.length),
        level,
        level === 'true' || !this.isSandboxed ? this.fetchContext(specifier, level) : '',
      );
    else if (['Skill', 'Agent', 'Task'].includes(tool) && !PARAMETER.test(specifier))
      addTarget(this.draft, shown, tool, specifier, level);
    else {
      this.draft.note(shown, level === 'true' ? 'left out' : 'stricter', "a rule cannot test a tool's parameters");
      if (level !== 'true') addTool(this.draft, shown, tool, level);
    }
  }

  /** A named host that may be fetched is open to commands too, with or without the sandbox. */
  private fetchContext(specifier: string, level: Level): string {
    return level === 'true' && specifier !== 'domain:*' ? '' : 'tool#WebFetch ';
  }

  private wholeTool(source: string, tool: string, level: Level): void {
    const everything = { source, base: this.places.workspace, pattern: '**', level };
    if (tool === 'Edit') this.paths.add({ ...everything, property: 'editable' });
    if (level !== 'true') addTool(this.draft, source, tool, level);
    else if (tool === 'Bash') this.commands.add('*', level);
    else if (tool === 'WebFetch') addDomain(this.draft, source, '*', level, 'tool#WebFetch ');
    else if (tool === 'Read') this.paths.add({ ...everything, base: '/', property: 'visible', context: 'tool#Read ' });
    else if (tool !== 'Edit' && PATH_TOOLS[tool] === 'editable')
      this.paths.add({ ...everything, property: 'editable', context: `tool#${tool} ` });
    else addTool(this.draft, source, tool, level);
  }

  private path(source: string, tool: string, specifier: string, level: Level): void {
    const { draft, places, anchors } = this;
    const property = PATH_TOOLS[tool] as PathRule['property'];
    if (tool !== 'Read' && tool !== 'Edit') {
      draft.note(
        source,
        level === 'true' ? 'left out' : 'stricter',
        'Claude Code ignores a path here; only `Read` and `Edit` take one',
      );
      if (level === 'true') return;
    }
    if (specifier.startsWith('!')) {
      if (level === 'true') this.path(source, tool, specifier.slice(1), this.settled('ask'));
      else draft.note(source, 'left out', 'an exception belongs on the restriction, as `:not()`');
      return;
    }
    const add = (base: string, pattern: string): void => this.paths.add({ source, base, pattern, property, level });
    if (specifier.startsWith('//')) add('/', specifier);
    else if (/^~(?:\/|$)/.test(specifier)) add(places.home, specifier.slice(1));
    else if (specifier.startsWith('/')) {
      if (anchors.length > 1 && !draft.preface.includes(UNSURE_ANCHOR)) draft.preface.push(UNSURE_ANCHOR);
      for (const anchor of level === 'true' ? anchors.slice(0, 1) : anchors) add(anchor, specifier);
    } else {
      // A restriction holds at any depth. A grant does only if it is a bare name.
      const floats = !/^\.\.?(?:\/?$|\.\/)|^\.\.\//.test(specifier) && (level !== 'true' || !/\/./.test(specifier));
      add(places.workspace, floats ? `**/${specifier}` : specifier);
    }
  }

  private sandbox(sandbox: Setting): void {
    const { draft, paths, places, runsFreely } = this;
    const context = 'tool#Bash ';
    readSandbox(sandbox, { draft, paths, places, base: this.anchors[0], context, grantsWrites: runsFreely });
    if (!runsFreely) return;
    this.commands.add('*', 'true');
    paths.add({
      source: 'sandbox',
      base: places.workspace,
      pattern: '**',
      property: 'editable',
      level: 'true',
      context,
    });
    draft.add({ section: 'Outside the workspace', selector: `${context}outside`, property: 'visible', level: 'true' });
    for (const pattern of sandbox.at('excludedCommands').texts())
      this.commands.add(pattern.includes('*') ? pattern : `${pattern} *`, this.settled('ask'));
  }

  private protectedPaths(): void {
    const isEditable = this.draft.lines.some(
      ({ section, property, level, selector }) =>
        section === 'Files' && property === 'editable' && level === 'true' && selector !== 'tool#Bash file',
    );
    if (!isEditable && this.mode !== 'acceptEdits') return;
    const line = { section: 'Files', property: 'editable', level: this.settled('ask') } as const;
    const remark = 'Claude Code asks about these whatever its rules allow.';
    this.draft.add(
      { ...line, selector: 'dir:glob("**/{.claude,.vscode,.idea,.husky}")', remark },
      { ...line, selector: START_UP_FILES, remark },
      this.runsFreely
        ? { ...line, selector: 'tool:not(#Bash) dir[name=".git"]', remark }
        : {
            ...line,
            selector: 'dir[name=".git"]',
            remark: 'To let git itself work here unasked, put `exec:not(#git)` before this selector.',
          },
    );
  }
}

const UNSURE_ANCHOR =
  'Paths with one leading `/` were read as in project settings. For user settings, import with `--scope user`.';

export function importClaudeSettings(
  settings: Setting,
  draft: Draft,
  paths: PathTranslator,
  places: Places,
  anchors: Anchors,
): void {
  new ClaudeImport(settings, draft, paths, places, anchors).run();
}
