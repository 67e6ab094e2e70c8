import { Mistake, type Span } from '../language/diagnostic';
import type { AttributeTest, ClassTest, Compound, Fact, IdTest, PseudoTest, Selector, Test } from '../language/syntax';
import { type EntityType, subjectOf } from '../language/vocabulary';
import { allOf, anyOf, atom, type Formula, holds, NEVER, not } from '../patterns/formula';
import { literal, matches, type Pattern } from '../patterns/pattern';
import { quote } from '../patterns/quoting';
import { remembered } from '../system/groups';
import { nearest, suggestion } from '../system/text';
import { attributePatterns, pseudoPatterns, wordListPatterns } from './attributes';
import type { FactIndex } from './facts';
import { anyFolder, asFiles, type Folders, filesBelow, foldersMatching, inside, sameFolder } from './folders';
import { absolutePath, absolutePatterns, addressFormula, covering, type PathReading, pathId, readId } from './ids';
import type { Layer, Site } from './layer';
import { typeOf } from './selectors';
import { checkId, type Mention } from './spelling';

/** A simple test passes if the entity's own fact matches, or if the entity is one that a listed fact is about. */
interface Meaning {
  readonly own?: readonly [fact: string, patterns: readonly Pattern[]];
  readonly facts: readonly Fact[];
}

const RESTRICTION: PathReading = { kind: 'restriction' };

/** Gives compounds their meaning, as formulas over an entity's facts, and refuses every name that it does not know. */
export class Formulas {
  readonly mentions: Mention[] = [];
  private readonly ofFacts = new Map<Fact, Formula>();
  private readonly begun = new Set<Fact>();
  private readonly failures = new Map<Fact, unknown>();

  constructor(
    private readonly layer: Layer,
    private readonly index: FactIndex,
    private readonly site: Site,
  ) {}

  /** A target, with the containers before it. */
  ofChain(chain: readonly Compound[], reading: PathReading = RESTRICTION): Formula {
    const target = chain.at(-1) as Compound;
    const type = this.typeOf(target);
    if (chain.length === 1) return this.ofCompound(target, type, reading);
    if (type.ids !== 'path') return allOf(chain.map((each) => this.ofCompound(each, this.typeOf(each), reading)));
    if (type.contains) return filesBelow(this.foldersOfChain(chain));
    return allOf([
      asFiles(inside(this.foldersOfChain(chain.slice(0, -1)), target.isChild)),
      this.ofCompound(target, type, reading),
    ]);
  }

  ofFact(fact: Fact): Formula {
    if (this.failures.has(fact)) throw this.failures.get(fact);
    return remembered(this.ofFacts, fact, () => {
      const { span } = fact.selector;
      if (this.begun.has(fact))
        throw new Mistake(
          'invalid-world',
          span,
          'this fact depends on itself',
          'select by something that it does not add',
        );
      this.begun.add(fact);
      try {
        return this.ofFactSelector(fact.selector);
      } catch (error) {
        this.failures.set(fact, error);
        throw error;
      }
    });
  }

  private ofFactSelector({ compounds }: Selector): Formula {
    const type = this.typeOf(compounds.at(-1) as Compound);
    for (const holder of compounds.slice(0, -1)) {
      if (this.typeOf(holder, type).contains) continue;
      throw new Mistake('invalid-selector', holder.span, 'a fact cannot depend on context', 'select one entity');
    }
    return this.ofChain(compounds);
  }

  private typeOf(compound: Compound, around?: EntityType): EntityType {
    return typeOf(compound, this.layer.vocabulary, around);
  }

  private ofCompound(compound: Compound, type: EntityType, reading: PathReading): Formula {
    if (type.contains && type.ids === 'path') return filesBelow(this.foldersOf(compound, type));
    const own = allOf(compound.tests.map((test) => this.ofTest(test, type, reading)));
    return type.contains ? this.heldBy(own, type) : own;
  }

  /** The declared entities inside the declared containers that pass. */
  private heldBy(test: Formula, container: EntityType): Formula {
    if (test[0]?.length === 0) return test;
    const subject = subjectOf(container, this.layer.vocabulary).name;
    const held = this.index
      .declaredIds(container.name)
      .filter((id) => holds(test, (fact, pattern) => fact === 'id' && matches(pattern, id)))
      .flatMap((id) => this.index.descendants(container.name, id));
    return atom(
      'id',
      held.filter((each) => each.type === subject).map((each) => literal(each.id)),
    );
  }

  private ofTest(test: Test, type: EntityType, reading: PathReading): Formula {
    if (test.kind === 'id') return this.ofId(test, type, reading);
    if ('options' in test) {
      // Leaving a path out of a grant restricts it, under every name.
      const inner = test.kind === 'not' && reading.kind === 'grant' ? RESTRICTION : reading;
      const options = test.options.map((option) => {
        const optionType = this.typeOf(option, type);
        if (optionType === type && type.ids !== 'path')
          return allOf(option.tests.map((each) => this.ofTest(each, type, inner)));
        return this.ofCompound(option, optionType, inner);
      });
      return test.kind === 'is' ? anyOf(options) : not(anyOf(options));
    }
    const { own, facts } = this.meaningOf(test, type);
    const listed = facts.map((fact) => (type.contains ? this.ofOwnTests(fact, type) : this.ofFact(fact)));
    return anyOf([own ? atom(...own) : NEVER, ...listed]);
  }

  private ofOwnTests(fact: Fact, type: EntityType): Formula {
    return allOf(
      (fact.selector.compounds.at(-1) as Compound).tests.map((test) => this.ofTest(test, type, RESTRICTION)),
    );
  }

