// Where search tools read more than git's view of the ignore files suggests. What is unclear, they are taken to read.
import { readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { ancestorsOf, isWithin } from '../../world/paths';
import { entryAt } from '../system/files';
import { configFolder } from '../system/folders';
import { remembered } from '../system/groups';
import { repositoryAt } from './repository';
import { wildcard } from './wildcard';

const SHARED_WITH_GIT = ['.gitignore', '.git/info/exclude'];
const SEARCH_TOOLS_OWN = ['.ignore', '.rgignore', '.fdignore'];
const MAX_BYTES = 2 ** 20;

/** Git does not follow a link to an ignore file, and search tools do. Such a file could take back anything. */
function linesIn(file: string): string[] {
  const entry = entryAt(file);
  if (!entry) return [];
  if (!entry.isFile() || entry.size > MAX_BYTES) return ['!{*}'];
  const text = readFileSync(file, 'utf8');
  // ripgrep gives up at bytes that are not UTF-8, even in a comment, so that any pattern may be lost.
  return [...(text.match(/^(?!#).+/gm) ?? []), ...(text.includes('\ufffd') ? ['\ufeff*'] : [])];
}

const isException = (line: string): boolean => /^\ufeff?!/.test(line);

/** Git and ripgrep differ on a byte order mark, named classes, white space at the end, and braces. */
const isDisputed = (line: string): boolean => /^\ufeff|\[:|[^\S ]\s*$|^!.*\{/.test(line);

/** Whether a line could be about one of these names, on a way that has only the folders of this path, in whatever order. */
function mayName(line: string, names: readonly string[], path: string): boolean {
  if (/[{\\]|\[[^\]]*[/:]/.test(line)) return true;
  const steps = line
    .trimEnd()
    .replace(/^\ufeff?!?/, '')
    .split('/')
    .filter(Boolean)
    .map((step) => wildcard(step, { anyCase: true }));
  const last = steps.pop();
  return last !== undefined && names.some(last) && steps.every((step) => path.split('/').some(step));
}

/** The ignore files that bear on a search from a real folder. Paths are real, and below it. */
export class IgnoreFiles {
  private readonly known = new Map<string, string[]>();
  private readonly top: string;
  /** They hold throughout the repository. */
  private readonly general: string[];

  constructor(readonly root: string) {
    const repository = repositoryAt(root);
    this.top = repository?.root ?? root;
    const own = repository ? [join(repository.commonDir, 'info/exclude')] : [];
    this.general = [join(configFolder(), '../git/ignore'), ...own].flatMap(linesIn);
  }

  /** Whether a `!` line may name an entry. A dotfile that one names is searched. */
  mayExcept(path: string): boolean {
    const lines = this.linesOf(ancestorsOf(path), [...SHARED_WITH_GIT, ...SEARCH_TOOLS_OWN]);
    return [...this.general, ...lines].some((line) => isException(line) && mayName(line, [basename(path)], path));
  }

  /** Whether search tools may read what git ignores. */
  mayOverrule(path: string): boolean {
    const folders = ancestorsOf(path);
    if (this.linesOf(folders, SEARCH_TOOLS_OWN).some(isException)) return true;
    const doubtful = [...this.general, ...this.linesOf(folders, SHARED_WITH_GIT)].filter(isDisputed);
    const names = relative(this.root, path).split('/');
    return [...doubtful, ...this.misplaced()].some((line) => mayName(line, names, path));
  }

  /** Given a subfolder, ripgrep 13 tries the patterns from above it on the wrong path. That matters if one holds a slash. */
  private misplaced(): string[] {
    if (this.root === this.top) return [];
    const above = ancestorsOf(this.root).filter((folder) => isWithin(folder, this.top));
    const lines = [...this.general, ...this.linesOf(above, SHARED_WITH_GIT)];
    return lines.filter((line) => /\/./.test(line.trimEnd().replace(/^!?\*\*\//, '')));
  }

  private linesOf(folders: readonly string[], names: readonly string[]): string[] {
    const files = folders.flatMap((folder) => names.map((name) => join(folder, name)));
    return files.flatMap((file) => remembered(this.known, file, () => linesIn(file)));
  }
}
