import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

// The compiler declares every module that the library loads. Only those that its public types lead to are shipped.
const ALL = 'dist/declarations';

execFileSync('tsc', ['--project', 'tsconfig.build.json', '--outDir', ALL], { stdio: 'inherit' });
const reached = new Set(['index']);
for (const name of reached) {
  const file = join(ALL, 'src', `${name}.d.ts`);
  cpSync(file, join('dist/types', `${name}.d.ts`));
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/from '(\.[^']*)'/g))
    reached.add(join(dirname(name), path));
}
rmSync(ALL, { recursive: true });
