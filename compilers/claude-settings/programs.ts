import { compileShipped } from '../../src/effects/catalogue/compile';
import type { Behaviour, Program } from '../../src/effects/catalogue/spec';
import type { Policy } from '../../src/query/policy';

/** The roles by which a program runs whatever command it is given. */
const LAUNCHING = ['command', 'environment', 'shell', 'shell-words', 'xargs'];
const PREFIX = 'exec:';

/** The catalogue's programs and subcommands, with those that the world file adds, by names such as `git push`. */
export class Programs {
  private readonly entries = new Map<string, Program>();

  constructor(policy: Policy) {
    const added = policy.statement<{ key: string; value: string }>('select key, value from catalogue').all();
    for (const [key, entry] of [...compileShipped(), ...added.map(({ key, value }) => [key, value] as const)]) {
      if (key.startsWith(PREFIX)) this.entries.set(key.slice(PREFIX.length), JSON.parse(entry));
    }
  }

  /** Those that behave so, at least with some flags. */
  private where(test: (behaviour: Behaviour) => boolean | undefined): string[] {
    return [...this.entries]
      .filter(([, program]) => test(program) || program.when?.some(([, changes]) => test(changes)))
      .map(([name]) => name);
  }

  withClass(isWanted: (name: string) => boolean): string[] {
    return this.where(({ classes }) => classes?.some(isWanted));
  }

  launchers(): string[] {
    return this.where(({ operands }) => operands?.roles.some((role) => LAUNCHING.includes(role)));
  }

  /** Each way to start a command: `npm install` is also `npm i`. */
  spellingsOf(command: string): string[] {
    const [program = '', subcommand, ...rest] = command.split(' ');
    const aliases = Object.entries(this.entries.get(program)?.commands ?? {})
      .filter(([, entry]) => entry === `${program} ${subcommand}`)
      .map(([alias]) => [program, alias, ...rest].join(' '));
    return [...new Set([command, ...aliases])];
  }
}
