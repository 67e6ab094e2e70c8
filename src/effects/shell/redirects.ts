import type { HereDoc, Redirection } from 'unbash';
import { type Action, PIPE } from '../action';
import type { Expansion } from './expansion';
import { fieldsOf, quotedText, textOf } from './words';

interface Opening {
  readonly word: string;
  readonly reads: boolean;
  readonly writes: boolean;
  readonly whole: boolean;
}

function heredocText(expansion: Expansion, { body, delimiter, operator }: HereDoc): string {
  if (!/^(?:[^'"`$\\]|\\.|'[^']*'|"[^"`$\\]*")+$/.test(delimiter?.text ?? ''))
    expansion.doubt('program', 'where the heredoc ends cannot be known');
  const literal = (): string => body.text.replace(/\\\n|\\([$`\\])/g, '$1');
  const text = delimiter?.quoted ? body.text : body.parts ? quotedText(expansion, body.parts) : literal();
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

/** The redirects of one command, expanded. */
export class Redirects {
  /** What replaces its input, if anything does. */
  stdin?: string;
  /** Its output goes elsewhere, or has its errors mixed in. */
  diverts = false;
  /** One of them could fail, which skips the command. */
  mayFail = false;
  readonly documents: string[] = [];
  private readonly openings: Opening[] = [];

  constructor(expansion: Expansion, nodes: readonly Redirection[]) {
    const { shell } = expansion;
    for (const node of nodes) {
      const { operator, descriptor } = node;
      if (descriptor?.type === 'FileDescriptorVariable')
        shell.assign(descriptor.name, [shell.scene.holes.unknown('', 'name')]);
      const number =
        descriptor?.type === 'FileDescriptor' ? descriptor.value : descriptor ? 10 : Number(operator[0] !== '<');
      if (node.type !== 'Redirect') {
        const text =
          node.type === 'HereDoc'
            ? heredocText(expansion, node)
            : `${node.target ? textOf(expansion, node.target) : ''}\n`;
        this.documents.push(text);
        if (number === 0) this.stdin = text;
        continue;
      }
      const words = node.target ? fieldsOf(expansion, node.target) : [];
      const known = words[0] === '/dev/null' ? '' : words[0] === PIPE ? expansion.piped : undefined;
      if (number === 0)
        this.stdin = known ?? shell.scene.holes.unknown(`${operator}${shell.scene.holes.show(words[0] ?? '')}`);
      if (number === 1 || operator.endsWith('&')) this.diverts = true;
      const isThere = operator.endsWith('&') ? /^[12-]$/.test(words[0] ?? '') : known !== undefined;
      if (words.length !== 1 || !isThere) this.mayFail = true;
      for (const word of words) {
        const isDescriptor = /^\d*-?$/.test(word) || shell.scene.holes.only(word)?.kind === 'name';
        if (operator.endsWith('&') && isDescriptor) continue;
        const writes = operator.includes('>');
        this.openings.push({ word, reads: operator[0] === '<', writes, whole: writes && !/>>|<>/.test(operator) });
      }
    }
  }

  get writes(): boolean {
    return this.openings.some((opening) => opening.writes);
  }

  open(action: Action, only?: 'reads' | 'writes'): void {
    for (const { word, reads, writes, whole } of this.openings) {
      const [, host, port] = /^\/dev\/(?:tcp|udp)\/([^/]*)\/(.*)/s.exec(word) ?? [];
      if (host !== undefined) {
        if (only !== (writes ? 'reads' : 'writes')) action.connect(host, Number(port) || undefined);
        continue;
      }
      if (reads && only !== 'writes') action.touch('read', word);
      if (writes && only !== 'reads') action.touch('write', word, { whole });
    }
  }
}
