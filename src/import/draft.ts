import { commaLines } from '../format/writing';
import { quote } from '../patterns/quoting';
import { groupBy } from '../system/groups';
import { printable } from '../system/text';

export type Level = 'true' | 'ask' | 'false';

const SECTIONS = ['Files', 'Outside the workspace', 'Commands', 'Hosts', 'Tools', 'Environment'] as const;
/** The most generous first. */
export const LEVELS: readonly Level[] = ['true', 'ask', 'false'];
const WRAP_AT = 96;

export interface Line {
  readonly section: (typeof SECTIONS)[number];
  readonly selector: string;
  readonly property: 'visible' | 'editable' | 'allow';
  readonly level: Level;
  /** Lines that share it and their declaration become one rule. */
  readonly group?: string;
  /** A comment above that rule. */
  readonly remark?: string;
  readonly isLimit?: boolean;
}

/** A part of the source that the policy does not say exactly. */
export interface Difference {
  readonly source: string;
  readonly outcome: 'left out' | 'stricter' | 'not enforced';
  readonly reason: string;
}

const HEADINGS: Readonly<Record<Difference['outcome'], string>> = {
  'not enforced': 'Restrictions that are not fully enforced',
  'left out': 'Not carried over',
  stricter: 'Carried over in a stricter form',
};

/** Several plain ids of one type read best as one `:is()`. */
function selectorList(selectors: readonly string[]): string {
  const heads = selectors.map((selector) => /^(?:exec|tool|env)(?=#[\w-]+$)/.exec(selector)?.[0]);
  const ids = selectors.filter((_, index) => heads[index]).map((selector) => selector.replace(/^\w+/, ''));
  if (ids.length < 3) return selectors.join(',\n');
  const list = commaLines(ids, WRAP_AT).join(',\n');
  const merged = `${heads.find(Boolean)}:is(${list.includes('\n') ? `\n${list}\n` : list})`;
  const others = selectors.filter((_, index) => !heads[index]);
  return others.length > 0 ? `${merged},\n${others.join(',\n')}` : merged;
}

const comment = (text: string): string => `// ${printable(text)}`;

/** Outside the workspace, the default that asks before reading would cap a grant to edit, so its rule grants both. */
const statesVisible = ({ section, property, level }: Line): boolean =>
  section === 'Outside the workspace' && property === 'editable' && level === 'true';

function rulesOf(lines: readonly Line[]): string[] {
  const keyOf = ({ property, group, remark, isLimit }: Line): string =>
    JSON.stringify([property, group, remark, isLimit]);
  return [...groupBy(lines, keyOf).values()].map((group) => {
    const { property, level, remark, isLimit } = group[0];
    const implied = statesVisible(group[0]) ? 'visible: true; ' : '';
    const rule = `${selectorList([...new Set(group.map(({ selector }) => selector))])} { ${implied}${property}: ${level}; }`;
    return `${remark ? `${comment(remark)}\n` : ''}${isLimit ? `@limit {\n${rule}\n}` : rule}`;
  });
}

/** A policy while it is being gathered. */
export class Draft {
  readonly lines: Line[] = [];
  readonly differences: Difference[] = [];
  /** Comments for the top of the file. */
  readonly preface = new Set<string>();
  /** Rules for the `@default` block. */
  readonly defaults: string[] = [];

  add(...lines: Line[]): void {
    this.lines.push(...lines);
  }

  note(source: string, outcome: Difference['outcome'], reason: string): void {
    this.differences.push({ source, outcome, reason });
  }

  /** For what can only be said more widely. That will do for a restriction, but a grant is left out. */
  approximates(source: string, level: Level, reason: string): boolean {
    this.note(source, level === 'true' ? 'left out' : 'stricter', reason);
    return level !== 'true';
  }

  /** The policy, without the list of differences. */
  rules(justification: string): string {
    const editable = new Set(this.lines.filter(statesVisible).map(({ selector }) => selector));
    const lines = this.lines.filter(
      ({ selector, property, level }) => !(property === 'visible' && level === 'true' && editable.has(selector)),
    );
    const sections = SECTIONS.map((section) => {
      const own = lines.filter((line) => line.section === section);
      const rules = LEVELS.flatMap((level) => rulesOf(own.filter((line) => line.level === level)));
      const gap = rules.some((rule) => rule.includes('\n')) ? '\n\n' : '\n';
      return own.length > 0 ? `${comment(section)}\n${rules.join(gap)}` : '';
    });
    const blocks = [
      [...this.preface].map(comment).join('\n'),
      `@justification ${quote(justification)};`,
      this.defaults.length > 0
        ? `${comment('Where no rule below matches')}\n@default {\n${this.defaults.join('\n')}\n}`
        : '',
      ...sections,
    ];
    return blocks.filter(Boolean).join('\n\n');
  }

  /** The differences, as comments. */
  appendix(): string {
    const lists = Object.entries(HEADINGS).map(([outcome, heading]) => {
      const own = this.differences.filter((each) => each.outcome === outcome);
      const lines = [...groupBy(own, ({ reason }) => reason).values()].flatMap((group) => [
        `  ${group[0].reason}:`,
        ...new Set(group.map(({ source }) => `    ${source}`)),
      ]);
      return own.length > 0 ? [heading, ...lines].map(comment).join('\n') : '';
    });
    return lists.filter(Boolean).join('\n\n');
  }
}
