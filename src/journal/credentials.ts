// Tells a credential by its name or by its look.

export const MIN_LENGTH = 8;
export const MAX_LENGTH = 256;

const CREDENTIAL_PARTS = ['secret', 'token', 'passwd', 'password', 'passphrase', 'credential'];
const CREDENTIAL_WORDS = ['pass', 'pwd', 'auth', 'salt', 'pin'];
const ABOUT_A_CREDENTIAL =
  /(?:url|uri|host|domain|file|path|dir|type|name|user|provider|header|algorithm|prefix|mode|stdin)$/i;

export function namesCredential(name: string): boolean {
  const lower = name.toLowerCase();
  const isNamed =
    lower.includes('key', 1) ||
    CREDENTIAL_PARTS.some((part) => lower.includes(part)) ||
    CREDENTIAL_WORDS.some((word) => lower.includes(word) && lower.split(/[^a-z0-9]/).includes(word));
  return isNamed && !ABOUT_A_CREDENTIAL.test(name);
}

function isRandomRun(run: string): boolean {
  if (run.length < MIN_LENGTH || !/[a-z]/i.test(run)) return false;
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const digits = run.replace(/\D/g, '').length;
  if (run.length < 16) return digits > 0 && (run.length < pieces.length * 2.5 || (run.length >= 10 && digits >= 4));
  const unpronounceable = pieces.some((piece) => /[^aeiouy\d]{5}/i.test(piece));
  return digits >= 3 || unpronounceable || run.length < pieces.length * 3 || (digits > 0 && pieces.length <= 3);
}

function isLongNumber(token: string): boolean {
  if (/^\d{4}-\d\d-\d\d/.test(token) || new Set(token).size < 5) return false;
  return /^\+?\d{11,}$/.test(token) || (/^\+?[\da-f]+(?:-[\da-f]+){2,}$/i.test(token) && /(?:\d.*?){9}/.test(token));
}

/** Whether a word looks generated, as keys and account numbers do, and not like a name, version or date. */
export function looksGenerated(token: string): boolean {
  const start = token.slice(0, MAX_LENGTH);
  return isLongNumber(start) || start.split(/[^a-z0-9]+/i).some(isRandomRun);
}
