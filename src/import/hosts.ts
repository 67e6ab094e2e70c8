import { canonicalHost, formatAddress, parseAddress } from '../patterns/hosts';
import { idText, quote } from '../patterns/quoting';
import type { Draft, Level } from './draft';

function suffixTest(suffix: string): string | undefined {
  const address = parseAddress(`x${suffix}`);
  if (!address?.host.startsWith('x')) return undefined;
  return `[host$=${quote(address.host.slice(1))}]${address.port === undefined ? '' : `[port="${address.port}"]`}`;
}

/** The tests for exactly the hosts of `a.test`, `*.a.test` or `*`. */
function exactTest(domain: string): string | undefined {
  if (domain === '*') return '';
  if (/^\*\.[^*]+$/.test(domain)) return suffixTest(domain.slice(1));
  const address = parseAddress(domain);
  return address && `#${idText(formatAddress(address), 'place')}`;
}

/** The tests for those of any other pattern, and more. */
function looserTest(domain: string): string {
  const suffix = /\.[^*]+$/.exec(domain)?.[0] ?? '';
  if (canonicalHost(`x${suffix}`) === 'localhost') return '#localhost';
  const prefix = /^[a-z][a-z0-9.-]*(?=\*)/i.exec(domain)?.[0];
  return (suffix && suffixTest(suffix)) || (prefix ? `[host^=${quote(prefix)}]` : '');
}

/** `context` is a selector with a space after it. */
export function addDomain(draft: Draft, source: string, domain: string, level: Level, context = ''): void {
  let test = exactTest(domain.trim());
  if (test === undefined) {
    const isLoosened = level !== 'true' && domain.includes('*');
    draft.note(source, isLoosened ? 'stricter' : 'left out', 'this is not a host, nor `*.` and a host');
    if (!isLoosened) return;
    test = looserTest(domain);
  }
  draft.add({ section: 'Hosts', selector: `${context}network${test}`, property: 'allow', level, group: context });
}
