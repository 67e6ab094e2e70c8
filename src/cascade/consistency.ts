import { Mistake, type Problems } from '../language/diagnostic';
import type { Compound } from '../language/syntax';
import { type Formula, holds } from '../patterns/formula';
import { intersectAll } from '../patterns/intersect';
import { isShippedName } from '../system/shipped';
import type { FactIndex } from './facts';
import type { Formulas } from './formulas';
import { covering } from './ids';
import type { Layer } from './layer';
import { typeOf } from './selectors';

/** An id covers all below it, but a fact about `file#/a.py` is not meant for a `/a.py/b.c`. */
function namedPaths(formula: Formula): Formula {
  return formula.map((clause) =>
    clause.map((each) => {
      const below = new Set(each.negated ? [] : each.patterns.flatMap((pattern) => covering(pattern).slice(1)));
      return { ...each, patterns: each.patterns.filter((pattern) => !below.has(pattern)) };
    }),
  );
}

function overlap(formula: Formula, builtIn: Formula): boolean {
  const theirs = builtIn.flat().flatMap(({ patterns }) => patterns);
  return holds(formula, (fact, pattern) => fact === 'id' && intersectAll([pattern], theirs).length > 0);
}

/** Facts that no rule uses must make sense too, and a world file cannot contradict the vocabulary. */
export function checkFacts({ vocabulary }: Layer, index: FactIndex, formulas: Formulas, problems: Problems): void {
  const builtIn = index.all.filter((fact) => fact.isVocabulary && isShippedName(fact.selector.span.source.name));
  for (const fact of index.all) {
    if (builtIn.includes(fact)) continue;
    const { compounds, span } = fact.selector;
    problems.attempt('invalid-world', span, () => {
      const formula = formulas.ofFact(fact);
      const stated = typeOf(compounds.at(-1) as Compound, vocabulary).contains ? formula : namedPaths(formula);
      for (const [name, value] of Object.entries(fact.attributes)) {
        const other = builtIn.find(
          (each) =>
            Object.hasOwn(each.attributes, name) &&
            each.attributes[name] !== value &&
            overlap(stated, formulas.ofFact(each)),
        );
        if (!other) continue;
        const message = `this would change the built-in fact \`${name}: ${other.attributes[name]}\``;
        throw new Mistake('redefinition', span, message, 'select fewer entities, or use another attribute');
      }
    });
  }
}
