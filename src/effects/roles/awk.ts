import { isKnown } from '../holes';
import { firstFields, numbers } from '../programs/output';
import { play } from '../roles';
import { each, type Role, Use } from '../use';

const TOKEN = /[ \t\r]+|\\\n|#.*|"(?:[^"\\\n]|\\.)*"|[\w.]+|>>|\|\||\|&|\+\+|--|[<>=!]=|[^"]/y;
const REGEX = /\/(?:\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,256}\]|[^/\\\n]|\\.)*\//y;
const OPERAND_END = /^(?:[\w."]|[)\]$]|\+\+|--)/;
const STATEMENT_END = /^[;}\n]$/;

function tokensOf(program: string): string[] | undefined {
  const tokens: string[] = [];
  /** For each open bracket, whether it holds the condition of a statement, after which a slash starts a pattern. */
  const brackets: boolean[] = [];
  let afterCondition = false;
  for (let position = 0; position < program.length; ) {
    const last = tokens.at(-1) ?? '';
    const opensRegex: boolean =
      program[position] === '/' &&
      (afterCondition || !OPERAND_END.test(last) || /^(?:printf?|return|case|else|do|exit)$/.test(last));
    const pattern: RegExp = opensRegex ? REGEX : TOKEN;
    pattern.lastIndex = position;
    const token: string | undefined = pattern.exec(program)?.[0];
    if (token === undefined) return undefined;
    position += token.length;
    const continues = token === '\n' && /^(?:,|&&?|\|\||[?:])$/.test(last);
    if (continues || /^(?:[ \t\r#]|\\\n)/.test(token)) continue;
    if (token === '(') brackets.push(/^(?:if|while|for)$/.test(last));
    afterCondition = token === ')' && brackets.pop() === true;
    tokens.push(opensRegex ? '0' : token);
  }
  return tokens;
}

function pipeInto(use: Use, command: string): void {
  const shell = new Use(use, use.name);
  shell.stdin = use.scene.holes.unknown('its input');
  use.step.hidesStatus = true;
  play(shell, 'shell', [command]);
}

/** Records the files and commands that an awk program names, and says whether that is all that it can reach. */
function readProgram(use: Use, program: string): boolean {
  const tokens = /\bsystem[\s\\]*\(/.test(program) ? undefined : tokensOf(program);
  if (!tokens) return false;
  let depth = 0;
  /** The depth of brackets at which the present `print` or `getline` stands. */
  let printing: number | undefined;
  let getting: number | undefined;
  return tokens.every((token, index) => {
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    else if (token === 'print' || token === 'printf') printing = depth;
    else if (token === 'getline') getting = depth;
    else if (token === 'ENVIRON') use.step.variables.push('*');
    else if (STATEMENT_END.test(token)) [printing, getting] = [undefined, undefined];
    const writes = printing === depth && (token === '>' || token === '>>' || token === '|');
    if (!writes && !(getting === depth && token === '<')) return !/^(?:\||\|&|@|ARGV|SYMTAB)$/.test(token);
    const [, path] = /^"([^\\]*)"$/.exec(tokens[index + 1] ?? '') ?? [];
    if (path === undefined || path.startsWith('/inet') || !/^[;})\n>]$/.test(tokens[index + 2] ?? ';')) return false;
    if (token === '|') pipeInto(use, path);
    else use.touch(writes ? 'write' : 'read', path, writes ? { whole: token === '>' } : {});
    return true;
  });
}

/** Known for a program that prints only line numbers, or only the first field of each line. */
function outputOf(use: Use, program: string): string | undefined {
  const [, ...inputs] = use.args.operands;
  const isAlone = [...use.args.flags].every((flag) => flag === 'field-separator');
  if (!isAlone || inputs.some((word) => !isKnown(word) || word.includes('=')) || !isKnown(program)) return undefined;
  const shape = /^(?:(?:0|END|NR == \d+) )?\{ print (F?NR|NF|\$ 1)(?: ; exit)?(?: ;)? \}$/;
  const [, printed] = shape.exec(tokensOf(program)?.join(' ') ?? '') ?? [];
  if (printed !== '$ 1') return printed && numbers(use);
  return inputs.length === 0 ? firstFields(use, use.values('field-separator').at(-1) ?? ' ') : undefined;
}

function awk(use: Use, program: string): void {
  if (use.has('sandbox')) return;
  if (use.scene.holes.withDigits(program)?.every((text) => readProgram(use, text))) use.output = outputOf(use, program);
  else use.unknown('code', `the awk program ${use.quote(program)} may run commands or name files`);
}

export const AWK_ROLES = {
  awk: each(awk),
  /** A file, unless it is an assignment. */
  'awk-input': each((use, word) => word === '-' || /^[A-Za-z_]\w*=/.test(word) || use.touch('read', word)),
  /** gawk's `inplace` library turns its inputs into outputs. */
  'awk-library': each((use, name) => {
    if (!/^inplace(?:\.awk)?$/.test(name)) use.unknown('code', `the awk library ${use.quote(name)} may do anything`);
    else for (const word of use.args.operands.slice(use.has('file', 'source') ? 0 : 1)) use.touch('write', word);
  }),
} satisfies Record<string, Role>;
