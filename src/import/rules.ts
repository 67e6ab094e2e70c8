import { redactName, redactWord } from '../journal/redact';
import type { CommandTranslator } from './commands';
import type { Draft, Level } from './draft';
import { addDomain } from './hosts';
import type { PathRule, PathTranslator, Places } from './paths';
import { addTarget, addTool } from './tools';

/** Where `/a` starts. If the file's place does not tell, restrictions hold at each of them and grants at the first. */
export type Anchors = readonly [string, ...string[]];

/** What the rules of one settings file are read with. */
export interface Reading {
  readonly draft: Draft;
  readonly paths: PathTranslator;
  readonly commands: CommandTranslator;
  readonly places: Places;
  readonly anchors: Anchors;
  readonly mode: string;
  readonly isSandboxed: boolean;
}

/** `Tool` or `Tool(specifier)`, from one of the three lists. */
interface Rule {
  readonly tool: string;
  readonly specifier: string;
  readonly level: Level;
  /** Safe to print. */
  readonly source: string;
}

const READERS = ['Read', 'Grep', 'Glob'];
const WRITERS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const PARAMETER = /^(?:model|isolation|run_in_background|timeout|dangerouslyDisableSandbox):/;
const FETCHING = 'tool#WebFetch ';
const UNSURE_ANCHOR =
  'Paths with one leading `/` were read as in project settings. For user settings, import with `--scope user`.';

/** In `dontAsk` mode, whatever would prompt is refused. */
export function asking({ mode }: Reading): Level {
  return mode === 'dontAsk' ? 'false' : 'ask';
}

function addWholeTool({ draft, paths, commands, places }: Reading, { tool, level, source }: Rule): void {
  const edits = { source, base: places.workspace, pattern: '**', property: 'editable', level } as const;
  if (tool === 'Edit') paths.add(edits);
  addTool(draft, source, tool, level);
  if (level !== 'true') return;
  if (tool === 'Bash') commands.add('*', level);
  else if (tool === 'WebFetch') addDomain(draft, source, '*', level, FETCHING);
  else if (tool === 'Read') paths.add({ ...edits, base: '/', property: 'visible', context: 'tool#Read ' });
  else if (tool !== 'Edit' && WRITERS.includes(tool)) paths.add({ ...edits, context: `tool#${tool} ` });
}

/** Each folder that a path starts from, with the pattern below it. */
function anchored({ places, anchors }: Reading, { specifier, level }: Rule): Pick<PathRule, 'base' | 'pattern'>[] {
  if (specifier.startsWith('//')) return [{ base: '/', pattern: specifier }];
  if (/^~(?:\/|$)/.test(specifier)) return [{ base: places.home, pattern: specifier.slice(1) }];
  if (specifier.startsWith('/'))
    return (level === 'true' ? anchors.slice(0, 1) : anchors).map((base) => ({ base, pattern: specifier }));
  // A restriction holds at any depth. A grant does only if it is a bare name.
  const leavesOrIsRoot = /^\.\/?$|(?:^|\/)\.\.(?:\/|$)/.test(specifier);
  const floats = !leavesOrIsRoot && (level !== 'true' || !/\/./.test(specifier));
  return [{ base: places.workspace, pattern: floats ? `**/${specifier}` : specifier }];
}

function addPath(reading: Reading, rule: Rule): void {
  const { draft, paths, anchors } = reading;
  const { tool, specifier, level, source } = rule;
  if (tool !== 'Read' && tool !== 'Edit') {
    const reason = 'Claude Code ignores a path here; only `Read` and `Edit` take one';
    if (!draft.approximates(source, level, reason)) return;
  }
  if (specifier.startsWith('!')) {
    if (level === 'true') addPath(reading, { ...rule, specifier: specifier.slice(1), level: asking(reading) });
    else draft.note(source, 'left out', 'an exception belongs on the restriction, as `:not()`');
    return;
  }
  if (/^\/(?!\/)/.test(specifier) && anchors.length > 1) draft.preface.add(UNSURE_ANCHOR);
  const property = WRITERS.includes(tool) ? 'editable' : 'visible';
  for (const place of anchored(reading, rule)) paths.add({ ...place, source, property, level });
}

/** A named host that may be fetched is open to commands too. One that may not is closed to them only in the sandbox. */
function addFetch({ draft, isSandboxed }: Reading, { specifier, level, source }: Rule): void {
  const domain = specifier.slice('domain:'.length);
  const bindsCommands = level === 'true' ? domain !== '*' : isSandboxed;
  addDomain(draft, source, domain, level, bindsCommands ? '' : FETCHING);
}

function addSpecified(reading: Reading, rule: Rule): void {
  const { draft, commands } = reading;
  const { tool, specifier, level, source } = rule;
  const [isParameter, untestable] = [PARAMETER.test(specifier), "a rule cannot test a tool's parameters"];
  if (tool === 'Bash' && isParameter) draft.note(source, level === 'true' ? 'left out' : 'not enforced', untestable);
  else if (tool === 'Bash') commands.add(specifier, level);
  else if (level === 'true' && redactName(specifier) !== specifier)
    draft.note(source, 'left out', 'a saved approval that may hold a credential or other data');
  else if (READERS.includes(tool) || WRITERS.includes(tool)) addPath(reading, rule);
  else if (tool === 'WebFetch' && specifier.startsWith('domain:')) addFetch(reading, rule);
  else if (['Skill', 'Agent', 'Task'].includes(tool) && !isParameter) addTarget(draft, source, tool, specifier, level);
  else if (draft.approximates(source, level, untestable)) addTool(draft, source, tool, level);
}

/** One entry of `allow`, `ask` or `deny`. */
export function addRule(reading: Reading, text: string, level: Level): void {
  const { draft, mode } = reading;
  const [, tool, inside = ''] = /^([^\s()]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (tool === undefined) {
    const start = redactName(text.replace(/([\s(]).*/s, '$1…'));
    draft.note(start, level === 'true' ? 'left out' : 'not enforced', 'this is not `Tool` or `Tool(…)`');
    return;
  }
  const source = redactName(tool) + (inside && `(${inside.split(' ').map(redactWord).join(' ')})`);
  const rule = { tool, specifier: inside.trim(), level, source };
  const grantsPath = level === 'true' && (READERS.includes(tool) || WRITERS.includes(tool));
  if (mode === 'plan' && level !== 'false' && WRITERS.includes(tool))
    draft.note(source, 'left out', 'plan mode changes nothing');
  else if (rule.specifier === '' || (rule.specifier === '*' && !grantsPath)) addWholeTool(reading, rule);
  else addSpecified(reading, rule);
}
