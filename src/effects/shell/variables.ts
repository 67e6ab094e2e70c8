import type { Assignment } from 'unbash';
import type { Action } from '../action';
import { setVariable } from '../programs/settings';
import type { Expansion } from './expansion';
import type { Shell } from './shell';
import type { Variable } from './state';
import { fieldsOf, textOf } from './words';

/** A variable's name, with the value or elements that a command gives it. */
export interface Binding {
  readonly name: string;
  readonly values: readonly string[];
}

export function bindingOf(expansion: Expansion, { name, value, append, index }: Assignment): Binding {
  const { holes } = expansion.shell.scene;
  const earlier = expansion.shell.state.variables.get(name);
  for (const step of append || index ? (earlier?.from ?? []) : []) expansion.inputs.add(step);
  const unknown = [holes.unknown(`$${name}`, 'words')];
  if (index) expansion.arithmetic(index.text, index);
  if (value.type === 'ArrayValue') {
    const keyed = value.elements.filter((word) => /^\[.*\]\+?=/s.test(word.text));
    for (const word of keyed) expansion.arithmetic(word.text.slice(1, word.text.indexOf(']')));
    const elements = value.elements.flatMap((word) => fieldsOf(expansion, word));
    if (append) expansion.shell.scene.budget.spend('text', earlier?.values.length ?? 0);
    if (keyed.length > 0 || (append && !earlier)) return { name, values: unknown };
    return { name, values: append ? [...(earlier?.values ?? []), ...elements] : elements };
  }
  const text = textOf(expansion, value);
  if (index || (earlier?.values.length ?? 0) > 1) return { name, values: unknown };
  if (append) expansion.shell.scene.budget.spend('text', earlier?.values[0]?.length ?? 0);
  return { name, values: [append ? (earlier ? (earlier.values[0] ?? '') : holes.unknown(`$${name}`)) + text : text] };
}

/** Gives a variable its value from a step. A name with a subscript is arithmetic, which can run commands. */
export function set(shell: Shell, action: Action, { name, values }: Binding, more: Partial<Variable> = {}): void {
  if (!/^(?:\w+|@)$/.test(name))
    return void action.unknown('program', `what assigning to ${action.quote(name)} does cannot be known`);
  setVariable(action, name, values.join(' '));
  shell.assign(name, values, [action.step.index], more);
  if (shell.exportsAll || shell.state.variables.get(name)?.exported) changeEnvironment(shell, action);
}

export function changeEnvironment(shell: Shell, action: Action): void {
  shell.ambient = action.step.index;
  shell.altered = true;
}

/** Puts back the variables that were hidden for a while. */
export function restored(
  variables: ReadonlyMap<string, Variable>,
  hidden: ReadonlyMap<string, Variable | undefined>,
): ReadonlyMap<string, Variable> {
  if (hidden.size === 0) return variables;
  const result = new Map(variables);
  for (const [name, variable] of hidden) {
    if (variable) result.set(name, variable);
    else result.delete(name);
  }
  return result;
}
