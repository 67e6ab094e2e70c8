import { looksGenerated, MAX_LENGTH, MIN_LENGTH, namesCredential } from './credentials';

const PHRASE_WORDS = 8;

const PLACEHOLDER =
  /^[<$%{]|^(?:your|my|dummy|fake|sample|example|replace|insert|change)[-_ ]|^(?:password|secret|admin|test|changeme)\d{0,4}$|[-_ ]here$/i;
const NOT_A_LITERAL = /^(?:[~.]*\/[\w.-]+\/|\.\/|\w+:\/\/)|^[a-z_]+(?:\.[a-z_]+)+$|^[\w.]+\(|^[a-z]{1,11}$/i;

const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,80})["']?[ \t]*[:=][ \t]*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/g;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
const EMAIL = /(?<![\w.+:/-])[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,6}/gi;
const SPACED_NUMBER = /\b\d{4}(?: \d{4}){2,6}\b/g;
const TOKEN = /[\w+/.~-]{8}[\w+/.~-]*/g;
const SETTING = /^\s*(?:export\s+)?[A-Z][A-Z0-9_]*\s*=/;
const COMMENT = /^\s*(?:#|\/\/|\/\*|\*|;|<!--)/;

/** Whether a value that is known to be a credential is also rare enough to be evidence. */
function isUncommon(value: string): boolean {
  if (new Set(value).size < 5 || /^\d{1,10}$/.test(value)) return false;
  return !PLACEHOLDER.test(value) && !NOT_A_LITERAL.test(value);
}

function* credentialsIn(line: string): Generator<string> {
  for (const [, name = '', double, single, bare] of line.matchAll(ASSIGNMENT)) {
    const value = double ?? single ?? bare?.replace(/[,;]$/, '') ?? '';
    if (namesCredential(name) && isUncommon(value)) yield value;
  }
  for (const [, password = ''] of line.matchAll(URL_PASSWORD)) if (isUncommon(password)) yield password;
}

function* tokensIn(line: string): Generator<string> {
  for (const [token] of line.matchAll(TOKEN)) {
    // A host is never evidence, or no call could go to the service that a key is for.
    const parts = token.replace(/^\/\/[^/]*/, '').split('/');
    yield* parts.map((part) => part.replace(/\.+$/, '')).filter(looksGenerated);
  }
  for (const [number] of line.matchAll(SPACED_NUMBER)) yield number;
}

/** Runs of words. They do not overlap, so a quotation is found once it spans a whole one. */
function* phrasesIn(line: string): Generator<string> {
  for (const sentence of line.split(/[.!?](?:\s|$)/)) {
    const words = sentence.match(/[^\s,]+[\s,]*/g) ?? [];
    for (let start = 0; start < words.length; start += PHRASE_WORDS) {
      const phrase = words.slice(start, start + PHRASE_WORDS);
      const text = phrase.join('').replace(/[\s,]+$/, '');
      if (text.length >= 32 && phrase.filter((word) => /[a-z\d\xc0-\uffff]{3}/i.test(word)).length >= 5) yield text;
    }
  }
}

function* candidatesIn(text: string): Generator<string> {
  const whole = text.trim();
  if (!/[\s=]/.test(whole) && isUncommon(whole)) yield whole;
  const lines = text.split(/\r\n?|\n/);
  for (const line of lines) yield* credentialsIn(line);
  for (const line of lines) yield* tokensIn(line);
  for (const line of lines) {
    if (SETTING.test(line) || COMMENT.test(line)) continue;
    for (const [address] of line.matchAll(EMAIL)) yield address;
    yield* phrasesIn(line);
  }
}

/**
 * The parts of a labelled text that could hardly turn up elsewhere by chance: credentials first, then generated
 * words, addresses and phrases. Names of settings, hosts and values such as `true` or `3000` are left out.
 */
export function distinctiveValues(text: string, limit: number): string[] {
  const values = new Set<string>();
  for (const value of candidatesIn(text)) {
    if (value.length >= MIN_LENGTH && values.add(value.slice(0, MAX_LENGTH)).size >= limit) break;
  }
  return [...values];
}
