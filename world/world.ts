import { dirname, resolve } from 'node:path';
import type { Problems, Source, Span } from '../src/language/diagnostic';
import { Mistake } from '../src/language/diagnostic';
import { checkTrail, type Reader } from '../src/language/imports';
import { parseSelectorText } from '../src/language/selectors';
import type { Fact } from '../src/language/syntax';
import { YamlValue } from './yaml';

export interface DeclaredEntity {
  readonly type: string;
  readonly id: string;
  readonly classes: readonly string[];
  readonly attributes: Readonly<Record<string, string>>;
  /** An id, or `type#id`. */
  readonly parent?: string;
  /** For a tool: what its arguments stand for, as the catalogue reads it. */
  readonly effects?: unknown;
  /** Whether it is named only as the active one. */
  readonly isChoice?: boolean;
  readonly span: Span;
}

/** Picks the files that an exported database lists. */
interface Discovery {
  /** From the workspace root. */
  readonly root: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

export interface World {
  readonly entities: DeclaredEntity[];
  readonly overrides: Fact[];
  /** The active id, by type. */
  readonly active: Record<string, string>;
  readonly discover: Discovery[];
  /** Additions to the catalogue of programs, as it reads them. */
  readonly programs: Record<string, { readonly description: unknown; readonly span: Span }>;
}

const ACTIVE_KEYS = ['mode', 'principal', 'inferencer', 'harness'];
const LIST_KEYS: Readonly<Record<string, string>> = { modes: 'mode', tools: 'tool' };
const KEYS = [...ACTIVE_KEYS, ...Object.keys(LIST_KEYS), 'entities', 'include', 'overrides', 'discover', 'programs'];
const ENTITY_KEYS = ['classes', 'attributes', 'parent', 'effects'];

function factsOf(fields: ReadonlyMap<string, YamlValue>): Pick<Fact, 'classes' | 'attributes'> {
  const classes =
    fields
      .get('classes')
      ?.list()
      .map((item) => item.name()) ?? [];
  const attributes =
    fields
      .get('attributes')
      ?.entries()
      .map(([key, value]) => [key.name(), value.text()]) ?? [];
  return { classes, attributes: Object.fromEntries(attributes) };
}

/** An id alone, or a mapping. `type` is known under a shorthand, and the id is where a `key` gives it. */
function entityOf(value: YamlValue, type?: string, key?: YamlValue): DeclaredEntity {
  if (type && !key && value.isText) return { type, id: value.text(), classes: [], attributes: {}, span: value.span };
  const fields = value.fields([...(type ? [] : ['type']), ...(key ? [] : ['id']), ...ENTITY_KEYS]);
  const required = (key: string): string => {
    const field = fields.get(key);
    if (!field) throw new Mistake('invalid-world', value.span, `this entity has no \`${key}\``, `add \`${key}: …\``);
    return field.text();
  };
  const entity = {
    type: type ?? required('type'),
    id: key?.text() ?? required('id'),
    ...factsOf(fields),
    span: (key ?? value).span,
  };
  const effects = fields.get('effects');
  if (effects && entity.type !== 'tool')
    throw new Mistake('invalid-world', effects.span, 'only a tool has `effects`', 'remove it');
  return { ...entity, parent: fields.get('parent')?.text(), effects: effects?.data() };
}

function discoveryOf(value: YamlValue): Discovery {
  const fields = value.fields(['root', 'include', 'exclude']);
  const globs = (key: string): string[] =>
    fields
      .get(key)
      ?.list()
      .map((item) => item.glob()) ?? [];
  return { root: fields.get('root')?.glob() ?? '', include: globs('include'), exclude: globs('exclude') };
}

class WorldReader {
  readonly world: World = { entities: [], overrides: [], active: {}, discover: [], programs: {} };
  private readonly finished = new Set<string>();

  constructor(
    private readonly read: Reader,
    private readonly problems: Problems,
  ) {}

  file(source: Source, trail: readonly Source[]): void {
    this.problems.attempt('invalid-world', { source, start: 0, end: 0 }, () => {
      const root = YamlValue.parse(source);
      const fields = root.fields(KEYS, this.problems);
      // What a file says itself wins over what it includes.
      const keys = [...fields.keys()].sort((left, right) => Number(right === 'include') - Number(left === 'include'));
      for (const key of keys) {
        const value = fields.get(key) as YamlValue;
        this.problems.attempt('invalid-world', value.span, () => this.field(key, value, [...trail, source]));
      }
    });
    this.finished.add(source.path);
  }

  private each(values: readonly YamlValue[], visit: (value: YamlValue) => void): void {
    for (const value of values) this.problems.attempt('invalid-world', value.span, () => visit(value));
  }

  private field(key: string, value: YamlValue, trail: readonly Source[]): void {
    const { entities, active, discover, programs } = this.world;
    if (ACTIVE_KEYS.includes(key)) {
      const entity = entityOf(value, key);
      entities.push({ ...entity, isChoice: value.isText });
      active[key] = entity.id;
    } else if (key === 'include') this.each(value.list(), (item) => this.include(item, trail));
    else if (key === 'discover') this.each(value.list(), (item) => discover.push(discoveryOf(item)));
    else if (key === 'programs')
      for (const [name, entry] of value.entries())
        programs[name.text()] = { description: entry.data(), span: name.span };
    else if (key === 'overrides')
      for (const [selector, added] of value.entries()) this.each([added], () => this.override(selector, added));
    else if (key in LIST_KEYS && value.isMapping && !value.entries().some(([name]) => name.text() === 'id'))
      for (const [id, entry] of value.entries())
        this.each([entry], () => entities.push(entityOf(entry, LIST_KEYS[key], id)));
    else this.each(value.list(), (item) => entities.push(entityOf(item, LIST_KEYS[key])));
  }

  private override(selectors: YamlValue, added: YamlValue): void {
    const facts = factsOf(added.fields(['classes', 'attributes']));
    for (const selector of parseSelectorText(selectors.text(), selectors.span)) {
      this.world.overrides.push({ selector, ...facts, isVocabulary: false });
    }
  }

  private include(value: YamlValue, trail: readonly Source[]): void {
    const path = resolve(dirname(value.span.source.path), value.text());
    if (this.finished.has(path)) return;
    const source = this.read(path);
    if (!source)
      throw new Mistake(
        'missing-import',
        value.span,
        `cannot find \`${value.text()}\``,
        'name a file, relative to this one',
      );
    checkTrail(trail, source, value.span);
    this.file(source, trail);
  }
}

/** A world file with all that it includes. Its mistakes go to `problems`. */
export function parseWorld(source: Source, read: Reader, problems: Problems): World {
  const reader = new WorldReader(read, problems);
  reader.file(source, []);
  const { world } = reader;
  const [lone, second] = new Set(world.entities.filter(({ type }) => type === 'mode').map(({ id }) => id));
  if (lone !== undefined && second === undefined) world.active.mode ??= lone;
  return world;
}