  private ofId(test: IdTest, type: EntityType, reading: PathReading): Formula {
    const { id, classes } = readId(test, type);
    const { span } = test;
    if (type.ids === 'path') return atom('id', covering(literal(pathId(id, span), this.site.ignoreCase)));
    if (type.ids === 'absolute-path')
      return atom('id', absolutePatterns(absolutePath(id, span, this.site.home), this.site, reading));
    if (type.ids === 'address') return addressFormula(id, span);
    const unknown = classes.find(({ name }) => !this.index.classNames(type).includes(name));
    if (unknown) {
      const help = `a dot starts a class; if it is part of the name, write \`${type.name}#${quote(test.raw)}\``;
      const near = nearest(unknown.name, this.index.classNames(type));
      throw new Mistake(
        'unknown-class',
        span,
        `unknown class \`${unknown.name}\``,
        near ? `did you mean \`${near}\`?` : help,
      );
    }
    this.mention(type, id, span);
    const ids = [
      id,
      ...this.index
        .descendants(type.name, id)
        .filter((each) => each.type === type.name)
        .map((each) => each.id),
    ];
    return allOf([
      atom(
        'id',
        ids.map((each) => literal(each)),
      ),
      ...classes.map((each) => this.ofTest(each, type, reading)),
    ]);
  }

  private mention(type: EntityType, id: string, span: Span): void {
    if (type.axis) this.mentions.push({ of: type.name, name: id, span });
    if (type.spelling === 'checked') checkId(type.name, id, span, this.index);
  }

  private meaningOf(test: ClassTest | AttributeTest | PseudoTest, type: EntityType): Meaning {
    if (test.kind === 'attribute') return this.meaningOfAttribute(test, type);
    const { name, span } = test;
    if (test.kind === 'class') {
      const facts = this.index.withClass(type, name);
      if (type.classes.includes(name)) return { own: ['class', wordListPatterns(name)], facts };
      if (facts.length > 0) return { facts };
      throw new Mistake(
        'unknown-class',
        span,
        `unknown class \`${name}\` of \`${type.name}\``,
        suggestion(name, this.index.classNames(type)),
      );
    }
    const pseudo = type.pseudoClasses.get(name);
    if (!pseudo) {
      const help = suggestion(name, ['is', 'not', ...type.pseudoClasses.keys()]);
      throw new Mistake('unknown-pseudo-class', span, `\`${type.name}\` has no \`:${name}\``, help);
    }
    if (pseudo.argument === 'name' && test.argument !== '') {
      this.mentions.push({
        of: `${type.name}:${name}`,
        name: test.argument.normalize('NFC'),
        among: pseudo.among,
        span,
      });
    }
    return { own: [pseudo.fact, pseudoPatterns(test, pseudo, type, this.site.ignoreCase)], facts: [] };
  }

  private meaningOfAttribute(test: AttributeTest, type: EntityType): Meaning {
    const { name, span } = test;
    const attribute = type.attributes.get(name);
    const stated = this.index.withAttribute(type, name);
    if (attribute ? attribute.isInternal && this.layer.role !== 'protection' : stated.length === 0) {
      const known = this.index.attributeNames(type);
      const help = known.length > 0 ? suggestion(name, known) : `select it by id: \`${type.name}#…\``;
      throw new Mistake('unknown-attribute', span, `\`${type.name}\` has no attribute \`${name}\``, help);
    }
    const own = attributePatterns(test, attribute, type, this.site.ignoreCase);
    if (own[0] === 'id' && test.operator === '=' && !test.ignoreCase && own[1][0] === literal(test.value))
      this.mention(type, test.value, span);
    const facts = stated.filter((fact) => own[1].some((pattern) => matches(pattern, fact.attributes[name] as string)));
    if (attribute && attribute.source !== 'facts') return { own, facts };
    if (attribute && facts.length === 0) {
      const values = new Set(stated.map((fact) => fact.attributes[name] as string));
      throw new Mistake('invalid-value', span, `unknown ${name} \`${test.value}\``, suggestion(test.value, values));
    }
    return { facts };
  }

  private foldersOfChain(chain: readonly Compound[]): Folders {
    let folders: Folders | undefined;
    for (const compound of chain) {
      const own = this.foldersOf(compound, this.typeOf(compound));
      folders = folders ? sameFolder(inside(folders, compound.isChild), own) : own;
    }
    return folders ?? [];
  }

  private foldersOf(compound: Compound, type: EntityType): Folders {
    if (!type.contains) return anyFolder(this.ofCompound(compound, type, RESTRICTION));
    return compound.tests.map((test) => this.foldersOfTest(test, type)).reduce(sameFolder, anyFolder());
  }

  private foldersOfTest(test: Test, type: EntityType): Folders {
    if (test.kind === 'id')
      return foldersMatching([literal(pathId(readId(test, type).id, test.span), this.site.ignoreCase)], true);
    if (test.kind === 'is') return test.options.flatMap((option) => this.foldersOf(option, this.typeOf(option, type)));
    if ('options' in test) return anyFolder(this.ofTest(test, type, RESTRICTION));
    const { own, facts } = this.meaningOf(test, type);
    const listed = facts.flatMap((fact) => {
      const formula = this.ofFact(fact);
      const { compounds } = fact.selector;
      return this.typeOf(compounds.at(-1) as Compound).contains ? this.foldersOfChain(compounds) : anyFolder(formula);
    });
    if (!own) return listed;
    return [...listed, ...(own[0] === 'id' ? foldersMatching(own[1]) : anyFolder(atom(...own)))];
  }
}
