import fc from 'fast-check';
import { AGENT_NAMES, adapterFor } from '../../src/guard/agents/index';
import { openPolicy } from '../../src/hook/policy';
import { respond } from '../../src/hook/respond';
import { guarded } from './support';

/** For each client, calls whose one needed field is given. */
const CALLS = {
  'claude-code': { Bash: 'command', Write: 'file_path', Read: 'file_path', WebFetch: 'url' },
  codex: { Bash: 'command', apply_patch: 'command', view_image: 'path' },
  gemini: { run_shell_command: 'command', write_file: 'file_path', read_file: 'file_path' },
  copilot: { bash: 'command', create: 'path', view: 'path', apply_patch: 'input' },
};
const notText = fc.oneof(
  fc.constantFrom(undefined, null, true, [], {}, [[]], [null]),
  fc.integer(),
  fc.dictionary(fc.string(), fc.jsonValue(), { maxKeys: 2 }),
);

test.each(AGENT_NAMES.map((name) => [name, adapterFor(name)] as const))(
  '%s: a call without its text is never allowed',
  async (name, adapter) => {
    const { root } = guarded();
    const source = { workspace: root };
    const policy = openPolicy(source);
    const options = { adapter, source, sandbox: false, observe: false, resident: false };
    const refused = fc.asyncProperty(
      fc.constantFrom(...Object.entries(CALLS[name])),
      notText,
      async ([tool, field], value) => {
        const input = JSON.parse(JSON.stringify({ [field]: value }));
        const call = name === 'copilot' ? { toolName: tool, toolArgs: input } : { tool_name: tool, tool_input: input };
        const answers = [];
        const send = ({ answer }) => answers.push(JSON.stringify(answer));
        await respond({ ...adapter.sample('', root, 's'), ...call }, () => policy, root, options, send);
        expect(answers).toEqual([expect.stringMatching(/ecision":"(deny|ask)"/)]);
      },
    );
    await fc.assert(refused, { seed: 9, numRuns: 150 });
  },
);
