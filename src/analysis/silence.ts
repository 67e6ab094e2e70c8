import { locate, textOf } from '../language/diagnostic';
import type { Sheet } from '../language/syntax';
import type { Finding } from './checks/finding';

const DIRECTIVE = /^\/[/*]\s*umwelt-ignore(-file)?:?\s+([a-z-]+(?:\s*,\s*[a-z-]+)*)/;

interface Directive {
  readonly codes: readonly string[];
  /** Undefined for the whole file. */
  readonly line?: number;
}

/** A comment alone on its line is about the next line; any other is about its own. */
function directivesOf({ comments, source }: Sheet): Directive[] {
  return comments.flatMap((comment) => {
    const [, isForFile, codes] = DIRECTIVE.exec(textOf(comment)) ?? [];
    if (!codes) return [];
    const { line, column, endLine } = locate(comment);
    const before = source.text.slice(comment.start - column + 1, comment.start);
    const isAlone = before.trim() === '' && /^[ \t]*(?:[\r\n]|$)/.test(source.text.slice(comment.end));
    return { codes: codes.split(/\s*,\s*/), line: isForFile ? undefined : isAlone ? endLine + 1 : line };
  });
}

/** Tells whether a comment silences a finding: one about its line, or about the first line of its rule. */
export function silencer(sheets: readonly Sheet[]): (finding: Pick<Finding, 'code' | 'span' | 'statement'>) => boolean {
  const directives = new Map(sheets.map((sheet) => [sheet.source, directivesOf(sheet)]));
  return ({ code, span, statement }) => {
    const lines = [span, statement?.rule.span ?? span].map((each) => locate(each).line);
    return (directives.get(span.source) ?? []).some(
      ({ codes, line }) => codes.includes(code) && (line === undefined || lines.includes(line)),
    );
  };
}
