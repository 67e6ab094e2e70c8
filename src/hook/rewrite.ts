// A shell line to the line that runs it in a sandbox:
//
//   false && git push; LAUNCHER run --ticket ID -- 'git push | tail' && . SCRIPT
//
// A client applies the user's own deny and ask rules to the rewritten line, and none looks inside an argument. So each
// program appears once more after `false &&`, where those rules see it and no shell runs it. It is rebuilt from quoted
// words, never copied from the line.
import { basename } from 'node:path';
import type { Analysis } from '../effects/effect';
import { shellWord } from '../system/text';

const MAX_WORDS = 64;
const MAX_WORD_LENGTH = 200;
/** Half of what Linux allows in one argument. */
const MAX_ECHO_LENGTH = 60_000;
const RESERVED =
  'if then elif else fi case esac for foreach select while until do done end in function time coproc repeat nocorrect'.split(
    ' ',
  );

export interface Rewrite {
  readonly launcher: string;
  readonly ticket: string;
  readonly line: string;
  /** The `argv` of each program in the line. */
  readonly commands: readonly (readonly string[])[];
  /** From `redirectsIn`. */
  readonly redirects?: readonly string[];
  /** Sourced afterwards, to follow the line's `cd`. */
  readonly directoryScript?: string;
}

function echoOf(argv: readonly string[]): string {
  const words = argv.slice(0, MAX_WORDS).map((word) => word.slice(0, MAX_WORD_LENGTH).replace(/[\x00-\x1f].*/s, ''));
  return words.map((word, index) => (index === 0 && RESERVED.includes(word) ? `'${word}'` : shellWord(word))).join(' ');
}

/** A stand-in command for each file that the line opens with `<` or `>`. */
export function redirectsIn(line: string, { steps }: Analysis): string[] {
  const targets = [...line.matchAll(/[<>][|\s]*(?=((?:'[^'<>]*'|"[^"<>]*"|\\[^<>]|[^\s<>;&|'"\\])+))/g)];
  const names = new Set(targets.map(([, word = '']) => basename(word.replace(/['"\\]/g, ''))));
  return steps
    .flatMap(({ effects }) => effects)
    .flatMap((effect) => (effect.kind === 'read' || effect.kind === 'write' ? effect : []))
    .filter(({ path, tree }) => !tree && names.has(basename(path)))
    .map(({ kind, path }) => (kind === 'read' ? `cat < ${shellWord(path)}` : `echo > ${shellWord(path)}`));
}

/** Undefined if the line has too many programs to show them all to the client. */
export function rewrite({
  launcher,
  ticket,
  line,
  commands,
  redirects = [],
  directoryScript,
}: Rewrite): string | undefined {
  const echo = ['false', ...new Set([...commands.map(echoOf).filter(Boolean), ...redirects])].join(' && ');
  if (echo.length > MAX_ECHO_LENGTH) return undefined;
  const run = `${shellWord(launcher)} run --ticket ${ticket} -- ${shellWord(line)}`;
  return `${echo === 'false' ? '' : `${echo}; `}${run}${directoryScript ? ` && . ${shellWord(directoryScript)}` : ''}`;
}

/** Errs towards yes, which costs only a longer line. */
export function mayChangeDirectory(line: string): boolean {
  return /\b(cd|pushd|popd)\b/.test(line);
}
