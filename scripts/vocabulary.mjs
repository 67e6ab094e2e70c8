import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

// Writes docs/vocabulary.md. The bundle must lie in the package, where it finds vocab/ and node_modules.
const outfile = resolve('dist/vocabulary-page.js');
mkdirSync('dist', { recursive: true });
buildSync({
  entryPoints: ['scripts/vocabulary-page.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  external: ['*better-sqlite3'],
  logLevel: 'error',
});
writeFileSync('docs/vocabulary.md', createRequire(outfile)(outfile).vocabularyPage());
rmSync(outfile);
