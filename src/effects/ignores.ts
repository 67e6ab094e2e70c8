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
  return readFileSync(file, 'utf8').match(/^(?!#).*\S/gm) ?? [];
}

const isException = (line: string): boolean => /^\ufeff?!/.test(line);

/** Whether a line could be about an entry of this name, in whatever folder. */
function mayName(line: string, name: string): boolean {
  const last = line.replace(/^\ufeff?!?(?:.*\/(?!$))?|\/$/g, '');
  return /[{\\]|\[[^\]]*\//.test(line) || wildcard(last, { anyCase: true })(name);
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
    return [...this.general, ...lines].some((line) => isException(line) && mayName(line, basename(path)));
  }

  /** Whether search tools may read what git ignores. */
  mayOverrule(path: string): boolean {
    const folders = ancestorsOf(path);
    if (this.linesOf(folders, SEARCH_TOOLS_OWN).some(isException)) return true;
    // Braces are a choice for search tools, and plain text for git.
    const shared = [...this.general, ...this.linesOf(folders, SHARED_WITH_GIT)];
    return shared.some((line) => isException(line) && line.includes('{')) || this.mayMisplace(path);
  }

  /** Given a subfolder, ripgrep 13 tries the patterns from above it on the wrong path. That matters if one holds a slash. */
  private mayMisplace(path: string): boolean {
    if (this.root === this.top) return false;
    const above = ancestorsOf(this.root).filter((folder) => isWithin(folder, this.top));
    const names = relative(this.root, path).split('/');
    return [...this.general, ...this.linesOf(above, SHARED_WITH_GIT)].some(
      (line) => /\/./.test(line.replace(/^!?\*\*\//, '')) && names.some((name) => mayName(line, name)),
    );
  }

  private linesOf(folders: readonly string[], names: readonly string[]): string[] {
    const files = folders.flatMap((folder) => names.map((name) => join(folder, name)));
    return files.flatMap((file) => remembered(this.known, file, () => linesIn(file)));
  }
}
