import { Composer, CST, type Document, isAlias, isMap, isScalar, isSeq, Lexer, type Node, Parser, visit } from 'yaml';
import { Mistake, type Problems, type Source, type Span, textOf } from '../src/language/diagnostic';
import { globPatterns } from '../src/patterns/glob';
import { Failure, messageOf } from '../src/system/failure';
import { suggestion } from '../src/system/text';

const MAX_ALIASES = 100;
const MAX_DEPTH = 32;
const MAX_BYTES = 2 ** 20;
const MAX_GLOB_LENGTH = 4096;

/** Limits are checked as the text is read, since its tree takes hundreds of times its size. */
function* tokensOf(source: Source): Generator<CST.Token> {
  const parser = new Parser();
  const pastLimit = (message: string, help = 'simplify it, or split it with `include`'): Mistake =>
    new Mistake('limit-exceeded', { source, start: parser.offset, end: parser.offset }, message, help);
  if (Buffer.byteLength(source.text) > MAX_BYTES) throw pastLimit('the file is larger than 1 MiB');
  let [aliases, previous] = [0, ''];
  // YAML ends a line at a lone carriage return, and this lexer does not.
  for (const lexeme of new Lexer().lex(source.text.replace(/\r(?!\n)/g, '\n'))) {
    if (lexeme.startsWith('*') && previous !== CST.SCALAR && ++aliases > MAX_ALIASES)
      throw pastLimit(`the file has more than ${MAX_ALIASES} aliases`, 'write the values out');
    previous = lexeme;
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH && parser.stack.filter(CST.isCollection).length > MAX_DEPTH)
      throw pastLimit(`nesting is deeper than ${MAX_DEPTH} levels`);
  }
  yield* parser.end();
}

function invalid(source: Source, [start = 0, end = 0]: readonly number[], message: string, help: string): Mistake {
  return new Mistake('invalid-world', { source, start, end }, message, help);
}

/** The library allows an endless value, and its own check of keys compares each with every other. */
function checkTree(document: Document, source: Source): void {
  visit(document, {
    Alias(_, alias, ancestors) {
      if (ancestors.includes(alias.resolve(document) as Node))
        throw invalid(source, alias.range ?? [], 'this alias is inside the value that it names', 'write the value out');
    },
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) throw invalid(source, key.range ?? [], 'keys must be unique', 'merge the two');
        seen.add(key.value);
      }
    },
  });
}

function parseYaml(source: Source): Document {
  const documents = new Composer({ uniqueKeys: false }).compose(tokensOf(source), true, source.text.length);
  const [document, second] = documents as Iterable<Document.Parsed> as [Document.Parsed, Document.Parsed?];
  const [error] = [...document.errors, ...document.warnings];
  if (error?.code === 'TAB_AS_INDENT') throw invalid(source, error.pos, error.message, 'indent with spaces');
  if (error)
    throw invalid(
      source,
      error.pos,
      error.message,
      'check the indentation, and quote text that holds `:`, `#`, `*` or brackets',
    );
  if (second) throw invalid(source, second.range, 'the file holds a second document', 'remove the `---` or `...`');
  checkTree(document, source);
  try {
    document.toJS({ maxAliasCount: MAX_ALIASES, mapAsMap: true });
  } catch (cause) {
    const help = `use at most ${MAX_ALIASES} aliases, counting those inside others, and quote text that starts with \`*\``;
    throw new Mistake('limit-exceeded', { source, start: 0, end: 0 }, messageOf(cause), help);
  }
  return document;
}

/** A place in a YAML file. Each accessor checks the shape, and a mistake points there. */
export class YamlValue {
  private readonly node: Node | undefined;

  private constructor(
    private readonly document: Document,
    node: unknown,
    readonly span: Span,
  ) {
    this.node = (isAlias(node) ? node.resolve(document) : (node ?? undefined)) as Node | undefined;
  }

  static parse(source: Source): YamlValue {
    const document = parseYaml(source);
    return new YamlValue(document, document.contents, { source, start: 0, end: 0 });
  }

  get isText(): boolean {
    return isScalar(this.node);
  }

  get isMapping(): boolean {
    return isMap(this.node);
  }

  private get isEmpty(): boolean {
    return this.node === undefined || (isScalar(this.node) && this.node.source === '' && this.node.value === null);
  }

  /** As written, so that `no` and `1.10` stay names. */
  text(): string {
    if (!isScalar(this.node) || !this.node.source) throw this.expected('some text');
    const text = this.node.source.normalize('NFC');
    if (this.node.type === 'PLAIN' && /^[‘’“”]|^\s|\s$/.test(text)) {
      throw new Mistake(
        'invalid-world',
        this.span,
        `\`${text}\` has curly quotes or an unusual space around it`,
        'use straight quotes and plain spaces',
      );
    }
    return text;
  }

  name(): string {
    if (/^[\p{L}\p{N}_-]+$/u.test(this.text())) return this.text();
    throw new Mistake(
      'invalid-world',
      this.span,
      `\`${this.text()}\` is not a name`,
      'use letters, digits, `-` and `_`; write a list as `[a, b]`',
    );
  }

  /** A path or glob from the workspace root, without slashes at its ends. */
  glob(): string {
    if (this.text().length > MAX_GLOB_LENGTH)
      throw new Mistake('limit-exceeded', this.span, `this is longer than ${MAX_GLOB_LENGTH} characters`, 'split it');
    const glob = this.text().replace(/^(?:\.?\/)+|^\.$|\/+$/g, '');
    if (glob.split('/').includes('..'))
      throw new Failure(`\`${glob}\` leaves the workspace`, 'write it from the workspace root');
    globPatterns(glob);
    return glob;
  }

  /** One value stands for a list of one. */
  list(): YamlValue[] {
    if (isSeq(this.node)) return this.node.items.map((item) => this.child(item));
    return this.isEmpty ? [] : [this];
  }

  entries(): [key: YamlValue, value: YamlValue][] {
    if (this.isEmpty) return [];
    if (!isMap(this.node)) throw this.expected('`key: value` lines');
    return this.node.items.map(({ key, value }) => [this.child(key), this.child(value, this.child(key).span)]);
  }

  /** With `problems`, an unknown key is recorded there and the others are still read. */
  fields(known: readonly string[], problems?: Problems): Map<string, YamlValue> {
    const fields = new Map<string, YamlValue>();
    for (const [key, value] of this.entries()) {
      const name = key.text();
      if (known.includes(name)) fields.set(name, value);
      else if (problems) problems.report('invalid-world', key.span, `unknown key \`${name}\``, suggestion(name, known));
      else throw new Mistake('invalid-world', key.span, `unknown key \`${name}\``, suggestion(name, known));
    }
    return fields;
  }

  data(): unknown {
    return this.node?.toJS(this.document) ?? null;
  }

  private child(node: unknown, fallback = this.span): YamlValue {
    const range = (node as Node | null)?.range;
    const span = range && range[1] > range[0] ? { source: this.span.source, start: range[0], end: range[1] } : fallback;
    return new YamlValue(this.document, node, span);
  }

  private expected(what: string): Mistake {
    const [found] = textOf(this.span).split(/[\r\n]/);
    return new Mistake(
      'invalid-world',
      this.span,
      `expected ${what}${found ? ` at \`${found}\`` : ''}`,
      'see docs/world.md',
    );
  }
}
