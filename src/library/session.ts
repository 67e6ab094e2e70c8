import { resolve } from 'node:path';
import type { ToolCall } from '../effects/effect';
import type { Decision as Ruling } from '../guard/decision';
import { describeEffect, explain } from '../guard/explain';
import { takeResult } from '../guard/session/after';
import { afterChangeCommands } from '../guard/session/after-change';
import { ruleOn } from '../guard/session/before';
import { rehearse } from '../guard/session/rehearse';
import { Setting } from '../guard/session/setting';
import { Journal } from '../journal/journal';
import type { Context } from '../query/entity';
import type { Policy } from '../query/policy';
import { Failure } from '../system/failure';
import { shortName } from '../system/folders';
import { groundsOf } from './answers';
import type { Call, Decision, Objection, Result, Session } from './types';

const NAME = 'library';

function toolCallOf({ tool, input, cwd = '.' }: Call, { workspace }: Policy): ToolCall {
  if (typeof tool !== 'string' || typeof input !== 'object' || input === null)
    throw new Failure('a call needs a `tool` and an `input`', "write `{ tool: 'Bash', input: { command: 'ls' } }`");
  return { tool, input, cwd: resolve(workspace, cwd) };
}

const keyOf = (call: ToolCall): string => shortName(JSON.stringify(call));

function decisionOf(ruling: Ruling): Decision {
  const { verdict, judgements } = ruling;
  if (verdict === 'allow') return { verdict };
  const objections = judgements
    .filter((judgement) => judgement.verdict === verdict)
    .map((judgement) => ({
      effect: describeEffect(ruling, judgement),
      ...(judgement.rule && groundsOf(judgement.rule)),
    }));
  return { verdict, ...(objections[0] as Objection), message: explain(ruling), objections };
}

export class MemorySession implements Session {
  private readonly journal = Journal.inMemory();

  constructor(
    private readonly policy: Policy,
    private readonly context: Context,
  ) {}

  decide(given: Call): Decision {
    const call = toolCallOf(given, this.policy);
    return decisionOf(
      ruleOn(this.setting(), { call, key: keyOf(call), contained: false, canAsk: true, observe: false }).decision,
    );
  }

  report(given: Call, { output, failed = false }: Result): string[] {
    const call = toolCallOf(given, this.policy);
    const result = { call, key: keyOf(call), output, outputFiles: [], failed, exitStatus: Number(failed) };
    if (!takeResult(this.setting(), result)) return [];
    return afterChangeCommands(this.policy, { ...this.context, tool: call.tool }).map(({ line }) => line);
  }

  /** It remembers the disk, so each event gets its own. */
  private setting(): Setting {
    return new Setting(this.policy, this.journal, this.context, NAME, NAME);
  }
}

export function decideAlone(policy: Policy, context: Context, call: Call): Decision {
  return decisionOf(rehearse(policy, [toolCallOf(call, policy)], { context, isReal: true }));
}
