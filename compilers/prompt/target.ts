import type { Claim } from '../../src/query/claims';
import { type Context, UNKNOWN } from '../../src/query/entity';
import type { Scope } from '../../src/query/scope';
import { homeFolder } from '../../src/system/folders';
import { type Term, termsOf } from '../permission';
import { enforcementReport, isBuiltIn } from '../report';
import { waitingModes } from '../sandbox';
import type { Artifact, TargetInput } from '../target';
import { code, joined, listed, phrasesOf, prose } from './words';

/** What changes during a session. A rule that waits for one of these is described, with its condition. */
const CHANGING: Context = { tool: UNKNOWN, exec: UNKNOWN, call: UNKNOWN, subagent: UNKNOWN };

/** What a permission lets the agent do, by `type property`. */
const VERBS: Readonly<Record<string, string>> = {
  'file visible': 'read',
  'outside visible': 'read',
  'file editable': 'edit',
  'outside editable': 'edit',
  'file deletable': 'delete',
  'exec allow': 'run',
  'network allow': 'contact',
  'tool allow': 'use',
  'env allow': 'read the variable',
};

const HEADINGS: Readonly<Record<string, string>> = { true: 'You may', ask: 'Ask before you', false: 'Never' };

const OPENING =
  'These rules come from this project’s policy. Where several apply, the most restrictive wins, and what none allows is refused. ' +
  'Do not work around a refusal, and never change the policy, your own settings or git’s hooks: say what you need instead.';

const isOwn = (claim: Claim): boolean => claim.rule !== undefined && !claim.isImplied && !isBuiltIn(claim);

function claimsOn(scope: Scope, type: string, property: string): Claim[] {
  const claims = scope.claims(type, property).map(({ claim }) => claim);
  return claims
    .filter(isOwn)
    .sort((left, right) => (left.rule?.id ?? 0) - (right.rule?.id ?? 0) || left.compound - right.compound);
}

/** When a claim applies, and why it is there. */
function tailOf({ rule, tier, justification, policy }: Claim): string {
  const conditions = (rule?.conditions ?? []).filter(({ type }) => type in CHANGING).map(({ text }) => code(text));
  const parts = [
    ...(conditions.length > 0 ? [`, while ${listed(conditions)} applies`] : []),
    ...(tier === 'default' ? [', where no other rule speaks'] : []),
    ...(policy.role === 'policy' || tier === 'limit' ? [] : [`, as far as ${code(policy.file)} goes`]),
    ...(justification && justification !== policy.justification ? [` (${prose(justification)})`] : []),
  ];
  return parts.join('');
}

/** A class such as `tool.builtin` stands for a long list, and says it better. */
function targetsOf({ claim, formula }: Term, type: string): string[] {
  const phrases = phrasesOf(formula, type, homeFolder());
  const selector = `whatever matches ${code(claim.rule?.target ?? '')}`;
  return phrases.join().length > 4 * selector.length ? [selector] : phrases;
}

/** One line for all the claims that would read alike apart from their targets. */
function linesOf(
  scope: Scope,
  type: string,
  claims: readonly Claim[],
  sentence: (targets: string, claim: Claim) => string,
): string[] {
  const termOf = termsOf(scope, type);
  const groups = new Map<string, { claim: Claim; phrases: Set<string> }>();
  for (const claim of claims) {
    const key = sentence('', claim) + tailOf(claim);
    const group = groups.get(key) ?? { claim, phrases: new Set() };
    for (const phrase of targetsOf(termOf(claim), type)) group.phrases.add(phrase);
    groups.set(key, group);
  }
  return [...groups.values()]
    .filter(({ phrases }) => phrases.size > 0)
    .map(({ claim, phrases }) => `- ${sentence(joined([...phrases]), claim)}${tailOf(claim)}`);
}

function permissionLines(scope: Scope, value: string): string[] {
  return Object.entries(VERBS).flatMap(([key, verb]) => {
    const [type = '', property = ''] = key.split(' ');
    const claims = claimsOn(scope, type, property).filter((claim) => claim.value === value);
    return linesOf(scope, type, claims, (targets) => `${verb} ${targets}`);
  });
}

function otherLines(scope: Scope): string[] {
  const items = ({ value }: Claim): string => listed((JSON.parse(value ?? '[]') as string[]).map(code));
  const lines = (type: string, property: string, sentence: (targets: string, claim: Claim) => string): string[] =>
    linesOf(scope, type, claimsOn(scope, type, property), sentence);
  const limits = scope.ask({ type: 'resource', id: '' });
  const bounds = scope.policy
    .typeInfo('resource')
    .properties.flatMap((name) => (limits.value(name) === null ? [] : [`${name} ${limits.value(name)}`]));
  return [
    ...['exec', 'tool'].flatMap((type) => [
      ...lines(
        type,
        'requires',
        (targets, claim) => `before ${targets}, ${items(claim)} must have succeeded since your last change`,
      ),
      ...lines(type, 'max-calls', (targets, { value }) => `at most ${value} calls in a session to ${targets}`),
    ]),
    ...['file', 'outside', 'network', 'env', 'tool'].flatMap((type) =>
      lines(type, 'label', (targets, claim) => `what comes from ${targets} is labelled ${items(claim)}`),
    ),
    ...lines('hook', 'run', (_, claim) => `${items(claim)} is run after each change that you make`),
    ...(bounds.length > 0 ? [`- each command is limited to ${listed(bounds)}`] : []),
  ];
}

export function compile({ policy, context }: TargetInput): Artifact {
  const scope = policy.under({ ...CHANGING, ...context });
  const sections = [
    ...['true', 'ask', 'false'].map((value) => [`${HEADINGS[value]}:`, permissionLines(scope, value)] as const),
    ['Also:', otherLines(scope)] as const,
  ];
  const purpose = policy.header.policies[0]?.justification;
  const parts = [
    '## What you may do here',
    ...(purpose ? [prose(purpose)] : []),
    OPENING,
    ...sections.filter(([, lines]) => lines.length > 0).map(([heading, lines]) => `${heading}\n\n${lines.join('\n')}`),
  ];
  return {
    contents: `${parts.join('\n\n')}\n`,
    report: enforcementReport(scope, () => ({
      status: 'not-applicable',
      detail: 'a prompt informs, and enforces nothing',
    })),
    notes: waitingModes(policy, context),
  };
}
