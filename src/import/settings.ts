import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { locate, type Source } from '../language/diagnostic';
import { Failure } from '../system/failure';

const MAX_DEPTH = 32;

/** A place in a settings file. Each accessor checks the shape, and what nothing reads is known afterwards. */
export class Setting {
  private readonly children = new Map<string, Setting>();

  private constructor(
    private readonly value: unknown,
    private readonly file: string,
    /** Such as `permissions.allow`. */
    readonly name: string,
  ) {}

  /** Comments and final commas are fine. Messages never quote the text, since it may hold a credential. */
  static parse(source: Source): Setting {
    const refuse = (offset: number, message: string, help: string): never => {
      const { line, column } = locate({ source, start: offset, end: offset });
      throw new Failure(`${source.name}:${line}:${column}: ${message}`, help);
    };
    if (source.text.trim() === '') refuse(0, 'the file is empty', 'name the file that holds the settings');
    const open: Set<string>[] = [];
    const enter = (offset: number): void => {
      if (open.push(new Set()) > MAX_DEPTH) refuse(offset, 'the file nests too deeply', `keep to ${MAX_DEPTH} levels`);
    };
    const leave = (): void => void open.pop();
    const visitor: JSONVisitor = {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(key, offset) {
        if (open.at(-1)?.has(key)) refuse(offset, `\`${key}\` appears twice`, 'merge the two, or the first is lost');
        open.at(-1)?.add(key);
      },
      onError(code, offset) {
        const reason = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        const help = 'check the commas and brackets; JSON needs straight double quotes and plain spaces';
        refuse(offset, `not valid JSON: ${reason.toLowerCase()}`, help);
      },
    };
    visit(source.text, visitor, { allowTrailingComma: true });
    return new Setting(parse(source.text), source.name, '');
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  at(key: string): Setting {
    if (!this.children.has(key))
      this.children.set(key, new Setting(this.fields()[key], this.file, this.name ? `${this.name}.${key}` : key));
    return this.children.get(key) as Setting;
  }

  items(): Setting[] {
    const items = this.value ?? [];
    if (!Array.isArray(items)) throw this.expected('a list');
    return items.map((item, index) => new Setting(item, this.file, `${this.name}[${index}]`));
  }

  text(fallback?: string): string {
    const text = this.value ?? fallback;
    if (typeof text !== 'string') throw this.expected('a string');
    return text.normalize('NFC');
  }

  texts(): string[] {
    return this.items().map((item) => item.text());
  }

  flag(fallback: boolean): boolean {
    const flag = this.value ?? fallback;
    if (typeof flag !== 'boolean') throw this.expected('`true` or `false`');
    return flag;
  }

  /** The names of the settings that were never asked for. */
  unread(): string[] {
    if (this.children.size === 0) return [];
    return Object.keys(this.fields())
      .filter((key) => !key.startsWith('$'))
      .flatMap((key) => this.children.get(key)?.unread() ?? this.at(key).name);
  }

  private fields(): Record<string, unknown> {
    const fields = this.value ?? {};
    if (typeof fields !== 'object' || Array.isArray(fields)) throw this.expected('an object');
    return fields as Record<string, unknown>;
  }

  private expected(what: string): Failure {
    return new Failure(
      `${this.file}: ${this.name ? `\`${this.name}\`` : 'the whole file'} must be ${what}`,
      'mend it, then import again',
    );
  }
}
