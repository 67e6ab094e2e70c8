import { isAbsolute } from 'node:path';
import { Failure, messageOf } from '../../system/failure';
import { counted } from '../../system/text';

export type Fields = Readonly<Record<string, unknown>>;

export const MAX_PAYLOAD_BYTES: number = 16 * 1024 * 1024;
const MAX_DEPTH = 100;
const MAX_VALUES = 500_000;

export function malformed(problem: string): Failure {
  return new Failure(`the hook's payload ${problem}`, 'check that `--agent` names this client: run `umwelt doctor`');
}

export function oversized(): Failure {
  return new Failure(`the hook's payload is over ${MAX_PAYLOAD_BYTES / 1024 / 1024} MiB`, 'make smaller calls');
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}

/** Looks at the text, since parsing it would first take memory for every level and every value. */
function checkShape(json: string): void {
  let [depth, values] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = endOfString(json, at);
    else if (char === ']' || char === '}') depth--;
    else if (char === '[' || char === '{') depth++;
    if (depth > MAX_DEPTH) throw malformed(`nests more than ${MAX_DEPTH} deep`);
    if ((char === ',' || char === '[' || char === '{') && ++values > MAX_VALUES)
      throw new Failure(`the hook's payload has more than ${counted(MAX_VALUES, 'value')}`, 'make smaller calls');
  }
}

export function parsePayload(bytes: Uint8Array): Fields {
  let payload: unknown;
  try {
    const json = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    checkShape(json);
    payload = JSON.parse(json);
  } catch (error) {
    if (error instanceof Failure) throw error;
    // The parser's own message quotes the payload, which may hold a secret.
    throw malformed(error instanceof SyntaxError ? 'is not JSON' : `cannot be decoded: ${messageOf(error)}`);
  }
  if (!isFields(payload)) throw malformed('is not a JSON object');
  return payload;
}

export function optionalText(fields: unknown, key: string): string | undefined {
  const value = isFields(fields) ? fields[key] : undefined;
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function text(fields: Fields, key: string): string {
  const value = optionalText(fields, key);
  if (value === undefined) throw malformed(`has no text in \`${key}\``);
  return value;
}

export function absolutePath(fields: Fields, key: string): string {
  const path = text(fields, key);
  if (!isAbsolute(path) || path.includes('\0')) throw malformed(`has no absolute path in \`${key}\``);
  return path;
}

export function object(fields: Fields, key: string): Fields {
  const value = fields[key];
  if (!isFields(value)) throw malformed(`has no object in \`${key}\``);
  return value;
}

/** All the text in a tool's result, whatever its shape. */
export function textWithin(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return '';
  return Object.values(value).map(textWithin).filter(Boolean).join('\n');
}

/** Whether `~` is the home folder differs from tool to tool. */
export function withLiteralTilde(path: unknown): unknown {
  return typeof path === 'string' && /^~(?:\/|$)/.test(path) ? [path, `./${path}`] : path;
}

/** A client's tool as one of Claude Code's, with the fields that it names otherwise. */
export type Translation = readonly [tool: string, fields?: Readonly<Record<string, string>>];

/** A tool that the table does not list keeps its name. */
export function translate(
  table: Readonly<Record<string, Translation>>,
  name: string,
  input: Fields,
): { tool: string; input: Fields } {
  const [tool, names = {}] = Object.hasOwn(table, name) ? (table[name] as Translation) : [name];
  const renamed: Record<string, unknown> = { ...input };
  for (const [theirs, ours] of Object.entries(names)) {
    if (input[theirs] === undefined) continue;
    // The client acts on its own field, so that one wins over a decoy under our name.
    delete renamed[theirs];
    renamed[ours] = input[theirs];
  }
  return { tool, input: renamed };
}
