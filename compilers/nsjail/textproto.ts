/** An enumeration's value, which is written without quotes. */
interface Constant {
  readonly constant: string;
}

type Value = string | number | boolean | Constant | Message;

/** A field that is undefined is left out, and one that is a list is repeated. */
export interface Message {
  readonly [field: string]: Value | readonly Value[] | undefined;
}

/** Whatever is not printable ASCII becomes octal bytes, so no name can end the string or the line. */
function quoted(text: string): string {
  const octal = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[^ -~]/gu, octal)}"`;
}

function field(name: string, value: Value): string {
  if (typeof value !== 'object') return `${name}: ${typeof value === 'string' ? quoted(value) : value}`;
  return 'constant' in value ? `${name}: ${value.constant}` : `${name} { ${fieldsOf(value).join(' ')} }`;
}

/** A message in the text format of Protocol Buffers, one line for each field. */
export function fieldsOf(message: Message): string[] {
  return Object.entries(message).flatMap(([name, values]) => [values ?? []].flat().map((value) => field(name, value)));
}
