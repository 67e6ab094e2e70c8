import { resolvePath } from '../../world/paths';
import { analyse } from '../effects/analyse';
import { shippedEntry } from '../effects/catalogue/shipped';
import { Catalogue } from '../effects/catalogue/spec';
import {
  type Analysis,
  type ConnectEffect,
  type Effect,
  followsLast,
  type Step,
  type ToolCall,
} from '../effects/effect';
import type { Surroundings } from '../effects/scene';
import { formatAddress } from '../patterns/hosts';
import type { Context, Entity, Facts } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import { Disk } from '../survey/disk';
import { Failure } from '../system/failure';
import { homeFolder } from '../system/folders';
import { judgePath } from './decide-paths';
import { judgeProgram, programsAsContext } from './decide-programs';
import {
  type Approval,
  type Decision,
  isForbidden,
  type Judgement,
  judgementOf,
  strictest,
  verdictOf,
} from './decision';

export interface DecideOptions {
  readonly context?: Context;
  /** The call is a shell line that will run in the policy's sandbox, which holds whatever its text does not tell. */
  readonly contained?: boolean;
  /** What the session knows about each step: the `carries` and `after` of `call`. */
  readonly callFacts?: (step: number) => Facts | undefined;
  /** The disk, if the caller has opened it already. */
  readonly disk?: Disk;
}

const catalogues = new WeakMap<Policy, Catalogue>();

export function catalogueOf(policy: Policy): Catalogue {
  if (!catalogues.has(policy))
    catalogues.set(policy, new Catalogue((key) => shippedEntry(key) ?? policy.catalogue(key)));
  return catalogues.get(policy) as Catalogue;
}

/** Undefined if a rule could depend on the rest of the call, which is not known until it is analysed. */
export function forbiddenPrograms(policy: Policy, tool: string, context: Context): Surroundings['forbids'] {
  const isOpen = (type: string): boolean => type === 'exec' || type === 'call';
  if (policy.header.policies.some(({ contextTypes }) => contextTypes.some(isOpen))) return undefined;
  return (program) => judgeProgram(policy.under({ ...context, tool }), program).verdict === 'deny';
}

export function analyseCall(policy: Policy, call: ToolCall, forbids?: Surroundings['forbids']): Analysis {
  const place = { workspace: policy.workspace, home: homeFolder(), env: process.env };
  const analysis = analyse({ ...place, catalogue: catalogueOf(policy), forbids }, call);
  const isLimited = policy.header.policies.some(({ role }) => role === 'machine');
  if (!isLimited || !policy.statement('select 1 from catalogue').get()) return analysis;
  return { ...analysis, undescribed: analyse({ ...place, catalogue: new Catalogue(shippedEntry) }, call) };
}

function toolEntity({ tool }: Analysis): Entity {
  return { type: 'tool', id: tool.name, facts: { target: tool.target } };
}

/** The context in which a call's effects are judged. */
export function contextOf(analysis: Analysis, context: Context = {}): Context {
  const { id, facts } = toolEntity(analysis);
  return { ...context, tool: { id, facts }, exec: programsAsContext(analysis) ?? context.exec };
}

function judgeHost(scope: Scope, effect: ConnectEffect, contained: boolean): Judgement {
  const entity = { type: 'network', id: formatAddress(effect) };
  const judgement = judgementOf(entity, scope.ask(entity), 'allow');
  return effect.possible && judgement.verdict === 'deny'
    ? { ...judgement, verdict: contained ? 'allow' : 'ask' }
    : judgement;
}

/** A step that could send to any host needs no grant, but what the session's rules say of `network` binds it. */
function judgeOutlet(scope: Scope, step: Step, contained: boolean): Judgement[] {
  const sends = step.outlet || step.effects.some((effect) => effect.kind === 'unknown' && effect.about === 'connect');
  if (!sends && (contained || !step.opaque)) return [];
  return scope.claims('network', 'allow').flatMap(({ claim: rule }): Judgement[] => {
    const conditions = rule.rule?.conditions.filter(({ type }) => type === 'call') ?? [];
    if (conditions.length === 0 || rule.value === 'true') return [];
    // Without evidence that it holds the data, a program that merely could connect is only asked about.
    const isEvident = sends || conditions.some(({ text }) => text.includes(':carries'));
    const reason = `it ${sends ? 'sends' : 'could send'} data to a host that it does not name`;
    return [
      {
        verdict: isEvident ? verdictOf(rule.value) : 'ask',
        subject: { type: 'network', id: '' },
        property: 'allow',
        rule,
        reason,
      },
    ];
  });
}

