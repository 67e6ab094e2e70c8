import { type Command, Option } from 'commander';
import { realFolder } from '../../../world/paths';
import { type Entry, readJournal } from '../../guard/session/entry';
import { graphOf } from '../../guard/session/history';
import { drawGraph } from '../../guard/session/mermaid';
import type { CallFilter, CallVerdict } from '../../journal/calls';
import { consultJournal } from '../../journal/journal';
import { type LocateOptions, locate } from '../../load/locate';
import { Failure } from '../../system/failure';
import { suggestion } from '../../system/text';
import { entryAsJson, formatEntry } from '../calls';
import { addCommand } from '../options';
import { emit, note, palette, printJson } from '../output';

interface LogOptions extends LocateOptions, Pick<CallFilter, 'session' | 'agent' | 'tool' | 'since' | 'last'> {
  readonly format: string;
  readonly verdict?: CallVerdict[];
  readonly grep?: string;
  readonly follow?: boolean;
  readonly graph?: boolean;
}

const VERDICTS = ['allow', 'ask', 'deny'];
const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const SHOWN_BY_DEFAULT = 50;
const POLL_MS = 250;

function parseVerdicts(list: string, earlier: readonly string[] = []): string[] {
  const verdicts = list.split(',').map((word) => word.trim());
  const unknown = verdicts.find((word) => !VERDICTS.includes(word));
  if (unknown !== undefined) throw new Failure(`\`${unknown}\` is not a verdict`, suggestion(unknown, VERDICTS));
  return [...earlier, ...verdicts];
}

function parseSince(text: string): number {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNITS[unit] as number);
  // JavaScript reads a date alone as UTC, and a date with a time as local.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time)) throw new Failure(`\`${text}\` is not a time`, 'write `30m`, `2h`, `7d` or `2027-01-31`');
  return time;
}

function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new Failure(`\`${text}\` is not a count`, 'write a whole number');
  return Number(text);
}

async function follow(
  read: (afterId: number) => Entry[],
  show: (entry: Entry) => boolean,
  from: number,
): Promise<void> {
  for (let seen = from; ; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const entries = read(seen);
    if (!entries.every(show)) return;
    seen = entries.at(-1)?.id ?? seen;
  }
}

async function log(options: LogOptions): Promise<void> {
  const { agent, tool, since, verdict: verdicts, grep: text, format, graph } = options;
  // The record is worth reading even when the policy is broken or gone.
  const workspace = options.workspace === undefined ? locate(options).workspace : realFolder(options.workspace);
  const [newest] = readJournal(workspace, { last: 1 });
  const chosen = options.session ?? (graph ? 'last' : undefined);
  const filter = { session: chosen === 'last' ? newest?.session : chosen, agent, tool, since, verdicts, text };
  const last = options.last ?? (format === 'text' && !graph && since === undefined ? SHOWN_BY_DEFAULT : undefined);
  const entries = readJournal(workspace, { ...filter, last });
  if (entries.length === 0 && !options.follow) {
    note(newest ? 'no recorded call matches' : 'no calls are recorded here yet; `umwelt install` adds the hook');
  }
  if (graph) {
    emit(drawGraph(consultJournal(workspace, (journal) => graphOf(journal, entries))));
    return;
  }
  const colours = palette();
  const show = (entry: Entry): boolean =>
    format === 'json' ? printJson(entryAsJson(entry), 0) : emit(`${formatEntry(entry, colours)}\n`);
  if (!entries.every(show) || !options.follow) return;
  const seen = Math.max(newest?.id ?? 0, entries.at(-1)?.id ?? 0);
  await follow((afterId) => readJournal(workspace, { ...filter, afterId }), show, seen);
}

export function register(program: Command): void {
  const examples = ['log --verdict deny,ask', 'log --since 2h --grep git', 'log --format json', 'log --graph'];
  addCommand(program, 'log', "list the guard's recorded decisions", ...examples)
    .option('--verdict <list>', 'only calls that got allow, ask or deny', parseVerdicts)
    .option('--session <id>', 'only one session: the start of its id, or `last`')
    .option('--agent <name>', "only this agent's calls")
    .option('--tool <name>', 'only calls of this tool')
    .option('--since <when>', 'only calls since a date, or in the last 30m, 2h or 7d', parseSince)
    .option('--grep <text>', 'only calls whose summary holds this text')
    .option(
      '-n, --last <count>',
      `only the newest so many (default: ${SHOWN_BY_DEFAULT} as text, else all)`,
      parseCount,
    )
    .option('-f, --follow', 'keep printing calls as they are made')
    .addOption(new Option('--graph', "draw where a session's data went, as Mermaid").conflicts(['follow', 'format']))
    .option('--policy <file>', 'the policy that the hook was given; the workspace is then the current folder')
    .option('--workspace <dir>', 'the workspace (default: where the policy is found)')
    .addOption(
      new Option('--format <format>', 'json gives one object per line').choices(['text', 'json']).default('text'),
    )
    .action(log);
}
