// What a denial by a `call` rule says: where the data came from, and what to do instead.
import { chainTo } from '../../journal/chains';
import type { Labelled } from '../../journal/graph';
import type { Journal } from '../../journal/journal';
import type { Judgement } from '../decision';
import type { Flow } from './flow';
import { tellChain } from './proof';
import type { Moment } from './setting';

type PseudoClass = 'carries' | 'after';

/** The chains behind the labels of one call, each worked out once. */
export class Proofs {
  private readonly byRoot = new Map<string, string>();

  constructor(
    private readonly journal: Journal,
    private readonly moment: Moment,
    /** The labelled data of each step. */
    private readonly data: readonly Labelled[][],
    /** What the model has seen. */
    private readonly revealed: readonly Labelled[],
  ) {}

  get told(): string[] {
    return [...this.byRoot.values()];
  }

  tell(pseudoClass: PseudoClass, label: string, step = 0): string | undefined {
    const { journal, moment, data, revealed } = this;
    const roots = [...(pseudoClass === 'after' ? revealed : []), ...(data[step] ?? []), ...data.flat()];
    const root = roots.find((each) => each.label === label);
    if (!root) return undefined;
    const key = `${pseudoClass} ${label} ${root.node}`;
    if (!this.byRoot.has(key)) {
      const chain = tellChain(chainTo(journal, root), { session: moment.session, now: moment.call });
      this.byRoot.set(key, `${pseudoClass} ${label}: ${chain}`);
    }
    return this.byRoot.get(key);
  }
}

/** The labels that the `call` conditions of a judgement's rule name. */
function labelsBehind({ rule }: Judgement, pseudoClass: PseudoClass): string[] {
  const text = rule?.rule?.conditions.flatMap(({ type, text }) => (type === 'call' ? text : [])).join(' ') ?? '';
  return [...text.matchAll(/:(carries|after)\(\s*["']?([^\s"')]+)/g)].flatMap(([, name, label = '']) =>
    name === pseudoClass ? label : [],
  );
}

function adviceOn(judgement: Judgement, flow: Flow): string {
  const [label] = labelsBehind(judgement, 'carries');
  if (label === undefined) return 'this holds for the rest of the session, so leave the call to a person';
  const isBystander = judgement.step !== undefined && !flow.steps[judgement.step]?.gives.includes(label);
  if (isBystander) return 'the commands of a line share one sandbox, so run this one by itself';
  const findings = flow.steps.flatMap((step) => step.findings).filter((each) => each.label === label);
  if (findings.some(({ evidence, via }) => (via?.taken ?? evidence) === 'committed')) {
    return `take the ${label} data out of every unpushed commit, or leave it to a person`;
  }
  const remedy = findings.some(({ isMark }) => isMark)
    ? ' (a file is clean again once wholly rewritten without it)'
    : '';
  return `do it without the ${label} data${remedy}, or leave it to a person`;
}

export function withGrounds(judgement: Judgement, proofs: Proofs, flow: Flow): Judgement {
  if (judgement.verdict === 'allow') return judgement;
  const notes = (['carries', 'after'] as const).flatMap((pseudoClass) =>
    labelsBehind(judgement, pseudoClass).flatMap((label) => proofs.tell(pseudoClass, label, judgement.step) ?? []),
  );
  return notes.length > 0 ? { ...judgement, notes, help: judgement.help ?? adviceOn(judgement, flow) } : judgement;
}
