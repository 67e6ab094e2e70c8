import { intersect } from '../../src/patterns/intersect';
import { ANYTHING, literalPrefix, matches, type Pattern } from '../../src/patterns/pattern';
import type { Scope } from '../../src/query/scope';
import type { Losses } from '../losses';
import { termsOf } from '../permission';
import { addressPatterns, portsWhere } from '../ports';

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

/** Lists under which a denial beats any grant, and what is on neither is denied. */
export function hostLists(scope: Scope, losses: Losses): HostLists {
  const claims = scope.claims('network', 'allow').map(({ claim }) => termsOf(scope, 'network')(claim));
  const patterns = addressPatterns(scope, 'host');
  const unspelled = patterns.filter((pattern) => !domainOf(pattern) && !literalPrefix(pattern).isWhole);
  const domains = patterns
    .flatMap((pattern) => domainOf(pattern) ?? [])
    .map((domain) => {
      const ports = portsWhere(scope, (port) =>
        scope.ask({ type: 'network', id: `${domain.example}:${port}` }).allows('allow'),
      );
      // One example cannot speak for names that some other pattern tells apart.
      const isSplit =
        domain.text !== domain.example && unspelled.some((other) => intersect(other, domain.pattern).length > 0);
      return { ...domain, ...(isSplit ? { others: false, exceptions: [] } : ports), isSplit };
    });
  const lists: HostLists = { allowedDomains: [], deniedDomains: [] };
  const denying: Domain[] = [];
  for (const domain of domains) {
    const { text, example, others, exceptions } = domain;
    const withPorts = exceptions.map((port) => `${text}:${port}`);
    lists.allowedDomains.push(...(others ? [text] : withPorts));
    const wider = domains.filter((each) => each !== domain && matches(each.pattern, example));
    const leaked = wider.flatMap((each) => (each.others ? [text] : each.exceptions.map((port) => `${text}:${port}`)));
    const denied = others ? withPorts : leaked.filter((entry) => !withPorts.includes(entry));
    lists.deniedDomains.push(...new Set(denied));
    if (denied.includes(text)) denying.push(domain);
  }
  for (const { claim, formula } of claims.filter((term) => term.claim.value === 'true')) {
    const named = formula.map((clause) =>
      clause.flatMap(({ fact, negated, patterns }) => (fact === 'host' && !negated ? patterns : [])),
    );
    const isLost = (pattern: Pattern): boolean => {
      const domain = domains.find((each) => each.pattern === pattern);
      return !domain || domain.isSplit || denying.some((each) => matches(each.pattern, domain.example));
    };
    if (named.some((hosts) => hosts.length === 0 || hosts.some(isLost))) losses.add([claim], LOSS);
    if (named.flat().includes('localhost')) losses.add([claim], LOCAL_LOSS);
  }
  return lists;
}
