import { normalize } from 'node:path';
import { isWithin } from '../../../world/paths';
import { Fingerprints } from '../../journal/fingerprints';
import type { Journal } from '../../journal/journal';
import { MASK, redactName } from '../../journal/redact';
import type { Context } from '../../query/entity';
import type { Policy } from '../../query/policy';
import { Disk } from '../../survey/disk';
import { homeFolder } from '../../system/folders';

/** Where in a session something happened. An event that is no call has no `call`, and follows its `step`. */
export interface Moment {
  readonly session: number;
  readonly step: number;
  readonly call?: number;
}

/** What the session rules work with while they handle one event. */
export class Setting {
  private fingerprintsIfOpen: Fingerprints | undefined;
  private readonly storables = new Map<string, string>();
  diskIfOpen: Disk | undefined;

  constructor(
    readonly policy: Policy,
    readonly journal: Journal,
    readonly context: Context,
    readonly agent: string,
    /** The session's name. A subagent goes by that of the session above it. */
    readonly session: string,
    /** False for an example, whose calls never run: it must not depend on what files hold today. */
    readonly isReal = true,
  ) {}

  get fingerprints(): Fingerprints {
    this.fingerprintsIfOpen ??= new Fingerprints(this.journal);
    return this.fingerprintsIfOpen;
  }

  get disk(): Disk {
    this.diskIfOpen ??= Disk.open(this.policy, this.context, { quick: true });
    return this.diskIfOpen;
  }

  /** Whether any rule sets a property. Most policies set none of ours, and their calls pay for none. */
  uses(property: 'label' | 'requires' | 'max-calls' | 'run'): boolean {
    return (this.policy.header.stated[property]?.length ?? 0) > 0;
  }

  /** The labels that `call:carries()` or `call:after()` name. */
  watched(pseudoClass: 'carries' | 'after'): readonly string[] {
    return this.policy.header.arguments[`call:${pseudoClass}`] ?? [];
  }

  /** A path, host or name as the journal may keep it. */
  storable(name: string): string {
    const isLabelled = (): boolean => this.uses('label') && this.fingerprints.find(name).length > 0;
    const stored = this.storables.get(name) ?? (isLabelled() ? MASK : redactName(name));
    this.storables.set(name, stored);
    return stored;
  }

  /** A path as a person would write it. */
  nameOf(spelled: string): string {
    const path = normalize(spelled);
    const { workspace } = this.policy;
    if (isWithin(path, workspace)) return this.storable(path.slice(workspace.length).replace(/^\//, '') || '.');
    return this.storable(isWithin(path, homeFolder()) ? `~${path.slice(homeFolder().length)}` : path);
  }
}
