import type {
  AtRule,
  ChildNode,
  Container,
  Declaration as CssDeclaration,
  Rule as CssRule,
  CssSyntaxError,
} from 'postcss';
import parseCss from 'postcss/lib/parse';
import { suggestion } from '../system/text';
import { Mistake, type Problems, type Source, type Span, textOf } from './diagnostic';
import { parseExamples } from './examples';
import { mask } from './mask';
import { parseSelectors } from './selectors';
import { checkWrittenSize, Size } from './size';
import type { Declaration, Definition, Example, Fact, Import, Rule, Selector, Sheet, Tier } from './syntax';
import { itemsOf, onlyItemOf, parseTerms } from './terms';

const DEFINITIONS = ['entity', 'property', 'shorthand'];
const AT_RULES = ['import', 'justification', 'default', 'limit', 'examples', 'facts', ...DEFINITIONS];

interface Scope {
  readonly selectors?: readonly Selector[];
  readonly tier: Tier;
  readonly justification?: string;
}

/** Turns PostCSS's tree into a sheet. Whatever it does not know is a mistake: nothing is skipped. */
class SheetReader {
  justification: string | undefined;
  readonly imports: Import[] = [];
  readonly rules: Rule[] = [];
  readonly definitions: Definition[] = [];
  readonly facts: Fact[] = [];
  readonly examples: Example[] = [];
  readonly size = new Size();

  constructor(
    private readonly source: Source,
    private readonly masked: string,
    private readonly problems: Problems,
  ) {}

  block(container: Container, scope: Scope): void {
    const all = this.declarations(container, scope.selectors !== undefined);
    const reason = all.findLast(({ property }) => property === 'justification');
    const own = reason && this.problems.attempt('invalid-value', reason.span, () => onlyItemOf(reason).text);
    const inner = { ...scope, justification: own ?? scope.justification };
    const declarations = all.filter(({ property }) => property !== 'justification');
    if (inner.selectors && (declarations.length > 0 || container.every((node) => node.type === 'decl'))) {
      const span = this.spanOf(container as CssRule);
      this.size.add(0, inner.selectors.length * declarations.length, span);
      this.rules.push({ ...inner, selectors: inner.selectors, declarations, span });
    }
    this.each(container, (node) => {
      if (node.type === 'rule') this.block(node, { ...inner, selectors: this.selectors(node, inner.selectors) });
      else if (node.type === 'atrule') this.atRule(node, inner);
    });
  }

  private each(container: Container, visit: (node: ChildNode) => void): void {
    for (const node of container.nodes ?? []) {
      if (!this.size.isExceeded) this.problems.attempt('syntax', this.spanOf(node), () => visit(node));
    }
  }

  private at(start: number, length: number): Span {
    return { source: this.source, start, end: start + length };
  }

  private spanOf(node: ChildNode): Span {
    const start = node.source?.start?.offset ?? 0;
    return { source: this.source, start, end: node.source?.end?.offset ?? start };
  }

  private parametersOf(node: AtRule): Span {
    return this.at(
      this.spanOf(node).start + 1 + node.name.length + (node.raws.afterName?.length ?? 0),
      node.params.length,
    );
  }

  private selectors(node: CssRule, parents?: readonly Selector[]): Selector[] {
    const span = this.at(this.spanOf(node).start, node.selector.length);
    const unfinished = /^[\w-]+\s*:\s[^\r\n]*/.exec(node.selector);
    if (unfinished)
      throw new Mistake(
        'syntax',
        this.at(span.start, unfinished[0].length),
        'a `;` is missing',
        'end the declaration with `;`',
      );
    const selectors = this.problems.attempt('syntax', span, () => parseSelectors(span, node.selector, parents)) ?? [];
    this.size.add(selectors.length, 0, span);
    return selectors;
  }

  private declaration(node: CssDeclaration): Declaration {
    const span = this.spanOf(node);
    if (node.important) {
      const help = 'the most restrictive rule always wins; write an exception on the restriction, with `:not()`';
      throw new Mistake('important', span, '`!important` has no meaning here', help);
    }
    // PostCSS drops a leading `*` or `_`, and anything between the name and its colon.
    const [head, property] = /^([^\s:]+)\s*:\s*/.exec(this.masked.slice(span.start, span.end)) ?? [];
    if (head === undefined || property === undefined || /[^\s;]/.test(node.raws.before?.replace(/[*_]$/, '') ?? '')) {
      throw new Mistake('syntax', span, `cannot read \`${textOf(span)}\``, 'write `property: value;`');
    }
    const value = this.masked.slice(span.start + head.length, span.end).replace(/\s*;?$/, '');
    const valueSpan = this.at(span.start + head.length, value.length);
    return { property, terms: parseTerms(valueSpan, value), span, valueSpan };
  }

  private declarations(container: Container, isAllowed = true): Declaration[] {
    const found: Declaration[] = [];
    this.each(container, (node) => {
      if (node.type !== 'decl') return;
      if (isAllowed) found.push(this.declaration(node));
      else
        throw new Mistake(
          'syntax',
          this.spanOf(node),
          `\`${node.prop}\` is outside any rule`,
          'write `selector { property: value; }`',
        );
    });
    return found;
  }

  private only(container: Container, ...types: ChildNode['type'][]): void {
    this.each(container, (node) => {
      if (!types.includes(node.type))
        throw new Mistake('syntax', this.spanOf(node), 'this cannot be nested here', 'move it out');
    });
  }

