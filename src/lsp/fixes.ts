import type { Diagnostic } from '../language/diagnostic';

/** A change to the line that a diagnostic starts on. Columns count from 0. */
interface Fix {
  readonly title: string;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Text that the line holds from the diagnostic's column on, and what to put in its place. */
function replacing({ excerpt, column }: Diagnostic, wrong: RegExp | string, text: string, title?: string): Fix[] {
  const rest = excerpt.slice(column - 1);
  const found = typeof wrong === 'string' ? wrong : wrong.exec(rest)?.[0];
  const start = found === undefined ? -1 : excerpt.indexOf(found, column - 1);
  if (found === undefined || start < 0) return [];
  return [{ title: title ?? `Change to \`${text}\``, start, end: start + found.length, text }];
}

/** The help names a near miss for one of the words that the message quotes. */
function respelling(diagnostic: Diagnostic): Fix[] {
  const { message, help, excerpt, column, endColumn } = diagnostic;
  const meant = /^did you mean `([^`]+)`/.exec(help)?.[1];
  const marked = excerpt.slice(column - 1, endColumn - 1);
  const quoted = Array.from(message.matchAll(/`:?([^`]+)`/g), ([, word]) => word as string);
  const [wrong] = quoted.filter((word) => marked.includes(word)).sort((left, right) => right.length - left.length);
  return meant && wrong ? replacing(diagnostic, wrong, meant) : [];
}

/** The help spells out a whole compound, for one that is a type and the marked test. */
function rewriting({ help, excerpt, column, endColumn }: Diagnostic): Fix[] {
  const [, text, type = ''] = /write `(([a-z][\w-]*)[#:[][^`…]+)`/.exec(help) ?? [];
  if (!text || !excerpt.slice(0, column - 1).endsWith(type)) return [];
  return [{ title: `Change to \`${text}\``, start: column - 1 - type.length, end: endColumn - 1, text }];
}

function mending(diagnostic: Diagnostic): Fix[] {
  const { code, message, excerpt, column } = diagnostic;
  if (code === 'important') return replacing(diagnostic, /\s*!\s*important/i, '', 'Remove `!important`');
  if (message.includes('does not start a comment')) return replacing(diagnostic, '#', '//');
  if (message.startsWith('invisible character')) return replacing(diagnostic, /./, ' ', 'Replace it with a space');
  if (message.includes('curly quote')) {
    const text = excerpt
      .slice(column - 1)
      .replace(/[“”]/g, '"')
      .replace(/[‘’]/g, "'");
    return replacing(diagnostic, /.*/, text, 'Use straight quotes');
  }
  if (message === 'missed semicolon' || message === 'a `;` is missing') {
    const end = message === 'missed semicolon' ? column - 1 : diagnostic.endColumn - 1;
    const at = excerpt.slice(0, end).trimEnd().length;
    return at > 0 ? [{ title: 'Add `;`', start: at, end: at, text: ';' }] : [];
  }
  return [];
}

export function fixesFor(diagnostic: Diagnostic): Fix[] {
  return [...respelling(diagnostic), ...rewriting(diagnostic), ...mending(diagnostic)];
}
