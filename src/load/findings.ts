import { type Aim, missesOf } from '../analysis/aims';
import type { CheckOptions, Report } from '../analysis/check';
import type { FlagsOf } from '../analysis/checks/missed-flag';
import type { Abilities, Ability } from '../analysis/checks/tools';
import { trackedHiddenFile } from '../analysis/history';
import type { Subject } from '../analysis/meaning';
import { shippedEntry } from '../effects/catalogue/shipped';
import { Catalogue, own, type Tool } from '../effects/catalogue/spec';
import type { Diagnostic } from '../language/diagnostic';
import type { Context } from '../query/entity';
import { notePlace } from '../query/notes';
import type { Policy } from '../query/policy';
import { readNote, writeNote } from '../system/caches';
import { type Plan, sourcesOf } from './load';

/** Nobody asked for this search, so it stays near the top of the workspace. */
const QUICK_FOLDERS = 200;

const ROLES: Readonly<Record<Ability, RegExp>> = {
  read: /shell|load|read/,
  write: /shell|write|change|patch/,
  connect: /shell|url/,
  run: /shell/,
};

function abilitiesOf({ input = {}, unknown }: Tool): Ability[] {
  const roles = Object.values(input).join();
  return (Object.keys(ROLES) as Ability[]).filter(
    (ability) => ROLES[ability].test(roles) || unknown?.includes('program'),
  );
}

function builtInAbilities(): Abilities {
  const catalogue = new Catalogue(shippedEntry);
  const names: string[] = JSON.parse(shippedEntry('table:tools') as string);
  return new Map(names.map((name) => [name, abilitiesOf(catalogue.tool(name) as Tool)]));
}

/** Where the words name no subcommand, the flags of them all count. */
function flagsIn(catalogue: Catalogue): FlagsOf {
  return ([program = '', ...words]) => {
    const flags = new Map<string, string>();
    const keys = new Set([program]);
    for (const key of keys) {
      const { options = {}, commands = {} } = catalogue.program(key) ?? {};
      for (const [spelling, { flag }] of Object.entries(options)) flags.set(spelling.replace(/^-+/, ''), flag);
      const named = own(commands, words.shift() ?? '');
      for (const command of named ? [named] : Object.values(commands)) keys.add(command);
      if (!named) words.length = 0;
    }
    return flags;
  };
}

/** What is probably wrong with a policy that loads. */
export function findingsOf(compiled: Subject, options: Omit<CheckOptions, 'abilities' | 'flagsOf'> = {}): Report {
  const { checkPolicy } = require('../analysis/check') as typeof import('../analysis/check');
  const catalogue = new Catalogue((key) => shippedEntry(key) ?? compiled.policy.catalogue(key));
  return checkPolicy(compiled, { ...options, abilities: builtInAbilities(), flagsOf: flagsIn(catalogue) });
}

/** The warnings about a loaded policy. It is analysed again only if it has changed, or if the disk gives cause. */
export function seriousFindings(policy: Policy, context: Context = {}): Diagnostic[] {
  const [file, key] = notePlace(policy, 'findings');
  const known = readNote<{ aims: Aim[]; warnings: Diagnostic[] }>(file, key);
  if (known && missesOf(policy, known.aims, QUICK_FOLDERS).size === 0 && !trackedHiddenFile(policy, context))
    return known.warnings;
  const { compilePolicy } = require('./compile') as typeof import('./compile');
  // What the approved policy still holds back is no fault of this one.
  const isMet = policy.header.policies.some(({ role }) => role === 'approved');
  const compiled = (!isMet && sourcesOf(policy)) || compilePolicy({ ...policy.stored<Plan>('plan'), approved: false });
  const { diagnostics, aims, onDisk } = findingsOf(compiled, {
    context,
    maxFolders: QUICK_FOLDERS,
  });
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning');
  writeNote(file, key, { aims, warnings: warnings.filter((each) => !onDisk.includes(each)) });
  return warnings;
}
