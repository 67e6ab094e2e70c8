import { join } from 'node:path';
import type { Layer } from './stage';

export function stagedPath({ path, file }: Layer): string {
  return file === undefined ? path : join(path, file);
}

/** bubblewrap's options for mounting a layer. One that is not writable serves only to hide. */
export function overlayOptions(layer: Layer, writable: boolean): string[] {
  const { path, upper, work, mask, file } = layer;
  if (file !== undefined) return ['--bind', join(upper, file), stagedPath(layer)];
  const lower = [path, ...(mask === undefined ? [] : [mask])].flatMap((source) => ['--overlay-src', source]);
  return [...lower, ...(writable ? ['--overlay', upper, work, path] : ['--ro-overlay', path])];
}
