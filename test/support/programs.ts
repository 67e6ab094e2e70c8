import { spawnSync } from 'node:child_process';

export function pathOf(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout.trim() || undefined;
}

/** `describe` for tests that need programs. Without one they say that they skipped; in CI they fail, unless optional. */
export function describeWith(programs, title, body, { optional = false } = {}) {
  const missing = programs.filter((program) => !pathOf(program));
  if (missing.length === 0) return describe(title, body);
  const reason = `${title}: needs ${missing.join(', ')}`;
  if (process.env.CI === 'true' && !optional) {
    return test(title, () => {
      throw new Error(reason);
    });
  }
  process.stderr.write(`skipped ${reason}\n`);
  return describe.skip(title, body);
}
