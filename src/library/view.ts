import { expandHome } from '../../world/paths';
import { explain } from '../query/proof';
import type { Scope } from '../query/scope';
import { Disk } from '../survey/disk';
import { subjectOf } from '../survey/subject';
import { Failure } from '../system/failure';
import { homeFolder } from '../system/folders';
import { type Connection, connect } from '../system/sqlite';
import { answerOf, subjectNamed } from './answers';
import { decideAlone, MemorySession } from './session';
import type { Sources } from './sources';
import type * as Api from './types';

/** A compiled policy in one context. docs/library.md describes each method. */
export class PolicyView implements Api.Policy {
  private readonly scope: Scope;
  private exported: Connection | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly context: Api.Context,
  ) {
    this.scope = sources.policy.under(context);
  }

  get workspace(): string {
    return this.scope.policy.workspace;
  }

  isCurrent(): boolean {
    return this.sources.areCurrent();
  }

  under(context: Api.Context): Api.Policy {
    this.scope.policy.checkContext(context);
    return new PolicyView(this.sources, { ...this.context, ...context });
  }

  within(other: Api.PolicySource): Api.Policy {
    return new PolicyView(this.sources.within(other), this.context);
  }

  ask(entity: Api.Entity | string, property: string): Api.Answer {
    const { policy } = this.scope;
    const subject = subjectNamed(entity, policy);
    return answerOf(policy, property, this.scope.effective(subject.type, policy.match(subject), property));
  }

  askPath(path: string, property: string): Api.Answer {
    const disk = Disk.open(this.scope.policy, this.context, { quick: true });
    return answerOf(disk.policy, property, disk.judge(expandHome(path, homeFolder())).answer.row(property));
  }

  decide(call: Api.Call): Api.Decision {
    return decideAlone(this.scope.policy, this.context, call);
  }

  session(): Api.Session {
    return new MemorySession(this.scope.policy, this.context);
  }

  explain(subject: string): Api.Explanation {
    const { answer, entity } = subjectOf(this.scope.policy, subject, this.context, this.workspace);
    return explain(answer, entity);
  }

  diff(later: Api.Policy): Api.Difference {
    const { diffPolicies } = require('../analysis/diff/diff') as typeof import('../analysis/diff/diff');
    const { differenceJson } = require('../analysis/diff/wording') as typeof import('../analysis/diff/wording');
    const [before, after] = [this.sources.parsed(), (later as PolicyView).sources.parsed()];
    const around = ({ layers }: typeof before): string =>
      JSON.stringify(
        layers
          .filter(({ layer }) => layer.role === 'within')
          .map(({ layer }) => layer.sheets.map(({ source }) => source.text)),
      );
    if (around(before) !== around(after))
      throw new Failure('the two policies lie within different others', 'compare them before calling `within`');
    return differenceJson(diffPolicies(before, after, { context: this.context })) as Api.Difference;
  }

  compile(target: string, { acceptWeaker = false } = {}): Api.Artifact {
    const { findTarget } = require('../../compilers') as typeof import('../../compilers');
    return findTarget(target).compile({ policy: this.scope.policy, context: this.context, acceptWeaker });
  }

  query<Row>(sql: string, ...parameters: unknown[]): Row[] {
    this.exported ??= connect(Buffer.from(this.compile('sqlite').contents), { readonly: true });
    return this.exported.prepare<unknown[], Row>(sql).all(...parameters);
  }
}
