// Questions are written with the same strings as policies, so these live below both.
export { isQuoted, quote, unquote } from '../patterns/quoting';