/** A sandbox leaves out every variable that is not granted. Without one, only a rule against it stops a command. */
function judgeVariables(scope: Scope, { variables }: Step): Judgement[] {
  const names = new Set(variables.flatMap((name) => (name === '*' ? Object.keys(process.env) : [name])));
  return [...names]
    .map((id) => ({
      ...judgementOf({ type: 'env', id }, scope.ask({ type: 'env', id }), 'allow'),
      reason: `it reads \`$${id}\``,
    }))
    .filter(isForbidden);
}

/** One call's judging. Most calls need only some of the policy, so each part is opened when it is first needed. */
class CallJudge {
  private readonly scopes = new Map<string, { context: Context; scope: Scope; disk?: Disk }>();
  private disk: Disk | undefined;

  constructor(
    private readonly policy: Policy,
    private readonly context: Context,
    private readonly options: DecideOptions,
  ) {
    this.disk = options.disk;
  }

  judgeTool(analysis: Analysis): Judgement {
    const entity = toolEntity(analysis);
    const ask = (scope: Scope): Judgement => judgementOf(entity, scope.ask(entity), 'allow');
    const scopes = new Set(analysis.steps.map((_, index) => this.at(index).scope));
    const [first = this.at(undefined).scope, ...others] = scopes;
    return strictest(ask(first), others.map(ask));
  }

  judgeStep(step: Step, index: number): Judgement[] {
    const { contained = false } = this.options;
    const { scope, context } = this.at(index);
    return [
      ...step.effects.map((effect) => ({ ...this.judgeEffect(effect, index), effect })),
      ...(context.call ? judgeOutlet(scope, step, contained) : []),
      ...(contained ? [] : judgeVariables(scope, step)),
    ].map((judgement) => ({ ...judgement, step: index }));
  }

  private judgeEffect(effect: Effect, index: number): Judgement {
    const { contained = false } = this.options;
    const place = this.at(index);
    switch (effect.kind) {
      case 'exec':
        return judgeProgram(place.scope, effect);
      case 'connect':
        return judgeHost(place.scope, effect, contained);
      case 'unknown':
        return { verdict: contained && effect.about !== 'program' ? 'allow' : 'ask', reason: effect.reason };
      case 'refused':
        return { verdict: 'deny', reason: effect.reason, help: effect.help, protected: effect.protects };
      default:
        this.disk ??= Disk.open(this.policy, place.context, { quick: true });
        place.disk ??= this.disk.under(place.context);
        try {
          return judgePath(place.disk, effect, contained);
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          return { verdict: 'deny', reason: error.message, help: error.help };
        }
    }
  }

  private at(step: number | undefined): { context: Context; scope: Scope; disk?: Disk } {
    const facts = step === undefined ? undefined : this.options.callFacts?.(step);
    const key = JSON.stringify(facts ?? null);
    let place = this.scopes.get(key);
    if (!place) {
      const context = facts ? { ...this.context, call: { id: '', facts } } : this.context;
      place = { context, scope: this.policy.under(context) };
      this.scopes.set(key, place);
    }
    return place;
  }
}

function asksOf(judgements: readonly Judgement[]): Approval[] {
  return judgements.flatMap(({ verdict, effect, rule }): Approval[] => {
    if (verdict !== 'ask' || rule?.value !== 'ask' || !effect) return [];
    if (effect.kind === 'connect') return [{ kind: 'connect', host: effect.host, port: effect.port }];
    return 'path' in effect
      ? [{ kind: effect.kind, path: resolvePath(effect.path, '/', followsLast(effect)).path }]
      : [];
  });
}

/** A project cannot describe its way past the machine's limits. */
function machineLimits(policy: Policy, { undescribed }: Analysis, options: DecideOptions): Judgement[] {
  const judgements = undescribed ? judge(policy, undescribed, { ...options, callFacts: undefined }).judgements : [];
  return judgements
    .filter(({ verdict, rule }) => verdict !== 'allow' && rule?.policy.role === 'machine')
    .map((it) => ({ ...it, step: undefined }));
}

/** Judges the tool and each effect. The most restrictive verdict is the call's. */
export function judge(policy: Policy, analysis: Analysis, options: DecideOptions = {}): Decision {
  const context = contextOf(analysis, options.context);
  const callJudge = new CallJudge(policy, context, options);
  const tool = callJudge.judgeTool(analysis);
  const judgements = [
    tool,
    ...analysis.steps.flatMap((step, index) => callJudge.judgeStep(step, index)),
    ...machineLimits(policy, analysis, options),
  ];
  const { verdict } = strictest(tool, judgements);
  return { verdict, judgements, analysis, asks: asksOf(judgements), policy, context };
}

export function decide(policy: Policy, call: ToolCall, options: DecideOptions = {}): Decision {
  return judge(policy, analyseCall(policy, call), options);
}
