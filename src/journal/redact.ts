import { looksGenerated, namesCredential } from './credentials';

export const MASK = '…';

const MAX_WORD = 200;
const MAX_WORDS = 48;
const PLAIN_WORD = /^[\w@%+=:,./~^*$#?&[\]{}\xa1-\uffff-]*$/;
/** Too short and simple for any other test to object. Most words are, and each pattern takes time to compile. */
const SIMPLE_WORD = /^(?:[a-zA-Z./_-]{0,15}|[\w.-]{0,7})$/;
/** How vendors' keys start. Few names hold one, and the pattern for the whole key is slow to compile. */
const KEY_STARTS = [
  ...['sk-', 'sk_', 'rk-', 'rk_'].flatMap((start) => ['live', 'test', 'ant', 'proj'].map((kind) => start + kind)),
  ...'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox npm_ AKIA AIza'.split(' '),
];
const KNOWN_KEY = new RegExp(`\\b(?:${KEY_STARTS.join('|')})[\\w-]{12,}`, 'g');

/** Their arguments are data, which often ends up in a file. */
const PRINTS_ARGUMENTS = ['echo', 'printf', 'sed', 'yes', 'export', 'declare', 'htpasswd'];

/** Options whose value is a password, which nothing in their name shows. */
const PASSWORD_OPTIONS: readonly (readonly [programs: readonly string[], option: RegExp])[] = [
  [['mysql', 'mysqldump', 'mysqladmin', 'mariadb', 'mongo', 'mongosh', 'mongodump', 'sshpass'], /^-p/],
  [['docker', 'podman', 'helm', 'az', '7z'], /^-p/],
  [['zip', 'unzip', 'sqlcmd'], /^-P/],
  [['redis-cli'], /^-a/],
  [['openssl'], /^-(?:k|K|pass\w*)$/],
  [['gh'], /^(?:-b|--body$)/],
  [['http', 'https', 'xh'], /^-a$/],
  [['curl'], /^(?:-[a-zA-Z]*[uUbd]$|-[uUbd]|--(?:proxy-)?user$|--cookie$|--data[\w-]*$|--oauth2-bearer$)/],
];

/** A path, host or name, without anything in it that has the shape of a vendor's key. */
export function redactName(name: string): string {
  if (!KEY_STARTS.some((start) => name.includes(start))) return name;
  return name.replace(KNOWN_KEY, (key) => (looksGenerated(key) ? MASK : key));
}

export function maskGenerated(text: string): string {
  return text.replace(/[\w+-]{8,}/g, (token) => (looksGenerated(token) ? MASK : token));
}

/** One argument. Only a plain word is kept: text with spaces or quotes could be the contents of a file. */
export function redactWord(word: string): string {
  if (SIMPLE_WORD.test(word)) return word;
  if (word.length > MAX_WORD) return MASK;
  const bare = word.replace(/(?<=:\/\/)[^/]*@/, '').replace(/(?<=:\/\/[^?#]*[?#]).+/s, MASK);
  const [, name, value] = /^([^=:]*[=:])(.+)$/s.exec(bare) ?? [];
  if (name && value && (namesCredential(name.slice(0, -1)) || /^(?:[A-Z_\d]+=|authorization|cookie)/.test(name))) {
    return redactWord(name) + MASK;
  }
  if (!PLAIN_WORD.test(bare.replace(MASK, ''))) return MASK;
  return maskGenerated(redactName(bare));
}

/** `--password`, or the name in `config set auth_token`. */
function announcesCredential(word: string, previous: string): boolean {
  return (
    word.length > 4 &&
    (word.startsWith('-') || previous === 'set' || previous === 'config') &&
    !word.includes('=') &&
    namesCredential(word)
  );
}

/**
 * A command without its credentials and data: enough to tell what ran, and to judge it again.
 * `programs` names those that a wrapper in it starts.
 */
export function redactCommand(words: readonly string[], programs: readonly string[] = []): string[] {
  let program = '';
  let valueIsNext = false;
  const kept = words.slice(0, MAX_WORDS).map((word, index) => {
    const name = word.slice(word.lastIndexOf('/') + 1);
    if (index === 0 || (name !== program && programs.includes(name))) {
      program = name;
      return redactWord(word);
    }
    const options = PASSWORD_OPTIONS.find(([names]) => names.includes(program))?.[1];
    const option = options?.exec(word.split('=')[0] as string)?.[0];
    const isData = valueIsNext || (PRINTS_ARGUMENTS.includes(program) && !/^-[a-z]$/i.test(word));
    valueIsNext = option === word || announcesCredential(word, words[index - 1] as string);
    if (isData) return MASK;
    return option === undefined || option === word ? redactWord(word) : option + MASK;
  });
  return words.length > MAX_WORDS ? [...kept, MASK] : kept;
}
