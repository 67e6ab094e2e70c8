import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin, resolvePath } from '../../world/paths';
import type { ToolCall } from '../effects/effect';
import { type Fields, isFields, optionalText } from '../guard/agents/payload';
import { analyseCall } from '../guard/decide';
import { Account } from '../guard/session/account';
import { Setting } from '../guard/session/setting';
import { Journal } from '../journal/journal';
import type { Context } from '../query/entity';
import type { Policy } from '../query/policy';
import { Failure, messageOf } from '../system/failure';
import { homeFolder } from '../system/folders';
import { groupBy } from '../system/groups';
import { counted } from '../system/text';
import type { PastCall } from './history';

const AGENT = 'claude-code';
/** How Claude Code words the result of a call that it never ran. */
const NEVER_RAN =
  /<tool_use_error>|doesn't want to (?:proceed|take this action)|Permission to use .* has been denied|requested permissions to|PreToolUse:\S+ hook/s;

interface Recorded {
  readonly call: ToolCall;
  readonly line: Fields;
}

/** Where Claude Code keeps the transcripts of a workspace. */
export function transcriptFolder(workspace: string): string {
  return join(
    process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude'),
    'projects',
    workspace.replace(/[^a-zA-Z0-9]/g, '-'),
  );
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  if (names.length === 0) throw new Error('it holds no `.jsonl` file');
  return names.sort().map((name) => join(path, name));
}

/** Line by line, since a transcript can be longer than any string. Undefined stands for a line that is no JSON object. */
function* linesOf(file: string): Generator<Fields | undefined> {
  const bytes = readFileSync(file);
  const decoder = new TextDecoder();
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf('\n', start);
    if (end < 0) end = bytes.length;
    const text = decoder.decode(bytes.subarray(start, end));
    if (text.trim() === '') continue;
    let line: unknown;
    try {
      line = JSON.parse(text);
    } catch {
      // The caller counts it.
    }
    yield isFields(line) ? line : undefined;
  }
}

/** A refusal can be in any words, and a command can print any, so they count only where no decision is on record. */
function neverRan(result: Fields, line: Fields): boolean {
  if (!result.is_error) return false;
  const decision = optionalText(line.permissionDecision, 'decision');
  if (decision !== undefined) return decision !== 'accept';
  return line.toolDenialKind !== undefined || NEVER_RAN.test(JSON.stringify(result.content) ?? '');
}

class TranscriptReader {
  /** Each call once, though a resumed session repeats the lines of the earlier one. */
  readonly ran = new Map<string, Recorded>();
  /** Not every model service gives ids that are unique beyond one turn. */
  private readonly latestKeys = new Map<unknown, string>();
  damaged = 0;

  constructor(private readonly workspace: string) {}

  read(file: string): void {
    let [sound, damaged] = [0, 0];
    for (const line of linesOf(file)) {
      if (!line) damaged++;
      else if (typeof line.type === 'string') sound++;
      const content = isFields(line?.message) ? line.message.content : undefined;
      if (line && Array.isArray(content)) for (const block of content.filter(isFields)) this.take(block, line);
    }
    if (sound === 0 && statSync(file).size > 0) throw new Error(`\`${file}\` is not a Claude Code transcript in UTF-8`);
    this.damaged += damaged;
  }

  private take(block: Fields, line: Fields): void {
    const { type, id, name, input } = block;
    if (type === 'tool_result' && neverRan(block, line)) this.ran.delete(this.latestKeys.get(block.tool_use_id) ?? '');
    if (type !== 'tool_use' || typeof name !== 'string' || !isFields(input)) return;
    const key = JSON.stringify([id, name, input]);
    this.latestKeys.set(id, key);
    this.ran.set(key, {
      call: { tool: name, input, cwd: optionalText(line, 'cwd') ?? this.workspace },
      line,
    });
  }
}

function analysedIn(setting: Setting, call: ToolCall): Pick<PastCall, 'analysis' | 'summary'> {
  const analysis = analyseCall(setting.policy, call);
  return {
    analysis,
    summary: `${call.tool} ${new Account(setting, call, analysis, undefined).summary}`.trimEnd(),
  };
}

/** The calls that Claude Code made in the policy's workspace. `paths` are transcripts, or folders of them. */
export function transcriptCalls(
  policy: Policy,
  paths: readonly string[],
  context: Context,
): { calls: PastCall[]; notes: string[] } {
  const { workspace } = policy;
  const reader = new TranscriptReader(workspace);
  for (const path of paths) {
    try {
      for (const file of filesAt(path)) reader.read(file);
    } catch (error) {
      throw new Failure(
        `cannot read transcripts from \`${path}\`: ${messageOf(error)}`,
        `Claude Code keeps this workspace's in \`${transcriptFolder(workspace)}\``,
      );
    }
  }
  const ran = [...reader.ran.values()];
  const inWorkspace = [...groupBy(ran, ({ call }) => call.cwd)].flatMap(([cwd, own]) =>
    isWithin(resolvePath(cwd, workspace).path, workspace) ? own : [],
  );
  // A session that works here may step outside for a while.
  const sessionOf = ({ line }: Recorded): string => optionalText(line, 'sessionId') ?? '';
  const sessions = new Set(inWorkspace.map(sessionOf));
  const here = ran.filter((each) => sessions.has(sessionOf(each)));
  const calls = Journal.inMemory().closeAfter((journal) => {
    const setting = new Setting(policy, journal, context, AGENT, '');
    // Agents repeat themselves, and some commands cannot be analysed without asking git.
    const known = new Map<string, Pick<PastCall, 'analysis' | 'summary'>>();
    return here.map((each): PastCall => {
      const key = JSON.stringify(each.call);
      const analysed = known.get(key) ?? analysedIn(setting, each.call);
      if (each.call.tool === 'Bash') known.set(key, analysed);
      const model = optionalText(each.line.message, 'model');
      return {
        ...analysed,
        context: { harness: AGENT, ...(model && { inferencer: model }), ...context },
        contained: false,
        session: sessionOf(each),
        at: Date.parse(optionalText(each.line, 'timestamp') ?? '') || undefined,
        leave: 'unenforced',
      };
    });
  });
  const notes = [
    ...(here.length < ran.length
      ? [`left out ${counted(ran.length - here.length, 'call')} made in other folders`]
      : []),
    ...(reader.damaged > 0 ? [`left out ${counted(reader.damaged, 'damaged line')} of the transcripts`] : []),
  ];
  return { calls, notes };
}
