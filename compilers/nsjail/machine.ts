import { readFileSync, statSync } from 'node:fs';

/** What nsjail needs to be told about the host, and bubblewrap finds out for itself. */
export interface Machine {
  readonly mountPoints: readonly string[];
  readonly isRoot: boolean;
  /** Undefined if nothing can be reached there. */
  kindOf(path: string): 'folder' | 'file' | undefined;
}

export function thisMachine(): Machine {
  const table = process.platform === 'linux' ? readFileSync('/proc/self/mountinfo', 'utf8') : '';
  const points = [...table.matchAll(/^(?:\S+ ){4}([^ ]+)/gm)].map(([, point = '']) =>
    point.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))),
  );
  return {
    mountPoints: [...new Set(points)].sort(),
    isRoot: process.getuid?.() === 0,
    kindOf(path) {
      try {
        return statSync(path).isDirectory() ? 'folder' : 'file';
      } catch {
        return undefined;
      }
    },
  };
}
