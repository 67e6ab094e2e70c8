import type { Property } from '../../language/vocabulary';
import type { Formula } from '../../patterns/formula';
import type { Meaning, Subject } from '../meaning';
import type { Translator } from '../translator';
import type { Change, Doubt } from './change';

function definitionOf(name: string, { vocabulary }: Subject): string | undefined {
  const property = vocabulary.properties.get(name);
  if (!property) return undefined;
  const { types, syntax, direction, initial, cappedBy } = property;
  const ids = types.map((type) => [type, vocabulary.types.get(type)?.ids]);
  return JSON.stringify([ids, syntax, direction, initial, cappedBy]);
}

/** The properties whose values can be compared, and a doubt about each of the others that may have changed. */
export function comparableProperties(old: Meaning, now: Meaning, translator: Translator): [Property[], Doubt[]] {
  const properties = new Map([...old.subject.vocabulary.properties, ...now.subject.vocabulary.properties]);
  const comparable: Property[] = [];
  const doubts: Doubt[] = [];
  for (const [name, property] of properties) {
    const claimsIn = ({ cascades }: Meaning): string =>
      JSON.stringify(
        cascades
          .flatMap(({ claims }) => claims.filter((claim) => claim.property.name === name))
          .map(({ applies, tier, value, statement }) => [
            translator.idOf(applies),
            tier,
            value,
            statement.parts.specificity,
          ]),
      );
    if (definitionOf(name, old.subject) !== definitionOf(name, now.subject)) {
      doubts.push({ reason: `the two policies do not define \`${name}\` alike` });
    } else if (property.direction !== 'none') comparable.push(property);
    else if (claimsIn(old) !== claimsIn(now)) {
      doubts.push({ reason: `the rules on \`${name}\` changed, and it has no restrictive direction` });
    }
  }
  return [comparable, doubts];
}

/** What a world file says that programs and tools do decides which questions a call raises, and no answer shows that. */
export function catalogueDoubts(old: Subject, now: Subject): Doubt[] {
  const [before, after] = [old, now].map(
    ({ policy }) => new Map(policy.statement<[string, string]>('select key, value from catalogue').raw().all()),
  ) as [Map<string, string>, Map<string, string>];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => before.get(key) !== after.get(key))
    .map((key) => ({
      reason: `the world file describes \`${key.replace(':', '#')}\` differently, so its calls may be judged differently`,
    }));
}

/** Two ways in which more facts can lift a restriction, though each context has the same values as before. */
export function contextDoubts(old: Subject, now: Subject, changes: readonly Change[]): Doubt[] {
  const conditionsOn = (type: string): Formula[] =>
    now.layers
      .flatMap(({ claims }) => claims.flatMap(({ conditions }) => conditions))
      .flatMap((each) => (each.type === type ? [each.formula] : []));
  const namesModel = ({ layers }: Subject): boolean =>
    layers.some(({ layer }) => layer.active.inferencer !== undefined);
  const doubts: Doubt[] = [];
  if (!namesModel(old) && namesModel(now) && conditionsOn('inferencer').length > 0)
    doubts.push({
      reason: 'the world file now names the model, so rules for other models no longer bind a call that names none',
    });
  const labelled = changes.find(({ property, direction }) => property === 'label' && direction === 'narrower');
  if (
    labelled &&
    conditionsOn('call')
      .flat(2)
      .some(({ negated }) => negated)
  )
    doubts.push({ reason: 'a new label may lift a rule on `call:not(…)`', cause: labelled.cause });
  return doubts;
}
