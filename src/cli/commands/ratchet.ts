import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { compilePolicy } from '../../load/compile';
import { planOf } from '../../load/load';
import { inRealFolder } from '../../load/locate';
import { journalCalls } from '../../ratchet/history';
import { MIN_CALLS, Proposal } from '../../ratchet/proposal';
import { evidenceOf, proposalJson, summaryOf } from '../../ratchet/summary';
import { transcriptCalls, transcriptFolder } from '../../ratchet/transcripts';
import { takeTurn, undoTurn } from '../../ratchet/turns';
import { Failure } from '../../system/failure';
import { counted, printable } from '../../system/text';
import { addCommand, contextOf, type PolicyOptions, withPolicyOptions } from '../options';
import { emit, note, palette, print, printError, printJson } from '../output';
import { reviewPage } from '../page/page';
import { withProgress } from '../progress';
import { chooseSteps, formatCounts, formatStep, formatWidenings } from '../review';
import { saveOutput } from '../save';

interface RatchetOptions extends PolicyOptions {
  /** True stands for Claude Code's own folder. */
  readonly from?: true | readonly string[];
  readonly minCalls: number;
  readonly output?: string;
  readonly html?: string;
  readonly yes?: boolean;
  readonly undo?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(text);
}

function proposalFor(options: RatchetOptions): Proposal {
  const { from, minCalls } = options;
  const plan = planOf(options);
  const present = compilePolicy(plan);
  const { policy } = present;
  const context = contextOf(options, policy);
  return withProgress('replaying the history', () => {
    const paths = from === true ? [transcriptFolder(policy.workspace)] : from;
    const { calls, notes } = paths
      ? transcriptCalls(policy, paths, context)
      : { calls: journalCalls(policy.workspace), notes: [] };
    const proposal = new Proposal(plan, present, calls, minCalls);
    proposal.notes.unshift(...notes);
    return proposal;
  });
}

function explainRest(proposal: Proposal): void {
  if (proposal.widenings.length > 0) printError(`\n${formatWidenings(proposal, palette('stderr'))}\n`);
  for (const line of proposal.notes) note(line);
  if (!proposal.result) note(`nothing to propose from ${evidenceOf(proposal)}`);
}

function propose(options: RatchetOptions): void {
  const { output, format } = options;
  const proposal = proposalFor(options);
  const { result, source, steps } = proposal;
  const isInPlace = output !== undefined && inRealFolder(resolve(output)) === source.path;
  if (result && isInPlace) takeTurn(proposal, result.text);
  else if (result && output !== undefined) saveOutput(output, result.text);
  if (format === 'json') {
    printJson(proposalJson(proposal));
    return;
  }
  if (result && output === undefined) emit(result.text);
  for (const step of steps) printError(formatStep(summaryOf(step), palette('stderr')));
  explainRest(proposal);
  if (!result) return;
  note(
    `${counted(steps.length, 'change')}, proved no wider; every one of ${evidenceOf(proposal)} is decided as before`,
  );
  const hasNeighbours = Object.keys(proposal.present.snapshot.files).length > 1;
  if (output !== undefined && hasNeighbours && dirname(inRealFolder(resolve(output))) !== dirname(source.path))
    note(`its imports and world file are found only beside ${source.name}`);
}

function undo(options: RatchetOptions): void {
  const { workspace, policy } = planOf(options).location;
  undoTurn(workspace, policy);
  if (options.format === 'json') printJson({ restored: policy });
  else print('restored the policy as it was before the last review');
}

function review(options: RatchetOptions): void {
  const isJson = options.format === 'json';
  const proposal = proposalFor(options);
  if (options.html !== undefined) {
    saveOutput(options.html, reviewPage(proposal, contextOf(options, proposal.present.policy)));
    if (!isJson) print(`wrote ${printable(options.html)}`);
  } else if (!isJson && proposal.calls > 0) print(formatCounts(proposal, palette()));
  if (!isJson) explainRest(proposal);
  const isAsking = !isJson && options.html === undefined;
  const chosen = options.yes ? proposal.steps : isAsking ? chooseSteps(proposal.steps) : undefined;
  if (chosen?.length) {
    const result = (chosen.length === proposal.steps.length && proposal.result) || proposal.apply(chosen);
    if (typeof result === 'string')
      throw new Failure(`nothing was written: ${result}`, 'review again, and choose other changes');
    takeTurn(proposal, result.text);
  }
  if (isJson) printJson({ ...proposalJson(proposal), applied: chosen?.length ?? 0 });
  else if (chosen?.length) {
    print(`\napplied ${counted(chosen.length, 'change')} to ${printable(proposal.source.name)}, in force at once`);
    note('`umwelt approve` locks them in; `umwelt ratchet review --undo` takes them back');
  } else if (isAsking && proposal.result) print('\nnothing was changed');
}

function withHistoryOptions(command: Command): Command {
  return withPolicyOptions(command)
    .option(
      '--from [transcripts...]',
      "read Claude Code transcripts in place of the journal (default: this workspace's)",
    )
    .option('--min-calls <count>', 'how many calls a grant must have been in force for', wholeNumber, MIN_CALLS);
}

export function register(program: Command): void {
  const ratchet = addCommand(
    program,
    'ratchet',
    'tighten the policy to what the agent has needed',
    'ratchet propose',
    'ratchet review',
  );
  withHistoryOptions(
    addCommand(
      ratchet,
      'propose',
      'write a tighter policy',
      'ratchet propose -o tighter.umw',
      'ratchet propose --from',
    ),
  )
    .option('-o, --output <file>', 'write here instead of to standard output')
    .action(propose);
  const examples = ['ratchet review', 'ratchet review --html review.html', 'ratchet review --undo'];
  withHistoryOptions(addCommand(ratchet, 'review', 'accept or skip each proposed change', ...examples))
    .option('--html <file>', 'write a page to review, and change nothing')
    .option('-y, --yes', 'accept every change')
    .option('--undo', 'restore the policy as it was before the last review')
    .action((options: RatchetOptions) => (options.undo ? undo : review)(options));
}
