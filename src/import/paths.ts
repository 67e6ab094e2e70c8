import { join, relative } from 'node:path';
import { isWithin } from '../../world/paths';
import { globPatterns } from '../patterns/glob';
import { matches } from '../patterns/pattern';
import { idText } from '../patterns/quoting';
import type { Draft, Level } from './draft';

/** Absolute and real. */
export interface Places {
  readonly workspace: string;
  readonly home: string;
}

export interface PathRule {
  /** As the source wrote it, for the list of differences. */
  readonly source: string;
  /** An absolute folder, taken literally. */
  readonly base: string;
  /** In the style of `.gitignore`, from `base`. */
  readonly pattern: string;
  readonly property: 'visible' | 'editable';
  readonly level: Level;
  /** A selector with a space after it. */
  readonly context?: string;
  /** Absolute paths below a literal pattern that it does not reach. */
  readonly except?: readonly string[];
}

const pathTest = (path: string): string => `#${idText(path, 'place')}`;

const CLASS = /(?<!\\)\[[^\]]+\]/g;
const isLiteral = (name: string): boolean => !/[*?]/.test(name.replace(/\\./g, ''));
const unescaped = (name: string): string => name.replace(/\\(.)/g, '$1');
const escaped = (name: string): string => name.replace(/[\\*?[\]]/g, '\\$&');

/** Escapes that `.gitignore` and our globs do not share are settled here: braces are plain there, and `!` starts nothing. */
function globOf(names: readonly string[]): string {
  return names.join('/').replace(/\\(.)|[{}"\\]|^[!~$]|[\x00-\x1f]/gsu, (whole, char = whole) => {
    if (char < ' ') return `\\${char.charCodeAt(0).toString(16)} `;
    return /[\p{L}\p{N}]/u.test(char) ? char : `\\${char}`;
  });
}

/** What is left of a pattern after each way of matching a folder. An empty rest covers the whole folder. */
function restsBelow(names: readonly string[], folder: readonly string[]): (readonly string[])[] {
  const [first, ...others] = names;
  if (first === undefined || folder.length === 0) return [names];
  if (first === '**') return [names, ...folder.flatMap((_, index) => restsBelow(others, folder.slice(index)))];
  const isMatch = globPatterns(globOf([first])).some((pattern) => matches(pattern, `/${folder[0]}`));
  return isMatch ? restsBelow(others, folder.slice(1)) : [];
}

/** Whatever matches a pattern of `.gitignore` takes along all that is below it. A grant is not read that generously. */
function workspaceSelector(names: readonly string[], isGrant: boolean): string {
  const stem = names.at(-1) === '**' ? names.slice(0, -1) : names;
  if (stem.length === 0 || (!isGrant && stem.every((name) => /^\*+$/.test(name)) && stem.length <= 2)) return 'file';
  if (stem.every(isLiteral)) return (stem === names ? 'file' : 'dir') + pathTest(`/${stem.map(unescaped).join('/')}`);
  return `file:glob("${globOf(names)}${isGrant || stem !== names ? '' : '{,/**}'}")`;
}

export class PathTranslator {
  /** Restrictions on patterns that could match anywhere. They are settled last, when all grants are known. */
  private readonly everywhere: PathRule[] = [];

  /** The paths outside the workspace that may be changed, and where. */
  private readonly editable: { path: string; context?: string }[] = [];

  constructor(
    private readonly draft: Draft,
    private readonly places: Places,
  ) {}

  add(rule: PathRule): void {
    const { source, base, pattern, level } = rule;
    const plain = pattern.replace(CLASS, '?');
    if (plain !== pattern && !this.draft.approximates(source, level, 'globs have no `[…]` classes')) return;
    const whole = join(escaped(base), plain.replace(/\/$/, '/**')).replace(/(?:\/\*\*)+(?=\/|$)/g, '/**');
    const names = whole.split('/').filter(Boolean);
    this.inside(rule, names);
    this.outside(rule, names);
  }

  /** Whether some grant covers all of a folder outside the workspace. */
  grantsEditing(path: string): boolean {
    return this.editable.some((granted) => isWithin(path, granted.path));
  }

  /** The paths outside the workspace that the file tools may change. */
  get editableOutside(): string[] {
    return [...new Set(this.editable.flatMap(({ path, context }) => (context ? [] : path)))];
  }

  finish(): void {
    const grants = this.draft.lines.filter(
      ({ section, level }) => section === 'Outside the workspace' && level === 'true',
    );
    for (const rule of this.everywhere) {
      // The system folders stay, since no program could start without them.
      const granted = grants.map(({ selector }) => selector).filter((selector) => selector.includes('outside#'));
      for (const selector of ['tool:not(#Bash) outside', 'outside#~', ...granted])
        this.addOutside({ ...rule, context: '' }, selector);
      const bare = grants.filter(
        ({ selector, property }) =>
          selector.endsWith('outside') && (property === rule.property || rule.property === 'visible'),
      );
      for (const line of bare.filter((each) => this.draft.lines.includes(each)))
        this.draft.lines.splice(this.draft.lines.indexOf(line), 1);
    }
  }

  private inside({ property, level, context = '', except = [] }: PathRule, names: readonly string[]): void {
    const { workspace } = this.places;
    if (except.some((path) => isWithin(workspace, path))) return;
    const spared = except
      .filter((path) => isWithin(path, workspace))
      .map((path) => pathTest(path.slice(workspace.length)));
    for (const rest of restsBelow(names, workspace.split('/').filter(Boolean))) {
      const selector =
        context + workspaceSelector(rest, level === 'true') + (spared.length > 0 ? `:not(${spared.join(', ')})` : '');
      this.draft.add({ section: 'Files', selector, property, level });
    }
  }

  private outside(rule: PathRule, names: readonly string[]): void {
    const { source, level, except = [] } = rule;
    const firstWild = names.findIndex((name) => !isLiteral(name));
    const folder = `/${(firstWild < 0 ? names : names.slice(0, firstWild)).map(unescaped).join('/')}`;
    if (isWithin(folder, this.places.workspace)) return;
    const isExact = firstWild < 0 || names.slice(firstWild).join('/') === '**';
    const reason = '`outside` names whole folders and files, not patterns';
    if (!isExact && !this.draft.approximates(source, level, reason)) return;
    if (level === 'true' && rule.property === 'editable') this.editable.push({ path: folder, context: rule.context });
    if (folder === '/' && level !== 'true') {
      this.draft.note(source, 'not enforced', 'commands can still read the system folders, which every program needs');
      this.everywhere.push(rule);
      return;
    }
    const spared = except.filter((path) => !isWithin(path, this.places.workspace)).map((path) => this.outsideId(path));
    this.addOutside(rule, `outside${this.outsideId(folder)}${spared.length > 0 ? `:not(${spared.join(', ')})` : ''}`);
  }

  private addOutside({ property, level, context = '' }: PathRule, selector: string): void {
    // As an ordinary rule, `editable: ask` would make the path visible.
    const isLimit = property === 'editable' && level === 'ask';
    this.draft.add({ section: 'Outside the workspace', selector: context + selector, property, level, isLimit });
  }

  private outsideId(path: string): string {
    const { home } = this.places;
    return path === '/' ? '' : pathTest(isWithin(path, home) ? join('~', relative(home, path)) : path);
  }
}
