import { allowedVariables, networkReach, sandboxContext } from '../../compilers/sandbox';
import { passingVariables, withheldFrom } from '../../compilers/withheld';
import { realFolder } from '../../world/paths';
import { whereOf } from '../query/claims';
import type { Context } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import type { WriteBack } from '../staging/staging';
import { isTerminal, writeFully } from '../system/descriptors';
import { Failure, messageOf } from '../system/failure';
import { workspaceState } from '../system/folders';
import { printable } from '../system/text';
import type { Job } from './backend';
import { findBubblewrap } from './backends/bwrap';
import { unsavedSettings } from './clues';
import { foldersRemade } from './guesses';
import { type Ending, runMounted } from './linux';
import { type NetworkOptions, networkFor, type SandboxNetwork } from './network';
import { overhear } from './output';
import type { Preparation } from './preparation';
import { editableOnPath } from './programs';
import { OUT_OF_TIME, type Stream } from './supervise';
import { type Marked, type PathApproval, Terms } from './terms';

export const BACKENDS = ['bwrap', 'nsjail', 'seatbelt'] as const;
export const STATUS = { refusedChanges: 1, outOfTime: 124, cannotStart: 125 } as const;

const MOST_HOSTS = 5;

export type Backend = (typeof BACKENDS)[number];

interface Request {
  readonly policy: Policy;
  readonly context: Context;
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly backend?: Backend;
  /** Where the policy says `ask`, and a person has said yes for this one command. */
  readonly approved?: readonly (
    | PathApproval
    | { readonly kind: 'connect'; readonly host: string; readonly port?: number }
  )[];
  readonly marked?: readonly Marked[];
  /** Standard input, output and error, and perhaps descriptor 3. By default, ours. */
  readonly stdio?: readonly Stream[];
  readonly timeoutMs?: number;
  /** If present, nothing is applied, and this is given what would have been. */
  readonly onDryRun?: (changes: WriteBack) => void;
  /** Called before the command starts, by the back ends that have a plan. */
  readonly onPrepared?: (preparation: Preparation) => void;
}

/** The network while it starts up; undefined if the sandbox needs no proxy. */
type Opening = Promise<SandboxNetwork | undefined>;

const atTerminal = (stream: Stream | undefined): boolean => typeof stream === 'number' && isTerminal(stream);

function environmentOf(variables: readonly string[], network: SandboxNetwork | undefined): Record<string, string> {
  const names = variables.filter((name) => name in process.env);
  const env = Object.fromEntries(names.map((name) => [name, process.env[name] as string]));
  const nodeOptions = [network?.env.NODE_OPTIONS, env.NODE_OPTIONS].filter(Boolean).join(' ');
  return { ...env, ...network?.env, ...(nodeOptions ? { NODE_OPTIONS: nodeOptions } : {}) };
}

/** One command's way from a request to an exit status. */
class Run {
  private readonly stdio: readonly Stream[];
  private readonly backend: Backend;
  private readonly refusedHosts: string[] = [];

  constructor(private readonly request: Request) {
    this.stdio = request.stdio ?? [0, 1, 2];
    this.backend = request.backend ?? (process.platform === 'darwin' ? 'seatbelt' : 'bwrap');
  }

  say(line: string, prefix = 'umwelt: '): void {
    const stream = this.stdio[2];
    if (typeof stream === 'number') writeFully(stream, `${prefix}${printable(line)}\n`);
  }

  async toEnd(): Promise<number> {
    const { policy, approved = [], marked = [] } = this.request;
    this.checkBackend();
    const context = sandboxContext(this.request.context);
    const scope = policy.under(context);
    const hosts = approved.filter((approval) => approval.kind === 'connect');
    const withheld = withheldFrom(policy, context, hosts.length > 0 || networkReach(scope) !== 'none');
    // Most of the network's start-up is another process's, so it comes first.
    const opening = networkFor(scope, {
      backend: () => this.isolator(scope),
      approved: hosts,
      withheldLabels: withheld.hostLabels,
      onRefusal: (line) => this.refusedHosts.push(line),
    });
    const opened = opening.catch(() => undefined);
    try {
      const paths = approved.filter((approval) => approval.kind !== 'connect');
      return await this.contain(new Terms(policy, context, withheld, paths, marked), opening);
    } finally {
      (await opened)?.close();
    }
  }

  private checkBackend(): void {
    const platform = this.backend === 'seatbelt' ? 'darwin' : 'linux';
    if (process.platform !== platform) {
      throw new Failure(`\`${this.backend}\` needs ${platform === 'darwin' ? 'macOS' : 'Linux'}`);
    }
    if (this.request.onDryRun && this.backend !== 'bwrap')
      throw new Failure('a dry run needs bubblewrap, for its overlays');
  }

