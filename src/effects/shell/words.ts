import { type DoubleQuotedChild, parse, type Word, type WordPart } from 'unbash';
import { braceTokens, expandBraces } from '../braces';
import { isKnown } from '../holes';
import { escapeWildcards, hasWildcard } from '../wildcard';
import type { Expansion } from './expansion';
import { isList, lookUp, parameter } from './parameters';

/** A stretch of a word after substitution. */
interface Piece {
  readonly text: string;
  /** `value` is an unquoted expansion, which splits and globs. `gap` parts the elements of a list. */
  readonly kind: 'plain' | 'glob' | 'value' | 'gap';
}

function plain(text: string): Piece {
  return { text, kind: 'plain' };
}

function partsOf(word: Pick<Word, 'parts' | 'text' | 'value'>): readonly WordPart[] {
  return word.parts ?? [{ type: 'Literal', text: word.text, value: word.value, pos: 0, end: 0 }];
}

function piecesOfPart(expansion: Expansion, part: WordPart | DoubleQuotedChild, quoted: boolean): Piece[] {
  const { holes } = expansion.shell.scene;
  const kind = quoted ? 'plain' : 'value';
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return [plain(part.value)];
    case 'AnsiCQuoted':
      return [plain(isKnown(part.text) ? (part.value.split('\0')[0] as string) : holes.unknown(part.text))];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 0
        ? [plain('')]
        : part.parts.flatMap((child) => piecesOfPart(expansion, child, true));
    case 'SimpleExpansion':
    case 'ParameterExpansion': {
      const values = expansion.shell.scene.budget.nested(() => parameter(expansion, part));
      // A list that is joined into one word is joined by `IFS`.
      const joint = values.length > 1 && expansion.shell.state.variables.has('IFS') ? holes.unknown('$IFS') : ' ';
      if (quoted && !isList(part)) return [plain(values.join(joint))];
      return values.flatMap((text, index): Piece[] => [
        ...(index > 0 ? [{ text: joint, kind: 'gap' } as const] : []),
        { text, kind },
      ]);
    }
    case 'CommandExpansion':
      return [{ text: expansion.substitute(part), kind }];
    case 'ProcessSubstitution':
      return [plain(expansion.substitute(part))];
    case 'ArithmeticExpansion':
      return [plain(expansion.arithmetic(part.text, part.expression))];
    case 'BraceExpansion':
      return part.parts?.flatMap((child) => piecesOfPart(expansion, child, quoted)) ?? [];
    default:
      if (part.type === 'Glob' && (part.parts ?? []).every((child) => child.type === 'Literal'))
        return [{ text: part.text, kind: 'glob' }];
      expansion.scan(part);
      // To zsh the brackets hold qualifiers, and one of those runs a command.
      if (part.type === 'ExtendedGlob')
        expansion.doubt('code', `the pattern \`${part.text.slice(0, 40)}\` may run commands`);
      return [plain(holes.unknown(part.text, 'words'))];
  }
}

function tilde(expansion: Expansion, user: string): string {
  const name = { '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user as '' | '+' | '-'];
  return (
    (typeof name === 'string' && lookUp(expansion, name)?.[0]) ||
    expansion.shell.scene.holes.unknown(`~${user}`, 'word')
  );
}

function piecesOf(expansion: Expansion, word: Word): Piece[] {
  const parts = partsOf(word);
  // The parser takes an unclosed `$[` for text.
  if (parts.some((part) => part.type === 'Literal' && part.text.includes('$[') && /(?<!\\)\$\[/.test(part.text)))
    expansion.doubt('program', 'the command has a syntax error: `$[` is not closed');
  const pieces = parts.flatMap((part) => {
    if (part.type !== 'BraceExpansion') return piecesOfPart(expansion, part, false);
    return part.parts ? [plain('{'), ...piecesOfPart(expansion, part, false), plain('}')] : [plain(part.text)];
  });
  const [first] = parts;
  // Bash also expands `name=~/x`, wherever it stands.
  const [start, name = '', user = '', end] =
    (first?.type === 'Literal' && first.text.includes('~') && /^(\w+=)?~([\w.+-]*)(\/|$)/.exec(first.text)) || [];
  if (start === undefined || (end === '' && parts.length > 1)) return pieces;
  return [plain(name + tilde(expansion, user) + pieces[0]?.text.slice(`${name}~${user}`.length)), ...pieces.slice(1)];
}

function joined(expansion: Expansion, texts: readonly string[]): string {
  expansion.shell.scene.budget.spend(
    'text',
    texts.reduce((sum, text) => sum + text.length, 0),
  );
  return texts.join('');
}

/** The value of a word that is neither split nor globbed, as in an assignment. */
export function textOf(expansion: Expansion, word: Word): string {
  return joined(
    expansion,
    piecesOf(expansion, word).map((piece) => piece.text),
  );
}

export function quotedText(expansion: Expansion, parts: readonly WordPart[]): string {
  return joined(
    expansion,
    parts.flatMap((part) => piecesOfPart(expansion, part, true)).map((piece) => piece.text),
  );
}

function asPattern(pieces: readonly Piece[]): string[] {
  return pieces.map((piece) => (piece.kind === 'plain' ? escapeWildcards(piece.text) : piece.text));
}

export function patternOf(expansion: Expansion, word: Word): string {
  return joined(expansion, asPattern(piecesOf(expansion, word)));
}

function split(expansion: Expansion, pieces: readonly Piece[]): Piece[][] {
  const { scene, state } = expansion.shell;
  const { holes } = scene;
  const separators = state.variables.get('IFS')?.values[0];
  const fields: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece.kind === 'gap') fields.push([]);
    else if (piece.kind !== 'value') fields.at(-1)?.push(piece);
    else {
      const loose = holes.replace(piece.text, ({ source, ...hole }, mark) => {
        if (hole.kind === 'name' && hole.several) return holes.choice(source, [holes.unknown(source, 'name')], true);
        return hole.kind === 'text' ? holes.unknown(source, 'words') : mark;
      });
      const isUsual = separators === undefined || (/^\s*$/.test(separators) && !/\s/.test(loose));
      const texts = isUsual || loose === '' ? loose.split(/[ \t\n]+/) : [holes.unknown(holes.show(loose), 'words')];
      texts.forEach((text, index) => {
        if (index > 0) fields.push([]);
        if (text !== '') fields.at(-1)?.push({ text, kind: 'glob' });
      });
    }
  }
  return fields.filter((field) => field.length > 0);
}

