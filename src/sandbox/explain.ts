import { dirname, isAbsolute, resolve } from 'node:path';
import { heldPaths } from '../../compilers/mounts/host';
import { describeNarrowing } from '../../compilers/mounts/notes';
import { protectedBelow } from '../../compilers/mounts/obstacles';
import type { Plan } from '../../compilers/mounts/plan';
import { expandHome, isWithin, shownPath } from '../../world/paths';
import { parseAddress } from '../patterns/hosts';
import { whereOf } from '../query/claims';
import type { Attempt } from '../staging/review';
import { entryAt } from '../system/files';
import { homeFolder } from '../system/folders';
import type { Job } from './backend';
import { hostClues, type PathClue, pathClues, type Symptom } from './clues';
import { deniedPrograms } from './denied-programs';
import { foldersEntered } from './guesses';
import { judgeOf } from './network';
import { programsNamed } from './programs';
import { causeOf, type Terms } from './terms';

interface Scene {
  readonly terms: Terms;
  readonly job: Job;
  /** Absent where the back end has no mounts. */
  readonly plan?: Plan;
  /** The end of what the command printed; undefined if that went to a terminal. */
  readonly output: string | undefined;
  readonly status: number;
}

const MOST_LINES = 5;
const OUT_OF_PROCESSOR_TIME = 152;
const VERBS: Partial<Record<Attempt, string>> = { read: 'read', write: 'written', delete: 'moved or removed' };
const ATTEMPTS: Record<Symptom, readonly Attempt[]> = {
  missing: ['read'],
  denied: ['read', 'write'],
  'read-only': ['write'],
  busy: ['write', 'delete'],
  exists: ['write'],
};
/** What programs say when they meet a limit. */
const EXHAUSTION: readonly (readonly [property: string, message: RegExp])[] = [
  ['memory', /out of memory|cannot allocate|allocation fail|MemoryError|bad_alloc|memory exhausted|ENOMEM/i],
  ['max-fds', /too many open files|EMFILE/i],
  ['max-procs', /cannot fork|fork: |can't start new thread|spawn \S+ EAGAIN|pthread_create/i],
  ['tmpfs', /no space left on device|ENOSPC/i],
];

type Quirk = readonly [message: RegExp, explanation: string];
const NO_SOCKETS: Quirk = [
  /(?:listen|connect) EPERM|(?:socket|\.sock|AF_UNIX).{0,200}operation not permitted/is,
  'a sandbox has no Unix sockets, since they would reach the host; use a port on `localhost`',
];
const OVERLAY_QUIRKS: readonly Quirk[] = [
  [/cross-device link|EXDEV/i, 'where writes are staged, an existing folder cannot be renamed in one step; use `mv`'],
  [/value too large|EOVERFLOW/i, 'where writes are staged, a file with another owner or group cannot be changed'],
];

/** Only the sandbox's own folders are missing on the host, or differ from it. */
function isPrivate(path: string, { terms, plan }: Scene): boolean {
  const isShared =
    isWithin(path, terms.disk.names.workspace) || plan?.mounts.some((mount) => isWithin(path, mount.path));
  return (
    ['/proc', '/dev'].some((folder) => isWithin(path, folder)) ||
    (dirname(path) === '/tmp' && !isShared && !entryAt(path))
  );
}

/** Why a missing path that the policy allows could not be made. */
function standInReason(path: string, symptom: Symptom, { terms, plan }: Scene): string | undefined {
  if (symptom === 'exists' && plan?.scaffolds?.includes(path))
    return 'the sandbox makes this folder before the command starts; use `mkdir -p`';
  const placeholder = plan?.placeholders.find((each) => isWithin(path, each.path));
  const claim = placeholder && protectedBelow(terms.disk, placeholder.path);
  if (!claim) return undefined;
  const shown = shownPath(placeholder.path, terms.disk.names.workspace);
  return `\`${shown}\` has to be made outside the sandbox, since a path in it is protected: ${causeOf(claim)}`;
}

function mountsReason(path: string, symptom: Symptom, { terms, plan }: Scene): string | undefined {
  const narrowing = plan?.narrowed.findLast((each) => each.claims.length > 0 && isWithin(path, each.path));
  if (!plan || (symptom !== 'read-only' && symptom !== 'busy')) return undefined;
  if (narrowing) {
    const rule = narrowing.reason ? ` for ${narrowing.reason}` : '';
    return `the sandbox is stricter than the policy${rule}: ${describeNarrowing(narrowing, plan.workspace)}`;
  }
  const held = [...plan.mounts, ...plan.placeholders].find((each) => each.path !== path && isWithin(each.path, path));
  if (held && plan.pins.includes(path)) {
    const cause = terms.refusal('delete', held.path) ?? held.reason;
    return `it holds \`${shownPath(held.path, plan.workspace)}\`, which must stay: ${cause}`;
  }
  const isMountPoint = plan.mounts.some((mount) => mount.path === path && mount.kind !== 'read-only');
  return isMountPoint ? 'the sandbox mounts it, so it can be emptied but not moved or removed' : undefined;
}

function attemptsBehind(symptom: Symptom, path: string, plan: Plan | undefined): readonly Attempt[] {
  if (symptom === 'exists' && plan?.scaffolds?.includes(path)) return [];
  // A mount refuses a write as read-only; this may be a script that is not executable.
  return symptom === 'denied' && plan ? ['read'] : ATTEMPTS[symptom];
}

function explainPath(spelled: string, symptom: Symptom, scene: Scene): string | undefined {
  const { terms, plan } = scene;
  const { path } = terms.disk.judge(spelled);
  const entry = entryAt(path);
  // What existed only inside was a stand-in.
  const isPlausible = symptom === 'read-only' || (symptom === 'exists' ? !entry : entry);
  if (isPrivate(path, scene) || !isPlausible) return undefined;
  const isFolder = entry?.isDirectory();
  const showsPart = plan?.mounts.some((each) => isWithin(each.path, path) && each.kind !== 'empty');
  if (isFolder && symptom === 'missing' && showsPart) return undefined;
  const shown = shownPath(path, terms.disk.names.workspace);
  const isHeld = plan !== undefined && heldPaths(plan).includes(path);
  if (symptom === 'exists' && !isHeld) return undefined;
  for (const attempt of attemptsBehind(symptom, path, plan)) {
    const refusal = terms.refusal(attempt, isFolder ? `${path}/any` : path);
    if (!refusal) continue;
    const verb = !entry ? 'made' : deniedPrograms(terms.scope).has(path) ? 'run' : VERBS[attempt];
    return `\`${shown}\` cannot be ${verb}: ${refusal}`;
  }
  const reason = standInReason(path, symptom, scene) ?? mountsReason(path, symptom, scene);
  return reason && `\`${shown}\`: ${reason}`;
}

function explainClue({ symptom, names }: PathClue, folders: readonly string[], scene: Scene): string[] {
  const { env } = scene.job;
  for (const name of names.map((each) => expandHome(each, homeFolder()))) {
    const places = isAbsolute(name) ? [name] : folders.map((folder) => resolve(folder, name));
    const programs = name.includes('/') || symptom === 'read-only' ? [] : programsNamed(name, env.PATH ?? '');
    const path = [...places, ...programs].find((each) => entryAt(each)) ?? (places[0] as string);
    const line = explainPath(path, symptom, scene);
    if (line) return [line];
  }
  return [];
}

/** Without its output, the command's own words are the only clue. */
function cluesInWords({ command }: Job): PathClue[] {
  const words = command
    .flatMap((word) => [word, ...word.split(/[\s;&|<>()'"=]+/)])
    .filter((word) => /^[^-\0]/.test(word));
  return [...new Set(words)].slice(0, 200).map((word) => ({ symptom: 'missing', names: [word] }));
}

function explainPaths(scene: Scene): string[] {
  const { job, output } = scene;
  const folders = foldersEntered(job.command, job.cwd);
  const clues = output === undefined ? cluesInWords(job) : pathClues(output);
  if (output?.includes('not a git repository'))
    clues.push({ symptom: 'missing', names: [`${scene.terms.disk.names.workspace}/.git`] });
  if (output?.includes('Please tell me who you are'))
    clues.push({ symptom: 'missing', names: ['~/.gitconfig', '~/.config/git/config'] });
  return clues.flatMap((clue) => explainClue(clue, folders, scene));
}

function explainHosts({ terms, job, plan, output = '' }: Scene): string[] {
  const hosts = hostClues(output, job.command);
  if (hosts === undefined || plan?.network) return [];
  const judge = judgeOf(terms.scope);
  const addresses = hosts.flatMap((text) => parseAddress(text) ?? []);
  const refusals = addresses.flatMap(({ host, port = 443 }) => judge(host, port) ?? []);
  if (addresses.length > 0 || job.env.http_proxy) return refusals;
  return ['the sandbox has no network, since the policy grants this command no host'];
}

function explainLimits({ terms, output = '', status }: Scene): string[] {
  const answer = terms.scope.ask({ type: 'resource', id: '' });
  const met = EXHAUSTION.filter(([, message]) => message.test(output)).map(([property]) => property);
  return [...met, ...(status === OUT_OF_PROCESSOR_TIME ? ['cpu-time'] : [])]
    .filter((property) => answer.amount(property) !== undefined)
    .map((property) => `${whereOf(answer.winner(property))} limits \`${property}\` to ${answer.value(property)}`);
}

function explainKernel({ plan, output = '' }: Scene): string[] {
  const isStaged = plan?.mounts.some(({ kind }) => kind === 'staged');
  const known = plan ? [NO_SOCKETS, ...(isStaged ? OVERLAY_QUIRKS : [])] : [];
  return known.filter(([message]) => message.test(output)).map(([, explanation]) => explanation);
}

/** For a command that failed: what the policy refused it, so that nobody has to guess. */
export function explainFailure(scene: Scene): string[] {
  const explainers = [explainPaths, explainHosts, explainLimits, explainKernel];
  const lines = explainers.flatMap((explain) => {
    try {
      return explain(scene);
    } catch {
      // The clues are the command's own text, which need not be a path or a host at all.
      return [];
    }
  });
  return [...new Set(lines)].slice(-MOST_LINES);
}
