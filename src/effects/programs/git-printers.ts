// What git prints.
import type { Tree } from '../effect';
import { isKnown } from '../holes';
import { repositoryAt } from '../repository';
import type { Use } from '../use';
import { found, hole, line, numbers, type Printer, records, sourceOf } from './output';

function hasOnlyFormat(use: Use, ...formats: string[]): boolean {
  const [given, another] = use.values('format');
  const isGiven = (format: string): boolean => ['', 'format:', 'tformat:'].some((start) => given === start + format);
  return another === undefined && !use.has('oneline') && formats.some(isGiven);
}

function standingOf(use: Use): Tree['git'] {
  if (!use.has('others')) return 'tracked';
  return use.has('exclude-standard') && !use.has('ignored') ? 'unignored' : undefined;
}

/** Some of the files that git tracks. */
const files: Printer = (use, operands) => {
  const cwd = use.pathOf('.');
  const lists = use.name === 'git ls-files';
  if (cwd === undefined || (!lists && repositoryAt(cwd)?.root !== use.scene.files.real(cwd))) return undefined;
  // A commit's message would come first.
  if (use.name === 'git show' && !hasOnlyFormat(use, '')) return undefined;
  const specs = operands.slice(lists ? 0 : (use.args.separator ?? operands.length));
  if (specs.some((spec) => !isKnown(spec) || /^[:/]|\.\./.test(spec))) return undefined;
  const patterns = specs
    .map((spec) => spec.replace(/^\.(?:\/|$)|\/$/g, '') || '*')
    .flatMap((spec) => [spec, `${spec}/*`]);
  const any = (patterns.length > 0 ? patterns : ['*']).map((path) => ({ path, prefix: '' }));
  const git = standingOf(use);
  const tree = { filter: { all: [{ any }, { not: { type: 'folder' } }] }, ...(git && { git }) } as const;
  // `git grep` puts a revision before the paths that it finds there.
  return found(use, [{ path: cwd, tree, spelled: '' }], use.args.areListed && use.name !== 'git grep');
};

/** `git rev-parse` repeats each word that it does not take for a revision. */
const revision: Printer = (use, operands) => {
  const isRepeated = (word: string): boolean => {
    const path = use.pathOf(word);
    return path === undefined || [...' \t\n:+*?['].some((char) => word.includes(char)) || use.scene.files.exists(path);
  };
  if (!use.args.areListed || use.args.separator !== undefined) return undefined;
  if (use.has('short') && !use.has('abbrev-ref', 'symbolic-full-name')) return line(hole(use, 'name'));
  return operands.some(isRepeated) ? undefined : line(hole(use, 'word'));
};

export const GIT_PRINTERS = {
  'git-root': (use) => {
    const cwd = use.pathOf('.');
    return line(cwd && repositoryAt(cwd)?.root);
  },
  'git-files': files,
  'git-revision': revision,
  'git-hashes': (use) => (use.args.areListed ? numbers(use) : undefined),
  'git-log': (use) => {
    if (!use.args.areListed) return undefined;
    if (use.has('oneline') && !use.has('format')) return records(use, numbers(use), ' ');
    return hasOnlyFormat(use, '%H', '%h') ? numbers(use) : undefined;
  },
  'git-refs': (use) =>
    use.args.areListed && (!use.has('format') || hasOnlyFormat(use, '%(refname)', '%(refname:short)'))
      ? line(use.scene.holes.choice(sourceOf(use), [hole(use, 'word')], true))
      : undefined,
} satisfies Record<string, Printer>;
