import { literal, NAME_CHARACTER, type Pattern, type Step, stepsOf } from '../../src/patterns/pattern';
import { Failure } from '../../src/system/failure';
import { printable } from '../../src/system/text';
import { BELOW } from '../paths';
import type { Filter, Paths, Rule, Section } from './filter';

/** macOS refuses a profile with a string of more than 1,025 bytes, or a rule that compiles to more than 65,535. */
const MAX_STRING_BYTES = 1000;
const MAX_RULE_BYTES = 16_000;
const LINE_WIDTH = 120;

const CONTROL_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Regexes go in ordinary strings too, since a raw one ends at the first quote. */
export function quoted(text: string): string {
  const escaped = text
    .replace(/["\\]/g, '\\$&')
    .replace(
      /[\0-\x1f\x7f]/g,
      (char) => CONTROL_ESCAPES[char] ?? `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
    );
  return `"${escaped}"`;
}

const fits = (text: string): boolean => Buffer.byteLength(quoted(text)) <= MAX_STRING_BYTES;

/** A volume keeps a name in the Unicode form that it was given, and the regex sees its bytes. */
function spellingsOf({ chars }: Step, eitherCase: boolean): string[] {
  const cased = eitherCase ? chars.flatMap((char) => [char.toLowerCase(), char.toUpperCase(), char]) : chars;
  return [...new Set(cased.flatMap((char) => [char, char.normalize('NFD')]))];
}

/** Unlike `literal` and `subpath`, a regex takes no account of a volume that ignores case, so a restriction spells out both. */
function stepRegex(step: Step, restricts: boolean): string {
  // `?` is one character, of any length in bytes. These match a little more than that, and a little less.
  if (step.source === NAME_CHARACTER) return restricts ? '[^/][^ -~]*' : '[ -.0-~]';
  if (step.negated) return step.source;
  const spellings = spellingsOf(step, restricts);
  if (spellings.length === 1) return step.source;
  return spellings.every((each) => /^[a-zA-Z]$/.test(each))
    ? `[${spellings.join('')}]`
    : `(${spellings.map((each) => literal(each)).join('|')})`;
}

interface Written {
  readonly text: string | undefined;
  readonly isExact: boolean;
}

/** Where a pattern cannot be written exactly, a restriction matches more and a grant less. */
function pathFilter(root: string, pattern: Pattern, withBelow: boolean, restricts: boolean): Written {
  const steps = stepsOf(pattern);
  const path = root + steps.map(({ chars }) => chars[0]).join('') || '/';
  if (steps.every((step) => !step.negated && spellingsOf(step, false).length === 1) && fits(path)) {
    return { text: `(${withBelow ? 'subpath' : 'literal'} ${quoted(path)})`, isExact: true };
  }
  const parts = [...[...root].map((char) => literal(char)), ...steps.map((step) => stepRegex(step, restricts))];
  const whole = `^${parts.join('')}${withBelow ? '(/.*)?' : ''}$`;
  if (fits(whole))
    return { text: `(regex ${quoted(whole)})`, isExact: !steps.some(({ source }) => source === NAME_CHARACTER) };
  while (!fits(`^${parts.join('')}`)) parts.pop();
  return { text: restricts ? `(regex ${quoted(`^${parts.join('')}`)})` : undefined, isExact: false };
}

function pathFilters({ root, patterns }: Paths, restricts: boolean): Written[] {
  const given = new Set(patterns);
  return patterns
    .filter((pattern) => !(pattern.endsWith(BELOW) && given.has(pattern.slice(0, -BELOW.length))))
    .map((pattern) => pathFilter(root, pattern, given.has(pattern + BELOW), restricts));
}

/** Whether a filter says exactly what it should once it is written. */
export function isWrittenExactly(filter: Filter): boolean {
  if (typeof filter === 'boolean' || 'text' in filter) return true;
  if ('not' in filter) return isWrittenExactly(filter.not);
  if ('join' in filter) return filter.parts.every(isWrittenExactly);
  return pathFilters(filter, true).every(({ isExact }) => isExact);
}

function batches(texts: readonly string[], maxBytes: number): string[][] {
  const found: string[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const text of texts) {
    bytes += Buffer.byteLength(text);
    if (bytes > maxBytes) {
      found.push([]);
      bytes = Buffer.byteLength(text);
    }
    found.at(-1)?.push(text);
  }
  return found;
}

/** The filter as alternatives. There are none if it matches nothing, and no list at all if it matches everything. */
function alternatives(filter: Filter, restricts: boolean): string[] | true {
  if (typeof filter === 'boolean') return filter || [];
  if ('text' in filter) return [filter.text];
  if ('root' in filter) return pathFilters(filter, restricts).flatMap(({ text }) => text ?? []);
  const one = (texts: string[]): string => (texts.length > 1 ? `(require-any ${texts.join(' ')})` : `${texts[0]}`);
  if ('not' in filter) {
    const inner = alternatives(filter.not, !restricts);
    return inner === true ? [] : inner.length === 0 || [`(require-not ${one(inner)})`];
  }
  const parts = filter.parts.map((part) => alternatives(part, restricts));
  const lists = parts.filter((part) => part !== true);
  if (filter.join === 'any') return lists.length < parts.length || [...new Set(lists.flat())];
  if (lists.some((list) => list.length === 0)) return [];
  if (lists.length <= 1) return lists[0] ?? true;
  // A long list comes last. Splitting it keeps each alternative small.
  const last = lists.pop() as string[];
  return batches(last, MAX_RULE_BYTES / 2).map((batch) => `(require-all ${[...lists, batch].map(one).join(' ')})`);
}

/** Breaks a form that is too long for a line before each of its parts. */
function laidOut(form: string, indent: string): string {
  if (indent.length + form.length <= LINE_WIDTH || !form.startsWith('(require-')) return indent + form;
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of form.matchAll(/"(?:[^"\\]|\\.)*"|[()]/g)) {
    if (token === '(' && ++depth === 2) start = index;
    if (token === ')' && depth-- === 2) parts.push(laidOut(form.slice(start, index + 1), `${indent}  `));
  }
  return `${indent}${form.slice(0, form.indexOf(' '))}\n${parts.join('\n')})`;
}

/** A rule with no filter matches everything, so one whose filter matches nothing is left out. */
function ruleTexts({ action, operations, filter, reason }: Rule): string[] {
  const options = alternatives(filter, action === 'deny');
  const comment = reason ? ` ; ${printable(reason)}` : '';
  if (options === true) return [`(${action} ${operations})${comment}`];
  if (options.some((option) => Buffer.byteLength(option) > MAX_RULE_BYTES)) {
    const help = 'write it for whole folders, or split its `:not()` among shorter rules';
    throw new Failure(`${reason ?? 'a rule'} has more exceptions than Seatbelt can hold in one filter`, help);
  }
  return batches(options, MAX_RULE_BYTES).map((batch) => {
    const line = `(${action} ${operations} ${batch.join(' ')})`;
    if (line.length <= LINE_WIDTH) return line + comment;
    return `(${action} ${operations}${comment}\n${batch.map((form) => laidOut(form, '  ')).join('\n')})`;
  });
}

export function profileText(sections: readonly Section[], heading: readonly string[] = []): string {
  const parts = sections
    .map(({ title, rules }) => [`; ${title}`, ...rules.flatMap(ruleTexts)])
    .filter((lines) => lines.length > 1);
  const opening = [...heading.map((line) => `; ${printable(line)}`), '(version 1)'];
  return `${[opening, ...parts].map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
