// Each check does the real thing, as the client would.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { expandHome } from '../../world/paths';
import type { Adapter } from '../guard/agents/adapter';
import { valueAt } from '../guard/agents/common';
import { forgetProbe } from '../hook/availability';
import type { Source } from '../hook/options';
import { openPolicy } from '../hook/policy';
import { readFromDisk } from '../load/inputs';
import { sandboxProblem } from '../sandbox/probe';
import { Failure, messageOf } from '../system/failure';
import { homeFolder } from '../system/folders';
import { shellWord } from '../system/text';
import { settingsText } from './install';
import { ourEntries, parseSettings } from './settings';

export interface Check {
  readonly subject: string;
  readonly status: 'ok' | 'note' | 'failed';
  readonly message: string;
  readonly help?: string;
}

/** No policy can allow this, and the hook is only asked about it. */
const FORBIDDEN = 'echo > .umwelt/policy.umw';

function checked(subject: string, check: () => string): Check {
  try {
    return { subject, status: 'ok', message: check() };
  } catch (error) {
    return {
      subject,
      status: 'failed',
      message: messageOf(error),
      help: error instanceof Failure ? error.help : undefined,
    };
  }
}

function checkSwitches(adapter: Adapter, workspace: string): void {
  const { offSwitch } = adapter.wiring;
  for (const file of offSwitch?.files ?? []) {
    const text = readFromDisk(resolve(workspace, expandHome(file, homeFolder()))) ?? '';
    const value = valueAt(parse(text), offSwitch?.key as string);
    if (value === offSwitch?.value)
      throw new Failure(`\`${offSwitch?.key}\` in \`${file}\` turns every hook off`, 'remove it');
    if (value !== undefined) return;
  }
}

/** The command that judges tool calls. */
function wiredCommand(adapter: Adapter, workspace: string): string {
  const { file, events } = adapter.wiring;
  const again = `run \`umwelt install --agent ${adapter.name}\``;
  const found = ourEntries(parseSettings(settingsText(adapter, workspace) ?? '', adapter), adapter);
  const wired = found.filter(({ entry }) => [undefined, '', '*'].includes(entry.matcher as string | undefined));
  const missing = [...events.before, ...events.after].find((name) => !wired.some(({ event }) => event === name));
  if (missing)
    throw new Failure(
      `\`${file}\` has no umwelt hook for ${found.length > 0 ? `every \`${missing}\` event` : 'it'}`,
      again,
    );
  const { command } = wired.find(({ event }) => event === events.before[0]) as { command: string };
  if (!command.includes(` --workspace ${shellWord(workspace)} `))
    throw new Failure('the hook is pinned to another workspace', again);
  checkSwitches(adapter, workspace);
  return command;
}

function checkDenial(adapter: Adapter, command: string, workspace: string): void {
  const input = JSON.stringify(adapter.sample(FORBIDDEN, workspace, 'umwelt-doctor'));
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], { cwd: workspace, input, encoding: 'utf8' });
  const again = `run \`umwelt install --agent ${adapter.name}\``;
  if (status !== 0)
    throw new Failure(
      `the hook fails, so every call is blocked: ${/^\w*Error: .*/m.exec(stderr)?.[0] ?? stderr.trim().split('\n')[0]}`,
      again,
    );
  const [, reason] = /^\{.*"deny","\w+":("(?:[^"\\]|\\.)*")\}+\s*$/.exec(stdout) ?? [];
  if (!reason) throw new Failure('the hook did not deny an edit of the policy', again);
  const [, cause, help] = /^umwelt cannot judge[^:]*: (.*)\n[^:]*: (.*)$/s.exec(JSON.parse(reason)) ?? [];
  if (cause) throw new Failure(`the hook denies every call: ${cause}`, help);
}

export function examine(adapters: readonly Adapter[], source: Source, workspace: string): Check[] {
  const commands: string[] = [];
  const policy = checked('policy', () => {
    const { header } = openPolicy(source);
    return `\`${header.policies[0]?.file}\` loads`;
  });
  const hooks = adapters.flatMap((adapter): Check[] => {
    const check = checked(adapter.name, () => {
      commands.push(wiredCommand(adapter, workspace));
      checkDenial(adapter, commands.at(-1) as string, workspace);
      return `the hook in \`${adapter.wiring.file}\` runs, and denies an edit of the policy`;
    });
    const observes =
      commands.at(-1)?.includes(' --observe') && 'the hook only records: it enforces nothing but self-protection';
    const notes = check.status === 'ok' ? [observes || [], adapter.wiring.advice ?? []].flat() : [];
    return [check, ...notes.map((message): Check => ({ subject: adapter.name, status: 'note', message }))];
  });
  if (adapters.length === 0) {
    hooks.push({
      subject: 'hook',
      status: 'failed',
      message: 'it is installed for no agent',
      help: 'run `umwelt install --agent NAME`',
    });
  }
  forgetProbe(workspace);
  const problem = sandboxProblem(workspace);
  const isUnused = commands.length > 0 && commands.every((command) => command.includes(' --no-sandbox'));
  const sandbox: Check = problem
    ? {
        subject: 'sandbox',
        status: isUnused ? 'note' : 'failed',
        message: problem,
        help: 'until one starts, commands that cannot be judged from their text ask',
      }
    : { subject: 'sandbox', status: 'ok', message: 'one starts' };
  return [policy, ...hooks, sandbox];
}
