import type { ToolCall } from '../../effects/effect';
import { Journal } from '../../journal/journal';
import type { Context } from '../../query/entity';
import type { Policy } from '../../query/policy';
import type { Decision } from '../decision';
import { takeResult } from './after';
import { ruleOn } from './before';
import { Setting } from './setting';

/** The decision on the last call of an imaginary session, in which each earlier call that is not denied succeeds. */
export function rehearse(policy: Policy, calls: readonly ToolCall[], context: Context): Decision {
  return Journal.inMemory().closeAfter((journal) => {
    const decisions = calls.map((call) => {
      const setting = new Setting(policy, journal, context, 'example', 'example', false);
      const { decision } = ruleOn(setting, { call, key: 'call', contained: false, canAsk: true, observe: false });
      if (decision.verdict !== 'deny') {
        takeResult(setting, { call, key: 'call', output: '', outputFiles: [], failed: false, exitStatus: 0 });
      }
      return decision;
    });
    return decisions.at(-1) as Decision;
  });
}
