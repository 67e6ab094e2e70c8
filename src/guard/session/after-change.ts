// `hook[event="after-change"]`: commands that run when the agent has changed a file.
import { spawn } from 'node:child_process';
import { type Claim, whereOf } from '../../query/claims';
import type { Context } from '../../query/entity';
import type { Policy } from '../../query/policy';
import { printable } from '../../system/text';

const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_REPORTED = 4000;

export interface Command {
  readonly line: string;
  readonly timeoutMs: number;
  readonly claim: Claim;
}

export interface Ran {
  readonly status: number;
  readonly output: string;
}

/** In the order in which the policy lists them. */
export function afterChangeCommands(policy: Policy, context: Context): Command[] {
  const answer = policy.ask({ type: 'hook', id: 'after-change' }, context);
  const timeoutMs = answer.amount('timeout') ?? DEFAULT_TIMEOUT_MS;
  const claims = answer.standing('run').toSorted((left, right) => (left.rule?.id ?? 0) - (right.rule?.id ?? 0));
  const commands = claims.flatMap((claim) =>
    (JSON.parse(claim.value ?? '[]') as string[]).map((line) => ({ line, timeoutMs, claim })),
  );
  return commands.filter(({ line }, index) => commands.findIndex((each) => each.line === line) === index);
}

/** Runs a command as the agent's own would run where there is no sandbox. A timeout ends all that it started. */
export function runBare(line: string, { cwd, timeoutMs }: { cwd: string; timeoutMs: number }): Promise<Ran> {
  return new Promise((resolve, reject) => {
    const child = spawn('bash', ['-c', line], { cwd, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    let isLate = false;
    const stop = (): void => {
      try {
        process.kill(-(child.pid as number), 'SIGKILL');
      } catch {
        // Nothing of it is left.
      }
    };
    const timer = setTimeout(() => {
      isLate = true;
      stop();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    }, timeoutMs);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-2 * MAX_REPORTED);
      });
    }
    child.on('error', reject).on('exit', stop);
    child.on('close', (status) => {
      clearTimeout(timer);
      resolve(
        isLate
          ? { status: 124, output: `${output}\nstopped after ${timeoutMs / 1000} s` }
          : { status: status ?? 128, output },
      );
    });
  });
}

function headingOf({ line, claim }: Command): string {
  return printable(`umwelt: the after-change command \`${line}\` (${whereOf(claim)})`);
}

export function reportRefusal(command: Command, denial: string): string {
  return `${headingOf(command)} did not run.\n${denial}`;
}

export function reportFailure(command: Command, { status, output }: Ran): string {
  const plain = output.replace(/\x1b\[[\d;]*m/g, '').trim();
  const end = plain.length > MAX_REPORTED ? `…${plain.slice(-MAX_REPORTED)}` : plain;
  const lines = end === '' ? [] : end.split(/\r?\n/).map((line) => printable(line.replaceAll('\t', '  ')));
  return [`${headingOf(command)} failed with status ${status}${lines.length > 0 ? ':' : '.'}`, ...lines].join('\n');
}
