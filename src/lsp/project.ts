import { basename, dirname, join, resolve } from 'node:path';
import { ancestorsOf } from '../../world/paths';
import type { Report } from '../analysis/check';
import { rewritten } from '../analysis/rewrite';
import { type Diagnostic, diagnose, InvalidPolicy, Problems } from '../language/diagnostic';
import { type Checked, type Compiled, checkSources, compilePolicy } from '../load/compile';
import { findingsOf } from '../load/findings';
import type { TextReader } from '../load/inputs';
import { type Plan, planOf } from '../load/load';
import { isFile } from '../load/locate';
import { Failure } from '../system/failure';
import { entryAt } from '../system/files';
import { isShippedName } from '../system/shipped';

/** The findings that look at the disk must not hold up the typing. */
const MAX_FOLDERS = 200;

/** What the editor's texts say at one moment. Each stage is worked out when it is first needed. */
interface Revision {
  readonly checked?: Checked;
  readonly errors: readonly Diagnostic[];
  built?: { readonly compiled?: Compiled; readonly errors: readonly Diagnostic[] };
  findings?: Report;
}

/** One policy with its imports and world file, read from the editor's buffers. Work is done only when asked for. */
export class Project {
  private revision: Revision | undefined;
  private lastParsed: Checked | undefined;

  constructor(
    readonly plan: Plan,
    private readonly reader: TextReader,
  ) {}

  /** The mistakes that need no database. */
  get errors(): readonly Diagnostic[] {
    return this.current.errors;
  }

  /** All that `umwelt check` reports. */
  get diagnostics(): readonly Diagnostic[] {
    return this.findings?.diagnostics ?? this.built.errors;
  }

  get compiled(): Compiled | undefined {
    return this.built.compiled;
  }

  /** Half-typed text rarely parses, so the vocabulary and facts may be those of an earlier revision. */
  get known(): Checked | undefined {
    const { checked } = this.current;
    return this.lastParsed ?? checked;
  }

  /** The text of a file without its redundant rules, if it has any. */
  withoutRedundancy(path: string): string | undefined {
    return rewritten(this.findings?.fixes ?? []).get(path);
  }

  reads(path: string): boolean {
    return path === this.plan.location.policy || path in (this.known?.inputs.texts ?? {});
  }

  /** The file that a diagnostic is about; none for one of umwelt's own. */
  pathOf({ file }: Diagnostic): string | undefined {
    return isShippedName(file) ? undefined : resolve(this.plan.location.workspace, file);
  }

  forget(): void {
    this.revision?.built?.compiled?.policy.close();
    this.revision = undefined;
  }

  private get current(): Revision {
    this.revision ??= this.check();
    return this.revision;
  }

  private get built(): NonNullable<Revision['built']> {
    const revision = this.current;
    revision.built ??= revision.errors.length > 0 ? { errors: revision.errors } : this.compile();
    return revision.built;
  }

  private get findings(): Report | undefined {
    const { current, compiled } = this;
    current.findings ??= compiled && findingsOf(compiled, { maxFolders: MAX_FOLDERS });
    return current.findings;
  }

  private check(): Revision {
    try {
      const problems = new Problems();
      const checked = checkSources(this.plan, problems, this.reader);
      const errors = problems.diagnostics;
      if (!errors.some(({ code }) => code === 'syntax')) this.lastParsed = checked;
      return { checked, errors };
    } catch (error) {
      return { errors: this.diagnosticsOf(error) };
    }
  }

  private compile(): NonNullable<Revision['built']> {
    try {
      return { compiled: compilePolicy(this.plan, this.reader), errors: [] };
    } catch (error) {
      return { errors: this.diagnosticsOf(error) };
    }
  }

  private diagnosticsOf(error: unknown): readonly Diagnostic[] {
    if (error instanceof InvalidPolicy) return error.diagnostics;
    if (!(error instanceof Failure)) throw error;
    const { policy } = this.plan.location;
    const span = { source: { path: policy, name: policy, text: '' }, start: 0, end: 0 };
    return [diagnose('unreadable', span, error.message, error.help ?? '', 'error')];
  }
}

function planAround(folder: string): Plan | undefined {
  try {
    return planOf({ cwd: folder });
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** The policy that reads a file. A sheet that none reads is a policy of its own; any other file has no project. */
export function projectOf(path: string, projectFor: (plan: Plan) => Project): Project | undefined {
  const folder = ancestorsOf(path).find((each) => entryAt(each)) as string;
  const own = basename(folder) === '.umwelt' ? dirname(folder) : folder;
  const around = planAround(own);
  if (around && projectFor(around).reads(path)) return projectFor(around);
  const policy = /\.ya?ml$/.test(path) ? join(folder, 'policy.umw') : path;
  if (policy !== path && !isFile(policy)) return undefined;
  const project = projectFor(planOf({ policy, workspace: around?.location.workspace ?? own }));
  return project.reads(path) ? project : undefined;
}
