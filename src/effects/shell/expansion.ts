import type { CommandExpansionPart, ParsedScript, ProcessSubstitutionPart } from 'unbash';
import { forEachChild, type SyntaxNode } from 'unbash';
import { Action, PIPE } from '../action';
import type { UnknownEffect } from '../effect';
import { isSetting } from '../programs/settings';
import { runSubshell } from './flow';
import { parameter } from './parameters';
import type { Shell } from './shell';

const ASSIGNS = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/;

/** Gathers what the words of one command draw on, until its step can begin. */
export class Expansion {
  readonly inputs = new Set<number>();
  readonly variables = new Set<string>();
  /** What the latest `<(…)` prints. */
  piped?: string;
  private readonly doubts: [UnknownEffect['about'], string][] = [];
  /** The scripts of `>(…)`, which take the step's output. */
  private readonly sinks: ParsedScript[] = [];

  constructor(readonly shell: Shell) {}

  doubt(about: UnknownEffect['about'], reason: string): void {
    this.doubts.push([about, reason]);
  }

  /** For a variable that is set in passing, to a value that is not followed. */
  doubtSetting(name: string): void {
    if (isSetting(this.shell.scene, name)) this.doubt('code', `setting \`${name}\` changes what programs run`);
  }

  /** Runs a substitution, and gives the text that takes its place. */
  substitute(
    part: Pick<CommandExpansionPart, 'script' | 'text'> & Partial<Pick<ProcessSubstitutionPart, 'operator'>>,
  ): string {
    const { holes } = this.shell.scene;
    if (part.script && part.operator === '>') {
      this.sinks.push(part.script);
      return PIPE;
    }
    if (!part.script || part.text.startsWith('${'))
      this.doubt('program', `\`${part.text.slice(0, 40)}\` cannot be followed`);
    const output = part.script && runSubshell(this.shell, part.script);
    for (const step of output?.from ?? []) this.inputs.add(step);
    if (part.operator) {
      this.piped = output?.text;
      return PIPE;
    }
    let end = output?.text.length ?? 0;
    while (output?.text[end - 1] === '\n') end--;
    const text = output?.text.slice(0, end);
    return text === undefined || holes.only(text)?.kind === 'text' ? holes.unknown(part.text) : holes.asWords(text);
  }

  /** Runs the expansions below a node whose own value does not matter, and gives their values. */
  scan(node: SyntaxNode | undefined, values: string[] = []): string[] {
    if (!node) return values;
    if (
      node.type === 'CommandExpansion' ||
      node.type === 'ArithmeticCommandExpansion' ||
      node.type === 'ProcessSubstitution'
    ) {
      values.push(this.substitute(node));
    } else if (node.type === 'SimpleExpansion' || node.type === 'ParameterExpansion')
      values.push(parameter(this, node).join(' '));
    else if (node.type === 'ArithmeticExpansion') values.push(this.arithmetic(node.text, node.expression));
    else this.shell.scene.budget.nested(() => forEachChild(node, (child) => this.scan(child, values)));
    return values;
  }

  /** Bash evaluates each variable of an expression as an expression in turn, and a subscript there can run commands. */
  arithmetic(text: string, node?: SyntaxNode): string {
    const { shell } = this;
    const { holes } = shell.scene;
    const values = this.scan(node);
    const bare = text.replace(/\$\((?!\()[^()]*\)|`[^`]*`/g, '0');
    const names = [...new Set(bare.match(/(?<![\w#])[A-Za-z_]\w*/g))];
    const held = names.flatMap((name) => shell.state.variables.get(name)?.values ?? []);
    const hidden =
      /['\\]/.test(bare) || (!node && /\$\(|`/.test(text)) || names.some((name) => /^(?:_|BASH_\w+)$/.test(name));
    // Within a larger expression, a key could join its neighbours into a name, or be assigned to.
    const isAlone = values.length === 1 && /^"?\$(?:\w+|\{\w+\})"?$/.test(text);
    if (hidden || ![...values, ...held].every((value) => this.isInert(value, isAlone)))
      this.doubt('code', `the arithmetic \`${text.slice(0, 40)}\` may run commands`);
    const assigns = ASSIGNS.test(bare);
    for (const name of names) {
      for (const step of shell.state.variables.get(name)?.from ?? []) this.inputs.add(step);
      if (!assigns) continue;
      this.doubtSetting(name);
      shell.assign(name, [holes.unknown(`$${name}`, 'name')], [...this.inputs]);
    }
    return holes.unknown(text, 'name');
  }

  /** Begins the step that these words belong to. */
  begin(text: string): Action {
    const { shell } = this;
    const { state, stdin, ambient, scene } = shell;
    const inputs = new Set([...this.inputs, ...(stdin?.from ?? []), ...(ambient === undefined ? [] : [ambient])]);
    const step = scene.begin(text, state.cwd, [...inputs], state.success ? [state.success.step] : []);
    if (shell.altered) step.altered = true;
    for (const name of this.variables) step.variables.push(name);
    const action = new Action(scene, step, state.cwd, stdin?.text);
    for (const [about, reason] of this.doubts) action.unknown(about, scene.holes.show(reason).replace(/\s+/g, ' '));
    return action;
  }

  /** Runs the scripts that take the output of the steps from `first` on. */
  drain(first: number): void {
    if (this.sinks.length === 0) return;
    const from = this.shell.scene.steps.slice(first).map((step) => step.index);
    const stdin = { text: this.shell.scene.holes.unknown('its input'), from };
    for (const script of this.sinks) this.shell.print(runSubshell(this.shell, script, stdin));
  }

  /** For words outside any command: they need a step only if there is something to say about them. */
  end(text: string): void {
    if (this.doubts.length + this.variables.size + this.sinks.length === 0) return;
    const action = this.begin(text);
    this.inputs.add(action.step.index);
    this.drain(action.step.index);
  }

  /** Whether evaluating a value is sure to run nothing: a number, or a key that names no variable of the line. */
  private isInert(value: string, mayBeKey: boolean): boolean {
    const { scene, state } = this.shell;
    const isUnset = (name: string): boolean => !state.variables.has(name) && name !== '_' && !name.startsWith('BASH');
    const isKey = (text: string): boolean =>
      /^[\w./ -]*$/.test(text) && !text.includes('--') && text.split(/\W/).every(isUnset);
    const isNumber = (text: string): boolean =>
      /^[\s\d+*/-]*$/.test(
        scene.holes.replace(text, (hole) => (hole.kind === 'name' || this.isInherited(hole.source) ? '' : '?')),
      );
    return scene.holes.choices(value)?.every((text) => isNumber(text) || (mayBeKey && isKey(text))) ?? false;
  }

  /** The agent's own environment is not the line's doing. */
  private isInherited(source: string): boolean {
    const name = /^\$\{?(\w+)/.exec(source)?.[1];
    return name !== undefined && this.variables.has(name) && !this.shell.state.variables.has(name);
  }
}
