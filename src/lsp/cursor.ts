import { Problems } from '../language/diagnostic';
import { mask } from '../language/mask';
import { type EntityType, subjectOf, type Vocabulary } from '../language/vocabulary';

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const SELECTOR_PIECE = new RegExp(String.raw`${STRING}|\[(?:${STRING}|[^\]])*\]?|[#.:]?[\w-]+|[()&]`, 'g');

/** Where a position is in a text that need not parse. */
export interface Cursor {
  /** The statement so far, as written. */
  readonly statement: string;
  /** The innermost at-rule around it. */
  readonly atRule?: string;
  /** What the rule around it sets properties of. */
  readonly subject?: EntityType;
  /** The type of the compound that it is in. */
  readonly type?: EntityType;
}

/** The type at the end of a masked selector. Inside `:is(` and after `&`, it carries over. */
function lastType(selector: string, parent: EntityType | undefined, { types }: Vocabulary): EntityType | undefined {
  const open: (EntityType | undefined)[] = [];
  let type: EntityType | undefined;
  for (const piece of selector.match(SELECTOR_PIECE) ?? []) {
    if (piece === '(') open.push(type);
    else if (piece === ')') type = open.pop() ?? type;
    else if (piece === '&') type = parent;
    else if (piece.startsWith('[of')) type = types.get(/["']([\w-]+)/.exec(piece)?.[1] ?? '');
    else type = types.get(piece) ?? type;
  }
  return type;
}

/** Undefined inside a comment. */
export function cursorAt(text: string, offset: number, vocabulary: Vocabulary): Cursor | undefined {
  const before = text.slice(0, offset);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const openQuote = /["']/.exec(line.replace(new RegExp(STRING, 'g'), ''))?.[0];
  // The extra text ends a string or an id that is still being typed, and carries a comment past the cursor.
  const closed = `${before}x${openQuote ?? ''} */`;
  const masked = mask({ path: '', name: '', text: closed }, new Problems());
  if (masked.comments.some(({ start, end }) => start < offset && offset < end)) return undefined;
  let around: Pick<Cursor, 'atRule' | 'type'> = {};
  const outer: (typeof around)[] = [];
  let start = 0;
  for (const { 0: piece, index } of masked.text.matchAll(new RegExp(`${STRING}|[{};]`, 'g'))) {
    if (piece.length > 1) continue;
    const head = masked.text.slice(start, index);
    const atRule = /^\s*@([\w-]+)/.exec(head)?.[1];
    if (piece === '{') {
      outer.push(around);
      around = atRule ? { ...around, atRule } : { ...around, type: lastType(head, around.type, vocabulary) };
    } else if (piece === '}') around = outer.pop() ?? {};
    start = index + 1;
  }
  const shape = masked.text.slice(start, offset).trimStart();
  return {
    statement: before.slice(offset - shape.length),
    atRule: around.atRule,
    subject: around.type && subjectOf(around.type, vocabulary),
    type: lastType(shape, around.type, vocabulary),
  };
}
