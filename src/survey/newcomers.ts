import { childOf } from '../../world/listing';
import { Automaton } from '../patterns/automaton';
import type { Pattern } from '../patterns/pattern';
import { searchBelow } from '../patterns/search';
import type { Answer } from '../query/answer';
import type { Disk } from './disk';

/** A path that does not exist yet, from some folder. */
export interface Newcomer {
  /** Absent if the search ran out of budget, so that there may or may not be one. */
  readonly example?: { readonly path: string; readonly answer: Answer };
}

/** A sandbox need not refuse to create a hidden file, so `editable` counts here before its cap. */
export function isCreatable(answer: Answer): boolean {
  return answer.standing('editable')[0]?.value === 'true';
}

const GOALS = {
  forbidden: { seeksGrants: false, isWanted: (answer: Answer) => !isCreatable(answer) },
  editable: { seeksGrants: true, isWanted: (answer: Answer) => answer.allows('editable') },
  askable: { seeksGrants: true, isWanted: (answer: Answer) => answer.value('editable') !== 'false' },
};

/** `forbidden`: it must not be created. `editable`: it may be. `askable`: it may be, perhaps after asking. */
export type Goal = keyof typeof GOALS;

/** Finds what could be created below a folder, other than through the entries that rules spell out. */
export class Newcomers {
  private readonly automata = new Map<string, Automaton>();
  private readonly known = new Map<string, Newcomer | undefined>();

  constructor(private readonly disk: Disk) {}

  find(folder: string, goal: Goal): Newcomer | undefined {
    const names = this.disk.names.all(folder);
    const states = names.map(({ type, id }) =>
      this.automaton(type, goal).start.after(id === '/' ? id : `${id.normalize('NFC')}/`),
    );
    const key = `${goal} ${names.map(({ type }) => type)} ${states.map(({ id }) => id)}`;
    // Whether a path is hidden is not in these automata, so only the search for forbidden paths can be reused whole.
    if (this.known.has(key) && (goal === 'forbidden' || !this.known.get(key))) return this.known.get(key);
    const answerAt = (path: string): Answer => this.disk.answerAt(childOf(folder, path), false);
    let newcomer: Newcomer | undefined;
    let couldBeGranted = false;
    for (const state of states) {
      const result = searchBelow(state, (path) => {
        couldBeGranted ||= answerAt(path).standing('editable')[0]?.value !== 'false';
        return GOALS[goal].isWanted(answerAt(path));
      });
      if (result === 'unknown') newcomer ??= {};
      else if (result !== 'none') newcomer = { example: { path: result.found, answer: answerAt(result.found) } };
    }
    if (newcomer || goal === 'forbidden' || !couldBeGranted) this.known.set(key, newcomer);
    return newcomer;
  }

  private automaton(type: string, goal: Goal): Automaton {
    const key = `${type} ${goal}`;
    let automaton = this.automata.get(key);
    if (!automaton) {
      const { policy, scope } = this.disk;
      const formulas = new Map(policy.compounds(type).map(({ id, formula }) => [id, formula]));
      const [all, sought] = [new Set<Pattern>(), new Set<Pattern>()];
      const properties = GOALS[goal].seeksGrants ? ['editable', 'visible'] : ['editable'];
      for (const { claim } of properties.flatMap((property) => scope.claims(type, property))) {
        const isGrant = claim.value === 'true' || (goal === 'askable' && claim.value === 'ask');
        for (const { fact, patterns, negated } of formulas.get(claim.compound)?.flat() ?? []) {
          for (const pattern of fact === 'id' ? patterns : []) {
            all.add(pattern);
            if ((isGrant !== negated) === GOALS[goal].seeksGrants) sought.add(pattern);
          }
        }
      }
      automaton = new Automaton([...all], { sought, ignoreCase: policy.header.ignoreCase });
      this.automata.set(key, automaton);
    }
    return automaton;
  }
}