  private atRule(node: AtRule, scope: Scope): void {
    const { name } = node;
    const span = this.at(this.spanOf(node).start, name.length + 1);
    const misplaced = (message: string, help: string): Mistake =>
      new Mistake('syntax', span, `\`@${name}\` ${message}`, help);
    if (!AT_RULES.includes(name)) {
      throw new Mistake(
        'unknown-at-rule',
        span,
        `unknown at-rule \`@${name}\``,
        suggestion(
          `@${name}`,
          AT_RULES.map((each) => `@${each}`),
        ),
      );
    }
    const isTier = name === 'default' || name === 'limit';
    const isStatement = name === 'import' || name === 'justification';
    if (isTier ? scope.tier !== 'rule' : node.parent?.type !== 'root')
      throw misplaced('cannot be nested here', 'move it to the top level');
    if (isStatement && node.nodes) throw misplaced('takes no block', 'is a `;` missing after it?');
    if (!isStatement && !node.nodes && name !== 'entity') throw misplaced('needs a block', `write \`@${name} { … }\``);
    if ((isTier || name === 'facts') && node.params)
      throw misplaced('takes nothing before its block', 'put selectors inside the block');

    if (isTier) this.block(node, { ...scope, tier: name });
    else if (isStatement) this.statement(node, span);
    else if (name === 'examples') this.exampleBlock(node);
    else if (name === 'facts') this.factBlock(node);
    else this.definitions.push(this.definition(node));
  }

  private statement(node: AtRule, keyword: Span): void {
    const span = this.parametersOf(node);
    const [text, extra] = /^["']/.test(node.params) ? parseTerms(span, node.params) : [];
    if (!text || extra)
      throw new Mistake('syntax', keyword, `\`@${node.name}\` takes one string`, `write \`@${node.name} "…";\``);
    if (node.name === 'import') this.imports.push({ target: text.text, span });
    else if (this.justification === undefined) this.justification = text.text;
    else
      throw new Mistake(
        'syntax',
        keyword,
        'the file already has a `@justification`',
        'put `justification: "…"` in a rule instead',
      );
  }

  private exampleBlock(node: AtRule): void {
    this.only(node, 'decl');
    const contexts = node.params ? parseSelectors(this.parametersOf(node), node.params) : [{ compounds: [] }];
    for (const line of this.declarations(node)) {
      this.problems.attempt('invalid-example', line.span, () => {
        for (const { compounds } of contexts) {
          const examples = parseExamples(line, compounds);
          this.size.add(0, examples.length, line.span);
          for (const example of examples) this.examples.push(example);
        }
      });
    }
  }

  private factBlock(block: AtRule): void {
    this.only(block, 'rule');
    this.each(block, (node) => {
      if (node.type !== 'rule') return;
      this.only(node, 'decl');
      const lines = this.declarations(node);
      const classes = lines
        .filter(({ property }) => property === 'classes')
        .flatMap(itemsOf)
        .map(({ text }) => text);
      const others = lines.filter(({ property }) => property !== 'classes');
      const attributes = Object.fromEntries(others.map((line) => [line.property, onlyItemOf(line).text]));
      for (const selector of this.selectors(node))
        this.facts.push({ selector, classes, attributes, isVocabulary: true });
    });
  }

  private definition(node: AtRule): Definition {
    const span = this.parametersOf(node);
    if (!/^[a-z][a-z0-9-]*$/.test(node.name === 'property' ? node.params.replace(/^--/, '') : node.params)) {
      throw new Mistake(
        'invalid-vocabulary',
        this.spanOf(node),
        `\`@${node.name}\` needs a name`,
        'use lower-case letters, digits and `-`',
      );
    }
    this.only(node, 'decl', 'atrule');
    const parts = (node.nodes ?? []).filter((part) => part.type === 'atrule').map((part) => this.definition(part));
    return { keyword: node.name, name: node.params, descriptors: this.declarations(node), parts, span };
  }
}

const SYNTAX_HELP: Readonly<Record<string, string>> = {
  'Unclosed block': 'add the `}`',
  'Unclosed bracket': 'close the `(` or `[`',
  'Unexpected }': 'remove it, or add the `{` that it closes',
  'Missed semicolon': 'end the declaration with `;`',
};

function parseTree(source: Source, text: string): Container {
  checkWrittenSize(source, text);
  try {
    return parseCss(text, { map: { prev: false } }) as Container;
  } catch (error) {
    const { reason, input } = error as CssSyntaxError;
    if (!input) throw error;
    const span = { source, start: input.offset, end: input.endOffset ?? input.offset + 1 };
    const message = reason.startsWith('Unknown word') ? `unexpected \`${textOf(span)}\`` : reason.toLowerCase();
    throw new Mistake('syntax', span, message, SYNTAX_HELP[reason] ?? 'write `selector { property: value; }`');
  }
}

/** One file, without its imports. Its mistakes go to `problems`, and the parts that hold them are left out. */
export function parseSheet(source: Source, problems: Problems): Sheet {
  const { text, comments, isSound } = mask(source, problems);
  const reader = new SheetReader(source, text, problems);
  if (isSound)
    problems.attempt('syntax', { source, start: 0, end: 0 }, () =>
      reader.block(parseTree(source, text), { tier: 'rule' }),
    );
  // The rules of too large a file are not worth lowering for further mistakes.
  if (reader.size.isExceeded) problems.throwIfAny();
  const { justification, imports, rules, definitions, facts, examples } = reader;
  return { source, justification, imports, rules, definitions, facts, examples, comments };
}
