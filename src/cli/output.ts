import type { Diagnostic } from '../language/diagnostic';
import { isTerminal, writeFully } from '../system/descriptors';
import { Failure, messageOf } from '../system/failure';
import { counted, printable } from '../system/text';

export const EXIT = { success: 0, finding: 1, badInput: 2 } as const;

const STYLES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  blue: [34, 39],
  cyan: [36, 39],
} as const;
const [STDOUT, STDERR] = [1, 2];
const FRAME_WIDTH = 100;

/** Styles text that is already printable. */
export type Palette = Readonly<Record<keyof typeof STYLES, (text: string) => string>>;

export { isTerminal };

function wantsColour(descriptor: number): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR || FORCE_COLOR) return !NO_COLOR && FORCE_COLOR !== '0';
  return TERM !== 'dumb' && isTerminal(descriptor);
}

export function palette(stream: 'stdout' | 'stderr' = 'stdout'): Palette {
  const isOn = wantsColour(stream === 'stdout' ? STDOUT : STDERR);
  const styles = Object.entries(STYLES).map(([name, [on, off]]) => [
    name,
    (text: string) => (isOn ? `\x1b[${on}m${text}\x1b[${off}m` : text),
  ]);
  return Object.fromEntries(styles);
}

/** A result, exactly as given. */
export function emit(contents: string | Uint8Array): boolean {
  return writeFully(STDOUT, contents);
}

/** Lines of a result. */
export function print(text: string): void {
  emit(`${text}\n`);
}

/** False once nobody is reading. */
export function printJson(value: unknown, indent = 2): boolean {
  const asEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return emit(`${JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, asEscape)}\n`);
}

/** Lines for a person, beside the result. */
export function printError(text: string): void {
  writeFully(STDERR, `${text}\n`);
}

export function note(text: string): void {
  printError(`${palette('stderr').cyan('note:')} ${printable(text)}`);
}

function codeFrame(
  { excerpt, line, column, endLine, endColumn }: Diagnostic,
  mark: (text: string) => string,
  { dim }: Palette,
): string[] {
  const from = Math.max(0, column - 1 - FRAME_WIDTH / 2);
  const shown = (start: number, end: number): string => printable(excerpt.slice(start, end).replaceAll('\t', '  '));
  const end = Math.min(endLine === line ? endColumn - 1 : excerpt.length, from + FRAME_WIDTH);
  const marker =
    ' '.repeat([...shown(from, column - 1)].length) + mark('^'.repeat(Math.max(1, [...shown(column - 1, end)].length)));
  return [
    `  ${dim(`${line} |`)} ${shown(from, from + FRAME_WIDTH + 20)}`,
    `  ${dim(`${' '.repeat(String(line).length)} |`)} ${marker}`,
  ];
}

export function formatDiagnostics(diagnostics: readonly Diagnostic[], colours: Palette): string {
  const entries = diagnostics.map((each) => {
    const mark = { error: colours.red, warning: colours.yellow, note: colours.cyan }[each.severity];
    const head = `${printable(each.file)}:${each.line}:${each.column}: ${mark(`${each.severity}[${each.code}]`)}: ${colours.bold(printable(each.message))}`;
    return [head, ...codeFrame(each, mark, colours), `  ${colours.cyan('help:')} ${printable(each.help)}`].join('\n');
  });
  return entries.join('\n\n');
}

export function reportFailure(error: unknown): void {
  const colours = palette('stderr');
  const { diagnostics } = error as { diagnostics?: readonly Diagnostic[] };
  if (diagnostics) {
    printError(
      `${formatDiagnostics(diagnostics, colours)}\n\nthe policy does not load: ${counted(diagnostics.length, 'error')}`,
    );
    return;
  }
  printError(`${colours.red('error:')} ${printable(messageOf(error))}`);
  if (error instanceof Failure && error.help) printError(`${colours.cyan('help:')} ${printable(error.help)}`);
  if (process.env.UMWELT_DEBUG) printError(String((error as Error).stack));
}
