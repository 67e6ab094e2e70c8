/** What the hook's bundle leaves out, since few calls need it. The build sends its `require` of each here. */
export const BORROWED: Record<string, () => unknown> = {
  'load/compile': () => require('../load/compile'),
  'hook/contained': () => require('../hook/contained'),
  'sandbox/probe': () => require('../sandbox/probe'),
  'effects/catalogue/compile': () => require('../effects/catalogue/compile'),
};

export function main(args: readonly string[]): void {
  // These run for every shell call, so they never load the command-line framework.
  if (args[0] === 'run' && args[1] === '--ticket') {
    (require('../hook/contained') as typeof import('../hook/contained')).main(args.slice(2));
  } else if (args[0] === 'run' && args[1] === '--' && args.length > 2) {
    (require('./running') as typeof import('./running')).runPlainly(args.slice(2));
  } else {
    (require('./program') as typeof import('./program')).runProgram(args);
  }
}
