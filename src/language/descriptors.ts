import { suggestion } from '../system/text';
import { Mistake, type Span } from './diagnostic';
import type { Declaration, Definition } from './syntax';
import { itemsOf, onlyItemOf } from './terms';
import { parseValue } from './values';

export interface Described {
  readonly name: string;
  readonly description: string;
}

export const invalid = (span: Span, message: string, help: string): Mistake =>
  new Mistake('invalid-vocabulary', span, message, help);

/** The declarations inside a vocabulary at-rule. */
export class Descriptors {
  readonly described: Described;

  constructor(
    private readonly definition: Definition,
    known: readonly string[],
    parts: readonly string[] = [],
  ) {
    for (const { property, span } of definition.descriptors) {
      if (property === 'description' || known.includes(property)) continue;
      throw invalid(
        span,
        `\`@${definition.keyword}\` has no \`${property}\``,
        suggestion(property, ['description', ...known]),
      );
    }
    for (const { keyword, span } of definition.parts) {
      if (!parts.includes(keyword))
        throw invalid(span, `\`@${keyword}\` cannot be nested here`, suggestion(keyword, parts));
    }
    this.described = { name: definition.name, description: this.text('description') ?? '' };
  }

  find(name: string): Declaration | undefined {
    return this.definition.descriptors.findLast(({ property }) => property === name);
  }

  text(name: string): string | undefined {
    const found = this.find(name);
    return found && onlyItemOf(found).text;
  }

  list(name: string): string[] {
    const found = this.find(name);
    return found ? itemsOf(found).map((item) => item.text) : [];
  }

  require(name: string): Declaration {
    const found = this.find(name);
    if (!found)
      throw invalid(this.definition.span, `\`${this.definition.name}\` needs \`${name}\``, `add \`${name}: …;\``);
    return found;
  }

  /** The first choice is the default. */
  choice<T extends string>(name: string, choices: readonly T[]): T {
    const found = this.find(name);
    return (found ? parseValue(found, { kind: 'keyword', keywords: choices }).text : choices[0]) as T;
  }
}
