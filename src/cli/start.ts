// The `umwelt` program. Node parses this file at every start, so all that it does is to run the launcher, from the code
// cache that the build made if the same Node made it. V8's own check lets in those of other releases, and then misreads them.
import { Script } from 'node:vm';
import { peek } from './peek';

/** Set by the build: the version, architecture and path of its Node. */
declare const BUILT_BY: string;

function cachedCode(): Buffer | undefined {
  try {
    return process.version + process.arch + process.execPath === BUILT_BY
      ? peek(`${__dirname}/launcher.cache`)
      : undefined;
  } catch {
    return undefined;
  }
}

const filename = `${__dirname}/launcher.js`;
const launcher = new Script(peek(filename).toString(), { filename, cachedData: cachedCode() });
launcher.runInThisContext()({}, require, {}, filename, __dirname);
