// Search tools hand their globs to ripgrep, which reads the odd ones in its own way. Those must not narrow a search.

/** Names, stars, sets of letters and digits, and choices. */
const PLAIN = /^(?![#!])(?:[^\\[\]{},]|\[[\w-]+\]|\{[^\\[\]{},]*(?:,[^\\[\]{},]*)+\})+$/;
/** With these, a glob matches more for us than for ripgrep. */
const GENEROUS = /\?|(?:^|\/)\.\/|[^/]\*\*|\*\*[^/]|\{[^}]*\/|[{,][,}]/;
const MAX_LENGTH = 1000;

const isPlain = (glob: string): boolean => glob.length <= MAX_LENGTH && PLAIN.test(glob);

/** A glob that leaves out no more for us than this one does for ripgrep; none if it is an exclusion that may not hold. */
export function widened(glob: string): string[] {
  const isExclusion = glob.startsWith('!');
  const body = glob.slice(isExclusion ? 1 : 0).replace(/\{([\w.-]+)\}/g, '$1');
  if (isExclusion) return isPlain(body) && !GENEROUS.test(body) ? [`!${body}`] : [];
  // Whatever its folders mean, a file must have its last name. A comment leaves every file in.
  const ways = body.startsWith('#') ? [] : [body, body.slice(body.lastIndexOf('/') + 1)];
  // To ripgrep `?` is one byte, which may be a part of a letter.
  return [ways.find(isPlain)?.replaceAll('?', '*') ?? '*'];
}

/** The globs in Grep's `glob`, which spaces part, and commas outside braces. */
export function globsIn(text: string): string[] {
  return text.match(/(?:\{[^\s{}]*\}|[^\s,])+/g) ?? [];
}

/** Grep's `glob` for a client that takes just one, and matches it from its own folder whichever it searches. */
export function fromSingleGlob(glob: string, searchesOwnFolder: boolean): string | undefined {
  const whole = glob.replace(/\{[^\s{}]*\}|[\s,]/g, (piece) => (piece.length > 1 ? piece : '*'));
  const isAnchored = !searchesOwnFolder && glob.includes('/');
  if (glob.startsWith('!')) return whole === glob && (!isAnchored || glob.startsWith('!**/')) ? glob : undefined;
  if (!isAnchored) return whole;
  const name = whole.slice(whole.lastIndexOf('/') + 1);
  return /^[^!]/.test(name) && !glob.startsWith('#') ? name : '*';
}
