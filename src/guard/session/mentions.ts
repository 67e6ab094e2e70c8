// Text and files that reach the model without a tool call.
import { resolve } from 'node:path';
import { expandHome } from '../../../world/paths';
import { enterSession } from '../../journal/sessions';
import { entryAt } from '../../system/files';
import { homeFolder } from '../../system/folders';
import { MAX_SEARCHED_BYTES, Search } from './evidence';
import { addReader, show } from './nodes';
import type { Setting } from './setting';
import { prepareSession } from './sources';

const MAX_MENTIONS = 200;
const MENTION = /(?<![\w.@-])@(?:"([^"\n]+)"|((?:\\ |\S)+))/g;

/** The existing paths that a prompt's `@file` mentions could mean, with or without a line range or punctuation. */
export function mentionedPaths(text: string, cwd: string): string[] {
  const words = Array.from(text.matchAll(MENTION), ([, quoted, bare = '']) => quoted ?? bare.replaceAll('\\ ', ' '));
  const names = words.slice(0, MAX_MENTIONS).flatMap((word) => {
    const start = word.slice(0, 4096);
    return [start, start.replace(/#.*/, ''), start.replace(/[,;:!?)\]}'"`].*|\.{1,3}$/, '')];
  });
  const paths = names.filter(Boolean).map((name) => resolve(cwd, expandHome(name, homeFolder())));
  return [...new Set(paths)].filter((path) => entryAt(path));
}

/** `name` says how they came, for proofs. */
export function takeIn(setting: Setting, name: string, paths: readonly string[], text = ''): void {
  const { journal, agent, fingerprints } = setting;
  // A person may have added a source since the last prompt.
  prepareSession(setting, text !== '');
  const search = new Search(setting, false);
  const findings = paths.flatMap((path) =>
    search.inFile({ kind: 'read', path, tree: entryAt(path)?.isFile() ? undefined : {} }, 'read'),
  );
  const sighted = fingerprints.find(text.slice(0, MAX_SEARCHED_BYTES));
  if (findings.length === 0 && sighted.length === 0) return;
  journal.write(() => {
    const { id, steps } = enterSession(journal, agent, setting.session);
    const moment = { session: id, step: steps };
    show(setting, moment, name, addReader(setting, moment, name, findings), sighted);
  });
}
