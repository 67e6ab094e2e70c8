import type { Palette } from '../cli/output';
import { commaLines } from '../format/writing';
import { homeFolder } from '../system/folders';
import { groupBy } from '../system/groups';
import { printable } from '../system/text';
import { ACCESS } from './access';
import type { Reach } from './reach';
import { type Entry, likeness } from './tree';

const MAX_ALIKE = 8;
const MAX_NAME_COLUMN = 44;
const WIDTH = 100;
const MAX_SELECTOR = 80;
const ORDER = ['allow', 'ask', 'deny', ...ACCESS.toReversed()];

type Row = readonly [branches: string, name: string, entry: Entry | undefined, rule?: string];

function tinted(verdict: string, text: string, colours: Palette): string {
  if (verdict.startsWith('ask')) return colours.yellow(text);
  if (verdict === 'hidden' || verdict === 'deny') return colours.red(text);
  return verdict === 'read' ? colours.blue(text) : colours.green(text);
}

function nameOf({ name, kind, target }: Entry): string {
  const suffix = { file: '', folder: '/', link: ` → ${target}`, missing: ' (not there yet)' }[kind];
  return printable(name + suffix);
}

/** A folder's entries. Beyond the first few that are alike, only their number is given. */
function rowsBelow(folder: Entry, indent: string, showsAll: boolean): Row[] {
  const groups = groupBy(folder.entries ?? [], (entry) => (entry.entries ? '' : likeness(entry)));
  const crowds = [...groups.values()].filter((group) => !showsAll && group.length > MAX_ALIKE + 1);
  const leftOut = new Set(crowds.flatMap((group) => group.slice(MAX_ALIKE)));
  const shown = (folder.entries ?? []).filter((entry) => !leftOut.has(entry));
  const branch = (index: number): string => indent + (index === shown.length + crowds.length - 1 ? '└── ' : '├── ');
  return [
    ...shown.flatMap((entry, index): Row[] => [
      [branch(index), nameOf(entry), entry, entry.rule === folder.rule ? undefined : entry.rule],
      ...rowsBelow(entry, indent + (branch(index).endsWith('└── ') ? '    ' : '│   '), showsAll),
    ]),
    ...crowds.map((group, index): Row => {
      const count = group.length - MAX_ALIKE;
      const isMixed = group[0].entries !== undefined;
      return [
        branch(shown.length + index),
        `… ${count} more${isMixed ? ' mixed folders' : ''}`,
        isMixed ? undefined : group[0],
      ];
    }),
  ];
}

export function renderTree(top: Entry, colours: Palette, showsAll: boolean): string[] {
  const rows: Row[] = [['', nameOf(top), top, top.rule], ...rowsBelow(top, '', showsAll)];
  const standingOf = (entry: Entry | undefined): string =>
    entry ? entry.access + (entry.labels.length > 0 ? ` [${entry.labels.join(' ')}]` : '') : '';
  const widest = (widthOf: (row: Row) => number): number => rows.reduce((most, row) => Math.max(most, widthOf(row)), 0);
  const nameWidth = Math.min(
    widest(([branches, name]) => branches.length + name.length),
    MAX_NAME_COLUMN,
  );
  const standingWidth = widest(([, , entry]) => standingOf(entry).length);
  return rows.map(([branches, name, entry, rule]) => {
    if (!entry) return colours.dim(branches + name);
    const standing = rule ? standingOf(entry).padEnd(standingWidth) : standingOf(entry);
    const text = tinted(entry.access, `${name.padEnd(nameWidth - branches.length)}  ${standing}`, colours);
    return (branches && colours.dim(branches)) + text + (rule ? `  ${colours.dim(printable(rule))}` : '');
  });
}

export function renderReach(title: string, reach: Reach, colours: Palette): string[] {
  const verdicts = ORDER.filter((verdict) => reach[verdict]);
  const width = Math.max(...verdicts.map((verdict) => verdict.length), 'allow'.length);
  const home = `${homeFolder()}/`;
  const linesOf = (verdict: string): string[] => {
    const names = (reach[verdict] ?? []).map((each) => {
      const whole = printable(`${each}/`.startsWith(home) ? `~${each.slice(home.length - 1)}` : each);
      return whole.length > MAX_SELECTOR ? `${whole.slice(0, MAX_SELECTOR)}…` : whole;
    });
    const lines = commaLines(names, WIDTH - width)
      .join(',\n')
      .split('\n');
    const label = tinted(verdict, verdict.padEnd(width), colours);
    return lines.map((line, index) => `  ${index === 0 ? label : ' '.repeat(width)}  ${line}`);
  };
  return [colours.bold(title), ...verdicts.flatMap(linesOf)];
}
