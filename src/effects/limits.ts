/** How much of each thing one call may take. They keep the analysis linear in its input, and quick on any. */
const LIMITS = {
  length: [1_000_000, 'characters'],
  nesting: [64, 'levels of nesting'],
  separators: [150_000, 'line breaks and operators'],
  commands: [50_000, 'commands, counting each turn of a loop'],
  variables: [500, 'variables and functions'],
  words: [100_000, 'words after brace and glob expansion'],
  arguments: [1_000_000, 'arguments, counting each program that is handed them'],
  text: [16_000_000, 'characters after expansion'],
  entries: [200_000, 'folder entries to match against globs'],
  names: [1_000_000, 'names to follow in paths that it may have changed'],
  questions: [200, 'git commands whose files or remotes must be looked up'],
  effects: [100_000, 'effects'],
} as const;

type Limit = keyof typeof LIMITS;

export class PastLimit extends Error {
  constructor(limit: Limit) {
    const [most, unit] = LIMITS[limit];
    super(`the call has more than ${most.toLocaleString('en')} ${unit}`);
  }
}

export function checkLimit(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit][0]) throw new PastLimit(limit);
}

export class Budget {
  private readonly spent: Partial<Record<Limit, number>> = {};

  spend(limit: Limit, amount = 1): void {
    this.spent[limit] = (this.spent[limit] ?? 0) + amount;
    checkLimit(limit, this.spent[limit]);
  }

  nested<Result>(work: () => Result): Result {
    this.spend('nesting');
    const result = work();
    this.spend('nesting', -1);
    return result;
  }
}
