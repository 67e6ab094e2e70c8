import type { Filter } from '../effect';
import { makesNames, spellFound } from '../found';
import { isKnown, type Place } from '../holes';
import { invoke } from '../programs/invoke';
import { EVERYTHING, NOTHING } from '../tree';
import { type Role, Use } from '../use';

/** The entries for which an expression may be true, and those for which it may be false. */
interface Test {
  readonly yes: Filter;
  readonly no: Filter;
  readonly exact: boolean;
}

interface FindAction {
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
  /^-(?:[acmB](?:time|min|newer)|newer\w*|size|perm|user|group|[ug]id|links|inum|samefile|i?regex|regextype|i?lname|fstype|used|x?type|context)$/;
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
class Expression {
  readonly actions: FindAction[] = [];
  readonly bounds: Filter[] = [];
  readonly whole: Test;
  /** A word that was not understood. */
  unread?: string;
  private position = 0;

  constructor(
    private readonly use: Use,
    private readonly words: readonly string[],
    private readonly root: string,
  ) {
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
    if (name === '-type' && Object.hasOwn(TYPES, value)) return exactly(TYPES[value] as Filter);
    if (!VALUE_TESTS.test(name)) this.unread ??= name;
    return PERHAPS;
  }
}

const MAX_EXPRESSION = 500;

/** Does what the expression says for one starting point, and gives the places that it prints. */
function search(
  use: Use,
  root: string,
  words: readonly string[],
  links: 'all' | 'roots' | 'none',
): Place[] | undefined {
  const { holes } = use.scene;
  const { actions, bounds, whole, unread } = new Expression(use, words, root);
  if (unread !== undefined) use.unknown('code', `what \`find\` does with ${use.quote(unread)} cannot be known`);
  // Going depth first, as `-delete` does, turns pruning off.
  const prunes = words.some((word) => /^-(?:d|depth|delete|mindepth)$/.test(word)) ? [] : actions;
  const pruned = prunes.filter((action) => action.name === '-prune' && action.when.exact);
  const reachable = [...bounds, ...pruned.map((action) => ({ not: { below: action.when.yes } }))];
  const placesOf = (when: Test): Place[] | undefined => {
    const tree = { filter: { all: [...reachable, when.yes] }, ...(links === 'all' && { links: 'follow' as const }) };
    const starts = use.locate(root);
    if (starts?.some((start) => start.tree)) return undefined;
    return starts?.map((start) => ({
      ...start,
      ...(links === 'roots' && use.scene.files.isFolder(start.path) && { path: `${start.path}/` }),
      tree,
      ...(isKnown(root) && { spelled: root }),
      ...(!when.exact && { possible: true }),
    }));
  };
  const working = actions.filter((action) => action.name !== '-prune');
  let printed = working.length === 0 ? placesOf(whole) : [];
  for (const action of working) {
    const places = placesOf(action.when);
    const found = places
      ? holes.mark({ kind: 'paths', source: '{}', places, cwd: use.cwd, many: action.many ?? false })
      : holes.unknown('{}', 'word');
    if (action.name === '-delete') use.touch('delete', found);
    else if (action.name.startsWith('-f')) use.touch('write', action.words[0] ?? '', { whole: true });
    else if (action.name.startsWith('-print') && action.name !== '-printf')
      printed = printed && places && [...printed, ...places];
    else printed = undefined;
    if (/^-(?:exec|ok)/.test(action.name) && action.words.length > 0) run(use, action, places, found);
  }
  return printed;
}

function run(use: Use, action: FindAction, places: readonly Place[] | undefined, found: string): void {
  const { holes } = use.scene;
  const runner = new Use(use, use.name);
  let entry = found;
  if (action.name.endsWith('dir')) {
    runner.cwd = holes.unknown('the folder of each match');
    if (places)
      entry = holes.mark({ kind: 'paths', source: '{}', places, cwd: runner.cwd, many: action.many ?? false });
  }
  use.step.hidesStatus = true;
  const spelled =
    entry === found && makesNames(use.scene, action.words, '{}') ? spellFound(use.scene, found) : undefined;
  for (const path of spelled ?? [entry])
    invoke(
      runner,
      action.words.map((word) => word.split('{}').join(path)),
    );
}

const find: Role = (use, words) => {
  const { holes } = use.scene;
  const afterOptions = words.findIndex((word) => !/^-(?:[HLPEXsx]|O\d*|-)$/.test(word));
  const rest = afterOptions < 0 ? [] : words.slice(afterOptions);
  const start = rest.findIndex((word) => /^(?:-.|[(!]$)/.test(word));
  const roots = start < 0 ? rest : rest.slice(0, start);
  const expression = rest.slice(roots.length);
  const loose = words.find((word) => holes.within(word).some((hole) => hole.kind === 'words'));
  const doubt = loose ?? roots.find((root) => root.startsWith('\0') && !holes.isTame(root));
  if (doubt !== undefined) use.unknown('code', `what \`find\` does with ${use.quote(doubt)} cannot be known`);
  if (expression.length > MAX_EXPRESSION)
    return void use.unknown('program', 'the expression of `find` is too long to follow');
  const follows = words.includes('-L') || words.includes('-follow');
  const links = follows ? 'all' : words.includes('-H') ? 'roots' : 'none';
  const printed = (roots.length > 0 ? roots : ['.']).map((root) => search(use, root, expression, links));
  if (printed.includes(undefined)) return;
  use.output = `${holes.mark({ kind: 'paths', source: '$(find …)', places: printed.flat() as Place[], cwd: use.cwd, many: true })}\n`;
};

export const FIND_ROLES = { find } satisfies Record<string, Role>;
