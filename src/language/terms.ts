import parseValue from 'postcss-value-parser';
import { unquote } from '../patterns/quoting';
import { Mistake, type Span, textOf } from './diagnostic';
import type { Declaration, Term } from './syntax';

/** The strings, words, commas and calls of a value. `masked` is the text of `span` after `mask`. */
export function parseTerms(span: Span, masked: string): Term[] {
  const convert = (nodes: readonly parseValue.Node[]): Term[] =>
    nodes.flatMap((node): Term[] => {
      const at = { source: span.source, start: span.start + node.sourceIndex, end: span.start + node.sourceEndIndex };
      if (node.type === 'space') return [];
      if (node.type === 'function') return [{ kind: 'call', text: node.value, terms: convert(node.nodes), span: at }];
      if (node.type === 'div' && node.value === ',') return [{ kind: 'comma', text: ',', terms: [], span: at }];
      if (node.type === 'div') {
        const help = node.value === ':' ? 'is a `;` missing before it? Otherwise quote the value' : 'quote the value';
        throw new Mistake('invalid-value', at, `unexpected \`${node.value}\``, help);
      }
      return [{ kind: node.type === 'string' ? 'string' : 'word', text: unquote(textOf(at)), terms: [], span: at }];
    });
  return convert(parseValue(masked).nodes);
}

/** The items of a list, with or without commas between them. */
export function itemsOf({ terms, property, valueSpan }: Declaration): Term[] {
  const items = terms.filter((term) => term.kind !== 'comma');
  const call = items.find((term) => term.kind === 'call');
  if (call) throw new Mistake('invalid-value', call.span, `unexpected \`${call.text}(\``, 'quote the value');
  if (items.length === 0) throw new Mistake('invalid-value', valueSpan, `\`${property}\` has no value`, 'add one');
  return items;
}

export function onlyItemOf(declaration: Declaration): Term {
  const [first] = itemsOf(declaration) as [Term];
  if (declaration.terms.length === 1) return first;
  const message = `\`${declaration.property}\` takes one value`;
  throw new Mistake('invalid-value', declaration.valueSpan, message, 'put text in quotes, and no space before a unit');
}
