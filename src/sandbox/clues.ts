/** What an error message says went wrong with a path. */
export type Symptom = 'read-only' | 'busy' | 'denied' | 'missing' | 'exists';

export interface PathClue {
  readonly symptom: Symptom;
  /** Texts that may be the path, likeliest first. */
  readonly names: readonly string[];
}

const SYMPTOMS: readonly (readonly [Symptom, RegExp])[] = [
  [
    'read-only',
    /read-only file system|\bEROFS\b|directory nonexistent|(?<=cannot (?:create|touch) .*)(?:no such file|permission denied)/i,
  ],
  ['busy', /resource busy|\bEBUSY\b/i],
  ['denied', /permission denied|operation not permitted|\bEACCES\b|\bEPERM\b|can only add regular files/i],
  ['missing', /no such file|\bENOENT\b|cannot find module|can't cd|not found/i],
  ['exists', /file exists|\bEEXIST\b/i],
];
const NO_NETWORK =
  /could not resolve|name resolution|name or service not known|no such host|network is unreachable|(?:failed|unable) to connect|connection refused|fetch failed|\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED)\b/i;
const NAMED_HOST = [
  /\b(?:https?|wss?|ssh|git):\/\/(?:[^\s/@]*@)?(\[[\da-f:]+\](?::\d+)?|[\w.-]+(?::\d+)?)/gi,
  /\b(?:resolve host(?:name)?:?|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED) ([\w.-]+(?::\d+)?)/g,
];
const QUOTED = /'([^']+)'|"([^"]+)"|‘([^’]+)’|`([^`']+)[`']/g;
const COPYING = /\bcopy(?:file)? ['"‘]/;
const COLOUR = /\x1b\[[\d;]*m/g;
const LONGEST_LINE = 2000;
const MOST_CLUES = 100;

/** The texts between quotes. */
export function quotedIn(text: string): string[] {
  return [...text.matchAll(QUOTED)].map((match) => match.slice(1).join(''));
}

function linesOf(output: string): string[] {
  const lines = output.replace(COLOUR, '').split(/[\r\n]+/);
  return [...new Set(lines)].filter((line) => line.length <= LONGEST_LINE);
}

/** Programs quote the path, or put it just before the system's message: `cat: .env: Permission denied`. */
function namesIn(line: string, messageAt: number): string[] {
  const quoted = quotedIn(line.replace(/n't /g, 'nt '));
  if (quoted.length > 0) return quoted.filter((name) => !/^E[A-Z]+$/.test(name));
  const before = line.slice(0, messageAt).split(': ').slice(0, -1).at(-1) ?? '';
  const after = line.slice(messageAt).match(/\S*\/\S+/g) ?? [];
  const named = before.replace(
    /^(?:cannot|can't|could not|couldn't|unable to|failed to) \S+ (?:file |directory |to )?/,
    '',
  );
  return [...new Set([named.split(' ').at(-1) ?? '', named, ...after])].filter((name) => /[^\d\s]/.test(name));
}

export function pathClues(output: string): PathClue[] {
  const clues = linesOf(output).flatMap((line): PathClue[] => {
    const found = SYMPTOMS.find(([, message]) => message.test(line));
    if (!found) return [];
    const names = namesIn(line, line.search(found[1]));
    // A copy only reads its source.
    return [{ symptom: found[0], names: found[0] === 'read-only' && COPYING.test(line) ? names.slice(-1) : names }];
  });
  return clues.slice(-MOST_CLUES);
}

/** The hosts that a command may have failed to reach; undefined if it reported no such failure. */
export function hostClues(output: string, command: readonly string[]): string[] | undefined {
  const lines = linesOf(output).filter((line) => NO_NETWORK.test(line));
  if (lines.length === 0) return undefined;
  const hostsIn = (text: string): string[] =>
    NAMED_HOST.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match[1] as string));
  const reported = hostsIn(lines.slice(-MOST_CLUES).join('\n'));
  return [...new Set(reported.length > 0 ? reported : hostsIn(command.join(' ')))];
}

/** Git reports success although it could not save, so this is said whatever the status. */
export function unsavedSettings(output: string): string[] {
  return /could not write config file \S*\.git\/config/.test(output)
    ? [
        'git saved no setting, such as an upstream: `.git/config` is never editable; name the remote and branch each time',
      ]
    : [];
}
