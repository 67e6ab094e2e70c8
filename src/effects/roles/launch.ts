import { basename, join, normalize } from 'node:path';
import { ancestorsOf } from '../../../world/paths';
import { entryAt } from '../../system/files';
import { isStream } from '../action';
import { isKnown } from '../holes';
import { invoke, isUmwelt } from '../programs/invoke';
import { setPytestSetting, setVariable } from '../programs/settings';
import { refuse } from '../roles';
import { URL_START, visit } from '../urls';
import { each, type Role, type Use } from '../use';
import { mention, setting } from './files';
import { xargs } from './xargs';

/** Values of `PAGER` and the like that do nothing worth judging. */
const IDLE = /^(?:|:|true|false|cat|less(?: -[FRSX]+)?|more|gzip|pigz|bzip2|xz|zstd)$/;

function shell(use: Use, text: string, args: readonly string[] = []): void {
  use.output = (require('../shell/line') as typeof import('../shell/line')).runNested(use, text, args);
}

function inlineCode(use: Use): void {
  use.unknown('code', `${use.quote(use.name)} runs inline code`);
}

function script(use: Use, word: string): void {
  use.step.opaque = true;
  if (URL_START.test(word) && !word.startsWith('file:')) visit(use, word);
  const path = use.pathOf(word.replace(/^file:\/\//, ''));
  if (word === '-' || /^(?!file:)[a-z]+:/i.test(word.replace(/^node:/, '')) || (path && isStream(normalize(path))))
    inlineCode(use);
  else use.touch('read', word.replace(/^file:\/\//, ''));
}

/** A script and its arguments. */
const program: Role = (use, [first, ...args]) => {
  if (first === undefined) return;
  script(use, first);
  if (isUmwelt(use, first)) invoke(use, ['umwelt', ...args], { implicit: true });
  else for (const word of args) mention(use, word);
};

const command: Role = (use, words) => {
  if (words.length > 0) use.output = invoke(use, words);
};

const environment: Role = (use, words) => {
  const start = words.findIndex((word) => word !== '-' && !/^[^=\0]+=/.test(word));
  for (const word of start < 0 ? words : words.slice(0, start)) {
    use.step.altered = true;
    setVariable(use, word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1));
  }
  if (start >= 0) command(use, words.slice(start));
  else if (!use.has('ignore-environment')) use.step.variables.push('*');
};

/** What `npx` runs: a program of the project's, or else one that it fetches. */
const packaged: Role = (use, [first, ...args]) => {
  if (first === undefined) return;
  const name = first.replace(/(?<=.)@[^/]*$/, '').replace(/^@[^/]*\//, '');
  const cwd = use.pathOf('.') ?? '/';
  const installed = (folder: string): boolean => Boolean(entryAt(join(folder, 'node_modules/.bin', basename(name))));
  if (use.has('package') || name !== first || !(isKnown(name) && [cwd, ...ancestorsOf(cwd)].some(installed))) {
    if (!use.has('no-install'))
      use.unknown('connect', `${use.quote(use.name)} may fetch ${use.quote(first)} from a registry`);
  }
  // npm keeps this `--` for itself, and what follows may be options.
  command(use, [name, ...(args[0] === '--' ? args.slice(1) : args)]);
};

/** A module or script of the project's that goes by a program's name, as in `python -m pip`. */
const namedModule: Role = (use, words) => {
  use.step.opaque = true;
  if (words.length > 0) invoke(use, words, { implicit: true });
};

export const LAUNCH_ROLES = {
  /** Code in a language that we do not read. */
  code: (use) => inlineCode(use),
  /** Something that decides which programs run. */
  programs: each((use, word) => use.unknown('program', `which programs ${use.quote(word)} runs cannot be known`)),
  /** A setting that may make it load code or do anything else. */
  hazard: each((use, word) =>
    use.unknown('code', `what ${use.quote(use.name)} does with ${use.quote(word)} cannot be known`),
  ),
  script: each(script),
  program,
  module: namedModule,
  /** A command line, then its `$0`, `$1`… */
  shell: (use, [text, ...args]) => text === undefined || shell(use, text, args),
  /** Words that are joined into a command line. */
  'shell-words': (use, words) => shell(use, words.join(' ')),
  /** Each word is a command line. */
  'shell-lines': each((use, text) => shell(use, text)),
  'shell-input': (use) => shell(use, use.stdin ?? use.scene.holes.unknown('its input')),
  /** What `flock` runs. */
  locked: (use, words) =>
    /^(?:-c|--command)$/.test(words[0] ?? '') ? shell(use, words[1] ?? '') : command(use, words),
  /** The same program once more, as after `yarn workspace NAME`. */
  again: (use, words) => command(use, [use.name.split(' ')[0] as string, ...words]),
  /** A module that is loaded first: a package's name, a file, or code in a URL. */
  preload: each((use, word) => /^(?!\w+:)[\w@][\w@./-]*$/.test(word) || script(use, word)),
  /** A target, or an assignment. */
  make: each((use, word) => {
    if (/^(?:\.?SHELL\w*|MAKE\w*)\W*=|!=|=.*[$`;|&<>\0]/s.test(word)) inlineCode(use);
  }),
  /** The package that sets a new project up, and its arguments. */
  generator: (use, words) => words.length === 0 || use.unknown('connect', `${use.quote(use.name)} may fetch a package`),
  /** A new version for the package. */
  bump: each((use) => use.touch('write', 'package.json')),
  /** With any such word it is refused, as `refused` says. */
  forbidden: each((use) => refuse(use)),
  /** A command line that it runs with arguments or input of its own choosing. */
  launcher: each((use, word) => {
    if (IDLE.test(word)) return;
    use.unknown('code', `${use.quote(use.name)} runs ${use.quote(word)} on input that cannot be known`);
    if (isKnown(word)) shell(use, word);
    use.output = undefined;
  }),
  command,
  /** As `command`, but a Python file may stand for one. */
  'python-command': (use, words) => (/\.pyw?$|^-$/.test(words[0] ?? '') ? program : command)(use, words),
  environment,
  packaged,
  xargs,
  marker: setting,
  batch: setting,
  'pytest-setting': each((use, word) => setPytestSetting(use, word)),
  /** Options for node, as in `NODE_OPTIONS`. */
  'node-options': each((use, word) => {
    const harmless = /^--(?:max[-_][\w-]+=\d+|(?:no-|trace-|experimental-(?!loader)|enable-|openssl-legacy-)[\w-]+)$/;
    const other = word.split(/\s+/).find((option) => option !== '' && !harmless.test(option));
    if (other !== undefined) use.unknown('code', `${use.quote(other)} may make node load code`);
  }),
} satisfies Record<string, Role>;
