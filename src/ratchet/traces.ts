import { join } from 'node:path';
import { askGit } from '../../world/git';
import { listFolder } from '../../world/listing';
import { repositoryAt } from '../effects/repository';
import { writesUnseen } from '../guard/session/steps';
import { entryAt } from '../system/files';
import type { PastCall } from './history';

/** What a command that cannot be seen into has left on the disk. */
interface Trace {
  readonly path: string;
  readonly isFolder: boolean;
  /** Git ignores it, as it does build output and caches. */
  readonly isGenerated: boolean;
  readonly summary: string;
}

interface Period {
  readonly from: number;
  readonly to: number;
  readonly summary: string;
}

/** How long a command is taken to run if no later call says that it has ended. */
const LONGEST_RUN_MS = 30 * 60_000;
/** Calls this close may run side by side, so the later does not show that the earlier has ended. */
const TOGETHER_MS = 1000;
/** File systems stamp by a coarser clock than ours. */
const CLOCK_SLACK_MS = 10;

export const hidesWrites = ({ analysis, isExample }: PastCall): boolean =>
  !isExample && analysis.steps.some((step) => writesUnseen(step) && step.effects.some(({ kind }) => kind === 'exec'));

/** The latest first. */
function periodsOf(calls: readonly PastCall[]): Period[] {
  const sessions = new Map<string, { earliest: number; nextTurn: number }>();
  const periods: Period[] = [];
  for (const call of calls.toSorted((left, right) => (right.at ?? 0) - (left.at ?? 0))) {
    const { at, session, summary, analysis } = call;
    if (at === undefined) continue;
    const later = sessions.get(session) ?? { earliest: Number.POSITIVE_INFINITY, nextTurn: Number.POSITIVE_INFINITY };
    const nextTurn = later.earliest - at > TOGETHER_MS ? later.earliest : later.nextTurn;
    sessions.set(session, { earliest: at, nextTurn });
    const end = analysis.steps.some(({ background }) => background) ? Number.POSITIVE_INFINITY : nextTurn;
    if (hidesWrites(call)) periods.push({ from: at - CLOCK_SLACK_MS, to: Math.min(end, at + LONGEST_RUN_MS), summary });
  }
  return periods;
}

function askGitIn(workspace: string, args: readonly string[]): string | undefined {
  return repositoryAt(workspace) && askGit(workspace, args);
}

export function isIgnored(workspace: string, path: string): boolean {
  return askGitIn(workspace, ['check-ignore', '--', `./${path}`]) !== undefined;
}

function ignoredFolders(workspace: string): Set<string> {
  const listing = askGitIn(workspace, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const names = listing?.split('\0') ?? [];
  // A folder that merely holds nothing but ignored files is listed too, followed by those.
  const folders = names.filter((name, index) => name.endsWith('/') && !names[index + 1]?.startsWith(name));
  return new Set(folders.map((name) => join(workspace, name.slice(0, -1))));
}

/** The folders that git ignores, and whatever was last changed while such a command ran. */
export function tracesOf(workspace: string, calls: readonly PastCall[]): Trace[] {
  const periods = periodsOf(calls);
  const [earliest, latest] = [periods.at(-1)?.from ?? 0, (periods[0]?.from ?? 0) + LONGEST_RUN_MS + CLOCK_SLACK_MS];
  const ignored = ignoredFolders(workspace);
  const traces = [...ignored].map((path) => ({
    path,
    isFolder: true,
    isGenerated: true,
    summary: 'git ignores it, so a build may write it',
  }));
  const folders = periods.length > 0 ? [workspace] : [];
  for (const folder of folders) {
    for (const entry of listFolder(folder) ?? []) {
      const [path, isFolder] = [join(folder, entry.name), entry.isDirectory()];
      if (ignored.has(path) || entry.isSymbolicLink() || entry.name === '.git') continue;
      if (isFolder) folders.push(path);
      const changed = entryAt(path)?.mtimeMs ?? 0;
      const period =
        changed >= earliest && changed <= latest && periods.find(({ from, to }) => from <= changed && changed <= to);
      if (period) traces.push({ path, isFolder, isGenerated: false, summary: `changed during ${period.summary}` });
    }
  }
  return traces;
}
