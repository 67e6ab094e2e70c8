import { dirname, resolve } from 'node:path';
import { type CompletionItem, CompletionItemKind as Kind, type Range } from 'vscode-languageserver';
import { listFolder } from '../../world/listing';
import { expandHome } from '../../world/paths';
import type { LoweredLayer } from '../cascade/lower';
import { presetNames } from '../language/imports';
import type { EntityType } from '../language/vocabulary';
import type { Checked } from '../load/compile';
import { idText } from '../patterns/quoting';
import { type Cursor, cursorAt } from './cursor';
import { commandNames, flagNames } from './programs';
import { AT_RULES, propertiesOf, pseudoClassesOf, STEPS, VERDICTS, type Word } from './words';

const MAX_PATHS = 500;

interface Offer extends Word {
  readonly kind: Kind;
  readonly insert?: string;
}

const offers = (kind: Kind, words: Iterable<Word | string>, suffix = ''): Offer[] =>
  Array.from(words, (word) => (typeof word === 'string' ? { name: word } : word)).map(({ name, description }) => ({
    name,
    description,
    kind,
    insert: name + suffix,
  }));

/** The entries of the folder that a half-typed path is in, each spelled out as far as it was typed. */
function paths(typed: string, folderOf: (typed: string) => string, onlyFolders = false): Offer[] {
  const start = typed.slice(0, typed.lastIndexOf('/') + 1);
  return (listFolder(folderOf(start)) ?? [])
    .filter((entry) => (start + entry.name).startsWith(typed) && !(onlyFolders && entry.isFile()))
    .slice(0, MAX_PATHS)
    .map((entry) => ({ name: start + entry.name, kind: entry.isDirectory() ? Kind.Folder : Kind.File }));
}

class Completer {
  private readonly layer: LoweredLayer;

  constructor(
    private readonly known: Checked,
    private readonly cursor: Cursor,
    private readonly file: string,
  ) {
    this.layer = known.layers[0] as LoweredLayer;
  }

