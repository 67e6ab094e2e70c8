import parser from 'postcss-selector-parser';
import { product } from '../patterns/limits';
import { isQuoted, QUOTED, unquote } from '../patterns/quoting';
import { messageOf } from '../system/failure';
import { InvalidPolicy, Mistake, Problems, type Source, type Span, textOf } from './diagnostic';
import { mask } from './mask';
import { checkListLength } from './size';
import type { AttributeTest, Compound, Operator, Selector, Test } from './syntax';

const NESTING = '&';
const MAX_COMPOUNDS = 64;
const VALUE = String.raw`${QUOTED}|[^\s"'[\]]+`;
const ATTRIBUTE = new RegExp(
  String.raw`^\[\s*([\w-]+)\s*(?:([~^$*]?=)\s*(${VALUE})(?:\s*(?<=["'\s])([iI]))?\s*)?\]`,
  's',
);
const ARGUMENT = new RegExp(String.raw`^:[\w-]+\(\s*(${QUOTED}|[\p{L}\p{N}_-]+)\s*\)`, 'su');
const processor = parser();

/** Reads one selector list. `masked` is the text of `span` after `mask`. */
class SelectorReader {
  constructor(
    private readonly span: Span,
    private readonly masked: string,
  ) {}

  read(): Compound[][] {
    checkListLength(this.span);
    let root: parser.Root;
    try {
      root = processor.astSync(this.masked);
    } catch (error) {
      const help = 'quote ids and values that hold spaces, slashes or brackets: `file#"/my file"`, `[path^="src/"]`';
      throw new Mistake('invalid-selector', this.span, `cannot read this selector: ${messageOf(error)}`, help);
    }
    if (/,\s*$/.test(this.masked))
      throw this.mistake(this.masked.length - 1, 1, 'the list ends in a comma', 'remove it');
    return root.nodes.map((selector) => this.chain(selector));
  }

  private at(offset: number, length: number): Span {
    return { source: this.span.source, start: this.span.start + offset, end: this.span.start + offset + length };
  }

  private mistake(offset: number, length: number, message: string, help: string): Mistake {
    return new Mistake('invalid-selector', this.at(offset, length), message, help);
  }

  private chain(selector: parser.Selector): Compound[] {
    const compounds: Compound[] = [];
    let nodes: parser.Node[] = [];
    let isChild = false;
    for (const node of selector.nodes) {
      if (node.type !== 'combinator') {
        nodes.push(node);
        continue;
      }
      if (![' ', '>'].includes(node.value) || (nodes.length === 0 && isChild)) {
        const help = 'only a space and `>` combine selectors; quote an id that holds spaces or brackets';
        throw this.mistake(node.sourceIndex, 1, `unexpected \`${node.value}\``, help);
      }
      if (nodes.length > 0) compounds.push(this.compound(nodes, isChild));
      [nodes, isChild] = [[], node.value === '>'];
    }
    if (nodes.length === 0) {
      throw this.mistake(
        selector.last?.sourceIndex ?? 0,
        1,
        'a selector is missing',
        'add one, or remove the `,` or `>`',
      );
    }
    return [...compounds, this.compound(nodes, isChild)];
  }

  private compound(nodes: readonly parser.Node[], isChild: boolean): Compound {
    const [first] = nodes as [parser.Node];
    const type = first.type === 'tag' || first.type === 'nesting' ? first.value : undefined;
    const tests = nodes.slice(type === undefined ? 0 : 1).map((node) => this.test(node));
    const head = this.at(first.sourceIndex, type?.length ?? 0);
    const span = { ...head, end: tests.at(-1)?.span.end ?? head.end };
    const text = textOf(span)
      .replace(/(?<=\()\s*[\r\n]\s*|\s*[\r\n]\s*(?=\))/g, '')
      .replace(/\s*[\r\n]\s*/g, ' ');
    return { type, tests, isChild, text, span };
  }

  private test(node: parser.Node): Test {
    const offset = node.sourceIndex;
    const span = this.at(offset, (node.value?.length ?? 0) + 1);
    if (node.type === 'id') return { kind: 'id', raw: textOf(span).slice(1), span };
    if (node.type === 'class') return { kind: 'class', name: node.value, span };
    if (node.type === 'attribute') return this.attribute(offset);
    if (node.type === 'pseudo') return this.pseudo(node);
    if (node.type === 'universal')
      throw this.mistake(offset, 1, '`*` selects nothing here', 'name a type, such as `file`');
    const help = node.type === 'nesting' ? 'put `&` first' : 'quote an id that holds spaces or brackets: `#"my file"`';
    throw this.mistake(offset, node.value?.length ?? 1, `unexpected \`${node.value}\``, help);
  }

  private attribute(offset: number): AttributeTest {
    const [whole, name, operator, written, flag] = ATTRIBUTE.exec(this.masked.slice(offset)) ?? [];
    if (whole === undefined || name === undefined || (written?.includes('#') && !isQuoted(written))) {
      const length = this.masked.indexOf(']', offset) + 1 - offset;
      const help = 'write `[name]` or `[name="value"]`; the operators are `=`, `^=`, `$=`, `*=` and `~=`';
      throw this.mistake(offset, length, `cannot read \`${textOf(this.at(offset, length))}\``, help);
    }
    const span = this.at(offset, whole.length);
    const value = unquote(written ?? '');
    return { kind: 'attribute', name, operator: operator as Operator | undefined, value, ignoreCase: !!flag, span };
  }

