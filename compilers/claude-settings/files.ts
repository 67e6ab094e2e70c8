import type { Clause } from '../../src/patterns/formula';
import { intersectAll } from '../../src/patterns/intersect';
import { ANYTHING, literalPrefix, matches, type Pattern } from '../../src/patterns/pattern';
import type { Answer } from '../../src/query/answer';
import type { Disk } from '../../src/survey/disk';
import type { Region } from '../../src/survey/survey';
import { entryAt } from '../../src/system/files';
import { isWithin } from '../../world/paths';
import type { Losses } from '../losses';
import { ACCESS, type Access, accessOf } from '../mounts/access';
import { everyEntry } from '../mounts/obstacles';
import { shownPath } from '../mounts/planner';
import { BELOW, globsOf } from '../paths';
import { type Permission, pathPermission, plainPatterns } from '../permission';
import type { Rules } from './client';

/** Rules are in the syntax of .gitignore, and two slashes start an absolute path. */
const spelled = (char: string): string => (/[*?[\]\\]/.test(char) ? `\\${char}` : char);
const literalGlob = (path: string): string => `/${[...path].map(spelled).join('').replace(/ $/, '\\ ')}`;

/** What the rules say about the workspace, as patterns over ids. */
interface Lists {
  readonly allow: readonly Pattern[];
  readonly deny: readonly Pattern[];
}

/** What a clause matches if its negations are ignored. */
function positives(clause: Clause): Pattern[] {
  const lists = clause.filter(({ negated }) => !negated).map(({ patterns }) => [...patterns]);
  return lists.reduce(intersectAll, [ANYTHING]);
}

const negatives = (clause: Clause): Pattern[] => clause.flatMap(({ negated, patterns }) => (negated ? patterns : []));

/** Editing is denied unless allowed, and must be for files that do not exist yet too. */
function editLists({ allow, deny }: Permission, losses: Losses): Lists {
  const loss = 'a deny rule cannot have exceptions, so more is denied';
  let allowed = allow.flatMap(({ formula }) => formula.flatMap(positives));
  const denied: Pattern[] = [];
  for (const { claim, formula } of allow) {
    const excepted = formula.flatMap((clause) => intersectAll(positives(clause), negatives(clause)));
    denied.push(...excepted);
    if (excepted.length > 0 && allow.length > 1) losses.add([claim], 'its exception holds against other grants too');
  }
  for (const { claim, formula, unless, grants = [claim] } of deny) {
    for (const clause of formula) {
      const exceptions = [
        ...negatives(clause),
        ...unless.filter((each) => negatives(each).length === 0).flatMap(positives),
      ];
      // "All but these" narrows the grants instead.
      if (clause.every(({ negated }) => negated)) allowed = intersectAll(allowed, exceptions);
      else denied.push(...positives(clause));
      const isExact = clause.every(({ negated }) => negated)
        ? unless.flat().every(({ negated }) => !negated)
        : exceptions.length === 0;
      if (!isExact) losses.add(grants, loss);
    }
  }
  return { allow: allowed, deny: denied };
}

class FileRules {
  readonly allow: string[] = [];
  readonly deny: string[] = [];

  constructor(
    private readonly disk: Disk,
    private readonly commands: Disk,
    private readonly property: 'visible' | 'editable',
    private readonly lists: Lists,
    private readonly losses: Losses,
  ) {
    const { workspace } = disk.names;
    const globs = (patterns: readonly Pattern[]): string[] =>
      globsOf(patterns, spelled).map((glob) => literalGlob(workspace) + glob);
    // A rule about a file by that name would otherwise be taken for the folder.
    const isFolder = (pattern: Pattern): boolean => {
      const { text, isWhole } = literalPrefix(pattern);
      return isWhole && !lists.deny.includes(pattern + BELOW) && entryAt(workspace + text)?.isDirectory() === true;
    };
    this.deny.push(...globs(lists.deny.filter((pattern) => !isFolder(pattern))));
    if (property === 'editable') {
      this.allow.push(...globs(lists.allow));
      // A glob that matches a folder's name matches all below it.
      const byName = lists.allow.filter((each) => !each.endsWith(ANYTHING) && !lists.allow.includes(each + BELOW));
      this.deny.push(...globs(byName).map((glob) => `${glob}/*`));
    }
    const needed = property === 'visible' ? ACCESS.readOnly : ACCESS.kept;
    this.visit(disk.survey('/', { valueOf: (answer) => accessOf(answer) }), false, needed);
  }

  private isLetThrough(region: Region<Access>, isOpen: boolean): boolean {
    const { workspace } = this.disk.names;
    if (!isWithin(region.path, workspace)) return isOpen;
    const id = `${region.path.slice(workspace.length)}${region.kind === 'folder' ? '/any name' : ''}`.normalize('NFC');
    const isMatched = (patterns: readonly Pattern[]): boolean =>
      patterns.some((pattern) => matches(pattern.toLowerCase(), id.toLowerCase()));
    // Claude Code ignores letter case, on every volume.
    return isMatched(this.lists.allow) && !isMatched(this.lists.deny);
  }

  private lose(path: string, answer: Answer, loss: string): void {
    this.losses.add([answer.winner(this.property)], `at \`${shownPath(path, this.disk.names.workspace)}\`, ${loss}`);
  }

  /** Grants what lies outside the workspace, and denies whatever exists that the patterns would wrongly let through. */
  private visit(region: Region<Access>, isOpen: boolean, needed: Access): void {
    const { path, value, answer } = region;
    const { workspace } = this.disk.names;
    const isInside = isWithin(path, workspace);
    const isGranted = value >= needed;
    let opens = isOpen;
    if (region.kind === 'link' || (region.kind === 'missing' && (isInside || isGranted))) return;
    if (!isGranted && this.isLetThrough(region, isOpen)) {
      const isMixed = region.kind === 'folder' && !region.isUniform && isInside;
      if (isMixed) for (const entry of everyEntry(this.disk, region)) this.visit(entry, isOpen, needed);
      else this.deny.push(literalGlob(path));
      if (!isMixed && region.kind === 'folder' && !region.isUniform)
        this.lose(path, answer, 'a deny rule covers all below it');
      return;
    }
    if (isGranted && !isOpen && !isInside) {
      // Claude Code passes these grants on to its commands, and one above the workspace would open all of that.
      opens = accessOf(this.commands.answerAt(path, true)) >= needed && !isWithin(workspace, path);
      if (opens) this.allow.push(literalGlob(path) + (region.kind === 'folder' ? '/**' : ''));
      else this.lose(path, answer, 'the file tools are not let in');
    }
    if (region.kind === 'folder') for (const child of region.children) this.visit(child, opens, needed);
  }
}

/** `Read(…)` and `Edit(…)` rules. Each disk has the tools in question as its context. */
export function fileRules(disks: Record<'readers' | 'editors' | 'commands', Disk>, losses: Losses): Rules {
  const hidden = pathPermission(disks.readers, 'file', 'visible').deny.flatMap((term) => plainPatterns(term) ?? []);
  const changes = editLists(pathPermission(disks.editors, 'file', 'editable'), losses);
  const read = new FileRules(disks.readers, disks.commands, 'visible', { allow: [ANYTHING], deny: hidden }, losses);
  const edit = new FileRules(disks.editors, disks.commands, 'editable', changes, losses);
  const both = (list: 'allow' | 'deny'): string[] => [
    ...new Set([...read[list].map((glob) => `Read(${glob})`), ...edit[list].map((glob) => `Edit(${glob})`)]),
  ];
  return { allow: both('allow'), deny: both('deny') };
}
