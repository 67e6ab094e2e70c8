import type { Statement } from '../cascade/statements';
import { type Span, textOf } from '../language/diagnostic';
import type { Declaration, Rule, Sheet } from '../language/syntax';
import { quote } from '../patterns/quoting';
import { groupBy } from '../system/groups';
import { isShippedName } from '../system/shipped';
import { applyEdits, Cutter, type TextEdit } from './edits';

/** One declaration is to hold for these selectors in place of one of its rule's. With none, that pair is dropped. */
export interface Revision {
  readonly statement: Statement;
  readonly selectors: readonly string[];
  /** A further rule, to stand after this one. */
  readonly addition?: string;
}

const LINE_WIDTH = 100;
const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Statements share this where nesting or a shorthand gives one written selector and declaration several meanings. */
export function writtenAt({ sheet, selector, declaration }: Statement): string {
  return `${sheet.source.path} ${selector.span.start} ${declaration.span.start}`;
}

/** Shipped files are not the user's, and an at-rule inside a rule has no selector of its own. */
export function isRewritable({ sheet, rule, selector }: Statement): boolean {
  return !isShippedName(sheet.source.name) && holds(rule.span, selector.span);
}

/** Edits one rule, touching as little text as it can and keeping every comment. */
class RuleEditor {
  private readonly cutter: Cutter;
  private readonly written: Span[];

  constructor(
    private readonly sheet: Sheet,
    private readonly rule: Rule,
    private readonly revisions: readonly Revision[],
  ) {
    this.cutter = new Cutter(rule.span, sheet.comments);
    this.written = [...new Map(rule.selectors.map(({ span }) => [span.start, span])).values()];
  }

  edits(): TextEdit[] {
    const { rule, sheet, written } = this;
    const keyOf = (lists: readonly (readonly string[])[]): string => JSON.stringify(lists);
    const groups = groupBy(rule.declarations, (each) => keyOf(written.map((span) => this.selectorsFor(span, each))));
    const listsOf = (key: string): string[][] => JSON.parse(key);
    const original = keyOf(written.map((span) => [textOf(span)]));
    const hasChildren = sheet.rules.some((other) => other !== rule && holds(rule.span, other.span));
    const surviving = [...groups.keys()].filter((key) => listsOf(key).flat().length > 0);
    const staying = hasChildren || groups.has(original) ? original : surviving[0];
    const additions = this.revisions.flatMap(({ addition }) => addition ?? []);
    if (staying === undefined) {
      const replaced = this.cutter.keepingComments(rule.span.start, rule.span.end);
      return [
        additions.length > 0
          ? { ...replaced, text: replaced.text + additions.join(this.cutter.newLine) }
          : this.cutter.cut(rule.span),
      ];
    }
    const moved = surviving.filter((key) => key !== staying);
    return [
      ...(staying === original ? [] : this.selectorEdits(listsOf(staying))),
      ...[...groups].flatMap(([key, declarations]) =>
        key === staying ? [] : declarations.map(({ span }) => this.cutter.cut(span)),
      ),
      ...moved.map((key) => this.sibling(this.ruleText(listsOf(key).flat(), groups.get(key) as Declaration[]))),
      ...additions.map((text) => this.sibling(text)),
    ];
  }

  private selectorsFor(selector: Span, declaration: Declaration): readonly string[] {
    const revision = this.revisions.find(
      ({ statement }) =>
        statement.selector.span.start === selector.start && statement.declaration.span.start === declaration.span.start,
    );
    return revision?.selectors ?? [textOf(selector)];
  }

  private list(selectors: readonly string[]): string {
    return selectors.join(selectors.join(', ').length > LINE_WIDTH ? `,${this.cutter.newLine}` : ', ');
  }

  /** A dropped selector takes the comma after it along; those at the end take the comma before them. */
  private selectorEdits(lists: readonly string[][]): TextEdit[] {
    const { written } = this;
    const last = lists.findLastIndex((list) => list.length > 0);
    const edits = written.slice(0, last + 1).map(({ start, end }, index): TextEdit => {
      const list = lists[index] as string[];
      return list.length > 0
        ? { start, end, text: this.list(list) }
        : this.cutter.keepingComments(start, (written[index + 1] as Span).start);
    });
    const tail = this.cutter.keepingComments((written[last] as Span).end, (written.at(-1) as Span).end);
    return [...edits, { ...tail, text: tail.text && ` ${tail.text}` }];
  }

  private ruleText(selectors: readonly string[], declarations: readonly Declaration[]): string {
    const { justification } = this.rule;
    const lines = declarations.map((each) => textOf(each.span).replace(/\s*;?$/, ';'));
    if (justification !== undefined) lines.push(`justification: ${quote(justification)};`);
    return `${this.list(selectors)} { ${lines.join(' ')} }`;
  }

  /** After the rule, and after a comment that ends its last line. */
  private sibling(text: string): TextEdit {
    const { end } = this.rule.span;
    const remark = /^[ \t]*(?:\/\/[^\r\n]*|\/\*(?:(?!\*\/)[^\r\n])*\*\/(?=\r?\n|$))/.exec(
      this.sheet.source.text.slice(end),
    );
    const at = end + (remark?.[0].length ?? 0);
    return { start: at, end: at, text: this.cutter.newLine + text };
  }
}

/** The new text of each file that the revisions touch, by absolute path. */
export function rewritten(revisions: readonly Revision[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [sheet, own] of groupBy(revisions, ({ statement }) => statement.sheet)) {
    const byRule = [...groupBy(own, ({ statement }) => statement.rule)];
    const edits = byRule.flatMap(([rule, each]) => new RuleEditor(sheet, rule, each).edits());
    texts.set(sheet.source.path, applyEdits(sheet.source, edits));
  }
  return texts;
}