  private pseudo(node: parser.Pseudo): Test {
    const name = node.value.slice(1);
    const offset = node.sourceIndex;
    if (name !== 'is' && name !== 'not') {
      const [whole = node.value, written = ''] = ARGUMENT.exec(this.masked.slice(offset)) ?? [];
      if (written === '' && node.nodes.length > 0) {
        throw this.mistake(offset, whole.length, `\`:${name}()\` takes one string`, `write \`:${name}("…")\``);
      }
      return { kind: 'pseudo', name, argument: unquote(written, true), span: this.at(offset, whole.length) };
    }
    if (node.nodes.every((option) => option.nodes.length === 0)) {
      throw this.mistake(offset, node.value.length, `\`:${name}()\` is empty`, 'list at least one selector in it');
    }
    const options = node.nodes.map((option) => {
      const [only, second] = this.chain(option) as [Compound, Compound?];
      if (second || only.isChild || only.type === NESTING) {
        const message = `\`:${name}()\` tests one entity, so it cannot hold a combinator or \`&\``;
        throw new Mistake('invalid-selector', (second ?? only).span, message, 'move the context outside it');
      }
      return only;
    });
    const close = this.masked.indexOf(')', (options.at(-1) as Compound).span.end - this.span.start);
    return { kind: name, options, span: this.at(offset, close + 1 - offset) };
  }
}

/** Adds the tests of `extra`, a compound that stands for `base`, to the last compound of `base`. */
function extended(base: readonly Compound[], extra: Compound, extraText: string): Compound[] {
  const last = base.at(-1) as Compound;
  const merged = [
    ...base.slice(0, -1),
    { ...last, tests: [...last.tests, ...extra.tests], text: last.text + extraText },
  ];
  return merged.map((compound, index) => (index === 0 ? { ...compound, isChild: extra.isChild } : compound));
}

function checked(selector: Selector): Selector {
  if (selector.compounds.length <= MAX_COMPOUNDS) return selector;
  throw new Mistake(
    'limit-exceeded',
    selector.span,
    `this selector has more than ${MAX_COMPOUNDS} parts`,
    'shorten it',
  );
}

function nested(parent: Selector, child: Selector): Selector {
  const compounds = child.compounds.some((compound) => compound.type === NESTING)
    ? child.compounds.flatMap((each) =>
        each.type === NESTING ? extended(parent.compounds, each, each.text.slice(1)) : each,
      )
    : [...parent.compounds, ...child.compounds];
  const keepsTarget = child.compounds.at(-1)?.type === NESTING;
  return checked({ compounds, binding: keepsTarget ? parent.binding : child.binding, span: child.span });
}

/** `use[of="S"]` stands for what `S` selects. */
function bound(compounds: readonly Compound[]): Selector[] {
  const [first, last] = [compounds[0] as Compound, compounds.at(-1) as Compound];
  const span = { ...first.span, end: last.span.end };
  if (last.type !== 'use') return [{ compounds, span }];
  const [of, ...tests] = last.tests;
  if (of?.kind !== 'attribute' || of.name !== 'of' || of.operator !== '=') {
    throw new Mistake(
      'invalid-selector',
      last.span,
      '`use` must say what it binds',
      'write `use[of="file#/src/a.py"]`',
    );
  }
  const extraText = tests.map((test) => textOf(test.span)).join('');
  return parseSelectorText(of.value, of.span).map((inner) => ({
    compounds: [...compounds.slice(0, -1), ...extended(inner.compounds, { ...last, tests }, extraText)],
    binding: last.text,
    span,
  }));
}

/** The selectors of a rule, each joined with each of its parent's. */
export function parseSelectors(span: Span, masked: string, parents?: readonly Selector[]): Selector[] {
  const selectors = new SelectorReader(span, masked).read().flatMap(bound).map(checked);
  if (parents) return product(parents, selectors, nested);
  for (const { compounds } of selectors) {
    const orphan = compounds.find((compound, index) => compound.type === NESTING || (index === 0 && compound.isChild));
    if (orphan) throw new Mistake('invalid-selector', orphan.span, 'there is no rule around this', 'name a type first');
  }
  return selectors;
}

/** A selector that is a string somewhere else. Its mistakes point at `origin`, or at the text itself if it is there. */
export function parseSelectorText(text: string, origin?: Span): Selector[] {
  const offset = origin ? textOf(origin).indexOf(text) : -1;
  const source: Source = origin && offset >= 0 ? origin.source : { path: '', name: 'selector', text };
  const start = origin && offset >= 0 ? origin.start + offset : 0;
  const span = { source, start, end: start + text.length };
  const problems = new Problems();
  const masked = mask(source, problems, span.start, span.end);
  const selectors = problems.attempt('invalid-selector', span, () => parseSelectors(span, masked.text));
  const [first] = problems.diagnostics;
  if (!first) return selectors ?? [];
  throw origin ? new Mistake(first.code, origin, first.message, first.help) : new InvalidPolicy([first]);
}
