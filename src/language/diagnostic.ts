import { Failure, messageOf } from '../system/failure';
import { compareText } from '../system/text';

export interface Source {
  /** Absolute. */
  readonly path: string;
  /** As people are shown it: relative to the workspace, or `umwelt:NAME` for a shipped file. */
  readonly name: string;
  readonly text: string;
}

/** Offsets into a source, in UTF-16 units. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** Lines and columns count from 1; the end is exclusive. */
interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export type Severity = 'error' | 'warning' | 'note';

export interface Diagnostic extends Location {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly help: string;
  /** The text of `line`, for a code frame. */
  readonly excerpt: string;
}

const lineStartsBySource = new WeakMap<Source, number[]>();

function lineStarts(source: Source): number[] {
  let starts = lineStartsBySource.get(source);
  if (!starts) {
    starts = [0, ...Array.from(source.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    lineStartsBySource.set(source, starts);
  }
  return starts;
}

function positionOf(source: Source, offset: number): [line: number, column: number] {
  const starts = lineStarts(source);
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] as number) <= offset) low = middle;
    else high = middle - 1;
  }
  return [low + 1, offset - (starts[low] as number) + 1];
}

export function locate({ source, start, end }: Span): Location {
  const [line, column] = positionOf(source, start);
  const [endLine, endColumn] = positionOf(source, end);
  return { file: source.name, line, column, endLine, endColumn };
}

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

export function diagnose(code: string, span: Span, message: string, help: string, severity: Severity): Diagnostic {
  const location = locate(span);
  const starts = lineStarts(span.source);
  const excerpt = span.source.text.slice(starts[location.line - 1], starts[location.line]).trimEnd();
  return { code, severity, message, help, ...location, excerpt };
}

/** One mistake at one place. Thrown to abandon a selector or declaration; `Problems.attempt` records it. */
export class Mistake extends Failure {
  constructor(
    readonly code: string,
    readonly span: Span,
    message: string,
    help: string,
  ) {
    super(message, help);
  }
}

/** The policy does not load, for these reasons. */
export class InvalidPolicy extends Failure {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    const [first] = diagnostics as [Diagnostic];
    super(`${first.file}:${first.line}:${first.column}: ${first.message}`, first.help);
  }
}

const MAX_ERRORS = 200;

const isStackOverflow = (error: unknown): boolean => messageOf(error) === 'Maximum call stack size exceeded';

/** Collects every mistake of one run, each once. */
export class Problems {
  private readonly found = new Map<string, Diagnostic>();

  get diagnostics(): Diagnostic[] {
    return [...this.found.values()].sort(
      (left, right) => compareText(left.file, right.file) || left.line - right.line || left.column - right.column,
    );
  }

  report(code: string, span: Span, message: string, help: string): void {
    this.found.set(`${span.source.name}:${span.start}:${code}`, diagnose(code, span, message, help, 'error'));
    if (this.found.size >= MAX_ERRORS) this.throwIfAny();
  }

  /** Runs a step and records its failure. One without a position of its own gets this code and span. */
  attempt<T>(code: string, span: Span, step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      if (isStackOverflow(error)) {
        this.report('limit-exceeded', span, 'this is too intricate to work out', 'simplify it, or split it');
        return undefined;
      }
      if (!(error instanceof Failure) || error instanceof InvalidPolicy) throw error;
      const place = error instanceof Mistake ? error : { code, span };
      this.report(place.code, place.span, error.message, error.help ?? 'see docs/language.md');
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.found.size > 0) throw new InvalidPolicy(this.diagnostics);
  }
}
