import { dirname } from 'node:path';
import { Sieve } from '../analysis/logic/sieve';
import type { Pattern } from '../patterns/pattern';
import { joinWords, wordPatterns } from '../patterns/words';
import { addTo, groupBy } from '../system/groups';
import { type CommandTest, CommandTests, patternOf, selectorOf, squeezed } from './command-tests';
import { type Draft, LEVELS, type Level } from './draft';
import type { PathTranslator, Places } from './paths';
import { readShellPattern, type ShellPattern, type Word } from './shell';

interface Entry extends CommandTest {
  readonly level: Level;
  /** Commands that must be on the same line, as a selector with a space after it. */
  readonly context: string;
}

/** Leaves out each entry whose commands another covers at the same level or a stricter one. */
function withoutCovered(entries: readonly Entry[]): Entry[] {
  const kept = new Set(entries);
  const sieve = new Sieve();
  const owners = new Map<Pattern, Entry[]>();
  for (const entry of entries.filter(({ extra, context }) => extra + context === '')) {
    for (const pattern of wordPatterns(patternOf(entry.words))) {
      if (!owners.has(pattern)) sieve.add(pattern);
      addTo(owners, pattern, entry);
    }
  }
  for (const entry of entries) {
    const wider = sieve.matching(joinWords(entry.words)).flatMap((pattern) => owners.get(pattern) ?? []);
    const isAsStrict = ({ level }: Entry): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf(entry.level);
    if (wider.some((other) => other !== entry && kept.has(other) && isAsStrict(other))) kept.delete(entry);
  }
  return [...kept];
}

export class CommandTranslator {
  private readonly entries: Entry[] = [];
  private readonly tests: CommandTests;

  constructor(
    private readonly draft: Draft,
    private readonly paths: PathTranslator,
    private readonly places: Places,
  ) {
    this.tests = new CommandTests(places);
  }

  /** `pattern` is the inside of `Bash(…)`. */
  add(pattern: string, level: Level): void {
    const shell = readShellPattern(pattern.replace(/\*+/g, '*'), this.places.home);
    const source = `Bash(${shell.shown})`;
    if (shell.commands.length === 0) this.draft.note(source, 'left out', 'it names no command');
    else if (level === 'true') this.grant(source, shell);
    else this.restrict(source, shell, level);
  }

  /** Writes the rules. A program with several gets a rule of its own. `unmatched` is for what no rule allows. */
  finish(unmatched: Level): void {
    const entries = withoutCovered(this.entries);
    this.limitLeadingOptions(entries, unmatched);
    for (const [, group] of groupBy(entries, ({ level, words }) => `${level} ${words[0]}`)) {
      for (const { context, level, ...test } of group) {
        const selector = context + selectorOf(test);
        this.draft.add({
          section: 'Commands',
          selector,
          property: 'allow',
          level,
          group: group.length > 2 ? test.words[0] : undefined,
        });
      }
    }
  }

  /** Why the commands that a policy would allow for this rule are more than the source does. */
  private obstacle({ commands, hasRedirect }: ShellPattern): string | undefined {
    const [words = [], second] = commands;
    const first = words[0]?.text ?? '';
    if (commands.flat().some(({ flaw }) => flaw === 'credential'))
      return 'a saved approval that may hold a credential or other data';
    if (second || hasRedirect || words.some(({ flaw }) => flaw))
      return 'rules are about single commands, not shell syntax';
    if (/^\w+=/.test(first)) return 'a rule cannot depend on a variable';
    if (first.includes('/')) return 'programs are known by name, so this would allow any program of that name';
    return this.tests.parse(words.map(({ text }) => text)).globalFlags.length > 0
      ? 'a grant cannot depend on options before the subcommand'
      : undefined;
  }

  private grant(source: string, shell: ShellPattern): void {
    const obstacle = this.obstacle(shell);
    if (obstacle) {
      this.draft.note(source, 'left out', obstacle);
      return;
    }
    const words = (shell.commands[0] as Word[]).map(({ text }) => text);
    const { words: parsed, openPrefix } = this.tests.parse(words);
    if (openPrefix && parsed[openPrefix.length]?.startsWith('-') && parsed.includes('*'))
      this.draft.note(
        source,
        'stricter',
        'a grant cannot depend on options before the subcommand, so it holds only without one',
      );
    this.entries.push({ ...this.tests.within(words), level: 'true', context: '' });
  }

  private restrict(source: string, { commands, hasRedirect }: ShellPattern, level: Level): void {
    const lines = commands.map((words) => {
      const start = words.findIndex(({ text }) => !/^\w+=/.test(text));
      return squeezed(start < 0 ? ['*'] : words.slice(start).map(({ text, flaw }) => (flaw ? '*' : text)));
    });
    const [program = ''] = lines[0] ?? [];
    const isExact =
      !hasRedirect &&
      lines.flat().join() ===
        commands
          .flat()
          .map(({ text }) => text)
          .join();
    const named = lines.filter((words) => words.join('') !== '*');
    if (named.length === 0 && (hasRedirect || lines.length > 1 || commands.flat().some(({ text }) => text !== '*'))) {
      this.draft.note(
        source,
        'not enforced',
        'each command of a line is judged by itself, whatever shell syntax is around it',
      );
    } else if (program.endsWith('/*')) {
      this.draft.note(
        source,
        'not enforced',
        'programs are known by name; the folder is hidden, so a sandbox cannot start them',
      );
      const base = program.startsWith('/') ? '/' : this.places.workspace;
      this.paths.add({
        source,
        base,
        pattern: `${dirname(program)}/**`,
        property: 'visible',
        level,
        context: 'tool#Bash ',
      });
    } else {
      if (!isExact || lines.length > 1)
        this.draft.note(source, 'stricter', 'only the programs and their plain words are tested');
      for (const words of named) this.restrictHidden(source, words, level);
      const tests = (named.length > 0 ? named : lines).map((words) => this.tests.covering(words));
      const contexts = tests.length > 1 ? (tests[0] as CommandTest[]).map((test) => `${selectorOf(test)} `) : [''];
      for (const context of contexts)
        for (const test of tests.at(-1) as CommandTest[]) this.entries.push({ ...test, level, context });
    }
  }

  private restrictHidden(source: string, words: readonly string[], level: Level): void {
    const hiding = this.tests.hidingWords(words);
    if (!hiding) return;
    this.entries.push({ ...hiding.test, level, context: '' });
    this.draft.note(source, 'stricter', 'it holds for options before the subcommand, whatever their values');
    if (hiding.isComplete) return;
    const reason = 'its words are not looked for in an option before the subcommand, if another option follows that';
    this.draft.note(source, 'not enforced', reason);
  }

  /** A grant of `git push *` is none of `git -C elsewhere push`, which `:command()` reads alike. */
  private limitLeadingOptions(entries: readonly Entry[], level: Level): void {
    const grants = entries.filter((entry) => entry.level === 'true' && entry.words.slice(1).join() !== '*');
    for (const program of new Set(grants.map(({ words }) => words[0] as string))) {
      const test = this.tests.withLeadingOption(program);
      if (!test) continue;
      const remark = `The grants for \`${program}\` are not for these options before its subcommand.`;
      this.draft.add({ section: 'Commands', selector: selectorOf(test), property: 'allow', level, remark });
    }
  }
}
