/** Control characters and direction overrides become visible escapes, so that users' text cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => `\\u{${char.charCodeAt(0).toString(16)}}`,
  );
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

/** By code unit: the same everywhere, and without the cost of loading a locale. */
export function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}

function editDistance(left: string, right: string): number {
  let earlier: number[] = [];
  let previous = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let row = 1; row <= left.length; row++) {
    const current = [row];
    for (let column = 1; column <= right.length; column++) {
      const swapped = left[row - 1] === right[column - 2] && left[row - 2] === right[column - 1];
      current[column] = Math.min(
        (previous[column] as number) + 1,
        (current[column - 1] as number) + 1,
        (previous[column - 1] as number) + Number(left[row - 1] !== right[column - 1]),
        swapped ? (earlier[column - 2] ?? row) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [earlier, previous] = [previous, current];
  }
  return previous[right.length] as number;
}

/** The known word that `word` is most likely a slip for. */
export function nearest(word: string, known: Iterable<string>, reach = Math.ceil(word.length / 3)): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(reach, 3) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

/** Advice for a word that is not among the known ones. */
export function suggestion(word: string, known: Iterable<string>): string {
  const choices = [...known];
  const near = nearest(word, choices);
  if (near !== undefined) return `did you mean \`${near}\`?`;
  if (choices.length === 0) return 'none is declared';
  const shown = choices.slice(0, 16).map((choice) => `\`${choice}\``);
  return `expected one of ${shown.join(', ')}${choices.length > shown.length ? ', …' : ''}`;
}
