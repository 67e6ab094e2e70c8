import { compileShipped } from '../effects/catalogue/compile';
import type { Program } from '../effects/catalogue/spec';

const PREFIX = 'exec:';
let programs: ReadonlyMap<string, Program> | undefined;

/** By command: `git`, `git push`. */
function knownPrograms(): ReadonlyMap<string, Program> {
  programs ??= new Map(
    [...compileShipped()]
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([key, json]) => [key.slice(PREFIX.length), JSON.parse(json)]),
  );
  return programs;
}

/** The catalogue's commands that are as many words long as what has been typed. */
export function commandNames(typed: string): string[] {
  const start = typed.slice(0, typed.lastIndexOf(' ') + 1);
  return [...knownPrograms().keys()].filter((name) => name.startsWith(start) && !name.includes(' ', start.length));
}

/** The flags of the last command that a selector names. */
export function flagNames(selector: string): string[] {
  const words = [...selector.matchAll(/(?:exec#|:command\(\s*["'])([\w -]+)/g)].at(-1)?.[1]?.trim().split(/ +/) ?? [];
  const entries = words.map((_, index) => knownPrograms().get(words.slice(0, index + 1).join(' ')));
  return [...new Set(entries.flatMap((entry) => Object.values(entry?.options ?? {}).map(({ flag }) => flag)))];
}
