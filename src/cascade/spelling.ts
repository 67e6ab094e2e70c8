import { Mistake, type Problems, type Span } from '../language/diagnostic';
import { NONE } from '../query/entity';
import { nearest, suggestion } from '../system/text';
import type { FactIndex } from './facts';
import type { LoweredLayer } from './lower';

// A misspelt name matches nothing, and so would silently drop a restriction.

export interface Mention {
  /** A type, for its ids; or `type:pseudo-class`, for the arguments of one that takes a name. */
  readonly of: string;
  readonly name: string;
  /** The property among whose values the name must be. */
  readonly among?: string;
  readonly span: Span;
}

/** `claude` for `claude-code`, or `gemini-cli` for `gemini`. */
function isShortOrLongFor(id: string, known: string): boolean {
  return known.split('-').includes(id) || id.split(/[-_ ]/).includes(known);
}

/** Any id is accepted but a near miss of one that a world file declares or that `@facts` name. */
export function checkId(type: string, id: string, span: Span, index: FactIndex): void {
  const named = index.idsInVocabulary(type);
  const known = [...named, ...index.declaredIds(type, { chosen: false })];
  if (id === NONE || known.includes(id)) return;
  const near =
    nearest(id, known, id.length > 5 ? 2 : 1) ?? named.find((each) => isShortOrLongFor(id.toLowerCase(), each));
  if (near === undefined) return;
  const help = `did you mean \`${near}\`? If not, declare it in the world file`;
  throw new Mistake('misspelled-id', span, `unknown ${type} \`${id}\``, help);
}

/** A name that must be among a property's values, such as a label, is checked across all layers. */
export function checkMentions(layers: readonly LoweredLayer[], problems: Problems): void {
  const stated = new Map<string, Set<string>>();
  for (const { property, value } of layers.flatMap((layer) => layer.claims)) {
    for (const item of value.items ?? []) stated.set(property.name, (stated.get(property.name) ?? new Set()).add(item));
  }
  for (const { among, name, span } of layers.flatMap((layer) => layer.mentions)) {
    const known = stated.get(among ?? '') ?? new Set();
    if (among === undefined || known.has(name)) continue;
    const help = known.size > 0 ? suggestion(name, known) : `give something \`${among}: ${name}\``;
    problems.report('unknown-label', span, `nothing has the ${among} \`${name}\``, help);
  }
}

/** A slip in the world file's choice of a mode would silently drop that mode's restrictions. */
export function checkChoices({ layer, mentions }: LoweredLayer, problems: Problems): void {
  for (const { type, id, isChoice, span } of layer.entities) {
    if (!isChoice || id === NONE || layer.vocabulary.types.get(type)?.spelling !== 'closed') continue;
    const declared = layer.entities.filter((each) => each.type === type && !each.isChoice).map((each) => each.id);
    const mentioned = mentions
      .filter((each) => each.of === type && each.span.source !== span.source)
      .map(({ name }) => name);
    const known = new Set([...declared, ...mentioned]);
    if (known.has(id) || (declared.length === 0 && nearest(id, known, Math.floor(id.length / 3)) === undefined))
      continue;
    problems.report('misspelled-id', span, `nothing declares or mentions the ${type} \`${id}\``, suggestion(id, known));
  }
}
