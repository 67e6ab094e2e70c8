import { Failure } from '../system/failure';
import type { Active, Context, Entity } from './entity';
import type { Policy } from './policy';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const TERM = new RegExp(String.raw`(?:${QUOTED}|\\.|\[[\w-]+~?=(?:${QUOTED}|[^\]]*)\]|\S)+`, 'gs');
const HEAD = new RegExp(`^([a-z][a-z0-9-]*)(?:#(${QUOTED})|#(?=.)|(?=$|[.[:]))`, 's');
const FACT = new RegExp(
  String.raw`^(?:\.([\p{L}\p{N}_-]+)|\[([\w-]+)~?=(${QUOTED}|[^\]]*)\]|:([\w-]+)\((${QUOTED}|[^)]*)\))`,
  'su',
);

function unquoted(text: string): string {
  const inner = /^["']/.test(text) ? text.slice(1, -1) : text;
  return inner.replace(/\\(?:([0-9a-f]{1,6}) |(.))/gis, (_, hex?: string, char = '') =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : char,
  );
}

/** Whether a text starts like an entity of a known type, and so is not a plain path. */
export function namesEntity(text: string, policy: Policy): boolean {
  const [head = '', type = ''] = HEAD.exec(text.trimStart().split(/\s/)[0] as string) ?? [];
  return (
    (head.includes('#') && !text.startsWith('.')) ||
    (Object.hasOwn(policy.header.types, type) && !/^[a-z-]+\.\w+$/.test(text))
  );
}

/** `type#id`, then any of `.class`, `[name=value]` and `:pseudo(value)` as its facts. A path id is all the rest, unless quoted. */
export function parseEntity(text: string, policy: Policy): Entity {
  const [head, type, quoted] = HEAD.exec(text) ?? [];
  if (head === undefined || type === undefined)
    throw new Failure(`\`${text}\` is not an entity`, 'write `type#id`, such as `mode#review`');
  const { ids } = policy.typeInfo(type);
  let rest = text.slice(head.length);
  const bare = head.endsWith('#')
    ? ((ids === 'name' ? /^[^[]*?(?=$|\[|:[a-z-]+\()/s : /^.*/s).exec(rest)?.[0] ?? '')
    : '';
  rest = rest.slice(bare.length);
  const facts: Record<string, string[]> = {};
  while (rest !== '') {
    const [whole, className, attribute, value, pseudo, argument] = FACT.exec(rest) ?? [];
    if (!whole) throw new Failure(`cannot read \`${rest}\` in \`${text}\``, 'quote the id: `type#"my id"`');
    const name = className ? 'class' : ((attribute ?? pseudo) as string);
    const given = className ?? unquoted((value ?? argument) as string);
    const words = policy.typeInfo(type).wordFacts.includes(name) ? (given.match(TERM) ?? []).map(unquoted) : [given];
    facts[name] = [...(facts[name] ?? []), ...words];
    rest = rest.slice(whole.length);
  }
  return { type, id: quoted ? unquoted(quoted) : bare, facts };
}

export function splitTerms(text: string): string[] {
  return text.match(TERM) ?? [];
}

/** `principal#ana world#ci`. A type named twice has both active. */
export function parseContext(text: string, policy: Policy): Context {
  const context: Record<string, Active[]> = {};
  for (const { type, id, facts } of splitTerms(text).map((term) => parseEntity(term, policy))) {
    context[type] = [...(context[type] ?? []), { id, facts }];
  }
  policy.checkContext(context);
  return context;
}
