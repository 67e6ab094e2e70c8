import type { ParameterExpansionPart, ParameterOperation, SimpleExpansionPart } from 'unbash';
import { isKnown } from '../holes';
import { wildcard } from '../wildcard';
import type { Expansion } from './expansion';
import { patternOf, textOf } from './words';

const NUMBERS = /^(?:[$?!#]|RANDOM|SRANDOM|SECONDS|EPOCHSECONDS|LINENO|BASHPID|PPID|E?UID|PIPESTATUS)$/;
/** The shell sets these itself, whatever was assigned. */
const VOLATILE = /^(?:_|BASH\w*|COPROC\w*|FUNCNAME|DIRSTACK|S?RANDOM|SECONDS|EPOCH\w+|LINENO|PIPESTATUS|OPTIND)$/;
/** Cutting by a pattern tries every position, so only short values are worked out. */
const MAX_CUT = 256;

/** A variable's values; undefined if it comes from an environment that we cannot see. */
export function lookUp(expansion: Expansion, name: string): readonly string[] | undefined {
  const { state, scene } = expansion.shell;
  const { home, env } = scene.surroundings;
  const position = /^[1-9]\d*$/.test(name) ? Number(name) : undefined;
  const variable = VOLATILE.test(name)
    ? undefined
    : state.variables.get(position !== undefined || name === '*' ? '@' : name);
  for (const step of variable?.from ?? []) expansion.inputs.add(step);
  if (variable && position !== undefined) {
    const shifting = variable.values.slice(0, position).find((value) => scene.holes.isMany(value));
    if (shifting === undefined) return variable.values.slice(position - 1, position);
    return [variable.values.length === 1 && scene.holes.isTame(shifting) ? shifting : scene.holes.unknown(`$${name}`)];
  }
  if (variable) return variable.values;
  if (name === 'HOME') return [home];
  if (name === 'PWD') return [state.cwd];
  if (name === 'TMPDIR') return env.TMPDIR ? [env.TMPDIR] : [];
  if (name === '_') return [state.last ?? scene.holes.unknown('$_')];
  if (NUMBERS.test(name)) return [scene.holes.unknown(`$${name}`, 'name')];
  if (/^[A-Za-z_]\w*$/.test(name) && !name.startsWith('BASH_')) expansion.variables.add(name);
  return undefined;
}

function remove(value: string, pattern: string, operator: string): string {
  const matches = wildcard(pattern);
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step;
    const cut = operator[0] === '#' ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (matches(operator[0] === '#' ? head : tail)) return operator[0] === '#' ? tail : head;
  }
  return value;
}

function replace(value: string, pattern: string, replacement: string, operator: string): string | undefined {
  if (/[*?[\\]/.test(pattern) || replacement.includes('&') || pattern === '') return undefined;
  if (operator === '/#') return value.startsWith(pattern) ? replacement + value.slice(pattern.length) : value;
  if (operator === '/%') return value.endsWith(pattern) ? value.slice(0, -pattern.length) + replacement : value;
  return operator === '//' ? value.split(pattern).join(replacement) : value.replace(pattern, () => replacement);
}

/** An operation as a function of a known value. It gives undefined where the result is not worked out. */
function changeOf(expansion: Expansion, operation: ParameterOperation): (value: string) => string | undefined {
  if (operation.type === 'Remove') {
    const pattern = patternOf(expansion, operation.operand);
    return (value) =>
      isKnown(pattern) && pattern.length < MAX_CUT ? remove(value, pattern, operation.operator) : undefined;
  }
  if (operation.type === 'Replace') {
    const pattern = patternOf(expansion, operation.pattern);
    const replacement = textOf(expansion, operation.replacement);
    return (value) =>
      isKnown(pattern + replacement) ? replace(value, pattern, replacement, operation.operator) : undefined;
  }
  if (operation.type === 'Slice') {
    for (const word of [operation.offset, operation.length]) if (word) expansion.arithmetic(word.text, word);
    const [offset, length] = [operation.offset.text, operation.length?.text ?? '999'];
    return (value) =>
      /^(?:0|[1-9]\d*) (?:0|[1-9]\d*)$/.test(`${offset} ${length}`)
        ? value.slice(Number(offset)).slice(0, Number(length))
        : undefined;
  }
  expansion.scan(operation);
  if (operation.type === 'Unknown' || (operation.type === 'Transform' && operation.operand.text === 'P')) {
    expansion.doubt('program', `the expansion with \`${operation.operator}\` may run commands`);
  }
  if (operation.type !== 'CaseModification' || operation.operand?.text) return () => undefined;
  return (value) => ({ '^^': value.toUpperCase(), ',,': value.toLowerCase() })[operation.operator as '^^' | ',,'];
}

function withDefault(
  expansion: Expansion,
  part: ParameterExpansionPart,
  { operator, operand }: Extract<ParameterOperation, { type: 'Default' }>,
  values: readonly string[] | undefined,
): readonly string[] | undefined {
  const { shell } = expansion;
  const { holes } = shell.scene;
  const text = textOf(expansion, operand);
  // Quotes inside the operand decide how it splits, which a plain value cannot carry.
  const fallback = /["'\\]/.test(operand.text) && /[\s*?[]/.test(text) ? holes.unknown(part.text) : text;
  const joined = values?.join(' ');
  const isSure =
    joined !== undefined &&
    (isKnown(joined) || holes.replace(joined, (hole) => (hole.kind === 'name' ? '0' : '')) !== '');
  const isSet = values?.length !== 0 && !(operator[0] === ':' && joined === '');
  if (operator.endsWith('?')) return values;
  const chosen = operator.endsWith('+') ? (isSet ? [fallback] : []) : isSet ? values : [fallback];
  const result = isSure ? chosen : undefined;
  if (operator.endsWith('=')) {
    expansion.doubtSetting(part.parameter);
    shell.assign(part.parameter, result ?? [holes.unknown(part.text)], [...expansion.inputs]);
  }
  return result;
}

function element(
  expansion: Expansion,
  part: ParameterExpansionPart,
  values: readonly string[] | undefined,
): readonly string[] | undefined {
  const { holes } = expansion.shell.scene;
  const index = part.index?.text ?? (/^[@*]$/.test(part.parameter) ? '@' : '0');
  if (index === '@' || index === '*') return values;
  if (part.index && !/^\d+$/.test(index)) expansion.arithmetic(index, part.index);
  if (!values || (part.index && values.some((value) => holes.isMany(value)))) return undefined;
  return /^(?:0|[1-9]\d*)$/.test(index)
    ? values.slice(Number(index), Number(index) + 1)
    : [holes.choice(part.text, [...values, ''])];
}

/** Whether the expansion gives a word for each element, even in quotes. */
export function isList(part: SimpleExpansionPart | ParameterExpansionPart): boolean {
  return part.type === 'SimpleExpansion'
    ? part.text === '$@'
    : part.prefix !== '#' && (part.index?.text ?? part.parameter) === '@';
}

/** The values of `$name` or `${…}`. */
export function parameter(expansion: Expansion, part: SimpleExpansionPart | ParameterExpansionPart): readonly string[] {
  const { holes } = expansion.shell.scene;
  const unknown = (): string[] => [holes.unknown(part.text, isList(part) ? 'words' : 'text')];
  const inherited = (variable: string): string[] =>
    isList(part) ? unknown() : [holes.mark({ kind: 'text', source: part.text, variable })];
  if (part.type === 'SimpleExpansion') {
    const values = lookUp(expansion, part.text.slice(1)) ?? inherited(part.text.slice(1));
    return /^\$[@*]$/.test(part.text) ? values : values.slice(0, 1);
  }
  const { operation, prefix } = part;
  const values = element(expansion, part, lookUp(expansion, part.parameter));
  if (prefix === '!' && !/^[@*]$/.test(part.index?.text ?? '')) {
    expansion.variables.add('*');
    if (!values?.every((value) => /^\w*$/.test(value)))
      expansion.doubt('code', `\`${part.text.slice(0, 40)}\` may run commands`);
  }
  if (operation?.type === 'Default')
    return withDefault(expansion, part, operation, prefix ? undefined : values) ?? unknown();
  const change = operation && changeOf(expansion, operation);
  if (prefix) return prefix === '#' ? [holes.unknown(part.text, 'name')] : unknown();
  if (!change || !values) return values ?? (operation || part.index ? unknown() : inherited(part.parameter));
  if (operation?.type === 'Slice' && /^[@*]$/.test(part.index?.text ?? part.parameter)) return unknown();
  return values.map((value) => {
    const results = holes
      .choices(value)
      ?.map((text) => (isKnown(text) && text.length <= MAX_CUT ? change(text) : undefined));
    return !results || results.includes(undefined)
      ? (unknown()[0] as string)
      : holes.choice(part.text, results as string[], holes.isMany(value));
  });
}
