// One of many parallel hooks. Like a hook process, it opens the policy and the journal anew for every event.
import { handle } from '../../src/guard/handle';
import { loadPolicy } from '../../src/load/load';

const [workspace, name, count, ...lines] = process.argv.slice(2);
const decisions = Array.from({ length: Number(count) }, (_, index) => {
  const command = lines[index % lines.length];
  const call = { tool: 'Bash', input: { command }, cwd: workspace };
  const origin = { agent: 'codex', session: 'shared', cwd: workspace, call, callId: `${name}-${index}` } as const;
  const policy = loadPolicy({ workspace });
  const event = { ...origin, kind: 'before-tool', canAsk: false, reportsResult: true, sandboxed: false } as const;
  const { decision } = handle(event, { policy }) as { decision: string };
  if (decision === 'allow') {
    handle({ ...origin, kind: 'after-tool', output: '', outputFiles: [], failed: false, exitStatus: 0 }, { policy });
  }
  policy.close();
  return `${command}: ${decision}`;
});
process.stdout.write(JSON.stringify(decisions));
