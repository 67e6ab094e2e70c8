import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { PACKAGE_FOLDER } from '../system/folders';
import { suggestion } from '../system/text';
import { Mistake, type Problems, type Source, type Span } from './diagnostic';
import { parseSheet } from './sheet';
import type { Import, Sheet } from './syntax';

const MAX_IMPORT_DEPTH = 16;
const MAX_FILES = 256;
const PRESET = 'umwelt:';
const PRESET_FOLDER = join(PACKAGE_FOLDER, 'vocab/presets');

/** Gives a file's text, or undefined if there is none. Throws a `Failure` if it cannot be read. */
export type Reader = (path: string) => Source | undefined;

export function presetNames(): string[] {
  return readdirSync(PRESET_FOLDER).map((file) => PRESET + basename(file, '.umw'));
}

/** Refuses a cycle, and too long a chain. `trail` leads from the first file to the one that names `next`. */
export function checkTrail(trail: readonly Source[], next: Source, span: Span): void {
  const from = trail.findIndex((source) => source.path === next.path);
  if (from >= 0) {
    const cycle = [...trail.slice(from), next].map((source) => source.name).join(' → ');
    throw new Mistake(
      'import-cycle',
      span,
      `these files form a cycle: ${cycle}`,
      'move what they share to a third file',
    );
  }
  if (trail.length > MAX_IMPORT_DEPTH) {
    throw new Mistake('limit-exceeded', span, `files nest more than ${MAX_IMPORT_DEPTH} deep`, 'shorten the chain');
  }
}

function pathOf({ target }: Import, importer: Source): string {
  return target.startsWith(PRESET)
    ? join(PRESET_FOLDER, `${basename(target.slice(PRESET.length))}.umw`)
    : resolve(dirname(importer.path), target);
}

function find({ target, span }: Import, path: string, read: Reader): Source {
  const isPreset = target.startsWith(PRESET);
  const source = read(path);
  if (source) return source;
  const help =
    isPreset || /^[\w-]+$/.test(target)
      ? suggestion(isPreset ? target : PRESET + target, presetNames())
      : 'name a local file, relative to this one';
  throw new Mistake('missing-import', span, `cannot find \`${target}\``, help);
}

/** A sheet and all that it imports, each once, imports first. */
export function parseWithImports(root: Source, read: Reader, problems: Problems): Sheet[] {
  const sheets = new Map<string, Sheet>();
  const visit = (source: Source, trail: readonly Source[]): void => {
    const sheet = parseSheet(source, problems);
    for (const each of sheet.imports) {
      problems.attempt('missing-import', each.span, () => {
        const path = pathOf(each, source);
        if (sheets.has(path)) return;
        // Those on the trail are still being read, and the first of them is not imported.
        if (sheets.size + trail.length > MAX_FILES)
          throw new Mistake('limit-exceeded', each.span, `more than ${MAX_FILES} files are imported`, 'merge some');
        const next = find(each, path, read);
        checkTrail(trail, next, each.span);
        visit(next, [...trail, next]);
      });
    }
    sheets.set(source.path, sheet);
  };
  visit(root, [root]);
  return [...sheets.values()];
}
