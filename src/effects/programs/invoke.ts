import { basename, delimiter, dirname, join } from 'node:path';
import { isWithin } from '../../../world/paths';
import { entryAt } from '../../system/files';
import { PACKAGE_FOLDER } from '../../system/folders';
import { SYSTEM_FOLDERS } from '../../system/programs';
import type { Action } from '../action';
import type { Behaviour, Program } from '../catalogue/spec';
import type { Effect, ExecEffect } from '../effect';
import { isKnown } from '../holes';
import { behave, play } from '../roles';
import { Use } from '../use';
import { bind, type Parsed, parseArguments } from './arguments';
import { print } from './printers';

const STRANGER: Program = { style: 'exact', opaque: true, operands: { roles: ['mention'], rest: 0 } };
const PROJECT_FOLDERS = /\/(?:node_modules\/\.bin|\.?venv\/bin|vendor\/bin)$/;
const HARMLESS_ROLES = new Set(['text', 'mention']);

/** Whether a script or program is umwelt under another name. */
export function isUmwelt(action: Action, word: string): boolean {
  const path = action.pathOf(word);
  if (/(?:^|\/)umwelt(?:\.[cm]?js|\/*)$/.test(word) && !(path && entryAt(join(path, '__main__.py')))) return true;
  const real = path && action.scene.files.original(path);
  return Boolean(real && isWithin(real, join(PACKAGE_FOLDER, 'dist')));
}

/** The catalogue's key for a name: `python3.12` is described by `python`. */
function keyOf(action: Action, name: string): string | undefined {
  if (name.includes(' ')) return undefined;
  const known = (key: string): string | undefined => (action.scene.catalogue.program(key) ? key : undefined);
  return known(name) ?? known(name.toLowerCase()) ?? known(name.replace(/-?[\d.]{1,12}$/, ''));
}

/** A program that is named by its path is a script, unless it lies where programs are installed. */
function checkFile(action: Action, word: string, args: readonly string[]): void {
  const path = action.pathOf(word);
  if (path === undefined) return void action.unknown('code', `which file ${action.quote(word)} is cannot be known`);
  const { env } = action.scene.surroundings;
  const folders = [...SYSTEM_FOLDERS, ...(env.PATH?.split(delimiter) ?? [])].filter((it) => it.startsWith('/'));
  const name = basename(word);
  const key = keyOf(action, name);
  const program = key === undefined ? STRANGER : action.scene.catalogue.program(key);
  // The agent may be able to fill a project's folders, so only what runs the project's code anyway is trusted there.
  if (folders.includes(dirname(word)) || (program?.opaque && PROJECT_FOLDERS.test(dirname(join(path))))) return;
  action.touch('read', word);
  action.step.opaque = true;
  const real = basename(action.scene.files.original(path));
  const borrowed = key ? !program?.local : folders.some((it) => entryAt(join(it, name)));
  if (isUmwelt(action, word)) invoke(action, ['umwelt', ...args], { implicit: true });
  else if (real !== name && keyOf(action, real)) invoke(action, [real, ...args], { implicit: true });
  else if (borrowed) action.unknown('code', `${action.quote(word)} is not the installed ${action.quote(name)}`);
}

function behaviourOf({ program, flags }: Parsed): Behaviour {
  let behaviour: Behaviour = program;
  const imply = (changes: Behaviour): void => {
    for (const flag of changes.implies ?? []) (flags as Set<string>).add(flag);
  };
  imply(program);
  for (const [triggers, changes] of program.when ?? []) {
    if (!triggers.some((flag) => flags.has(flag))) continue;
    behaviour = { ...behaviour, ...changes };
    imply(changes);
  }
  return behaviour;
}

function onlyAsksForHelp({ flags, operands, given }: Parsed): boolean {
  return operands.length + given.length === 0 && flags.size === 1 && (flags.has('help') || flags.has('version'));
}

function isReading(effect: Effect): boolean {
  return effect.kind === 'read' || (effect.kind === 'unknown' && effect.about === 'read');
}

/** Whether an option could give the program an effect that it would not have had. */
function optionsMatter({ options = {}, when = [] }: Program): boolean {
  const hasEffect = ({ takes }: (typeof options)[string]): boolean =>
    takes?.roles.some((role) => !HARMLESS_ROLES.has(role)) ?? false;
  return (
    when.some(([, changes]) => Object.keys(changes).some((key) => key !== 'prints')) ||
    Object.values(options).some(hasEffect)
  );
}

function perform(use: Use, parsed: Parsed): void {
  const { program, operands, given, doubt } = parsed;
  const { behaviour } = use;
  // A change of folder holds for every other argument, wherever it stands.
  for (const { role, words } of given) if (role === 'chdir') play(use, role, words);
  for (const { role, words } of given) if (role !== 'chdir') play(use, role, words);
  behave(use);
  const [first] = operands;
  if (program.commands && first !== undefined && !isKnown(first)) {
    use.unknown('program', `the subcommand ${use.quote(first)} cannot be known`);
  } else if (doubt !== undefined && optionsMatter(program)) {
    use.unknown('operation', `${use.quote(doubt)} could be any option of ${use.quote(use.name)}`);
  }
  const { operands: pattern, stdin, default: fallback } = behaviour;
  const bound = pattern ? bind(use.scene, pattern, operands) : [];
  for (const { role, words } of bound) play(use, role, words.length === 0 && fallback ? [fallback] : words);
  if (stdin && (first === undefined || first === '-'))
    play(use, stdin, [use.stdin ?? use.scene.holes.unknown('its input')]);
}

function execEffect(use: Use, name: string, argv: readonly string[], parsed: Parsed): ExecEffect {
  const { holes } = use.scene;
  const { program, path, typed, rest, operands, flags, doubt } = parsed;
  const shown = (words: readonly string[]): string[] => words.map((word) => holes.show(word));
  const words = [name, ...path, ...rest];
  const respellings = [
    [name, ...typed, ...rest],
    [name, ...path, ...operands],
  ].filter((other) => other.length !== words.length || other.some((word, index) => word !== words[index]));
  const readsOnly = !use.behaviour.opaque && use.effects.every(isReading);
  const at = words.flatMap((word, index) => (isKnown(word) ? [] : [index]));
  const open = doubt === undefined ? undefined : program;
  return {
    kind: 'exec',
    name,
    argv: shown(argv),
    words: shown(words),
    flags: [...flags],
    classes: (use.behaviour.classes ?? []).filter((it) => it !== 'read-only' || readsOnly),
    ...(respellings.length > 0 && { respellings: respellings.map(shown) }),
    ...(at.length > 0 && {
      unsure: {
        at,
        open: open !== undefined,
        flags: [...new Set(Object.values(open?.options ?? {}).map((option) => option.flag))],
        classes: (open?.when ?? []).flatMap(([, changes]) => changes.classes ?? []),
      },
    }),
  };
}

/** Records what a command does, and gives what it prints. */
export function invoke(action: Action, argv: readonly string[], { implicit = false } = {}): string {
  const { scene, step } = action;
  const [first = '', ...args] = argv;
  const unknownOutput = (): string => scene.holes.unknown(`$(${scene.holes.show(first)} …)`);
  const typedName = basename(first);
  if (!isKnown(typedName) || scene.holes.isMany(first)) {
    action.unknown('program', `the program ${action.quote(first)} cannot be known`);
    return unknownOutput();
  }
  scene.budget.spend('effects');
  scene.budget.spend('arguments', args.length);
  return scene.budget.nested(() => {
    const key = keyOf(action, typedName);
    const program = (key && scene.catalogue.program(key)) || STRANGER;
    const name = program.name ?? (key === typedName.toLowerCase() ? key : typedName);
    const parsed = parseArguments(scene, program, args);
    const helps = key !== undefined && onlyAsksForHelp(parsed);
    const use = new Use(
      action,
      [name, ...parsed.path].join(' '),
      helps ? { classes: ['read-only'] } : behaviourOf(parsed),
      parsed,
    );
    // The program goes before what it does, though some of its flags and classes are known only afterwards.
    const own = (): ExecEffect => ({
      ...execEffect(use, name, argv, parsed),
      ...((implicit || program.implicit) && { implicit: true }),
    });
    const position = step.effects.push(own()) - 1;
    if (first.includes('/')) checkFile(action, first, args);
    perform(use, parsed);
    step.effects[position] = own();
    return use.output ?? print(use) ?? unknownOutput();
  });
}
