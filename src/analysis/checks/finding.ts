import type { Statement } from '../../cascade/statements';
import { locate, type Severity, type Span } from '../../language/diagnostic';

interface Kind {
  readonly severity: Severity;
  /** The rule can never take effect, so `check` exits 1. */
  readonly isDead?: boolean;
  readonly title: string;
}

/** docs/findings.md has an entry for each. */
export const KINDS = {
  'never-matches': { severity: 'warning', isDead: true, title: 'A selector that can never match' },
  'defeated-grant': { severity: 'warning', isDead: true, title: 'A grant that can never win' },
  contradiction: { severity: 'warning', isDead: true, title: 'Two values for the same entities' },
  'unreachable-default': { severity: 'warning', isDead: true, title: 'A default that rules always replace' },
  'unenforced-rule': { severity: 'warning', isDead: true, title: 'A rule that nothing enforces' },
  'missed-aim': { severity: 'warning', title: 'A restriction that probably misses its aim' },
  'tracked-hidden-file': { severity: 'warning', title: 'A hidden file that git tracks' },
  'unusable-grant': { severity: 'warning', title: 'A grant that no allowed tool can use' },
  'missing-justification': { severity: 'warning', title: 'A restriction that gives no reason' },
  'redundant-rule': { severity: 'note', title: 'A rule that adds nothing' },
  'advisory-rule': { severity: 'note', title: 'A rule that only other programs act on' },
  'unchecked-rule': { severity: 'note', title: 'A rule that is too intricate to check' },
} as const satisfies Record<string, Kind>;

export type Code = keyof typeof KINDS;

export const kindOf = (code: string): Kind | undefined =>
  Object.hasOwn(KINDS, code) ? KINDS[code as Code] : undefined;

export interface Finding {
  readonly code: Code;
  readonly span: Span;
  readonly message: string;
  readonly help: string;
  readonly statement?: Statement;
  /** In place of its kind's. */
  readonly severity?: Severity;
}

export function about(statement: Statement, code: Code, message: string, help: string): Finding {
  return { code, span: statement.selector.span, message, help, statement };
}

export function placeOf({ selector }: Statement): string {
  const { file, line } = locate(selector.span);
  return `${file}:${line}`;
}

export const settingOf = ({ property, value }: Statement): string =>
  `\`${property.name}: ${value.items?.join(', ') ?? value.text}\``;
