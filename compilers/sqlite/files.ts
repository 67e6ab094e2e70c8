import { Automaton } from '../../src/patterns/automaton';
import { globPatterns } from '../../src/patterns/glob';
import { ANYTHING } from '../../src/patterns/pattern';
import type { Answer } from '../../src/query/answer';
import type { Meta } from '../../src/query/header';
import type { Disk } from '../../src/survey/disk';
import type { Region } from '../../src/survey/survey';
import { childOf } from '../../world/listing';

const EVERYTHING = [{ root: '', include: [], exclude: [] }];

/** As in `.gitignore`, a glob without a slash matches at any depth, and one that matches a folder covers its files. */
function automatonOf(globs: readonly string[]): Automaton {
  const patterns = globs.flatMap((glob) => globPatterns(glob.includes('/') ? glob : `**/${glob}`));
  return new Automaton(patterns.flatMap((pattern) => [pattern, `${pattern}/${ANYTHING}`]));
}

/** Calls `visit` for each file that the world file's `discover` picks: by default, all outside `.git`. */
export function discoverFiles(
  disk: Disk,
  discover: Meta['discover'],
  visit: (id: string, answer: Answer) => void,
): void {
  const { names } = disk;
  for (const { root, include, exclude } of discover.length > 0 ? discover : EVERYTHING) {
    const [included, excluded] = [automatonOf(include), automatonOf([...exclude, '.git'])];
    const walk = (path: string, id: string, relativeId: string, region: Region<Answer>, isListed: boolean): void => {
      const apart = new Map(
        region.kind === 'folder' && isListed ? region.children.map((child) => [child.path, child]) : [],
      );
      const [inState, outState] = [included.start.after(`${relativeId}/`), excluded.start.after(`${relativeId}/`)];
      for (const entry of disk.list(path) ?? []) {
        const { name } = entry;
        if (outState.after(name).isMatch) continue;
        const own = apart.size > 0 ? apart.get(childOf(path, name)) : undefined;
        if (entry.isDirectory())
          walk(childOf(path, name), `${id}/${name}`, `${relativeId}/${name}`, own ?? region, own !== undefined);
        else if (include.length > 0 && !inState.after(name).isMatch) continue;
        else
          visit(
            `${id}/${name}`,
            entry.isSymbolicLink() ? answerOfLink(disk, childOf(path, name)) : (own ?? region).answer,
          );
      }
    };
    const id = root === '' ? '' : `/${root}`;
    const path = names.pathOf({ type: 'file', id: id || '/' });
    walk(path, id, '', disk.survey(path, { valueOf: (answer) => answer }), true);
  }
}

/** A link is judged by what it leads to, if that is a file of the workspace. */
function answerOfLink(disk: Disk, path: string): Answer {
  try {
    const { answer } = disk.judge(path);
    if (answer.type === 'file') return answer;
  } catch {
    // A loop of links leads nowhere.
  }
  return disk.judge(path, false).answer;
}
