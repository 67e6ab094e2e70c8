import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome } from '../../world/paths';
import { homeFolder } from '../system/folders';
import { quotedIn } from './clues';

// Guesses at what a shell line does with folders, from its text alone. A wrong guess grants nothing.

const MOST_GUESSES = 100;

/** The folders that a shell line moves to, last first, and where it starts: its paths are relative to one of them. */
export function foldersEntered(command: readonly string[], cwd: string): string[] {
  const moves = command.join(' ').matchAll(/(?:^|[\s;&|('"])cd\s+(?:'([^']+)'|"([^"$]+)"|([^\s;&|)'"$]+))/g);
  const entered = [...moves].map((match) => resolve(cwd, expandHome(match.slice(1).join(''), homeFolder())));
  return [...entered.reverse(), cwd];
}

/** The paths that a shell line seems to give to a program. */
function operandsOf(program: string, command: readonly string[], cwd: string): string[] {
  const calls = command.join(' ').matchAll(new RegExp(`(?:^|[\\s;&|('"])${program} +([^;&|)\\n]+)`, 'g'));
  const names = [...calls].flatMap(([, words = '']) => [...(words.match(/[^\s'"]+/g) ?? []), ...quotedIn(words)]);
  const folders = names.length > 0 ? foldersEntered(command, cwd).slice(-MOST_GUESSES) : [];
  return names.slice(0, MOST_GUESSES).flatMap((name) => folders.map((folder) => resolve(folder, name)));
}

/** What a shell line may remove, or make anew. */
export function foldersRemade(command: readonly string[], cwd: string): string[] {
  const made = operandsOf('mkdir', command, cwd).filter((path) => !existsSync(path));
  return [...made, ...operandsOf('rm(?:dir)?', command, cwd)];
}
