import type { Clause } from '../patterns/formula';
import { literalPrefix, type Pattern, stepsOf } from '../patterns/pattern';
import { WORD_END } from '../patterns/words';
import type { Answer } from '../query/answer';
import type { Claim } from '../query/claims';
import type { Scope } from '../query/scope';
import { addTo } from '../system/groups';
import { accessOf } from './access';

/** Names and selectors, by what the policy answers for them. */
export type Reach = Record<string, string[]>;

const MAX_NAMES = 12;
const UNHEARD_OF = 'unheard-of.invalid';
const VERDICTS: Readonly<Record<string, string>> = { true: 'allow', ask: 'ask', false: 'deny' };

/** An entity that a clause is about. It has a name if the clause spells out just that entity. */
interface Sample {
  readonly facts: Readonly<Record<string, string>>;
  readonly name?: string;
}

function instanceOf(pattern: Pattern): string {
  return stepsOf(pattern)
    .map(({ chars, negated, repeats }) => (repeats ? '' : negated ? 'x' : chars[0]))
    .join('');
}

function samplesOf(clause: Clause): Sample[] {
  const [first, ...others] = clause.filter(({ negated }) => !negated);
  if (!first) return [{ facts: {} }];
  const rest = Object.fromEntries(others.map(({ fact, patterns }) => [fact, instanceOf(patterns[0] as Pattern)]));
  const isNaming = ['id', 'host'].includes(first.fact) && others.every(({ fact }) => fact === 'port');
  // A path's second pattern only adds what lies below it.
  const patterns = first.patterns.filter(
    (each) => !each.endsWith('/.*') || !first.patterns.includes(each.slice(0, -3)),
  );
  return patterns.map((pattern) => {
    const text = instanceOf(pattern);
    const name = isNaming && literalPrefix(pattern).isWhole ? text + (rest.port ? `:${rest.port}` : '') : undefined;
    return { facts: { ...rest, [first.fact]: text }, name };
  });
}

function verdictOf(answer: Answer): string {
  return answer.type === 'outside' ? accessOf(answer).access : (VERDICTS[answer.value('allow') as string] as string);
}

function verdictFor(scope: Scope, type: string, { facts }: Sample): string {
  const id = facts.id ?? facts.command?.split(WORD_END)[0] ?? UNHEARD_OF;
  const matched = scope.policy.matcher(type).match({ id, host: id, command: id + WORD_END, ...facts });
  return verdictOf(scope.answerFor(type, matched));
}

function isWorthListing({ rule, policy }: Claim): boolean {
  return rule !== undefined && rule.file !== 'umwelt:base' && policy.role !== 'protection';
}

/** Whatever the rules on a type name, each with the cascade's answer for it. A pattern is judged by a typical match. */
export function reachOf(scope: Scope, type: string): Reach {
  const formulas = new Map(scope.policy.compounds(type).map(({ id, formula }) => [id, formula]));
  const claims = (type === 'outside' ? ['visible', 'editable'] : ['allow'])
    .flatMap((property) => scope.claims(type, property).map(({ claim }) => claim))
    .filter(isWorthListing)
    .sort((left, right) => (left.rule?.id as number) - (right.rule?.id as number) || left.compound - right.compound);
  const verdicts = new Map<string, string>();
  for (const { compound, rule } of claims) {
    const selector = rule?.target.replace(new RegExp(`^${type}`), '');
    if (!selector) continue;
    const samples = (formulas.get(compound) ?? []).flatMap(samplesOf);
    const judged = samples.map((sample) => [sample.name ?? selector, verdictFor(scope, type, sample)] as const);
    // A class says in a word what its members would take lines to.
    const isBulk = judged.length > Math.max(MAX_NAMES, selector.split(',').length);
    const usual = judged[judged.length >> 1]?.[1];
    for (const [name, verdict] of judged) verdicts.set(isBulk && verdict === usual ? selector : name, verdict);
  }
  if (type === 'outside') verdicts.set('system folders', verdictFor(scope, type, { facts: { id: '/usr' } }));
  verdicts.set('anything else', verdictFor(scope, type, { facts: type === 'outside' ? { id: `/${UNHEARD_OF}` } : {} }));
  const reach = new Map<string, string[]>();
  for (const [name, verdict] of verdicts) addTo(reach, verdict, name);
  return Object.fromEntries(reach);
}
