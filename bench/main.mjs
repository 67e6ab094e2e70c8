import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { removeScratchFolders, results } from './support.mjs';

// `npm run bench -- hook run` runs only the suites with those names.
const chosen = process.argv.slice(2);
const suites = readdirSync(new URL('suites', import.meta.url))
  .map((file) => file.replace(/\.mjs$/, ''))
  .filter((suite) => chosen.length === 0 || chosen.includes(suite));

async function runSuite(name) {
  console.log(`\n${name}, on Node ${process.version} and ${cpus().length} × ${cpus()[0]?.model}`);
  try {
    await (await import(`./suites/${name}.mjs`)).default();
  } finally {
    removeScratchFolders();
  }
  const missed = results.filter(({ isMet }) => isMet === false);
  console.log(`  ${results.length} measurements, ${missed.length} of them off target`);
}

// A process that has grown is slower to start others, which would add a millisecond or more to all that it times.
if (suites.length === 1) await runSuite(suites[0]);
else for (const name of suites) execFileSync(process.execPath, [import.meta.filename, name], { stdio: 'inherit' });
