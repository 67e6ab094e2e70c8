// Which labels each step of a pending call carries, and by what evidence.
import { ancestorsOf } from '../../../world/paths';
import type { Analysis, ReadEffect, Step } from '../../effects/effect';
import type { Sighting } from '../../journal/fingerprints';
import type { Source } from '../../journal/labels';
import { formatAddress } from '../../patterns/hosts';
import { isGitData } from './changes';
import { type Finding, findingsOf, Search } from './evidence';
import { effectsOfScript, type ScriptEffects, scriptOf } from './scripts';
import type { Setting } from './setting';
import { hostSources, toolSources, variableSources } from './sources';
import { effectsOf, fileWrites, hasUnknown, provedBy, realPathOf, sends, writesUnseen } from './steps';

export interface StepFlow {
  readonly findings: readonly Finding[];
  /** The labelled text in its arguments, which the model must have seen. */
  readonly quoted: readonly Sighting[];
  /** Earlier steps of the line whose labelled data it takes. */
  readonly inputs: readonly number[];
  /** The labelled hosts and tools that answer it. It does not carry their labels, but its output does. */
  readonly fetched: readonly Source[];
  readonly carries: readonly string[];
  /** The labels of its output and of the files that it writes. */
  readonly gives: readonly string[];
  /** It may write what it carries to files that its effects do not name. */
  readonly writesUnnamed: boolean;
  readonly script?: ScriptEffects;
}

export interface Flow {
  readonly steps: readonly StepFlow[];
  /** Sources whose text can be fingerprinted only from the call's result. */
  readonly unlearned: readonly Source[];
}

/** The steps whose output can reach a host or a file. */
function escapingSteps({ steps }: Analysis): Set<number> {
  const escapes = (step: Step): boolean => sends(step) || step.opaque || fileWrites(step).length > 0;
  const escaping = new Set(steps.flatMap((step, index) => (escapes(step) ? index : [])));
  for (const index of escaping) for (const input of steps[index]?.inputs ?? []) escaping.add(input);
  return escaping;
}

class Tracer {
  readonly flows: StepFlow[] = [];
  readonly search: Search;
  /** By real path, the steps so far that write at it, and those that write somewhere below it. */
  private readonly writersAt = new Map<string, number[]>();
  private readonly writersBelow = new Map<string, number[]>();
  private readonly rewriters = new Map<string, number>();
  private readonly escaping: Set<number>;
  private commits = false;

  constructor(
    private readonly setting: Setting,
    private readonly analysis: Analysis,
    private readonly contained: boolean,
  ) {
    this.search = new Search(setting, contained);
    this.escaping = escapingSteps(analysis);
  }

  trace(step: Step, index: number): void {
    const { setting, search } = this;
    const script = effectsOfScript(setting, step, (path) => this.writersOf(path, false).length > 0);
    const reads = [...effectsOf(step, 'read'), ...(script?.reads ?? [])];
    const scriptPath = reads.length > 0 ? scriptOf(step) : undefined;
    const quoted = setting.fingerprints.find(step.data.join('\n'));
    // What goes into git is searched when it comes out again.
    const escapes = this.escaping.has(index) && !effectsOf(step, 'write').some(({ path }) => isGitData(path));
    const variables = [...step.variables, ...(script?.variables ?? [])];
    const findings = [
      ...quoted,
      ...findingsOf(variableSources(setting, variables, this.contained), 'read'),
      ...reads.flatMap((read) =>
        search.inFile(read, realPathOf(read) === scriptPath ? 'run' : 'read', {
          isRewritten: this.isRewritten(step, read),
          escapes,
        }),
      ),
      ...(step.repository && this.escaping.has(index) ? search.inRepository(step, step.repository, this.commits) : []),
    ];
    const writers = reads.flatMap((read) => this.writersOf(realPathOf(read) ?? '/', read.tree !== undefined));
    const earlier = [...step.inputs, ...writers, ...(step.repository ? this.writersOf('.git', false) : [])];
    const inputs = this.withNewLabels(earlier.reverse());
    const carries = new Set([
      ...findings.map(({ label }) => label),
      ...inputs.flatMap((input) => this.flows[input]?.gives ?? []),
    ]);
    const fetched = this.sourcesAnswering(step, script);
    const gives = [...new Set([...carries, ...fetched.map(({ label }) => label)])];
    const writesUnnamed = carries.size > 0 && (script?.writes ?? writesUnseen(step));
    this.flows.push({ findings, quoted, inputs, fetched, carries: [...carries], gives, writesUnnamed, script });
    if (writesUnnamed) this.addWriter(this.writersAt, '/', index);
    this.noteWrites(step, index);
  }

  private sourcesAnswering(step: Step, script: ScriptEffects | undefined): Source[] {
    const { setting, analysis } = this;
    const hosts = [...effectsOf(step, 'connect'), ...(script?.connects ?? [])].map(formatAddress);
    const isUnnamed = step.outlet || hasUnknown(step, 'connect') || script?.outlet;
    return [
      ...[...hosts, ...(isUnnamed ? [undefined] : [])].flatMap((host) => hostSources(setting, host)),
      ...toolSources(setting, analysis.tool.name, analysis.tool.target),
    ];
  }

  private writersOf(path: string, isTree: boolean): number[] {
    const above = path === '.git' ? [] : ancestorsOf(path);
    const lists = [
      ...[path, ...above].map((each) => this.writersAt.get(each)),
      isTree ? this.writersBelow.get(path) : [],
    ];
    return lists.flatMap((writers) => writers ?? []);
  }

  private isRewritten(step: Step, read: ReadEffect): boolean {
    const writer = this.rewriters.get(realPathOf(read) ?? '');
    return writer !== undefined && !read.tree && provedBy(this.analysis, step.needs).has(writer);
  }

  private noteWrites(step: Step, index: number): void {
    for (const effect of effectsOf(step, 'write')) {
      const path = realPathOf(effect);
      if (path === undefined || effect.folder || path === '/dev/null') continue;
      this.commits ||= isGitData(path);
      this.addWriter(this.writersAt, isGitData(path) ? '.git' : path, index);
      if (effect.whole && !effect.tree && !effect.possible) this.rewriters.set(path, index);
      for (const folder of isGitData(path) ? [] : ancestorsOf(path)) this.addWriter(this.writersBelow, folder, index);
    }
  }

  private addWriter(writers: Map<string, number[]>, path: string, index: number): void {
    const known = writers.get(path) ?? [];
    writers.set(path, [index, ...this.withNewLabels(known)]);
  }

  /** Of these steps, each that gives a label that none before it does. Leaving out the rest keeps a long line linear. */
  private withNewLabels(steps: readonly number[]): number[] {
    const labels = new Set<string>();
    return steps.filter((index) => {
      const before = labels.size;
      for (const label of this.flows[index]?.gives ?? []) labels.add(label);
      return labels.size > before;
    });
  }
}

export function traceFlow(setting: Setting, analysis: Analysis, contained: boolean): Flow {
  const tracer = new Tracer(setting, analysis, contained);
  for (const [index, step] of analysis.steps.entries()) tracer.trace(step, index);
  const fetched = tracer.flows
    .flatMap((flow) => flow.fetched)
    .filter(({ label }) => setting.watched('carries').includes(label));
  const unlearned = new Map([...fetched, ...tracer.search.partlyKnown].map((source) => [source.label, source]));
  return { steps: tracer.flows, unlearned: [...unlearned.values()] };
}
