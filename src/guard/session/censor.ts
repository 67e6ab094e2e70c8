import { basename, dirname, join } from 'node:path';
import type { Effect, Step, Tree } from '../../effects/effect';
import { MASK, maskGenerated, redactCommand, redactWord } from '../../journal/redact';
import { entryAt } from '../../system/files';
import type { Setting } from './setting';
import { programsOf } from './steps';

/** Takes the credentials and data out of one step. Where it quotes labelled text, hardly a word can be trusted. */
export class Censor {
  constructor(
    private readonly setting: Setting,
    private readonly step: Step,
    private readonly quotes: boolean,
  ) {}

  effect(effect: Effect): Effect {
    const { setting } = this;
    switch (effect.kind) {
      case 'exec': {
        const [name = ''] = this.command([effect.name]);
        const flags = effect.flags.filter((flag) => this.word(flag) === flag);
        return {
          ...effect,
          name,
          flags,
          argv: this.command(effect.argv),
          words: this.command(effect.words),
          respellings: undefined,
        };
      }
      case 'connect':
        return { ...effect, host: setting.storable(effect.host).replaceAll(MASK, 'masked.invalid') };
      case 'unknown':
        return { ...effect, reason: this.sentence(effect.reason) };
      case 'refused':
        return { ...effect, reason: this.sentence(effect.reason), help: this.sentence(effect.help) };
      case 'write': {
        const from = effect.from && this.path(effect.from);
        return { ...effect, from, tree: this.tree(effect.tree), path: setting.storable(effect.path) };
      }
      default:
        return { ...effect, tree: this.tree(effect.tree), path: this.path(effect.path) };
    }
  }

  /** What a message quotes in backticks comes from the call, and may hold backticks itself. */
  sentence(text: string): string {
    const starts = programsOf(this.step).map(({ words }) => this.command(words.slice(0, 2)).join(' '));
    const quotation = /^(?:[^`]|`[^\s`]+`)*$/.test(text) ? /`(.*?)`/g : /`(.*)`/gs;
    const kept = text.replace(quotation, (whole, inner) =>
      starts.includes(inner) ? whole : `\`${this.word(inner)}\``,
    );
    return this.setting.storable(maskGenerated(kept));
  }

  /** Without its filter, a tree stands for more than it touched. */
  private tree(tree: Tree | undefined): Tree | undefined {
    if (!tree?.filter) return tree;
    const filter = JSON.stringify(tree.filter);
    return this.quotes || maskGenerated(filter) !== filter ? { ...tree, filter: undefined } : tree;
  }

  /** An argument that names no file may have been taken for a path by mistake. */
  private path(path: string): string {
    return this.setting.storable(entryAt(path) ? path : join(dirname(path), redactWord(basename(path))));
  }

  private word(word: string): string {
    return redactWord(this.quotes ? this.setting.storable(word) : word);
  }

  private command(words: readonly string[]): string[] {
    const kept = redactCommand(
      words,
      programsOf(this.step).map(({ name }) => name),
    );
    const isSafe = (word: string, index: number): boolean =>
      (index === 0 || /^(?:--?[a-z][a-z-]*)$/i.test(word) || (index === 1 && /^[a-z]{3,7}$/.test(word))) &&
      this.word(word) === word;
    return this.quotes ? kept.map((word, index) => (isSafe(word, index) ? word : MASK)) : kept;
  }
}
