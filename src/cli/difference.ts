import type { Cause, Difference } from '../analysis/diff/change';
import { sentencesOf, summaryOf } from '../analysis/diff/wording';
import { codeSpan } from '../format/writing';
import { addTo } from '../system/groups';
import { counted, printable } from '../system/text';
import type { Palette } from './output';

const MAX_RULE_LENGTH = 160;
/** A pull-request comment holds 65,536 characters. */
const MAX_COMMENT_LENGTH = 60_000;

const EDITS = { added: 'added', removed: 'removed', kept: 'now applies differently' };

const placeOf = ({ edit, file, line }: Cause): string =>
  `${EDITS[edit]} ${edit === 'removed' ? 'from' : 'at'} ${file}:${line}`;

function ruleText({ text }: Cause): string {
  return text.length > MAX_RULE_LENGTH ? `${text.slice(0, MAX_RULE_LENGTH - 50)} … ${text.slice(-45)}` : text;
}

export function formatDifference({ verdict, changes, doubts }: Difference, colours: Palette): string {
  const sentences = sentencesOf(changes);
  const byCause = new Map<string, string[]>();
  const add = (line: string, cause?: Cause): void => {
    const reason = cause ? colours.dim(printable(`    ${placeOf(cause)}: ${ruleText(cause)}`)) : '';
    addTo(byCause, reason, line);
  };
  for (const { direction, phrase, context, examples, cause } of sentences) {
    const [sign, paint] = direction === 'wider' ? ['+', colours.red] : ['-', colours.green];
    add(
      `${paint(printable(`${sign} ${phrase}${context && ` in ${context}`}:`))} ${printable(examples.join(', '))}`,
      cause,
    );
  }
  for (const { reason, cause } of doubts) add(colours.yellow(printable(`? ${reason}`)), cause);
  const lines = [...byCause].flatMap(([reason, said]) => (reason ? [...said, reason] : said));
  const summary = `${colours.bold(verdict)}: ${summaryOf(verdict, sentences)}`;
  return [...lines, ...(lines.length > 0 ? [''] : []), summary].join('\n');
}

export function markdownDifference({ verdict, changes, doubts }: Difference): string {
  const sentences = sentencesOf(changes);
  const prose = (text: string): string => (/^[a-z ]+$/.test(text) ? text : codeSpan(text));
  const rule = (cause?: Cause): string =>
    cause
      ? `\n  - ${EDITS[cause.edit]}: ${codeSpan(ruleText(cause))} (${codeSpan(`${cause.file}:${cause.line}`)})`
      : '';
  const items = [
    ...sentences.map(({ direction, phrase, context, examples, cause }) => {
      const shown = examples.map((each) => codeSpan(each.replace(/^`(.*)`/s, '$1'))).join(', ');
      return { direction, text: `- ${prose(phrase)}${context && ` in ${codeSpan(context)}`}: ${shown}${rule(cause)}` };
    }),
    ...doubts.map(({ reason, cause }) => ({
      direction: 'unknown',
      text: `- ${prose(reason)}${rule(cause)}`,
    })),
  ];
  const lines = [
    `### Policy diff: ${verdict}`,
    '',
    `${summaryOf(verdict, sentences).replace(/^./, (first) => first.toUpperCase())}.`,
  ];
  let length = 0;
  let omitted = 0;
  for (const [direction, title] of Object.entries({ wider: 'Wider', unknown: 'Unproved', narrower: 'Narrower' })) {
    const section = items.filter((item) => item.direction === direction).map(({ text }) => text);
    const shown = section.filter((text) => {
      length += text.length;
      return length <= MAX_COMMENT_LENGTH;
    });
    omitted += section.length - shown.length;
    if (shown.length > 0) lines.push('', `**${title}**`, '', ...shown);
  }
  if (omitted > 0) lines.push('', `${counted(omitted, 'more change')} did not fit; run \`umwelt diff\` to see all.`);
  return lines.join('\n');
}
