import type { ToolCall } from '../effects/effect';
import { analyseCall, catalogueOf, judge } from '../guard/decide';
import type { Decision } from '../guard/decision';
import { summarise } from '../guard/explain';
import { rehearse } from '../guard/session/rehearse';
import { Mistake, type Problems, textOf } from '../language/diagnostic';
import type { Example, ExampleStep } from '../language/syntax';
import type { Context } from '../query/entity';
import { parseContext } from '../query/phrases';
import type { Policy } from '../query/policy';
import { Disk } from '../survey/disk';
import { Failure } from '../system/failure';

const OUTCOMES = { allow: 'allowed', ask: 'asked about', deny: 'denied' } as const;

/** `call("Skill", "deploy")` names a target, and `call("mcp__db__query", '{"sql": "…"}')` gives the input. */
function inputOf(policy: Policy, tool: string, text: string | undefined): ToolCall['input'] {
  if (text === undefined) return {};
  const described = catalogueOf(policy).tool(tool);
  const field = described?.target ?? described?.needs?.[0];
  if (field !== undefined && !text.startsWith('{')) return { [field]: text };
  try {
    const input = JSON.parse(text);
    if (input?.constructor?.name === 'Object') return input;
  } catch {
    // The message below says what is expected.
  }
  throw new Failure(`the input of \`${tool}\` is not a JSON object`, `write \`call("${tool}", '{"name": "value"}')\``);
}

export function callOf(policy: Policy, { verb, args }: ExampleStep): ToolCall {
  const [first = '', second] = args;
  if (args.length > (verb === 'call' || verb === 'edit' ? 2 : 1)) {
    throw new Failure(`\`${verb}()\` has too many arguments`, `write \`${verb}("a"), ${verb}("b")\``);
  }
  const calls: Record<string, () => [string, ToolCall['input']]> = {
    read: () => ['Read', { file_path: first }],
    edit: () => ['Edit', { file_path: first, new_string: second }],
    delete: () => ['Edit', { patch: `*** Begin Patch\n*** Delete File: ${first}\n*** End Patch\n` }],
    fetch: () => ['WebFetch', { url: first }],
    run: () => ['Bash', { command: first }],
    call: () => [first, inputOf(policy, first, second)],
  };
  const [tool, input] = (calls[verb] as (typeof calls)[string])();
  return { tool, input, cwd: policy.workspace };
}

function decideExample(disk: Disk, { steps }: Example, context: Context): Decision {
  const { policy } = disk;
  const calls = steps.map((step) => callOf(policy, step));
  const call = calls.at(-1) as ToolCall;
  // Without an input, the claim is about a built-in tool as such.
  const isBare =
    calls.length === 1 && Object.keys(call.input).length === 0 && catalogueOf(policy).tool(call.tool)?.input;
  if (isBare) return judge(policy, { ...analyseCall(policy, call), steps: [] }, { context, disk });
  return rehearse(policy, calls, { context, disk });
}

/** Puts each claim to the guard, and reports those that are false. */
export function checkExamples(policy: Policy, examples: readonly Example[], problems: Problems): void {
  const disk = Disk.open(policy, {}, { quick: true });
  for (const example of examples) {
    problems.attempt('invalid-example', example.span, () => {
      const context = parseContext(example.context.map(({ text }) => text).join(' '), policy);
      const decision = decideExample(disk, example, context);
      if (decision.verdict === example.expected) return;
      const claim = textOf(example.span).replace(/\s+/g, ' ');
      const message = `\`${claim}\` is ${OUTCOMES[decision.verdict]}, not ${OUTCOMES[example.expected]}`;
      throw new Mistake('false-example', example.span, message, summarise(decision));
    });
  }
}