  /** The first form that the statement ends in decides. Its last group is what an offer replaces. */
  complete(): [typed: string, Offer[]] {
    const { statement, atRule, subject } = this.cursor;
    const forms: [RegExp, (...groups: string[]) => Offer[] | undefined][] = [
      [/^@([\w-]*)$/, () => offers(Kind.Keyword, AT_RULES, ' ')],
      [/^@import\s*["']([^"']*)$/, (typed) => this.imports(typed)],
      [
        /(\w+)\(\s*["']([^"']*)$/,
        (verb, typed) => (atRule === 'examples' ? this.stepArguments(verb, typed) : undefined),
      ],
      [/(?:^|[\s:,])(\w*)$/, () => (atRule === 'examples' ? this.exampleWords() : undefined)],
      [/^([\w-]+)\s*:(?:[^"']*[\s,])?\s*([\w-]*)$/, (property) => subject && this.values(property)],
      [/\[\s*([\w-]+)\s*[~^$*]?=\s*["']?([^"'\]]*)$/, (name, typed) => this.attributeValues(name, typed)],
      [/\[\s*([\w-]*)$/, () => this.attributes()],
      [/:(?!is\(|not\()([\w-]+)\(\s*["']?([^"')]*)$/, (name, typed) => this.pseudoArguments(name, typed)],
      [/#["']([^"']*)$/, (typed) => this.ids(typed)],
      [/#([^\s,:[\]()"']*)$/, (typed) => this.bareIds(typed)],
      [/^(?:[^"']|"[^"]*"|'[^']*')*["']([^"']*)$/, () => []],
      [/\.([\w-]*)$/, () => this.classes()],
      [/:([\w-]*)$/, () => offers(Kind.Function, pseudoClassesOf(this.cursor.type), '(')],
      [/(?:^|[\s,>(])([\w-]*)$/, (typed) => this.names(typed === statement)],
    ];
    for (const [form, offer] of forms) {
      const groups = form.exec(statement)?.slice(1);
      const found = groups && offer(...groups);
      if (found) return [groups.at(-1) as string, found];
    }
    return ['', []];
  }

  private names(startsStatement: boolean): Offer[] {
    const { vocabulary } = this.layer.layer;
    const { subject, atRule } = this.cursor;
    if (atRule === 'entity' || atRule === 'property' || atRule === 'shorthand') return [];
    const properties = subject && startsStatement ? propertiesOf(subject, vocabulary) : [];
    return [...offers(Kind.Property, properties, ': '), ...offers(Kind.Class, vocabulary.types.values())];
  }

  private exampleWords(): Offer[] {
    return this.cursor.statement.includes(':')
      ? offers(Kind.Function, STEPS, '("')
      : offers(Kind.Keyword, VERDICTS, ': ');
  }

  private stepArguments(verb: string, typed: string): Offer[] {
    if (verb === 'call') return offers(Kind.Value, this.layer.index.declaredIds('tool'));
    if (verb === 'run') return offers(Kind.Value, commandNames(typed));
    return verb === 'fetch' ? [] : this.workspacePaths(typed);
  }

  private imports(typed: string): Offer[] {
    const files = paths(typed, (start) => resolve(dirname(this.file), start));
    const sheets = files.filter(({ name, kind }) => kind === Kind.Folder || name.endsWith('.umw'));
    return [...offers(Kind.Module, presetNames()), ...sheets];
  }

  private values(name: string): Offer[] | undefined {
    const syntax = this.layer.layer.vocabulary.properties.get(name)?.syntax;
    if (!syntax) return name === 'justification' ? [] : undefined;
    if (syntax.kind === 'keyword') return offers(Kind.EnumMember, syntax.keywords);
    if (syntax.kind === 'set') return syntax.of === 'name' ? this.itemsOf(name) : [];
    const digits = /\d+$/.exec(this.cursor.statement)?.[0];
    const units = syntax.kind === 'quantity' && digits ? Object.keys(syntax.units).filter(Boolean) : [];
    return offers(
      Kind.Unit,
      units.map((unit) => digits + (unit.endsWith('b') ? unit.toUpperCase().replace('I', 'i') : unit)),
    );
  }

  private itemsOf(property: string | undefined): Offer[] {
    const claims = this.known.layers.flatMap((layer) => layer.claims).filter((each) => each.property.name === property);
    return offers(Kind.Value, new Set(claims.flatMap(({ value }) => value.items ?? [])));
  }

  private classes(): Offer[] {
    const { type } = this.cursor;
    return type ? offers(Kind.EnumMember, this.layer.index.classNames(type)) : [];
  }

  private attributes(): Offer[] {
    const { type } = this.cursor;
    const names = type ? this.layer.index.attributeNames(type) : [];
    return offers(
      Kind.Field,
      names.map((name) => type?.attributes.get(name) ?? name),
    );
  }

  private attributeValues(name: string, typed: string): Offer[] {
    const { type, statement } = this.cursor;
    if (!type) return [];
    const source = type.attributes.get(name)?.source;
    if (typeof source === 'object' && source.before === '/') return this.workspacePaths(typed, type);
    if (typeof source === 'object' && source.before === '') return this.ids(typed);
    if (type.name === 'exec' && name === 'flags') return offers(Kind.Value, flagNames(statement));
    return offers(
      Kind.Value,
      new Set(this.layer.index.withAttribute(type, name).map((fact) => fact.attributes[name] as string)),
    );
  }

  private pseudoArguments(name: string, typed: string): Offer[] {
    const pseudo = this.cursor.type?.pseudoClasses.get(name);
    if (pseudo?.argument === 'glob') return this.workspacePaths(typed, this.cursor.type);
    return pseudo?.argument === 'words' ? offers(Kind.Value, commandNames(typed)) : this.itemsOf(pseudo?.among);
  }

  private workspacePaths(typed: string, type?: EntityType): Offer[] {
    return paths(typed, (start) => `${this.known.site.workspace}/${start}`, type?.contains !== undefined);
  }

  private ids(typed: string): Offer[] {
    const { type } = this.cursor;
    if (!type) return [];
    if (type.ids === 'path') return this.workspacePaths(typed || '/', type);
    if (type.ids === 'absolute-path') return paths(typed || '~/', (start) => expandHome(start, this.known.site.home));
    const mentioned = this.layer.mentions
      .filter(({ of, name }) => of === type.name && name !== typed)
      .map(({ name }) => name);
    const programs = type.name === 'exec' ? commandNames('') : [];
    return offers(Kind.Value, new Set([...this.layer.index.declaredIds(type.name), ...mentioned, ...programs]));
  }

  private bareIds(typed: string): Offer[] | undefined {
    const isName = this.cursor.type?.ids === 'name';
    if (isName && typed.includes('.')) return undefined;
    return this.ids(typed).map((offer) => ({ ...offer, insert: idText(offer.name, isName ? 'name' : 'place') }));
  }
}

/** What could be written at an offset. `rangeBefore` gives the range of so many characters before it. */
export function completionsAt(
  known: Checked,
  { path, text }: { path: string; text: string },
  offset: number,
  rangeBefore: (length: number) => Range,
): CompletionItem[] {
  const cursor = cursorAt(text, offset, known.own.vocabulary);
  if (!cursor) return [];
  const [typed, found] = new Completer(known, cursor, path).complete();
  return found.map(({ name, description, kind, insert = name }) => ({
    label: name,
    kind,
    documentation: description ? { kind: 'markdown', value: description } : undefined,
    textEdit: { range: rangeBefore(typed.length), newText: insert },
  }));
}
