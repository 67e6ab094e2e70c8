import { relative } from 'node:path';
import { codeSpan } from '../format/writing';
import { type Selector, selectorText } from '../language/syntax';
import type { Checked, Compiled } from '../load/compile';
import type { Claim } from '../query/claims';
import { Disk } from '../survey/disk';
import { placesWhere } from '../survey/survey';
import { cursorAt } from './cursor';
import type { Project } from './project';
import { AT_RULES, propertiesOf, pseudoClassesOf, STEPS, VERDICTS, type Word } from './words';

const MAX_SHOWN = 12;

function wordAt({ own: { vocabulary } }: Checked, text: string, offset: number): Word | undefined {
  const start = offset - (/[\w-]*$/.exec(text.slice(Math.max(0, offset - 64), offset))?.[0].length ?? 0);
  const name = /^[\w-]*/.exec(text.slice(start, start + 64))?.[0];
  const cursor = cursorAt(text, start, vocabulary);
  if (!cursor || cursor.statement.split(/["']/).length % 2 === 0) return undefined;
  const { statement, atRule, subject, type } = cursor;
  const candidates = (): Iterable<Word> => {
    if (statement === '@') return AT_RULES;
    if (atRule === 'examples') return statement === '' ? VERDICTS : STEPS;
    if (/\[\s*$/.test(statement)) return type?.attributes.values() ?? [];
    if (statement.endsWith(':')) return pseudoClassesOf(type);
    const properties = statement === '' && subject ? propertiesOf(subject, vocabulary) : [];
    return /(?:^|[\s,>(])$/.test(statement) ? [...properties, ...vocabulary.types.values()] : [];
  };
  return [...candidates()].find((word) => word.name === name && word.description);
}

/** What passes a claim's target today, where that can be listed. The database does the matching. */
function presentMatches({ policy }: Compiled, { compound }: Claim): string[] | undefined {
  const passes = (matched: string): boolean => JSON.parse(matched).includes(compound);
  const isAbout = (type: string): boolean => policy.compounds(type).some(({ id }) => id === compound);
  if (isAbout('tool')) return policy.knownIds('tool').filter((id) => passes(policy.match({ type: 'tool', id })));
  if (!isAbout('file')) return undefined;
  const tree = Disk.open(policy, {}, { quick: true }).survey(policy.workspace, {
    valueOf: ({ matched }) => passes(matched),
  });
  const wholes = [...placesWhere(tree, Boolean)];
  return wholes
    .filter(
      (place, index) =>
        !wholes.slice(Math.max(0, index - 200), index).some((above) => place.path.startsWith(`${above.path}/`)),
    )
    .map((place) => {
      const name = relative(policy.workspace, place.path) || '.';
      return place.kind === 'folder' ? `${name}/${place.isUniform ? '' : ' (in part)'}` : name;
    })
    .sort();
}

function describe(compiled: Compiled, selector: Selector): string[] {
  const text = selectorText(selector);
  const claim = compiled.policy
    .allClaims()
    .find(({ rule }) => rule?.file === selector.span.source.name && rule.selector === text);
  if (!claim?.rule) return [];
  const { reasons, conditions } = claim.rule;
  const found = presentMatches(compiled, claim);
  const more = found && found.length > MAX_SHOWN ? ` and ${found.length - MAX_SHOWN} more` : '';
  return [
    [
      codeSpan(text),
      '',
      ...reasons.map((reason) => `- ${codeSpan(reason)}`),
      ...conditions.map((each) => `- while ${codeSpan(each.text)} is active`),
    ].join('\n'),
    ...(found ? [`Matches today: ${found.slice(0, MAX_SHOWN).map(codeSpan).join(', ') || 'nothing'}${more}`] : []),
  ];
}

/** Markdown: the documentation of the word at an offset, and what the selector there matches. */
export function hoverAt(project: Project, { path, text }: { path: string; text: string }, offset: number): string {
  const { known, compiled } = project;
  const word = known && wordAt(known, text, offset);
  const selector = compiled?.own.sheets
    .find(({ source }) => source.path === path)
    ?.rules.flatMap((rule) => rule.selectors)
    .find(({ span }) => span.start <= offset && offset < span.end);
  return [
    ...(word ? [`**${word.name}**: ${word.description}`] : []),
    ...(compiled && selector ? describe(compiled, selector) : []),
  ].join('\n\n');
}
