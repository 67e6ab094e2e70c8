import { join } from 'node:path';
import type { Reach } from '../analysis/meaning';
import type { PathEffect } from '../effects/effect';
import { judge } from '../guard/decide';
import type { Decision, Judgement } from '../guard/decision';
import { filesTouched } from '../guard/reach';
import { MASK } from '../journal/redact';
import { locate } from '../language/diagnostic';
import { selectorText } from '../language/syntax';
import type { Answer } from '../query/answer';
import { type Claim, whereOf } from '../query/claims';
import type { Entity } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import { ANY_NAME, Disk } from '../survey/disk';
import { entryAt } from '../system/files';
import { groupBy } from '../system/groups';
import { distinctCalls, type PastCall, type Repeated } from './history';
import { hidesWrites, tracesOf } from './traces';
import { hiddenBy, OBSERVED } from './visibility';

/** One thing that a grant was needed for. */
export interface Use {
  readonly entity: Entity;
  /** All that lies below it counts as used. */
  readonly isFolder?: boolean;
  readonly isGenerated?: boolean;
  /** The policy asks about it anyway. */
  readonly isAsked?: boolean;
  /** What it was used by, and how often. */
  readonly by: { readonly summary: string; readonly count: number };
}

/** What the history holds for one grant. */
export interface Evidence {
  /** How many calls were made while its context held. */
  calls: number;
  /** One of those calls that may have used it unseen. */
  blindSpot?: PastCall;
  readonly uses: Use[];
}

export interface Replayed extends Repeated {
  readonly decision: Decision;
}

const keyOfClaim = ({ rule, property, isImplied }: Claim): string =>
  [rule?.file, rule?.line, rule?.column, rule?.selector, property, isImplied].join();

function keyOfReach({ statement, property, isImplied }: Reach): string {
  const { file, line, column } = locate(statement.rule.span);
  return [file, line, column, selectorText(statement.selector), property.name, isImplied].join();
}

/** Judges the history by the present policy, and credits each grant with what it was needed for. */
export class Usage {
  readonly replayed: readonly Replayed[];
  /** The calls that each rule decided or took part in allowing, by `file:line`. */
  readonly counts = new Map<string, number>();
  /** The programs whose arguments the journal did not keep in full. */
  readonly abridged = new Set<string>();
  readonly hasHiddenWrites: boolean;
  /** The answers that each tree holds, by context. Agents search the same few trees again and again. */
  private readonly trees = new Map<string, Set<Answer>>();
  private readonly evidence = new Map<string, Evidence>();

  constructor(policy: Policy, history: readonly PastCall[]) {
    const calls = history.filter(({ isBlocked }) => !isBlocked);
    const anyContext = Disk.open(policy);
    this.replayed = distinctCalls(calls).map((each) => ({ ...each, decision: replay(anyContext, each.call) }));
    for (const { call, count } of distinctCalls(history.filter(({ isBlocked }) => isBlocked))) {
      const against = replay(anyContext, call).judgements.filter(({ verdict }) => verdict !== 'allow');
      this.count(
        against.map(({ rule }) => rule),
        count,
      );
    }
    this.hasHiddenWrites = calls.some(hidesWrites);
    const traces = this.hasHiddenWrites ? tracesOf(policy.workspace, calls) : [];
    for (const [scope, own] of groupBy(this.replayed, ({ decision }) => policy.under(decision.context))) {
      this.survey(scope, own);
      const disk = anyContext.under(own[0].decision.context);
      for (const each of own) this.follow(each, disk);
      if (!own.some(({ call }) => hidesWrites(call))) continue;
      for (const { path, summary, ...kind } of traces)
        this.creditPath(disk, path, ['editable'], { ...kind, by: { summary, count: 0 } });
    }
  }

  of(grant: Reach): Evidence {
    return this.evidenceFor(keyOfReach(grant));
  }

  private evidenceFor(key: string): Evidence {
    if (!this.evidence.has(key)) this.evidence.set(key, { calls: 0, uses: [] });
    return this.evidence.get(key) as Evidence;
  }

  private survey(scope: Scope, own: readonly Replayed[]): void {
    const calls = own.reduce((sum, { count }) => sum + count, 0);
    const blindSpots = new Map(
      own.toReversed().flatMap(({ call }) => hiddenBy(call).map((kind) => [kind, call] as const)),
    );
    for (const kind of OBSERVED) {
      const [type, property] = kind.split(' ') as [string, string];
      for (const key of new Set(scope.claims(type, property).map(({ claim }) => keyOfClaim(claim)))) {
        const evidence = this.evidenceFor(key);
        evidence.calls += calls;
        evidence.blindSpot ??= blindSpots.get(kind);
      }
    }
  }

