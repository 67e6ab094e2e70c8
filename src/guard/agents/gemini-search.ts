// What Gemini CLI's search reads depends on its settings, and on the program that it finds to search with.
import { delimiter, dirname, join, resolve } from 'node:path';
import { isWithin, resolvePath } from '../../../world/paths';
import { targetAt } from '../../effects/entries';
import { fromSingleGlob } from '../../effects/globs';
import { Failure } from '../../system/failure';
import { readText } from '../../system/files';
import { homeFolder } from '../../system/folders';
import { type Fields, optionalText } from './payload';

/** The client uses no ripgrep from elsewhere. */
const TRUSTED = '/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/Cellar /opt/homebrew/bin /opt/homebrew/Cellar';
/** One character, or a set of them, that any implementation of POSIX's expressions accepts. */
const ATOM = /\\[^1-9]|\[\^?(?:a-z|A-Z|a-f|A-F|0-9|[^[\]^-])+-?\]|[^\\[(){|*+?^$]/g;
const MAX_PATTERN = 500;

function settingsFiles(cwd: string): string[] {
  const { env, platform } = process;
  const folder = platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(folder, 'settings.json');
  return [
    ...[cwd, env.GEMINI_CLI_HOME || homeFolder()].map((top) => join(top, '.gemini/settings.json')),
    system,
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), 'system-defaults.json'),
  ];
}

/** Whether any file gives a switch another value than `true`. It goes by the text, which may have comments and variables. */
function mayBeOff(name: string, cwd: string): boolean {
  const off = new RegExp(`"${name}"(?!\\s*:\\s*true)`);
  return settingsFiles(cwd).some((file) => targetAt(file)?.isFile() && off.test(readText(file)));
}

function programAt(name: string): string | undefined {
  const paths = (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(folder, name));
  return paths.find((path) => (targetAt(path)?.mode ?? 0) & 0o111);
}

function hasRipgrep(cwd: string): boolean {
  const program = programAt('rg');
  const real = program && resolvePath(program, '/').path;
  if (!real || isWithin(real, cwd) || mayBeOff('useRipgrep', cwd)) return false;
  return TRUSTED.split(' ').some((folder) => isWithin(real, folder));
}

/** Whether git is sure to accept an expression. It is reduced to `a`, from the inside out. */
function isPortable(pattern: string): boolean {
  if (pattern.length > MAX_PATTERN || /\p{Cc}/u.test(pattern)) return false;
  let rest = pattern.replace(ATOM, (atom) => (/^[\d,}]$/.test(atom) ? atom : 'a'));
  rest = rest.replace(/\{(?:\d\d?,?|[01],[1-9]\d?)\}/g, '*').replace(/[\d,}]/g, 'a');
  for (let before = ''; before !== rest; ) {
    before = rest;
    rest = rest.replace(/\((?:a[*+?]?|[$^])+(?:\|(?:a[*+?]?|[$^])+)*\)/g, 'a');
  }
  return /^(?:a[*+?]?|[$^])+(?:\|(?:a[*+?]?|[$^])+)*$/.test(rest);
}

/**
 * Without ripgrep it tries `git grep`, then `grep -r`, then a walk of its own. The last two heed no ignore file, and the
 * walk opens links. Each reads a glob in another way, and they agree only on the ending of a name.
 */
function withoutRipgrep(input: Fields, glob = ''): Fields {
  const staysWithGit =
    isPortable(optionalText(input, 'pattern') ?? '') &&
    !input.max_matches_per_file &&
    !/^[:/]|\.\.|\p{Cc}/u.test(glob) &&
    programAt('git') !== undefined;
  const ending = /^[\w*/.-]*(\*[\w.]+(?:\{[\w.,]+\})?)$/.exec(glob.length > MAX_PATTERN ? '' : glob)?.[1];
  return {
    glob: /\w/.test(ending ?? '') ? ending : undefined,
    ...(!staysWithGit && { no_ignore: true, follow: true }),
  };
}

/** A search whose `path` and `glob` are still as the client takes them, as one of Grep's. */
export function searchOf(input: Fields, cwd: string): Fields {
  const glob = optionalText(input, 'glob');
  const isHere = [input.path ?? '.'].flat().every((path) => typeof path === 'string' && resolve(cwd, path) === cwd);
  return {
    ...input,
    ...(mayBeOff('respectGitIgnore', cwd) && { no_ignore: true }),
    ...(hasRipgrep(cwd) ? { glob: glob && fromSingleGlob(glob, isHere) } : withoutRipgrep(input, glob)),
  };
}

/** Without ripgrep the pattern is passed where `git grep` takes options, and one of those runs a command. */
export function refuseOption(input: Fields, cwd: string): void {
  if (!optionalText(input, 'pattern')?.startsWith('-') || hasRipgrep(cwd)) return;
  throw new Failure('the search would take a pattern that starts with `-` for an option', 'write that `-` as `[-]`');
}
