import { Problems, type Source } from '../language/diagnostic';
import { parseSheet } from '../language/sheet';
import { isQuoted } from '../patterns/quoting';
import { Failure } from '../system/failure';
import { layOut } from './layout';
import { outlineOf } from './outline';

const SPELLING = ['source', 'span', 'valueSpan', 'binding'];

/** What a sheet says, without how it is spelled. Throws `InvalidPolicy` if it does not parse. */
function meaningOf(source: Source): string {
  const problems = new Problems();
  const sheet = parseSheet(source, problems);
  problems.throwIfAny();
  return JSON.stringify({ ...sheet, comments: sheet.comments.length }, function (key, value) {
    if (SPELLING.includes(key) || (key === 'text' && 'tests' in this)) return undefined;
    return key === 'raw' && isQuoted(value) ? [value.slice(1, -1)] : value;
  });
}

/** A sheet in the standard layout, with its own line endings. Only its syntax has to be right. */
export function formatSheet(source: Source): string {
  const meaning = meaningOf(source);
  const lines = layOut(outlineOf(source)).map((line) => `${line}\n`);
  const text = lines.join('').replaceAll('\n', /\r?\n/.exec(source.text)?.[0] ?? '\n');
  if (text !== source.text && meaningOf({ ...source, text }) !== meaning)
    throw new Failure(`formatting would change what \`${source.name}\` means`, 'run `umwelt check` on it first');
  return text;
}
