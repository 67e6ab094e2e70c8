import { Problems, type Source, textOf } from '../language/diagnostic';
import { mask } from '../language/mask';

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const TOKEN = new RegExp(String.raw`\0+|${STRING}|\[(?:${STRING}|[^\]])*\]|[{}();,:>]|[^\s\0{}()[;,:>"']+`, 'g');

export interface Token {
  readonly text: string;
  readonly isComment: boolean;
  /** An attribute test with a comment in it, which is best left alone. */
  readonly holdsComment: boolean;
  /** Whether white space or a comment comes before it. */
  readonly isSpaced: boolean;
  /** The line breaks before it. */
  readonly breaks: number;
}

/** A comment, a statement that ends in `;`, or a block. */
export interface Item {
  /** All that comes before the `;` or `{`. */
  readonly head: readonly Token[];
  readonly block?: { readonly items: readonly Item[]; readonly isOneLine: boolean };
}

function tokensOf(source: Source): Token[] {
  const { text, comments } = mask(source, new Problems());
  // The mask leaves spaces for comments; NULs, which no policy holds, keep each one a token.
  const shape = text.split('');
  for (const { start, end } of comments) shape.fill('\0', start, end);
  const commentEnds = new Map(comments.map(({ start, end }) => [start, end]));
  const tokens: Token[] = [];
  const masked = shape.join('');
  const scanner = new RegExp(TOKEN);
  let end = 0;
  for (let match = scanner.exec(masked); match; match = scanner.exec(masked)) {
    const gap = source.text.slice(end, match.index);
    const isComment = commentEnds.has(match.index);
    end = commentEnds.get(match.index) ?? scanner.lastIndex;
    scanner.lastIndex = end;
    tokens.push({
      text: textOf({ source, start: match.index, end }).replace(/[ \t]*(?:\r\n?|\n)/g, '\n'),
      isComment,
      holdsComment: !isComment && match[0].includes('\0'),
      isSpaced: gap !== '' || isComment || (tokens.at(-1)?.isComment ?? false),
      breaks: gap.match(/\r\n?|\n/g)?.length ?? 0,
    });
  }
  return tokens;
}

/** The blocks and statements of a sheet that parses, with every comment in its place. */
export function outlineOf(source: Source): Item[] {
  const tokens = tokensOf(source);
  let next = 0;
  const readItems = (): Item[] => {
    const items: Item[] = [];
    let head: Token[] = [];
    const endStatement = (): void => {
      const comments = head.splice(head.findLastIndex((token) => !token.isComment) + 1);
      if (head.length > 0) items.push({ head });
      for (const comment of comments) items.push({ head: [comment] });
      head = [];
    };
    for (let token = tokens[next++]; token && token.text !== '}'; token = tokens[next++]) {
      if (token.text === '{') {
        const start = next;
        const inner = readItems();
        const isOneLine = tokens.slice(start, next).every(({ breaks, text }) => breaks === 0 && !text.includes('\n'));
        const comments = head.splice(head.findLastIndex((each) => !each.isComment) + 1);
        const moved = comments.map((comment) => ({ head: [comment] }));
        items.push({ head, block: { items: [...moved, ...inner], isOneLine: isOneLine && moved.length === 0 } });
        head = [];
      } else if (token.text === ';') endStatement();
      else if (head.push(token) === 1 && token.isComment) endStatement();
    }
    endStatement();
    return items;
  };
  return readItems();
}
