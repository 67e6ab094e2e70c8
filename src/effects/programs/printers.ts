import { basename, dirname, resolve } from 'node:path';
import { isKnown } from '../holes';
import type { Use } from '../use';
import { GIT_PRINTERS } from './git-printers';
import { LINE_PRINTERS } from './line-printers';
import { hole, line, type Printer, sourceOf } from './output';

/** Applies a function of known text to each thing that the one operand may be. */
function mapped(change: (text: string, use: Use) => string | undefined): Printer {
  return (use, [word = '']) => {
    const texts = use.scene.holes.choices(word)?.map((text) => (isKnown(text) ? change(text, use) : undefined));
    if (!texts || texts.includes(undefined) || use.args.flags.size > 0) return undefined;
    return line(use.scene.holes.choice(sourceOf(use), texts as string[]));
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
  number: (use) => line(hole(use, 'name')),
  numbers: (use) => line(use.scene.holes.choice(sourceOf(use), [hole(use, 'name')], true)),
  /** Its input, if that is a number and it only deletes characters. */
  digits: (use) =>
    use.has('d') && use.scene.holes.only(use.stdin?.trimEnd() ?? '')?.kind === 'name' ? use.stdin : undefined,
  word: (use) => line(hole(use, 'word')),
  date: (use, [format]) =>
    format?.startsWith('+') && isKnown(format) && !/%[-_0^]?[^sNYymdHMSFTjzbBaA]/.test(format)
      ? line(format.slice(1).replace(/%[-_0^]?./g, () => hole(use, 'name')))
      : undefined,
  folder: (use) => line(use.cwd),
  basename: (use, operands) => mapped((text) => basename(text, operands[1]))(use, operands),
  dirname: mapped((text) => dirname(text)),
  'real-path': (use, [word, another]) => {
    const isPlain = word !== undefined && another === undefined && !use.has('relative-to', 'relative-base', 'strip');
    const path = isPlain ? use.pathOf(word) : undefined;
    return line(path && use.scene.files.real(path));
  },
  temporary,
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
  ...LINE_PRINTERS,
  ...GIT_PRINTERS,
  unknown: () => undefined,
} satisfies Record<string, Printer>;

export type PrinterName = keyof typeof PRINTERS;

export function printerNames(): string[] {
  return Object.keys(PRINTERS);
}

export function print(use: Use): string | undefined {
  return (PRINTERS[use.behaviour.prints ?? 'unknown'] as Printer)(use, use.args.operands);
}
