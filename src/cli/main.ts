const args = process.argv.slice(2);

(require('./program') as typeof import('./program')).runProgram(args);
