import { Mistake } from '../language/diagnostic';
import type { AttributeTest, Operator, PseudoTest } from '../language/syntax';
import type { Attribute, EntityType, PseudoClass } from '../language/vocabulary';
import { expandBraces, patternsOfGlobs, simplified } from '../patterns/glob';
import { canonicalHost, parseAddress } from '../patterns/hosts';
import { ANYTHING, literal, type Pattern, WITHIN_NAME } from '../patterns/pattern';
import { quote } from '../patterns/quoting';
import { wordPatterns } from '../patterns/words';
import { isCommand, workspacePath } from './ids';

function operatorPatterns(operator: Operator | undefined, value: Pattern, run: Pattern): Pattern[] {
  if (operator === undefined) return [run];
  if (operator === '~=') return [value, `${value} ${run}`, `${run} ${value}`, `${run} ${value} ${run}`];
  return [{ '=': value, '^=': value + run, '$=': run + value, '*=': run + value + run }[operator]];
}

const invalid = (test: AttributeTest, message: string, help: string): Mistake =>
  new Mistake('invalid-value', test.span, message, help);

function addressValue(test: AttributeTest): string {
  const { name, operator, value } = test;
  if (name === 'port') {
    const isWhole = operator === '=' || operator === '~=';
    const port = isWhole ? parseAddress(`x:${value}`)?.port : /^\d+$/.exec(value)?.[0];
    if (port !== undefined) return String(port);
    throw invalid(test, `\`${value}\` is not a port`, 'write a number from 1 to 65535');
  }
  // Stand-in labels make a part of a name whole, so that it is spelled as whole names are.
  const before = operator === '=' || operator === '~=' ? '' : value.startsWith('.') ? 'x' : 'x.';
  const after = operator === '^=' || operator === '*=' ? (value.endsWith('.') ? 'x' : '.x') : '';
  const whole = canonicalHost(before + value + after);
  if (whole === undefined || (before !== '' && !whole.startsWith('x'))) {
    throw invalid(
      test,
      `no host matches \`${value}\``,
      'leave out any scheme, port, path or `*`; for subdomains write `[host$=".example.com"]`',
    );
  }
  return whole.slice(before.length, whole.length - after.length);
}

function pathValue(test: AttributeTest, isWholePath: boolean): string {
  const { name, operator, value } = test;
  if (!isWholePath && value.includes('/'))
    throw invalid(test, `a \`${name}\` cannot hold \`/\``, 'test `path` instead');
  if (/[*?]/.test(value)) {
    throw invalid(
      test,
      'an attribute value cannot hold wildcards',
      `write \`:glob(${quote(isWholePath ? value : `**/${value}`)})\``,
    );
  }
  return isWholePath && (operator === '=' || operator === '^=') ? workspacePath(value, test.span, false) : value;
}

/** The fact that an attribute test looks at, and the patterns that pass. */
export function attributePatterns(
  test: AttributeTest,
  attribute: Attribute | undefined,
  type: EntityType,
  ignoreCase: boolean,
): [fact: string, Pattern[]] {
  const { operator } = test;
  const template = typeof attribute?.source === 'object' ? attribute.source : undefined;
  const isPath = type.ids === 'path' && template !== undefined;
  const isName = isPath && template.before.endsWith('**/');
  if (operator && test.value === '')
    throw invalid(test, 'the value is empty', `write \`[${test.name}]\` to test that it is set`);
  if (attribute?.source === 'given' && isCommand(type) && test.value.startsWith('-')) {
    const name = test.value.startsWith('--') ? test.value.slice(2) : 'force';
    const help = `write the long name without dashes, as in \`[${test.name}~=${quote(name)}]\`; it covers every spelling`;
    throw invalid(test, `\`${test.value}\` would never match`, help);
  }
  let value = test.value.normalize('NFC');
  if (operator && isPath) value = pathValue({ ...test, value }, !isName);
  if (operator && type.ids === 'address' && attribute) value = addressValue(test);
  const passing = (text: string, how = operator): Pattern[] =>
    operatorPatterns(how, literal(text, test.ignoreCase || (isPath && ignoreCase)), isName ? WITHIN_NAME : ANYTHING);
  let patterns = passing(value);
  if (isPath && value.endsWith('/') && type.contains) {
    // People write a folder's path with a final slash, and mean that folder too.
    patterns = [...patterns, ...passing(value.slice(0, -1), operator === '^=' || operator === '=' ? '=' : '$=')];
  } else if (isPath && value.endsWith('/') && (operator === '=' || operator === '$=')) {
    throw invalid(test, `no ${type.name}'s path ends in \`/\``, `write \`[${test.name}^=${quote(value)}]\``);
  }
  if (!template) return [test.name, patterns];
  return ['id', patterns.map((pattern) => inTemplate(template, pattern))];
}

/** The ids whose attribute matches the pattern. */
export function inTemplate({ before, after }: Exclude<Attribute['source'], string>, pattern: Pattern): Pattern {
  const patternOf = (text: string): Pattern =>
    text
      .split('**')
      .map((part) => literal(part))
      .join(ANYTHING);
  return simplified(patternOf(before) + pattern + patternOf(after));
}

export function wordListPatterns(word: string): Pattern[] {
  return operatorPatterns('~=', literal(word), ANYTHING);
}

export function pseudoPatterns(
  test: PseudoTest,
  pseudo: PseudoClass,
  type: EntityType,
  ignoreCase: boolean,
): Pattern[] {
  const argument = test.argument.normalize('NFC');
  if (argument === '')
    throw new Mistake(
      'invalid-value',
      test.span,
      `\`:${test.name}()\` needs an argument`,
      `write \`:${test.name}("…")\``,
    );
  if (pseudo.argument === 'words') return wordPatterns(argument);
  if (pseudo.argument === 'name') return wordListPatterns(argument);
  if (argument.startsWith('!'))
    throw new Mistake(
      'invalid-value',
      test.span,
      '`!` does not negate a glob',
      'use `:not(:glob(…))`, or `\\!` for the character',
    );
  const globs = expandBraces(argument).map((each) => {
    const glob = workspacePath(each, test.span, false);
    return type.contains ? glob.replace(/(?<=.)\/(?:\*\*)?$/, '') : glob.replace(/\/$/, '/**');
  });
  return patternsOfGlobs(globs, ignoreCase);
}
