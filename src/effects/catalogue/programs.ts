import {
  BEHAVIOUR,
  type Entries,
  fields,
  type KeyPath,
  mapping,
  oneOf,
  pattern,
  type Readers,
  text,
  words,
  yesOrNo,
} from './fields';
import type { Behaviour, Option, Program } from './spec';

interface Written extends Omit<Program, 'commands'> {
  readonly like?: string;
  readonly flags?: Program['options'];
  readonly commands?: unknown;
  readonly 'own-options'?: boolean;
}

/** Commas part things, and spaces the spellings of one. */
function groupsIn(names: string): string[][] {
  return names.split(/,\s+/).map((group) => group.trim().split(/\s+/));
}

/** `-o --output, -k --key`. A bare word names the option; failing that, its first long spelling does. */
function optionsIn(lists: unknown, more: Partial<Option>, where: KeyPath): [string, Option][] {
  return [lists]
    .flat()
    .flatMap((list) => groupsIn(text(list, where)))
    .flatMap((group) => {
      const bare = group.find((word) => /^\w[\w-]*$/.test(word));
      const spellings = group.filter((word) => word !== bare);
      if (spellings.length === 0 || spellings.some((word) => !/^[-+].|=$/.test(word))) {
        where.fail(`\`${group.join(' ')}\` is no option`, 'write it as `-o --output`');
      }
      const flag =
        bare ?? (spellings.find((word) => word.length > 2) ?? (spellings[0] as string)).replace(/^[-+]+|=$/g, '');
      return spellings.map((spelling): [string, Option] => [spelling, { flag, ...more }]);
    });
}

const PROGRAM: Readers = {
  ...BEHAVIOUR,
  like: text,
  style: (value, where) => oneOf('style', ['gnu', 'exact', 'words', 'tar', 'none'], value, where),
  ordered: yesOrNo,
  implicit: yesOrNo,
  local: yesOrNo,
  'own-options': yesOrNo,
  flags: (value, where) => Object.fromEntries(optionsIn(value, {}, where)),
  options: (value, where) =>
    Object.fromEntries(
      mapping(value, where).flatMap(([roles, lists]) => {
        const takes = pattern(roles.replace(/\?$/, ''), where);
        return optionsIn(lists, { takes, ...(roles.endsWith('?') && { optional: true }) }, where.at(roles));
      }),
    ),
  when: (value, where) =>
    mapping(value, where).map(([flags, changes]) => [
      words(flags, where),
      fields<Behaviour>(BEHAVIOUR, changes, where.at(flags)),
    ]),
  commands: (value) => value,
};

function entryOf({ added, known }: Entries, name: string): Program | undefined {
  return added.get(`exec:${name}`) ?? JSON.parse(known(`exec:${name}`) ?? 'null') ?? undefined;
}

function checkTriggers(program: Program, above: readonly Program[], where: KeyPath): void {
  const known = [program, ...above].flatMap(({ options = {}, when = [], implies = [] }) => [
    ...Object.values(options).map((option) => option.flag),
    ...implies,
    ...when.flatMap(([, changes]) => changes.implies ?? []),
  ]);
  for (const [triggers] of program.when ?? [])
    for (const flag of triggers) oneOf('flag', [...new Set(known)], flag, where);
}

/** Adds an entry, and one for each subcommand. */
function addEntry(entries: Entries, name: string, value: unknown, where: KeyPath, above: readonly Program[]): void {
  const { like, flags, commands, 'own-options': ownOptions, ...written } = fields<Written>(PROGRAM, value, where);
  if (entryOf(entries, name))
    where.fail(`\`${name}\` is already described`, 'a description can be added, never changed');
  const model = like === undefined ? {} : entryOf(entries, like);
  if (!model) where.fail(`\`${like}\` is not described before this`, 'name a program of the catalogue');
  const options = { ...model.options, ...flags, ...written.options };
  const when = [...(model.when ?? []), ...(written.when ?? [])];
  const spellings = { ...model.commands };
  const program: Program = {
    ...model,
    name: undefined,
    ...written,
    ...(Object.keys(options).length > 0 && { options }),
    ...(when.length > 0 && { when }),
    ...(ownOptions && { ownOptions }),
    ...((commands !== undefined || model.commands) && { commands: spellings }),
  };
  checkTriggers(program, above, where.at('when'));
  entries.added.set(`exec:${name}`, program);
  for (const [names, command] of mapping(commands, where.at('commands'))) {
    for (const group of groupsIn(names)) {
      const key = `${name} ${group[0]}`;
      for (const spelling of group)
        Object.defineProperty(spellings, spelling, { value: key, enumerable: true, writable: true });
      addEntry(entries, key, command, where.at('commands').at(group[0] as string), [program, ...above]);
    }
  }
}

/** Reads a mapping from names to descriptions. */
export function compilePrograms(value: unknown, where: KeyPath, entries: Entries): void {
  for (const [names, program] of mapping(value, where)) {
    for (const [name = '', ...aliases] of groupsIn(names)) {
      addEntry(entries, name, program, where.at(name), []);
      for (const alias of aliases) {
        addEntry(entries, alias, {}, where.at(alias), []);
        entries.added.set(`exec:${alias}`, { ...entryOf(entries, name), name });
      }
    }
  }
}
