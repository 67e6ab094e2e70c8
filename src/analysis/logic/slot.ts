import { wordListPatterns } from '../../cascade/attributes';
import type { Atom, Formula } from '../../patterns/formula';
import { ANYTHING, literal, type Pattern, stepsOf } from '../../patterns/pattern';
import { WORD_END } from '../../patterns/words';
import { type Entity, NONE } from '../../query/entity';
import type { TypeInfo } from '../../query/header';
import { remembered } from '../../system/groups';
import { all, any, not, type Proposition } from './propositions';
import { LOCAL_HOSTS, namingFact, shapeOf } from './shapes';
import { Variable } from './variable';

/** Set where a context names the active entity, as opposed to leaving it to the world file. */
const IS_CHOSEN = 'is chosen';

function asFirstWord(pattern: Pattern): Pattern {
  const steps = stepsOf(pattern).map(({ source }) =>
    source === ANYTHING ? `[^${WORD_END}]*` : source.replace(WORD_END, '\ufffd'),
  );
  return steps.join('') + WORD_END + ANYTHING;
}

/** The entity in question of one type, or the active one. */
export class Slot {
  readonly variables = new Map<string, Variable>();
  private readonly formulas = new Map<string, Proposition>();

  constructor(
    readonly type: string,
    private readonly info: TypeInfo,
    private readonly isContext: boolean,
    private readonly workspace: string,
  ) {
    this.variable(namingFact(info));
  }

  get isChosen(): Proposition {
    return this.variable(IS_CHOSEN).matching([ANYTHING]);
  }

  hasId(ids: readonly string[]): Proposition {
    return this.atom({ fact: 'id', patterns: ids.map((id) => literal(id)), negated: false });
  }

  /** For paths: this one, or one below it. */
  isWithin(id: string): Proposition {
    const top = literal(id === '/' ? '' : id);
    return this.atom({ fact: 'id', patterns: [`${top}/${ANYTHING}`, top], negated: false });
  }

  hasClass(name: string): Proposition {
    return this.atom({ fact: 'class', patterns: wordListPatterns(name), negated: false });
  }

  /** Equal formulas give one and the same proposition. */
  passes(formula: Formula): Proposition {
    return remembered(this.formulas, JSON.stringify(formula), () =>
      any(formula.map((clause) => all(clause.map((atom) => this.atom(atom))))),
    );
  }

  /** What the variables describe now. Undefined for an active entity that need not be named. */
  entity(): Entity | undefined {
    const { type, info, variables } = this;
    const textOf = (fact: string): string | undefined => variables.get(fact)?.value.text;
    const [naming, isAddress] = [namingFact(info), info.ids === 'address'];
    const name = textOf(naming) as string;
    const port = isAddress && textOf('port') !== undefined ? `:${textOf('port')}` : '';
    const id = (info.wordFacts.includes(naming) ? name.split(WORD_END)[0] : name) + port;
    const facts: Record<string, string[]> = {};
    for (const [fact, { value }] of variables) {
      if (value.text === undefined || [IS_CHOSEN, 'id', ...(isAddress ? ['host', 'port'] : [])].includes(fact))
        continue;
      if (!info.wordFacts.includes(fact)) facts[fact] = value.text.split(' ');
      else if (value.text !== id + WORD_END) facts[fact] = value.text.split(WORD_END).slice(0, -1);
    }
    const isOrdinary = (id === NONE || id === '') && Object.keys(facts).length === 0;
    const isLeftOut = variables.has(IS_CHOSEN) ? textOf(IS_CHOSEN) === undefined : isOrdinary;
    return this.isContext && isLeftOut ? undefined : { type, id, facts };
  }

  /** Facts that follow from another are tests of that one. */
  private atom({ fact, patterns, negated }: Atom): Proposition {
    const naming = namingFact(this.info);
    let match: Proposition;
    if (naming === 'host' && fact === 'local') match = this.variable(naming).matching(LOCAL_HOSTS);
    else if (fact === 'id' && this.info.wordFacts.includes(naming))
      match = this.variable(naming).matching(patterns.map(asFirstWord));
    else match = this.variable(fact).matching(patterns);
    return negated ? not(match) : match;
  }

  private variable(fact: string): Variable {
    const { type, info, isContext, workspace, variables } = this;
    return remembered(variables, fact, () => new Variable(fact, shapeOf(fact, { type, info, isContext, workspace })));
  }
}
