// Puts a call and its result into the graph.
import type { Sighting } from '../../journal/fingerprints';
import { addNode, type Inflow, isQuotation, type Labelled } from '../../journal/graph';
import { reveal, revealOf } from '../../journal/labels';
import { MASK } from '../../journal/redact';
import { type Finding, findingsOf } from './evidence';
import type { Flow } from './flow';
import type { Moment, Setting } from './setting';

/** A search of a labelled folder has thousands of sources, and a few of each label prove as much. */
const MAX_EDGES_PER_LABEL = 16;

/** Quoted text comes from its source, by way of the result that showed it if this session has one. */
function quotationsOf({ journal }: Setting, { session }: Moment, quoted: Inflow): Inflow[] {
  const node = revealOf(journal, session, quoted);
  return node === undefined ? [quoted] : [quoted, { ...quoted, node }];
}

function inflowsOf(setting: Setting, moment: Moment, { via, ...finding }: Finding): Inflow[] {
  if (!isQuotation(finding.evidence)) return [finding];
  const quotations = quotationsOf(setting, moment, finding);
  if (!via) return quotations;
  const node = addNode(setting.journal, { ...moment, kind: 'file', name: via.name }, quotations);
  return [{ node, label: finding.label, evidence: via.taken }];
}

function labelledAt(node: number, inflows: readonly Inflow[]): Labelled[] {
  return Array.from(new Set(inflows.map(({ label }) => label)), (label) => ({ node, label }));
}

function fewOfEachLabel(findings: readonly Finding[]): Finding[] {
  const counts = new Map<string, number>();
  return findings.filter(({ label }) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return (counts.get(label) as number) <= MAX_EDGES_PER_LABEL;
  });
}

/** Adds a node for something that takes in labelled data, if there is any, and returns the data that it then has. */
export function addReader(setting: Setting, moment: Moment, name: string, findings: readonly Finding[]): Labelled[] {
  if (findings.length === 0) return [];
  const inflows = fewOfEachLabel(findings).flatMap((each) => inflowsOf(setting, moment, each));
  return labelledAt(addNode(setting.journal, { ...moment, kind: 'call', name }, inflows), inflows);
}

/** Adds the steps that have labelled data, and returns that data step by step. No host answers a call that never runs. */
export function addSteps(
  setting: Setting,
  moment: Moment,
  flow: Flow,
  names: readonly string[],
  runs: boolean,
): Labelled[][] {
  const added: Labelled[][] = [];
  for (const [index, { findings, fetched, inputs }] of flow.steps.entries()) {
    const piped = findingsOf(
      inputs.flatMap((input) => added[input] ?? []),
      'pipe',
    );
    added.push(
      addReader(setting, moment, names[index] ?? MASK, [
        ...findings,
        ...piped,
        ...findingsOf(runs ? fetched : [], 'read'),
      ]),
    );
  }
  return added;
}

/** Notes that a result has shown the model these steps' data, and this text. */
export function show(
  setting: Setting,
  moment: Moment,
  name: string,
  steps: readonly Labelled[],
  sighted: readonly Sighting[] = [],
): void {
  const { journal } = setting;
  const addResult = (inflows: readonly Inflow[]): void => {
    if (inflows.length === 0) return;
    const node = addNode(journal, { ...moment, kind: 'result', name }, inflows);
    reveal(journal, moment.session, labelledAt(node, inflows));
  };
  addResult(findingsOf(steps, 'returned'));
  addResult(fewOfEachLabel(sighted.filter((each) => revealOf(journal, moment.session, each) === undefined)));
}
