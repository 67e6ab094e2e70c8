import { intersect } from '../../src/patterns/intersect';
import { ANYTHING, literalPrefix, matches, type Pattern } from '../../src/patterns/pattern';
import type { Scope } from '../../src/query/scope';
import { addressPatterns, networkGrants, type PortSet, portsWhere } from '../addresses';
import type { Losses } from '../losses';
import { termsOf } from '../permission';

export interface HostLists {
  readonly allowedDomains: string[];
  readonly deniedDomains: string[];
}

/** A pattern that srt can spell, and a host that only it and wider patterns match. */
interface Domain {
  readonly pattern: Pattern;
  readonly text: string;
  readonly example: string;
}

const LOSS = 'srt takes only whole hosts and `*.a.b`, and what it denies stays denied';
const LOCAL_LOSS = 'it is reached only through the proxy, not as plain TCP';

function domainOf(pattern: Pattern): Domain | undefined {
  const isSuffix = pattern.startsWith(ANYTHING);
  const { text, isWhole } = literalPrefix(isSuffix ? pattern.slice(ANYTHING.length) : pattern);
  if (!isWhole) return undefined;
  if (isSuffix)
    return /^(\.[^.]+){2,}$/.test(text) ? { pattern, text: `*${text}`, example: `any-other-name${text}` } : undefined;
  return /^localhost$|^\[|\./.test(text) ? { pattern, text, example: text } : undefined;
}

/** A domain, with the ports on which all of it is allowed. */
interface Judged extends Domain, PortSet {
  /** Whether a pattern that srt cannot spell tells its hosts apart, so that one example cannot speak for them. */
  readonly isSplit: boolean;
}

function judgedDomains(scope: Scope): Judged[] {
  const patterns = addressPatterns(scope, 'host');
  const unspelled = patterns.filter((pattern) => !domainOf(pattern) && !literalPrefix(pattern).isWhole);
  return patterns
    .flatMap((pattern) => domainOf(pattern) ?? [])
    .map((domain) => {
      const { pattern, text, example } = domain;
      const isSplit = text !== example && unspelled.some((other) => intersect(other, pattern).length > 0);
      const allows = (port: number): boolean =>
        !isSplit && scope.ask({ type: 'network', id: `${example}:${port}` }).allows('allow');
      return { ...domain, ...portsWhere(scope, allows), isSplit };
    });
}

const withPorts = (text: string, ports: readonly number[]): string[] => ports.map((port) => `${text}:${port}`);
const entriesFor = (text: string, { others, exceptions }: PortSet): string[] =>
  others ? [text] : withPorts(text, exceptions);

/** What must be denied of a domain, lest its own entry or a wider one let it through. */
function denialsOf(domain: Judged, all: readonly Judged[]): string[] {
  const { text, example, others, exceptions } = domain;
  if (others) return withPorts(text, exceptions);
  const wider = all.filter((each) => each !== domain && matches(each.pattern, example));
  return wider.flatMap((each) => entriesFor(text, each)).filter((entry) => !entriesFor(text, domain).includes(entry));
}

/** Lists under which a denial beats any grant, and what is on neither is denied. */
export function hostLists(scope: Scope, losses: Losses): HostLists {
  const domains = judgedDomains(scope);
  const deniedDomains = [...new Set(domains.flatMap((domain) => denialsOf(domain, domains)))];
  const shut = domains.filter(({ text }) => deniedDomains.includes(text));
  const isLost = (pattern: Pattern): boolean => {
    const domain = domains.find((each) => each.pattern === pattern);
    return !domain || domain.isSplit || shut.some((each) => matches(each.pattern, domain.example));
  };
  for (const { claim, formula } of networkGrants(scope).map(termsOf(scope, 'network'))) {
    const named = formula.map((clause) =>
      clause.flatMap(({ fact, negated, patterns }) => (fact === 'host' && !negated ? patterns : [])),
    );
    if (named.some((hosts) => hosts.length === 0 || hosts.some(isLost))) losses.add([claim], LOSS);
    if (named.flat().includes('localhost')) losses.add([claim], LOCAL_LOSS);
  }
  return { allowedDomains: domains.flatMap((domain) => entriesFor(domain.text, domain)), deniedDomains };
}
