import { Mistake } from '../language/diagnostic';
import { parseSelectorText } from '../language/selectors';
import type { Compound, Declaration, Selector, Term } from '../language/syntax';
import { itemsOf } from '../language/terms';
import type { Shorthand } from '../language/vocabulary';
import { quote } from '../patterns/quoting';

/** The selectors and plain declarations that a shorthand stands for. */
export function expandShorthand(
  shorthand: Shorthand,
  selector: Selector,
  declaration: Declaration,
): [Selector, Declaration][] {
  const {
    name,
    on,
    accepts,
    expandsTo,
    sets: [property, text],
  } = shorthand;
  const { span, valueSpan } = declaration;
  const target = selector.compounds.at(-1) as Compound;
  if (target.type !== on && target.text.replace(/["'\s]/g, '').replace(/\[name=(.*)\]$/, '#$1') !== on) {
    throw new Mistake(
      'unknown-property',
      span,
      `\`${name}\` belongs on \`${on}\``,
      `write \`${expandsTo?.replace('{}', '"…"') ?? target.text} { ${property}: ${text} }\``,
    );
  }
  const items = itemsOf(declaration);
  const stray = items.find((item) => item.kind !== 'string' || (accepts !== undefined && item.text !== accepts));
  if (stray) {
    const help = accepts
      ? `it takes only "${accepts}"; otherwise select the entity and write \`${property}: ${text}\``
      : 'quote each one, with commas between';
    throw new Mistake('invalid-value', stray.span, `\`${stray.text}\` is not a value of \`${name}\``, help);
  }
  const term: Term = { kind: 'word', text, terms: [], span: valueSpan };
  const expanded = { ...declaration, property, terms: [term] };
  if (!expandsTo) return [[selector, expanded]];
  return items.flatMap((item) => {
    return parseSelectorText(
      expandsTo.replace('{}', () => quote(item.text)),
      item.span,
    ).map(({ compounds }): [Selector, Declaration] => [
      { compounds: [...selector.compounds.slice(0, -1), ...compounds], span: selector.span },
      expanded,
    ]);
  });
}
