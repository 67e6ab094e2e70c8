import type { Statement } from '../cascade/statements';
import { type Diagnostic, diagnose } from '../language/diagnostic';
import type { Context } from '../query/entity';
import { compareText } from '../system/text';
import { type Aim, missesOf } from './aims';
import { advisoryRules } from './checks/advisory-rule';
import { defeatedGrant } from './checks/defeated-grant';
import { about, type Code, type Finding, KINDS, kindOf } from './checks/finding';
import { aimOf, missedCommand, missedPath } from './checks/missed-aim';
import { type FlagsOf, missedFlags } from './checks/missed-flag';
import { missingJustifications } from './checks/missing-justification';
import { neverMatches } from './checks/never-matches';
import { redundantRule } from './checks/redundant-rule';
import type { Abilities } from './checks/tools';
import { trackedHidden } from './checks/tracked-hidden-file';
import { unenforcedRule } from './checks/unenforced-rule';
import { unreachableDefault } from './checks/unreachable-default';
import { unusableGrants } from './checks/unusable-grant';
import { Inquiry } from './inquiry';
import type { Budget } from './logic/universe';
import type { Reach, Subject } from './meaning';
import { isRewritable, type Revision, writtenAt } from './rewrite';
import { silencer } from './silence';

export interface CheckOptions {
  readonly abilities: Abilities;
  readonly flagsOf: FlagsOf;
  /** For the checks that look at the disk. The others cover every context. */
  readonly context?: Context;
  readonly requireJustification?: boolean;
  /** Codes to leave out. */
  readonly ignore?: readonly string[];
  /** How many folders to search for files that a restriction misses. */
  readonly maxFolders?: number;
  readonly budget?: Budget;
}

export interface Report {
  readonly diagnostics: readonly Diagnostic[];
  /** About the rules that can never take effect, in the order of the text. */
  readonly dead: readonly Finding[];
  /** They remove the redundant rules. */
  readonly fixes: readonly Revision[];
  /** Those that files on the disk gave cause for, and what was looked for there. */
  readonly onDisk: readonly Diagnostic[];
  readonly aims: readonly Aim[];
}

const MAX_FOLDERS = 20_000;

/** Text can go only if every meaning that nesting or a shorthand gives it is redundant. */
function fixesFor(findings: readonly Finding[], statements: readonly Statement[]): Revision[] {
  const redundant = new Set(findings.flatMap(({ code, statement }) => (code === 'redundant-rule' && statement) || []));
  const needed = new Set(statements.filter((each) => !redundant.has(each)).map(writtenAt));
  return [...redundant]
    .filter((each) => isRewritable(each) && !needed.has(writtenAt(each)))
    .map((statement) => ({ statement, selectors: [] }));
}

function diagnosticsOf(findings: readonly Finding[]): Diagnostic[] {
  const distinct = new Map(
    findings.map((each) => [`${each.span.source.path} ${each.span.start} ${each.message}`, each]),
  );
  return [...distinct.values()].map(({ code, span, message, help, severity }) =>
    diagnose(code, span, message, help, severity ?? KINDS[code].severity),
  );
}

/** Finds what is probably wrong with a policy that loads. */
export function checkPolicy(subject: Subject, options: CheckOptions): Report {
  const { abilities, context = {}, ignore = [], maxFolders = MAX_FOLDERS } = options;
  const inquiry = new Inquiry(subject, options.budget);
  const isSilenced = silencer(subject.layers[0]?.layer.sheets ?? []);
  const isWanted = (finding: Parameters<typeof isSilenced>[0]): boolean =>
    !ignore.includes(finding.code) && !isSilenced(finding);
  const findings: Finding[] = [];
  const gone = new Set<Statement>();
  const live: Reach[] = [];
  // Backwards, so that of two equal rules the later is the redundant one.
  for (const claims of inquiry.written.toReversed()) {
    const idle =
      neverMatches(claims, inquiry) ??
      unenforcedRule(claims, inquiry, abilities) ??
      unreachableDefault(claims, inquiry) ??
      defeatedGrant(claims, inquiry) ??
      (ignore.includes('redundant-rule') ? undefined : redundantRule(claims, inquiry, gone));
    if (!idle || !isWanted(idle)) live.unshift(claims[0]);
    else {
      findings.push(idle);
      gone.add(claims[0].statement);
    }
  }

  const isChecked = (code: Code, { statement }: Reach): boolean =>
    isWanted({ code, span: statement.selector.span, statement });
  const aimed = new Map<Aim, Reach>();
  for (const claim of live.filter((each) => isChecked('missed-aim', each))) {
    findings.push(...[missedCommand(claim, inquiry) ?? []].flat(), ...missedFlags(claim, options.flagsOf));
    const aim = aimOf(claim, inquiry);
    if (aim) aimed.set(aim, claim);
  }
  const aims = [...aimed.keys()];
  const unsettled = (statement: Statement): Finding =>
    about(
      statement,
      'unchecked-rule',
      'the search ran out of budget, so this rule was not fully checked',
      'split its selector into simpler ones',
    );
  const misses = [...missesOf(subject.policy, aims, maxFolders)].map(([aim, miss]) =>
    missedPath(aimed.get(aim) as Reach, miss, aim),
  );
  const onDisk = diagnosticsOf([...misses, ...trackedHidden(inquiry, context)].filter(isWanted));
  const others = [
    ...unusableGrants(inquiry, live, abilities),
    ...advisoryRules(inquiry, live),
    ...(options.requireJustification ? missingJustifications(live) : []),
    ...[...inquiry.unsettled].map(unsettled),
  ];
  findings.push(...others.filter(isWanted));
  const statements = inquiry.written.map(([{ statement }]) => statement);
  const diagnostics = [...diagnosticsOf(findings), ...onDisk].sort(
    (left, right) => compareText(left.file, right.file) || left.line - right.line || left.column - right.column,
  );
  const dead = findings.filter(({ code }) => kindOf(code)?.isDead).reverse();
  return { diagnostics, dead, fixes: fixesFor(findings, statements), onDisk, aims };
}
