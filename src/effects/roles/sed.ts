import { firstFields, numbers } from '../programs/output';
import { each, type Role, type Use } from '../use';
import { edit } from './files';

/** Reads a sed script for the commands that reach beyond its input: `r`, `w`, `e` and the flags of `s`. */
class Script {
  private position = 0;

  constructor(
    private readonly use: Use,
    private readonly text: string,
  ) {}

  /** Whether all of it was understood. */
  run(): boolean {
    for (this.take(/[\s;{}]*/y); this.position < this.text.length; this.take(/[\s;{}]*/y)) {
      if (!this.address() || (this.take(/\s*,\s*/y) && !this.address()) || !this.command()) return false;
    }
    return true;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    const text = pattern.exec(this.text)?.[0] ?? '';
    this.position += text.length;
    return text;
  }

  private passDelimited(delimiter: string, isPattern: boolean): boolean {
    while (this.position < this.text.length) {
      const bracket = isPattern && delimiter !== '[' && this.take(/\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,256}\]/y);
      if (!bracket && this.take(/\\?./sy) === delimiter) return true;
    }
    return false;
  }

  private address(): boolean {
    const opening = this.take(/\/|\\./y);
    if (opening && !this.passDelimited(opening.at(-1) as string, true)) return false;
    this.take(opening ? /[IM]*/y : /[\d$~+]*/y);
    return true;
  }

  private file(kind: 'read' | 'write'): void {
    this.use.touch(kind, this.take(/.*/y).trimStart(), kind === 'write' ? { whole: true } : {});
  }

  private command(): boolean {
    this.take(/[\s!]*/y);
    const name = this.take(/./y);
    if (/[rR]/.test(name)) this.file('read');
    else if (/[wW]/.test(name)) this.file('write');
    else if (/[aic]/.test(name)) this.take(/(?:[^\\\n]+|\\.?)*/sy);
    else if (name === '#') this.take(/.*/y);
    else if (/[:btTv]/.test(name)) this.take(/[ \t]*[^\s;]*/y);
    else if (/[qQlL]/.test(name)) this.take(/[ \d]*/y);
    else if (name === 's' || name === 'y') return this.substitution(name === 's');
    // Several numbers in an address leave a stray digit, which sed refuses.
    else return /[{}=dDgGhHnNpPxzF\d]/.test(name);
    return true;
  }

  private substitution(isPattern: boolean): boolean {
    const delimiter = this.take(/./y);
    if (!this.passDelimited(delimiter, isPattern) || !this.passDelimited(delimiter, false)) return false;
    this.take(/[gpiImM\d \t]*/y);
    if (this.take(/w/y)) this.file('write');
    return true;
  }
}

function sed(use: Use, script: string): void {
  if (use.has('sandbox') || use.scene.holes.withDigits(script)?.every((text) => new Script(use, text).run())) return;
  use.unknown('code', `the sed script ${use.quote(script)} may run commands or name files`);
}

/** Two scripts have an output that is known: one prints line numbers, and one cuts lines short. */
function outputOf(use: Use, script: string): string | undefined {
  if (!use.args.areListed) return undefined;
  if (use.has('quiet')) {
    const printsNumbers = script.includes('=') && /^(?:\$|\/(?:[^/\\\n]|\\.)*\/) ?(?:=|\{=; ?q;?\})$/.test(script);
    return printsNumbers ? numbers(use) : undefined;
  }
  return script === 's/:.*//' && use.args.operands.length === 1 ? firstFields(use, ':') : undefined;
}

/** The scripts of `-e` are the lines of one, unless a file's may come between them. */
const expressions: Role = (use) => {
  const scripts = use.values('expression');
  for (const script of use.has('file') ? scripts : [scripts.join('\n')]) sed(use, script);
};

/** The operands of `sed -i`. BSD sed takes the backup's suffix as a word of its own, often empty. */
const inPlace: Role = (use, words) => {
  const operands = words[0] === '' ? words.slice(1) : words;
  const hasScript = use.has('expression', 'file');
  if (!hasScript) sed(use, operands[0] ?? '');
  const suffix = use.given('suffix').at(-1);
  for (const word of hasScript ? operands : operands.slice(1)) {
    edit(use, word);
    if (!suffix) continue;
    // The backups of found files lie beside them, so they are judged alike.
    if (use.scene.holes.only(word)?.kind === 'paths' && !suffix.includes('/')) continue;
    const backup = suffix.includes('*') ? suffix.split('*').join(word) : word + suffix;
    use.touch('write', backup, { whole: true, from: use.pathOf(word) });
  }
};

export const SED_ROLES = {
  sed: each((use, script) => {
    sed(use, script);
    use.output = outputOf(use, script);
  }),
  'sed-expressions': expressions,
  'sed-in-place': inPlace,
} satisfies Record<string, Role>;
