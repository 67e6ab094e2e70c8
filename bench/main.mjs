import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { removeScratchFolders, results } from './support.mjs';

// `npm run bench -- hook run` runs only the suites with those names.
const chosen = process.argv.slice(2);
const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
try {
  for (const name of suites.filter((suite) => chosen.length === 0 || chosen.includes(suite))) {
    console.log(`\n${name}`);
    await (await import(`./suites/${name}.mjs`)).default();
  }
} finally {
  removeScratchFolders();
}
const missed = results.filter(({ isMet }) => isMet === false);
console.log(`\n${results.length} measurements, ${missed.length} of them off target`);
