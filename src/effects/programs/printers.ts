import { basename, dirname, resolve } from 'node:path';
import type { Tree } from '../effect';
import { isKnown, type Place } from '../holes';
import { repositoryAt } from '../repository';
import { EVERYTHING } from '../tree';
import type { Use } from '../use';

/** What a program prints, or undefined if that cannot be known. */
type Printer = (use: Use, operands: readonly string[]) => string | undefined;

function line(text: string | undefined): string | undefined {
  return text === undefined ? undefined : `${text}\n`;
}

function hole(use: Use, kind: 'word' | 'name'): string {
  return use.scene.holes.unknown(`$(${use.name} …)`, kind);
}

function found(use: Use, places: readonly Place[]): string | undefined {
  const some = places.map((place) => ({ ...place, possible: true }));
  return line(
    use.scene.holes.mark({ kind: 'paths', source: `$(${use.name} …)`, places: some, cwd: use.cwd, many: true }),
  );
}

/** The output of a program that names some of the regular files in these places. */
export function foundFiles(use: Use, places: readonly Place[]): string | undefined {
  const files = ({ filter = EVERYTHING, ...rest }: Tree): Tree => ({
    ...rest,
    filter: { all: [filter, { type: 'file' }] },
  });
  return found(
    use,
    places.map(({ path, tree }) =>
      tree && use.scene.files.isFolder(path)
        ? { path: `${path}/`, tree: files(tree) }
        : { path, ...(tree?.filter && { tree }) },
    ),
  );
}

/** Applies a function of known text to each thing that the one operand may be. */
function mapped(change: (text: string, use: Use) => string | undefined): Printer {
  return (use, [word = '']) => {
    const texts = use.scene.holes.choices(word)?.map((text) => (isKnown(text) ? change(text, use) : undefined));
    if (!texts || texts.includes(undefined) || use.args.flags.size > 0) return undefined;
    return line(use.scene.holes.choice(`$(${use.name} …)`, texts as string[]));
  };
}

const echo: Printer = (_use, words) => {
  const start = words.findIndex((word) => !/^-[neE]+$/.test(word));
  const options = words.slice(0, start < 0 ? words.length : start);
  const text = words.slice(options.length).join(' ');
  // Shells disagree about escapes.
  if (text.includes('\\')) return undefined;
  return options.some((option) => option.includes('n')) ? text : line(text);
};

const printf: Printer = (use, [format = '', ...values]) => {
  if (!isKnown(format) || /^-|%[^s]|%$|\\[^n]/.test(format)) return undefined;
  let text = '';
  let next = 0;
  do {
    const piece = format.replaceAll('\\n', '\n').replaceAll('%s', () => values[next++] ?? '');
    use.scene.budget.spend('text', piece.length);
    text += piece;
  } while (next > 0 && next < values.length);
  return text;
};

/** Some of the lines of its input, whole. */
const lines: Printer = (use) => {
  const { holes } = use.scene;
  const input = use.stdin?.trimEnd();
  if (input === undefined || use.effects.length > 0) return undefined;
  const only = holes.only(input);
  if (only?.kind === 'paths') return only.cwd === use.cwd ? found(use, only.places) : undefined;
  if (only?.kind === 'name') return use.stdin;
  return line(holes.choice(`$(${use.name} …)`, [...input.split('\n'), ''], true));
};

const temporary: Printer = (use, [template]) => {
  const random = hole(use, 'name');
  const base = use.given('into').at(-1) ?? use.scene.surroundings.env.TMPDIR ?? '/tmp';
  const name = `${(template ?? 'tmp.XXX').replace(/X{3,}(?!.*XXX)/, random)}${use.given('suffix').at(-1) ?? ''}`;
  const path = template === undefined || use.has('tmpdir', 't') ? `${base}/${name}` : name;
  // The default folder needs a grant like any other.
  if (!use.has('dry-run')) use.touch('write', path, { folder: use.has('directory') });
  if (use.has('directory') && !use.has('dry-run')) use.scene.files.temporary.add(path);
  return line(path);
};

