import { type Document, isAlias, isMap, isScalar, isSeq, type Node, parseDocument } from 'yaml';
import { Mistake, type Problems, type Source, type Span, textOf } from '../src/language/diagnostic';
import { globPatterns } from '../src/patterns/glob';
import { Failure, messageOf } from '../src/system/failure';
import { suggestion } from '../src/system/text';

const MAX_ALIASES = 100;
const MAX_DEPTH = 32;
const MAX_WORLD_SIZE = 2 ** 20;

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
    const start = { source, start: 0, end: 0 };
    const tooDeep = new RegExp(`(?:[[{]\\s*(?:\\w+:\\s*)?|[-?] +){${MAX_DEPTH}}`).exec(source.text);
    if (tooDeep || source.text.length > MAX_WORLD_SIZE) {
      const message = tooDeep ? `nesting is deeper than ${MAX_DEPTH} levels` : 'the file is larger than 1 MiB';
      throw new Mistake(
        'limit-exceeded',
        { ...start, start: tooDeep?.index ?? 0 },
        message,
        'simplify it, or split it with `include`',
      );
    }
    const document = parseDocument(source.text, { prettyErrors: false });
    const [error] = [...document.errors, ...document.warnings];
    if (error) {
      const help =
        error.code === 'TAB_AS_INDENT'
          ? 'indent with spaces'
          : 'check the indentation, and quote text that holds `:`, `#`, `*` or brackets';
      throw new Mistake('invalid-world', { source, start: error.pos[0], end: error.pos[1] }, error.message, help);
    }
    try {
      document.toJS({ maxAliasCount: MAX_ALIASES, mapAsMap: true });
    } catch (cause) {
      throw new Mistake(
        'limit-exceeded',
        start,
        messageOf(cause),
        `use at most ${MAX_ALIASES} aliases, and quote text that starts with \`*\``,
      );
    }
    return new YamlValue(document, document.contents, start);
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
