import { ACCESS, type Access, accessOf, capped, type Rights, STEPS } from '../../compilers/mounts/access';
import { protectedBelow } from '../../compilers/mounts/obstacles';
import { type Withheld, withheldLabel, withholding } from '../../compilers/withheld';
import { ancestorsOf, isWithin, resolvePath } from '../../world/paths';
import type { Answer } from '../query/answer';
import { type Claim, whereOf } from '../query/claims';
import type { Context } from '../query/entity';
import type { Policy } from '../query/policy';
import type { Scope } from '../query/scope';
import type { Attempt } from '../staging/review';
import { Disk } from '../survey/disk';
import { entryAt } from '../system/files';
import { deniedPrograms } from './denied-programs';

export interface PathApproval {
  readonly kind: 'read' | 'write' | 'delete';
  readonly path: string;
}

/** A file that holds labelled data, though no rule labels it. */
export interface Marked {
  readonly path: string;
  readonly label: string;
}

interface Settled {
  readonly rights: Rights;
  readonly marks: ReadonlySet<string>;
}

const LONGEST_SELECTOR = 60;

/** Why a claim refuses: the rule, its place and its justification. */
export function causeOf(claim: Claim): string {
  const { rule, property, value, policy, justification } = claim;
  if (!rule) return `no rule in ${policy.file} makes it ${property}`;
  if (policy.role === 'protection' && justification) return justification;
  const declaration = `${property}: ${value}`;
  const quoted = rule.selector.length > LONGEST_SELECTOR ? declaration : `${rule.selector} { ${declaration} }`;
  const said = `${whereOf(claim)} says \`${quoted}\``;
  const asking = value === 'ask' ? ', and a person can only be asked about a path that the command names' : '';
  return `${said}${asking}${justification ? `: ${justification}` : ''}`;
}

function withheldCause(label: string): string {
  return `it is labelled \`${label}\`, and this command could send it where that label must not go; a call that names it gets it instead of that outlet`;
}

function approving(approved: readonly PathApproval[]): Rights {
  const judge = (answer: Answer, mark: string | undefined): Access => {
    const kinds = mark === undefined ? [] : approved.filter(({ path }) => isWithin(mark, path)).map(({ kind }) => kind);
    if (kinds.length === 0) return accessOf(answer);
    const asksToDelete = answer.type === 'file' && answer.standing('deletable')[0]?.value === 'ask';
    const forWrite = asksToDelete ? ACCESS.kept : ACCESS.full;
    const most = kinds.includes('delete') ? ACCESS.full : kinds.includes('write') ? forWrite : ACCESS.readOnly;
    return Math.max(accessOf(answer), Math.min(accessOf(answer, true), most)) as Access;
  };
  return { marks: approved.map(({ path }) => path), judge };
}

/** What one sandbox may do with each path: the policy, raised by approvals and lowered by what is kept from it. */
export class Terms {
  readonly scope: Scope;
  /** Paths that are hidden for a reason other than their own rules, with that reason. */
  private readonly concealed = new Map<string, string>();
  private opened: Disk | undefined;
  private settled: Settled | undefined;

  constructor(
    private readonly policy: Policy,
    private readonly context: Context,
    readonly withheld: Withheld,
    readonly approved: readonly PathApproval[],
    marked: readonly Marked[],
  ) {
    this.scope = policy.under(context);
    const tainted = marked.filter(({ label, path }) => withheld.labels.includes(label) && entryAt(path));
    this.conceal([
      ...tainted.map(({ path, label }) => [resolvePath(path, '/').path, withheldCause(label)] as const),
      ...[...deniedPrograms(this.scope)].map(([path, claim]) => [path, causeOf(claim)] as const),
    ]);
  }

  /** Opened only when needed, since that walks the tree. */
  get disk(): Disk {
    this.opened ??= Disk.open(this.policy, this.context);
    return this.opened;
  }

  get hasReadDisk(): boolean {
    return this.opened !== undefined;
  }

  /** All that sets these terms apart from the policy's own. */
  get exceptions(): unknown {
    return [this.withheld, this.approved, [...this.concealed.keys()]];
  }

  get rights(): Rights {
    return this.settle().rights;
  }

  /** Whether more is hidden in the workspace than its `visible` rules say. */
  get hidesMore(): boolean {
    const isInside = (path: string): boolean => isWithin(path, this.policy.workspace);
    return this.withheld.labels.length > 0 || [...this.concealed.keys()].some(isInside);
  }

  private get marks(): ReadonlySet<string> {
    return this.settle().marks;
  }

  conceal(reasons: readonly (readonly [path: string, reason: string])[]): void {
    for (const [path, reason] of reasons) this.concealed.set(path, reason);
    this.settled = undefined;
  }

  /** Works out the rights now, which is otherwise left until they are needed. */
  settle(): Settled {
    if (this.settled) return this.settled;
    const real = this.approved.map(({ kind, path }) => ({ kind, path: this.disk.judge(path, kind !== 'delete').path }));
    const rights = capped(withholding(approving(real), this.withheld), [...this.concealed.keys()], ACCESS.hidden);
    this.settled = { rights, marks: new Set(rights.marks) };
    return this.settled;
  }

  /** Why something may not be done to a real path; undefined if it may. */
  refusal(attempt: Attempt, path: string): string | undefined {
    const { disk } = this;
    if (attempt === 'make-folder' || attempt === 'remove-folder') return this.folderRefusal(attempt, path);
    const needed = attempt === 'read' ? ACCESS.readOnly : attempt === 'delete' ? ACCESS.full : ACCESS.kept;
    const refusal = this.shortfall(path, disk.answerAt(path, true), needed);
    if (refusal !== undefined || attempt === 'read') return refusal;
    if (disk.restrictedLinks.has(path)) return 'a restriction reaches its target through this link';
    const below = attempt === 'link' ? protectedBelow(disk, path) : undefined;
    return below && causeOf(below);
  }

  /** A folder can be made where some path below it is editable. What a removed one holds is judged file by file. */
  private folderRefusal(attempt: Attempt, path: string): string | undefined {
    const needed = attempt === 'make-folder' ? ACCESS.kept : ACCESS.full;
    const leadsToApproval = [...this.marks].some((mark) => isWithin(mark, path) && !this.refusal('write', mark));
    if (leadsToApproval || !this.shortfall(path, this.disk.answerAt(`${path}/any`, false), needed)) return undefined;
    return this.shortfall(path, this.disk.answerForNewFolder(path), needed);
  }

  private shortfall(path: string, answer: Answer, needed: Access): string | undefined {
    const lineage = this.marks.size === 0 ? [] : [path, ...ancestorsOf(path)];
    const access = this.rights.judge(
      answer,
      lineage.find((each) => this.marks.has(each)),
    );
    if (access >= needed) return undefined;
    if (access === ACCESS.hidden && answer.allows('visible')) {
      const label = withheldLabel(answer, this.withheld);
      if (label) return withheldCause(label);
      return lineage.map((each) => this.concealed.get(each)).find(Boolean) ?? 'it is hidden';
    }
    const claim = answer.winner(STEPS[access] as string);
    // For a write, the grant that is lacking is `editable`, which brings `visible` with it.
    const lacksGrant = access === ACCESS.hidden && needed > ACCESS.readOnly && !claim.rule;
    return causeOf(lacksGrant ? { ...claim, property: 'editable' } : claim);
  }
}