  private isolator(scope: Scope): ReturnType<NetworkOptions['backend']> {
    const { policy } = this.request;
    const { backend: name } = this;
    if (name === 'seatbelt') return { name };
    const writable = [policy.workspace, ...editableOnPath(scope)];
    if (name === 'bwrap') return { name, path: findBubblewrap(writable) };
    return { name, path: (require('./backends/nsjail') as typeof import('./backends/nsjail')).findNsjail(writable) };
  }

  /** Without `variables` from a plan, they are worked out here. */
  private jobFor({ scope, withheld }: Terms, network: SandboxNetwork | undefined, variables?: readonly string[]): Job {
    return {
      command: this.request.argv,
      cwd: realFolder(this.request.cwd),
      env: environmentOf(variables ?? passingVariables(scope, allowedVariables(scope), withheld), network),
      interactive: this.stdio.slice(0, 3).some(atTerminal),
      enter: network?.enter ?? [],
      supplied: network?.files ?? [],
      sideChannel: this.stdio.length > 3,
    };
  }

  private async start(terms: Terms, opening: Opening, stdio: readonly Stream[]): Promise<Ending> {
    const { argv, cwd, timeoutMs, onDryRun, onPrepared } = this.request;
    const { backend } = this;
    const common = { terms, stdio, timeoutMs, say: (line: string) => this.say(line) };
    if (backend === 'seatbelt') {
      const { runInSeatbelt } = require('./backends/seatbelt') as typeof import('./backends/seatbelt');
      const network = await opening;
      return runInSeatbelt({ ...common, approved: terms.approved, job: this.jobFor(terms, network), network });
    }
    const job = async (variables: readonly string[]): Promise<Job> => this.jobFor(terms, await opening, variables);
    const remade = foldersRemade(argv, realFolder(cwd));
    return runMounted({ ...common, backend, job, remade, dryRun: onDryRun !== undefined, onPrepared });
  }

  private async contain(terms: Terms, opening: Opening): Promise<number> {
    const heard = overhear(this.stdio, workspaceState(this.request.policy.workspace));
    let output = '';
    const ending = await this.start(terms, opening, heard.stdio).finally(async () => {
      output = await heard.finish();
    });
    const lines = this.refusedHosts.slice(0, MOST_HOSTS);
    if (ending.stopped) lines.push(`the command was stopped: ${this.whyStopped(ending.stopped, terms.scope)}`);
    else if (ending.status !== 0) {
      const { explainFailure } = require('./explain') as typeof import('./explain');
      const seen = atTerminal(this.stdio[2]) ? undefined : output;
      lines.push(...explainFailure({ ...ending, terms, job: this.jobFor(terms, await opening), output: seen }));
    }
    lines.push(...unsavedSettings(output));
    for (const line of new Set(lines)) this.say(line);
    return this.conclude(ending);
  }

  private whyStopped(reason: string, scope: Scope): string {
    if (reason !== OUT_OF_TIME) return reason;
    const answer = scope.ask({ type: 'resource', id: '' });
    const { timeoutMs = Infinity } = this.request;
    if (timeoutMs < (answer.amount('wall-time') ?? Infinity)) return `it ran for more than ${timeoutMs / 1000}s`;
    return `it ran past the \`wall-time\` of ${answer.value('wall-time')} that ${whereOf(answer.winner('wall-time'))} sets`;
  }

  private conclude({ status, stopped, undone, writeBack }: Ending): number {
    const { onDryRun, policy } = this.request;
    if (writeBack && onDryRun) onDryRun(writeBack);
    else if (writeBack) {
      const { describeRefusals } = require('./overlays') as typeof import('./overlays');
      for (const line of describeRefusals(writeBack, policy.workspace)) this.say(line);
    }
    for (const line of undone) this.say(line);
    if (stopped === OUT_OF_TIME) return STATUS.outOfTime;
    return status === 0 && (undone.length > 0 || writeBack?.refused.length) ? STATUS.refusedChanges : status;
  }
}

/** Runs a command in the policy's sandbox, and gives its exit status. What went wrong is said on its standard error. */
export async function runSandboxed(request: Request): Promise<number> {
  const run = new Run(request);
  try {
    return await run.toEnd();
  } catch (error) {
    run.say(messageOf(error));
    if (error instanceof Failure && error.help) run.say(error.help, '  help: ');
    return STATUS.cannotStart;
  }
}