  private follow({ call, count, decision }: Replayed, disk: Disk): void {
    const by = { summary: call.summary, count };
    this.count(
      decision.judgements.flatMap((judgement) => [...this.creditJudgement(judgement, disk, by), judgement.rule]),
      count,
    );
  }

  private count(claims: readonly (Claim | undefined)[], calls: number): void {
    for (const place of new Set(claims.flatMap((claim) => (claim ? whereOf(claim) : []))))
      this.counts.set(place, (this.counts.get(place) ?? 0) + calls);
  }

  private creditJudgement({ effect, subject, property, verdict }: Judgement, disk: Disk, by: Use['by']): Claim[] {
    if (effect && 'path' in effect) return verdict === 'deny' && !subject ? [] : this.creditEffect(effect, disk, by);
    if (property !== 'allow' || !subject?.id || subject.type === 'env') return [];
    if (effect?.kind === 'exec' && (effect.unsure || effect.words.some((word) => word.includes(MASK))))
      this.abridged.add(effect.name);
    if (subject.id.includes(MASK) || subject.id.includes('masked.invalid')) return [];
    return this.credit(disk.scope.ask(subject), ['allow'], { entity: subject, by });
  }

  private creditEffect(effect: PathEffect, disk: Disk, by: Use['by']): Claim[] {
    const properties = effect.kind === 'read' ? ['visible'] : ['editable', 'visible'];
    const { path } = disk.judge(
      effect.path.replace(new RegExp(`/[^/]*${MASK}.*`, 's'), '') || '/',
      effect.kind !== 'delete',
    );
    const entry = entryAt(path);
    const isFolder = entry
      ? entry.isDirectory()
      : effect.tree !== undefined || (effect.kind === 'write' && effect.folder);
    const tree = entry?.isDirectory() ? effect.tree : undefined;
    // A filter or git may leave out nearly all of a tree, and then only what it really changes counts.
    if (effect.kind !== 'read' && (tree?.filter || tree?.git)) {
      const touched = [...filesTouched(disk, effect, () => true)];
      return touched.flatMap((file) => this.credit(file.answer, properties, { entity: disk.names.own(file.path), by }));
    }
    // Grants on what lies deeper are used too.
    const use = { entity: disk.names.own(path), isFolder, by };
    const deeper = tree
      ? [...this.answersBelow(disk, path)].flatMap((answer) => this.credit(answer, properties, use))
      : [];
    return [...this.creditPath(disk, path, properties, use), ...deeper];
  }

  private answersBelow(disk: Disk, path: string): Set<Answer> {
    const key = `${disk.scope.key} ${path}`;
    if (!this.trees.has(key)) {
      const regions = [disk.survey(path, { valueOf: ({ matched }) => matched })];
      for (const region of regions) if (region.kind === 'folder') regions.push(...region.children);
      this.trees.set(key, new Set(regions.flatMap(({ kind, answer }) => (kind === 'missing' ? [] : answer))));
    }
    return this.trees.get(key) as Set<Answer>;
  }

  private creditPath(disk: Disk, path: string, properties: readonly string[], use: Omit<Use, 'entity'>): Claim[] {
    const answers = [disk.answerAt(use.isFolder ? join(path, ANY_NAME) : path, false)];
    if (use.isFolder && properties.includes('editable') && !answers[0]?.allows('editable'))
      answers.push(disk.answerForNewFolder(path));
    return answers.flatMap((answer) => this.credit(answer, properties, { ...use, entity: disk.names.own(path) }));
  }

  private credit(answer: Answer, properties: readonly string[], use: Use): Claim[] {
    const value = answer.value(properties[0] as string);
    if (value === 'false') return [];
    const used = value === 'ask' ? { ...use, isAsked: true } : use;
    const claims = properties.flatMap((property) => answer.standing(property));
    for (const claim of claims)
      if (claim.rule && claim.value === 'true') this.evidenceFor(keyOfClaim(claim)).uses.push(used);
    return claims;
  }
}

/** Session rules are left out: they only ever restrict, and a proposal does not touch them. */
export function replay(disk: Disk, { analysis, context, contained }: PastCall): Decision {
  return judge(disk.policy, analysis, { context, contained, disk });
}
