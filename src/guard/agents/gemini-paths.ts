// Gemini CLI mends the paths and addresses that its model gives, so a call may reach more than it spells.
import { isAbsolute, resolve } from 'node:path';
import { targetAt } from '../../effects/entries';
import { urlsIn } from '../../effects/urls';
import { type Fields, optionalText } from './payload';

/** Each step of the client's way to a file may decode the path again. */
const MAX_DECODINGS = 4;

function decodings(path: string): string[] {
  const found = [path];
  try {
    while (found.length <= MAX_DECODINGS) found.push(resolve(decodeURIComponent(found.at(-1) as string)));
  } catch {
    // The client too keeps a path that it cannot decode.
  }
  return found.filter((decoded) => decoded !== path);
}

/** It drops a leading `@`, decodes `%2e`, and takes `~` for a name like any other. */
export function pathsFor(path: string, cwd: string): string[] {
  const isMention = path.startsWith('@') && !targetAt(resolve(cwd, path));
  const spellings = isMention ? [path.replace(/^@[\\/]*/, ''), path] : [path];
  const paths = spellings.flatMap((spelling) => [spelling.replace(/^~/, './~'), ...decodings(resolve(cwd, spelling))]);
  return [...new Set(paths)];
}

/** Where a relative path leads nowhere, `replace` edits any file whose path ends so. An absolute one stops that. */
export function pinnedPath(input: Fields, cwd: string): string | undefined {
  const path = optionalText(input, 'file_path');
  if (path === undefined || isAbsolute(path) || input.old_string === '') return undefined;
  const paths = pathsFor(path, cwd).map((each) => resolve(cwd, each));
  const present = paths.filter((each) => targetAt(each));
  return present.length === paths.length ? undefined : (present[0] ?? paths[0]);
}

/** A setting decides whether `url` or `prompt` counts. In a prompt, only a space ends an address. */
export function addressesIn(input: Fields): unknown[] {
  const prompt = optionalText(input, 'prompt') ?? '';
  const words = prompt.split(/\s+/).map((word) => word.replace(/[.,;:!?)"'`]{1,8}$/, ''));
  const parsed = words.filter((word) => word.includes('://') && URL.canParse(word)).map((word) => new URL(word).href);
  return [...new Set([input.url ?? [], urlsIn(prompt), parsed.filter((url) => /^https?:/.test(url))].flat())];
}
