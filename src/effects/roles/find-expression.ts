import type { Filter } from '../effect';
import { isKnown } from '../holes';
import { type Syntax, wildcardsFor } from '../regexp';
import { EVERYTHING, NOTHING } from '../tree';
import type { Use } from '../use';

/** The entries for which an expression may be true, and those for which it may be false. */
export interface Test {
  readonly yes: Filter;
  readonly no: Filter;
  readonly exact: boolean;
}

export interface FindAction {
  readonly name: string;
  readonly words: readonly string[];
  readonly when: Test;
  /** Its command takes many paths at once. */
  readonly many?: boolean;
}

const ALWAYS: Test = { yes: EVERYTHING, no: NOTHING, exact: true };
const PERHAPS: Test = { yes: EVERYTHING, no: EVERYTHING, exact: false };
const TYPES: Readonly<Record<string, Filter>> = { f: { type: 'file' }, d: { type: 'folder' }, l: { type: 'link' } };
const SWITCHES = /^-(?:true|depth|d|xdev|mount|follow|daystart|noleaf|(?:no)?warn|(?:no)?ignore_readdir_race)$/;
const BARE_TESTS = /^-(?:false|empty|readable|writable|executable|nouser|nogroup|quit)$/;
const VALUE_TESTS =
  /^-(?:[acmB](?:time|min|newer)|newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|i?regex|i?lname|fstype|used|x?type|context)$/;
/** How many words follow each action. */
const ACTION_VALUES: Readonly<Record<string, number>> = {
  '-print': 0,
  '-print0': 0,
  '-ls': 0,
  '-prune': 0,
  '-delete': 0,
  '-printf': 1,
  '-fls': 1,
  '-fprint': 1,
  '-fprint0': 1,
  '-fprintf': 2,
};

const exactly = (filter: Filter): Test => ({ yes: filter, no: { not: filter }, exact: true });
const not = ({ yes, no, exact }: Test): Test => ({ yes: no, no: yes, exact });
const and = (tests: readonly Test[]): Test => ({
  yes: { all: tests.map((test) => test.yes) },
  no: { any: tests.map((test) => test.no) },
  exact: tests.every((test) => test.exact),
});

/** Reads find's expression for one starting point, and notes when each action is reached. */
export class Expression {
  readonly actions: FindAction[] = [];
  readonly bounds: Filter[] = [];
  readonly whole: Test;
  /** A word that was not understood. */
  unread?: string;
  private position = 0;
  private syntax: Syntax | undefined;

  constructor(
    private readonly use: Use,
    private readonly words: readonly string[],
    private readonly root: string,
  ) {
    this.syntax = use.args.operands.includes('-E') ? 'extended' : 'basic';
    this.whole = this.either(ALWAYS);
    this.unread ??= words[this.position];
  }

  private take(...wanted: string[]): boolean {
    if (!wanted.includes(this.words[this.position] as string)) return false;
    this.position++;
    return true;
  }

  private either(reached: Test): Test {
    const failed: Test[] = [];
    do failed.push(not(this.both(and([reached, ...failed]))));
    while (this.take('-o', '-or'));
    if (!this.take(',')) return not(and(failed));
    return this.use.scene.budget.nested(() => this.either(reached));
  }

  private both(reached: Test): Test {
    const passed: Test[] = [];
    while (![undefined, '-o', '-or', ')', ','].includes(this.words[this.position])) {
      if (!this.take('-a', '-and')) passed.push(this.single(and([reached, ...passed])));
    }
    return and(passed);
  }

  private single(when: Test): Test {
    if (this.take('!', '-not')) return not(this.use.scene.budget.nested(() => this.single(when)));
    if (this.take('(')) {
      const inner = this.use.scene.budget.nested(() => this.either(when));
      this.take(')');
      return inner;
    }
    const name = this.words[this.position++] ?? '';
    if (/^-(?:exec|ok)(?:dir)?$/.test(name)) {
      const start = this.position;
      const ends = (at: number): boolean =>
        this.words[at] === ';' || (this.words[at] === '+' && this.words[at - 1] === '{}');
      while (this.position < this.words.length && !ends(this.position)) this.position++;
      this.actions.push({
        name,
        many: this.words[this.position] === '+',
        words: this.words.slice(start, this.position++),
        when,
      });
      return PERHAPS;
    }
    if (Object.hasOwn(ACTION_VALUES, name)) {
      const start = this.position;
      this.position += ACTION_VALUES[name] as number;
      this.actions.push({ name, words: this.words.slice(start, this.position), when });
      return ALWAYS;
    }
    if (SWITCHES.test(name)) return ALWAYS;
    return BARE_TESTS.test(name) ? PERHAPS : this.comparison(name, this.words[this.position++] ?? '');
  }

  private comparison(name: string, value: string): Test {
    const anyCase = name.startsWith('-i');
    if (/^-m(?:ax|in)depth$/.test(name)) {
      if (/^\d+$/.test(value))
        this.bounds.push(name === '-maxdepth' ? { maxDepth: Number(value) } : { minDepth: Number(value) });
      return ALWAYS;
    }
    if (/^-i?name$/.test(name)) return isKnown(value) ? exactly({ name: value, anyCase }) : PERHAPS;
    if (/^-i?(?:path|wholename)$/.test(name)) {
      return isKnown(value + this.root) ? exactly({ path: value, prefix: this.root, anyCase }) : PERHAPS;
    }
    if (name === '-regextype') {
      this.syntax = value === 'posix-extended' || value === 'posix-egrep' ? 'extended' : undefined;
      return ALWAYS;
    }
    if ((name === '-regex' || name === '-iregex') && this.syntax && isKnown(this.root)) {
      const paths = wildcardsFor(value, this.syntax, { whole: true });
      if (paths) return exactly({ any: paths.map((path) => ({ path, prefix: this.root, anyCase })) });
    }
    if (name === '-type' && Object.hasOwn(TYPES, value)) return exactly(TYPES[value] as Filter);
    if (!VALUE_TESTS.test(name)) this.unread ??= name;
    return PERHAPS;
  }
}
