import { Mistake, type Problems } from '../language/diagnostic';
import type { Declaration, Rule, Selector, Sheet, Tier } from '../language/syntax';
import { parseValue, rankOf, type Value } from '../language/values';
import type { Property, Vocabulary } from '../language/vocabulary';
import { suggestion } from '../system/text';
import { holdsOnlyLimits, type Layer } from './layer';
import { type Parts, partsOf } from './selectors';
import { expandShorthand } from './shorthands';

/** One selector of a rule with one of its declarations, checked against the vocabulary. */
export interface Statement {
  readonly sheet: Sheet;
  readonly rule: Rule;
  readonly selector: Selector;
  readonly parts: Parts;
  readonly declaration: Declaration;
  readonly property: Property;
  readonly value: Value;
  readonly tier: Tier;
}

function extremeRank({ syntax, direction }: Property, pick: (...ranks: number[]) => number): number | undefined {
  if (syntax.kind !== 'keyword' || direction === 'none') return undefined;
  return pick(...syntax.keywords.map((text, amount) => rankOf({ text, amount }, direction)));
}

/** Whether the value is anything but the most restrictive keyword. */
export function grants(property: Property, value: Value): boolean {
  return rankOf(value, property.direction) > (extremeRank(property, Math.min) ?? Number.POSITIVE_INFINITY);
}

/** Whether the value can lower a result. */
export function restricts(property: Property, value: Value): boolean {
  return property.direction !== 'none' && rankOf(value, property.direction) !== extremeRank(property, Math.max);
}

function propertyOf({ property: name, span }: Declaration, { subject }: Parts, vocabulary: Vocabulary): Property {
  const property = vocabulary.properties.get(name);
  if (property?.types.includes(subject.name)) return property;
  const at = { ...span, end: span.start + name.length };
  const own = [...vocabulary.properties.values()]
    .filter((each) => each.types.includes(subject.name))
    .map((each) => each.name);
  const isContext = own.length === 0 && subject.axis !== undefined;
  const isUsers = property && subject.isCustom;
  let help = suggestion(name, own);
  if (isContext) help = `\`${subject.name}\` is only context: put a target after it, as in \`${subject.name}#x file\``;
  else if (isUsers) help = `add \`properties: ${name};\` to \`@entity ${subject.name}\``;
  throw new Mistake(
    'unknown-property',
    at,
    property ? `\`${subject.name}\` has no property \`${name}\`` : `unknown property \`${name}\``,
    help,
  );
}

function tierOf(rule: Rule, parts: Parts, layer: Layer): Tier {
  const isLimit = holdsOnlyLimits(layer.role) || [...parts.contexts.keys()].some((type) => type.makesLimits);
  if (isLimit && rule.tier === 'default') {
    throw new Mistake(
      'grant-in-limit',
      rule.span,
      'this rule is a limit, so it cannot be a default',
      'move it out of `@default`',
    );
  }
  return isLimit ? 'limit' : rule.tier;
}

/** Every statement of a layer, in order. Selectors without one are passed to `checkUnused`, so their mistakes show too. */
export function statementsOf(layer: Layer, problems: Problems, checkUnused: (parts: Parts) => void): Statement[] {
  const { vocabulary } = layer;
  const statements: Statement[] = [];
  const add = (sheet: Sheet, rule: Rule, selector: Selector, parts: Parts, declaration: Declaration): void => {
    const property = propertyOf(declaration, parts, vocabulary);
    const value = parseValue(declaration, property.syntax);
    const tier = tierOf(rule, parts, layer);
    if (tier === 'limit' && !restricts(property, value)) {
      const help = 'limits only lower the result; grant it in an ordinary rule of the policy';
      throw new Mistake(
        'grant-in-limit',
        declaration.span,
        `\`${property.name}: ${value.text}\` cannot be a limit`,
        help,
      );
    }
    statements.push({ sheet, rule, selector, parts, declaration, property, value, tier });
  };
  for (const sheet of layer.sheets) {
    for (const rule of sheet.rules) {
      for (const selector of rule.selectors) {
        const parts = problems.attempt('invalid-selector', selector.span, () => partsOf(selector, vocabulary));
        if (!parts) continue;
        const before = statements.length;
        for (const declaration of rule.declarations) {
          problems.attempt('invalid-value', declaration.span, () => {
            const shorthand = vocabulary.shorthands.get(declaration.property);
            if (!shorthand) return add(sheet, rule, selector, parts, declaration);
            for (const [each, expanded] of expandShorthand(shorthand, selector, declaration)) {
              add(sheet, rule, each, partsOf(each, vocabulary), expanded);
            }
          });
        }
        if (statements.length === before) problems.attempt('invalid-selector', selector.span, () => checkUnused(parts));
      }
    }
  }
  return statements;
}
