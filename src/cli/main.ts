const args = process.argv.slice(2);

// These run for every tool call, so they never load the command-line framework.
if (args[0] === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  (require('../hook/main') as typeof import('../hook/main')).main(args.slice(1));
} else if (args[0] === 'run' && args[1] === '--ticket') {
  (require('../hook/contained') as typeof import('../hook/contained')).main(args.slice(2));
} else if (args[0] === 'run' && args[1] === '--' && args.length > 2) {
  (require('./running') as typeof import('./running')).runPlainly(args.slice(2));
} else {
  (require('./program') as typeof import('./program')).runProgram(args);
}
