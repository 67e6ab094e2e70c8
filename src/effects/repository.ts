import { type GitLayout, gitLayout } from '../../world/git';
import { ancestorsOf, resolvePath } from '../../world/paths';

export interface Repository extends Pick<GitLayout, 'gitDir' | 'commonDir'> {
  readonly root: string;
}

/** The work tree that holds a folder. */
export function repositoryAt(folder: string): Repository | undefined {
  const start = realPath(folder);
  for (const root of start === undefined ? [] : [start, ...ancestorsOf(start)]) {
    const layout = gitLayout(root);
    if (layout) return { root, ...layout };
  }
  return undefined;
}

function realPath(path: string): string | undefined {
  try {
    return resolvePath(path, '/').path;
  } catch {
    // A loop of links leads nowhere.
    return undefined;
  }
}
