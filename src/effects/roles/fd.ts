import type { Filter } from '../effect';
import { isKnown, type Place } from '../holes';
import { invoke } from '../programs/invoke';
import { found } from '../programs/output';
import { wildcardsFor } from '../regexp';
import { EVERYTHING } from '../tree';
import type { Role, Use } from '../use';
import { treesAt } from './files';

function nameFilter(use: Use, pattern: string): Filter | undefined {
  const names = wildcardsFor(pattern, use.has('fixed-strings') ? 'fixed' : 'extended');
  const anyCase = use.has('ignore-case') || pattern === pattern.toLowerCase();
  if (!use.has('glob')) return names && { any: names.map((name) => ({ name, anyCase })) };
  return isKnown(pattern) && pattern !== '' && !pattern.includes('/') ? { glob: pattern, anyCase } : undefined;
}

function matches(use: Use): Place[] | undefined {
  const [pattern = '', ...folders] = use.args.operands;
  const [extensions, types] = [use.values('extension'), use.values('type')];
  if (!use.args.areListed || use.scene.holes.isMany(pattern) || !extensions.every(isKnown)) return undefined;
  const { filter = EVERYTHING, links, git } = use.tree() ?? {};
  const byName = nameFilter(use, pattern);
  const byEnding = extensions.map((ending) => ({ name: `*.${ending.replace(/^\.+/, '')}`, anyCase: true }));
  const onlyFiles = types.length > 0 && types.every((type) => type === 'f' || type === 'file');
  const all: Filter[] = [
    filter,
    { minDepth: 1 },
    byName ?? EVERYTHING,
    byEnding.length > 0 ? { any: byEnding } : EVERYTHING,
    onlyFiles ? { type: 'file' } : EVERYTHING,
  ];
  // A folder that it finds may hold ignored files.
  const places = treesAt(use, folders, { filter: { all }, links, git: onlyFiles ? git : undefined });
  const isExact = byName !== undefined && (onlyFiles || types.length === 0);
  return places?.map(({ path, tree }) => ({ path: `${path}/`, tree, ...(!isExact && { possible: true }) }));
}

/** What it runs on each match. */
const onFound: Role = (use, words) => {
  const { holes } = use.scene;
  const end = words.indexOf(';');
  if (end >= 0 && end < words.length - 1)
    use.unknown('program', 'what `fd` does with the words after `;` cannot be known');
  const places = matches(use);
  const part = holes.unknown('{}', 'word');
  const many = use.has('exec-batch');
  const match = places
    ? holes.mark({ kind: 'paths', source: '{}', places, cwd: use.cwd, many, isNeverEmpty: true })
    : part;
  const template = end < 0 ? words : words.slice(0, end);
  const argv = template.map((word) => word.replace(/\{[./]*\}/g, (mark) => (mark === '{}' ? match : part)));
  use.step.hidesStatus = true;
  invoke(use, argv.some((word, index) => word !== template[index]) ? argv : [...argv, match]);
};

export const FD_ROLES = {
  fd: (use) => {
    const places = use.has('exec', 'exec-batch') ? undefined : matches(use);
    if (places) use.output = found(use, places);
  },
  'on-found': onFound,
} satisfies Record<string, Role>;
