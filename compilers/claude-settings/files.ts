import type { Client } from '../../src/effects/catalogue/claude-code';
import { ANYTHING } from '../../src/patterns/pattern';
import type { Claim } from '../../src/query/claims';
import type { Disk } from '../../src/survey/disk';
import { Losses } from '../losses';
import { isUnconditional, type Permission, pathPermission, plainPatterns, type Term } from '../permission';
import { Globs, isUnquotable } from './globs';
import { type PatternLists, patternLists } from './lists';
import type { Rules } from './rules';

type Disks = Readonly<Record<'readers' | 'editors' | 'commands', Disk>>;

const NEW_FILES = 'Claude Code would read a hidden file that appears later';
const OTHER_CASE = 'Claude Code ignores letter case, and would make `SRC/a` where `src/a` is granted';

function hasNoExceptions({ formula, unless }: Term): boolean {
  return unless.length === 0 && formula.flat().every(({ negated }) => !negated);
}

function grantsOf({ allow, deny }: Permission): Claim[] {
  return [...allow.map(({ claim }) => claim), ...deny.flatMap(({ grants = [] }) => grants)];
}

/** Claude Code reads all of the workspace that is not denied, and no glob can deny "all but these". */
function readingLists(disk: Disk, losses: Losses, acceptWeaker: boolean): PatternLists & { isSafe: boolean } {
  const permission = pathPermission(disk, 'file', 'visible');
  const plain = permission.deny.flatMap((term) => plainPatterns(term) ?? []);
  const asItStands = { allow: [ANYTHING], deny: plain, isSafe: true };
  const showsAll = permission.allow.some(isUnconditional);
  const unspelled = permission.deny.filter((term) => !plainPatterns(term));
  if (permission.allow.length === 0 || (showsAll && unspelled.length === 0)) return asItStands;
  const isCovered = patternLists(permission, new Losses()).allow.includes(ANYTHING);
  const isExact = isCovered && showsAll && unspelled.every(hasNoExceptions);
  if (isExact || (isCovered && !acceptWeaker)) return { ...patternLists(permission, losses), isSafe: true };
  const grants = showsAll ? [] : grantsOf(permission);
  const claims = [...grants, ...unspelled.flatMap(({ claim, grants: own = [claim] }) => own)];
  if (acceptWeaker) losses.add(claims, NEW_FILES, 'weaker');
  else losses.add(claims, `only commands can read: ${NEW_FILES}, so the reading tools need \`--accept-weaker\``);
  return { ...asItStands, isSafe: acceptWeaker };
}

/** Every grant is a glob that ignores case from the root down, and a denial of `SRC` would cover `src` too. */
function mayGrantEdits(disk: Disk, losses: Losses, acceptWeaker: boolean): boolean {
  if (disk.policy.header.ignoreCase) return true;
  const grants = ['file', 'outside'].flatMap((type) => grantsOf(pathPermission(disk, type, 'editable')));
  if (acceptWeaker) losses.add(grants, OTHER_CASE, 'weaker');
  else losses.add(grants, `${OTHER_CASE}, so the editing tools need \`--accept-weaker\``);
  return acceptWeaker;
}

/** `Read(…)` and `Edit(…)` rules. Each disk has the tools in question as its context. */
export function fileRules(disks: Disks, client: Client, losses: Losses, acceptWeaker: boolean): Rules {
  const { readers, editors, commands } = disks;
  const editing = pathPermission(editors, 'file', 'editable');
  const mayEdit = mayGrantEdits(editors, losses, acceptWeaker);
  const reading = readingLists(readers, losses, acceptWeaker);
  const hiding = pathPermission(readers, 'file', 'visible').deny;
  for (const { claim, formula } of [...hiding, ...editing.allow, ...editing.deny]) {
    if (formula.flat().some(({ patterns }) => patterns.some(isUnquotable)))
      losses.add([claim], 'a glob cannot spell `?` or `*`');
  }
  const read = new Globs(readers, commands, 'visible', reading, losses);
  const edit = new Globs(editors, commands, 'editable', patternLists(editing, losses), losses);
  const rules = (tool: string, globs: readonly string[]): string[] =>
    [...new Set(globs)].map((glob) => `${tool}(${glob})`);
  return {
    allow: [...rules('Read', read.allow), ...rules('Edit', mayEdit ? edit.allow : [])],
    deny: [...(reading.isSafe ? [] : client.readers), ...rules('Read', read.deny), ...rules('Edit', edit.deny)],
  };
}
