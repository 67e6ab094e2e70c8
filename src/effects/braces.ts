import { checkLimit } from './limits';

const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

function sequence(text: string): string[] | undefined {
  const [matched, low, high, first, last, stride] = SEQUENCE.exec(text) ?? [];
  if (matched === undefined) return undefined;
  const from = first?.charCodeAt(0) ?? Number(low);
  const to = last?.charCodeAt(0) ?? Number(high);
  const step = (Number(stride) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  checkLimit('words', Number.isFinite(length) ? length : Number.MAX_VALUE);
  const width = /(?:^|\.)-?0\d/.test(`${low}.${high}`) ? Math.max(`${low}`.length, `${high}`.length) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + index * step;
    if (first !== undefined) return String.fromCharCode(value).replace(/[^a-z]/i, '\\$&');
    return value < 0 ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0');
  });
}

/** For each opening brace that is closed, where its commas and its closing brace are. */
function groupsOf(tokens: readonly string[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  const open: number[][] = [];
  tokens.forEach((token, index) => {
    if (token === '{') checkLimit('nesting', open.push([index]));
    else if (token === ',') open.at(-1)?.push(index);
    else if (token === '}') {
      const marks = open.pop();
      if (marks) groups.set(marks[0] as number, [...marks, index]);
    }
  });
  return groups;
}

/** Brace expansion. Only the tokens `{`, `,` and `}` are syntax; any other is text. */
export function expandBraces(tokens: readonly string[]): string[] {
  const groups = groupsOf(tokens);
  const itemsOf = (marks: readonly number[]): string[] | undefined => {
    if (marks.length === 2) return sequence(tokens.slice((marks[0] as number) + 1, marks[1]).join(''));
    const items: string[] = [];
    for (let index = 1; index < marks.length; index++) {
      for (const item of expand((marks[index - 1] as number) + 1, marks[index] as number)) {
        checkLimit('words', items.push(item));
      }
    }
    return items;
  };
  const expand = (start: number, end: number): string[] => {
    let words = [''];
    let size = 0;
    for (let index = start; index < end; index++) {
      const marks = groups.get(index);
      const items = marks && itemsOf(marks);
      const endings = items ?? [tokens[index] as string];
      checkLimit('words', words.length * endings.length);
      size = size * endings.length + words.length * endings.reduce((sum, ending) => sum + ending.length, 0);
      checkLimit('text', size);
      words = words.flatMap((word) => endings.map((ending) => word + ending));
      if (items) index = marks.at(-1) as number;
    }
    return words;
  };
  return expand(0, tokens.length);
}

export function braceTokens(text: string): string[] {
  return text.match(/[{,}]|(?:[^{,}\\]+|\\.?)/gs) ?? [];
}
