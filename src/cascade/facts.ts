import { posix } from 'node:path';
import type { DeclaredEntity } from '../../world/world';
import { Mistake, type Problems } from '../language/diagnostic';
import type { Compound, Fact } from '../language/syntax';
import { type EntityType, subjectOf, type Vocabulary } from '../language/vocabulary';
import { parseAddress } from '../patterns/hosts';
import { literal, matches } from '../patterns/pattern';
import { quote } from '../patterns/quoting';
import { entityName } from '../query/entity';
import { addTo } from '../system/groups';
import { suggestion } from '../system/text';
import { inTemplate } from './attributes';
import { readId } from './ids';
import type { Layer } from './layer';
import { typeOf } from './selectors';

/** Whether an attribute only says again what the id does. */
function restates(id: string, type: EntityType | undefined, name: string, value: string): boolean {
  if (type?.ids === 'address')
    return Object.entries(parseAddress(id) ?? {}).some((part) => part.join() === `${name},${value}`);
  const source = type?.attributes.get(name)?.source;
  if (typeof source !== 'object') return false;
  return matches(inTemplate(source, literal(value)), type?.ids === 'path' ? posix.resolve('/', id) : id);
}

function factOf({ type, id, classes, attributes: all, span }: DeclaredEntity, { types }: Vocabulary): Fact {
  const attributes = Object.fromEntries(
    Object.entries(all).filter(([name, value]) => !restates(id, types.get(type), name, value)),
  );
  const compound: Compound = {
    type,
    tests: [{ kind: 'id', raw: quote(id), span }],
    isChild: false,
    text: `${type}#${id}`,
    span,
  };
  return { selector: { compounds: [compound], span }, classes, attributes, isVocabulary: false };
}

/** What one layer knows about entities. Selectors are rewritten with it, so facts never cross into another layer. */
export class FactIndex {
  readonly all: Fact[] = [];
  /** Keyed by type, then `.class` or `[attribute]`. */
  private readonly facts = new Map<string, Map<string, Fact[]>>();
  private readonly declared = new Map<string, DeclaredEntity[]>();
  private readonly byName: ReadonlyMap<string, DeclaredEntity>;
  private readonly named = new Map<string, string[]>();
  private readonly children = new Map<string, DeclaredEntity[]>();

  constructor(
    private readonly layer: Layer,
    problems: Problems,
  ) {
    this.byName = new Map(layer.entities.map((entity) => [entityName(entity), entity]));
    for (const entity of layer.entities) addTo(this.declared, entity.type, entity);
    for (const fact of [...layer.facts, ...layer.entities.map((entity) => factOf(entity, layer.vocabulary))]) {
      problems.attempt('invalid-world', fact.selector.span, () => this.add(fact));
    }
    for (const entity of layer.entities) problems.attempt('invalid-world', entity.span, () => this.adopt(entity));
  }

  withClass(type: EntityType, name: string): readonly Fact[] {
    return this.of(type).get(`.${name}`) ?? [];
  }

  withAttribute(type: EntityType, name: string): readonly Fact[] {
    return this.of(type).get(`[${name}`) ?? [];
  }

  classNames(type: EntityType): string[] {
    return [...new Set([...type.classes, ...this.names(type, '.')])];
  }

  attributeNames(type: EntityType): string[] {
    const declared = [...type.attributes.values()].filter((each) => !each.isInternal).map((each) => each.name);
    return [...new Set([...declared, ...this.names(type, '[')])];
  }

  /** `chosen` counts those that the world file names only as the active one. */
  declaredIds(type: string, { chosen = true } = {}): string[] {
    return (this.declared.get(type) ?? []).filter(({ isChoice }) => chosen || !isChoice).map(({ id }) => id);
  }

  /** The ids that `@facts` spell out. */
  idsInVocabulary(type: string): readonly string[] {
    return this.named.get(type) ?? [];
  }

  /** The entities that have this one as a parent, however remotely. */
  descendants(type: string, id: string): DeclaredEntity[] {
    const found = new Set(this.children.get(`${type}#${id}`));
    for (const each of found) for (const child of this.children.get(`${each.type}#${each.id}`) ?? []) found.add(child);
    return [...found];
  }

  private of(type: EntityType): Map<string, Fact[]> {
    const { name } = subjectOf(type, this.layer.vocabulary);
    const key = type.ids === 'path' ? name : type.name;
    if (!this.facts.has(key)) this.facts.set(key, new Map());
    return this.facts.get(key) as Map<string, Fact[]>;
  }

  private names(type: EntityType, sigil: string): string[] {
    return [...this.of(type).keys()].filter((key) => key.startsWith(sigil)).map((key) => key.slice(1));
  }

  private add(fact: Fact): void {
    const target = fact.selector.compounds.at(-1) as Compound;
    const type = typeOf(target, this.layer.vocabulary);
    for (const test of fact.isVocabulary ? target.tests : [])
      if (test.kind === 'id') addTo(this.named, type.name, readId(test, type).id);
    for (const name of fact.classes) addTo(this.of(type), `.${name}`, fact);
    for (const name of Object.keys(fact.attributes)) {
      const attribute = type.attributes.get(name);
      if (attribute && (typeof attribute.source === 'object' || attribute.isInternal || type.ids === 'address')) {
        const message = `the \`${name}\` of a \`${type.name}\` is built in, and cannot be changed`;
        throw new Mistake('redefinition', fact.selector.span, message, 'give the attribute another name');
      }
      addTo(this.of(type), `[${name}`, fact);
    }
    this.all.push(fact);
  }

  private adopt(entity: DeclaredEntity): void {
    const { types } = this.layer.vocabulary;
    // A path already says what holds it.
    if (entity.parent === undefined || types.get(entity.type)?.ids === 'path') return;
    const holders = [...types.values()].filter((type) => type.name === entity.type || type.contains === entity.type);
    const { parent: name } = entity;
    const parent = holders
      .map(
        (holder) =>
          this.byName.get(`${holder.name}#${name}`) ??
          (name.startsWith(`${holder.name}#`) ? this.byName.get(name) : undefined),
      )
      .find(Boolean);
    if (!parent) {
      const candidates = holders.flatMap((type) => this.declared.get(type.name) ?? []);
      const other = this.layer.entities.find((each) => [each.id, entityName(each)].includes(name));
      const help =
        other && types.get(other.type)?.isCustom
          ? `add \`contains: ${entity.type};\` to \`@entity ${other.type}\``
          : suggestion(entity.parent, candidates.map(entityName));
      throw new Mistake(
        'invalid-world',
        entity.span,
        `no entity \`${entity.parent}\` can hold a \`${entity.type}\``,
        help,
      );
    }
    if ([entity, ...this.descendants(entity.type, entity.id)].some((each) => entityName(each) === entityName(parent))) {
      throw new Mistake('invalid-world', entity.span, `\`${entity.id}\` is its own ancestor`, 'remove one `parent`');
    }
    addTo(this.children, `${parent.type}#${parent.id}`, entity);
  }
}
