import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const made = [];

/** A new folder that goes when the test file ends. It is not under /tmp, which policies grant and sandboxes replace. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync('/var/tmp/umwelt-test-'));
  made.push(folder);
  return folder;
}

export function removeScratchFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
}

/** Writes `{ 'a/file': 'text', 'a/folder/': '', 'a/link': { link: '../target' } }` below a folder. */
export function writeTree(root, tree) {
  for (const [name, contents] of Object.entries<string | Buffer | { link: string }>(tree)) {
    const path = join(root, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (name.endsWith('/')) continue;
    if (typeof contents === 'object' && 'link' in contents) symlinkSync(contents.link, path);
    else writeFileSync(path, contents);
  }
  return root;
}
