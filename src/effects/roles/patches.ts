import { isKnown } from '../holes';
import { each, type Role, type Use } from '../use';

const HEADER = /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

/** A patch in Codex's format, which may change several files. */
function applyPatch(use: Use, patch: string): void {
  const headers = [...patch.replaceAll('\r', ' ').matchAll(HEADER)];
  if (headers.length === 0 || !use.scene.holes.isTame(patch)) {
    use.unknown('write', `which files the patch changes cannot be ${isKnown(patch) ? 'read from it' : 'known'}`);
  }
  let updated = '';
  for (const [, verb, rest = ''] of headers) {
    const path = rest.trim();
    if (verb === 'Add File') use.touch('write', path, { whole: true });
    else if (verb === 'Delete File') use.touch('delete', path, { tree: {} });
    else if (verb === 'Update File') {
      use.touch('write', path);
      updated = path;
    } else {
      use.touch('write', path, { whole: true, from: use.pathOf(updated) });
      use.touch('delete', updated);
    }
  }
}

export const PATCH_ROLES = { patch: each(applyPatch) } satisfies Record<string, Role>;
