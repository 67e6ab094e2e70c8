// Takes in a call's result: its outcome, the labelled data that it showed or wrote, and the gates that it moves.
import type { ToolCall } from '../../effects/effect';
import { type Awaited, awaitedCall, awaitedPlans, finishCall } from '../../journal/calls';
import { setMark } from '../../journal/labels';
import { dropOldFingerprints } from '../../journal/prune';
import { enterSession, findSession, noteChange, notePass, revokePass, type Session } from '../../journal/sessions';
import type { AfterTool } from '../events';
import { type Plan, ruleOn } from './before';
import { workspaceChangedSince } from './changes';
import { headOf } from './contents';
import { titleOf } from './entry';
import { MAX_SEARCHED_BYTES } from './evidence';
import { newMark, settleMarks, withdrawMarks } from './marks';
import { show } from './nodes';
import type { Moment, Setting } from './setting';
import { realPathOf } from './steps';

export interface Result extends Pick<AfterTool, 'output' | 'outputFiles' | 'failed' | 'exitStatus'> {
  readonly call: ToolCall;
  readonly key: string;
}

/** A result that no decision came before, as when another hook rewrote the call, is recorded as observed. */
function callBehind(setting: Setting, { call, key }: Result): { session: Session; awaited: Awaited<Plan> } | undefined {
  const find = (): ReturnType<typeof callBehind> => {
    const session = findSession(setting.journal, setting.agent, setting.session);
    const awaited = session && awaitedCall<Plan>(setting.journal, session.id, key);
    return awaited && { session, awaited };
  };
  const found = find();
  if (found) return found;
  ruleOn(setting, { call, key, contained: false, canAsk: true, observe: true, hasRun: true });
  return find();
}

function settleGates(setting: Setting, gates: NonNullable<Plan['gates']>, succeeded: boolean, failed: boolean): void {
  const { journal, agent, session: name } = setting;
  const session = enterSession(journal, agent, name);
  if (gates.changes) noteChange(journal, session.id, gates.background);
  for (const pass of gates.passes) {
    if (succeeded && session.changes === gates.epoch) notePass(journal, session.id, { ...pass, at: Date.now() });
    else if (failed) revokePass(journal, session.id, pass.command);
  }
}

/** Looks at the output and the disk now, and returns the work to do on the journal. */
function settleLabels(
  setting: Setting,
  moment: Moment,
  awaited: Awaited<Plan>,
  result: Result,
  succeeded: boolean,
): () => void {
  const { journal, fingerprints, policy } = setting;
  const plan = awaited.plan?.labels;
  const files = result.outputFiles.flatMap((path) => realPathOf({ kind: 'read', path }) ?? []);
  const output = result.output.slice(0, MAX_SEARCHED_BYTES);
  const sighted = fingerprints.find(output);
  for (const source of plan?.unlearned ?? []) {
    fingerprints.learn(
      source,
      [output, ...files.map((path) => headOf(path, MAX_SEARCHED_BYTES))].join('\n'),
      policy.workspace,
    );
  }
  const marks =
    plan && settleMarks(setting, moment, plan.marks, { began: awaited.at, succeeded, failed: result.failed });
  return () => {
    marks?.();
    if (plan?.unlearned.length) dropOldFingerprints(journal);
    for (const path of files) {
      for (const from of plan?.data ?? []) setMark(journal, newMark(setting, moment, path, from));
    }
    const shown = plan ? [...plan.printed, ...(output.trim() ? plan.mayPrint : [])] : [];
    show(setting, moment, titleOf(result.call.tool, awaited.summary), shown, sighted);
  };
}

/**
 * No client reports a call that a person declined, so one without a result by the next prompt is taken for that. It stays
 * awaited: if it was only slow, its result marks its files again.
 */
export function takeDeclines(setting: Setting): void {
  const { journal, agent, session: name } = setting;
  const session = findSession(journal, agent, name);
  if (!session) return;
  journal.write(() => {
    for (const { labels } of awaitedPlans<Plan>(journal, session.id)) if (labels) withdrawMarks(setting, labels.marks);
  });
}

/** Returns whether the call changed a file that after-change commands should see. */
export function takeResult(setting: Setting, result: Result): boolean {
  const found = callBehind(setting, result);
  if (!found) return false;
  const { session, awaited } = found;
  const { journal } = setting;
  const failed = result.failed || Boolean(result.exitStatus);
  // A shell call without a status may be still running, or its client may not tell.
  const succeeded = !failed && (result.exitStatus === 0 || typeof result.call.input.command !== 'string');
  const moment = { session: session.id, step: awaited.step, call: awaited.id };
  const labels = setting.uses('label')
    ? settleLabels(setting, moment, awaited, { ...result, failed }, succeeded)
    : undefined;
  journal.write(() => {
    finishCall(journal, awaited.id, failed ? 'failed' : succeeded ? 'succeeded' : 'ran', result.exitStatus);
    labels?.();
    if (awaited.plan?.gates) settleGates(setting, awaited.plan.gates, succeeded, failed);
  });
  const changes = awaited.plan?.changes;
  return changes !== undefined && ((changes === 'surely' && !failed) || workspaceChangedSince(setting, awaited.at));
}
