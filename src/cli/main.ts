/** What the hook's bundles leave out, since few calls need it. The build sends their `require` of each here. */
export const LENT: Record<string, () => unknown> = {
  'load/compile': () => require('../load/compile'),
  'hook/contained': () => require('../hook/contained'),
  'guard/decide': () => require('../guard/decide'),
  'sandbox/probe': () => require('../sandbox/probe'),
  'effects/catalogue/compile': () => require('../effects/catalogue/compile'),
};

export function main(args: readonly string[]): void {
  // Scripts wrap every command in this, so it does not load the command-line framework.
  if (args[0] === 'run' && args[1] === '--' && args.length > 2) {
    (require('./running') as typeof import('./running')).runPlainly(args.slice(2));
  } else {
    (require('./program') as typeof import('./program')).runProgram(args);
  }
}
