import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { SYSTEM_PATH } from '../../compilers/mounts/host';
import { isWithin } from '../../world/paths';
import type { Scope } from '../query/scope';

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Every program of that name on a search path, in its order. */
export function programsNamed(name: string, searchPath: string): string[] {
  const folders = searchPath.split(':').filter((folder) => isAbsolute(folder));
  return folders.map((folder) => `${folder}/${name}`).filter(isProgram);
}

/** A standard tool, from the system's own folders. */
export function systemProgram(name: string): string | undefined {
  return programsNamed(name, SYSTEM_PATH)[0];
}

/** A program on `PATH` that is safe to run outside the sandbox: copies in folders that a sandbox can write are not. */
export function hostProgram(name: string, ...writable: string[]): string | undefined {
  return programsNamed(name, process.env.PATH ?? SYSTEM_PATH).find((path) => {
    const real = realpathSync.native(path);
    if (path === `/usr/bin/${name}`) return true;
    return !writable.some((folder) => isWithin(path, folder) || isWithin(real, folder));
  });
}

/** The folders on `PATH` that a sandbox in any context might have written to. */
export function editableOnPath(scope: Scope): string[] {
  const grants = scope.everyClaim('outside', 'editable').filter(({ claim }) => claim.value !== 'false');
  if (grants.length === 0) return [];
  const granting = new Set(grants.map(({ claim }) => claim.compound));
  const isGranted = (id: string): boolean =>
    (JSON.parse(scope.policy.match({ type: 'outside', id })) as number[]).some((compound) => granting.has(compound));
  return [...new Set(process.env.PATH?.split(':'))].filter(
    (folder) => isAbsolute(folder) && isGranted(`${folder}/any`),
  );
}
