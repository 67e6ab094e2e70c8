import type { ToolCall } from '../../effects/effect';
import { Journal } from '../../journal/journal';
import type { Policy } from '../../query/policy';
import { type DecideOptions, decide } from '../decide';
import type { Decision } from '../decision';
import { takeResult } from './after';
import { ruleOn } from './before';
import { Setting } from './setting';

function hasSessionRules({ header: { stated } }: Policy): boolean {
  return ['label', 'requires', 'max-calls'].some((property) => stated[property] !== undefined);
}

interface RehearsalOptions extends Pick<DecideOptions, 'context' | 'contained' | 'disk'> {
  /** Whether the contents of files count. An example must not depend on them. */
  readonly isReal?: boolean;
}

/** The decision on the last call of a new session, in which each earlier call that is not denied succeeds. */
export function rehearse(policy: Policy, calls: readonly ToolCall[], options: RehearsalOptions = {}): Decision {
  const { context = {}, contained = false, isReal = false, disk } = options;
  if (!hasSessionRules(policy)) return decide(policy, calls.at(-1) as ToolCall, options);
  return Journal.inMemory().closeAfter((journal) => {
    const decisions = calls.map((call, index) => {
      const setting = new Setting(policy, journal, context, 'rehearsal', 'rehearsal', isReal);
      setting.diskIfOpen = disk?.under(context);
      const { decision } = ruleOn(setting, { call, key: 'call', contained, canAsk: true, observe: false });
      if (decision.verdict !== 'deny' && index < calls.length - 1) {
        takeResult(setting, { call, key: 'call', output: '', outputFiles: [], failed: false, exitStatus: 0 });
      }
      return decision;
    });
    return decisions.at(-1) as Decision;
  });
}