function matches(expansion: Expansion, field: readonly Piece[]): string[] {
  const { scene, state } = expansion.shell;
  const { holes, files } = scene;
  const text = joined(
    expansion,
    field.map((piece) => piece.text),
  );
  const pattern = field.some((piece) => piece.kind === 'glob') ? asPattern(field).join('') : '';
  if (!hasWildcard(pattern)) return [text];
  const cwds = pattern.startsWith('/') ? ['/'] : holes.choices(state.cwd);
  const patterns = holes
    .choices(pattern)
    ?.map((it) => holes.replace(it, (hole, mark) => (hole.kind === 'name' ? '*' : mark)));
  if (!cwds?.every(isKnown) || !patterns?.every(isKnown)) {
    return [
      holes.isTame(text) && /^[^*?[]/.test(text)
        ? holes.unknown(holes.show(text), 'word')
        : holes.unknown(holes.show(text), 'words'),
    ];
  }
  const found = new Set(cwds.flatMap((cwd) => patterns.flatMap((it) => files.glob(it, cwd, state.wideGlobs))));
  const isThere = (match: string): boolean =>
    cwds.every((cwd) => files.isSettled(match.startsWith('/') ? match : `${cwd}/${match}`));
  const unsure = [...found].filter((match) => cwds.length > 1 || !isThere(match));
  const vanishes = state.variables.get('-nullglob')?.values;
  if (found.size === 0 && vanishes) return vanishes[0] === 'on' ? [] : [holes.unknown(holes.show(text), 'words')];
  if (unsure.length === 0) return found.size > 0 ? [...found] : [text];
  // If it is unsure how many match, it is unsure which operand is which. With none, the pattern stands for itself.
  const among = unsure.length < found.size ? [...found] : [...found, text];
  const source = holes.show(text);
  return [
    among.some((it) => it.startsWith('-'))
      ? holes.unknown(source, 'words')
      : holes.mark({ kind: 'choice', source, among, many: true }),
  ];
}

function braceTokensOf(parts: readonly WordPart[]): string[] {
  return parts.flatMap((part) => {
    if (part.type === 'Literal') return braceTokens(part.text);
    if (part.type === 'BraceExpansion')
      return part.parts ? ['{', ...braceTokensOf(part.parts), '}'] : braceTokens(part.text);
    if (part.type === 'Glob' && part.parts) return ['[', ...braceTokensOf(part.parts), ']'];
    return [part.text];
  });
}

/** Braces are expanded on the text, as in bash, and each result is then read as a word. */
function fieldsOfText(expansion: Expansion, text: string): string[] {
  if (/^[\w./:@%+,=-]*$/.test(text)) return text === '' ? [] : [text];
  const { shell } = expansion;
  const source = `: ${text.startsWith('#') ? '\\' : ''}${text}`;
  const script = parse(source);
  const command = script.commands[0]?.command;
  const [word, more] = command?.type === 'Command' ? command.suffix : [];
  if (script.errors || script.commands.length > 1 || more || word?.type !== 'Word') {
    expansion.doubt('program', `the word \`${text.slice(0, 40)}\` cannot be followed`);
    return [shell.scene.holes.unknown(text, 'words')];
  }
  const outer = shell.source;
  shell.source = source;
  const fields = unbraced(expansion, word);
  shell.source = outer;
  return fields;
}

function unbraced(expansion: Expansion, word: Word): string[] {
  return split(expansion, piecesOf(expansion, word)).flatMap((field) => matches(expansion, field));
}

/** The words that one word of the source becomes. */
export function fieldsOf(expansion: Expansion, word: Word): string[] {
  const tokens = word.text.includes('{') ? braceTokensOf(partsOf(word)) : [];
  const texts = tokens.includes('{') ? expandBraces(tokens) : [];
  const isBraced = texts.length > 1 || (texts.length === 1 && texts[0] !== tokens.join(''));
  const fields = isBraced ? texts.flatMap((text) => fieldsOfText(expansion, text)) : unbraced(expansion, word);
  expansion.shell.scene.budget.spend('words', Math.max(fields.length - 1, 0));
  return fields;
}
