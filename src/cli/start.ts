// The `umwelt` program. Node parses this file at every start, so all that it does is to run the launcher from the code
// cache that the build made. V8 refuses a cache from another version, and parses the launcher instead.
import { Script } from 'node:vm';
import { peek } from './peek';

const filename = `${__dirname}/launcher.js`;
const launcher = new Script(peek(filename).toString(), { filename, cachedData: peek(`${__dirname}/launcher.cache`) });
launcher.runInThisContext()({}, require, {}, filename, __dirname);
