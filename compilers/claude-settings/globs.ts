import { basename, dirname } from 'node:path';
import { Automaton } from '../../src/patterns/automaton';
import { ANYTHING, literal, literalPrefix, type Pattern } from '../../src/patterns/pattern';
import type { Disk } from '../../src/survey/disk';
import type { Region } from '../../src/survey/survey';
import { entryAt } from '../../src/system/files';
import { isWithin, shownPath } from '../../world/paths';
import type { Losses } from '../losses';
import { ACCESS, type Access, accessOf } from '../mounts/access';
import { everyEntry } from '../mounts/obstacles';
import { BELOW, globsOf } from '../paths';
import type { PatternLists } from './lists';

/** Rules are in the syntax of .gitignore, but lose a level of backslashes first. */
const QUOTED: Readonly<Record<string, string>> = { '*': '?', '[': '\\[', ']': '\\]', '\\': '\\\\\\\\' };

const spelled = (char: string): string => QUOTED[char] ?? char;
/** Two slashes start an absolute path. */
const literalGlob = (path: string): string => `/${[...path].map(spelled).join('').replace(/ $/, '\\ ')}`;

/** Nothing quotes a `?` or `*`, so a denial that has one matches a little more, and a grant is left out. */
export const isUnquotable = (pattern: Pattern): boolean => /\\[*?]/.test(pattern);

/** Whether an id matches any of the patterns. Claude Code ignores letter case on every volume, but not Unicode form. */
function matcherOf(patterns: readonly Pattern[]): (id: string) => boolean {
  const { start } = new Automaton(patterns.map((pattern) => pattern.toLowerCase()));
  return (id) => start.after(id.toLowerCase()).matched.length > 0;
}

/** Whether a glob for this path would also match something else that exists. */
function hasNamesake(disk: Disk, path: string): boolean {
  if (path === '/') return false;
  const [folder, name] = [dirname(path), basename(path)];
  const alike = disk.list(folder)?.filter((entry) => entry.name.toLowerCase() === name.toLowerCase()) ?? [];
  return alike.length > 1 || hasNamesake(disk, folder);
}

/** The globs for one kind of access: the workspace's patterns, and what the tree as it stands adds to them. */
export class Globs {
  readonly allow: string[] = [];
  readonly deny: string[] = [];
  private readonly workspace: string;
  private readonly needed: Access;
  private readonly passes: (id: string) => boolean;

  constructor(
    private readonly disk: Disk,
    private readonly commands: Disk,
    private readonly property: 'visible' | 'editable',
    lists: PatternLists,
    private readonly losses: Losses,
  ) {
    this.workspace = disk.names.workspace;
    this.needed = property === 'visible' ? ACCESS.readOnly : ACCESS.kept;
    const [isAllowed, isDenied] = [matcherOf(lists.allow), matcherOf(lists.deny)];
    this.passes = (id) => isAllowed(id) && !isDenied(id);
    this.addPatterns(lists);
    this.visit(disk.survey('/', { valueOf: (answer) => accessOf(answer) }), false);
  }

  /** A glob that matches a folder's name matches all below it, where a pattern does not. */
  private addPatterns({ allow, deny }: PatternLists): void {
    const globs = (patterns: readonly Pattern[]): string[] =>
      globsOf(patterns, spelled).map((glob) => literalGlob(this.workspace) + glob);
    const aboutFiles = (patterns: readonly Pattern[]): Pattern[] => {
      const all = new Set(patterns);
      return patterns.filter((each) => !each.endsWith(ANYTHING) && !all.has(each + BELOW));
    };
    const namingFolders = aboutFiles(deny).filter((pattern) => {
      const { text, isWhole } = literalPrefix(pattern);
      return isWhole && entryAt(this.workspace + text)?.isDirectory();
    });
    const denied = deny.filter((pattern) => !namingFolders.includes(pattern));
    this.deny.push(...globs(denied), ...globs(denied.map((pattern) => pattern.normalize('NFD'))));
    // The workspace can be read unless a rule says otherwise.
    if (this.property === 'visible') return;
    this.allow.push(...globs(allow.filter((pattern) => !isUnquotable(pattern))));
    this.deny.push(...globs(aboutFiles(allow)).map((glob) => `${glob}/*`));
  }

  private lose({ path, answer }: Region<Access>, loss: string): void {
    this.losses.add([answer.winner(this.property)], `at \`${shownPath(path, this.workspace)}\`, ${loss}`);
  }

  /** Denies whatever exists that the patterns would wrongly let through. */
  private visitInside(region: Region<Access>): void {
    const { kind, path, value } = region;
    if (kind === 'link' || kind === 'missing') return;
    const isRefused = value < this.needed;
    const id = path.slice(this.workspace.length) + (kind === 'folder' ? '/any name' : '');
    if (isRefused && (kind !== 'folder' || region.isUniform) && this.passes(id)) {
      this.deny.push(literalGlob(path));
    } else if (kind === 'folder' && region.children.length > 0) {
      for (const entry of isRefused ? everyEntry(this.disk, region) : region.children) this.visitInside(entry);
    }
  }

  /** Outside the workspace every rule spells its paths out, and nothing is open unless it is allowed. */
  private visit(region: Region<Access>, isOpen: boolean): void {
    const { kind, path, value } = region;
    const isGranted = value >= this.needed;
    let opens = isOpen;
    if (path === this.workspace) {
      this.visitInside(region);
    } else if (isOpen && !isGranted && kind !== 'link') {
      this.deny.push(literalGlob(path));
      if (kind === 'folder' && !region.isUniform) this.lose(region, 'a deny rule covers all below it');
    } else if (kind === 'folder' || kind === 'file') {
      if (isGranted && !isOpen) opens = this.grant(region);
      for (const child of kind === 'folder' ? region.children : []) this.visit(child, opens);
    }
  }

  /** Claude Code passes a grant on to its commands, and one above the workspace would open all of that. */
  private grant(region: Region<Access>): boolean {
    const { kind, path } = region;
    const isSafe =
      accessOf(this.commands.answerAt(path, true)) >= this.needed &&
      !isWithin(this.workspace, path) &&
      !isUnquotable(literal(path)) &&
      !hasNamesake(this.disk, path);
    if (isSafe) this.allow.push(literalGlob(path) + (kind === 'folder' ? '/**' : ''));
    else this.lose(region, 'the file tools are not let in');
    return isSafe;
  }
}