const PRINTERS = {
  nothing: () => '',
  arguments: echo,
  format: printf,
  input: (use, operands) => (operands.length + use.args.flags.size === 0 ? use.stdin : undefined),
  lines,
  /** A count, if it has no file's name to print beside it. */
  count: (use) => (use.effects.length <= Number(use.has('count')) ? line(hole(use, 'name')) : undefined),
  number: (use) => line(hole(use, 'name')),
  numbers: (use) => line(use.scene.holes.choice(`$(${use.name} …)`, [hole(use, 'name')], true)),
  /** Its input, if that is a number and it only deletes characters. */
  digits: (use) =>
    use.has('d') && use.scene.holes.only(use.stdin?.trimEnd() ?? '')?.kind === 'name' ? use.stdin : undefined,
  word: (use) => line(hole(use, 'word')),
  date: (use, [format]) =>
    format?.startsWith('+') && isKnown(format) && !/%[-_0^]?[^sNYymdHMSFTjzZbBaA]/.test(format)
      ? line(format.slice(1).replace(/%[-_0^]?./g, () => hole(use, 'name')))
      : undefined,
  folder: (use) => line(use.cwd),
  basename: (use, operands) => mapped((text) => basename(text, operands[1]))(use, operands),
  dirname: mapped((text) => dirname(text)),
  'real-path': (use, operands) =>
    operands.length === 1 && !use.has('relative-to', 'relative-base', 'strip')
      ? line(((path) => path && use.scene.files.real(path))(use.pathOf(operands[0] as string)))
      : undefined,
  temporary,
  /** The names of some of the files that it reads. */
  paths: (use) => {
    const reads = use.effects.filter((effect) => effect.kind === 'read');
    if (reads.length === 0 || reads.length < use.effects.length) return undefined;
    return foundFiles(
      use,
      reads.map(({ path, tree }) => ({ path, tree })),
    );
  },
  listing: (use, operands) => {
    const cwd = use.pathOf('.');
    const { files, holes } = use.scene;
    if (cwd === undefined || [...use.args.flags].some((flag) => !/^(?:1|t|reverse|directory)$/.test(flag)))
      return undefined;
    const [only = '.', another] = operands;
    const folder = another === undefined && !use.has('directory') ? use.pathOf(only) : undefined;
    if (folder !== undefined && files.isFolder(folder) === true)
      return line(holes.choice('$(ls …)', [...files.glob('*', folder), ''], true));
    if (operands.some((word) => !isKnown(word) || (!use.has('directory') && files.isFolder(resolve(cwd, word)))))
      return undefined;
    return line(holes.choice('$(ls …)', [...operands, ''], true));
  },
  'git-root': (use) => ((cwd) => line(cwd && repositoryAt(cwd)?.root))(use.pathOf('.')),
  /** Some of the files that git tracks. */
  'git-files': (use, operands) => {
    const cwd = use.pathOf('.');
    if (cwd === undefined || (use.name !== 'git ls-files' && repositoryAt(cwd)?.root !== use.scene.files.real(cwd)))
      return undefined;
    const specs = operands.slice(use.name === 'git ls-files' ? 0 : (use.args.separator ?? operands.length));
    if (specs.some((spec) => !isKnown(spec) || /^[:/]|\.\./.test(spec))) return undefined;
    const patterns = specs
      .map((spec) => spec.replace(/^\.(?:\/|$)|\/$/g, '') || '*')
      .flatMap((spec) => [spec, `${spec}/*`]);
    const any = (patterns.length > 0 ? patterns : ['*']).map((path) => ({ path, prefix: '' }));
    const git = use.has('others')
      ? use.has('exclude-standard') && !use.has('ignored')
        ? 'unignored'
        : undefined
      : 'tracked';
    return found(use, [
      { path: cwd, tree: { filter: { all: [{ any }, { not: { type: 'folder' } }] }, ...(git && { git }) } },
    ]);
  },
  unknown: () => undefined,
} satisfies Record<string, Printer>;

export type PrinterName = keyof typeof PRINTERS;

export function printerNames(): string[] {
  return Object.keys(PRINTERS);
}

export function print(use: Use): string | undefined {
  return (PRINTERS[use.behaviour.prints ?? 'unknown'] as Printer)(use, use.args.operands);
}
