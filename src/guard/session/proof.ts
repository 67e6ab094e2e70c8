import type { Link } from '../../journal/chains';
import { type Evidence, isQuotation } from '../../journal/graph';
import { printable } from '../../system/text';

const ENCODINGS: Partial<Record<Evidence, string>> = { base64: ' as base64', hex: ' as hex', url: ' URL-encoded' };

/** Where a chain is told from: steps of other sessions are marked, and the call itself may be "now". */
interface Viewpoint {
  readonly session: number;
  readonly now?: number;
}

function quoted(name: string): string {
  return `\`${printable(name)}\``;
}

function when({ session, call, step }: Link, viewpoint: Viewpoint): string {
  if (call && call === viewpoint.now) return 'now';
  const moment = call ? `at step ${step}` : step ? `after step ${step}` : 'at the start';
  return session === viewpoint.session ? moment : `${moment} of another session`;
}

function clauseOf(link: Link, previous: Link, next: Link | undefined, viewpoint: Viewpoint): string | undefined {
  const { evidence, kind, name } = link;
  const time = when(link, viewpoint);
  if (isQuotation(evidence)) {
    const encoded = ENCODINGS[evidence] ?? '';
    if (kind === 'file') return `its text found${encoded} in ${quoted(name)}`;
    if (kind === 'result') return `its text shown${encoded} ${time} by ${quoted(name)}`;
    return next?.kind === 'file' ? undefined : `its text used${encoded} ${time} in ${quoted(name)}`;
  }
  if (evidence === 'written') {
    const encoded = (previous.evidence && ENCODINGS[previous.evidence]) ?? '';
    return `written${encoded} to ${quoted(name)} ${time}`;
  }
  if (evidence === 'returned') return previous.evidence === 'read' ? undefined : `shown ${time}`;
  if (evidence === 'pipe') return `passed to ${quoted(name)}`;
  return `${evidence === 'committed' ? 'committed, and taken from git' : evidence} ${time}`;
}

/** A chain in words: "`.env` read at step 3, written to `rotate.sh` at step 7, run now". */
export function tellChain(chain: readonly Link[], viewpoint: Viewpoint): string {
  const [source, ...links] = chain;
  const clauses = links.flatMap(
    (link, index) => clauseOf(link, chain[index] as Link, links[index + 1], viewpoint) ?? [],
  );
  const name = quoted(source?.name ?? '');
  return `${name}${links[0]?.evidence === 'read' || links[0]?.evidence === 'run' ? '' : ':'} ${clauses.join(', ')}`;
}
