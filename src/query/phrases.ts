import { QUOTED, unquote } from '../patterns/quoting';
import { Failure } from '../system/failure';
import { suggestion } from '../system/text';
import type { Active, Context, Entity } from './entity';
import type { Policy } from './policy';

/** What a question can say about an entity of one type. Classes are written with their dot. */
export interface Wording {
  /** The facts that the asker gives. */
  readonly given: readonly string[];
  /** The classes and attributes that selectors can test. */
  readonly known: readonly string[];
  /** For each attribute that determines the id: the id, with `{}` for its value. */
  readonly naming: Readonly<Record<string, string>>;
}

type Facts = Record<string, readonly string[]>;

const TERM = new RegExp(String.raw`(?:${QUOTED}|\\.|\[[\w-]+~?=(?:${QUOTED}|[^\]]*)\]|\S)+`, 'gs');
const HEAD = new RegExp(`^([a-z][a-z0-9-]*)(?:#(${QUOTED})|#(?=.)|(?=$|[.[:]))`, 's');
const FACT = new RegExp(
  String.raw`^(?:\.([\p{L}\p{N}_-]+)|\[([\w-]+)~?=(${QUOTED}|[^\]]*)\]|:([\w-]+)\((${QUOTED}|[^)]*)\))`,
  'su',
);

const QUOTING = new RegExp(String.raw`${QUOTED}|\\.`, 'gs');

/** Quotes may cover any part of a word, as in `--message="a b"`. */
const wordsOf = (command: string): string[] =>
  splitTerms(command).map((word) => word.replace(QUOTING, (piece) => unquote(piece)));

/** Whether a text starts like an entity of a known type, and so is not a plain path. */
export function namesEntity(text: string, policy: Policy): boolean {
  const [head = '', type = ''] = HEAD.exec(text.trimStart().split(/\s/)[0] as string) ?? [];
  return (
    (head.includes('#') && !text.startsWith('.')) ||
    (Object.hasOwn(policy.header.types, type) && !/^[a-z-]+\.\w+$/.test(text))
  );
}

const wordingOf = (type: string, policy: Policy): Wording =>
  policy.stored<Record<string, Wording>>('wording')[type] as Wording;

/** A dot starts a class only if there is such a class, so `python3.11` needs no quotes. */
function bareName(text: string, type: string, policy: Policy): string {
  let name = /^[^[]*?(?=$|\[|:[a-z-]+\()/s.exec(text)?.[0] ?? '';
  while (name.includes('.') && wordingOf(type, policy).known.includes(name.slice(name.lastIndexOf('.'))))
    name = name.slice(0, name.lastIndexOf('.'));
  return name;
}

/** The id that the facts spell out, as in `file[path="a"]` or `exec:command("git status")`; else empty. */
function impliedId(type: string, facts: Facts, policy: Policy): string {
  const { ids, wordFacts } = policy.typeInfo(type);
  if (ids === 'address') return [facts.host?.[0] ?? '', ...(facts.port ?? [])].join(':');
  const templates = { ...Object.fromEntries(wordFacts.map((name) => [name, '{}'])), ...wordingOf(type, policy).naming };
  const [name = '', template = ''] = Object.entries(templates).findLast(([each]) => facts[each]) ?? [];
  return template.replace('{}', () => facts[name]?.[0] ?? '');
}

/** Refuses a fact that would be ignored, which would answer another question than the one asked. */
export function checkFacts(type: string, id: string, facts: Facts, policy: Policy): void {
  const { given, known, naming } = wordingOf(type, policy);
  const { ids } = policy.typeInfo(type);
  for (const [name, values] of Object.entries(facts)) {
    for (const value of values) {
      const word = name === 'class' ? `.${value}` : name;
      if (given.includes(word) || (ids === 'address' && name === 'local')) continue;
      if (name === 'is' || name === 'not')
        throw new Failure(
          `\`:${name}()\` does not name one entity`,
          `write \`${type}#…\`; \`#none\` means that none is active`,
        );
      if (!known.includes(word))
        throw new Failure(`\`${type}\` has no \`${word}\``, suggestion(word, new Set([...given, ...known])));
      const spelled = naming[name]?.replace('{}', () => value);
      const isTrue =
        spelled === id ||
        policy
          .meta('declared')
          .filter((each) => each.type === type && each.id === id)
          .some(({ classes, attributes }) => (name === 'class' ? classes.includes(value) : attributes[name] === value));
      if (!isTrue)
        throw new Failure(
          `\`${word}\` follows from the id, and cannot be given`,
          `name one by id alone: \`${type}#…\``,
        );
    }
  }
}

/** `type#id`, then any of `.class`, `[name=value]` and `:pseudo(value)` as its facts. A path id is all the rest, unless quoted. */
export function parseEntity(text: string, policy: Policy): Entity {
  const [head, type, quoted] = HEAD.exec(text) ?? [];
  if (head === undefined || type === undefined)
    throw new Failure(`\`${text}\` is not an entity`, 'write `type#id`, such as `mode#review`');
  const { ids, wordFacts } = policy.typeInfo(type);
  let rest = text.slice(head.length);
  let bare = '';
  if (head.endsWith('#')) bare = ids === 'name' ? bareName(rest, type, policy) : rest;
  rest = rest.slice(bare.length);
  const written = quoted ? unquote(quoted) : bare;
  const facts: Facts = Object.create(null);
  if (rest === '') return { type, id: written, facts: {} };
  while (rest !== '') {
    const [whole, className, attribute, value, pseudo, argument] = FACT.exec(rest) ?? [];
    if (!whole)
      throw new Failure(`cannot read \`${rest}\` in \`${text}\``, 'name one entity, and quote its id: `type#"my id"`');
    const name = className ? 'class' : ((attribute ?? pseudo) as string);
    const given = className ?? unquote((value ?? argument) as string);
    const words = wordFacts.includes(name) ? wordsOf(given) : [given];
    facts[name] = [...(facts[name] ?? []), ...words];
    rest = rest.slice(whole.length);
  }
  const id = written || impliedId(type, facts, policy);
  checkFacts(type, id, facts, policy);
  return { type, id, facts: { ...facts } };
}

export function splitTerms(text: string): string[] {
  return text.match(TERM) ?? [];
}

/** `principal#ana world#ci`. A type named twice has both active. */
export function parseContext(text: string, policy: Policy): Context {
  const context: Record<string, Active[]> = {};
  for (const { type, id, facts } of splitTerms(text).map((term) => parseEntity(term, policy))) {
    if (id === '' && policy.typeInfo(type).isClosed)
      throw new Failure(`the context names no ${type}`, `write \`${type}#NAME\``);
    context[type] = [...(context[type] ?? []), { id, facts }];
  }
  policy.checkContext(context);
  return context;
}
