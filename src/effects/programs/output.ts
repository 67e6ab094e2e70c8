// The pieces that the outputs of programs are made of.
import type { Tree } from '../effect';
import type { Place } from '../holes';
import { EVERYTHING } from '../tree';
import type { Use } from '../use';

/** What a program prints, or undefined if that cannot be known. */
export type Printer = (use: Use, operands: readonly string[]) => string | undefined;

export function line(text: string | undefined): string | undefined {
  return text === undefined ? undefined : `${text}\n`;
}

export function sourceOf(use: Use): string {
  return `$(${use.name} …)`;
}

export function hole(use: Use, kind: 'word' | 'name'): string {
  return use.scene.holes.unknown(sourceOf(use), kind);
}

/** A number on each line. */
export function numbers(use: Use): string {
  return `${use.scene.holes.mark({ kind: 'name', source: sourceOf(use), several: true })}\n`;
}

/** Lines of which only the start is known. `value` is what would be left if each were cut at the separator. */
export function records(use: Use, value: string | undefined, separator: string): string | undefined {
  if (value === undefined) return undefined;
  return line(use.scene.holes.mark({ kind: 'text', source: sourceOf(use), firstField: { value, separator } }));
}

/** The first field of each line of its input. */
export function firstFields(use: Use, separator: string | undefined): string | undefined {
  const input = use.scene.holes.only(use.stdin?.trimEnd() ?? '');
  const field = input?.kind === 'text' && use.args.areListed ? input.firstField : undefined;
  return field?.separator === separator ? field?.value : undefined;
}

/** Some of the paths in these places. */
export function found(use: Use, places: readonly Place[], onePerLine = false): string | undefined {
  const some = places.map((place) => ({ ...place, possible: true }));
  const { cwd, scene } = use;
  return line(scene.holes.mark({ kind: 'paths', source: sourceOf(use), places: some, cwd, many: true, onePerLine }));
}

/** Some of the regular files in these places. */
export function foundFiles(use: Use, places: readonly Place[]): string | undefined {
  const files = ({ filter = EVERYTHING, ...rest }: Tree): Tree => ({
    ...rest,
    filter: { all: [filter, { type: 'file' }] },
  });
  return found(
    use,
    places.map(({ path, tree, spelled }) =>
      tree && use.scene.files.isFolder(path)
        ? { path: `${path}/`, tree: files(tree), spelled }
        : { path, ...(tree?.filter && { tree }) },
    ),
    use.args.areListed,
  );
}
