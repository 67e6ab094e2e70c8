import { readdirSync, realpathSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { SYSTEM_PATH } from '../../compilers/mounts/host';
import type { Formula } from '../patterns/formula';
import { literalPrefix, matches, type Pattern } from '../patterns/pattern';
import type { Claim } from '../query/claims';
import type { Scope } from '../query/scope';
import { entryAt } from '../system/files';
import { programsNamed } from './programs';

/** The sandbox's first process is made of these. */
const INDISPENSABLE = ['/bin/sh', '/usr/bin/env'];

/** The names that a test matches whatever the arguments. A test that only leaves names out has none. */
function namesIn(formula: Formula): Pattern[] {
  const byName = formula.filter((clause) => clause.every(({ fact }) => fact === 'id'));
  return byName.flat().flatMap(({ negated, patterns }) => (negated ? [] : patterns));
}

function spellingsOf(pattern: Pattern, searchPath: string): string[] {
  const { text, isWhole } = literalPrefix(pattern);
  if (isWhole) return [text];
  const folders = [...new Set(searchPath.split(':'))].filter((folder) => isAbsolute(folder) && entryAt(`${folder}/`));
  return folders.flatMap((folder) => readdirSync(folder)).filter((name) => matches(pattern, name));
}

/** `nc` may be `nc.openbsd`, but masking `busybox` for `wget`, or `systemctl` for `reboot`, would take others along. */
function isOwnFile(name: string, real: string): boolean {
  const file = basename(real);
  return file.startsWith(name) && /^(?:$|[.-])/.test(file.slice(name.length));
}

/** The files of the programs that the policy denies by name, each with the claim that does. */
export function deniedPrograms(scope: Scope): Map<string, Claim> {
  const denied = new Map<string, Claim>();
  const denials = scope.claims('exec', 'allow').filter(({ claim }) => claim.value === 'false' && claim.rule);
  if (denials.length === 0) return denied;
  const formulas = new Map(scope.policy.compounds('exec').map(({ id, formula }) => [id, formula]));
  const searchPath = `${process.env.PATH ?? ''}:${SYSTEM_PATH}`;
  for (const { claim } of denials) {
    // A default gives way to any rule, such as one that allows the program with certain arguments.
    if (claim.tier === 'default') continue;
    const names = namesIn(formulas.get(claim.compound) ?? []).flatMap((pattern) => spellingsOf(pattern, searchPath));
    for (const name of new Set(names)) {
      if (!scope.ask({ type: 'exec', id: name }).standing('allow').includes(claim)) continue;
      for (const real of programsNamed(name, searchPath).map((path) => realpathSync.native(path))) {
        if (isOwnFile(name, real)) denied.set(real, claim);
      }
    }
  }
  for (const path of denied.size > 0 ? INDISPENSABLE : []) denied.delete(realpathSync.native(path));
  return denied;
}
